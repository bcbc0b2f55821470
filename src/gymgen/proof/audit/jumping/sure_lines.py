"""The straight lines that are worth measuring in the search for sure crossings.

It takes the edges of floors, and proposes lines of two sorts. A climb or a drop is between an edge and the floor
straight out from it. A gap is between two edges that face each other.

Many lines join the same two floors, and only the easiest is wanted. So each gets the number of its *connection*, and a
rank within that by a rough measure of its effort. `sure_crossings` measures them in that order.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gymgen.proof.audit.arrays import Array, Flags, Records, cheapest_in, grouped, ranks_in
from gymgen.proof.audit.grades import is_sure
from gymgen.proof.audit.jumping.facing_pairs import facing_pairs
from gymgen.proof.audit.jumping.flight import Flights, is_plainly_open
from gymgen.proof.audit.jumping.floor_edges import FloorEdges
from gymgen.proof.audit.jumping.lines import OVERREACH_CELLS, STRIDE_CELLS, JumpLines
from gymgen.proof.audit.surface.columns import VOID
from gymgen.proof.audit.vectors import directions, leftward, lengths, with_heights
from gymgen.proof.audit.walking.survey import Survey
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints

NOT_NEEDED = -1  # The connection between two patches that are only a short walk apart.
# Between regions larger than this, each patch is a connection of its own, since it may be a short cut. Too high, and
# routes go a long way round to the one crossing that was kept. Too low, and the audit is slow.
SHORT_CUT_CELLS = 1500
PERCH_CELLS = 30  # A smaller region is a perch, such as a sill or a post. Too high, and stepping stones lose jumps.
# How many of the easiest connections to a perch are tried, and how many from it. Too few, and a route over posts is
# missed. Too many, and a cluttered room is slow.
PERCH_CONNECTIONS = 6
# The cosine of the widest angle from square at which a sure jump leaves or meets an edge. Too high, and jumps from
# corner to corner are missed. Too low, and jumps along an edge are measured in vain.
SURE_FACING_COSINE = 0.2
# How far out from an edge a lower floor is looked for. Too low, and one beyond a steep bank is missed. More is slower.
SCAN_RADII = 12


@dataclass(frozen=True, eq=False)
class Gaps(Records):
    """Pairs of edges that may be a sure jump apart."""

    connection: Ints
    source_edge: Ints
    target_edge: Ints
    effort: Floats  # The distance, as a share of the character's range at that rise.


class RankedLines(NamedTuple):
    lines: JumpLines
    ranks: Ints  # Of each line within its connection, from 0 for the one that looks easiest.


@dataclass(frozen=True, eq=False)
class _FloorsBelow(Records):
    """For each edge, the first lower floor straight out from it on which the body fits."""

    span: Array  # VOID if there is none.
    fits_at_m: Floats  # How far out that span is.
    begins_at_m: Floats  # How far out the unbroken floor that it is part of begins.


def _connections(survey: Survey, source: Array, target: Array) -> Ints:
    """Returns a number for the connection from each source patch to its target patch, or NOT_NEEDED.

    As a rule it joins two regions. The source is the patch itself if both regions are large, and the target is the
    patch itself if the jump stays within one region. Patches are numbered after all the regions, to tell them apart.
    """
    patches = survey.patches
    count = len(patches)
    are_both_large = np.minimum(patches.region_cells[source], patches.region_cells[target]) > SHORT_CUT_CELLS
    is_within_region = patches.regions[source] == patches.regions[target]
    leaves = np.where(are_both_large, count + source, patches.regions[source])
    enters = np.where(is_within_region, count + target, patches.regions[target])
    return np.where(patches.are_near(source, target), NOT_NEEDED, leaves * 2 * count + enters)


def _cramped_by_m(survey: Survey, spans: Array) -> Floats:
    return survey.cramped_by_m(spans).astype(np.float64)


def _floors_below(survey: Survey, edges: FloorEdges) -> _FloorsBelow:
    """Looks straight out from each edge, a stride at a time, until there is a floor to stand on or a wall."""
    columns = survey.columns
    body = survey.body
    stride_m = STRIDE_CELLS * survey.cell_m
    found = _FloorsBelow(np.full(len(edges), VOID, np.int32), np.zeros(len(edges)), np.zeros(len(edges)))
    previous_floor = np.full(len(edges), VOID, np.int32)
    looking = np.arange(len(edges))
    for out_m in np.arange(stride_m, SCAN_RADII * body.radius_m, stride_m):
        edge_y = columns.top_y[edges.span[looking]]
        space = columns.space_at(edges.lip[looking] + edges.outward[looking] * out_m, edge_y + FLAT_M)
        is_lower = space.floor_y < edge_y - FLAT_M
        is_floor = is_lower & is_sure(survey.ground.footing[space.span])

        step_m = np.abs(space.floor_y - np.nan_to_num(columns.top_y[previous_floor[looking]]))
        is_same_floor = is_floor & (step_m <= body.steps.sure)
        found.begins_at_m[looking[~is_same_floor]] = out_m
        previous_floor[looking] = np.where(is_floor, space.span, VOID)

        is_body_clear_of_edge = out_m >= body.openings.sure / 2
        if is_body_clear_of_edge:
            fits = is_floor & survey.fits(space.span)
            found.span[looking[fits]] = space.span[fits]
            found.fits_at_m[looking[fits]] = out_m
            looking = looking[is_lower & ~fits]
    return found


def climbs_and_drops(survey: Survey, all_edges: FloorEdges) -> RankedLines:
    """Returns a line down from each edge to the floor before it, and one back up if the ledge is low enough."""
    floors = _floors_below(survey, all_edges)
    edges = all_edges[floors.span != VOID]
    floors = floors[floors.span != VOID]
    floor_patch = survey.patches.of_span[floors.span].astype(np.int64)
    floor_y = survey.columns.top_y[floors.span]

    # The cells at the foot of a ledge are the ledge's own, so even a floor that touches it seems to begin a little way
    # out. Any other floor may really begin later than its cells do.
    is_at_foot = floors.begins_at_m <= (OVERREACH_CELLS + STRIDE_CELLS) * survey.cell_m
    surely_floor_m = np.maximum(floors.fits_at_m, floors.begins_at_m + OVERREACH_CELLS * survey.cell_m)
    gap_m = np.where(is_at_foot, 0, surely_floor_m)
    climbs = JumpLines(
        connection=_connections(survey, floor_patch, edges.patch),
        source=floors.span,
        target=edges.span,
        take_off=edges.lip + edges.outward * gap_m[:, None],
        heading=-edges.outward,
        gap_m=gap_m,
    )
    drops = JumpLines(
        connection=_connections(survey, edges.patch, floor_patch),
        source=edges.span,
        target=floors.span,
        take_off=edges.lip,
        heading=edges.outward,
        gap_m=gap_m,
    )
    can_climb = edges.lowest_y - floor_y <= survey.body.ledges.sure + FLAT_M
    lines = JumpLines.joined([climbs[can_climb], drops])

    cramped_m = _cramped_by_m(survey, edges.span) + _cramped_by_m(survey, floors.span)
    effort_by_edge_m = edges.highest_y - floor_y + gap_m + cramped_m
    effort_m = np.concatenate([effort_by_edge_m[can_climb], effort_by_edge_m])
    is_needed = lines.connection != NOT_NEEDED
    return RankedLines(lines[is_needed], ranks_in(lines.connection[is_needed], effort_m[is_needed]))


def _is_worth_trying(survey: Survey, edges: FloorEdges, gaps: Gaps) -> Flags:
    """Returns which gaps join two real floors, or are among the few easiest to or from a perch.

    A room's sills and props are all within a jump of each other, and most such jumps lead nowhere new.
    """
    patches = survey.patches
    connection_of_gap = grouped(gaps.connection)
    easiest = gaps[cheapest_in(connection_of_gap, gaps.effort)]  # One for each connection.
    has_perch = np.zeros(len(easiest), bool)
    is_easy_for_a_perch = np.zeros(len(easiest), bool)
    for patch in (edges.patch[easiest.source_edge], edges.patch[easiest.target_edge]):
        is_perch = patches.region_cells[patch] < PERCH_CELLS
        has_perch |= is_perch
        is_easy_for_a_perch |= is_perch & (ranks_in(patches.regions[patch], easiest.effort) < PERCH_CONNECTIONS)
    return np.asarray((~has_perch | is_easy_for_a_perch)[connection_of_gap])


def gaps_of(survey: Survey, edges: FloorEdges, *, most_each: int) -> Gaps:
    """Returns the gaps that are worth measuring, with at least the `most_each` easiest of each connection."""
    body = survey.body
    cramped_m = _cramped_by_m(survey, edges.span)
    no_rows = np.zeros(0, np.int64)
    parts = [Gaps(no_rows, no_rows, no_rows, np.zeros(0))]
    for pairs in facing_pairs(edges, body.sure_range, cosine=SURE_FACING_COSINE, height_m=body.height_m):
        connection = _connections(survey, edges.patch[pairs.source], edges.patch[pairs.target])
        is_needed = connection != NOT_NEEDED
        source = pairs.source[is_needed]
        target = pairs.target[is_needed]
        apart_m = lengths(edges.lip[target] - edges.lip[source]) + cramped_m[source] + cramped_m[target]
        range_m = body.sure_range.gap_m(edges.lowest_y[target] - edges.highest_y[source])
        part = Gaps(connection[is_needed], source, target, apart_m / np.maximum(range_m, survey.cell_m))
        parts.append(part[ranks_in(part.connection, part.effort) < most_each])
    gaps = Gaps.joined(parts)
    return gaps[_is_worth_trying(survey, edges, gaps)]


def are_open(survey: Survey, edges: FloorEdges, gaps: Gaps) -> Flags:
    """Returns which gaps have no wall across them on the grid. That is quicker to find than it is on the triangles."""
    sources = edges[gaps.source_edge]
    targets = edges[gaps.target_edge]
    flights = Flights.straight(
        with_heights(sources.lip, sources.highest_y),
        with_heights(targets.lip, targets.highest_y),
        slack_m=sources.extent_m + targets.extent_m,
    )
    return is_plainly_open(survey, flights)


def lines_across(survey: Survey, edges: FloorEdges, gaps: Gaps, *, is_last_resort: bool = False) -> JumpLines:
    """Returns a line across each gap, where the gap is narrowest.

    That may be at a corner, with no run-up behind it. So the last resort is three other lines: the one from lip to lip,
    and the narrowest with both of its ends slid a body's radius along their edges, to the left and to the right.
    """
    sources = edges[gaps.source_edge]
    targets = edges[gaps.target_edge]

    def lines_between(take_off: Floats, touch_down: Floats) -> JumpLines:
        gap_m = lengths(touch_down - take_off)
        heading = np.where(gap_m[:, None] > FLAT_M, directions(touch_down - take_off), sources.outward)
        return JumpLines(gaps.connection, sources.span, targets.span, take_off, heading, gap_m)

    near = sources.nearest_to(targets.nearest_to(sources.lip))
    far = targets.nearest_to(near)
    narrowest = lines_between(near, far)
    if not is_last_resort:
        return narrowest
    left = leftward(narrowest.heading) * survey.body.radius_m
    slid = (lines_between(sources.nearest_to(near + aside), targets.nearest_to(far + aside)) for aside in (left, -left))
    return JumpLines.joined([lines_between(sources.lip, targets.lip), *slid])
