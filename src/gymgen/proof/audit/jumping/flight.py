"""Whether any flight at all could follow a line, given the walls and ceilings along it. It errs toward yes.

It takes lines from a take-off to a point, and says which of them might be flown. No one arc is tried. Instead each line
is followed over the grid a stride at a time, with the whole range of heights that the feet could be at. The floor
raises the bottom of that range. The ceiling and the reach of the jump lower its top. A flight is blocked when the next
column has no open space that holds the body with its feet in that range.

A column may have several such spaces, as over and under a beam. A flight first takes the one nearest to the height of
its landing. If it passed under something and is then blocked, it is followed again, keeping as high as it can.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from gymgen.proof.audit.arrays import Array, Flags, Records, chunks
from gymgen.proof.audit.jumping.lines import OVERREACH_CELLS, STRIDE_CELLS
from gymgen.proof.audit.jumping.pinches import Trail, pinched_flights
from gymgen.proof.audit.surface.columns import VOID, Columns, OpenSpace
from gymgen.proof.audit.vectors import NO_LENGTH, along, directions, leftward, lengths, xz_of
from gymgen.proof.audit.walking.survey import Survey
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints

FLIGHTS_AT_ONCE = 5000  # More fall out of the processor's cache, and with fewer, numpy's overhead takes over.
# A stretch has this many strides of all its flights together, but no fewer than so many of each. A longer one wastes
# work on flights that have ended, and a shorter one takes more calls.
STRIDES_A_STRETCH = 5000
FEWEST_STRIDES = 8
# How many open spaces under the one aimed at are tried. Too few, and a way under a stack of shelves is missed. Each
# costs another lookup at every stride.
SPACES_BELOW = 2
JUST_UNDER_M = 1e-6  # From a span's bottom to a point in the open space below it.


@dataclass(frozen=True, eq=False)
class Flights(Records):
    """Lines to be followed through the air."""

    start: Floats  # (n, 3): the feet at take-off.
    end: Floats  # (n, 3): a point in the open that the body must come to.
    hang_m: Floats  # How far under that point the feet may be.
    slack_m: Floats  # How much shorter than the line the real jump may be.
    swerve_m: Floats  # How far it is steered to the left of the line, half way along.
    keeps_high: Flags  # It takes the highest way from the first, and not the one nearest to the height of its end.

    @classmethod
    def straight(cls, start: Floats, end: Floats, *, slack_m: Floats) -> "Flights":
        """Returns flights that are not steered, and that must bring the feet themselves to their ends."""
        none_m = np.zeros(len(start))
        return cls(start, end, hang_m=none_m, slack_m=slack_m, swerve_m=none_m, keeps_high=np.zeros(len(start), bool))


@dataclass(frozen=True, eq=False)
class Flown(Records):
    """What became of each flight."""

    arrives: Flags
    kept_high: Flags  # At its last try.
    ceiling_y: Floats  # The highest ceiling on its way, or infinity if it might have gone over one.


class _Stretch(NamedTuple):
    """Where some flights are at each of their next strides. Each array is (strides, flights)."""

    xz: Floats
    lowest_span: Array  # Of the column there.
    reach_y: Floats  # The highest that the feet can be there, by the jump alone.
    is_at_end: Flags  # It is near enough to arrive. The last cell may be the landing's, or that of something beside it.
    is_past_end: Flags


class _Heights(NamedTuple):
    """The heights that the feet of some flights can have at one stride, or as (strides, flights), at each of many."""

    is_open: Flags  # Every column so far has held the body. If not, the rest means nothing.
    entry_y: Floats  # The highest at which they come into the column.
    floor_y: Floats  # Of the open space that they enter. No real flight has its feet lower here,
    high_y: Floats  # or higher than this.
    ceiling_y: Floats  # Of that space.
    reach_y: Floats  # The highest that the jump can still take them.
    cap_y: Floats  # They will never again be higher than this. It is infinite until the flight is forced down.


def _stretch_of(survey: Survey, flights: Flights, strides_done: int) -> _Stretch:
    cell_m = survey.cell_m
    stride_m = STRIDE_CELLS * cell_m
    offset = xz_of(flights.end - flights.start)
    length_m = np.hypot(lengths(offset), 2 * flights.swerve_m)
    strides_left = math.ceil(length_m.max() / stride_m) + 1 - strides_done
    strides = min(strides_left, max(FEWEST_STRIDES, STRIDES_A_STRETCH // len(flights)))
    along_m = (strides_done + 1 + np.arange(strides))[:, None] * stride_m
    share = np.minimum(along_m / np.maximum(length_m, NO_LENGTH), 1)
    xz = along(xz_of(flights.start), offset, share)
    if flights.swerve_m.any():
        # A steered flight is two straight halves: out to the side, and back.
        share_of_swerve = 1 - np.abs(2 * share - 1)
        xz += leftward(directions(offset)) * (flights.swerve_m * share_of_swerve)[..., None]
    return _Stretch(
        xz=xz,
        lowest_span=survey.columns.lowest_at(xz).astype(np.intp),
        reach_y=flights.start[:, 1] + survey.body.possible_range.rise_m(along_m - flights.slack_m) + cell_m,
        is_at_end=along_m >= length_m - OVERREACH_CELLS * cell_m,
        is_past_end=along_m >= length_m,
    )


def _space_to_enter(
    columns: Columns, lowest_span: Array, among: Flags, *, body_m: float, low_y: Floats, high_y: Floats, aim_y: Floats
) -> tuple[OpenSpace, Flags]:
    """Returns an open space in each column, and whether it holds a body with its feet between `low_y` and `high_y`.

    The space at `aim_y` is tried first. For the columns in `among`, the one above that is next, and then those below.
    """

    def holds_body(space: OpenSpace, rows: Ints | slice) -> Flags:
        return np.maximum(space.floor_y, low_y[rows]) <= np.minimum(space.ceiling_y - body_m, high_y[rows])

    chosen = columns.space_in(lowest_span, aim_y + FLAT_M)
    is_open = holds_body(chosen, slice(None))
    blocked = (among & ~is_open).nonzero()[0]
    if not len(blocked):
        return chosen, is_open

    def choose(rows: Ints, space: OpenSpace) -> None:
        chosen.span[rows], chosen.floor_y[rows], chosen.ceiling_y[rows] = space
        is_open[rows] = holds_body(space, rows)

    may_go_over = blocked[chosen.ceiling_y[blocked] <= high_y[blocked]]
    if len(may_go_over):
        above = columns.space_in(lowest_span[may_go_over], chosen.ceiling_y[may_go_over])
        fits_above = holds_body(above, may_go_over)
        choose(may_go_over[fits_above], OpenSpace(*(field[fits_above] for field in above)))

    for _ in range(SPACES_BELOW):
        span = chosen.span[blocked]
        may_go_under = (span != VOID) & (columns.bottom_y[span] >= low_y[blocked] + body_m)
        blocked = blocked[may_go_under & ~is_open[blocked]]
        if not len(blocked):
            break
        choose(blocked, columns.space_in(lowest_span[blocked], columns.bottom_y[chosen.span[blocked]] - JUST_UNDER_M))
    return chosen, is_open


class _Follower:
    """Follows some flights from their take-offs until each has arrived or is blocked, a stretch at a time."""

    def __init__(self, survey: Survey, flights: Flights, *, leaves_trail: bool) -> None:
        self._survey = survey
        self._flights = flights
        self._leaves_trail = leaves_trail
        # The grid may make an open space up to a cell too low, so the body is taken as that much shorter.
        self._body_m = survey.body.ceilings.never - survey.cell_m
        self.arrives = np.zeros(len(flights), bool)
        self.went_under = np.zeros(len(flights), bool)  # It passed under something that it might have gone over.
        self.ceiling_y = np.full(len(flights), -np.inf)  # The highest on its way.
        self.trail: list[Trail] = []

    def follow(self) -> Self:
        flying = np.arange(len(self._flights))
        latest = self._at_take_off()
        strides_done = 0
        while len(flying):
            flights = self._flights[flying]
            stretch = _stretch_of(self._survey, flights, strides_done)
            heights = self._heights_along(flights, stretch, latest)
            goes_on = np.flatnonzero(self._note_outcomes(flying, flights, stretch, heights))
            flying = flying[goes_on]
            latest = _Heights(*(each[-1, goes_on] for each in heights))
            strides_done += len(stretch.xz)
        return self

    def _at_take_off(self) -> _Heights:
        start = self._flights.start
        take_off_y = start[:, 1]
        ceiling_y = self._survey.columns.space_at(xz_of(start), take_off_y + FLAT_M).ceiling_y
        no_limit_y = np.full(len(start), np.inf)
        return _Heights(
            is_open=np.ones(len(start), bool),
            entry_y=take_off_y,
            floor_y=take_off_y,
            high_y=np.maximum(ceiling_y - self._body_m, take_off_y),
            ceiling_y=ceiling_y,
            reach_y=no_limit_y,
            cap_y=no_limit_y,
        )

    def _heights_along(self, flights: Flights, stretch: _Stretch, before: _Heights) -> _Heights:
        """Returns the heights at each stride of a stretch. Each depends on those of the stride before."""
        take_off_y = flights.start[:, 1].copy()
        wanted_y = np.where(flights.keeps_high, np.inf, flights.end[:, 1])
        by_stride = [before]
        for lowest_span, jump_y in zip(stretch.lowest_span, stretch.reach_y, strict=True):
            last = by_stride[-1]
            # The feet come into this column no higher than they were, and no higher than the jump can still take them.
            reach_y = np.minimum(last.cap_y, jump_y)
            entry_y = np.minimum(last.high_y, reach_y)
            aim_y = np.minimum(np.maximum(wanted_y, last.floor_y), entry_y)
            space, is_open = _space_to_enter(
                self._survey.columns,
                lowest_span,
                last.is_open,
                body_m=self._body_m,
                low_y=last.floor_y,
                high_y=entry_y,
                aim_y=aim_y,
            )
            # Within that space they may be anywhere from the floor up. Once they are forced under the take-off, the
            # body is falling, and can come back up only a little.
            high_y = np.minimum(space.ceiling_y - self._body_m, reach_y)
            recovered_y = np.where(high_y < take_off_y, high_y + self._survey.body.recovery_m, np.inf)
            cap_y = np.minimum(last.cap_y, recovered_y)
            is_open &= last.is_open
            by_stride.append(_Heights(is_open, entry_y, space.floor_y, high_y, space.ceiling_y, reach_y, cap_y))
        return _Heights(*map(np.array, zip(*by_stride[1:], strict=True)))

    def _note_outcomes(self, numbers: Ints, flights: Flights, stretch: _Stretch, heights: _Heights) -> Flags:
        """Notes what became of the flights with those numbers in one stretch, and returns which are still flying."""
        body = self._survey.body
        end_y = flights.end[:, 1]
        needed_y = end_y - flights.hang_m
        can_go_on = heights.is_open & (heights.reach_y >= needed_y - self._survey.cell_m)
        is_in_space_of_end = (heights.floor_y <= end_y + body.steps.never) & (heights.ceiling_y > end_y)
        can_arrive = can_go_on & stretch.is_at_end & is_in_space_of_end
        flies_past = np.logical_and.accumulate(can_go_on & ~can_arrive & ~stretch.is_past_end)
        gets_here = np.vstack([np.ones(len(flights), bool), flies_past[:-1]])

        self.arrives[numbers] = (gets_here & can_arrive).any(axis=0)
        self.went_under[numbers] |= (gets_here & (heights.ceiling_y <= heights.entry_y)).any(axis=0)
        highest_y = np.where(gets_here, heights.ceiling_y, -np.inf).max(axis=0)
        self.ceiling_y[numbers] = np.maximum(self.ceiling_y[numbers], highest_y)
        if self._leaves_trail:
            # Feet that sink lower than this can no longer get to the end.
            low_y = np.maximum(heights.floor_y, np.minimum(flights.start[:, 1], needed_y) - body.recovery_m)
            flight = numbers[gets_here.nonzero()[1]]
            self.trail.append(Trail(flight, stretch.xz[gets_here], low_y[gets_here], heights.high_y[gets_here]))
        return np.asarray(flies_past[-1])


def _ends_behind_a_wall(survey: Survey, flights: Flights) -> Flags:
    """Returns which flights have a wall that they cannot go over in their last cells, where they are not followed."""
    columns = survey.columns
    body = survey.body
    end_xz = xz_of(flights.end)
    end_y = flights.end[:, 1]
    offset = xz_of(flights.start) - end_xz
    ceiling_y = columns.space_at(end_xz, end_y + FLAT_M).ceiling_y
    highest_feet_y = np.minimum(flights.start[:, 1] + body.ledges.never, ceiling_y - body.ceilings.never)
    is_walled = np.zeros(len(flights), bool)
    for cells in np.arange(STRIDE_CELLS, OVERREACH_CELLS, STRIDE_CELLS):
        back_m = np.minimum(cells * survey.cell_m, lengths(offset))
        top_y = columns.space_at(end_xz + directions(offset) * back_m[:, None], end_y + body.shoulder_m).floor_y
        is_walled |= top_y > np.maximum(highest_feet_y + survey.cell_m, end_y + body.shoulder_m)
    is_onto_a_floor_in_line = (flights.hang_m == 0) & (flights.swerve_m == 0)
    return np.asarray(is_walled & is_onto_a_floor_in_line)


def _flown_low_or_high(survey: Survey, flights: Flights, *, minds_width: bool) -> Flown:
    """Follows each flight at the height of its landing, and then as high as it can go if that may help."""
    count = len(flights)
    result = Flown(arrives=np.zeros(count, bool), kept_high=flights.keeps_high.copy(), ceiling_y=np.full(count, np.inf))
    unsettled = np.flatnonzero(~_ends_behind_a_wall(survey, flights))
    while len(unsettled):
        follower = _Follower(survey, replace(flights, keeps_high=result.kept_high)[unsettled], leaves_trail=minds_width)
        arrives = follower.follow().arrives
        if minds_width:
            trail = Trail.joined(follower.trail)
            arrives[pinched_flights(survey, trail[arrives[trail.flight]])] = False
        result.arrives[unsettled] = arrives
        result.ceiling_y[unsettled] = np.where(follower.went_under, np.inf, follower.ceiling_y)
        unsettled = unsettled[~arrives & follower.went_under & ~result.kept_high[unsettled]]
        result.kept_high[unsettled] = True
    return result


def flown(survey: Survey, flights: Flights, *, minds_width: bool = False) -> Flown:
    """Returns which flights might arrive. The body is a thin pole unless it `minds_width`, which is much slower."""
    parts = (flights[chunk] for chunk in chunks(len(flights), FLIGHTS_AT_ONCE))
    return Flown.joined([_flown_low_or_high(survey, part, minds_width=minds_width) for part in parts])


def is_plainly_open(survey: Survey, flights: Flights) -> Flags:
    """Returns which flights arrive at the first try. It is quicker than `flown`, but misses ways over a beam."""
    parts = (flights[chunk] for chunk in chunks(len(flights), FLIGHTS_AT_ONCE))
    followers = (_Follower(survey, part, leaves_trail=False) for part in parts)
    return np.concatenate([follower.follow().arrives for follower in followers])
