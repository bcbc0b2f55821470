"""Stairs that cannot be walked up, and can be jumped up a step or two at a time.

No tread of such a flight has room for the body, so it has no patch, and the search from edge to edge cannot use it. A
body does rest on the steps' edges, though, as long as the flight is no steeper than a slope that it stands on. So each
edge of a floor is tried as the top of a flight, which is followed straight down to the first floor where the body fits.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gymgen.character.motion.tiers import Verdict
from gymgen.proof.audit.arrays import Array, Flags, Records, cheapest_in, grouped
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.jumping.floor_edges import FloorEdges
from gymgen.proof.audit.jumping.lines import LARGEST_BUMP_M, STRIDE_CELLS
from gymgen.proof.audit.vectors import leftward
from gymgen.proof.audit.walking.survey import Survey
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints

FEWEST_RISERS = 2  # One riser is a ledge, which is measured exactly.
LONGEST_FLIGHT_RADII = 200  # A longer flight with no landing is not followed to its foot, and stays uncertain.


@dataclass(frozen=True, eq=False)
class _Descents(Records):
    """The flights that are being followed down, each as far as it has got."""

    edge: Ints
    span: Array
    risers: Ints
    largest_riser_m: Floats
    last_riser_at_m: Floats  # From the top edge.


def _has_room(survey: Survey, xz: Floats, heading: Floats, span: Array, riser_m: Floats) -> Flags:
    """Returns whether the body can hop at each point of a flight: nothing is over it, or beside it above its feet."""
    body = survey.body
    tread_y = survey.columns.top_y[span]
    # The body rests on the edge of a higher step, up to its own width along the flight.
    highest_feet_y = tread_y + riser_m + body.radius_m * body.slopes.sure
    has_room = np.ones(len(span), bool)
    for side in (-1, -0.5, 0, 0.5, 1):
        aside = leftward(heading) * side * (body.openings.sure / 2 - survey.cell_m / 2)
        space = survey.columns.space_at(xz + aside, highest_feet_y)
        has_room &= space.floor_y <= tread_y + riser_m + LARGEST_BUMP_M
        has_room &= space.ceiling_y >= highest_feet_y + riser_m + body.standing_m
        has_room &= ~survey.columns.is_deadly[space.span]
    return has_room


def _followed_down(survey: Survey, edges: FloorEdges) -> _Descents:
    """Returns the flights that lead down from some edges, by level treads and easy risers, to where the body fits."""
    columns = survey.columns
    body = survey.body
    count = len(edges)
    going = _Descents(np.arange(count), edges.span, np.zeros(count, np.int64), np.zeros(count), np.zeros(count))
    arrived = [going[:0]]
    stride_m = STRIDE_CELLS * survey.cell_m
    for out_m in np.arange(stride_m, LONGEST_FLIGHT_RADII * body.radius_m, stride_m):
        if not len(going):
            break
        xz = edges.lip[going.edge] + edges.outward[going.edge] * out_m
        last_y = columns.top_y[going.span]
        span = columns.space_at(xz, last_y + FLAT_M).span
        drop_m = last_y - columns.top_y[span]
        is_tread = (survey.ground.footing[span] == Grade.COMFORTABLE.value) & survey.ground.can_rest[span]
        is_riser = drop_m > LARGEST_BUMP_M + columns.tilt_m(span)
        going = _Descents(
            edge=going.edge,
            span=span,
            risers=going.risers + is_riser,
            largest_riser_m=np.maximum(going.largest_riser_m, drop_m),
            last_riser_at_m=np.where(is_riser, out_m, going.last_riser_at_m),
        )
        is_flight = is_tread & (drop_m >= -LARGEST_BUMP_M) & (drop_m <= body.ledges.comfortable)
        going = going[is_flight]
        going = going[_has_room(survey, xz[is_flight], edges.outward[going.edge], going.span, going.largest_riser_m)]

        is_at_foot = survey.fits(going.span) & (going.risers > 0)
        arrived.append(going[is_at_foot])
        is_on_a_tread = out_m - going.last_riser_at_m <= 2 * body.openings.sure
        going = going[~is_at_foot & is_on_a_tread]
    return _Descents.joined(arrived)


def jumped_stairs(survey: Survey, edges: FloorEdges) -> Iterator[Crossing]:
    """Yields a way up and a way down one flight between each two regions that such stairs join."""
    mover = survey.body.mover
    if not (mover.can_jump and mover.profile.air_control):  # Each hop starts against a riser, with no speed.
        return
    columns = survey.columns
    flights = _followed_down(survey, edges)
    flights = flights[flights.risers >= FEWEST_RISERS]
    rise_m = columns.top_y[edges.span[flights.edge]] - columns.top_y[flights.span]
    # The pitch is that of the line through the edges of the steps, which leaves out the lowest riser.
    gradient = rise_m * (flights.risers - 1) / flights.risers / flights.last_riser_at_m
    flights = flights[gradient <= math.tan(math.radians(mover.profile.max_slope))]

    regions = survey.patches.regions[survey.patches.of_span[np.stack([edges.span[flights.edge], flights.span])]]
    flights = flights[regions[0] != regions[1]]
    connection = grouped(*regions[:, regions[0] != regions[1]])
    flights = flights[cheapest_in(connection, survey.cramped_by_m(flights.span))]
    for top, foot in zip(edges.span[flights.edge].tolist(), flights.span.tolist(), strict=True):
        for source, target, tier in ((foot, top, Grade.CHALLENGING.tier), (top, foot, Grade.COMFORTABLE.tier)):
            start, end = columns.points(np.array([source, target]))
            about = "stairs that must be jumped" if target == top else "stairs"
            verdict = Verdict(tier, mover.profile.run_speed)
            yield Crossing("walk", start, end, source, target, verdict, rise_m=float(end[1] - start[1]), about=about)
