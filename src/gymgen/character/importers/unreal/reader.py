"""Unreal: each character, from its Blueprints over its C++ class over the engine's defaults."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from gymgen.character.importers.code.abilities import signs_in
from gymgen.character.importers.code.program import Program
from gymgen.character.importers.code.vertical import Vertical
from gymgen.character.importers.project import Project
from gymgen.character.importers.signs import ability_values, props_in
from gymgen.character.importers.unreal import overrides
from gymgen.character.importers.unreal.blueprints import Blueprint, Blueprints
from gymgen.character.importers.unreal.classes import Classes
from gymgen.character.importers.unreal.profile import CM, profile_values
from gymgen.character.importers.values import Candidate, Reading, Values, all_doubted

SUFFIXES = (".cpp", ".h", ".ini", ".uasset")
_PICKS_SPEED = re.compile(r"::GetMaxSpeed\s*\(|::Tick\w*\s*\((?:(?!\n}).)*?\bMaxWalkSpeed\s*=[^=]", re.DOTALL)
_COMPONENT = re.compile(r"CreateDefaultSubobject<\s*(\w+)\s*>")
_JUMP_OVERRIDE = re.compile(r"void\s+\w+::Jump\s*\(")
_SUBSTITUTED = re.compile(r"SetDefaultSubobjectClass<\s*(\w+)\s*>\s*\([^)]*CharacterMovementComponentName")


class _Reader(Classes):
    @cached_property
    def blueprints(self) -> Blueprints:
        return Blueprints(self.project)

    def class_under(self, blueprint: Blueprint) -> str | None:
        """The C++ class at the root of its lineage. Empty for the engine's, and None if it is no character."""
        *_, name = self.blueprints.lineage(blueprint)[0].parent.rpartition(".")
        if f"A{name}" in self.characters:
            return f"A{name}"
        return "" if name == "Character" or (blueprint.parts and name not in ("Actor", "Pawn")) else None

    def _parts_of(self, classes: list[str]) -> list[str]:
        """The project's components that the classes make, where an ability may live."""
        made = (name for owner in classes for name in _COMPONENT.findall(self.text(owner)))
        return [name for name in dict.fromkeys(made) if name in self.files]

    def _own_jump(self, classes: list[str], blueprints: list[Blueprint], values: Values) -> Values:
        """The engine's jump is only a guess for a character that never calls it."""
        code = "\n".join(map(self.text, classes))
        is_overridden = _JUMP_OVERRIDE.search(code) and not re.search(r"(Super|ACharacter)::(Do)?Jump\b", code)
        is_called = re.search(r"::Jump\b|(?<![\w:])Jump\s*\(\s*\)\s*;", code) or any(
            "Jump" in each.calls for each in blueprints
        )
        if not is_overridden and (is_called or not (blueprints or "SetupPlayerInputComponent" in code)):
            return values
        own = Vertical(Program(self._scripts(classes), {}, {}), tick_s=1 / 60).values() if is_overridden else {}
        keys = [key for key in ("jump_velocity", "gravity") if key in own or key == "jump_velocity"]
        values = values | {key: own[key].giving(own[key].value * CM) for key in keys if key in own}
        return all_doubted(values, keys, "the character was not seen to use the engine's jump")

    def _notes(self, blueprints: list[Blueprint], name: str) -> Iterator[str]:
        if not blueprints:
            yield "A Blueprint made from this class can override any of these values. Check its Details panel."
        elif not name and not blueprints[0].parent.endswith(".Character"):
            yield f"Its parent class, {blueprints[0].parent}, was not read, so the engine's defaults stand in for it."

    def read(self, name: str, blueprint: Blueprint | None = None) -> Reading:
        blueprints = self.blueprints.lineage(blueprint) if blueprint else []
        classes = self.lineage(name) if name in self.characters else []
        named = [each for owner in classes for each in _SUBSTITUTED.findall(self.text(owner))] if classes else [name]
        movements = self.lineage(named[-1]) if named and named[-1] in self.files else []
        world = self.world(blueprint.path if blueprint else self.files[name][0])
        settings, members = self._settings(classes, movements, world)
        overrides.apply(blueprints, settings, members)
        notes = list(self._notes(blueprints, name))
        if any(named) and not movements:
            notes.append(
                f"Its movement component, {named[-1]}, was not found, so the engine's defaults stand in for it."
            )
        picks_speed = any(_PICKS_SPEED.search(self.text(each)) for each in (*classes, *movements))
        values = profile_values(settings, members, world, picks_speed=picks_speed)
        values = self._own_jump(classes, blueprints, values) if classes or blueprints else values
        if not blueprints and (unread := next(iter(self.blueprints.unreadable.values()), None)):
            notes.append(f"A Blueprint was not read. {unread.problems[0].where}: {unread.problems[0].what}.")
            values = all_doubted(values, [key for key in values if values[key].file], "a Blueprint may override it")

        code = self._scripts([*classes, *movements, *self._parts_of(classes)])
        signs = {key: sign for key, sign in signs_in(code).items() if not sign.text.startswith("JumpMax")}
        signs = props_in(self.project, ".uasset") | signs | overrides.signs_of(blueprints, settings)
        fixed = {key: each for key, each in members.items() if key not in settings}
        return Reading(ability_values(signs, fixed, values, dash_speed=None) | values, signs, notes)


