"""Stairwells: a flight with the upper floor around it, filling whole modules, with room for walls on every side.

A bay has no floor of its own. Its flight is open underneath, and its floor leads from the top of the flight back to
above its foot, so bays stack into a tower.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.solids import Box, Cell, Point, Point2, Prism, Solid, Span
from gymgen.world.kit.flight import PITCH, Flight
from gymgen.world.kit.helix import Helix
from gymgen.world.kit.piece import Facing, Piece, Recipe, Socket
from gymgen.world.kit.spiral import TURN_DEG

NARROWEST_WALKWAY = 1.25  # Body widths, however narrow the doors are typed.


class _Area(NamedTuple):
    x: Span
    z: Span


class _Leg(NamedTuple):
    """A straight run of steps, each two risers thick."""

    flight: Flight
    axis: Literal["x", "z"]
    start: float
    end: float
    across: Span
    base: float = 0

    @property
    def area(self) -> _Area:
        along = (min(self.start, self.end), max(self.start, self.end))
        return _Area(self.across, along) if self.axis == "z" else _Area(along, self.across)

    def ends(self, margin: float, beyond: float) -> tuple[Point, Point]:
        """In the middle of its lane: `margin` before its foot, and `beyond` past its head."""
        sign = 1 if self.end > self.start else -1
        lane = sum(self.across) / 2
        foot = self.start - sign * margin
        head = self.end + sign * beyond
        top = round(self.base + self.flight.rise, 6)
        if self.axis == "z":
            return (lane, self.base, foot), (lane, top, head)
        return (foot, self.base, lane), (head, top, lane)

    def _prism(self, cells: Sequence[Cell]) -> Prism:
        """From cells of (distance, height) above its foot."""
        sign = 1 if self.end > self.start else -1
        placed = [[(self.start + sign * along, round(self.base + y, 6)) for along, y in cell] for cell in cells]
        return Prism.from_side(*placed, x=self.across) if self.axis == "z" else Prism.from_front(*placed, z=self.across)

    def _underside(self, y: float) -> float:
        """A riser below `y`, but never below the floor."""
        return max(y - self.flight.height(1), -self.base)

    def steps(self) -> Prism:
        cells = []
        for step, ((near, far), top) in enumerate(self.flight.treads(abs(self.end - self.start))):
            bottom = self._underside(self.flight.height(step))
            cells.append([(near, bottom), (far, bottom), (far, top), (near, top)])
        return self._prism(cells)

    def ramp(self) -> Prism:
        """A cell for each slope with its lip, and one for the rest of each level stretch."""
        line = self.flight.ramp(abs(self.end - self.start))
        cells = list[Cell]()
        for (foot, low), (crest, high), (far, _) in zip(line[::2], line[1::2], line[2::2], strict=False):
            lip = min(far, crest + self.flight.lip)
            under = self._underside(high)
            corners: list[Point2] = [
                (foot, self._underside(low)),
                (foot, low),
                (crest, high),
                (lip, high),
                (lip, under),
            ]
            cells.append(list(dict.fromkeys(corners)))
            if lip < far:
                cells.append([(lip, under), (lip, high), (far, high), (far, under)])
        return self._prism(cells)


class _Bay:
    """Whole modules, at least `width` by `length` inside the walls."""

    def __init__(self, sizes: Sizes, *, width: float, length: float) -> None:
        self.sizes = sizes
        module = sizes.module
        self.width, self.length = (
            math.ceil((each + 2 * sizes.wall_thickness) / module) * module for each in (width, length)
        )
        self.left = sizes.wall_thickness
        self.back = self.length - sizes.wall_thickness

    def floor(self, holes: Sequence[_Area]) -> Blocks:
        """Strips that run the bay's length, each as long as the holes let it be."""
        xs = sorted({0, self.width, *(x for hole in holes for x in hole.x)})
        y = (self.sizes.ceiling_height, self.sizes.storey)
        boxes = []
        for left, right in itertools.pairwise(xs):
            in_line = [hole for hole in holes if hole.x[0] < (left + right) / 2 < hole.x[1]]
            near: float = 0
            for start, end in sorted(hole.z for hole in in_line):
                if near < start:
                    boxes.append(Box((left, right), y, (near, start)))
                near = end
            boxes.append(Box((left, right), y, (near, self.length)))
        return Blocks.of(*boxes)

    def _tile_middle(self, along: float) -> int:
        module = self.sizes.module
        return int(along // module) * module + self.sizes.grid.middle(module)

    def sockets(self, *, foot_x: float, head: float, facing: Facing) -> tuple[Socket, Socket]:
        """Each is in the middle of the module's edge that is in line with that end of the flight."""
        middle = self._tile_middle(head)
        storey = self.sizes.storey
        top = {
            "+z": (middle, storey, self.length),
            "-z": (middle, storey, 0),
            "+x": (self.width, storey, middle),
            "-x": (0, storey, middle),
        }
        return Socket("bottom", (self._tile_middle(foot_x), 0, 0), "-z"), Socket("top", top[facing], facing)


def _walkway(sizes: Sizes) -> int:
    return max(sizes.door_width, math.ceil(NARROWEST_WALKWAY * sizes.body_width))


def _limits(sizes: Sizes, flight: Flight, width: int) -> list[Obstacle]:
    headroom = sizes.storey - max(sizes.slab, min(flight.height(2), sizes.storey / 2))
    metres = sizes.grid.metres
    return [flight.obstacle(sizes), Obstacle("corridor", metres(width)), Obstacle("ceiling", metres(headroom))]


def _piece(bay: _Bay, legs: Sequence[_Leg], turn: _Area | None, ends: Sequence[Socket], *, width: int) -> Piece:
    """`turn` is the landing between two legs."""
    flight = legs[0].flight
    holes = [leg.area for leg in legs]
    landings = []
    if turn:
        holes.append(turn)
        landings.append(Box(turn.x, (max(0, flight.rise - flight.height(2)), flight.rise), turn.z))
    floors: list[Solid] = [bay.floor(holes), *landings]
    margins = [_walkway(bay.sizes) / 2, *[width / 2] * bool(turn), _walkway(bay.sizes) / 2]
    waypoints = (end for leg, room in zip(legs, itertools.pairwise(margins), strict=True) for end in leg.ends(*room))
    return Piece(
        [*floors, *(leg.steps() for leg in legs)],
        ends,
        colliders=[*floors, *(leg.ramp() for leg in legs)],
        obstacles=_limits(bay.sizes, flight, width),
        waypoints=list(dict.fromkeys(waypoints)),
    )


def straight(sizes: Sizes, *, width: int, **pitch: float) -> Piece:
    flight = Flight.chosen(sizes, rise=sizes.storey, **pitch)
    walkway = _walkway(sizes)
    run = math.ceil(flight.run)
    bay = _Bay(sizes, width=width + walkway, length=run + 2 * walkway)
    near = (bay.length - run) // 2
    middle = bay.left + width / 2
    leg = _Leg(flight, "z", near, near + run, (bay.left, bay.left + width))
    return _piece(bay, [leg], None, bay.sockets(foot_x=middle, head=middle, facing="+z"), width=width)


def l_shaped(sizes: Sizes, *, width: int, **pitch: float) -> Piece:
    lower, upper = Flight.chosen(sizes, rise=sizes.storey, **pitch).halves()
    first = math.ceil(lower.run)
    second = math.ceil(upper.run)
    walkway = _walkway(sizes)
    bay = _Bay(sizes, width=width + second + walkway, length=walkway + first + width)
    right = bay.left + width
    corner = bay.back - width
    turn = _Area((bay.left, right), (corner, bay.back))
    legs = [
        _Leg(lower, "z", corner - first, corner, turn.x),
        _Leg(upper, "x", right, right + second, turn.z, lower.rise),
    ]
    ends = bay.sockets(foot_x=right - width / 2, head=corner + width / 2, facing="+x")
    return _piece(bay, legs, turn, ends, width=width)


def u_shaped(sizes: Sizes, *, width: int, **pitch: float) -> Piece:
    lower, upper = Flight.chosen(sizes, rise=sizes.storey, **pitch).halves()
    run = math.ceil(lower.run)
    bay = _Bay(sizes, width=2 * width, length=_walkway(sizes) + run + width)
    middle = bay.left + width
    corner = bay.back - width
    legs = [
        _Leg(lower, "z", corner - run, corner, (bay.left, middle)),
        _Leg(upper, "z", corner, corner - run, (middle, middle + width), lower.rise),
    ]
    turn = _Area((bay.left, middle + width), (corner, bay.back))
    ends = bay.sockets(foot_x=middle - width / 2, head=middle + width / 2, facing="-z")
    return _piece(bay, legs, turn, ends, width=width)


def _spandrels(helix: Helix, y: Span) -> Iterator[Prism]:
    """The floor between the rim and each corner of the square around it."""
    x, z = helix.axis
    radius = helix.outer
    quarter = helix.segments // 3
    corners = ((x - radius, z + radius), (x + radius, z + radius), (x + radius, z - radius))
    for i, corner in enumerate(corners):
        rim = [helix.rim(radius, segment) for segment in range(i * quarter, (i + 1) * quarter + 1)]
        yield Prism.from_above(*((corner, a, b) for a, b in itertools.pairwise(rim)), y=y)


def spiral(sizes: Sizes, *, width: int, **pitch: float) -> Piece:
    flight = Flight.chosen(sizes, rise=sizes.storey, **pitch)
    helix = Helix.of(sizes, flight, width=width, turn_deg=TURN_DEG)
    inner = helix.inner
    outer = helix.outer
    bay = _Bay(sizes, width=2 * outer, length=2 * outer)
    x = bay.width // 2
    z = bay.length // 2
    helix = helix._replace(axis=(x, z))
    holes = [
        _Area((x - outer, x), (z, z + outer)),
        _Area((x, x + outer), (z - outer, z + outer)),
        _Area((x - inner, x), (z - inner, z)),  # The column's square quarter.
    ]
    fixed: list[Solid] = [bay.floor(holes), helix.column(), *_spandrels(helix, (sizes.ceiling_height, sizes.storey))]
    lane = outer - width / 2
    return Piece(
        [*fixed, *helix.steps()],
        bay.sockets(foot_x=x - lane, head=z - lane, facing="-x"),
        colliders=[*fixed, *helix.ramp()],
        obstacles=_limits(sizes, flight, width),
    )


def recipes(sizes: Sizes) -> Iterator[Recipe]:
    usual = {"width": sizes.stair_width}
    yield Recipe("stairwell_straight", "A straight flight, with the floor above", straight, usual, PITCH)
    yield Recipe("stairwell_l", "A quarter turn toward +X, with the floor above", l_shaped, usual, PITCH)
    yield Recipe("stairwell_u", "A half turn toward +X, with the floor above", u_shaped, usual, PITCH)
    two_to_a_module = (sizes.module - 2 * sizes.wall_thickness) // 2
    narrow = {"width": max(_walkway(sizes), min(sizes.corridor_tight, two_to_a_module))}
    yield Recipe("stairwell_narrow", "A half turn with tight flights, in the least room", u_shaped, narrow, PITCH)
    yield Recipe("stairwell_spiral", "A spiral that leaves toward -X, with the floor above", spiral, usual, PITCH)
