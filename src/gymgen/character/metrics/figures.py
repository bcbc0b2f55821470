"""The figures that need no grid: the textbook's, the bounds, and the settings to match in the engine."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from gymgen.character.metrics.metric import Metric, figure
from gymgen.character.motion import walking
from gymgen.character.motion.controllers import named_controller
from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import ObstacleKind, measure_of

# How late in the tick each integrator takes the velocity that it moves by.
VELOCITY_LEAD = {"any": 1.0, "gravity-first": 1.0, "midpoint": 0.5, "move-first": 0.0}
MAX_LEDGE_RADII = 0.25


def textbook(mover: Mover) -> Iterator[Metric]:
    profile = mover.profile
    arc = mover.arc
    row = partial(figure, group="Textbook")
    air_s = arc.air_time_s()
    cut = arc._replace(gravity_mps2=arc.gravity_mps2 * profile.jump_cut_gravity_multiplier, hold_s=0)
    apex_m = arc.ticked_height_m(tick_s=1 / profile.tick_rate, lead=VELOCITY_LEAD[profile.integrator])
    integrator = "the lowest of the integrators" if profile.integrator == "any" else profile.integrator
    rows = [
        row("air_time", value=air_s, rule="time to apex + time to fall", kind="time"),
        *(
            row(f"jump_distance_{gait}", value=speed and speed * air_s, rule=f"{gait} speed x air time")
            for gait, speed in (
                ("walk", profile.walk_speed),
                ("run", profile.run_speed),
                ("sprint", profile.sprint_speed),
            )
        ),
        row(
            "jump_distance_run_down_1m",
            value=profile.run_speed * arc.air_time_s(landing_m=-1),
            rule="at a run, landing 1 m lower",
        ),
        row(
            "max_ledge", value=max(0, arc.height_m - MAX_LEDGE_RADII * profile.radius), rule="jump height - radius / 4"
        ),
        row("apex", value=apex_m, rule=f"at {profile.tick_rate:.4g} ticks a second, {integrator}"),
        row("short_hop_height", value=cut.height_m, rule="jump released at once"),
        row("short_hop_distance", value=profile.run_speed * cut.air_time_s(), rule="the same, at a run"),
    ]
    yield from rows if mover.can_jump else (replace(metric, value=None, raw=None) for metric in rows)
    yield row("run_up", value=mover.run_up_m, rule="from standing to top speed")
    yield row("stopping_distance", value=mover.stopping_m, rule="from top speed to standing")


_BOUND_RULES: dict[ObstacleKind, tuple[str, str]] = {
    "gap": ("cleared by every controller, at the best speed", "no controller clears more"),
    "ledge": ("climbed by every controller", "no controller climbs more: apex + step + radius"),
    "step": ("walked up by every controller", "no controller walks up more: step + radius"),
    "slope": ("walked up by every controller", "no controller walks up a steeper one"),
    "door": ("every controller fits through", "none fits through less"),
    "ceiling": ("every controller walks under", "none walks under less"),
}


def _was_played(mover: Mover, kind: str) -> bool:
    limits = mover.profile.limits
    return bool(limits.jumps if kind in ("gap", "ledge") else limits.of(kind))


def _as_named(rule: str, mover: Mover, kind: ObstacleKind) -> str:
    if _was_played(mover, kind):
        return "found by playing your game"
    if kind not in ("gap", "ledge", "step") or not named_controller(mover.profile):
        return rule
    return f"fitted to {mover.profile.controller}"


def bounds(mover: Mover) -> Iterator[Metric]:
    for kind, rules in _BOUND_RULES.items():
        band = mover.band(kind)
        is_measured = mover.measurement(kind) is not None
        if is_measured:
            rules = ("measured in your engine", "just past what you measured")
        sure = band.sure
        if kind == "gap" and not is_measured:
            sure = max(map(mover.jumps.gap_sure_m, mover.techniques))
        for side, value, rule in zip(("sure", "never"), (sure, band.never), rules, strict=True):
            metric = figure(f"{kind}_{side}", "Bounds", value, _as_named(rule, mover, kind), measure_of(kind))
            if math.isinf(value):
                metric = figure(metric.id, "Bounds", None, "one wall can be climbed without end")
            yield replace(metric, measured=is_measured or _was_played(mover, kind))
    yield figure("gap_playable", "Bounds", mover.band("gap").sure, "the widest sure gap that leaves time to press jump")
    run_m = mover.reach_m("gap", mover.techniques[0])
    rule = _as_named("cleared by every controller, with a plain jump at a run", mover, "gap")
    yield figure("gap_sure_run", "Bounds", run_m, rule)
    crouch = mover.crouch_band
    yield figure("crouch_sure", "Bounds", crouch.sure if crouch else None, "every controller crouches under")
    yield figure("crouch_never", "Bounds", crouch.never if crouch else None, "none crouches under less")


def ladder_clearances(sizes: Iterable[Metric]) -> Iterator[Metric]:
    """Yields the room to leave round a ladder, from the design sizes. A climber needs what a door gives."""
    metres = {row.id: row.value for row in sizes}
    row = partial(figure, group="Ladders")
    yield row(
        "ladder_clearance", value=metres["door_width"], rule="before the rungs, and across a hatch: a door's width"
    )
    yield row("ladder_headroom", value=metres["door_height"], rule="over the floor at its top: a door's height")


def engine_settings(mover: Mover) -> Iterator[Metric]:
    profile = mover.profile
    row = partial(figure, group="Engine settings")
    yield row("controller_height", value=profile.height, rule="Unity: Height. Godot: CapsuleShape3D height")
    yield row("controller_half_height", value=profile.height / 2, rule="Unreal: Capsule Half Height. Unity: Center Y")
    yield row("controller_radius", value=profile.radius, rule="of the controller and of any capsule collider")
    yield row("controller_skin", value=profile.skin, rule="Unity: Skin Width. Godot: safe_margin")
    yield row("controller_step", value=profile.step_height, rule="Unity: Step Offset. Unreal: Max Step Height")
    yield row(
        "controller_slope",
        value=profile.max_slope,
        rule="Unity: Slope Limit. Unreal: Walkable Floor Angle. Godot: floor_max_angle",
        kind="angle",
    )
    yield row("agent_height", value=profile.height, rule="navigation agent: the body's height")
    yield row("agent_radius", value=profile.radius, rule="navigation agent: the body's radius")
    yield row("agent_climb", value=profile.step_height, rule="navigation agent: the step height")
    slope = math.floor(max(mover.band("slope").sure, 0))
    yield row("agent_slope", value=slope, rule="navigation agent: the steepest sure slope", kind="angle")
    yield row("agent_cell", value=walking.nav_cell_m(profile), rule="navigation voxel size: a coarser one seals doors")
