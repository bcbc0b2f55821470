"""Where a body can stand, which neighbours it can walk to, and how far it is from a wall."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gymgen.character.motion.mover import Mover
from gymgen.checks.audit.spans import Flags, Spans
from gymgen.world.geometry.mesh import Floats, Ints

Neighbours = NDArray[np.int32]  # (4, spans)
SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))
EDGES_AT_ONCE = 16_000  # Few enough that their columns stay in the processor's cache.
FLAT_M = 0.01  # Floors that differ by less are one floor.
CRAWLWAY = 0.25  # Of the body's height. Anything lower is not even a passage that is too low.


@dataclass(frozen=True)
class Limits:
    """What a body manages, with the sampling error already allowed for."""

    step_m: float
    gradient: float
    headroom_m: float
    clearance_m: float
    widest_to_m: float  # The height up to which a wall counts against its clearance.
    is_generous: bool = False

    @classmethod
    def of(cls, mover: Mover, bound: str, cell_m: float) -> "Limits":
        """`bound` is comfortable, sure or never."""
        step_m, slope, door_m = (getattr(mover.band(kind), bound) for kind in ("step", "slope", "door"))
        headroom_m, profile = getattr(mover.crouch_band or mover.band("ceiling"), bound), mover.profile
        gradient = math.tan(math.radians(min(slope, 88))) + 1e-4
        if bound == "never":
            # The nearest cell to a spot where the body fits may be half a diagonal away from it.
            widest_m = headroom_m - (profile.radius if profile.shape == "capsule" else 0)
            return cls(
                step_m + FLAT_M,
                gradient,
                headroom_m,
                door_m / 2 - cell_m / math.sqrt(2),
                max(widest_m, headroom_m / 2),
                is_generous=True,
            )
        # Comfort is a matter of taste, so it gets the benefit of the doubt. A sure fit does not.
        clearance_m = door_m / 2 + (cell_m / 2 if bound == "sure" else -cell_m / 2)
        return cls(step_m + FLAT_M, gradient, headroom_m, clearance_m, headroom_m)


@dataclass(frozen=True)
class Floors:
    """One entry for each span. A neighbour is a span, or -1."""

    limits: Limits
    is_floor: Flags
    is_level: Flags  # False on the few steep cells that count only as part of a step.
    neighbours: Neighbours
    steps_m: NDArray[np.float32]  # (4, spans): the height of the step to each, less what the slope accounts for.
    clearance_m: Floats
    is_edge: Flags

    def fits(self, spans: Spans, limits: Limits) -> Flags:
        is_gentle = (spans.gradient <= limits.gradient) | ~self.is_level
        # Over a slope, a cell's highest floor and lowest ceiling are not in the same place.
        lean_m = np.where(self.is_level, spans.gradient, 0) * spans.cell_m * 2 * limits.is_generous
        return (
            self.is_floor
            & is_gentle
            & (spans.headroom + lean_m >= limits.headroom_m)
            & (self.clearance_m >= limits.clearance_m)
        )


def _beside(spans: Spans, which: Ints, side: tuple[int, int], up_m: Floats | float) -> Ints:
    """The span in the next column that a foot raised by `up_m` comes down on."""
    return spans.slot(spans.column[which] + side[0] * spans.rows + side[1], spans.top[which] + up_m).span


def _with_bevels(spans: Spans, is_level: Flags, has_room: Flags, step_m: float) -> Floats:
    """The height that each span counts as. A steep face within a step of the floor below it is part of that step."""
    base = np.where(is_level, spans.top, np.nan)
    waiting = np.flatnonzero(has_room & ~is_level)
    below = np.array([_beside(spans, waiting, side, FLAT_M) for side in SIDES])
    for _ in range(math.ceil(step_m / spans.cell_m) + 1):
        found = np.full(len(waiting), np.nan)
        for other in below:
            rise_m = spans.top[waiting] - base[other]
            found = np.where((other >= 0) & (rise_m >= -FLAT_M) & (rise_m <= step_m), base[other], found)
        base[waiting] = found
        waiting, below = waiting[np.isnan(found)], below[:, np.isnan(found)]
    return base


def _clearance(spans: Spans, limits: Limits, neighbours: Neighbours, edges: Ints, reach_m: float) -> Floats:
    """Walls are looked for round the edges of floors, and the nearest is then handed inward."""
    x, y, z = spans.points[:, 0], spans.top, spans.points[:, 2]
    distance, wall = np.full(len(spans), np.inf), np.zeros(len(spans), np.int64)

    def offer(which: Ints, walls: Ints) -> Ints:
        found = np.hypot(spans.x[walls] - x[which], spans.z[walls] - z[which])
        is_nearer = found < distance[which]
        distance[which[is_nearer]], wall[which[is_nearer]] = found[is_nearer], walls[is_nearer]
        return which[is_nearer]

    cells, near = math.ceil(reach_m / spans.cell_m) + 1, math.ceil(limits.clearance_m / spans.cell_m) + 1
    around = [(i, j) for i in range(-near, near + 1) for j in range(-near, near + 1) if 0 < math.hypot(i, j) <= near]
    for some in np.array_split(edges, len(edges) // EDGES_AT_ONCE + 1):
        columns, feet, beside = spans.column[some], y[some], neighbours[:, some]
        for i, j in around:
            slot = spans.slot(columns + i * spans.rows + j, feet + limits.widest_to_m)
            # Ground that only slopes or steps upward is no wall.
            slope_m = math.hypot(i, j) * spans.cell_m * limits.gradient if max(abs(i), abs(j)) > 1 else 0
            is_wall = slot.floor > feet + (limits.step_m + slope_m)
            is_wall &= ~(beside == slot.span).any(axis=0) if abs(i) + abs(j) == 1 else True
            offer(some[is_wall], slot.span[is_wall])
    changed = edges[np.isfinite(distance[edges])]
    for _ in range(2 * cells):
        moved = []
        for others in neighbours:
            linked = changed[(others[changed] >= 0) & (distance[changed] < reach_m)]
            # A wall that is below the foot of a higher step is no longer in its way.
            linked = linked[spans.top[wall[linked]] > y[others[linked]] + limits.step_m]
            moved.append(offer(others[linked], wall[linked]))
        changed = np.unique(np.concatenate(moved))
    return distance


def floors_of(spans: Spans, limits: Limits, *, height_m: float, reach_m: float) -> Floors:
    """Clearance is measured out to `reach_m`."""
    has_room = spans.headroom >= min(CRAWLWAY * height_m, limits.headroom_m)
    is_level = has_room & (spans.gradient <= limits.gradient)
    base = _with_bevels(spans, is_level, has_room, limits.step_m)
    is_floor = ~np.isnan(base)
    which, lean_m = np.flatnonzero(is_floor), np.where(is_level, spans.gradient, 0) * spans.cell_m * 1.05
    neighbours, steps_m = np.full((4, len(spans)), -1, np.int32), np.zeros((4, len(spans)), np.float32)
    for i, side in enumerate(SIDES):
        other = _beside(spans, which, side, limits.step_m + limits.gradient * spans.cell_m)
        step_m = np.abs(base[other] - base[which]) - np.maximum(lean_m[other], lean_m[which])
        is_linked = (other >= 0) & (step_m <= limits.step_m)
        neighbours[i, which[is_linked]], steps_m[i, which[is_linked]] = other[is_linked], step_m[is_linked]
    for i in range(4):  # A link must hold from both ends: a step up may have a ceiling in the way.
        neighbours[i, neighbours[(i + 2) % 4, neighbours[i]] != np.arange(len(spans))] = -1
    is_edge = is_floor & ((neighbours < 0) | (steps_m > FLAT_M)).any(axis=0)
    is_low = is_floor & (spans.headroom < limits.widest_to_m)
    is_by_lintel = is_floor & ~is_low & (is_low[neighbours] & (neighbours >= 0)).any(axis=0)
    clearance_m = _clearance(spans, limits, neighbours, np.flatnonzero((is_edge | is_by_lintel) & ~is_low), reach_m)
    return Floors(limits, is_floor, is_level, neighbours, steps_m, clearance_m, is_edge)
