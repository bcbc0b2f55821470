"""Every way in which a character can cross a gap or gain a ledge."""

import itertools
from dataclasses import dataclass, replace

from gymgen.motion.arc import Arc
from gymgen.profile.schema import Profile


@dataclass(frozen=True)
class Technique:
    needs: tuple[str, ...]
    ground_mps: float  # The speed of the run-up.
    sure_mps: float  # The least and the most speed that it may carry through the air.
    most_mps: float
    arcs: tuple[Arc, ...]  # The launch, then each air jump.
    is_move: bool = False
    lift_m: float = 0
    mantle_m: float = 0


def _launches(profile: Profile) -> list[Technique]:
    def running(speed_mps: float, boost: float = 1) -> Technique:
        air_mps = profile.air_speed or speed_mps
        return Technique(
            needs=("speed_boost",) if boost > 1 else (),
            ground_mps=speed_mps * boost,
            # Games differ on whether ground speed carries into the air, and on whether a boost applies there.
            sure_mps=min(speed_mps * boost, profile.air_speed or speed_mps * boost),
            most_mps=max(speed_mps, air_mps, profile.crouch_speed or 0) * boost,
            arcs=(Arc.of(profile),),
        )

    boost = profile.speed_boost or 1
    launches = [running(profile.run_speed)]
    if profile.sprint_speed and profile.sprint_speed > profile.run_speed:
        launches.append(running(profile.sprint_speed))
    if boost > 1:
        launches.append(running(profile.sprint_speed or profile.run_speed, boost))
    run, fastest = launches[0], launches[-1]
    for move in profile.moves:
        launches.append(
            Technique(
                needs=(move.name,),
                ground_mps=run.ground_mps,
                sure_mps=move.speed or run.sure_mps,
                most_mps=max((move.speed or 0) * boost, fastest.most_mps),
                arcs=(Arc.of(profile, move.jump_velocity),),
                is_move=True,
            )
        )
    return launches


def techniques(profile: Profile) -> tuple[Technique, ...]:
    """Each launch with each set of mid-air abilities, simplest first. The first is a plain jump at a run."""
    has = {"crouch_jump": profile.crouch_lift, "air_jump": profile.air_jumps, "mantle": profile.mantle_reach}
    abilities = [name for name, amount in has.items() if amount]
    air_arcs = (Arc.of(profile, profile.air_jump_velocity),) * profile.air_jumps
    found = [
        replace(
            launch,
            needs=launch.needs + used,
            arcs=launch.arcs + (air_arcs if "air_jump" in used else ()),
            lift_m=(profile.crouch_lift or 0) if "crouch_jump" in used else 0,
            mantle_m=(profile.mantle_reach or 0) if "mantle" in used else 0,
        )
        for count in range(len(abilities) + 1)
        for used in itertools.combinations(abilities, count)
        for launch in _launches(profile)
    ]
    return tuple(sorted(found, key=lambda technique: len(technique.needs)))
