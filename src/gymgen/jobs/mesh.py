"""Reading a user's level as they asked, for `audit` and `play`."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gymgen.character.profile.abilities import ability_called
from gymgen.character.profile.schema import OWN_UNIT, Profile
from gymgen.core.errors import BadValue, Option, quoted, refusal
from gymgen.core.text import number
from gymgen.core.units import Units, plain
from gymgen.files.meshes.level import level_of
from gymgen.files.meshes.parts import FARTHEST, LevelFile
from gymgen.files.meshes.places import TypedPlace, TypedPlaces
from gymgen.files.meshes.readers.table import contents_of
from gymgen.files.meshes.scene import scene_of_mesh
from gymgen.world.geometry.mesh import Floats
from gymgen.world.scene import Axes, LevelScene

UP_AXES = ("y", "z")


def _coordinates(text: str, count: int) -> Floats | None:
    values = [number(part) for part in re.split(r"[,;:\s()\[\]]+", plain(text).strip("()[] "))]
    if len(values) != count or any(value is None or not abs(value) <= FARTHEST for value in values):
        return None
    return np.array(values, np.float64)


def _place(text: str) -> TypedPlace:
    """Returns three numbers as a point, and any other text as a pattern for names."""
    return TypedPlace(text, _coordinates(text, 3))


def _two_points(text: str, option: str, *, example: str) -> Floats:
    points = _coordinates(text, 6)
    if points is None:
        raise refusal(Option(option), f"{quoted(text)} is not two points", f"give six numbers, as in {example}")
    return points.reshape(2, 3)


def _ends(text: str) -> tuple[TypedPlace, TypedPlace]:
    """Returns the entrance and the way out of a typed link."""
    entrance, colon, way_out = text.partition(":")
    if colon and _coordinates(text, 6) is None:
        return _place(entrance), _place(way_out)
    first, second = _two_points(text, "links", example="2,0,5:2,9,6")
    return TypedPlace(text, first), TypedPlace(text, second)


def _pickup(text: str, profile: Profile) -> tuple[str, TypedPlace]:
    ability, equals, place = (part.strip() for part in text.partition("="))
    if not (equals and place):
        fix = "give an ability and its place, as in dash=12,0,4 or dash=Boots"
        raise refusal(Option("gives"), f"{quoted(text)} has no place", fix)
    try:
        return ability_called(profile, ability), _place(place)
    except BadValue as error:
        raise error.at(Option("gives")) from None


def _unit_m(text: str, units: Units) -> float:
    length = text if re.match(r"\s*[\d.]", text) else f"1 {text}"
    try:
        return OWN_UNIT.read(length, Units(units.length, units.own))
    except BadValue as error:
        raise error.at(Option("unit")) from None


def _up(text: str) -> str:
    if text.lower() not in UP_AXES:
        raise refusal(Option("up"), f"{quoted(text)} is not an axis that can be up", "give y or z")
    return text.lower()


class MeshRequest(NamedTuple):
    """Each place is text: a point such as `-1.5,0,12` in the file's own unit and axes, or a pattern for node names."""

    start: str | None = None
    goals: tuple[str, ...] = ()
    links: tuple[str, ...] = ()  # Each is the two ends of a connector that goes one way.
    forbid: tuple[str, ...] = ()
    gives: tuple[str, ...] = ()  # Each is ABILITY=PLACE.
    deadly: tuple[str, ...] = ()  # Patterns for the names of nodes and materials.
    ignore: tuple[str, ...] = ()  # The same.
    box: str | None = None
    unit: str | None = None  # A unit's name, or a length. It and `up` take the place of the file's own.
    up: str | None = None
    godot: str | None = None  # The program that reads a Godot scene.
    run_scripts: bool = False
    is_shared: bool = False  # It is for several levels, so a pattern for places to reach need not match in each.
    unsaved_copy: Path | None = None  # The level as its editor has it now.

    def with_options_of(self, typed: "MeshRequest") -> "MeshRequest":
        """Returns it with another's options as well. Those add to its lists, but take the place of its goals."""
        given = {field: value for field, value in typed._asdict().items() if value}
        added = {
            field: getattr(self, field) + value
            for field, value in given.items()
            if isinstance(value, tuple) and field != "goals"
        }
        return self._replace(**given | added)

    def _axes(self, own: Axes, units: Units) -> Axes:
        return replace(own, unit_m=_unit_m(self.unit, units) if self.unit else own.unit_m, up=_up(self.up or own.up))

    def _typed_places(self, profile: Profile) -> TypedPlaces:
        return TypedPlaces(
            start=_place(self.start) if self.start else None,
            goals=[_place(text) for text in self.goals],
            forbidden=[_place(text) for text in self.forbid],
            pickups=[_pickup(text, profile) for text in self.gives],
            connectors={text: _ends(text) for text in self.links},
            box=_two_points(self.box, "box", example="-50,-10,0,50,30,80") if self.box else None,
            is_shared=self.is_shared,
        )

    def scene(self, path: Path, profile: Profile) -> LevelScene:
        typed = self._typed_places(profile)  # A mistake in these is refused before the file is read.
        contents = contents_of(LevelFile(path, profile.notation, self.godot, self.run_scripts, self.unsaved_copy))
        axes = self._axes(contents.axes, profile.notation)
        level = level_of(path, [part.in_metres(axes) for part in contents.parts], self.ignore, self.deadly)
        scene = scene_of_mesh(level, replace(typed, axes=axes), where=path, profile=profile)
        return replace(scene, warnings=[*contents.warnings, *scene.warnings], files=[path, *contents.other_files])


@contextlib.contextmanager
def within_memory(level: Path) -> Iterator[None]:
    """Turns running out of memory into a refusal."""
    try:
        yield
    except MemoryError:
        what = "this machine has too little memory to audit it"
        fix = "leave out what does not matter, or take a part at a time"
        raise refusal(level, what, fix, Option("ignore"), Option("box")) from None
