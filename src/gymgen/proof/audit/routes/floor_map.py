"""The tier of every span of floor, which is all that the pictures need to know of the audit's grid."""

from dataclasses import dataclass

from gymgen.proof.audit.arrays import Array, Flags
from gymgen.proof.audit.grades import Grades
from gymgen.proof.audit.routes.findings.inspection import Inspection
from gymgen.proof.audit.surface.columns import Columns
from gymgen.proof.audit.walking.body import Body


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

    @classmethod
    def of(cls, inspection: Inspection) -> "FloorMap":
        reach = inspection.reach
        patch = reach.patches.covering
        return cls(
            columns=reach.columns,
            body=reach.body,
            neighbours=reach.survey.ground.neighbours,
            is_floor=reach.is_real_floor.take(patch),
            grades=reach.grades.take(patch),
            has_route=reach.has_route.take(patch),
            is_roof=inspection.is_roof.take(patch),
        )
