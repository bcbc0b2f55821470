"""Whether any flight at all could follow a line, given the walls and ceilings along it. It errs toward yes."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gymgen.proof.audit.arrays import Array, Flags, Records, chunks, directions, leftward, lengths
from gymgen.proof.audit.grades import ROUNDING_M
from gymgen.proof.audit.jumping.jump_sizes import OVERREACH_CELLS, STRIDE_CELLS
from gymgen.proof.audit.surface.columns import VOID, Slot
from gymgen.proof.audit.walking.clearance import widths_between
from gymgen.proof.audit.walking.survey import Survey
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints

AT_ONCE = 5000
SLOTS_BELOW = 2  # How many openings under the first are tried.
LEG_STRIDES = 10  # How many are prepared at once. More would waste work on flights that have ended.
_COMPASS = np.array([(math.cos(turn), math.sin(turn)) for turn in np.arange(8) * math.tau / 8])


@dataclass(frozen=True)
class Flights(Records):
    start: Floats  # (n, 3): the feet at take-off.
    end: Floats  # (n, 3): a point in the open that it must come to.
    hang_m: Floats  # How far under that point the feet may be.
    slack_m: Floats  # How much shorter than the line the real jump may be.
    bow_m: Floats  # How far it is steered to the left of the line, half way along.

    @classmethod
    def between(cls, start: Floats, end: Floats, *, slack_m: Floats) -> "Flights":
        return cls(start, end, np.zeros(len(start)), slack_m, np.zeros(len(start)))


@dataclass(frozen=True)
class _Trail(Records):
    """Points along flights, with the heights that the feet could be at there."""

    flight: Ints
    plan: Floats
    low: Floats
    high: Floats


class Flown(NamedTuple):
    arrives: Flags
    ceiling: Floats  # The highest over each.


def _opening(survey: Survey, lowest: Array, *, low: Floats, high: Floats, aim: Floats) -> tuple[Slot, Flags]:
    """A slot that the body fits in with its feet between two heights: that at `aim`, the one above, or one below."""
    columns = survey.columns
    body_m = survey.body.ceilings.never - survey.cell_m

    def holds(slot: Slot, which: Array | slice) -> Flags:
        return np.maximum(slot.floor, low[which]) <= np.minimum(slot.ceiling - body_m, high[which])

    def replaced(which: Ints, other: Slot) -> None:
        slot.span[which], slot.floor[which], slot.ceiling[which] = other
        is_open[which] = holds(other, which)

    slot = columns.slot(lowest, aim + FLAT_M)
    is_open = holds(slot, slice(None))
    shut = (~is_open).nonzero()[0]
    if len(shut) and len(roofed := shut[slot.ceiling[shut] <= high[shut]]):
        above = columns.slot(lowest[roofed], slot.ceiling[roofed])
        is_above = holds(above, roofed)
        replaced(roofed[is_above], Slot(*(each[is_above] for each in above)))
    for _ in range(SLOTS_BELOW if len(shut) else 0):
        spans = slot.span[shut]
        if not len(shut := shut[~is_open[shut] & (spans != VOID) & (columns.bottom[spans] >= low[shut] + body_m)]):
            break
        replaced(shut, columns.slot(lowest[shut], columns.bottom[slot.span[shut]] - 1e-6))
    return slot, is_open


class _Leg(NamedTuple):
    """What is known ahead of the next few strides of some flights. Each is (strides, flights)."""

    plan: Floats
    lowest: Array  # The column there.
    most: Floats  # The highest that the feet can be, by the jump alone.
    is_at_end: Flags  # The last cell may be the landing's own, or that of something beside it.
    is_past_end: Flags


def _leg(survey: Survey, flights: Flights, first_stride: int) -> _Leg:
    cell_m = survey.cell_m
    offset = (flights.end - flights.start)[:, ::2]
    length_m = np.hypot(lengths(offset), 2 * flights.bow_m)
    along_m = (first_stride + np.arange(LEG_STRIDES))[:, None] * STRIDE_CELLS * cell_m
    share = np.minimum(along_m / np.maximum(length_m, 1e-9), 1)[..., None]
    plan = flights.start[:, ::2] + offset * share
    if flights.bow_m.any():
        plan += leftward(directions(offset)) * flights.bow_m[:, None] * (1 - np.abs(2 * share - 1))
    return _Leg(
        plan=plan,
        lowest=survey.columns.lowest_at(plan),
        most=flights.start[:, 1] + survey.body.at_most.rise_m(along_m - flights.slack_m) + cell_m,
        is_at_end=along_m >= length_m - OVERREACH_CELLS * cell_m,
        is_past_end=along_m >= length_m,
    )


def _followed(survey: Survey, flights: Flights, *, keeps_high: bool, trail: list[_Trail] | None) -> tuple[Flown, Flags]:
    """Follows the heights that the feet could be at. Also says which went under what they might have gone over.

    After each stride no real flight has its feet outside `low` to `high`: they are the floor, and the least of the
    ceiling, the jump's own reach there, and `cap`. A flight ends when no opening holds the body between them.
    """
    body = survey.body
    count = len(flights)
    body_m = survey.body.ceilings.never - survey.cell_m
    arrives = np.zeros(count, bool)
    had_choice = np.zeros(count, bool)
    highest_ceiling = np.full(count, -np.inf)

    live = np.arange(count)
    low = flights.start[:, 1]
    cap = np.full(count, np.inf)
    stride = 1
    high = np.maximum(survey.columns.at(flights.start[:, ::2], low + FLAT_M).ceiling - body_m, low)
    while len(live):
        some = flights[live]
        take_off = some.start[:, 1]
        landing = some.end[:, 1]
        needed = some.end[:, 1] - some.hang_m
        is_on = np.ones(len(live), bool)
        is_there = np.zeros(len(live), bool)
        chose = had_choice[live]
        ceiling = highest_ceiling[live]
        for plan, lowest, by_jump, is_at_end, is_past_end in zip(*_leg(survey, some, stride), strict=True):
            most = np.minimum(cap, by_jump)
            high = np.where(is_on, np.minimum(high, most), -np.inf)
            aim = high if keeps_high else np.minimum(np.maximum(landing, low), high)
            slot, is_open = _opening(survey, lowest * is_on, low=low, high=high, aim=aim)
            chose |= slot.ceiling <= high
            np.maximum(ceiling, slot.ceiling, out=ceiling, where=is_on)
            low = slot.floor
            high = np.minimum(slot.ceiling - body_m, most)
            # Once forced below its take-off it is falling, and does not come back up.
            cap = np.where(high < take_off, np.minimum(cap, high + body.recovery_m), cap)
            if trail is not None:
                feet = np.maximum(low, np.minimum(take_off, needed) - body.recovery_m)
                trail.append(_Trail(live, plan, feet, high)[is_on])
            is_on &= is_open & (most >= needed - survey.cell_m)
            is_there |= is_on & is_at_end & (slot.floor <= landing + body.steps.never) & (slot.ceiling > landing)
            is_on &= ~(is_there | is_past_end)
            if not is_on.any():
                break
        arrives[live] = is_there
        had_choice[live] = chose
        highest_ceiling[live] = ceiling
        live = live[is_on]
        low = low[is_on]
        high = high[is_on]
        cap = cap[is_on]
        stride = stride + LEG_STRIDES
    return Flown(arrives, highest_ceiling), had_choice


def _pinched(survey: Survey, trail: _Trail) -> Ints:
    """The flights that go between two walls that are too close together, and too high to go over."""
    columns = survey.columns
    body = survey.body
    cell_m = survey.cell_m

    def walls_at(plan: Floats, points: Ints) -> Array:
        slot = columns.at(plan, trail.low[points] + body.widest_to_m)
        return np.where(slot.floor > trail.high[points] + body.radius_m, slot.span, VOID)

    def first_wall(points: Ints, offsets: list[Floats]) -> tuple[Ints, Array]:
        walls = np.zeros(len(points), np.int32)
        for offset in offsets:
            rest = np.flatnonzero(walls == VOID)
            walls[rest] = walls_at((trail.plan[points] + offset)[rest], points[rest])
        return points[walls != VOID], walls[walls != VOID]

    round_about = [way * cells * cell_m for cells in (1, 2) for way in _COMPASS]
    points, near = first_wall(np.arange(len(trail)), round_about)
    away = directions(trail.plan[points] - columns.walls(near))
    beyond = [away * out_m for out_m in np.arange(cell_m / 2, body.openings.never, STRIDE_CELLS * cell_m)]
    between, far = first_wall(points, beyond)
    near = near[np.searchsorted(points, between)]
    bottom = trail.low[between] + body.widest_to_m / 2
    top = trail.high[between] + body.widest_to_m
    is_narrow = widths_between(columns, near, far, bottom=bottom, top=top) < body.openings.never - ROUNDING_M
    return trail.flight[between[is_narrow]]


def _either_way(survey: Survey, flights: Flights, *, minds_width: bool) -> Flown:
    arrives = np.zeros(len(flights), bool)
    ceiling = np.full(len(flights), np.inf)
    asked = np.arange(len(flights))
    for keeps_high in (False, True):
        trail = list[_Trail]() if minds_width else None
        found, had_choice = _followed(survey, flights[asked], keeps_high=keeps_high, trail=trail)
        if trail:
            whole = _Trail.joined(trail)
            found.arrives[_pinched(survey, whole[found.arrives[whole.flight]])] = False
        arrives[asked] = found.arrives
        ceiling[asked] = np.where(had_choice, np.inf, found.ceiling)
        asked = asked[~found.arrives & had_choice]
    return Flown(arrives, ceiling)


def flown(survey: Survey, flights: Flights, *, minds_width: bool = False) -> Flown:
    """The body is taken as a pole, unless it `minds_width`, which takes several times as long."""
    parts = [_either_way(survey, flights[some], minds_width=minds_width) for some in chunks(len(flights), AT_ONCE)]
    return Flown(*map(np.concatenate, zip(*parts, strict=True)))


def is_plainly_open(survey: Survey, flights: Flights) -> Flags:
    """As `flown`, but quicker, since it gives up on a flight that took the wrong side of something overhead."""
    parts = (_followed(survey, flights[some], keeps_high=False, trail=None) for some in chunks(len(flights), AT_ONCE))
    return np.concatenate([found.arrives for found, _ in parts])
