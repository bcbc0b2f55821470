"""Drops with no sure way back: sure crossings that lead down from one strong component into another."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np

from gymgen.proof.audit.grades import is_sure
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.findings.areas import smallest_area_m2
from gymgen.proof.audit.routes.findings.finding import Finding, ShownMove
from gymgen.proof.audit.routes.findings.inspection import Inspection
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.routes.wording import capitalised, crossing_text
from gymgen.proof.audit.surface.columns import VOID
from gymgen.world.geometry.mesh import Ints

# With no start, the floor that is left must be this many times the smallest area. Too low, and every drop from the top
# of a prop is a finding.
LEFT_AREAS_WITH_NO_START = 10
# A pit counts from this share of the smallest area, since even a small one traps a player. Too low, and so does every
# crevice.
PIT_SHARE = 1 / 4


def _is_a_drop(reach: Reach, crossing: Crossing) -> bool:
    """Returns whether a crossing leads down. A mere step down a rough slope, which may be walked back up, does not."""
    here, there = reach.patches_joined_by(crossing)
    may_get_back = reach.possible_components[here] == reach.possible_components[there]
    is_a_step = may_get_back and not crossing.gap_m and -crossing.rise_m <= reach.body.steps.sure
    return crossing.rise_m < 0 and not (crossing.is_connector or is_a_step)


def _patches_over_a_fall(reach: Reach) -> Ints:
    """Returns the patches that one can fall off by more than a body's height, as off a platform's rim."""
    edges = reach.candidates.edges
    feet = edges.feet(reach.survey)
    is_a_fall = (feet == VOID) | (edges.lowest_y - reach.columns.top_y[feet] > reach.body.height_m)
    return np.asarray(edges.patch[is_a_fall])


def _is_worth_a_finding(inspection: Inspection, here: int, there: int, *, is_pit: bool) -> bool:
    """Returns whether a drop leaves a floor that the player visits and would miss, for one that is no mere crevice."""
    reach = inspection.reach
    smallest_m2 = smallest_area_m2(reach)
    least_left_m2 = smallest_m2 if reach.has_start else smallest_m2 * LEFT_AREAS_WITH_NO_START
    least_entered_m2 = smallest_m2 * PIT_SHARE if is_pit else smallest_m2
    is_visited = is_sure(reach.grades[here]) and reach.is_real_floor[here] and not inspection.is_roof[here]
    is_missed = inspection.component_m2[here] >= least_left_m2
    return bool(is_visited and is_missed and inspection.component_m2[there] >= least_entered_m2)


def _weight(inspection: Inspection, drop: Crossing) -> float:
    """The worst drop is the one that loses the largest area, and of those the one with the shortest gap."""
    return float(inspection.component_m2[inspection.reach.patch_at(drop.source)]) - drop.gap_m


def _finding(inspection: Inspection, drop: Crossing) -> Finding:
    reach = inspection.reach
    here, there = reach.patches_joined_by(drop)
    may_get_back = reach.possible_components[here] == reach.possible_components[there]
    way = "no sure way" if may_get_back else "no way"
    entered = inspection.floor_text(drop.target, inspection.component_m2[there])
    return Finding(
        "one_way",
        at=drop.end,
        message=f"{capitalised(crossing_text(reach.mover, drop))} leads to {entered}, with {way} back.",
        weight=_weight(inspection, drop),
        meshes=inspection.meshes_joined_by(drop),
        span=drop.target,
        move=ShownMove.of(drop),
    )


def one_way_drops(inspection: Inspection) -> Iterator[Finding]:
    """Yields one finding for each component that is dropped into: that of the drop which loses the most floor."""
    reach = inspection.reach
    component = reach.sure_components
    sure = ((crossing, *reach.patches_joined_by(crossing)) for crossing in reach.sure_crossings)
    one_way = [(crossing, here, there) for crossing, here, there in sure if component[here] != component[there]]
    with_a_way_on = {component[here] for _, here, _ in one_way}
    over_a_fall = set(component[_patches_over_a_fall(reach)])

    drops_into: dict[int, list[Crossing]] = defaultdict(list)  # By the component that is entered.
    for crossing, here, there in one_way:
        entered = component[there]
        is_pit = entered not in with_a_way_on and entered not in over_a_fall
        if _is_a_drop(reach, crossing) and _is_worth_a_finding(inspection, here, there, is_pit=is_pit):
            drops_into[entered].append(crossing)
    for drops in drops_into.values():
        yield _finding(inspection, max(drops, key=partial(_weight, inspection)))
