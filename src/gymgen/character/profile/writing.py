"""Writing a profile as TOML that a designer will edit by hand.

It takes settings, comments and table headers in the order in which they are to be read, and gives the file's text.
tomlkit spells every key, value and comment, so that a user's text stays text. This module only lays out the lines.

A build writes no profile, so nothing that a build imports may import this module or tomlkit at its top.
"""

import tomlkit
from tomlkit.items import Item

from gymgen.core.text import printable

# How many characters stand before a comment that follows a setting. If it is too low, long settings push their
# comments out of line. If it is too high, comments run off the screen.
COMMENT_COLUMN = 36


def toml_number(digits: str) -> Item:
    """Returns a number that is written with exactly these digits, so that "5" does not become 5.0."""
    return tomlkit.value(digits)


def toml_text(value: object) -> str:
    """Returns a value as it stands after the equals sign. TOML has no null, so a profile says "none" for None."""
    item: Item = tomlkit.item("none" if value is None else value)
    return item.as_string()


def _comment(text: str) -> str:
    """Returns a comment of one line, with a space for each line end or control character in the text."""
    return tomlkit.comment(printable(text)).as_string().rstrip("\n")


class ProfileWriter:
    """Collects a profile's lines from top to bottom. What is `commented_out` is there to be read, and sets nothing."""

    def __init__(self) -> None:
        self._lines: list[str] = []

    def blank_line(self) -> None:
        self._lines.append("")

    def comment(self, text: str) -> None:
        self._lines.append(_comment(text))

    def heading(self, text: str) -> None:
        """Starts a group of settings, with a blank line and a comment."""
        self.blank_line()
        self.comment(text)

    def table(self, *path: str, is_repeated: bool = False, commented_out: bool = False) -> None:
        """Starts a table, such as `[gym.gaps]`, or one that may be repeated, such as `[[moves]]`."""
        name = ".".join(tomlkit.key(part).as_string() for part in path)
        header = f"[[{name}]]" if is_repeated else f"[{name}]"
        self.blank_line()
        self._add(header, commented_out=commented_out)

    def setting(self, key: str, value: object, *, remark: str = "", commented_out: bool = False) -> None:
        """Adds `key = value` to the latest table, with the remark as a comment beside it."""
        self._add(f"{tomlkit.key(key).as_string()} = {toml_text(value)}", remark=remark, commented_out=commented_out)

    def blank_setting(self, key: str, *, remark: str) -> None:
        """Adds `# key =`, for the user to fill in."""
        self._add(f"{tomlkit.key(key).as_string()} =", remark=remark, commented_out=True)

    def text(self) -> str:
        return "\n".join(self._lines) + "\n"

    def _add(self, line: str, *, remark: str = "", commented_out: bool) -> None:
        if commented_out:
            line = _comment(line)
        if remark:
            line = f"{line:<{COMMENT_COLUMN - 1}} {_comment(remark)}"
        self._lines.append(line)
