"""A crouch in mid-air, which draws the feet up."""

from dataclasses import replace

from gymgen.character.motion.technique import Technique
from gymgen.character.profile.schema import Profile


def is_in(profile: Profile) -> bool:
    return bool(profile.crouch_lift)


def added_to(technique: Technique, profile: Profile) -> Technique:
    return replace(technique, needs=(*technique.needs, "crouch_jump"), lift_m=profile.crouch_lift or 0)
