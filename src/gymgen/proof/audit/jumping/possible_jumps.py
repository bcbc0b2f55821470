"""Jumps that might work: at the best speed, with every ability, and with every rounding in the player's favour.

It takes the edges of all the floors that the body may fit on. `edge_pairs` lists the jumps from one edge to another.
`fanned_jumps` lists those between an edge and the middle of a lower floor, which has no edge there. Both keep only what
a filter wants, since there may be millions. `possible_crossings` then follows some jumps through the air, and gives a
crossing for the shortest of each connection that nothing surely blocks.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely

from gymgen.proof.audit.arrays import Array, Flags, Records, cheapest_in
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.jumping.facing_pairs import facing_pairs
from gymgen.proof.audit.jumping.flight import Flights, flown
from gymgen.proof.audit.jumping.floor_edges import FloorEdges
from gymgen.proof.audit.jumping.lines import OVERREACH_CELLS
from gymgen.proof.audit.jumping.verdicts import is_in_possible_range, possible_verdict
from gymgen.proof.audit.vectors import dots, leftward, lengths, with_heights, xz_of
from gymgen.proof.audit.walking.patches import NOWHERE
from gymgen.proof.audit.walking.survey import Survey
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints

NO_EDGE = -1  # For the end of a jump that is in the middle of a floor.
# The cosine of the widest angle from square at which a jump leaves or meets an edge: along it, or a little behind it.
# Too high, and a place is called impossible that is not. Too low, and the pairs are too many.
POSSIBLE_FACING_COSINE = -0.35
# The turns from square to an edge in which floors are looked for, and the ratio of each distance to the one before.
# A sparser fan misses small floors, and a denser one is slower.
FAN_RADIANS = (0, -0.9, 0.9)
FAN_GROWTH = 1.4
# How much shorter than its line a jump may be, since each end is the middle of a cell. With less, one that is just
# possible is missed.
SLACK_CELLS = 2

# Says which jumps to keep, given the span that each leaves and the span that it leads to.
JumpFilter = Callable[[Array, Array], Flags]


@dataclass(frozen=True, eq=False)
class PossibleJumps(Records):
    source: Array  # The span that it leaves.
    target: Array  # The span where the body comes to rest.
    start: Floats  # (n, 3): the highest that its take-off may be.
    end: Floats  # (n, 3): the lowest that its landing may be.
    slack_m: Floats  # How much shorter than that line the real jump may be.
    source_edge: Ints  # Or NO_EDGE.
    target_edge: Ints

    @cached_property
    def apart_m(self) -> Floats:
        return lengths(xz_of(self.end - self.start))

    @property
    def rise_m(self) -> Floats:
        return self.end[:, 1] - self.start[:, 1]


@dataclass(frozen=True, eq=False)
class EdgePairs(Records):
    """Jumps from edge to edge, in brief. There are very many, so only those that are followed are filled out."""

    source: Array  # The span that it leaves.
    target: Array  # The span that it leads to.
    source_edge: Ints
    target_edge: Ints
    apart_m: Floats  # From lip to lip.


def _take_offs_and_landings(survey: Survey, edges: FloorEdges) -> tuple[Floats, Floats]:
    """Returns the highest and the lowest point of each edge, over its cell's middle, since its lip may be in a wall."""
    xz = survey.columns.xz(edges.span)
    return with_heights(xz, edges.highest_y), with_heights(xz, edges.lowest_y)


def edge_pairs(survey: Survey, edges: FloorEdges, is_wanted: JumpFilter) -> EdgePairs:
    """Returns the wanted pairs of edges that face each other, and may be in range."""
    body = survey.body
    no_rows = np.zeros(0, np.int64)
    parts = [EdgePairs(no_rows, no_rows, no_rows, no_rows, np.zeros(0))]
    for facing in facing_pairs(edges, body.possible_range, cosine=POSSIBLE_FACING_COSINE, height_m=body.height_m):
        source = edges.span.take(facing.source)
        target = edges.span.take(facing.target)
        pairs = EdgePairs(source, target, facing.source, facing.target, facing.apart_m)[is_wanted(source, target)]
        least_drop_m = edges.lowest_y.take(pairs.source_edge) - edges.highest_y.take(pairs.target_edge)
        parts.append(pairs[least_drop_m <= body.possible_fall_m])
    return EdgePairs.joined(parts)


