"""Which links are worth drawing."""

from gymgen.proof.audit.grades import Grade, is_sure
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.areas import smallest_area_m2
from gymgen.proof.audit.routes.result import Audit


def ways_on(audit: Audit) -> list[Crossing]:
    """The easiest way onto each floor worth naming. All of the links would be a tangle."""
    reach = audit.reach
    patches = audit.reach.survey.patches
    is_large = patches.region_cells * reach.survey.cell_m**2 >= smallest_area_m2(reach) / 4
    from_start_m = reach.searches[Grade.CHALLENGING].distances_m
    best = dict[int, Crossing]()

    def effort(link: Crossing) -> tuple[float, ...]:
        patch = patches.covering[link.source]
        return max(reach.grades[patch], link.grade), from_start_m[patch], link.gap_m + abs(link.rise_m)

    for link in sorted(audit.crossings, key=effort):
        here, there = patches.covering[[link.source, link.target]]
        is_used = is_sure(reach.grades[here]) and not audit.finder.is_aside[here]
        if is_used and is_large[here] and is_large[there] and patches.regions[here] != patches.regions[there]:
            best.setdefault(patches.regions[there], link)
    best.pop(patches.regions[patches.covering[reach.start]], None)
    return list(best.values())
