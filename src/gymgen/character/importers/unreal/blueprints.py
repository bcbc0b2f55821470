"""Reads an Unreal project's Blueprints: what each overrides, what its graph does, and which the game starts with.

It takes `.uasset` files, and gives a `Blueprint` for each that defines a class. Saved values come from the objects of
the capsule, the movement component and the class's defaults. Of a graph, only the names on its nodes and the numbers
typed on them are read. The default pawn is found through the first map and its game mode.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from gymgen.character.importers.clues import first_clues
from gymgen.character.importers.project import LARGEST_FILE_BYTES, Project, shown
from gymgen.character.importers.unreal.package import Package, PackageExport
from gymgen.character.importers.values import Clue, Clues, Fields, FoundValue
from gymgen.character.importers.words import mentions
from gymgen.core.errors import GymgenError
from gymgen.core.text import LFS_POINTER, read_bytes

# How much of the start of an asset, and of a map, is searched for a name. Less could stop short of the end of its
# table of names, and more makes a project with thousands of assets slow.
ASSET_SEARCH_BYTES = 256 * 1024
MAP_SEARCH_BYTES = 2 * 1024 * 1024
# How many Blueprints may be built on each other. Fewer loses a base's values, and more only reads further files.
LONGEST_LINEAGE = 16

# What the engine calls the two components of every character.
_CAPSULE_NAME = "CollisionCylinder"
_MOVEMENT_NAME = "CharMoveComp"
_FLOOR_NAMES = {"IsFalling", "IsMovingOnGround", "OnLanded", "CanJump"}
_INPUT_NODE = re.compile(r"K2Node_(Enhanced)?Input")
# Names that say nothing of an ability: the engine's own settings and classes, and animations, sounds and effects.
_NOT_A_CLUE = re.compile(
    r"^(Max(Fly|Swim)Speed|JumpMaxCount|JumpMaxHoldTime|JumpCurrentCount)$|^/Script/|^(MM|MF|A|AM|ABP|SK|S|SFX|NS|P)_"
)
_STARTUP_SETTING = re.compile(r'^\s*(GameDefaultMap|GlobalDefaultGameMode)\s*=\s*"?([^"\s]+)', re.MULTILINE)


class Blueprint(NamedTuple):
    """What one Blueprint adds to its parent. Its numbers are in the engine's units."""

    path: Path
    parent: str  # Its base class's address. That of a C++ class is like `/Script/Game.Hero`.
    component_values: Fields  # What it saves on its capsule and its movement component.
    variables: Fields  # What it saves on the character itself.
    graph_calls: frozenset[str]  # The functions that its graph calls.
    graph_writes: dict[str, list[float]]  # Each variable that its graph sets, with the numbers typed on those nodes.
    clues: Clues  # From the names in the asset.
    minds_the_floor: bool  # Its graph asks whether it is in the air, or waits for a landing.
    takes_input: bool  # Its graph has a node for a key or an input action.

    @property
    def name(self) -> str:
        return self.path.stem


def _saved_numbers(package: Package, object_name: str) -> Fields:
    """Returns the numbers that are saved on a package's objects of one name."""
    numbers: Fields = {}
    for export in package.exports:
        if export.name == object_name:
            for key, value in package.properties(export).items():
                if isinstance(value, float):
                    numbers[key.removeprefix("NavAgentProps.")] = FoundValue(value, package.path, remark=key)
    return numbers


def _graph_nodes(package: Package, node_class: str) -> Iterator[tuple[str, PackageExport]]:
    """Yields each graph node of one class, after the name of the variable or the function that it is about."""
    for node in package.exports_by_class.get(node_class, ()):
        members = (value for key, value in package.properties(node).items() if key.endswith(".MemberName"))
        yield str(next(members, "")), node


def _clues_in_names(package: Package) -> Clues:
    """Returns the clues among a package's names. Of another asset's address, only the last part counts."""
    last_parts = (name.rpartition("/")[2] for name in package.names if not _NOT_A_CLUE.search(name))
    return first_clues(Clue(package.path, None, name) for name in last_parts if not _NOT_A_CLUE.search(name))


def _blueprint_in(package: Package) -> Blueprint | None:
    """Returns the Blueprint that a package defines, or None if it is another kind of asset."""
    classes = package.exports_by_class.get("BlueprintGeneratedClass")
    if not classes:
        return None
    graph_writes: dict[str, list[float]] = {}
    for variable, node in _graph_nodes(package, "K2Node_VariableSet"):
        graph_writes.setdefault(variable, []).extend(package.numbers_on_pins(node))
    return Blueprint(
        path=package.path,
        parent=package.address_of(classes[0].parent_reference),
        component_values=_saved_numbers(package, _MOVEMENT_NAME) | _saved_numbers(package, _CAPSULE_NAME),
        variables=_saved_numbers(package, f"Default__{classes[0].name}"),
        graph_calls=frozenset(function for function, _ in _graph_nodes(package, "K2Node_CallFunction")),
        graph_writes=graph_writes,
        clues=_clues_in_names(package),
        minds_the_floor=not _FLOOR_NAMES.isdisjoint(package.names),
        takes_input=any(map(_INPUT_NODE.match, package.exports_by_class)),
    )


