"""What a change of profile did to a level: routes that were lost, and skips that opened."""

from collections.abc import Iterator, Sequence

import numpy as np

from gymgen.character.motion.tiers import PASSABLE, TIERS, Obstacle
from gymgen.checks.audit.findings import SAME_PLACE, Finding, area_text, areas, merged, move_text, smallest_area_m2
from gymgen.checks.audit.reach import Goal, Reach

DETOUR = 2.0  # A move is a shortcut if the other character must go this many times as far,
DETOUR_HEIGHTS = 8  # and this many body heights more.
MOST_COMPARED = 2000


def _goal_changes(new: Sequence[Goal], old: Sequence[Goal]) -> Iterator[Finding]:
    for now, before in zip(new, old, strict=True):
        is_lost = before.tier in PASSABLE and now.tier not in PASSABLE
        if is_lost or (before.tier not in PASSABLE and TIERS.index(now.tier) < TIERS.index(before.tier)):
            yield Finding(
                "lost_route" if is_lost else "new_skip",
                now.at,
                f"{now.name} was {before.tier}, and is now {now.tier}",
                np.inf,
            )


def _only(one: Reach, other: Reach, kind: str) -> Iterator[Finding]:
    """Places and shortcuts that `one` has and `other` lacks. Both are on the same spans."""
    units, is_gain = one.mover.profile.notation, kind == "new_skip"
    if one.start is not None:
        gained = (one.tiers >= 0) & (
            ((one.tiers <= 1) & ~np.isin(other.tiers, (0, 1))) | (is_gain & (one.tiers == 2) & (other.tiers == 3))
        )
        for span, area_m2 in areas(one, gained):
            at = one.spans.points[span]
            was, now = (TIERS[each.tiers[each.span_under(at)]] for each in ((other, one) if is_gain else (one, other)))
            yield Finding(kind, at, f"{area_text(units, area_m2)} were {was}, and are now {now}", area_m2)

    areas_m2 = one.sure.survey.patches.region_cells * one.spans.cell_m**2
    searches = {}
    for link in one.sure.links[:MOST_COMPARED]:
        here, there = other.sure_patch[[link.source, link.target]]
        is_small = min(areas_m2[one.sure_patch[link.source]], areas_m2[link.landing_patch]) < smallest_area_m2(one)
        is_named = one.start is not None and not (one.tiers[link.source] <= 1 and 0 <= other.tiers[link.target] <= 1)
        if (
            min(here, there) < 0
            or is_small
            or is_named
            or other.mover.judge(Obstacle("gap", link.gap_m + 2 * one.spans.cell_m, link.rise_m)).passable
        ):
            continue
        if here not in searches:
            searches[here] = other.sure.search(np.array([here])).distances_m
        move, round_m = one.leg_of(link), float(searches[here][there])
        if round_m > DETOUR * np.linalg.norm(move.end - move.start) + DETOUR_HEIGHTS * one.mover.profile.height:
            way = f"a way round of about {units.show(round(round_m))}" if np.isfinite(round_m) else "no other way"
            change = f"is now sure; there was {way}" if is_gain else f"is no longer sure; there is {way}"
            text = f"{move_text(units, move)} {change}"
            yield Finding(kind, move.start, text, min(round_m, 1e3))


def changes_of(new: Reach, old: Reach, new_goals: Sequence[Goal], old_goals: Sequence[Goal]) -> list[Finding]:
    places = merged(
        [*_only(old, new, "lost_route"), *_only(new, old, "new_skip")], 3 * SAME_PLACE * new.mover.profile.height
    )
    return [*_goal_changes(new_goals, old_goals), *places]
