"""A resolved profile, in metres, seconds and degrees. Field names are the keys of the file."""

from fractions import Fraction
from functools import cached_property
from typing import Annotated, Literal, get_args

from pydantic import Field

from gymgen.character.profile.fields import Choice, Colour, Count, Name, Names, Quantity, Switch, Table, TurnRate
from gymgen.character.profile.played import Limits, NamedControls
from gymgen.core.units import Units

Shape = Literal["capsule", "cylinder", "box"]
ControllerName = Literal["any", "godot", "physx"]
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


KitLength = Annotated[float | None, KIT_LENGTH]
KitAngle = Annotated[float | None, Quantity("angle", 2, 89)]
RulerLength = Annotated[float | None, Quantity("length", 0.005, 200)]
Srgb = Annotated[str | None, Colour()]


class KitSettings(Table):
    """Design sizes that the studio fixes, whatever the character. Each is worked out where it is left unset."""

    module: KitLength = None
    """The side of a floor tile."""
    storey: KitLength = None
    """From one floor to the next."""
    wall_thickness: KitLength = None
    """Of every wall."""
    floor_thickness: KitLength = None
    """Of every floor."""
    ceiling_height: KitLength = None
    """From a floor to the underside of the next."""
    half_storey: KitLength = None
    """The rise of half stairs, and of ramps."""
    door_width: KitLength = None
    """Clear."""
    door_height: KitLength = None
    """Clear."""
    corridor_tight: KitLength = None
    """The narrow corridor."""
    corridor_width: KitLength = None
    """The usual corridor."""
    corridor_wide: KitLength = None
    """The wide corridor."""
    crouch_ceiling: KitLength = None
    """Of the crouch tunnel."""
    jump_headroom: KitLength = None
    """A ceiling that a jump does not touch."""
    stair_width: KitLength = None
    """Of stairs, ramps and blocks."""
    riser: KitLength = None
    """Of a step of the stairs."""
    riser_limit: KitLength = None
    """The highest riser that any flight may have."""
    tread: KitLength = None
    """Of a step of the stairs."""
    cover_half: KitLength = None
    """Hides a crouched body."""
    cover_full: KitLength = None
    """Hides a standing body."""
    railing_height: KitLength = None
    """Of a railing."""
    approach: KitLength = None
    """The run-up before a gap."""
    body_width: KitLength = None
    """Sizes beams and cover."""
    pit_length: Annotated[float | None, Quantity("length", 0.01, 2000)] = None
    """Of every pit piece."""
    pit_depth: KitLength = None
    """Of every pit piece."""
    gap_comfortable: KitLength = None
    """The kit's comfortable gap."""
    gap_challenging: KitLength = None
    """The kit's challenging gap."""
    gap_impossible: KitLength = None
    """The kit's impossible gap."""
    ledge_comfortable: KitLength = None
    """The kit's comfortable ledge."""
    ledge_challenging: KitLength = None
    """The kit's challenging ledge."""
    ledge_impossible: KitLength = None
    """The kit's impossible ledge."""
    step_comfortable: KitLength = None
    """The kit's comfortable step."""
    step_challenging: KitLength = None
    """The kit's challenging step."""
    step_impossible: KitLength = None
    """The kit's impossible step."""
    slope_comfortable: KitAngle = None
    """The kit's comfortable slope."""
    slope_challenging: KitAngle = None
    """The kit's challenging slope."""
    slope_impossible: KitAngle = None
    """The kit's impossible slope."""
    locked: Annotated[bool, Switch()] = False
    """Every build keeps the kit that its folder has."""

    @property
    def sizes(self) -> dict[str, float]:
        """Those that are typed, by their metrics' ids."""
        return {id: value for id, value in self if value is not None and id != "locked"}


class OwnSize(Table):
    """One size of a studio's own piece."""

    id: str
    """Its name."""
    value: float
    """In metres or degrees, or a count."""


class OwnPiece(Table):
    """A piece of the kit at other sizes, under an id of its own."""

    id: str
    """Its id, and the name of its files."""
    source: Annotated[str, Field(alias="from")]
    """The piece that it is made like."""
    sizes: tuple[OwnSize, ...] = ()
    """Those that differ."""


class Ruler(Table):
    """A row of lanes at evenly spaced sizes. What is unset suits the character."""

    start: Annotated[RulerLength, Field(alias="from")] = None
    """The least size."""
    to: RulerLength = None
    """The greatest size."""
    step: RulerLength = None
    """From one lane to the next."""


class GymSettings(Table):
    """What the gym holds."""

    stations: Annotated[tuple[str, ...] | None, Names(most=64)] = None
    """Those to build, beside the hub. Null for all."""
    gap_ruler: Ruler = Ruler.model_construct()
    """The gaps of the gap ruler."""
    block_ruler: Ruler = Ruler.model_construct()
    """The heights of the ruler blocks."""


