"""Lists the characters of an Unreal project.

It takes a project, and gives the candidates for its player: each character Blueprint, and each C++ character that has
no Blueprint. One that serves only as the base of others is left out. The game mode's default pawn is marked as the
player. An .ini that is given by itself is a candidate with nothing but gravity.
"""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gymgen.character.importers.project import Project
from gymgen.character.importers.unreal.blueprints import Blueprint, Blueprints
from gymgen.character.importers.unreal.character import UnrealCharacters
from gymgen.character.importers.unreal.classes import CppClasses
from gymgen.character.importers.unreal.settings import METRES_PER_CM, world_settings
from gymgen.character.importers.values import CharacterReading, PlayerCandidate

TELLTALE_SUFFIXES = (".cpp", ".h")
_SUFFIXES = (".cpp", ".h", ".ini", ".uasset")


class _CharacterBlueprint(NamedTuple):
    """A Blueprint that may be played."""

    blueprint: Blueprint
    class_name: str  # The project's C++ class under it, or "" if it is built on none.
    is_default_pawn: bool


def _playable_classes(cpp: CppClasses, given_files: set[Path]) -> list[str]:
    """Returns the character classes in the given files, or else the movement components in them.

    A base of another character counts only if it takes input and that other does not.
    """

    def is_given(name: str) -> bool:
        return not given_files.isdisjoint(cpp.files[name])

    characters = list(filter(is_given, cpp.characters))

    def is_only_a_base(name: str) -> bool:
        subclasses = [other for other in characters if name in cpp.lineage(other)[:-1]]
        return bool(subclasses) and (not cpp.takes_input(name) or any(map(cpp.takes_input, subclasses)))

    playable = [name for name in characters if not is_only_a_base(name)]
    return playable or list(filter(is_given, cpp.movement_components))


def _class_under(characters: UnrealCharacters, blueprint: Blueprint) -> str | None:
    """Returns the project's C++ character under a Blueprint, "" if it is on another, and None if it is no character."""
    name = characters.blueprints.lineage(blueprint)[0].parent.rpartition(".")[2]
    if f"A{name}" in characters.cpp.characters:  # An address leaves out the A that starts an actor's name in C++.
        return f"A{name}"
    is_a_character = name == "Character" or (blueprint.component_values and name not in ("Actor", "Pawn"))
    return "" if is_a_character else None


def _playable_blueprints(
    characters: UnrealCharacters, assets: list[Path], game_mode_source: str
) -> Iterator[_CharacterBlueprint]:
    """Yields the character Blueprints among the assets. A base of another must be the pawn or take input itself."""
    blueprints = characters.blueprints
    possible = {blueprint.path: blueprint for blueprint in blueprints.possible_characters(assets)}
    with_classes = [(blueprint, _class_under(characters, blueprint)) for blueprint in possible.values()]
    found = [(blueprint, class_name) for blueprint, class_name in with_classes if class_name is not None]
    pawn = blueprints.default_pawn
    bases = {base.path for blueprint, _ in found for base in blueprints.lineage(blueprint)[:-1]}
    for blueprint, class_name in found:
        if pawn:
            is_default_pawn = blueprint.path == pawn
        else:  # A game mode in C++ names its pawn by an address.
            is_default_pawn = bool(re.search(rf"/{re.escape(blueprint.name)}\b", game_mode_source))
        if is_default_pawn or blueprint.takes_input or blueprint.path not in bases:
            yield _CharacterBlueprint(blueprint, class_name, is_default_pawn)


def _blueprint_candidate(characters: UnrealCharacters, playable: _CharacterBlueprint) -> PlayerCandidate:
    """Returns a Blueprint as a candidate. It takes input if any Blueprint or class that it is built on does."""
    blueprint, class_name, is_default_pawn = playable
    classes = characters.cpp.lineage(class_name) if class_name else []
    a_graph_takes_input = any(each.takes_input for each in characters.blueprints.lineage(blueprint))
    return PlayerCandidate(
        name=blueprint.name,
        file=blueprint.path,
        identity=blueprint.path,
        read=partial(characters.read, class_name, blueprint),
        is_marked=is_default_pawn,
        takes_input=a_graph_takes_input or any(map(characters.cpp.takes_input, classes)),
    )


def _class_candidates(
    characters: UnrealCharacters, class_names: list[str], blueprints: list[_CharacterBlueprint], game_mode_source: str
) -> Iterator[PlayerCandidate]:
    """Yields a candidate for each class. One with a Blueprint is played as that, unless it is itself the pawn."""
    cpp = characters.cpp
    under_blueprints = {name for each in blueprints if each.class_name for name in cpp.lineage(each.class_name)}
    is_pawn_a_blueprint = any(each.is_default_pawn for each in blueprints)
    for name in class_names:
        is_named_as_pawn = bool(re.search(rf"DefaultPawnClass\s*=\s*{name}::", game_mode_source))
        is_default_pawn = is_named_as_pawn and not is_pawn_a_blueprint
        if is_default_pawn or name not in under_blueprints:
            yield PlayerCandidate(
                name=name,
                file=cpp.files[name][-1],
                identity=name,
                read=partial(characters.read, name, is_default_pawn=is_default_pawn),
                is_marked=is_default_pawn,
                takes_input=cpp.takes_input(name),
            )


def _refuse_unreadable_player(project: Project, blueprints: Blueprints, pawn: Path | None, *, has_others: bool) -> None:
    """Raises the error of a Blueprint that could not be read, if it is the pawn, was given, or is all that there is."""
    unreadable = blueprints.unreadable
    if unreadable and (not has_others or any(path in unreadable for path in (pawn, *project.given))):
        raise unreadable.get(pawn or project.given[0]) or next(iter(unreadable.values()))


def _gravity_candidates(project: Project) -> Iterator[PlayerCandidate]:
    """Yields a candidate with only gravity for each .ini that was given, if the project's gravity is stated."""
    for path in project.given:
        if path.suffix.lower() == ".ini":
            stated = world_settings(project, path)["DefaultGravityZ"]
            if stated.file:
                gravity = stated.derive(abs(stated.value) * METRES_PER_CM).as_guess("the character may scale it")
                yield PlayerCandidate(path.stem, path, path, read=partial(CharacterReading, {"gravity": gravity}))


def candidates(project: Project) -> list[PlayerCandidate]:
    """Returns the character classes and Blueprints in the given files, or else what a given .ini says."""
    files = [path for path in project.given_files if path.suffix.lower() in _SUFFIXES]
    if not files:
        return []
    cpp = CppClasses(project)
    characters = UnrealCharacters(project, cpp, Blueprints(project))
    game_mode_source = "\n".join(cpp.source(name) for name in cpp.files if "GameMode" in name)
    assets = [path for path in files if path.suffix.lower() == ".uasset"]

    blueprints = list(_playable_blueprints(characters, assets, game_mode_source))
    found = list(_class_candidates(characters, _playable_classes(cpp, set(files)), blueprints, game_mode_source))
    found += [_blueprint_candidate(characters, blueprint) for blueprint in blueprints]
    pawn = characters.blueprints.default_pawn if assets else None
    _refuse_unreadable_player(project, characters.blueprints, pawn, has_others=bool(found))
    return found or list(_gravity_candidates(project))
