"""Turning passes and failures into a profile's `[measured]` limits.

It takes the tallies of a gym's trials, and gives `MeasuredValue`s. A limit is the hardest size that was passed. It is
given only if a size not much harder was honestly failed, since otherwise the player may not have reached it. Barriers
are built a margin past a limit, so the profile's margin is widened until it clears every such failure.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import OPENINGS
from gymgen.character.motion.walking import OPENING_MARGIN_M
from gymgen.measure.fitting.value import MeasuredValue
from gymgen.measure.trials.lane import HONEST_EARLY_S, TrialTally

# The kinds of obstacle that `[measured]` has a key for.
JUMPED_KINDS = ("gap", "ledge")
WALKED_KINDS = ("step", "slope", "door", "ceiling")
# How many honest failures show that a jump cannot be made. With one, a slip would set the limit. A walk needs one.
FEWEST_JUMP_FAILURES = 2
# The widest margin that is still a measurement, as a share of the limit. Too low throws away a coarse ruler's results,
# and too high widens the margin of every other limit with it.
WIDEST_MARGIN = 0.25


class _Limit(NamedTuple):
    size: float  # The hardest that was passed, in metres, or in degrees for a slope.
    margin: float  # How much harder a barrier must be, as a share of that size.
    tries: int  # How many tries were made at this kind of obstacle.


def _can_be_measured(mover: Mover, kind: str) -> bool:
    """Returns False where a failure proves nothing: abilities may be ill timed, and a ceiling may be crouched under."""
    if kind in JUMPED_KINDS:
        return not mover.abilities and not mover.profile.unmodelled
    return not (kind == "ceiling" and mover.profile.crouch_height)


def _hardness(tally: TrialTally) -> float:
    """Returns a trial's size, negated for an opening, so that a greater number is always harder."""
    obstacle = tally.trial.obstacle
    return -obstacle.size if obstacle.kind in OPENINGS else obstacle.size


def _limit(tallies: Sequence[TrialTally], mover: Mover, kind: str) -> _Limit | None:
    """Returns the limit for one kind of obstacle, or None unless one was passed and a harder one honestly failed."""
    # A gap whose far side is higher or lower has a limit of its own.
    tallies = [each for each in tallies if each.trial.obstacle.kind == kind and not each.trial.obstacle.rise_m]
    passed = max((_hardness(each) for each in tallies if each.passes), default=None)
    if passed is None:
        return None
    fewest = FEWEST_JUMP_FAILURES if kind in JUMPED_KINDS else 1
    harder = [each for each in tallies if _hardness(each) > passed]
    failed = min((_hardness(each) for each in harder if each.honest_failures >= fewest), default=None)
    if failed is None:
        return None

    # A barrier goes past the failure, and at a gap also past what coyote time and a perfect jump would have added.
    unused_m = (HONEST_EARLY_S + mover.profile.coyote_time) * mover.top_speed_mps if kind == "gap" else 0
    margin = (failed + unused_m - passed) / abs(passed) if failed - passed > OPENING_MARGIN_M else 0
    return _Limit(abs(passed), margin, sum(each.tries for each in tallies))


def limit_values(tallies: Sequence[TrialTally], mover: Mover) -> Iterator[MeasuredValue]:
    """Yields each limit that was shown, and then the margin that they need, if it is wider than the profile's."""
    margins = []
    for kind in (*JUMPED_KINDS, *WALKED_KINDS):
        limit = _limit(tallies, mover, kind) if _can_be_measured(mover, kind) else None
        if limit and limit.margin <= WIDEST_MARGIN:
            margins.append(limit.margin)
            yield MeasuredValue(f"measured.{kind}", limit.size, limit.tries, "tries")
    if max(margins, default=0) > mover.profile.rules.measured_margin:
        percent = math.ceil(100 * max(margins))
        yield MeasuredValue("rules.measured_margin", percent / 100, len(margins), "limits", "fitted")
