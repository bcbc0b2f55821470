"""The points in a tick at which an ability may act."""

from collections.abc import Callable, Sequence

from gymgen.character.profile.schema import Profile
from gymgen.proof.playtest.physics import RapierBody, World
from gymgen.proof.playtest.state import Input, State

LOWEST_CROUCH = 0.25  # Of the height.


class Bodies:
    """The character's shape in each posture."""

    def __init__(self, world: World, profile: Profile) -> None:
        tucked_m = max(profile.height - (profile.crouch_lift or 0), LOWEST_CROUCH * profile.height)
        self.crouched_m = profile.crouch_height or tucked_m
        self.standing = RapierBody(world, profile, height_m=profile.height)
        self.crouching = RapierBody(world, profile, height_m=self.crouched_m)

    def of(self, state: State) -> RapierBody:
        return self.crouching if state.crouched else self.standing


class Behaviour:
    """Each method may change the state. They are called in this order, and by default do nothing."""

    def __init__(self, profile: Profile, bodies: Bodies) -> None:
        self.profile = profile
        self.bodies = bodies
        self.tick_s = 1 / profile.tick_rate

    @staticmethod
    def is_in(profile: Profile) -> bool:
        raise NotImplementedError

    def takes_over(self, state: State) -> bool:
        """Whether it has moved the character itself, so that the rest of the tick is left out."""
        return False

    def before_steering(self, state: State, wish: Input) -> None:
        pass

    def air_speed_mps(self, state: State, wish: Input) -> float | None:
        """What the stick steers toward in the air, in place of the usual speed."""
        return None

    def launches(self, state: State, wish: Input) -> bool:
        """Whether it has thrown the character into the air. Only the first that would, does."""
        return False

    def when_launched(self, state: State, *, by: "Behaviour") -> None:
        pass

    def before_travel(self, state: State, wish: Input) -> None:
        pass

    def rise_m(self, state: State, wish: Input) -> float | None:
        """The height gained on this tick in the air, in place of what gravity gives. The first to give one counts."""
        return None

    def on_the_ground(self, state: State) -> None:
        pass

    def when_blocked(self, state: State, wish: Input) -> None:
        """After a wall has stopped most of the tick's movement."""


class Hooks:
    """For each point in a tick, the behaviours that act there. A search plays too many ticks to call the rest."""

    def __init__(self, behaviours: Sequence[Behaviour]) -> None:
        def overriding(method: Callable[..., object]) -> list[Behaviour]:
            return [each for each in behaviours if getattr(type(each), method.__name__) is not method]

        self.takes_over = overriding(Behaviour.takes_over)
        self.before_steering = overriding(Behaviour.before_steering)
        self.air_speed_mps = overriding(Behaviour.air_speed_mps)
        self.launches = overriding(Behaviour.launches)
        self.when_launched = overriding(Behaviour.when_launched)
        self.before_travel = overriding(Behaviour.before_travel)
        self.rise_m = overriding(Behaviour.rise_m)
        self.on_the_ground = overriding(Behaviour.on_the_ground)
        self.when_blocked = overriding(Behaviour.when_blocked)
