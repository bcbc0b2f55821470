"""The tier of every span of floor, which is all that the pictures need to know of the audit's grid."""

from dataclasses import dataclass

import numpy as np

from gymgen.proof.audit.arrays import Array, Flags
from gymgen.proof.audit.grades import Grades, is_sure
from gymgen.proof.audit.routes.findings.inspection import Inspection
from gymgen.proof.audit.routes.findings.roofs import roofs_and_wall_tops
from gymgen.proof.audit.surface.columns import Columns
from gymgen.proof.audit.walking.body import Body


def _sure_roofs(inspection: Inspection) -> Flags:
    """Returns, by patch, the roofs that are surely reached, and that are over a floor which is reached as easily."""
    reach = inspection.reach
    columns = reach.columns
    middles = reach.patches.middles
    below = reach.patches.covering[middles - 1]
    is_over_a_floor = np.isfinite(columns.ceiling_y[middles - 1]) & reach.is_real_floor[below]
    is_as_easy = is_sure(reach.grades) & reach.has_route[below] & (reach.grades[below] <= reach.grades)
    among = np.isinf(columns.ceiling_y[middles]) & is_over_a_floor & is_as_easy
    return roofs_and_wall_tops(reach, inspection.scene, among)


@dataclass(frozen=True, eq=False)
class FloorMap:
    """Each array has an entry for each span of `columns`."""

    columns: Columns
    body: Body
    neighbours: Array  # (4, spans): the span that is stepped to on each side, or VOID.
    is_floor: Flags  # The body may stand on it, and it is not inside a solid.
    grades: Grades  # Of the easiest way there.
    has_route: Flags
    is_roof: Flags  # It is a roof or the top of a wall, with no sure way up.
    is_lid: Flags  # It is a roof, whether or not there is a sure way up, and the floor under it matters more.

    @classmethod
    def of(cls, inspection: Inspection) -> "FloorMap":
        reach = inspection.reach
        patch = reach.patches.covering
        return cls(
            columns=reach.columns,
            body=reach.body,
            neighbours=reach.survey.ground.neighbours,
            is_floor=reach.is_real_floor[patch],
            grades=reach.grades[patch],
            has_route=reach.has_route[patch],
            is_roof=inspection.is_roof[patch],
            is_lid=(inspection.is_roof | _sure_roofs(inspection))[patch],
        )
