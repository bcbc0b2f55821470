"""Quake's `.map`, for TrenchBroom and its family: a brush for each convex solid, with Z up and travel along +X."""

import math
import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from gymgen.core.units import CLASSIC, LENGTHS, Units
from gymgen.files.formats.scene import Model
from gymgen.files.formats.table import WAD
from gymgen.files.formats.textures import PIXELS, shades, texture_png
from gymgen.world.geometry.lettering import spelt
from gymgen.world.geometry.materials import palette_of
from gymgen.world.geometry.solids import Box, Face, Point, Solid
from gymgen.world.kit.placement import Placement, added
from gymgen.world.level import Group, Level, Trial

UNITS_PER_M = 32  # TrenchBroom's and func_godot's usual scale, for a profile that is not in a classic unit.
CELLS = 8  # A texel is a unit, so there is a line every 32.
CLIP, SKIP, TRIGGER, SKY = "clip", "skip", "trigger", "sky_gym"  # Compilers know these by name.
ORIGIN_HEIGHT = 24  # Of Quake's player above its feet. Half-Life's is in the middle of the body.
# Each texture's four shades, as indices into Quake's own palette.
PALETTE = {
    "map_floor": (11, 10, 9, 6),
    "map_wall": (14, 13, 12, 9),
    "map_pit": (6, 5, 4, 3),
    "map_comfortable": (47, 46, 44, 41),
    "map_challenging": (192, 193, 194, 197),
    "map_uncertain": (144, 145, 146, 149),
    "map_impossible": (106, 105, 103, 100),
    "map_mannequin": (176, 177, 178, 181),
    "map_axis_x": (79, 78, 77, 74),
    "map_axis_y": (176, 177, 178, 181),
    "map_axis_z": (208, 209, 210, 213),
    CLIP: (128, 130, 132, 135),
    SKIP: (112, 114, 116, 119),
    TRIGGER: (124, 122, 120, 117),
    SKY: (38, 38, 38, 38),
}
SUN = {"_sunlight": 200, "_sunlight2": 150, "_sun_mangle": "30 -60 0", "_minlight": 40}
MIP_STEPS = (1, 2, 4, 8)


