"""What stands between the floors that can be reached and some that cannot.

Three sorts of place are tried: a ledge up to those floors, a fall down to them, and the shortest gap to each of their
edges. Of those with no wall in the way, the one that is least past the character's limit is named, since it is the
easiest to mend. This changes no tier.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import shapely

from gymgen.proof.audit.arrays import Array, Flags, Records
from gymgen.proof.audit.jumping.floor_edges import FloorEdges
from gymgen.proof.audit.routes.findings.finding import Reason, ShownMove
from gymgen.proof.audit.routes.findings.inspection import Inspection
from gymgen.proof.audit.routes.findings.limits import gap_clause, ledge_clause, low_passage_text
from gymgen.proof.audit.routes.walk_lines import spans_under_line
from gymgen.proof.audit.surface.faces import HAIR_M, Strips
from gymgen.proof.audit.vectors import directions, lengths, with_heights
from gymgen.world.geometry.mesh import Floats

if TYPE_CHECKING:
    from scipy.spatial import cKDTree

MOST_TRIED = 64  # Places that are checked for walls. With too few, none is found that is open. More are slower.


@dataclass(frozen=True, eq=False)
class _Places(Records):
    """Moves from a floor that is reached to one that is not."""

    source: Array  # The span that it would leave.
    target: Array
    gap_m: Floats


@dataclass(frozen=True, eq=False)
class Barriers:
    inspection: Inspection

    @property
    def _edges(self) -> FloorEdges:
        return self.inspection.reach.candidates.edges

    @cached_property
    def _feet(self) -> Array:
        """By edge, the span at its foot."""
        return self._edges.feet(self.inspection.reach.survey)

    @cached_property
    def _reached_edges(self) -> FloorEdges:
        return self._edges[self.inspection.reach.has_route[self._edges.patch]]

    @cached_property
    def _tree(self) -> "cKDTree":
        from scipy.spatial import cKDTree  # It is slow to import, and most levels have no barrier to name.

        return cKDTree(with_heights(self._reached_edges.lip, self._reached_edges.highest_y))

    def _gaps_to(self, far: FloorEdges) -> _Places:
        if not len(self._reached_edges):
            return _Places(far.span, far.span, far.extent_m)[:0]
        near = self._reached_edges[np.asarray(self._tree.query(with_heights(far.lip, far.lowest_y))[1])]
        gap_m = np.fmin(shapely.distance(near.outline, far.outline), lengths(far.lip - near.lip))
        return _Places(near.span, far.span, gap_m)

    def _places(self, is_beyond: Flags) -> _Places:
        reach = self.inspection.reach
        edges = self._edges
        foot_patch = reach.patches.covering[self._feet]
        no_gap = np.zeros(len(edges))
        ledges = _Places(self._feet, edges.span, no_gap)[reach.has_route[foot_patch] & is_beyond[edges.patch]]
        falls = _Places(edges.span, self._feet, no_gap)[reach.has_route[edges.patch] & is_beyond[foot_patch]]
        return _Places.joined([ledges, falls, self._gaps_to(edges[is_beyond[edges.patch]])])

    def _shares_of_limit(self, places: _Places) -> Floats:
        """Returns each move's size as a share of the most that is possible. Over 1, its size alone rules it out."""
        reach = self.inspection.reach
        body = reach.body
        rise_m = reach.columns.top_y[places.target] - reach.columns.top_y[places.source]
        range_m = np.maximum(body.possible_range.gap_m(np.minimum(rise_m, body.ledges.never)), reach.survey.cell_m)
        of_height = np.maximum(rise_m / body.ledges.never, -rise_m / body.possible_fall_m)
        is_too_high = of_height > 1
        return np.asarray(np.where(is_too_high, of_height + places.gap_m / range_m, places.gap_m / range_m))

    def _is_in_the_open(self, places: _Places) -> Flags:
        """Returns which moves have no wall across them, at the waist of one who stands on the higher floor."""
        reach = self.inspection.reach
        columns = reach.columns
        start = columns.xz(places.source)
        offset = columns.xz(places.target) - start
        waist_y = np.maximum(columns.top_y[places.source], columns.top_y[places.target]) + reach.body.height_m / 2
        lines = Strips(start, directions(offset), np.maximum(lengths(offset), HAIR_M))
        wall_y, _ = columns.faces.floors_and_ceilings(
            lines, half_width_m=HAIR_M, from_y=waist_y, split_y=waist_y, to_y=waist_y
        )
        is_under_a_ceiling = np.minimum(columns.ceiling_y[places.source], columns.ceiling_y[places.target]) < waist_y
        return np.asarray((wall_y <= waist_y) & ~is_under_a_ceiling)

    def _text(self, source: int, target: int, gap_m: float) -> str:
        inspection = self.inspection
        reach = inspection.reach
        body = reach.body
        about = reach.units.about
        rise_m = float(reach.columns.top_y[target] - reach.columns.top_y[source])
        if low := low_passage_text(inspection, source, target):
            return low
        if -rise_m > body.possible_fall_m:
            onto = f" to {name}" if (name := inspection.name_at(target)) else ""
            return (
                f"The drop{onto} is {about(-rise_m)}, and {about(body.possible_fall_m)} is the most that is survived."
            )
        if rise_m > body.ledges.never:
            is_ledge = gap_m <= 2 * body.radius_m
            gap = gap_clause(inspection, source, target, gap_m=gap_m, rise_m=rise_m)
            clause = ledge_clause(inspection, source, target, rise_m) if is_ledge else gap
            return f"{clause}, and nothing over {about(body.ledges.never)} can be climbed."
        clause = gap_clause(inspection, source, target, gap_m=gap_m, rise_m=rise_m)
        text = f"{clause}, and nothing over {about(reach.mover.gap_m('never', rise_m=rise_m))} can be jumped."
        between = spans_under_line(reach.survey, source, target)
        hazards = between[reach.columns.is_deadly[between]]
        return f"{text} {inspection.name_at(hazards[0]) or 'What lies between'} is deadly." if len(hazards) else text

    def before(self, is_beyond: Flags) -> Reason:
        """Returns the least of the barriers before some patches. It has no text if only walls are in the way."""
        places = self._places(is_beyond)
        shares = self._shares_of_limit(places)
        too_large = np.flatnonzero(shares > 1)
        places = places[too_large[np.argsort(shares[too_large], kind="stable")[:MOST_TRIED]]]
        places = places[self._is_in_the_open(places)]
        if not len(places):
            return Reason("")
        source = int(places.source[0])
        target = int(places.target[0])
        columns = self.inspection.reach.columns
        return Reason(
            self._text(source, target, float(places.gap_m[0])), ShownMove(columns.point(source), columns.point(target))
        )
