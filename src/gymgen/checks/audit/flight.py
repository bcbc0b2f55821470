"""Whether any flight at all could follow a line, given the walls and ceilings along it. It errs toward yes."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gymgen.checks.audit.arrays import Array, Flags, Table, chunks, directions, leftward, lengths
from gymgen.checks.audit.body import FLAT_M
from gymgen.checks.audit.columns import VOID, Slot
from gymgen.checks.audit.grades import ROUNDING_M
from gymgen.checks.audit.measuring import OVERREACH_CELLS, STRIDE_CELLS
from gymgen.checks.audit.survey import Survey
from gymgen.checks.audit.walls import widths_between
from gymgen.world.geometry.mesh import Floats, Ints

SLOTS_BELOW = 2  # How many openings under the first are tried.
_COMPASS = np.array([(math.cos(turn), math.sin(turn)) for turn in np.arange(8) * math.tau / 8])


@dataclass(frozen=True)
class Flights(Table):
    start: Floats  # (n, 3): the feet at take-off.
    end: Floats  # (n, 3): a point in the open that it must come to.
    hang_m: Floats  # How far under that point the feet may be.
    slack_m: Floats  # How much shorter than the line the real jump may be.
    bow_m: Floats  # How far it is steered to the left of the line, half way along.

    @classmethod
    def between(cls, start: Floats, end: Floats, *, slack_m: Floats) -> "Flights":
        return cls(start, end, np.zeros(len(start)), slack_m, np.zeros(len(start)))


@dataclass(frozen=True)
class _Trail(Table):
    """Points along flights, with the heights that the feet could be at there."""

    flight: Ints
    plan: Floats
    low: Floats
    high: Floats


class Flown(NamedTuple):
    arrives: Flags
    ceiling: Floats  # The highest over each.


def _opening(survey: Survey, plan: Floats, *, low: Floats, high: Floats, aim: Floats) -> tuple[Slot, Flags]:
    """A slot that the body fits in with its feet between two heights: that at `aim`, the one above, or one below."""
    columns, body_m = survey.columns, survey.body.ceilings.never - survey.cell_m

    def holds(slot: Slot, which: Array | slice) -> Flags:
        return np.maximum(slot.floor, low[which]) <= np.minimum(slot.ceiling - body_m, high[which])

    def replaced(which: Ints, other: Slot) -> None:
        slot.span[which], slot.floor[which], slot.ceiling[which] = other
        is_open[which] = holds(other, which)

    slot = columns.at(plan, aim + FLAT_M)
    is_open = holds(slot, slice(None))
    if len(roofed := np.flatnonzero(~is_open & (slot.ceiling <= high))):
        above = columns.at(plan[roofed], slot.ceiling[roofed])
        is_above = holds(above, roofed)
        replaced(roofed[is_above], Slot(*(each[is_above] for each in above)))
    for _ in range(SLOTS_BELOW):
        if len(shut := np.flatnonzero(~is_open & (slot.span != VOID) & (columns.bottom[slot.span] >= low + body_m))):
            replaced(shut, columns.at(plan[shut], columns.bottom[slot.span[shut]] - 1e-6))
    return slot, is_open


def _followed(survey: Survey, flights: Flights, *, keeps_high: bool, trail: list[_Trail] | None) -> tuple[Flown, Flags]:
    """Follows the range of heights that the feet could be at. Also says which went under what they might go over."""
    body, cell_m, count = survey.body, survey.cell_m, len(flights)
    body_m, offset = body.ceilings.never - cell_m, (flights.end - flights.start)[:, ::2]
    aside, length_m = (
        leftward(directions(offset)) * flights.bow_m[:, None],
        np.hypot(lengths(offset), 2 * flights.bow_m),
    )
    take_off, needed = flights.start[:, 1], flights.end[:, 1] - flights.hang_m
    arrives, had_choice, highest_ceiling = np.zeros(count, bool), np.zeros(count, bool), np.full(count, -np.inf)

    live, low, cap = np.arange(count), take_off, np.full(count, np.inf)
    high = np.maximum(survey.columns.at(flights.start[:, ::2], take_off + FLAT_M).ceiling - body_m, take_off)
    along_m = 0.0
    while len(live):
        along_m += STRIDE_CELLS * cell_m
        share = np.minimum(along_m / np.maximum(length_m[live], 1e-9), 1)[:, None]
        plan = flights.start[live, ::2] + offset[live] * share + aside[live] * (1 - np.abs(2 * share - 1))
        most = np.minimum(cap, take_off[live] + body.at_most.rise_m(along_m - flights.slack_m[live]) + cell_m)
        high = np.minimum(high, most)
        slot, is_open = _opening(
            survey, plan, low=low, high=high, aim=high if keeps_high else np.clip(flights.end[live, 1], low, high)
        )
        had_choice[live[slot.ceiling <= high]] = True
        highest_ceiling[live] = np.maximum(highest_ceiling[live], slot.ceiling)
        low, high = slot.floor, np.minimum(slot.ceiling - body_m, most)
        # Once forced below its take-off it is falling, and does not come back up.
        cap = np.where(high < take_off[live], np.minimum(cap, high + body.recovery_m), cap)
        if trail is not None:
            trail.append(
                _Trail(live, plan, np.maximum(low, np.minimum(take_off, needed)[live] - body.recovery_m), high)
            )
        # The last cell may be the landing's own, or that of something beside it.
        is_there = is_open & (along_m >= length_m[live] - OVERREACH_CELLS * cell_m)
        is_there &= (slot.floor <= flights.end[live, 1] + body.steps.never) & (slot.ceiling > flights.end[live, 1])
        arrives[live[is_there & (most >= needed[live] - cell_m)]] = True
        goes_on = is_open & ~arrives[live] & (along_m < length_m[live]) & (most >= needed[live] - cell_m)
        live, low, high, cap = live[goes_on], low[goes_on], high[goes_on], cap[goes_on]
    return Flown(arrives, highest_ceiling), had_choice


def _pinched(survey: Survey, trail: _Trail) -> Ints:
    """The flights that go between two walls that are too close together, and too high to go over."""
    columns, body, cell_m = survey.columns, survey.body, survey.cell_m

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
    bottom, top = trail.low[between] + body.widest_to_m / 2, trail.high[between] + body.widest_to_m
    is_narrow = widths_between(columns, near, far, bottom=bottom, top=top) < body.openings.never - ROUNDING_M
    return trail.flight[between[is_narrow]]


def _either_way(survey: Survey, flights: Flights, *, minds_width: bool) -> Flown:
    arrives, ceiling, asked = np.zeros(len(flights), bool), np.full(len(flights), np.inf), np.arange(len(flights))
    for keeps_high in (False, True):
        trail = list[_Trail]() if minds_width else None
        found, had_choice = _followed(survey, flights[asked], keeps_high=keeps_high, trail=trail)
        if trail:
            whole = _Trail.joined(trail)
            found.arrives[_pinched(survey, whole[found.arrives[whole.flight]])] = False
        arrives[asked], ceiling[asked] = found.arrives, np.where(had_choice, np.inf, found.ceiling)
        asked = asked[~found.arrives & had_choice]
    return Flown(arrives, ceiling)


def flown(survey: Survey, flights: Flights, *, minds_width: bool = False) -> Flown:
    """The body is taken as a pole, unless it `minds_width`, which takes several times as long."""
    parts = [_either_way(survey, flights[some], minds_width=minds_width) for some in chunks(len(flights), 20_000)]
    return Flown(*map(np.concatenate, zip(*parts, strict=True)))