class Colors(Table):
    """The colour of each material, as #rrggbb. Null keeps gymgen's own."""

    floor: Srgb = None
    """Of floors."""
    wall: Srgb = None
    """Of walls, and most other pieces."""
    pit: Srgb = None
    """Of the gym's pit."""
    comfortable: Srgb = None
    """Of that tier."""
    challenging: Srgb = None
    """Of that tier."""
    uncertain: Srgb = None
    """Of that tier."""
    impossible: Srgb = None
    """Of that tier."""
    lettering: Srgb = None
    """Of labels."""
    prop: Srgb = None
    """Of the showroom's name plates."""
    mannequin: Srgb = None
    """Of mannequins, arcs and booms."""
    axis_x: Srgb = None
    """Of the hub's arrow."""
    axis_y: Srgb = None
    """Of the hub's arrow."""
    axis_z: Srgb = None
    """Of the hub's arrow."""


class Camera(Table):
    """A third-person camera on a boom."""

    distance: Annotated[float | None, Quantity("length", 0.05, 50)] = None
    """The boom's length. Null for no such camera."""
    height: Annotated[float | None, Quantity("length", 0, 30)] = None
    """Of the boom's pivot above the feet. Null for eye height."""
    pitch: Annotated[float, Quantity("angle", 0, 89, either_sign=True)] = 20
    """How far it must be able to look down in a room."""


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


class Dash(Table):
    """Level motion at `speed` for `time`, and then the ordinary speed again. A jump ends it."""

    speed: Annotated[float, Quantity("speed", 0.05, 300)]
    """While it lasts."""
    time: Annotated[float, Quantity("time", 0.01, 5)]
    """How long it lasts."""
    gravity: Annotated[bool, Switch()] = False
    """Without it, vertical speed is zero during a dash, and starts from zero after."""
    air: Annotated[int, Count(8)] = 1
    """How many may act off the ground between landings, counting one that runs off an edge."""


class Glide(Table):
    """Falling is capped while it is held."""

    fall_speed: Annotated[float, Quantity("speed", 0.1, 50, either_sign=True)]
    """The fastest fall."""
    speed: Annotated[float | None, SPEED] = None
    """Forward. Null for the same as in the air."""


class WallJump(Table):
    """A launch from a wall."""

    up: Annotated[float, LAUNCH]
    """Its upward speed."""
    out: Annotated[float, SPEED]
    """Its speed along the wall's normal."""
    count: Annotated[int | None, Count(100, low=1)] = None
    """How many between landings. Null for no limit."""
    same_wall: Annotated[bool, Switch()] = True
    """One wall may be used twice in a row."""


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
    jump_hold_time: Annotated[float, Quantity("time", 0, 2)] = 0
    """While jump is held, up to this long, the launch speed is kept and gravity waits."""
    terminal_fall_speed: Annotated[float | None, Quantity("speed", 0.5, 300, either_sign=True, usual=(2, 300))] = None
    """The fastest fall."""
    fall_limit: Annotated[float | None, Quantity("length", 0.05, 10_000)] = None
    """The highest drop that it survives. Null for any."""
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

    dash: Dash | None = None
    """A burst of speed."""
    glide: Glide | None = None
    """A slowed fall."""
    wall_jump: WallJump | None = None
    """A launch from a wall."""
    unmodelled: Annotated[tuple[str, ...], Names(most=32)] = ()
    """Ways of moving that no label allows for."""
    controller: Annotated[ControllerName, Choice(get_args(ControllerName))] = "any"
    """The one controller whose bounds are used."""
    tick_rate: Annotated[float, TICK_RATE] = 60
    """Movement updates a second."""
    integrator: Annotated[Integrator, Choice(get_args(Integrator))] = "any"
    """When in a tick gravity is applied."""

    kit: KitSettings = KitSettings.model_construct()
    """Sizes that the studio fixes."""
    pieces: tuple[OwnPiece, ...] = ()
    """The studio's own pieces."""
    gym: GymSettings = GymSettings.model_construct()
    """What the gym holds."""
    colors: Colors = Colors.model_construct()
    """The colours of the materials."""
    camera: Camera = Camera.model_construct()
    """A third-person boom."""
    rules: Rules = Rules.model_construct()
    """Margins and ratios."""
    measured: Measured = Measured.model_construct()
    """Limits that a person found by playing."""
    controls: NamedControls = NamedControls.model_construct()
    """How gymgen plays the game."""
    limits: Limits = Limits.model_construct()
    """Limits that gymgen found by playing it."""

    @property
    def gaits(self) -> dict[str, float]:
        """The speed of each that it has, slowest first."""
        speeds = {"walk": self.walk_speed, "run": self.run_speed, "sprint": self.sprint_speed}
        return {gait: speed_mps for gait, speed_mps in speeds.items() if speed_mps}

    @cached_property
    def notation(self) -> Units:
        """How this profile's author writes and reads numbers."""
        return Units(self.unit, tuple((own.name, exact(own.size)) for own in self.units), exact(self.tick_rate))


def exact(value: float) -> Fraction:
    """The ratio that a float was made from. Every typed length has a small denominator, so none is lost."""
    return Fraction(value).limit_denominator(10**8)
