"""Whether any flight at all could follow a line, given the walls and ceilings along it. It errs toward yes.

It takes lines from a take-off to a point, and says which of them might be flown. No one arc is tried. Instead each line
is followed over the grid a stride at a time, with the whole range of heights that the feet could be at. The floor
raises the bottom of that range. The ceiling and the reach of the jump lower its top. A flight is blocked when the next
column has no open space that holds the body with its feet in that range.

A column may have several such spaces, as over and under a beam. A flight first takes the one nearest to the height of
its landing. If it passed under something and is then blocked, it is followed again, keeping as high as it can.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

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
# Strides that are prepared together. More waste work on flights that have ended, and fewer take more calls.
STRIDES_AT_ONCE = 10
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

    @cached_property
    def take_off_y(self) -> Floats:
        return self.start[:, 1].copy()

    @cached_property
    def end_y(self) -> Floats:
        return self.end[:, 1].copy()

    @cached_property
    def aim_y(self) -> Floats:
        return np.where(self.keeps_high, np.inf, self.end_y)

    @cached_property
    def needed_y(self) -> Floats:
        """The lowest that the feet may be at the end."""
        return self.end_y - self.hang_m


@dataclass(frozen=True, eq=False)
class Flown(Records):
    """What became of each flight."""

    arrives: Flags
    kept_high: Flags  # At its last try.
    ceiling_y: Floats  # The highest ceiling on its way, or infinity if it might have gone over one.


class _Stride(NamedTuple):
    """Where each of some flights is after one more stride."""

    xz: Floats
    lowest_span: Array  # Of the column there.
    reach_y: Floats  # The highest that the feet can be there, by the jump alone.
    is_at_end: Flags  # It is near enough to arrive. The last cell may be the landing's, or that of something beside it.
    is_past_end: Flags


def _next_strides(survey: Survey, flights: Flights, first: int) -> Iterator[_Stride]:
    """Yields STRIDES_AT_ONCE strides of some flights, from that number on. Each array here is (strides, flights)."""
    cell_m = survey.cell_m
    offset = xz_of(flights.end - flights.start)
    length_m = np.hypot(lengths(offset), 2 * flights.swerve_m)
    along_m = (first + np.arange(STRIDES_AT_ONCE))[:, None] * STRIDE_CELLS * cell_m
    share = np.minimum(along_m / np.maximum(length_m, NO_LENGTH), 1)
    xz = along(xz_of(flights.start), offset, share)
    if flights.swerve_m.any():
        # A steered flight is two straight halves: out to the side, and back.
        share_of_swerve = 1 - np.abs(2 * share - 1)
        xz += leftward(directions(offset)) * (flights.swerve_m * share_of_swerve)[..., None]
    lowest_span = survey.columns.lowest_at(xz)
    reach_y = flights.take_off_y + survey.body.possible_range.rise_m(along_m - flights.slack_m) + cell_m
    is_at_end = along_m >= length_m - OVERREACH_CELLS * cell_m
    is_past_end = along_m >= length_m
    yield from map(_Stride, xz, lowest_span, reach_y, is_at_end, is_past_end)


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


@dataclass(frozen=True, eq=False)
class _FlightStates(Records):
    """What is known of some flights so far. The arrays are changed in place at each stride."""

    number: Ints  # Its index among all the flights that are being followed.
    low_y: Floats  # No real flight has its feet lower here,
    high_y: Floats  # or higher.
    cap_y: Floats  # Nor will it ever again have them higher than this. It is infinite until the flight is forced down.
    ceiling_y: Floats  # The highest on its way so far.
    went_under: Flags  # It passed under something that it might have gone over.
    is_flying: Flags
    has_arrived: Flags


class _Follower:
    """Follows some flights from their take-offs until each has arrived or is blocked."""

    def __init__(self, survey: Survey, flights: Flights, *, leaves_trail: bool) -> None:
        self.survey = survey
        self.flights = flights
        self.leaves_trail = leaves_trail
        self.trail: list[Trail] = []
        # The grid may make an open space up to a cell too low, so the body is taken as that much shorter.
        self.body_m = survey.body.ceilings.never - survey.cell_m

    def follow(self) -> _FlightStates:
        """Returns the state in which each flight ended, in their own order."""
        states = self._at_take_off()
        ended = [states[:0]]
        first_stride = 1
        while len(states):
            flights = self.flights[states.number]
            for stride in _next_strides(self.survey, flights, first_stride):
                self._advance(flights, states, stride)
                if not states.is_flying.any():
                    break
            ended.append(states[~states.is_flying])
            states = states[states.is_flying]
            first_stride += STRIDES_AT_ONCE
        final = _FlightStates.joined(ended)
        return final[np.argsort(final.number, kind="stable")]

    def _at_take_off(self) -> _FlightStates:
        count = len(self.flights)
        take_off_y = self.flights.start[:, 1]
        ceiling_y = self.survey.columns.space_at(xz_of(self.flights.start), take_off_y + FLAT_M).ceiling_y
        return _FlightStates(
            number=np.arange(count),
            low_y=take_off_y.copy(),
            high_y=np.maximum(ceiling_y - self.body_m, take_off_y),
            cap_y=np.full(count, np.inf),
            ceiling_y=np.full(count, -np.inf),
            went_under=np.zeros(count, bool),
            is_flying=np.ones(count, bool),
            has_arrived=np.zeros(count, bool),
        )

    def _advance(self, flights: Flights, states: _FlightStates, stride: _Stride) -> None:
        """Moves the flights on by one stride. Those that have ended are carried along, since dropping them is slow."""
        body = self.survey.body
        take_off_y = flights.take_off_y
        end_y = flights.end_y
        needed_y = flights.needed_y

        # The feet come into this column no higher than they were, and no higher than the jump can still take them.
        reach_y = np.minimum(states.cap_y, stride.reach_y)
        entry_y = np.minimum(states.high_y, reach_y)
        aim_y = np.minimum(np.maximum(flights.aim_y, states.low_y), entry_y)
        space, is_open = _space_to_enter(
            self.survey.columns,
            stride.lowest_span,
            states.is_flying,
            body_m=self.body_m,
            low_y=states.low_y,
            high_y=entry_y,
            aim_y=aim_y,
        )
        states.went_under[(space.ceiling_y <= entry_y) & states.is_flying] = True
        np.maximum(states.ceiling_y, space.ceiling_y, out=states.ceiling_y, where=states.is_flying)

        # Within that space they may be anywhere from the floor up. Once they are forced under the take-off, the body
        # is falling, and can come back up only a little.
        states.low_y[:] = space.floor_y
        states.high_y[:] = np.minimum(space.ceiling_y - self.body_m, reach_y)
        is_forced_down = states.high_y < take_off_y
        np.minimum(states.cap_y, states.high_y + body.recovery_m, out=states.cap_y, where=is_forced_down)

        if self.leaves_trail:
            # Feet that sink lower than this can no longer get to the end.
            lowest_useful_y = np.maximum(states.low_y, np.minimum(take_off_y, needed_y) - body.recovery_m)
            self.trail.append(Trail(states.number, stride.xz, lowest_useful_y, states.high_y)[states.is_flying])

        gets_here = states.is_flying & is_open & (reach_y >= needed_y - self.survey.cell_m)
        is_in_space_of_end = (space.floor_y <= end_y + body.steps.never) & (space.ceiling_y > end_y)
        arrives = gets_here & stride.is_at_end & is_in_space_of_end
        states.has_arrived[arrives] = True
        states.is_flying[:] = gets_here & ~arrives & ~stride.is_past_end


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
        ended = follower.follow()
        arrives = ended.has_arrived
        if minds_width:
            trail = Trail.joined(follower.trail)
            arrives[pinched_flights(survey, trail[arrives[trail.flight]])] = False
        result.arrives[unsettled] = arrives
        result.ceiling_y[unsettled] = np.where(ended.went_under, np.inf, ended.ceiling_y)
        unsettled = unsettled[~arrives & ended.went_under & ~result.kept_high[unsettled]]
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
    return np.concatenate([follower.follow().has_arrived for follower in followers])
