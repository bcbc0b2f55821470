"""One way of crossing a gap or gaining a ledge: a launch, and what is used in the air."""

from dataclasses import dataclass

from gymgen.character.motion.arc import Arc
from gymgen.character.profile.schema import Profile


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

    @classmethod
    def running(cls, profile: Profile, speed_mps: float, *, boost: float = 1) -> "Technique":
        """A plain jump from a run-up at `speed_mps`."""
        return cls(
            needs=(),
            ground_mps=speed_mps * boost,
            # Games differ on whether ground speed carries into the air, and on whether a boost applies there.
            sure_mps=min(speed_mps * boost, profile.air_speed or speed_mps * boost),
            most_mps=max(speed_mps, profile.air_speed or 0, profile.crouch_speed or 0) * boost,
            arcs=(Arc.of(profile),),
        )
