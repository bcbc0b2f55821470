"""Reading a user's level as they asked, for `audit` and `play`."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gymgen.character.profile.schema import OWN_UNIT, Profile
from gymgen.core.errors import BadValue, Option, quoted, refusal
from gymgen.core.text import number
from gymgen.core.units import Units, plain
from gymgen.files.meshes.level import FARTHEST, read_level
from gymgen.files.meshes.scene import TypedPlaces, scene_of_mesh
from gymgen.world.geometry.mesh import Floats
from gymgen.world.scene import Axes, LevelScene

UP_AXES = ("y", "z")


def _coordinates(text: str, count: int) -> Floats | None:
    values = [number(part) for part in re.split(r"[,;:\s()\[\]]+", plain(text).strip("()[] "))]
    if len(values) != count or any(value is None or not abs(value) <= FARTHEST for value in values):
        return None
    return np.array(values, np.float64)


def _point(text: str, option: str) -> Floats:
    point = _coordinates(text, 3)
    if point is None:
        raise refusal(Option(option), f"{quoted(text)} is not a point", "give three numbers, as in -1.5,0,12")
    return point


def _two_points(text: str, option: str, *, example: str) -> Floats:
    points = _coordinates(text, 6)
    if points is None:
        raise refusal(Option(option), f"{quoted(text)} is not two points", f"give six numbers, as in {example}")
    return points.reshape(2, 3)


class MeshRequest(NamedTuple):
    """Each point is text, such as `-1.5,0,12`, in the file's own unit and axes."""

    start: str | None = None
    goals: tuple[str, ...] = ()
    links: tuple[str, ...] = ()  # Each is the two ends of a connector that goes one way.
    ignore: tuple[str, ...] = ()  # Patterns for the names of nodes and materials.
    box: str | None = None
    unit: str = "m"  # A unit's name, or a length.
    up: str = "y"

    def _axes(self, units: Units) -> Axes:
        if self.up.lower() not in UP_AXES:
            raise refusal(Option("up"), f"{quoted(self.up)} is not an axis that can be up", "give y or z")
        length = self.unit if re.match(r"\s*[\d.]", self.unit) else f"1 {self.unit}"
        try:
            return Axes(OWN_UNIT.read(length, Units(units.length, units.own)), self.up.lower())
        except BadValue as error:
            raise error.at(Option("unit")) from None

    def scene(self, path: Path, profile: Profile) -> LevelScene:
        typed = TypedPlaces(
            axes=self._axes(profile.notation),
            start=_point(self.start, "start") if self.start else None,
            goals={text: _point(text, "goals") for text in self.goals},
            connectors={text: _two_points(text, "links", example="2,0,5:2,9,6") for text in self.links},
            box=_two_points(self.box, "box", example="-50,-10,0,50,30,80") if self.box else None,
        )
        return scene_of_mesh(read_level(path, self.ignore), typed, where=path, height_m=profile.height)


@contextlib.contextmanager
def within_memory(level: Path) -> Iterator[None]:
    """Turns running out of memory into a refusal."""
    try:
        yield
    except MemoryError:
        what = "this machine has too little memory to audit it"
        fix = "leave out what does not matter, or take a part at a time"
        raise refusal(level, what, fix, Option("ignore"), Option("box")) from None
