"""Climbs, drops and jumps that will work, with the run-up, the headroom and the landing that are really there.

It takes a survey, and gives the easiest sure crossing that it finds for each connection between two floors. The lines
that `sure_lines` proposes are measured in rounds, easiest first, and a connection drops out once it has a good enough
crossing. A line passes four tests, cheapest first: it is in range, it has floor to start from and to land on, the body
has room along it and above its landing, and the sheet's bounds call its sizes passable.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gymgen.proof.audit.arrays import Array, Flags, Records, ranks_in
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.jumping.air_space import can_come_down, obstructions, real_floor_y
from gymgen.proof.audit.jumping.crossing import Crossing, CrossingKind
from gymgen.proof.audit.jumping.floor_edges import floor_edges_of
from gymgen.proof.audit.jumping.lines import LARGEST_BUMP_M, OVERREACH_CELLS, JumpLines
from gymgen.proof.audit.jumping.runways import run_ups, runways
from gymgen.proof.audit.jumping.stairs import jumped_stairs
from gymgen.proof.audit.jumping.sure_lines import are_open, climbs_and_drops, gaps_of, lines_across
from gymgen.proof.audit.jumping.verdicts import JumpSizes, drop_verdict, is_in_sure_range, jump_verdict, survives
from gymgen.proof.audit.vectors import with_heights
from gymgen.proof.audit.walking.survey import Survey
from gymgen.world.geometry.mesh import Floats, Ints

# How many lines of each connection have been tried by the end of each round. With too few in all, a sure jump is missed
# where the easiest-looking lines are blocked. With too many in the first, lines are measured that were not needed.
LINES_BY_ROUND = (2, 6, 18)
# How far past the touch-down a landing is followed, which is where a crossing's `end` is. Under 1, all are narrow.
LANDING_RADII = 2
# How far out from the foot of a ledge the body must fit, to climb it. Under 1 it never does. Too high, and a ledge is
# climbed from beyond an obstacle.
FOOT_OF_LEDGE_RADII = 2
# How far before the take-off, and past the gap, the body's way must be clear. Too low, and a lintel there is missed.
# Too high, and a wall that the body stops short of blocks the jump.
CLEAR_BEFORE_RADII = 2
CLEAR_AFTER_RADII = 1.5
# A landing that slopes up rises by up to this many cells' tilt within that distance. With less, it is its own obstacle.
LANDING_TILTS = 4


@dataclass(frozen=True, eq=False)
class _Ends(Records):
    """The floor that each line starts from, and the floor that it lands on."""

    start: Floats  # (n, 3): where the run-up begins.
    end: Floats  # (n, 3): where the landing ends.
    source: Array  # The span nearest to the take-off where the body fits.
    target: Array  # The same for the landing.
    run_up_m: Floats
    landing_m: Floats


def _floor_rises_m(survey: Survey, lines: JumpLines) -> Floats:
    """Returns the rise from each take-off to its landing, whatever is between them."""
    return np.asarray(survey.columns.top_y[lines.target] - lines.take_off_y(survey.columns))


def _with_runways(survey: Survey, lines: JumpLines) -> tuple[JumpLines, _Ends]:
    """Returns the lines that have a landing and a long enough run-up on the grid, and those."""
    body = survey.body
    goes_up = survey.columns.top_y[lines.target] > survey.columns.top_y[lines.source]
    is_climb = (lines.gap_m == 0) & goes_up
    is_drop = (lines.gap_m == 0) & ~goes_up
    # At a ledge, the lower floor's cells begin a little way out from it, so its runway is followed from there.
    set_back_m = np.where(is_climb, OVERREACH_CELLS * survey.cell_m, 0)
    set_on_m = np.where(is_drop, body.openings.sure / 2, 0)
    run_up = run_ups(survey, replace(lines, take_off=lines.xz_at(-set_back_m)))
    touch_down = lines.xz_at(lines.gap_m + set_on_m)
    landing = runways(survey, lines.target, touch_down, lines.heading, length_m=LANDING_RADII * body.radius_m)

    fits_at_take_off = run_up.first_m <= np.where(is_climb, FOOT_OF_LEDGE_RADII * body.radius_m, 0)
    ends = _Ends(
        start=run_up.end,
        end=landing.end,
        source=run_up.span,
        target=landing.span,
        run_up_m=run_up.last_m + set_back_m,
        landing_m=landing.last_m + set_on_m,
    )
    rise_m = _floor_rises_m(survey, lines)
    is_in_range = is_in_sure_range(body, gap_m=lines.gap_m, rise_m=rise_m, run_up_m=ends.run_up_m)
    is_kept = fits_at_take_off & is_in_range & np.isfinite(landing.first_m)
    return lines[is_kept], ends[is_kept]


def _on_real_floor(survey: Survey, lines: JumpLines, ends: _Ends) -> tuple[JumpLines, _Ends]:
    """Returns the lines that have triangles under both their ends, and those ends moved onto the triangles."""
    points = np.concatenate([ends.start, ends.end])
    points[:, 1] = real_floor_y(survey, points, np.tile(lines.heading, (2, 1)))
    start, end = np.split(points, 2)
    has_both = np.isfinite(start[:, 1]) & np.isfinite(end[:, 1])
    return lines[has_both], replace(ends, start=start, end=end)[has_both]


def _sizes_of_open_lines(survey: Survey, lines: JumpLines, ends: _Ends) -> Iterator[tuple[int, JumpSizes]]:
    """Yields the index and the sizes of each line that is in range over what is in its way, and can be landed on."""
    body = survey.body
    columns = survey.columns
    take_off_y = lines.take_off_y(columns)
    landing_y = columns.top_y[lines.target]
    highest_y, ceiling_y, deadly_y, deadly_ceiling_y = obstructions(
        survey,
        lines,
        before_m=np.minimum(ends.run_up_m, CLEAR_BEFORE_RADII * body.radius_m),
        after_m=np.minimum(ends.landing_m, CLEAR_AFTER_RADII * body.radius_m),
        landing_y=landing_y,
    )
    # A landing that slopes up is met at its edge.
    is_only_the_landing = highest_y <= landing_y + LANDING_TILTS * columns.tilt_m(lines.target)
    rise_m = np.where(is_only_the_landing, landing_y, highest_y) - take_off_y
    in_range = np.flatnonzero(is_in_sure_range(body, gap_m=lines.gap_m, rise_m=rise_m, run_up_m=ends.run_up_m))

    # One who steps off a high edge comes down right beside it, so a hatch need be no wider than a door.
    is_long_drop = (lines.gap_m == 0) & (rise_m < -body.height_m)
    beside_edge = with_heights(lines.take_off + lines.heading * body.openings.sure / 2, ends.end[:, 1])
    feet = np.where(is_long_drop[:, None], beside_edge, ends.end)
    can_land = can_come_down(survey, feet[in_range], lines.heading[in_range], from_y=take_off_y[in_range])

    ceiling_m = ceiling_y - take_off_y
    is_narrow = ends.landing_m + OVERREACH_CELLS * survey.cell_m < body.radius_m
    for i in in_range[can_land].tolist():
        sizes = JumpSizes(
            gap_m=lines.gap_m.item(i),
            rise_m=rise_m.item(i),
            ceiling_m=ceiling_m.item(i),
            run_up_m=ends.run_up_m.item(i),
            is_narrow_landing=is_narrow.item(i),
            deadly_m=deadly_y.item(i) - take_off_y.item(i),
            deadly_ceiling_m=deadly_ceiling_y.item(i) - take_off_y.item(i),
        )
        yield i, sizes


def _cannot_be_bettered(known: Crossing | None, sizes: JumpSizes, radius_m: float) -> bool:
    """Returns whether a line is not worth judging, since its connection has a comfortable or a much shorter one."""
    return known is not None and (known.grade is Grade.COMFORTABLE or known.gap_m < sizes.gap_m - radius_m)


def _measured(survey: Survey, lines: JumpLines) -> Iterator[tuple[int, Crossing]]:
    """Yields the connection and the crossing of each line that is sure, but for some that an earlier one beats."""
    mover = survey.body.mover
    radius_m = survey.body.radius_m
    lines = lines[is_in_sure_range(survey.body, gap_m=lines.gap_m, rise_m=_floor_rises_m(survey, lines))]
    lines, ends = _with_runways(survey, lines)
    lines, ends = _on_real_floor(survey, lines, ends)

    can_stand_at_both = survey.stands(ends.source) & survey.stands(ends.target)
    worse_footing = np.maximum(survey.ground.footing[ends.source], survey.ground.footing[ends.target])
    floor_rises_m = _floor_rises_m(survey, lines)
    latest: dict[int, Crossing] = {}  # By connection.
    for i, sizes in _sizes_of_open_lines(survey, lines, ends):
        connection = int(lines.connection[i])
        if _cannot_be_bettered(latest.get(connection), sizes, radius_m):
            continue

        # A drop may be taken crouched, but a jump needs room to stand.
        is_adjacent = sizes.gap_m <= radius_m and math.isinf(sizes.deadly_m)
        kind: CrossingKind
        if is_adjacent and sizes.rise_m <= LARGEST_BUMP_M:
            verdict = drop_verdict(mover, sizes)
            kind = "drop"
            rise_m = float(floor_rises_m[i])
        elif can_stand_at_both[i]:
            verdict = jump_verdict(mover, sizes)
            kind = "mantle" if "mantle" in verdict.needs else "jump"
            rise_m = sizes.rise_m
        else:
            continue

        if verdict.passable and survives(survey.body, verdict, drop_m=-floor_rises_m[i], is_jump=kind != "drop"):
            grade = Grade(max(Grade.of(verdict.tier), worse_footing[i]))
            latest[connection] = Crossing(
                kind,
                start=ends.start[i],
                end=ends.end[i],
                source=int(ends.source[i]),
                target=int(ends.target[i]),
                verdict=verdict._replace(tier=grade.tier),
                gap_m=sizes.gap_m,
                rise_m=rise_m,
            )
            yield connection, latest[connection]


class _EasiestCrossings:
    """The easiest sure crossing found so far for each connection."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.by_connection: dict[int, Crossing] = {}

    def try_lines(self, lines: JumpLines) -> None:
        """Measures some lines, and keeps each crossing that is easier than the one its connection has."""
        if not len(lines):
            return
        for connection, crossing in _measured(self.survey, lines):
            known = self.by_connection.get(connection)
            if known is None or crossing.effort < known.effort:
                self.by_connection[connection] = crossing

    def is_due(self, connections: Ints, ranks: Ints, due_ranks: range, good_enough: Grade) -> Flags:
        """Returns which lines have one of those ranks, and a connection with no crossing that is good enough yet."""
        settled = [connection for connection, crossing in self.by_connection.items() if crossing.grade <= good_enough]
        return (ranks >= due_ranks.start) & (ranks < due_ranks.stop) & ~np.isin(connections, settled)


