"""The profile's own ways of leaving the ground, such as a dodge."""

from collections.abc import Iterator

from gymgen.character.motion.arc import Arc
from gymgen.character.motion.technique import Technique
from gymgen.character.profile.schema import Profile


def launches(profile: Profile) -> Iterator[Technique]:
    boost = profile.speed_boost or 1
    run = Technique.running(profile, profile.run_speed)
    fastest = Technique.running(profile, profile.sprint_speed or profile.run_speed, boost=boost)
    for move in profile.moves:
        arc = Arc.of(profile, profile.jump_velocity if move.jump_velocity is None else move.jump_velocity)
        yield Technique(
            needs=(move.name,),
            ground_mps=run.ground_mps,
            sure_mps=move.speed or run.sure_mps,
            most_mps=max((move.speed or 0) * boost, fastest.most_mps),
            sure_arcs=(arc,),
            most_arcs=(arc._replace(hold_s=run.most_arcs[0].hold_s) if arc.launch_mps else arc,),  # It may be held too.
            is_move=True,
        )