def jumps_between(survey: Survey, edges: FloorEdges, pairs: EdgePairs) -> PossibleJumps:
    """Returns the jump of each pair of edges, filled out."""
    take_offs, landings = _take_offs_and_landings(survey, edges)
    return PossibleJumps(
        source=pairs.source,
        target=pairs.target,
        start=take_offs.take(pairs.source_edge, axis=0),
        end=landings.take(pairs.target_edge, axis=0),
        slack_m=edges.extent_m[pairs.source_edge] + edges.extent_m[pairs.target_edge] + SLACK_CELLS * survey.cell_m,
        source_edge=pairs.source_edge,
        target_edge=pairs.target_edge,
    )


@dataclass(frozen=True, eq=False)
class _FanSamples(Records):
    """Points on lower floors, out from edges."""

    edge: Ints
    out_m: Floats  # From that edge's lip.
    xz: Floats
    floor: Array  # The span there.


def _fan_distances_m(survey: Survey) -> Floats:
    """Returns distances from the body's radius to its longest jump, each FAN_GROWTH times the last or a little less."""
    nearest_m = survey.body.radius_m
    farthest_m = max(survey.body.possible_range.widest_gap_m, 2 * nearest_m)
    return np.geomspace(nearest_m, farthest_m, math.ceil(math.log(farthest_m / nearest_m, FAN_GROWTH)) + 1)


def _floors_along(survey: Survey, edges: FloorEdges, headings: Floats) -> _FanSamples:
    """Returns points on lower floors along a heading from each edge, but for those at a floor's own near edge."""
    columns = survey.columns
    distances_m = _fan_distances_m(survey)
    edge = np.tile(np.arange(len(edges)), len(distances_m))
    out_m = np.repeat(distances_m, len(edges))
    xz = edges.lip[edge] + headings[edge] * out_m[:, None]
    over_edge_y = columns.top_y[edges.span] + FLAT_M
    floor = columns.space_at(xz, over_edge_y[edge]).span
    leads_somewhere = survey.patches.covering[survey.resting_spans[floor]] != NOWHERE
    is_lower = columns.top_y[floor] < edges.highest_y[edge] - FLAT_M
    samples = _FanSamples(edge, out_m, xz, floor)[leads_somewhere & is_lower]

    # A floor that begins right here has an edge, and the jump from edge to edge is measured exactly.
    just_before = samples.xz - headings[samples.edge] * OVERREACH_CELLS * survey.cell_m
    before_y = columns.space_at(just_before, over_edge_y[samples.edge]).floor_y
    began_earlier = before_y > columns.top_y[samples.floor] - survey.body.steps.never
    has_no_edges = ~survey.ground.can_rest[samples.floor]
    return samples[began_earlier | has_no_edges]


def fanned_jumps(survey: Survey, edges: FloorEdges, is_wanted: JumpFilter) -> PossibleJumps:
    """Returns the wanted jumps down from each edge to the floors in a fan before it, and back up from those."""
    possible_range = survey.body.possible_range
    take_offs, landings = _take_offs_and_landings(survey, edges)
    parts = []
    for turn in FAN_RADIANS:
        headings = edges.outward * math.cos(turn) + leftward(edges.outward) * math.sin(turn)
        samples = _floors_along(survey, edges, headings)
        edge = samples.edge
        edge_span = edges.span[edge]
        floor_y = survey.columns.top_y[samples.floor]
        on_floor = with_heights(samples.xz, floor_y)
        slack_m = np.full(len(samples), SLACK_CELLS * survey.cell_m)
        no_edge = np.full(len(samples), NO_EDGE)

        resting = survey.resting_spans[samples.floor]
        downward = PossibleJumps(edge_span, resting, take_offs[edge], on_floor, slack_m, edge, no_edge)
        can_go_down = samples.out_m <= possible_range.gap_m(downward.rise_m)
        can_go_down &= edges.lowest_y[edge] - floor_y <= survey.body.possible_fall_m
        parts.append(downward[can_go_down & is_wanted(downward.source, downward.target)])

        upward = PossibleJumps(samples.floor, edge_span, on_floor, landings[edge], slack_m, no_edge, edge)
        can_go_up = survey.ground.can_rest[samples.floor] & (samples.out_m <= possible_range.gap_m(upward.rise_m))
        parts.append(upward[can_go_up & is_wanted(upward.source, upward.target)])
    return PossibleJumps.joined(parts)


