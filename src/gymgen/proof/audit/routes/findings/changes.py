"""What a change of profile did to a level: routes that were lost, and skips that opened.

It takes the new character's inspection and the old one's. Both were surveyed on the same columns, so a span means the
same place to each, though a patch does not. Three things are compared: the tiers of goals, the areas that only one of
them gets to, and the crossings that only one of them can make and that save a long way round. What only the old
character has is a lost route, and what only the new one has is a skip.
"""

import math
from collections.abc import Iterator
from typing import Literal

from gymgen.proof.audit.grades import Grade, is_sure
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.findings.areas import areas_among, smallest_area_m2
from gymgen.proof.audit.routes.findings.finding import Finding, ShownMove, ranked_and_merged
from gymgen.proof.audit.routes.findings.inspection import Inspection
from gymgen.proof.audit.routes.goals import Goal
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.routes.wording import capitalised
from gymgen.proof.audit.walking.patches import NOWHERE
from gymgen.world.geometry.mesh import Floats

# A crossing is a short cut if the other character must go DETOUR_FACTOR times as far, and DETOUR_HEIGHTS body heights
# more. Too low, and every cut corner is a finding. Too high, and a real skip is none.
DETOUR_FACTOR = 2.0
DETOUR_HEIGHTS = 8
# Patches from which the way round is searched. Short cuts from any more are missed, but each search takes time.
MOST_SEARCHES = 2000
# The weight of a short cut with no way round. It must be finite, so that large areas and goals rank above it.
LONGEST_DETOUR_M = 1e3
# Changes of one kind within this many body heights are one. Too low, and one long gap is named many times.
SAME_CHANGE_HEIGHTS = 6.0

ChangeKind = Literal["lost_route", "new_skip"]


def _goal_change(new: Inspection, old: Inspection, now: Goal, before: Goal) -> Finding | None:
    """Returns a finding if a goal was sure and no longer is, or was not and is now easier."""
    text = f"{now.name} was {before.tier}, and is now {now.tier}."
    kind: ChangeKind
    if before.is_sure and not now.is_sure:
        kind = "lost_route"
        hardest = before.hardest
        if hardest:
            text += f" Its way was by {old.crossing_text(hardest)}."
    elif not before.is_sure and now.grade < before.grade:
        kind = "new_skip"
        hardest = now.hardest
        if hardest:
            text += f" Its way is by {new.crossing_text(hardest)}."
    else:
        return None
    return Finding(kind, now.at, text, math.inf, new.meshes_joined_by(hardest) if hardest else ())


def _areas_only_for(inspection: Inspection, other: Reach, kind: ChangeKind) -> Iterator[Finding]:
    """Yields the areas that the inspected character surely gets to, and the other does not.

    For a skip, it is enough that an area was impossible, and now has any route.
    """
    reach = inspection.reach
    # Both of these are by the inspected character's patches.
    own_grades = reach.grades
    other_grades = other.grades[other.patches.covering[reach.patches.middles]]
    is_changed = is_sure(own_grades) & ~is_sure(other_grades)
    if kind == "new_skip":
        is_changed |= reach.has_route & (other_grades == Grade.IMPOSSIBLE)
    old_grades, new_grades = (other_grades, own_grades) if kind == "new_skip" else (own_grades, other_grades)

    for area in areas_among(reach, is_changed):
        patch = reach.patch_at(area.span)
        was = Grade(old_grades[patch]).tier
        now = Grade(new_grades[patch]).tier
        text = f"{capitalised(inspection.floor_text(area.span, area.size_m2))} was {was}, and is now {now}."
        yield Finding(kind, reach.columns.point(area.span), text, area.size_m2, inspection.meshes_at(area.span))


def _crossings_only_for(reach: Reach, other: Reach) -> Iterator[Crossing]:
    """Yields one character's sure crossings that the other cannot make, between large floors that both can be on."""
    is_large = reach.survey.region_m2 >= smallest_area_m2(reach)
    for crossing in reach.sure_crossings:
        here, there = reach.patches_joined_by(crossing)
        others_here, others_there = other.patches_joined_by(crossing)
        if not (is_large[here] and is_large[there]) or NOWHERE in (others_here, others_there):
            continue
        if reach.has_start and not (is_sure(reach.grades[here]) and is_sure(other.grades[others_there])):
            continue
        is_for_anyone = crossing.kind in ("drop", "link", "walk")
        if not is_for_anyone and not other.mover.judge(crossing.obstacle).passable:
            yield crossing


def _short_cut_text(inspection: Inspection, crossing: Crossing, detour_m: float, kind: ChangeKind) -> str:
    about = inspection.reach.units.about
    way = f"a way round of about {about(detour_m)}" if math.isfinite(detour_m) else "no other way"
    change = f"is now sure. There was {way}." if kind == "new_skip" else f"is no longer sure. There is {way}."
    return f"{capitalised(inspection.crossing_text(crossing))} {change}"


def _short_cuts_only_for(inspection: Inspection, other: Reach, kind: ChangeKind) -> Iterator[Finding]:
    """Yields the inspected character's sure crossings between floors that the other must go far round to join."""
    reach = inspection.reach
    detours_from_m: dict[int, Floats] = {}  # By the other's patch, its distance to each of its patches.
    for crossing in _crossings_only_for(reach, other):
        here, there = other.patches_joined_by(crossing)
        if here not in detours_from_m:
            if len(detours_from_m) >= MOST_SEARCHES:
                continue
            detours_from_m[here] = other.graph.search(here, Grade.CHALLENGING, by_length=True).costs_m
        detour_m = float(detours_from_m[here][there])
        direct_m = math.dist(crossing.start, crossing.end)
        if detour_m > DETOUR_FACTOR * direct_m + DETOUR_HEIGHTS * reach.body.height_m:
            yield Finding(
                kind,
                at=crossing.start,
                message=_short_cut_text(inspection, crossing, detour_m, kind),
                weight=min(detour_m, LONGEST_DETOUR_M),
                meshes=inspection.meshes_joined_by(crossing),
                move=ShownMove.of(crossing),
            )


def changes_of(new: Inspection, old: Inspection) -> list[Finding]:
    """Returns the goals that changed, and then the short cuts and the areas that did, by rank."""
    of_goals = [_goal_change(new, old, now, before) for now, before in zip(new.goals, old.goals, strict=True)]
    of_places = [*_short_cuts_only_for(old, new.reach, "lost_route"), *_short_cuts_only_for(new, old.reach, "new_skip")]
    if new.reach.has_start:
        of_places += _areas_only_for(old, new.reach, "lost_route")
        of_places += _areas_only_for(new, old.reach, "new_skip")
    within_m = SAME_CHANGE_HEIGHTS * new.reach.body.height_m
    return [*filter(None, of_goals), *ranked_and_merged(of_places, within_m=within_m)]
