"""Jumping again in mid-air."""

from gymgen.character.motion.arc import Arc
from gymgen.character.motion.technique import Technique
from gymgen.character.profile.schema import Profile


def is_in(profile: Profile) -> bool:
    return bool(profile.air_jumps)


def added_to(technique: Technique, profile: Profile) -> Technique:
    again = Arc.of(profile, profile.air_jump_velocity or profile.jump_velocity)
    # Unreal's air jumps can be held like the first, and most scripts' cannot.
    held = again._replace(hold_s=profile.jump_hold_time and profile.jump_hold_time + 1 / profile.tick_rate)
    return technique._replace(
        needs=(*technique.needs, "air_jump"),
        sure_arcs=technique.sure_arcs + (again,) * profile.air_jumps,
        most_arcs=technique.most_arcs + (held,) * profile.air_jumps,
        presses=technique.presses + profile.air_jumps,
    )
