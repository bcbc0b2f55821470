"""Jumping again in mid-air."""

from dataclasses import replace

from gymgen.character.motion.arc import Arc
from gymgen.character.motion.technique import Technique
from gymgen.character.profile.schema import Profile


def is_in(profile: Profile) -> bool:
    return bool(profile.air_jumps)


def added_to(technique: Technique, profile: Profile) -> Technique:
    again = (Arc.of(profile, profile.air_jump_velocity),) * profile.air_jumps
    return replace(technique, needs=(*technique.needs, "air_jump"), arcs=technique.arcs + again)
