"""Writes a model as Quake's `.map`, for TrenchBroom and its family, with Z up and travel along +X.

A map is a list of entities, each with keys and brushes. A brush is a convex solid, given by the planes of its sides, so
it is made from the model's solids and not from its meshes. A level is also sealed in a sky, lit and given a start, so
that it compiles and plays as it is.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from gymgen.core.units import CLASSIC, LENGTHS, Units
from gymgen.files.formats.quake_textures import CLIP, MATERIAL_PREFIX, SKY, TRIGGER, loose_textures, wad
from gymgen.files.formats.scene import Model
from gymgen.files.formats.table import WAD
from gymgen.world.geometry.lettering import spelt
from gymgen.world.geometry.solids import Box, Face, Point, Solid
from gymgen.world.kit.placement import Placement, added
from gymgen.world.level import Group, Level, Trial

UNITS_PER_M = 32  # TrenchBroom's and func_godot's usual scale, for a profile that is not in a classic unit.
DECIMALS = 6  # Of a coordinate or a normal. With more, float error would show, and split one side into two.
# In units, from the feet of Quake's player to its origin. Half-Life's is in the middle of the body. A start that is
# lower than the game's own is stuck in the floor.
ORIGIN_HEIGHT = 24
SUN = {"_sunlight": 200, "_sunlight2": 150, "_sun_mangle": "30 -60 0", "_minlight": 40}
LAMP_LIGHT = 300  # Quake's usual brightness. It is also how many units the light reaches.
SIGN_WAIT_S = 2  # Before a sign shows its message again. With less, it beeps without a pause.
_HEADER = "// Game: Quake\n// Format: Standard\n"
_UNMOVED_TEXTURE = "0 0 0 1 1"  # Its offsets, its turn and its scales.
_Keys = Mapping[str, object]


def _entity(classname: str, keys: _Keys, brushes: Iterable[str] = ()) -> str:
    pairs = "".join(f'"{key}" "{value}"\n' for key, value in {"classname": classname, **keys}.items())
    return "{\n" + pairs + "".join(brushes) + "}\n"


def _rounded(value: float) -> float:
    return round(value, DECIMALS) + 0.0  # Adding zero turns -0 into 0.


def _planes(faces: Iterable[Face]) -> Iterator[tuple[Point, Point, Point]]:
    """Yields three corners of each side, clockwise from outside. A convex solid has one side for each normal."""
    face_by_normal = {tuple(map(_rounded, face.normal)): face for face in faces}
    for face in face_by_normal.values():
        a, b, c = (face.points[i] for i in face.triangles[:3])
        yield a, c, b


class _Brushes(NamedTuple):
    colliding: list[str]
    only_seen: list[str]  # Such as steps, which stand out of the ramp that collides for them.


@dataclass(frozen=True)
class _Writer:
    """Writes geometry that is in counts of the fine grid, in the map's unit and axes."""

    units_per_count: float
    notation: Units  # The user's own units, for the text of signs.

    def point(self, point: Point) -> str:
        x, y, z = (f"{_rounded(counts * self.units_per_count):.12g}" for counts in point)
        return f"{z} {x} {y}"

    def raised(self, point: Point, *, units: float) -> str:
        """Returns the text of a point that is `units` of the map above `point`."""
        return self.point(added(point, (0, units / self.units_per_count, 0)))

    def brush(self, faces: Iterable[Face], texture: str) -> str:
        lines = []
        for plane in _planes(faces):
            corners = " ".join(f"( {self.point(corner)} )" for corner in plane)
            lines.append(f"{corners} {texture} {_UNMOVED_TEXTURE}\n")
        return "{\n" + "".join(lines) + "}\n"

    def _solid_brushes(self, placement: Placement, solids: Iterable[Solid], texture: str) -> list[str]:
        return [self.brush(placement.faces(part.faces()), texture) for solid in solids for part in solid.convex_parts()]

    def brushes(self, placements: Sequence[Placement]) -> _Brushes:
        """Returns the brushes of placed pieces. A collider that is not drawn becomes a clip brush."""
        colliding = []
        only_seen = []
        for placement in placements:
            piece = placement.piece
            texture = MATERIAL_PREFIX + piece.material
            colliders = (piece.colliders or piece.solids) if piece.is_solid else ()
            colliding += self._solid_brushes(placement, (each for each in colliders if each in piece.solids), texture)
            colliding += self._solid_brushes(placement, (each for each in colliders if each not in piece.solids), CLIP)
            only_seen += self._solid_brushes(
                placement, (each for each in piece.solids if each not in colliders), texture
            )
        return _Brushes(colliding, only_seen)

    def _label(self, trial: Trial) -> str:
        """Returns a trial's sizes, its tier and the abilities that it needs, in letters that Quake has."""
        obstacle = trial.obstacle
        sizes = [f"{obstacle.kind} {self.notation.show(obstacle.size, obstacle.measure)}"]
        if obstacle.rise_m:
            sizes.append(f"rise {self.notation.show(obstacle.rise_m)}")
        if obstacle.span_m:
            sizes.append(f"span {self.notation.show(obstacle.span_m)}")
        verdict = " + ".join((trial.verdict.tier, *trial.verdict.needs))
        return spelt(f"{' / '.join(sizes)}: {verdict}")

    def sign(self, trial: Trial, *, reach: int, keys: _Keys) -> str:
        """Returns a trigger that shows a trial's label within `reach` of its start.

        Lettering would take thousands of brushes.
        """
        x, y, z = trial.start
        zone = Box((x - reach, x + reach), (y, y + reach), (z - reach, z + reach))
        message = {"message": self._label(trial), "wait": SIGN_WAIT_S}
        return _entity("trigger_multiple", {**message, **keys}, [self.brush(zone.faces(), TRIGGER)])


