"""The points in a tick at which an ability may act."""

from gymgen.character.profile.schema import Profile
from gymgen.checks.playtest.physics import RapierBody, World
from gymgen.checks.playtest.state import Input, State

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
        self.profile, self.bodies, self.tick_s = profile, bodies, 1 / profile.tick_rate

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
