"""Grabbing a ledge that is within reach of the feet."""

from gymgen.character.motion.technique import Technique
from gymgen.character.profile.schema import Profile

SURE_SHARE = 0.95  # Games look for the ledge with a trace that is seldom exact.


def is_in(profile: Profile) -> bool:
    return bool(profile.mantle_reach)


def added_to(technique: Technique, profile: Profile) -> Technique:
    reach_m = profile.mantle_reach or 0
    return technique._replace(
        needs=(*technique.needs, "mantle"),
        sure_reach_m=technique.sure_reach_m + SURE_SHARE * reach_m,
        most_reach_m=technique.most_reach_m + reach_m,
        presses=technique.presses + 1,
        forward_radii=1,
        is_fitted=False,
    )
