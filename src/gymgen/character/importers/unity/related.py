"""The scripts that a character's own lead to: states, and settings that another object hands over."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from gymgen.character.importers.project import Project
from gymgen.character.importers.values import mentions

DEEPEST = 3
MOST_INDEXED = 5000  # In a larger project, a class is looked for only in the file of its own name.
_DECLARED = re.compile(rb"\b(?:class|struct)\s+(\w+)(?:<[^>{]*>)?\s*(?::\s*([\w.]+))?")
_TYPE_NAME = re.compile(rb"\b[A-Z]\w+")
_ABOUT_MOVING = re.compile(rb"(?i)velocity|\.Move\s*\(|AddForce|speed|jump|gravity|state")
_NOT_THE_PLAYERS = "enem|npc|ai$|bot$|bullet|projectile|weapon|gun|camera|audio|sound|ui$|menu|editor|tween|anim|motor$"


class Related:
    def __init__(self, project: Project) -> None:
        self.project = project

    @cached_property
    def _declared(self) -> list[tuple[str, str, Path]]:
        """Each class, with its base."""
        paths = self.project.by_suffix[".cs"]
        found = ((path, _DECLARED.findall(self.project.peek(path))) for path in paths[:MOST_INDEXED])
        return [(name.decode(), base.decode(), path) for path, pairs in found for name, base in pairs]

    @cached_property
    def _files(self) -> dict[str, Path]:
        by_stem = {path.stem: path for path in self.project.by_suffix[".cs"]}
        return {name: path for name, _, path in self._declared} | by_stem

    def file_of(self, name: str, near: Path) -> Path | None:
        return self.project.named(f"{name}.cs", near=near) or self._files.get(name)

    def is_component(self, path: Path) -> bool:
        return bool(re.search(rb":\s*(Mono|Network)Behaviour", self.project.peek(path)))

    def _named_in(self, path: Path) -> Iterator[Path]:
        for name in dict.fromkeys(each.decode() for each in _TYPE_NAME.findall(self.project.peek(path))):
            if name in self._files and not mentions([name], _NOT_THE_PLAYERS):
                yield self.file_of(name, path) or self._files[name]

    def to(self, own: Sequence[Path]) -> list[Path]:
        """Nearest first. Another object's component counts only if the settings name it, and leads no further."""
        found = dict.fromkeys(own)
        frontier = list(own)
        for depth in range(DEEPEST):
            named = [(source, path) for source in frontier for path in self._named_in(source) if path not in found]
            new = [
                path
                for source, path in named
                if _ABOUT_MOVING.search(self.project.peek(path)) or b"ScriptableObject" in self.project.peek(path)
                if not self.is_component(path) or (depth and b"ScriptableObject" in self.project.peek(source))
            ]
            found |= dict.fromkeys(new)
            frontier = [path for path in dict.fromkeys(new) if not self.is_component(path)]
        return [path for path in found if path not in own]
