"""The easiest way onto each floor. The pictures draw only these, since all the crossings would be a tangle."""

import itertools
from collections.abc import Sequence

import numpy as np

from gymgen.proof.audit.grades import Grade, is_sure
from gymgen.proof.audit.jumping.crossing import Crossing, spans_joined_by
from gymgen.proof.audit.routes.findings.areas import smallest_area_m2
from gymgen.proof.audit.routes.findings.inspection import Inspection

# The share of the smallest area that is named, from which a floor has its entrance drawn. Too high, and stepping stones
# have none. Too low, and every prop has.
SMALLEST_DRAWN_SHARE = 1 / 4


def entrances_of(inspection: Inspection, crossings: Sequence[Crossing]) -> list[Crossing]:
    """Returns the easiest of the crossings into each region from one that is surely reached. The start's has none."""
    reach = inspection.reach
    regions = reach.patches.regions
    is_large = reach.survey.region_m2 >= SMALLEST_DRAWN_SHARE * smallest_area_m2(reach)
    is_visited = is_sure(reach.grades) & ~inspection.is_roof
    from_start_m = reach.routes[Grade.CHALLENGING].costs_m if reach.has_start else np.zeros(len(regions))

    def effort_from_start(crossing: Crossing) -> tuple[float, ...]:
        patch = reach.patch_at(crossing.source)
        return max(reach.grades[patch], crossing.grade), from_start_m[patch], crossing.gap_m + abs(crossing.rise_m)

    here, there = reach.patches.covering[spans_joined_by(crossings)].T
    is_an_entrance = is_visited[here] & is_large[here] & is_large[there] & (regions[here] != regions[there])
    by_region: dict[int, Crossing] = {}
    for crossing in sorted(itertools.compress(crossings, is_an_entrance), key=effort_from_start):
        by_region.setdefault(regions[reach.patch_at(crossing.target)], crossing)
    by_region.pop(regions[reach.patch_at(reach.start)], None)
    return list(by_region.values())
