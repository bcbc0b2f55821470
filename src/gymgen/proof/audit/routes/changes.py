"""What a change of profile did to a level: routes that were lost, and skips that opened."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal

from gymgen.proof.audit.grades import Grade, is_sure
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.areas import areas, smallest_area_m2
from gymgen.proof.audit.routes.findings import SAME_PLACE, Finder, Finding, merged
from gymgen.proof.audit.routes.goals import Goal
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.routes.wording import area_text, crossing_text
from gymgen.proof.audit.walking.patches import NOWHERE
from gymgen.world.geometry.mesh import Floats

DETOUR = 2.0  # A move is a shortcut if the other character must go this many times as far,
DETOUR_HEIGHTS = 8  # and this many body heights more.
MOST_SEARCHES = 2000
Change = Literal["lost_route", "new_skip"]


def _goal_changes(finder: Finder, old_finder: Finder, new: Sequence[Goal], old: Sequence[Goal]) -> Iterator[Finding]:
    for now, before in zip(new, old, strict=True):
        is_lost = before.is_sure and not now.is_sure
        is_opened = not before.is_sure and now.grade < before.grade
        if is_lost or is_opened:
            text = f"{now.name} was {before.tier}, and is now {now.tier}"
            hardest = (before if is_lost else now).hardest
            if hardest:
                mover = (old_finder if is_lost else finder).reach.mover
                text += f"; its way {'was' if is_lost else 'is'} by {crossing_text(mover, hardest)}"
            meshes = finder.meshes(hardest.source, hardest.target) if hardest else ()
            yield Finding("lost_route" if is_lost else "new_skip", now.at, text, math.inf, meshes)


def _places(finder: Finder, other: Reach, kind: Change) -> Iterator[Finding]:
    """Those that the finder's character gets to, and the other does not. Both were surveyed on the same columns."""
    one = finder.reach
    own = one.grades
    others = other.grades[other.survey.patches.covering[one.survey.patches.middles]]
    only_sure = is_sure(own) & ~is_sure(others)
    only_possible = one.has_route & (others == Grade.IMPOSSIBLE)
    for area in areas(one, only_sure | only_possible if kind == "new_skip" else only_sure):
        patch = one.survey.patches.covering[area.span]
        was, now = (others[patch], own[patch]) if kind == "new_skip" else (own[patch], others[patch])
        text = f"{area_text(finder.units, area.size_m2)} were {Grade(was).tier}, and are now {Grade(now).tier}"
        yield Finding(kind, one.columns.point(area.span), text, area.size_m2, finder.meshes(area.span))


def _is_anothers_too(link: Crossing, other: Reach) -> bool:
    return link.kind in ("drop", "link") or other.mover.judge(link.obstacle).passable


def _shortcuts(finder: Finder, other: Reach, kind: Change) -> Iterator[Finding]:
    """Sure moves of the finder's character, between floors that the other must go a long way round to join."""
    one = finder.reach
    units = finder.units
    distances_m = dict[int, Floats]()
    size_m2 = one.survey.patches.region_cells * one.survey.cell_m**2
    for link in (link for link in one.network.links if link.verdict.passable):
        own_patches, (here, there) = (each.survey.patches.covering[[link.source, link.target]] for each in (one, other))
        is_small = size_m2[own_patches].min() < smallest_area_m2(one)
        is_visited = not one.has_start or (is_sure(one.grades[own_patches[0]]) and is_sure(other.grades[there]))
        if is_small or not is_visited or NOWHERE in (here, there) or _is_anothers_too(link, other):
            continue
        if here not in distances_m and len(distances_m) < MOST_SEARCHES:
            distances_m[here] = other.network.search(here, Grade.CHALLENGING, by_length=True).distances_m
        round_m = float(distances_m[here][there]) if here in distances_m else 0
        if round_m > DETOUR * math.dist(link.start, link.end) + DETOUR_HEIGHTS * one.mover.profile.height:
            way = f"a way round of about {units.about(round_m)}" if math.isfinite(round_m) else "no other way"
            change = f"is now sure; there was {way}" if kind == "new_skip" else f"is no longer sure; there is {way}"
            meshes = finder.meshes(link.source, link.target)
            yield Finding(kind, link.start, f"{crossing_text(one.mover, link)} {change}", min(round_m, 1e3), meshes)


def changes_of(new: Finder, old: Finder, new_goals: Sequence[Goal], old_goals: Sequence[Goal]) -> list[Finding]:
    found = [*_shortcuts(old, new.reach, "lost_route"), *_shortcuts(new, old.reach, "new_skip")]
    if new.reach.has_start:
        found += [*_places(old, new.reach, "lost_route"), *_places(new, old.reach, "new_skip")]
    return [
        *_goal_changes(new, old, new_goals, old_goals),
        *merged(found, 3 * SAME_PLACE * new.reach.mover.profile.height),
    ]
