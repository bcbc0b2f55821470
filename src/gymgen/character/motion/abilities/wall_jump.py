"""A launch from a wall.

Getting back to the wall that was kicked rests on how a game steers, so that is never sure, and only widens the bounds.
What is sure is a chimney: two facing walls, each kick carrying the body to the other.
"""

import math

from gymgen.character.motion.arc import Arc
from gymgen.character.motion.technique import Technique
from gymgen.character.profile.schema import Profile

# The share of its own height that a kick must gain, once the chimney is crossed.
COMFORTABLE_GAIN = 0.85
SURE_GAIN = 0.4
LATE_TICKS = 3


def _kick(profile: Profile) -> Arc:
    return Arc.of(profile, profile.wall_jump.up if profile.wall_jump else 0)


def _lowest_kick_m(profile: Profile) -> float:
    return max(0, _kick(profile).height_m - _kick(profile).launch_mps / profile.tick_rate)


def _highest_kick_m(profile: Profile) -> float:
    return _kick(profile).height_m + _kick(profile).launch_mps / profile.tick_rate


def kicks_on_one_wall(profile: Profile) -> float:
    """How many could gain height there. Any way of steering might bring the body back to it."""
    wall_jump = profile.wall_jump
    if not wall_jump or not (profile.air_control or profile.dash or profile.air_jumps):
        return int(bool(wall_jump and profile.mantle_reach))  # A hand may still reach back to the top.
    return (wall_jump.count or math.inf) if wall_jump.same_wall else 1


def is_in(profile: Profile) -> bool:
    return bool(profile.wall_jump)


def added_to(technique: Technique, profile: Profile) -> Technique:
    assert profile.wall_jump
    # One may also drop off the edge, and kick off from the wall below it. So the launch is given the longer rise of
    # the two, and the greater height: a held jump may be the lower and yet the longer.
    kick = _kick(profile)
    first, *later = technique.most_arcs
    longer = max(first, kick, key=lambda arc: arc.apex_s)
    higher_m = max(first.height_m, kick.height_m) - longer.height_m
    return technique._replace(
        needs=(*technique.needs, "wall_jump"),
        most_mps=max(technique.most_mps, profile.wall_jump.out * (profile.speed_boost or 1)),
        most_arcs=(longer, *later),
        most_reach_m=technique.most_reach_m + higher_m + kicks_on_one_wall(profile) * _highest_kick_m(profile),
        is_fitted=False,
    )


def sure_width_m(profile: Profile, share: float) -> float:
    """The widest chimney in which each kick surely gains `share` of its own height."""
    assert profile.wall_jump
    kick = _kick(profile)
    lowest_m = _lowest_kick_m(profile)
    crossing_s = kick.apex_s + kick.fall_s((1 - share) * lowest_m) - LATE_TICKS / profile.tick_rate
    # Steering toward the other wall brings the speed to the air's own.
    speed_mps = min(profile.wall_jump.out, profile.run_speed, profile.air_speed or math.inf)
    return 2 * profile.radius + speed_mps * max(0, crossing_s)


def sure_climb_m(profile: Profile, share: float) -> float:
    """What such kicks add to a jump. They come in pairs, to end on the side where they began."""
    count = profile.wall_jump.count if profile.wall_jump else 0
    return math.inf if count is None else count // 2 * 2 * share * _lowest_kick_m(profile)


def kicking_off(technique: Technique, profile: Profile) -> Technique:
    """The furthest that `technique` could carry, were its launch a kick."""
    assert profile.wall_jump
    _, *later = technique.most_arcs
    return technique._replace(
        most_mps=max(technique.most_mps, profile.wall_jump.out * (profile.speed_boost or 1)),
        most_arcs=(_kick(profile), *later),
        is_fitted=False,
    )