def efforts_of(survey: Survey, jumps: PossibleJumps) -> Floats:
    """Returns the length of each jump, as a share of the character's range at its rise."""
    return jumps.apart_m / np.maximum(survey.body.possible_range.gap_m(jumps.rise_m), survey.cell_m)


def sides_of_drop(edges: FloorEdges, jumps: PossibleJumps) -> Floats:
    """Returns, for jumps from edge to edge, 1 where the drop is to the left of the line, and -1 where to the right."""
    left = leftward(xz_of(jumps.end - jumps.start))
    outward = edges.outward[jumps.source_edge] + edges.outward[jumps.target_edge]
    return np.where(dots(left, outward) >= 0, 1.0, -1.0)


def _least_gaps_m(edges: FloorEdges, jumps: PossibleJumps) -> Floats:
    """Returns the least that each gap can be. It is exact wherever its edges have outlines."""

    def shapes(edge: Ints, points: Floats) -> Array:
        outlines = edges.outline[edge]
        is_point = edge == NO_EDGE
        outlines[is_point] = shapely.points(xz_of(points)[is_point])
        return np.asarray(outlines)

    exact_m = shapely.distance(shapes(jumps.source_edge, jumps.start), shapes(jumps.target_edge, jumps.end))
    return np.asarray(np.maximum(np.fmax(exact_m, jumps.apart_m - jumps.slack_m), 0))


def _as_crossings(survey: Survey, jumps: PossibleJumps, gaps_m: Floats) -> Iterator[Crossing]:
    """Yields an uncertain crossing for each jump. A gap too small for the grid to be sure of is given as none."""
    verdict = possible_verdict(survey.body)
    starts = survey.columns.points(jumps.source)
    ends = survey.columns.points(jumps.target)
    for i, gap_m in enumerate(gaps_m.tolist()):
        yield Crossing(
            "jump",
            start=starts[i],
            end=ends[i],
            source=int(jumps.source[i]),
            target=int(jumps.target[i]),
            verdict=verdict,
            gap_m=gap_m if gap_m > OVERREACH_CELLS * survey.cell_m else 0,
            rise_m=float(ends[i, 1] - starts[i, 1]),
        )


def possible_crossings(
    survey: Survey, edges: FloorEdges, jumps: PossibleJumps, *, connections: Ints, swerve_m: Floats
) -> Iterator[Crossing]:
    """Yields a crossing for each connection that some jump might make. `connections` has a number for each jump.

    The quick tests are put to all the jumps. The slow ones are put to the shortest of each connection, then to the next
    shortest where that failed, and so on.
    """
    body = survey.body
    flights = replace(Flights.straight(jumps.start, jumps.end, slack_m=jumps.slack_m), swerve_m=swerve_m)
    as_a_pole = flown(survey, flights)
    is_open = as_a_pole.arrives
    jumps = jumps[is_open]
    flights = replace(flights, keeps_high=as_a_pole.kept_high)[is_open]
    connections = connections[is_open]
    gaps_m = _least_gaps_m(edges, jumps)
    # A real swerve may cut the corner by the body's width.
    path_m = np.hypot(gaps_m, 2 * np.maximum(np.abs(flights.swerve_m) - 2 * body.radius_m, 0))
    rise_m = jumps.rise_m

    waiting = np.flatnonzero(path_m <= body.possible_range.gap_m(rise_m))
    while len(waiting):
        shortest = waiting[cheapest_in(connections[waiting], path_m[waiting])]
        outcome = flown(survey, flights[shortest], minds_width=True)
        arrived = shortest[outcome.arrives]
        ceiling_m = outcome.ceiling_y[outcome.arrives] - jumps.start[arrived, 1]
        made = arrived[is_in_possible_range(body, gap_m=path_m[arrived], rise_m=rise_m[arrived], ceiling_m=ceiling_m)]
        yield from _as_crossings(survey, jumps[made], gaps_m[made])
        untried = waiting[~np.isin(waiting, shortest)]
        waiting = untried[~np.isin(connections[untried], connections[made])]
