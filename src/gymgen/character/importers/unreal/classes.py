"""Finds the C++ classes of an Unreal project: their files, their bases, and which are characters.

It takes a project's headers and sources. A search by pattern finds where each class is declared or constructed, so
only the few files of the chosen character are ever parsed. Unreal's macros are blanked out first, since they are not
valid C++ to the parser.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from gymgen.character.importers.code.parsing import parse
from gymgen.character.importers.code.statements import Script
from gymgen.character.importers.project import LARGEST_SCRIPT_BYTES, Project

INPUT_FUNCTION = "SetupPlayerInputComponent"  # A character binds its keys and buttons in this function.

# `UPROPERTY(...)` and its like with brackets up to three deep, `GAME_API`, or `FORCEINLINE`.
_MACRO = re.compile(
    r"\b(?:U(?:CLASS|PROPERTY|FUNCTION|STRUCT|ENUM|META)|GENERATED_\w*BODY)\s*"
    r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*+\)"
    r"|\b[A-Z0-9_]+_API\b|\bFORCEINLINE\b"
)
_CLASS_AND_BASE = re.compile(r"\bclass\s+(?:\w+_API\s+)?(\w+)\s*(?:final\s*)?:\s*public\s+(\w+)")
_CONSTRUCTOR = re.compile(r"\b(\w+)::\1\s*\(")


def _without_macros(source: str) -> str:
    """Returns the source with spaces in place of Unreal's macros, so that every line keeps its number."""
    return _MACRO.sub(lambda macro: re.sub(r"[^\n]", " ", macro[0]), source)


class CppClasses:
    """The C++ classes of one project."""

    def __init__(self, project: Project) -> None:
        self._project = project
        # A quick, rough reading of every file is enough to index the classes. `scripts` reads a few of them properly.
        self._sources = {path: project.peek_text(path) for path in project.by_suffix[".h"] + project.by_suffix[".cpp"]}
        self._parsed: dict[Path, Script] = {}
        self._base_of: dict[str, str] = {}
        self.files: dict[str, list[Path]] = {}  # By class: those that declare or construct it, headers first.
        for path, source in self._sources.items():
            declared = dict(_CLASS_AND_BASE.findall(source))
            self._base_of |= declared
            for name in dict.fromkeys([*declared, *_CONSTRUCTOR.findall(source)]):
                self.files.setdefault(name, []).append(path)

    def source(self, name: str) -> str:
        """Returns the text of all of a class's files, joined."""
        return "\n".join(self._sources[path] for path in self.files[name])

    def takes_input(self, name: str) -> bool:
        """Returns whether a class's own files bind keys or buttons."""
        return INPUT_FUNCTION in self.source(name)

    def lineage(self, name: str) -> list[str]:
        """Returns the project's own classes that a class is built on, from the furthest base down to itself."""
        chain = [name]
        while True:
            base = self._base_of.get(chain[0], "")
            if base not in self.files or base in chain:
                return chain
            chain.insert(0, base)

    def _extends(self, name: str, engine_class: str, telltale_code: str) -> bool:
        """Returns whether a class is built on one of the engine's, or on a plugin's class whose name ends the same.

        So for `ACharacter`, a class that is built on `AModularCharacter` counts too. If the header of its furthest base
        is missing, that base is unknown. It then goes by the letter that Unreal puts before each class's name, and by
        whether the source matches `telltale_code`.
        """
        prefix_letter = engine_class[0]
        bare_name = engine_class[1:]
        root = self.lineage(name)[0]
        if root in self._base_of:
            return self._base_of[root].endswith(bare_name)
        return name.startswith(prefix_letter) and bool(re.search(telltale_code, self.source(root)))

    @cached_property
    def characters(self) -> list[str]:
        """The classes that are built on `ACharacter`."""
        telltale_code = "GetCharacterMovement|GetCapsuleComponent|CharacterMovementComponentName"
        return [name for name in self.files if self._extends(name, "ACharacter", telltale_code)]

    @cached_property
    def movement_components(self) -> list[str]:
        """The classes that are built on `UCharacterMovementComponent`."""
        telltale_code = "MaxWalkSpeed|JumpZVelocity"
        return [name for name in self.files if self._extends(name, "UCharacterMovementComponent", telltale_code)]

    def scripts(self, names: Sequence[str]) -> list[Script]:
        """Returns the parsed files of these classes, each once."""
        paths = dict.fromkeys(path for name in names for path in self.files[name])
        for path in paths:
            if path not in self._parsed:
                source = self._project.read_text(path, most_bytes=LARGEST_SCRIPT_BYTES)
                self._parsed[path] = parse(path, _without_macros(source))
        return [self._parsed[path] for path in paths]
