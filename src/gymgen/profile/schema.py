"""A resolved profile, in metres, seconds and degrees. Field names are the keys of the file."""

from fractions import Fraction
from functools import cached_property
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, ConfigDict

from gymgen.core.units import Units
from gymgen.profile.fields import Choice, Count, Name, Quantity, Switch, TurnRate

Shape = Literal["capsule", "cylinder", "box"]
Integrator = Literal["any", "gravity-first", "midpoint", "move-first"]

# The ranges are far wider than real games need. Their job is to catch a wrong unit.
GRID = Quantity("length", 0.001, 100)
TICK_RATE = Quantity("rate", 10, 1000)
OWN_UNIT = Quantity("length", 1e-5, 100)
SPEED = Quantity("speed", 0.05, 80)
LAUNCH = Quantity("speed", 0.1, 80)
LENGTH = Quantity("length", 0, 30)
KIT_LENGTH = Quantity("length", 0.001, 100)
DELAY = Quantity("time", 0, 1)
SHARE = Quantity("ratio", 0.1, 0.9)
MULTIPLE = Quantity("ratio", 1.1, 10)
JUMP = {
    "jump_height": Quantity("length", 0.02, 50),
    "time_to_apex": Quantity("time", 0.05, 10),
    "jump_velocity": LAUNCH,
    "gravity": Quantity("acceleration", 0.1, 500, either_sign=True),
}


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Kit(Table):
    """Sizes that the studio fixes, whatever the character. Each is worked out where it is left unset."""

    module: Annotated[float | None, KIT_LENGTH] = None
    storey: Annotated[float | None, KIT_LENGTH] = None
    wall_thickness: Annotated[float | None, KIT_LENGTH] = None


class Rules(Table):
    """Margins and ratios. `docs/profiles.md` gives the basis of each default."""

    gap_comfort: Annotated[float, SHARE] = 0.65
    ledge_comfort: Annotated[float, SHARE] = 0.8
    step_comfort: Annotated[float, SHARE] = 0.75
    jump_window: Annotated[float, Quantity("time", 0.2, 1)] = 0.2
    comfortable_slope: Annotated[float | None, Quantity("angle", 1, 89)] = None
    stair_pitch: Annotated[float, Quantity("angle", 10, 60)] = 35
    door_width_ratio: Annotated[float, MULTIPLE] = 1.5
    door_height_ratio: Annotated[float, MULTIPLE] = 1.17
    corridor_width_ratio: Annotated[float, MULTIPLE] = 3
    ceiling_height_ratio: Annotated[float, MULTIPLE] = 1.5
    cover_ratio: Annotated[float, Quantity("ratio", 1, 2)] = 1.1
    camera_clearance: Annotated[float, LENGTH] = 0
    nav_cell: Annotated[float | None, Quantity("length", 0.005, 2)] = None
    measured_margin: Annotated[float, Quantity("ratio", 0.001, 0.5)] = 0.08
    world_size: Annotated[float | None, Quantity("length", 1, 1e7)] = None


class Measured(Table):
    """Limits that a designer found by playing the gym in their own engine."""

    gap: Annotated[float | None, Quantity("length", 0.01, 150)] = None
    ledge: Annotated[float | None, Quantity("length", 0.01, 50)] = None
    step: Annotated[float | None, Quantity("length", 0, 10)] = None
    slope: Annotated[float | None, Quantity("angle", 1, 89)] = None
    door: Annotated[float | None, Quantity("length", 0.01, 30)] = None
    ceiling: Annotated[float | None, Quantity("length", 0.01, 40)] = None


class Move(Table):
    """A second way to leave the ground, such as a dodge. What it leaves unset is as in the plain jump."""

    name: Annotated[str, Name()]
    speed: Annotated[float | None, SPEED] = None
    jump_velocity: Annotated[float | None, Quantity("speed", 0, 80)] = None


class OwnUnit(Table):
    name: str
    size: Annotated[float, OWN_UNIT]


class Profile(Table):
    """How one character moves. Make one with `gymgen.load_profile`."""

    name: Annotated[str, Name()]
    extends: None = None  # Already applied.
    unit: str = "m"
    units: tuple[OwnUnit, ...] = ()
    grid: Annotated[float, GRID] = 0.25

    shape: Annotated[Shape, Choice(get_args(Shape))] = "capsule"
    height: Annotated[float, Quantity("length", 0.1, 20)]
    radius: Annotated[float, Quantity("length", 0.02, 10)]
    crouch_height: Annotated[float | None, Quantity("length", 0.05, 20)] = None
    skin: Annotated[float, Quantity("length", 0, 0.5)] = 0.02
    step_height: Annotated[float, Quantity("length", 0, 10)] = 0
    air_step: Annotated[bool, Switch()] = True
    max_slope: Annotated[float, Quantity("angle", 0, 89)] = 45

    walk_speed: Annotated[float | None, SPEED] = None
    run_speed: Annotated[float, SPEED]
    sprint_speed: Annotated[float | None, SPEED] = None
    crouch_speed: Annotated[float | None, SPEED] = None
    speed_boost: Annotated[float | None, Quantity("ratio", 1, 10)] = None
    accel_time: Annotated[float, Quantity("time", 0, 10)] = 0
    decel_time: Annotated[float, Quantity("time", 0, 10)] = 0
    turn_speed: Annotated[float | None, TurnRate("angle", 1, 100_000)] = None

    jump_height: Annotated[float | None, JUMP["jump_height"]] = None
    time_to_apex: Annotated[float | None, JUMP["time_to_apex"]] = None
    jump_velocity: Annotated[float | None, JUMP["jump_velocity"]] = None
    gravity: Annotated[float | None, JUMP["gravity"]] = None
    fall_gravity_multiplier: Annotated[float, Quantity("ratio", 0.1, 10)] = 1
    jump_cut_gravity_multiplier: Annotated[float, Quantity("ratio", 1, 20)] = 1
    terminal_fall_speed: Annotated[float | None, Quantity("speed", 0.5, 300, either_sign=True)] = None
    air_speed: Annotated[float | None, SPEED] = None
    air_control: Annotated[float, Quantity("ratio", 0, 1)] = 1
    coyote_time: Annotated[float, DELAY] = 0
    jump_buffer_time: Annotated[float, DELAY] = 0

    mantle_reach: Annotated[float | None, Quantity("length", 0, 20)] = None
    air_jumps: Annotated[int, Count(8)] = 0
    air_jump_velocity: Annotated[float | None, LAUNCH] = None
    crouch_lift: Annotated[float | None, Quantity("length", 0, 10)] = None
    moves: tuple[Move, ...] = ()

    tick_rate: Annotated[float, TICK_RATE] = 60
    integrator: Annotated[Integrator, Choice(get_args(Integrator))] = "any"

    kit: Kit = Kit.model_construct()
    rules: Rules = Rules.model_construct()
    measured: Measured = Measured.model_construct()

    @cached_property
    def notation(self) -> Units:
        """How this profile's author writes and reads numbers."""
        return Units(self.unit, tuple((own.name, exact(own.size)) for own in self.units), exact(self.tick_rate))


def exact(value: float) -> Fraction:
    """The ratio that a float was made from. Every typed length has a small denominator, so none is lost."""
    return Fraction(value).limit_denominator(10**8)
