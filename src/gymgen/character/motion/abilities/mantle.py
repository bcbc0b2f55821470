"""Grabbing a ledge that is within reach of the feet."""

from dataclasses import replace

from gymgen.character.motion.technique import Technique
from gymgen.character.profile.schema import Profile


def is_in(profile: Profile) -> bool:
    return bool(profile.mantle_reach)


def added_to(technique: Technique, profile: Profile) -> Technique:
    return replace(technique, needs=(*technique.needs, "mantle"), mantle_m=profile.mantle_reach or 0)
