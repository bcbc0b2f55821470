"""A resolved profile, in metres, seconds and degrees. Field names are the keys of the file."""

from fractions import Fraction
from functools import cached_property
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, ConfigDict

from gymgen.character.profile.fields import Choice, Count, Name, Quantity, Switch, TurnRate
from gymgen.core.units import Units

Shape = Literal["capsule", "cylinder", "box"]
Integrator = Literal["any", "gravity-first", "midpoint", "move-first"]

EARTH_GRAVITY_MPS2 = 9.81  # What a character with no jump falls under.

# The ranges are far wider than real games need. Their job is to catch a wrong unit.
GRID = Quantity("length", 0.001, 100)
TICK_RATE = Quantity("rate", 10, 1000)
OWN_UNIT = Quantity("length", 1e-5, 100)
SPEED = Quantity("speed", 0.05, 80, usual=(0.3, 40))
LAUNCH = Quantity("speed", 0.1, 80, usual=(1, 50))
LENGTH = Quantity("length", 0, 30)
KIT_LENGTH = Quantity("length", 0.001, 100)
DELAY = Quantity("time", 0, 1)
SHARE = Quantity("ratio", 0.1, 0.9)
MULTIPLE = Quantity("ratio", 1.1, 10)
JUMP = {
    "jump_height": Quantity("length", 0.02, 50, usual=(0.1, 15)),
    "time_to_apex": Quantity("time", 0.05, 10),
    "jump_velocity": LAUNCH,
    "gravity": Quantity("acceleration", 0.1, 500, either_sign=True, usual=(2, 150)),
}


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class KitSettings(Table):
    """Sizes that the studio fixes, whatever the character. Each is worked out where it is left unset."""

    module: Annotated[float | None, KIT_LENGTH] = None
    """The side of a floor tile."""
    storey: Annotated[float | None, KIT_LENGTH] = None
    """From one floor to the next."""
    wall_thickness: Annotated[float | None, KIT_LENGTH] = None
    """Of every wall."""


class Rules(Table):
    """Margins and ratios. `docs/profiles.md` gives the basis of each default."""

    gap_comfort: Annotated[float, SHARE] = 0.65
    """A comfortable gap's share of the sure one at a run."""
    ledge_comfort: Annotated[float, SHARE] = 0.8
    """A comfortable ledge's share of the sure one."""
    step_comfort: Annotated[float, SHARE] = 0.75
    """A comfortable step's share of the sure one."""
    jump_window: Annotated[float, Quantity("time", 0.2, 1)] = 0.2
    """The least time to press jump at a comfortable gap."""
    comfortable_slope: Annotated[float | None, Quantity("angle", 1, 89)] = None
    """The steepest ramp on a main route."""
    stair_pitch: Annotated[float, Quantity("angle", 10, 60)] = 35
    """The steepest stairs."""
    door_width_ratio: Annotated[float, MULTIPLE] = 1.5
    """A door, in body widths."""
    door_height_ratio: Annotated[float, MULTIPLE] = 1.17
    """A door, in body heights."""
    corridor_width_ratio: Annotated[float, MULTIPLE] = 3
    """A corridor, in body widths."""
    ceiling_height_ratio: Annotated[float, MULTIPLE] = 1.5
    """A room, in body heights."""
    cover_ratio: Annotated[float, Quantity("ratio", 1, 2)] = 1.1
    """Cover, in heights of the body behind it."""
    camera_clearance: Annotated[float, LENGTH] = 0
    """Added to every opening and ceiling."""
    nav_cell: Annotated[float | None, Quantity("length", 0.005, 2)] = None
    """The navigation bake's voxel."""
    measured_margin: Annotated[float, Quantity("ratio", 0.001, 0.5)] = 0.08
    """How far past a measured limit a barrier is, as a share."""
    world_size: Annotated[float | None, Quantity("length", 1, 1e7)] = None
    """The length at which the engine's world ends."""


class Measured(Table):
    """Limits that a designer found by playing the gym in their own engine."""

    gap: Annotated[float | None, Quantity("length", 0.01, 150)] = None
    """The widest level gap cleared."""
    ledge: Annotated[float | None, Quantity("length", 0.01, 50)] = None
    """The highest ledge climbed."""
    step: Annotated[float | None, Quantity("length", 0, 10)] = None
    """The highest step walked up."""
    slope: Annotated[float | None, Quantity("angle", 1, 89)] = None
    """The steepest slope walked up."""
    door: Annotated[float | None, Quantity("length", 0.01, 30)] = None
    """The narrowest door passed."""
    ceiling: Annotated[float | None, Quantity("length", 0.01, 40)] = None
    """The lowest ceiling walked under."""


class Move(Table):
    """A second way to leave the ground, such as a dodge. What it leaves unset is as in the plain jump."""

    name: Annotated[str, Name()]
    """What it is called."""
    speed: Annotated[float | None, SPEED] = None
    """Along the ground, until landing."""
    jump_velocity: Annotated[float | None, Quantity("speed", 0, 80)] = None
    """Upward, at take-off."""


