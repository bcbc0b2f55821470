"""Blueprint characters: what each overrides, what its graph does, and which one the game starts with."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from gymgen.character.importers.project import LARGEST_FILE_BYTES, Project, shown
from gymgen.character.importers.signs import signs_among
from gymgen.character.importers.unreal.package import Package
from gymgen.character.importers.values import Found, Sign, Signs, mentions
from gymgen.core.errors import GymgenError
from gymgen.core.text import LFS_POINTER, read_bytes

NAMES_BYTES = 256 * 1024  # An asset's names are near its start.
LONGEST_LINEAGE = 16
_CAPSULE, _MOVEMENT = "CollisionCylinder", "CharMoveComp"  # What every character's two parts are called.
_INPUT_NODES = re.compile(r"K2Node_(Enhanced)?Input")
_NOT_A_SIGN = re.compile(
    r"^(Max(Fly|Swim)Speed|JumpMaxCount|JumpMaxHoldTime|JumpCurrentCount)$|^/Script/|^(MM|MF|A|AM|ABP|SK|S|SFX|NS|P)_"
)


class Blueprint(NamedTuple):
    path: Path
    parent: str  # As `/Script/Game.Hero` for a C++ class.
    parts: dict[str, Found]  # Of its capsule and its movement component.
    variables: dict[str, Found]
    calls: frozenset[str]
    sets: dict[str, list[float]]  # Each variable that its graph sets, with the numbers that are typed on those nodes.
    signs: Signs
    takes_input: bool

    @property
    def name(self) -> str:
        return self.path.stem


def _numbers(package: Package, name: str) -> Iterator[tuple[str, Found]]:
    for export in (each for each in package.exports if each.name == name):
        for key, value in package.properties(export).items():
            if isinstance(value, float):
                yield key.removeprefix("NavAgentProps."), Found(value, package.path, remark=key)


def _members(package: Package, kind: str) -> Iterator[tuple[str, list[float]]]:
    """What each graph node of a kind refers to."""
    for node in package.by_class.get(kind, ()):
        names = (each for key, each in package.properties(node).items() if key.endswith(".MemberName"))
        yield str(next(names, "")), package.typed_numbers(node)


def _blueprint(package: Package) -> Blueprint | None:
    if not (classes := package.by_class.get("BlueprintGeneratedClass")):
        return None
    sets: dict[str, list[float]] = {}
    for name, numbers in _members(package, "K2Node_VariableSet"):
        sets.setdefault(name, []).extend(numbers)
    names = (name.rpartition("/")[2] for name in package.names if not _NOT_A_SIGN.search(name))
    return Blueprint(
        path=package.path,
        parent=package.path_of(classes[0].parent),
        parts=dict([*_numbers(package, _MOVEMENT), *_numbers(package, _CAPSULE)]),
        variables=dict(_numbers(package, f"Default__{classes[0].name}")),
        calls=frozenset(name for name, _ in _members(package, "K2Node_CallFunction")),
        sets=sets,
        signs=signs_among(Sign(package.path, None, name) for name in names if not _NOT_A_SIGN.search(name)),
        takes_input=any(map(_INPUT_NODES.match, package.by_class)),
    )


class Blueprints:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.unreadable: dict[Path, GymgenError] = {}  # Those that may be characters.
        self._read: dict[Path, Blueprint | None] = {}

    def _package(self, path: Path) -> Package:
        self.project.used.add(path)
        return Package(path, read_bytes(path, where=shown(path), most_bytes=LARGEST_FILE_BYTES))

    def _at(self, path: Path) -> Blueprint | None:
        if path not in self._read:
            try:
                self._read[path] = _blueprint(self._package(path))
            except GymgenError as error:
                self._read[path] = None
                self.unreadable[path] = error
        return self._read[path]

    def file_of(self, address: str, suffix: str = ".uasset") -> Path | None:
        """From one such as `/Game/Player/BP_Hero.BP_Hero_C`."""
        _, *folders, name = f"/{address.partition('.')[0].strip('/')}".split("/")
        files = self.project.all_named(name + suffix) if folders[:1] != ["Script"] else []
        exact = (each for each in files if each.parent.as_posix().lower().endswith("/".join(folders[1:]).lower()))
        return next(exact, None) or next(iter(files), None)

    def lineage(self, blueprint: Blueprint) -> list[Blueprint]:
        """From the base down."""
        chain = [blueprint]
        while len(chain) < LONGEST_LINEAGE and (path := self.file_of(chain[0].parent)) and (base := self._at(path)):
            if base in chain:
                break
            chain.insert(0, base)
        return chain

    def _may_be_a_character(self, path: Path) -> bool:
        head = self.project.head(path, NAMES_BYTES)
        if head.startswith(LFS_POINTER):
            return mentions([path.stem], "character$|player$|hero$|pawn$") and not mentions(
                [path.stem], "ctrl|abp|anim"
            )
        return b"BlueprintGeneratedClass" in head and _MOVEMENT.encode() in head

    def characters(self, paths: list[Path]) -> list[Blueprint]:
        likely = (path for path in paths if path in self.project.given or self._may_be_a_character(path))
        return list(filter(None, map(self._at, likely)))

    def _reference(self, path: Path | None, key: str) -> str:
        """The first that any of an asset's objects makes under a key."""
        try:
            package = self._package(path) if path and key.encode() in self.project.head(path, 8 * NAMES_BYTES) else None
            holders = (
                (each for each in package.exports if each.name.startswith(("Default__", "WorldSettings")))
                if package
                else ()
            )
            return next(
                (str(found[key]) for each in holders if package and key in (found := package.properties(each))), ""
            )
        except GymgenError:  # It is only evidence of which character is the player.
            return ""

    @cached_property
    def game_mode(self) -> str:
        """That of the first map, or else the project's."""
        ini = self.project.named("DefaultEngine.ini", near=self.project.given[0])
        text = self.project.peek(ini).decode(errors="replace") if ini else ""
        stated = dict(re.findall(r'^\s*(GameDefaultMap|GlobalDefaultGameMode)\s*=\s*"?([^"\s]+)', text, re.MULTILINE))
        first_map = self.file_of(stated.get("GameDefaultMap", ""), ".umap")
        own = self._reference(first_map, "DefaultGameMode")
        return (
            own if self._reference(self.file_of(own), "DefaultPawnClass") else stated.get("GlobalDefaultGameMode", own)
        )

    @cached_property
    def default_pawn(self) -> str:
        return self._reference(self.file_of(self.game_mode), "DefaultPawnClass")
