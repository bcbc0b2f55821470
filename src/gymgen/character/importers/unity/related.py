"""Finds the C# scripts that a character's own scripts lead to, such as its states and its classes of settings.

It takes the files of the character's scripts, and gives further files. Nothing is parsed. Each capitalised word that
is the name of one of the project's classes leads to that class's file, if the file says anything about movement. The
search goes outward a few steps, breadth first.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from gymgen.character.importers.project import Project
from gymgen.character.importers.words import mentions

# How many steps the search takes. Fewer misses the states behind a state machine, and more takes in the whole game.
SEARCH_DEPTH = 3
# How many scripts are searched for the classes that they declare. In the rest, a class is found only if the file has
# its name. Fewer misses states that share a file, and more makes a large project slow.
MOST_INDEXED_SCRIPTS = 5000

_DECLARED_CLASS = re.compile(rb"\b(?:class|struct)\s+(\w+)(?:<[^>{]*>)?\s*(?::\s*[\w.]+)?")
_TYPE_NAME = re.compile(rb"\b[A-Z]\w+")
_EXTENDS_A_COMPONENT = re.compile(rb":\s*(Mono|Network)Behaviour")
_ABOUT_MOVING = re.compile(rb"(?i)velocity|\.Move\s*\(|AddForce|speed|jump|gravity|state")
_UNRELATED_WORDS = "enem|npc|ai$|bot$|bullet|projectile|weapon|gun|camera|audio|sound|ui$|menu|editor|tween|anim|motor$"


class ClassFiles:
    """The C# classes of one project, and the files that they are in."""

    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def _file_by_class(self) -> dict[str, Path]:
        """A file for each class. One that has the class's name beats one that only declares it."""
        paths = self._project.by_suffix[".cs"]
        files = {}
        for path in paths[:MOST_INDEXED_SCRIPTS]:
            for name in _DECLARED_CLASS.findall(self._project.peek(path)):
                files[name.decode()] = path
        return files | {path.stem: path for path in paths}

    def file_of(self, class_name: str, near: Path) -> Path | None:
        """Returns the file of a class that the script `near` names."""
        return self._project.nearest_named(f"{class_name}.cs", near=near) or self._file_by_class.get(class_name)

    def is_component(self, script: Path) -> bool:
        """Returns whether a script goes on a GameObject, which may be another than the player's."""
        return bool(_EXTENDS_A_COMPONENT.search(self._project.peek(script)))

    def is_settings(self, script: Path) -> bool:
        """Returns whether a script may define a kind of asset, as a class of settings does."""
        return b"ScriptableObject" in self._project.peek(script)

    def _files_named_in(self, script: Path) -> Iterator[Path]:
        """Yields the file of each class that a script names, but for enemies, weapons, cameras and the like."""
        for name in dict.fromkeys(word.decode() for word in _TYPE_NAME.findall(self._project.peek(script))):
            if name in self._file_by_class and not mentions(name, _UNRELATED_WORDS):
                yield self.file_of(name, script) or self._file_by_class[name]

    def related_to(self, own_scripts: Sequence[Path]) -> list[Path]:
        """Returns the other scripts that these lead to, nearest first.

        A component counts only if a class of settings that was reached names it, and it leads no further.
        """
        related: list[Path] = []
        seen = set(own_scripts)
        frontier = list(own_scripts)
        for step in range(SEARCH_DEPTH):
            reached = []
            for source in frontier:
                may_name_components = step > 0 and self.is_settings(source)
                for script in self._files_named_in(source):
                    if script in seen or (self.is_component(script) and not may_name_components):
                        continue
                    if _ABOUT_MOVING.search(self._project.peek(script)) or self.is_settings(script):
                        seen.add(script)
                        reached.append(script)
            related += reached
            frontier = [script for script in reached if not self.is_component(script)]
        return related
