"""A crouch in mid-air, which draws the feet up."""

from gymgen.character.motion.technique import Technique
from gymgen.character.profile.schema import Profile


def is_in(profile: Profile) -> bool:
    return bool(profile.crouch_lift)


def added_to(technique: Technique, profile: Profile) -> Technique:
    lift_m = profile.crouch_lift or 0
    return technique._replace(
        needs=(*technique.needs, "crouch_jump"),
        sure_reach_m=technique.sure_reach_m + lift_m,
        most_reach_m=technique.most_reach_m + lift_m,
        is_fitted=False,
    )
