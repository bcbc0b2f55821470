"""Parses the YAML of one object in a Unity file.

It takes the object's text, and gives each scalar in it under a dotted path such as `m_LocalScale.y`, with its line.
That is how a prefab's overrides name fields too. It reads PyYAML's events and builds no tree, so that aliases cannot
make a small file expand into a huge one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gymgen.character.importers.project import shown
from gymgen.character.importers.values import FoundValue
from gymgen.core.errors import refusal
from gymgen.core.platforms import needing
from gymgen.core.text import number

with needing(
    "PyYAML", job="reading a project", lacking="Python 3.11 on Windows on ARM", otherwise="use Python 3.12 or later"
):
    import yaml

# How deep lists and mappings may nest. Lower refuses a true asset, and higher makes a damaged one slow to parse.
DEEPEST_YAML = 64
# An object this long is baked data, and is taken to have no fields. Lower skips a true component; higher is slow.
LARGEST_OBJECT_CHARS = 4 * 1024 * 1024
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(frozen=True)
class YamlScalar:
    """One plain value in a Unity file."""

    text: str
    file: Path
    line: int  # Counted from 1.

    def found(self, name: str) -> FoundValue | None:
        """Returns it as a number called `name`, or None if it is not a number."""
        value = number(self.text)
        return None if value is None else FoundValue(value, self.file, self.line, remark=name)


@dataclass(frozen=True)
class YamlDocument:
    """The text of one object. It is parsed only when it is needed, since a scene has thousands."""

    file: Path
    text: str
    line: int  # Where it starts in its file, counted from 1.

    @cached_property
    def fields(self) -> dict[str, YamlScalar]:
        """Every scalar, by its dotted path below the object's class name. Invalid YAML is refused."""
        if len(self.text) >= LARGEST_OBJECT_CHARS:
            return {}
        try:
            return dict(self._scalars())
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            line = self.line + (mark.line if mark else 0)
            fix = "open and save it in Unity, or restore it"
            raise refusal(f"{shown(self.file)}, line {line}", "this is not valid YAML", fix) from None

    def _scalars(self) -> Iterator[tuple[str, YamlScalar]]:
        """Yields each scalar value after its dotted path."""
        # Where the next value goes in each open collection: a list's index, a mapping's key, or None before that key.
        path: list[str | int | None] = []
        for event in yaml.parse(self.text, Loader=_LOADER):
            if isinstance(event, yaml.CollectionStartEvent):
                path.append(0 if isinstance(event, yaml.SequenceStartEvent) else None)
                if len(path) > DEEPEST_YAML:
                    fix = "check that it is a Unity asset"
                    raise refusal(shown(self.file), f"it is nested over {DEEPEST_YAML} deep", fix)
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                path.pop()
            elif isinstance(event, yaml.ScalarEvent) and path:
                if path[-1] is None:
                    path[-1] = event.value
                    continue
                line = self.line + (event.start_mark.line if event.start_mark else 0)
                yield ".".join(map(str, path[1:])), YamlScalar(event.value, self.file, line)
            if path:  # A value has ended, so a list moves to its next index and a mapping awaits its next key.
                path[-1] = path[-1] + 1 if isinstance(path[-1], int) else None
