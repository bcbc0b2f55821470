"""Parses the text format that Godot uses for scenes, resources and `project.godot`.

It takes a file's text, and gives its sections. The format is like an INI file's: a header such as `[node name="A"]`,
and then lines of `key = value`. A value may run over many lines inside quotes or brackets, so the text is cut only at
the line breaks outside both. Values are kept as text. No maintained library reads this format.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from gymgen.character.importers.project import cut_short_error
from gymgen.character.importers.values import FoundValue
from gymgen.core.text import number

# How much of a header is searched for attributes. Less could lose a node's groups; more makes a damaged file slow.
LONGEST_HEADER_CHARS = 4096

# A string, a bracket, a line break or a comment.
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\](){}\n]|;[^\n]*', re.DOTALL)
# `key=value` in a header, where the value is a string, a call, a list or a bare word.
_ATTRIBUTE = re.compile(r'(\w+)\s*=\s*("(?:[^"\\]|\\.)*+"|\w+\([^)]*\)|\[[^\]]*\]|[^\s\]]+)')


@dataclass(frozen=True)
class Property:
    """The value of one `key = value` line."""

    text: str  # As it is written, with any quotes.
    file: Path
    line: int  # Where it starts, counted from 1.

    def found(self, name: str) -> FoundValue | None:
        """Returns it as a number called `name`, with true as 1 and false as 0, or None if it is anything else."""
        value = {"true": 1.0, "false": 0.0}.get(self.text, number(self.text))
        return None if value is None else FoundValue(value, self.file, self.line, remark=name)

    def numbers(self) -> list[float]:
        """Returns the numbers in a `Vector3(...)` or a `Transform3D(...)`, with zero for any that cannot be read."""
        inside_brackets = self.text.partition("(")[2].rstrip(") ")
        return [number(text) or 0 for text in inside_brackets.split(",")]


Properties = Mapping[str, Property]  # By key.


@dataclass(frozen=True)
class Section:
    """A header and the properties under it."""

    tag: str  # The header's first word, such as "node" or "sub_resource".
    attributes: Mapping[str, str]  # The header's `key=value` pairs, without quotes.
    file: Path
    line: int  # Of the header, counted from 1.
    properties: dict[str, Property] = field(default_factory=dict)  # By key.


def _logical_lines(path: Path, text: str) -> Iterator[tuple[int, str]]:
    """Yields each header or property whole, without its comment, after the number of the line where it starts."""
    line = 1
    start = 0
    open_brackets = 0
    comment_start = None
    for token in _TOKEN.finditer(text + "\n"):
        character = token[0][0]
        if character in "[({":
            open_brackets += 1
        elif character in "])}":
            open_brackets = max(0, open_brackets - 1)
        elif character == ";" and not open_brackets:
            comment_start = token.start()
        elif character == "\n" and not open_brackets:
            end = token.start() if comment_start is None else comment_start
            yield line, text[start:end].strip()
            line += text.count("\n", start, token.end())
            start = token.end()
            comment_start = None
    if open_brackets:
        raise cut_short_error(path)


def parse_sections(path: Path, text: str) -> list[Section]:
    """Returns a file's sections in order. The first has no tag, and holds whatever comes before any header."""
    sections = [Section("", {}, path, 1)]
    for line, content in _logical_lines(path, text):
        if content.startswith("["):
            tag = re.split(r"[\s\]]", content[1:].strip())[0]
            attributes = {key: value.strip('"') for key, value in _ATTRIBUTE.findall(content[:LONGEST_HEADER_CHARS])}
            sections.append(Section(tag, attributes, path, line))
        elif "=" in content:
            key, _, value = content.partition("=")
            sections[-1].properties[key.strip()] = Property(value.strip(), path, line)
    return sections