def sure_crossings_of(survey: Survey) -> list[Crossing]:
    """Returns the easiest sure crossing that is found for each connection between two floors."""
    edges = floor_edges_of(survey, surely=True)
    ledges, ledge_ranks = climbs_and_drops(survey, edges)
    gaps = gaps_of(survey, edges, most_each=LINES_BY_ROUND[-1])
    gap_ranks = ranks_in(gaps.connection, gaps.effort)

    easiest = _EasiestCrossings(survey)
    is_known_open = np.zeros(len(gaps), bool)
    for first, last in itertools.pairwise((0, *LINES_BY_ROUND)):
        # The last round is the largest, so it is only for connections that have nothing at all.
        is_last_round = last == LINES_BY_ROUND[-1]
        good_enough = Grade.IMPOSSIBLE if is_last_round else Grade.COMFORTABLE
        due_ledges = ledges[easiest.is_due(ledges.connection, ledge_ranks, range(first, last), good_enough)]
        is_due = easiest.is_due(gaps.connection, gap_ranks, range(first, last), good_enough)
        is_known_open[is_due] = are_open(survey, edges, gaps[is_due])
        lines = [due_ledges, lines_across(survey, edges, gaps[is_due & is_known_open])]
        if is_last_round:  # It also tries other lines across the gaps of the first round.
            is_retried = easiest.is_due(gaps.connection, gap_ranks, range(LINES_BY_ROUND[0]), good_enough)
            lines.append(lines_across(survey, edges, gaps[is_retried & is_known_open], is_last_resort=True))
        easiest.try_lines(JumpLines.joined(lines))

    patch_of = survey.patches.of_span
    return [
        crossing
        for crossing in (*easiest.by_connection.values(), *jumped_stairs(survey, edges))
        if patch_of[crossing.source] != patch_of[crossing.target] and math.isfinite(crossing.rise_m)
    ]