class OwnUnit(Table):
    name: str
    """What it is called."""
    size: Annotated[float, OWN_UNIT]
    """In metres."""


class Profile(Table):
    """How one character moves. Make one with `gymgen.load_profile`."""

    name: Annotated[str, Name()]
    """What it is called."""
    extends: None = None
    """Always null, since it has been applied."""
    unit: str = "m"
    """The unit in which its author reads lengths."""
    units: tuple[OwnUnit, ...] = ()
    """Its author's own units."""
    grid: Annotated[float, GRID] = 0.25
    """What every piece snaps to."""

    shape: Annotated[Shape, Choice(get_args(Shape))] = "capsule"
    """Of the controller."""
    height: Annotated[float, Quantity("length", 0.1, 20, usual=(0.2, 12))]
    """Of the controller, standing."""
    radius: Annotated[float, Quantity("length", 0.02, 10, usual=(0.05, 5))]
    """Half the controller's width."""
    crouch_height: Annotated[float | None, Quantity("length", 0.05, 20)] = None
    """Null if it cannot crouch."""
    skin: Annotated[float, Quantity("length", 0, 0.5)] = 0.02
    """The controller's contact offset."""
    step_height: Annotated[float, Quantity("length", 0, 10)] = 0
    """The controller's step-up."""
    air_step: Annotated[bool, Switch()] = True
    """It also steps up in mid-air."""
    max_slope: Annotated[float, Quantity("angle", 0, 89)] = 45
    """The controller's slope limit."""

    walk_speed: Annotated[float | None, SPEED] = None
    """The slow gait."""
    run_speed: Annotated[float, SPEED]
    """The ordinary gait."""
    sprint_speed: Annotated[float | None, SPEED] = None
    """The fast gait."""
    crouch_speed: Annotated[float | None, SPEED] = None
    """While crouched."""
    speed_boost: Annotated[float | None, Quantity("ratio", 1, 10)] = None
    """The largest power-up, as a multiplier."""
    accel_time: Annotated[float, Quantity("time", 0, 10)] = 0
    """From standing to a run."""
    decel_time: Annotated[float, Quantity("time", 0, 10)] = 0
    """From a run to standing."""
    turn_speed: Annotated[float | None, TurnRate("angle", 1, 100_000)] = None
    """Degrees a second."""

    jump_height: Annotated[float | None, JUMP["jump_height"]] = None
    """Of the feet, by the textbook."""
    time_to_apex: Annotated[float | None, JUMP["time_to_apex"]] = None
    """From take-off."""
    jump_velocity: Annotated[float | None, JUMP["jump_velocity"]] = None
    """Upward, at take-off."""
    gravity: Annotated[float | None, JUMP["gravity"]] = None
    """On the way up."""
    fall_gravity_multiplier: Annotated[float, Quantity("ratio", 0.1, 10)] = 1
    """On the way down."""
    jump_cut_gravity_multiplier: Annotated[float, Quantity("ratio", 1, 20)] = 1
    """On the way up, once jump is released."""
    terminal_fall_speed: Annotated[float | None, Quantity("speed", 0.5, 300, either_sign=True, usual=(2, 300))] = None
    """The fastest fall."""
    air_speed: Annotated[float | None, SPEED] = None
    """Where the air has its own top speed."""
    air_control: Annotated[float, Quantity("ratio", 0, 1)] = 1
    """0 is none, and 1 is as on the ground."""
    coyote_time: Annotated[float, DELAY] = 0
    """How long after an edge a jump still works."""
    jump_buffer_time: Annotated[float, DELAY] = 0
    """How long before landing a press is remembered."""

    mantle_reach: Annotated[float | None, Quantity("length", 0, 20)] = None
    """How far above the feet a ledge can be grabbed."""
    air_jumps: Annotated[int, Count(8)] = 0
    """1 for a double jump."""
    air_jump_velocity: Annotated[float | None, LAUNCH] = None
    """Where it differs from the first jump's."""
    crouch_lift: Annotated[float | None, Quantity("length", 0, 10)] = None
    """How far a mid-air crouch raises the feet."""
    moves: tuple[Move, ...] = ()
    """Other ways to leave the ground."""

    tick_rate: Annotated[float, TICK_RATE] = 60
    """Movement updates a second."""
    integrator: Annotated[Integrator, Choice(get_args(Integrator))] = "any"
    """When in a tick gravity is applied."""

    kit: KitSettings = KitSettings.model_construct()
    """Sizes that the studio fixes."""
    rules: Rules = Rules.model_construct()
    """Margins and ratios."""
    measured: Measured = Measured.model_construct()
    """Limits found by playing."""

    @cached_property
    def notation(self) -> Units:
        """How this profile's author writes and reads numbers."""
        return Units(self.unit, tuple((own.name, exact(own.size)) for own in self.units), exact(self.tick_rate))


def exact(value: float) -> Fraction:
    """The ratio that a float was made from. Every typed length has a small denominator, so none is lost."""
    return Fraction(value).limit_denominator(10**8)