def _blueprint_candidates(reader: _Reader, paths: list[Path], mode_code: str) -> Iterator[Candidate]:
    """Less those that only serve as the base of others."""
    blueprints = reader.blueprints
    found = {
        each.path: (each, name)
        for each in blueprints.characters(paths)
        if (name := reader.class_under(each)) is not None
    }
    pawn = blueprints.file_of(blueprints.default_pawn)
    bases = {base.path for each, _ in found.values() for base in blueprints.lineage(each)[:-1]}
    for each, name in found.values():
        is_marked = each.path == pawn if pawn else bool(re.search(rf"/{re.escape(each.name)}\b", mode_code))
        takes_input = any(one.takes_input for one in blueprints.lineage(each))
        if is_marked or each.takes_input or each.path not in bases:
            yield Candidate(
                name=each.name,
                file=each.path,
                identity=each.path,
                read=partial(reader.read, name, each),
                is_marked=is_marked,
                takes_input=takes_input
                or bool(name and any("SetupPlayerInputComponent" in reader.text(one) for one in reader.lineage(name))),
                parent=name,
            )


def candidates(project: Project) -> list[Candidate]:
    entries = [path for path in project.entries if path.suffix.lower() in SUFFIXES]
    if not entries:
        return []
    reader = _Reader(project)
    wanted = set(entries)
    names = [name for name in reader.characters if not wanted.isdisjoint(reader.files[name])]
    # A class that only serves as the base of others is not a character by itself.
    names = [
        name
        for name in names
        if not any(name in reader.lineage(other)[:-1] for other in names)
        or "SetupPlayerInputComponent" in reader.text(name)
    ]
    names = [
        name
        for name in names
        if not any(
            name in reader.lineage(other)[:-1] and "SetupPlayerInputComponent" in reader.text(other) for other in names
        )
    ]
    names = names or [name for name in reader.movements if not wanted.isdisjoint(reader.files[name])]
    code = "\n".join(reader.text(name) for name in reader.files if "GameMode" in name)
    found = [
        Candidate(
            name=name,
            file=reader.files[name][-1],
            identity=name,
            read=partial(reader.read, name),
            is_marked=bool(re.search(rf"DefaultPawnClass\s*=\s*{name}::", code)),
            takes_input="SetupPlayerInputComponent" in reader.text(name),
        )
        for name in names
    ]
    assets = [path for path in entries if path.suffix.lower() == ".uasset"]
    blueprints = list(_blueprint_candidates(reader, assets, code))
    # A class that has a Blueprint is played as that, unless the game mode names the class itself.
    extended = {name for each in blueprints if each.parent for name in reader.lineage(each.parent)}
    is_pawn_a_blueprint = any(each.is_marked for each in blueprints)
    found = [each for each in found if each.name not in extended or (each.is_marked and not is_pawn_a_blueprint)]
    found = [replace(each, is_marked=each.is_marked and not is_pawn_a_blueprint) for each in found] + blueprints
    pawn = reader.blueprints.file_of(reader.blueprints.default_pawn) if assets else None
    unreadable = reader.blueprints.unreadable
    if unreadable and (not found or pawn in unreadable or any(path in unreadable for path in project.given)):
        raise unreadable.get(pawn or project.given[0]) or next(iter(unreadable.values()))
    for path in () if found else (path for path in project.given if path.suffix.lower() == ".ini"):
        pull = reader.world(path)["DefaultGravityZ"]
        gravity = pull.giving(abs(pull.value) * CM).doubted("the character may scale it")
        found += [Candidate(path.stem, path, path, partial(Reading, {"gravity": gravity}))] if pull.file else []
    return found
