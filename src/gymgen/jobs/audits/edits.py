"""Which edits may be why a goal has got harder, found by comparing a level's summary with the accepted one.

The audit's own reason names the least barrier on the best way that is left. That may be far from what was edited.
"""

import math
from collections.abc import Iterator, Sequence

from gymgen.core.errors import listing
from gymgen.jobs.audits.summary import LevelSummary, PlaceSummary
from gymgen.world.geometry.solids import Point

# A point has moved if it is this many body heights from where it was. Too low, and rounding is taken for an edit. Too
# high, and a ledge that was raised just past the limit is not named.
MOVED_HEIGHTS = 0.02
MOST_LIMITS_NAMED = 2  # A retune changes many. With more, the line is too long to read.


def _has_moved(level: LevelSummary, before: Point, now: Point) -> bool:
    return math.dist(before, now) > MOVED_HEIGHTS * level.body_height


def _edited_among(names: Sequence[str], accepted: LevelSummary, level: LevelSummary) -> Iterator[str]:
    points_now = {each.name: each.points for each in level.extents if each.name in names}
    for before in (each for each in accepted.extents if each.name in names):
        now = points_now.get(before.name)
        if not now or any(_has_moved(level, *pair) for pair in zip(before.points, now, strict=True)):
            yield before.name


def _limits_that_got_worse(accepted: LevelSummary, level: LevelSummary) -> Iterator[str]:
    limits_now = {each.name: each for each in level.limits}
    for before in accepted.limits:
        now = limits_now.get(before.name, before)
        if now.size < before.size:
            yield f"{before.name} was {before.text} and is {now.text}"


def edits_behind(accepted: LevelSummary, level: LevelSummary, old: PlaceSummary, new: PlaceSummary) -> Iterator[str]:
    """Yields a sentence for each of these that has changed: the goal's place, its old route, and the character."""
    if _has_moved(level, old.at, new.at):
        yield "The goal has been moved."
    if edited := list(_edited_among(old.used, accepted, level)):
        yield f"On its old route, {listing(edited)} {'have' if edited[1:] else 'has'} been moved, resized or removed."
    if worse := list(_limits_that_got_worse(accepted, level)):
        yield f"The character has changed: its {', and its '.join(worse[:MOST_LIMITS_NAMED])}."
