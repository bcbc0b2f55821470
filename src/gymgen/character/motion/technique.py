"""One way of crossing a gap or gaining a ledge: a launch, and what is used in the air."""

from collections.abc import Callable
from typing import NamedTuple

from gymgen.character.motion.abilities import held_jump
from gymgen.character.motion.arc import Arc
from gymgen.character.profile.schema import Profile


class Leap(NamedTuple):
    """A path through the air, as time spent rising, and falls that each start from rest."""

    mps: float
    rising_s: float
    falls_m: tuple[float, ...]
    falling: Arc  # Whose gravity and terminal speed they have.
    extra_m: float = 0  # Beyond its speed times its time.

    @classmethod
    def of(cls, arcs: tuple[Arc, ...], *, drop_m: float, mps: float) -> "Leap":
        """The longest that falls `drop_m` in all. Falls speed up, so it is best shared equally."""
        return cls(mps, sum(arc.apex_s for arc in arcs), (drop_m / len(arcs),) * len(arcs), arcs[0])

    @property
    def falling_s(self) -> float:
        return sum(map(self.falling.fall_s, self.falls_m))

    @property
    def time_s(self) -> float:
        return self.rising_s + self.falling_s


Aid = Callable[[Leap], Leap]


class Technique(NamedTuple):
    """Each thing that games differ on has two values: what is sure, and the most that it could be."""

    needs: tuple[str, ...]
    ground_mps: float  # The speed of the run-up.
    sure_mps: float  # Through the air.
    most_mps: float
    sure_arcs: tuple[Arc, ...]  # The launch, then each air jump.
    most_arcs: tuple[Arc, ...]
    sure_reach_m: float = 0  # How far above the top of its arcs a ledge is gained.
    most_reach_m: float = 0
    sure_aids: tuple[Aid, ...] = ()  # What lengthens a leap, in order.
    most_aids: tuple[Aid, ...] = ()
    presses: int = 0  # After the launch. Each may be a tick late.
    forward_radii: float = 0  # How far ahead of the body it may take hold.
    is_move: bool = False
    is_fitted: bool = True  # A named controller's narrow bounds were measured with it.

    @classmethod
    def running(cls, profile: Profile, speed_mps: float, *, boost: float = 1) -> "Technique":
        """A plain jump from a run-up at `speed_mps`."""
        sure, most = held_jump.arcs(profile)
        return cls(
            needs=(),
            ground_mps=speed_mps * boost,
            # Games differ on whether ground speed carries into the air, and on whether a boost applies there.
            sure_mps=min(speed_mps * boost, profile.air_speed or speed_mps * boost),
            most_mps=max(speed_mps, profile.air_speed or 0, profile.crouch_speed or 0) * boost,
            sure_arcs=(sure,),
            most_arcs=(most,),
        )