@cache
def _wad() -> bytes:
    """WAD2: each texture at four sizes, and then a directory of them."""
    lumps = bytearray(b"gymgen\0\0")
    directory = bytearray()
    header = struct.Struct("<4sii")
    miptex = struct.Struct("<16s6I")
    entry = struct.Struct("<3i2b2x16s")
    for name, indices in PALETTE.items():
        picture = np.array(indices, np.uint8)[shades(CELLS)]
        if name == SKY:  # Two layers, side by side.
            picture = picture[: PIXELS // 2]
        mips = [picture[::step, ::step].tobytes() for step in MIP_STEPS]
        starts = [miptex.size + sum(map(len, mips[:level])) for level in range(len(mips))]
        lump = miptex.pack(name.encode(), *picture.shape[::-1], *starts) + b"".join(mips)
        directory += entry.pack(header.size + len(lumps), len(lump), len(lump), ord("D"), 0, name.encode())
        lumps += lump
    return header.pack(b"WAD2", len(PALETTE), header.size + len(lumps)) + lumps + directory


def _entity(classname: str, keys: Mapping[str, object], brushes: Iterable[str] = ()) -> str:
    pairs = "".join(f'"{key}" "{value}"\n' for key, value in {"classname": classname, **keys}.items())
    return f"{{\n{pairs}{''.join(brushes)}}}\n"


def _planes(faces: Iterable[Face]) -> Iterator[tuple[Point, Point, Point]]:
    """Three corners of each side, clockwise from outside. A convex solid has one side for each normal."""
    sides = {tuple(round(each, 6) + 0.0 for each in face.normal): face for face in faces}
    for face in sides.values():
        a, b, c = (face.points[i] for i in face.triangles[:3])
        yield a, c, b


@dataclass(frozen=True)
class _Writer:
    scale: float  # Units to one count of the fine grid.
    units: Units

    def point(self, point: Point) -> str:
        x, y, z = (f"{round(value * self.scale, 6) + 0.0:.12g}" for value in point)
        return f"{z} {x} {y}"

    def brush(self, faces: Iterable[Face], texture: str) -> str:
        planes = (" ".join(f"( {self.point(corner)} )" for corner in plane) for plane in _planes(faces))
        return "{\n" + "".join(f"{plane} {texture} 0 0 0 1 1\n" for plane in planes) + "}\n"

    def _brushes(self, placement: Placement, solids: Iterable[Solid], texture: str) -> list[str]:
        return [self.brush(placement.faces(part.faces()), texture) for solid in solids for part in solid.convex_parts()]

    def brushes(self, placements: Sequence[Placement]) -> tuple[list[str], list[str]]:
        """Those that collide, and those that are only seen. Steps stand out of their ramp, so they are only seen."""
        colliding = []
        seen = []
        for placement in placements:
            piece = placement.piece
            texture = f"map_{placement.piece.material}"
            colliders = (piece.colliders or piece.solids) if piece.is_solid else ()
            colliding += self._brushes(placement, (each for each in colliders if each in piece.solids), texture)
            colliding += self._brushes(placement, (each for each in colliders if each not in piece.solids), CLIP)
            seen += self._brushes(placement, (each for each in piece.solids if each not in colliders), texture)
        return colliding, seen

    def sign(self, trial: Trial, *, reach: int, member: Mapping[str, object]) -> str:
        """Lettering would take thousands of brushes, so a trial's label is a message at its start."""
        x, y, z = trial.start
        zone = Box((x - reach, x + reach), (y, y + reach), (z - reach, z + reach))
        obstacle = trial.obstacle
        show = self.units.show
        sizes = [f"{obstacle.kind} {show(obstacle.size, obstacle.measure)}"]
        sizes += (
            f"{name} {show(size_m)}"
            for name, size_m in (("rise", obstacle.rise_m), ("span", obstacle.span_m))
            if size_m
        )
        text = spelt(f"{' / '.join(sizes)}: {' + '.join((trial.verdict.tier, *trial.verdict.needs))}")
        return _entity("trigger_multiple", {"message": text, "wait": 2, **member}, [self.brush(zone.faces(), TRIGGER)])


def _clear_height(level: Level) -> int:
    """What the best jump needs over the highest thing in the level."""
    return level.grid.beyond(max(mover.band("ledge").never + 2 * mover.profile.height for mover in level.cast.bounded))


def _shell(level: Level) -> Iterator[Box]:
    """Six slabs that seal the level."""
    (left, bottom, near), (right, top, far) = level.bounds
    inner = ((left, right), (bottom, math.ceil(top) + _clear_height(level)), (near, far))
    thickness = level.grid.at_least(1)
    outer = [(low - thickness, high + thickness) for low, high in inner]
    for axis, (low, high) in enumerate(inner):
        for slab in ((low - thickness, low), (high, high + thickness)):
            spans = [*inner[:axis], slab, *outer[axis + 1 :]]
            yield Box(*spans)


def _group(writer: _Writer, level: Level, group: Group, number: int) -> Iterator[str]:
    colliding, seen = writer.brushes(group.placements)
    member = {"_tb_group": number}
    profile = level.cast.lead.profile
    yield _entity("func_group", {"_tb_type": "_tb_group", "_tb_name": group.id, "_tb_id": number}, colliding)
    if seen:
        yield _entity("func_detail_illusionary", member, seen)
    for trial in group.trials:
        yield writer.sign(trial, reach=level.grid.at_least(profile.radius, 1), member=member)
    if group.viewpoint:  # For compilers that know no sun.
        overhead = added(group.viewpoint, (0, level.grid.at_least((1 if level.rooms else 2) * profile.height), 0))
        yield _entity("light", {"origin": writer.point(overhead), "light": 300, **member})


def _level(writer: _Writer, level: Level, world: Mapping[str, object]) -> Iterator[str]:
    profile = level.cast.lead.profile
    title = {"message": spelt(f"{profile.name} {level.id}")}
    yield _entity("worldspawn", {**world, **title, **SUN}, (writer.brush(slab.faces(), SKY) for slab in _shell(level)))
    lift = max(ORIGIN_HEIGHT, level.grid.counts(profile.height / 2) * writer.scale) + 1
    origin = added(level.spawn, (0, math.ceil(lift) / writer.scale, 0))
    yield _entity("info_player_start", {"origin": writer.point(origin), "angle": 0})
    for name, at_m in level.landmarks._replace(start=None).markers():
        x, y, z = map(level.grid.counts, at_m)
        yield _entity("info_notnull", {"origin": writer.point((x, y + 1 / writer.scale, z)), "targetname": name})
    for number, group in enumerate(level.groups, 1):
        yield from _group(writer, level, group, number)


def _piece(writer: _Writer, groups: Sequence[Group], world: Mapping[str, object]) -> Iterator[str]:
    colliding, seen = writer.brushes([placement for group in groups for placement in group.placements])
    yield _entity("worldspawn", world, colliding)
    if seen:
        yield _entity("func_detail_illusionary", {}, seen)


def files(model: Model) -> dict[str, bytes]:
    grid = model.metrics.grid
    units = model.metrics.units
    units_per_m = 1 / LENGTHS[units.length] if units.length in CLASSIC else UNITS_PER_M
    writer = _Writer(float(grid.size_m / grid.cell * units_per_m), units)
    world = {"wad": model.to_root + WAD, "_generator": "gymgen"}
    entities = _level(writer, model.level, world) if model.level else _piece(writer, model.groups, world)
    loose = {name: name.removeprefix("map_") for name in PALETTE if name.startswith("map_")}
    return {
        f"{model.stem}.map": "".join(["// Game: Quake\n// Format: Standard\n", *entities]).encode("ascii"),
        WAD: _wad(),
        **{
            f"textures/{name}.png": texture_png(palette_of(model.colors)[material], CELLS)
            for name, material in loose.items()
        },
    }