class Blueprints:
    """The Blueprints of one project. Each is read once, when it is first needed."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._by_path: dict[Path, Blueprint | None] = {}
        self.unreadable: dict[Path, GymgenError] = {}  # Why each asset that may be a character could not be read.

    def _package(self, path: Path) -> Package:
        """Reads an asset's tables, and records its file as used."""
        self._project.used.add(path)
        return Package(path, read_bytes(path, where=shown(path), most_bytes=LARGEST_FILE_BYTES))

    def _read(self, path: Path) -> Blueprint | None:
        """Returns the Blueprint in a file, or None. A file that cannot be read is added to `unreadable`."""
        if path not in self._by_path:
            try:
                self._by_path[path] = _blueprint_in(self._package(path))
            except GymgenError as error:
                self._by_path[path] = None
                self.unreadable[path] = error
        return self._by_path[path]

    def _file_at(self, address: str, suffix: str = ".uasset") -> Path | None:
        """Returns the file at an address such as `/Game/Player/BP_Hero.BP_Hero_C`, or else any file of that name."""
        *folders, name = address.partition(".")[0].strip("/").split("/")
        if folders[:1] == ["Script"]:  # It is a C++ class.
            return None
        namesakes = self._project.all_named(name + suffix)
        below_content = "/".join(folders[1:]).lower()  # `/Game` stands for the project's `Content` folder.
        in_that_folder = [file for file in namesakes if file.parent.as_posix().lower().endswith(below_content)]
        return next(iter(in_that_folder or namesakes), None)

    def lineage(self, blueprint: Blueprint) -> list[Blueprint]:
        """Returns the readable Blueprints that one is built on, from the furthest base down to itself."""
        chain = [blueprint]
        while len(chain) < LONGEST_LINEAGE:
            path = self._file_at(chain[0].parent)
            base = self._read(path) if path else None
            if base is None or base in chain:
                break
            chain.insert(0, base)
        return chain

    def _may_be_a_character(self, path: Path) -> bool:
        """Returns whether an asset has the names of a character. A Git LFS pointer goes by its file's name."""
        head = self._project.head(path, ASSET_SEARCH_BYTES)
        if head.startswith(LFS_POINTER):
            return mentions(path.stem, "character$|player$|hero$|pawn$") and not mentions(path.stem, "ctrl|abp|anim")
        return b"BlueprintGeneratedClass" in head and _MOVEMENT_NAME.encode() in head

    def possible_characters(self, paths: list[Path]) -> list[Blueprint]:
        """Returns the Blueprints among these assets that the user named, or that may be characters."""
        likely = (path for path in paths if path in self._project.given or self._may_be_a_character(path))
        return list(filter(None, map(self._read, likely)))

    def _address_saved_in(self, path: Path | None, key: str) -> str:
        """Returns the address that a map or a game mode saves under a key, or "" if there is none to be read."""
        if path is None or key.encode() not in self._project.head(path, MAP_SEARCH_BYTES):
            return ""
        try:
            package = self._package(path)
            for export in package.exports:
                if export.name.startswith(("Default__", "WorldSettings")):
                    properties = package.properties(export)
                    if key in properties:
                        return str(properties[key])
        except GymgenError:  # It is only evidence of which character is the player.
            return ""
        return ""

    def _pawn_of(self, game_mode: str) -> str:
        """Returns the address of the class that a game mode gives to the player, or "" if it names none."""
        return self._address_saved_in(self._file_at(game_mode), "DefaultPawnClass")

    @cached_property
    def default_pawn(self) -> Path | None:
        """The Blueprint that the player starts as: by the first map's game mode, or else by the project's."""
        ini = self._project.nearest_named("DefaultEngine.ini", near=self._project.given[0])
        stated = dict(_STARTUP_SETTING.findall(self._project.peek_text(ini))) if ini else {}
        first_map = self._file_at(stated.get("GameDefaultMap", ""), ".umap")
        maps_game_mode = self._address_saved_in(first_map, "DefaultGameMode")
        pawn = self._pawn_of(maps_game_mode) or self._pawn_of(stated.get("GlobalDefaultGameMode", ""))
        return self._file_at(pawn)