def _sky_slabs(level: Level) -> Iterator[Box]:
    """Yields six slabs that seal the level, with room for the best jump from the highest thing in it."""
    headroom_m = max(mover.band("ledge").never + 2 * mover.profile.height for mover in level.cast.bounded)
    (left, bottom, near), (right, top, far) = level.bounds
    inner = ((left, right), (bottom, math.ceil(top) + level.grid.beyond(headroom_m)), (near, far))
    thickness = level.grid.at_least(length_m=1)
    outer = [(low - thickness, high + thickness) for low, high in inner]
    for axis, (low, high) in enumerate(inner):
        for slab in ((low - thickness, low), (high, high + thickness)):
            # It lies between the slabs of the earlier axes, and covers the ends of those of the later ones.
            spans = [*inner[:axis], slab, *outer[axis + 1 :]]
            yield Box(*spans)


def _group_entities(writer: _Writer, level: Level, group: Group, number: int) -> Iterator[str]:
    """Yields a group of the level as one of TrenchBroom's, with its signs and its lamp. `number` is its id there."""
    brushes = writer.brushes(group.placements)
    profile = level.cast.lead.profile
    in_group = {"_tb_group": number}
    yield _entity("func_group", {"_tb_type": "_tb_group", "_tb_name": group.id, "_tb_id": number}, brushes.colliding)
    if brushes.only_seen:
        yield _entity("func_detail_illusionary", in_group, brushes.only_seen)
    for trial in group.trials:
        yield writer.sign(trial, reach=level.grid.at_least(profile.radius, step=1), keys=in_group)
    if group.viewpoint:  # The lamp is for compilers that know no sun. In a room it must stay under the ceiling.
        lamp_height_m = profile.height if level.rooms else 2 * profile.height
        lamp = added(group.viewpoint, (0, level.grid.at_least(lamp_height_m), 0))
        yield _entity("light", {"origin": writer.point(lamp), "light": LAMP_LIGHT, **in_group})


def _level_entities(writer: _Writer, level: Level, world_keys: _Keys) -> Iterator[str]:
    profile = level.cast.lead.profile
    sky = [writer.brush(slab.faces(), SKY) for slab in _sky_slabs(level)]
    yield _entity("worldspawn", {**world_keys, "message": spelt(f"{profile.name} {level.id}"), **SUN}, sky)

    # Each point entity is a unit clear of the floor, so that a compiler does not take it to be inside.
    half_body = level.grid.counts(profile.height / 2) * writer.units_per_count
    start_height = math.ceil(max(ORIGIN_HEIGHT, half_body) + 1)
    yield _entity("info_player_start", {"origin": writer.raised(level.spawn, units=start_height), "angle": 0})
    for name, at_m in level.landmarks._replace(starts=level.landmarks.starts[1:]).markers():
        x, y, z = map(level.grid.counts, at_m)
        yield _entity("info_notnull", {"origin": writer.raised((x, y, z), units=1), "targetname": name})
    for number, group in enumerate(level.groups, 1):
        yield from _group_entities(writer, level, group, number)


def _piece_entities(writer: _Writer, groups: Sequence[Group], world_keys: _Keys) -> Iterator[str]:
    brushes = writer.brushes([placement for group in groups for placement in group.placements])
    yield _entity("worldspawn", world_keys, brushes.colliding)
    if brushes.only_seen:
        yield _entity("func_detail_illusionary", {}, brushes.only_seen)


def units_per_m(notation: Units) -> Fraction:
    """Returns the scale of a map, for a profile that is written in those units."""
    return 1 / LENGTHS[notation.length] if notation.length in CLASSIC else Fraction(UNITS_PER_M)


def files(model: Model) -> dict[str, bytes]:
    grid = model.metrics.grid
    notation = model.metrics.units
    writer = _Writer(float(grid.size_m / grid.cell * units_per_m(notation)), notation)
    world_keys = {"wad": model.to_root + WAD, "_generator": "gymgen"}
    if model.level:
        entities = _level_entities(writer, model.level, world_keys)
    else:
        entities = _piece_entities(writer, model.groups, world_keys)
    text = _HEADER + "".join(entities)
    return {f"{model.stem}.map": text.encode("ascii"), WAD: wad(), **loose_textures(model.colors)}
