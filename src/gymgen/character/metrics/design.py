"""The design rules: from what a cast can do to the sizes that a level is built with."""

import math
from collections.abc import Iterator
from dataclasses import replace

from gymgen.character.metrics.cast import Cast, shared
from gymgen.character.metrics.metric import Metric
from gymgen.character.metrics.snapping import Snapper, TooCoarse, tier_size
from gymgen.character.metrics.storeys import storey_and_riser
from gymgen.character.motion.tiers import Band, ObstacleKind, Tier
from gymgen.character.motion.walking import body_width_m
from gymgen.core.errors import refusal
from gymgen.core.grid import Grid, is_base_2

# In body heights, so that they suit a mouse and a giant. Each is the usual figure for a 1.8 m human.
SMALLEST_OBSTACLE = 1 / 40  # Below this a step or gap is not worth building.
IDEAL_RISER = 0.1
HIGHEST_RISER = 0.15
WALL_THICKNESS = 0.125
SMALLEST_MODULE = 2
RAILING = 0.55
CROUCHED = 0.55  # For cover, where the character has no crouch of its own.
EYE = 0.9
HEAD_CLEARANCE_M = 0.6
WIDE_CORRIDOR = 1.5  # Times the standard one.
APPROACH_S = 0.35  # Time at top speed in which to line up a jump.
GENTLEST_RAMP_DEG = 8.0  # Any gentler and a ramp is longer than the gym.
STEEPEST_RAMP_DEG = 87.0
BARRIER_RAMP_MARGIN_DEG = 2.0


def _tier_sizes(snap: Snapper, cast: Cast, kind: ObstacleKind, band: Band | None, comfort: str, reason: str) -> None:
    rules: dict[Tier, str] = {"comfortable": comfort, "challenging": f"{kind}_sure"}
    smallest_m = SMALLEST_OBSTACLE * cast.lead.profile.height
    for tier, rule in rules.items():
        if band and (band.comfortable if tier == "comfortable" else band.sure) >= smallest_m:
            if snap.is_last_resort and not tier_size(snap.grid, band, tier):
                snap.leave_out(f"{kind}_{tier}")
            else:
                snap.in_tier(f"{kind}_{tier}", band, tier, rule, wants_grid=kind != "step")
        else:
            snap.absent(f"{kind}_{tier}", reason)
    if kind == "gap" and not band:
        snap.absent("gap_impossible", reason)
    else:
        snap.in_tier(
            f"{kind}_impossible", cast.band(kind), "impossible", f"beyond {kind}_never", wants_grid=kind != "step"
        )


def _obstacles(snap: Snapper, cast: Cast) -> None:
    rules, jumpers = cast.lead.profile.rules, cast.jumpers
    window = f"{rules.jump_window * 1000:g} ms to press jump"
    no_jump = "the jump is too short" if jumpers else "the character cannot jump"
    gap_rule = f"{rules.gap_comfort:g} x gap_sure_run, and {window}"
    _tier_sizes(snap, cast, "gap", jumpers.band("gap") if jumpers else None, gap_rule, no_jump)
    ledge_rule = f"{rules.ledge_comfort:g} x a plain jump's sure ledge"
    _tier_sizes(snap, cast, "ledge", jumpers.band("ledge") if jumpers else None, ledge_rule, no_jump)
    _tier_sizes(snap, cast, "step", cast.band("step"), f"{rules.step_comfort:g} x step_sure", "there is no step-up")

    slope = cast.band("slope")
    barrier = slope.never + BARRIER_RAMP_MARGIN_DEG
    snap.angle("slope_comfortable", max(slope.comfortable, GENTLEST_RAMP_DEG), "the steepest ramp on a main route")
    snap.angle("slope_challenging", max(slope.sure, GENTLEST_RAMP_DEG), "slope_sure")
    snap.angle(
        "slope_impossible",
        max(barrier, GENTLEST_RAMP_DEG) if barrier < STEEPEST_RAMP_DEG else None,
        "beyond slope_never",
    )

    width_m = cast.most(body_width_m)
    snap.record(
        "body_width", snap.grid.at_least(width_m, 2), width_m, "2 x (radius + skin), rounded up", wants_grid=False
    )
    # Long enough to take off from far back, too: with no air control, that is how to land on a low block.
    approach_m = width_m + max(
        mover.run_up_m + max(APPROACH_S * mover.top_speed_mps, 0.75 * mover.profile.run_speed * mover.arc.air_time_s())
        for mover in cast
    )
    snap.record("approach", snap.grid.at_least(approach_m), approach_m, "run_up + room to time a jump, rounded up")


def _openings(snap: Snapper, cast: Cast) -> tuple[int, int, int]:
    rules, grid = cast.lead.profile.rules, snap.grid
    camera = " + camera_clearance" if cast.most(lambda each: each.rules.camera_clearance) else ""
    door = snap.at_least(
        "door_width", cast.band("door").comfortable, f"{rules.door_width_ratio:g} x body width{camera}"
    )
    door_height = snap.at_least(
        "door_height", cast.band("ceiling").comfortable, f"{rules.door_height_ratio:g} x height{camera}"
    )
    tight_m = max(cast.band("corridor").comfortable, grid.metres(door + 1))
    snap.at_least("corridor_tight", tight_m, f"2 x body width{camera}, and wider than a door")
    usual_m = cast.most(lambda each: each.rules.corridor_width_ratio * body_width_m(each) + each.rules.camera_clearance)
    usual_m = max(usual_m, tight_m)
    corridor = snap.at_least("corridor_width", usual_m, f"{rules.corridor_width_ratio:g} x body width{camera}")
    wide_m = max(WIDE_CORRIDOR * usual_m, grid.metres(corridor + 1))
    wide = snap.at_least("corridor_wide", wide_m, f"{WIDE_CORRIDOR:g} x the standard corridor")
    stair_width = grid.whole(corridor, cells=2)
    snap.record("stair_width", stair_width, usual_m, "the corridor, up to an even number of cells")

    if any(mover.crouch_band for mover in cast):
        crouch = shared(mover.crouch_band for mover in cast if mover.crouch_band)
        # It must also stop a standing body, or it teaches nothing. Where crouching gains too little, it cannot.
        standing_m = max(mover.band("ceiling").never for mover in cast if mover.crouch_band)
        raw_m = min(crouch.comfortable, max(crouch.sure, standing_m - 2 * grid.fine_m))
        most_m = max(standing_m, raw_m + 2 * grid.fine_m)
        snap.at_least("crouch_ceiling", raw_m, "crouch height + head clearance", most_m=most_m)
    else:
        snap.absent("crouch_ceiling", "the character cannot crouch")
    if jumpers := cast.jumpers:
        snap.at_least("jump_headroom", max(mover.free_jump_ceiling_m for mover in jumpers), "height + jump + margin")
    else:
        snap.absent("jump_headroom", "the character cannot jump")
    return door_height, max(wide, stair_width), door


def _cover(snap: Snapper, cast: Cast) -> None:
    ratio, height_m = cast.lead.profile.rules.cover_ratio, cast.most(lambda each: each.height)
    half_m = ratio * cast.most(lambda each: each.crouch_height or CROUCHED * each.height)
    most_m = max(EYE * height_m, half_m + 2 * snap.grid.fine_m)
    snap.at_least("cover_half", half_m, f"{ratio:g} x crouched height", most_m=most_m)
    snap.at_least("cover_full", ratio * height_m, f"{ratio:g} x height")
    snap.at_least("railing_height", RAILING * height_m, f"{RAILING:g} x height")


def _fixed(cast: Cast, grid: Grid, key: str, *, step: int, least: int) -> int | None:
    """A size from `[kit]`, which is used exactly or not at all."""
    profile = cast.lead.profile
    size_m: float | None = getattr(profile.kit, key)
    if size_m is None:
        return None
    show, where = profile.notation.show, f"{profile.name}, kit.{key}"
    lowest = -(-least // step) * step
    if grid.counts(size_m) < least:
        raise refusal(where, f"{show(size_m)} is too small for this body", f"use {show(grid.metres(lowest))} or more")
    if not grid.holds(size_m, step):
        if step == 1:
            raise TooCoarse(f"kit.{key}", is_typed=True)
        what = f"{show(size_m)} is not a multiple of {show(grid.metres(step))}, as the grid needs"
        raise refusal(where, what, f"use {show(grid.metres(grid.at_least(size_m, step)))}, or another grid")
    return grid.at_least(size_m, step)


def _round_module(grid: Grid, least: int) -> int:
    """Quarters must be on the grid, and designers expect 4 m or 512 units rather than 3.6 m or 448."""
    quarters = grid.whole(least, cells=4) // (4 * grid.cell)
    if is_base_2(grid.size_m):
        power = 1 << (quarters - 1).bit_length()
        return 4 * grid.cell * (power * 3 // 4 if power >= 4 and power * 3 // 4 >= quarters else power)
    for round_m in (1, 0.5, 0.1):
        step = math.lcm(4 * grid.cell, grid.nearest(round_m, 1))
        if grid.holds(round_m, 1) and (module := -(-least // step) * step) <= 1.4 * least:
            return module
    return 4 * grid.cell * quarters


def _riser_limits(snap: Snapper, cast: Cast) -> Iterator[tuple[float, str]]:
    """Stairs collide as ramps, so where the grid cannot hold a riser below the step, a higher one will do."""
    height_m, step_m = cast.most(lambda each: each.height), cast.band("step").sure
    highest_m, rule = HIGHEST_RISER * height_m, f"at most {HIGHEST_RISER:g} x height"
    yield min(highest_m, step_m if step_m >= SMALLEST_OBSTACLE * height_m else math.inf), f"step_sure, and {rule}"
    if snap.is_last_resort:
        yield highest_m, f"{rule}; the grid cannot hold step_sure"


def _structure(snap: Snapper, cast: Cast, *, door_height: int, widest_opening: int) -> None:
    grid, rules, height_m = snap.grid, cast.lead.profile.rules, cast.most(lambda each: each.height)
    wall_m = cast.lead.profile.kit.wall_thickness or WALL_THICKNESS * height_m
    wall = _fixed(cast, grid, "wall_thickness", step=1, least=0) or grid.at_least(wall_m, 1)
    snap.record("wall_thickness", wall, wall_m, f"[kit], or {WALL_THICKNESS:g} x height, rounded up", wants_grid=False)

    least = widest_opening + 2 * wall
    module_m = max(grid.metres(least), SMALLEST_MODULE * height_m)
    module = _fixed(cast, grid, "module", step=4 * grid.cell, least=least) or _round_module(
        grid, grid.at_least(module_m, 1)
    )
    snap.record("module", module, module_m, "[kit], or a round size that holds the wide corridor")

    ceiling_m = cast.most(
        lambda each: (
            each.rules.camera_clearance
            + max(each.rules.ceiling_height_ratio * each.height, each.height + min(HEAD_CLEARANCE_M, each.height / 2))
        )
    )
    slab = grid.whole(wall) if grid.whole(wall) <= 3 * wall else wall
    fixed = _fixed(cast, grid, "storey", step=grid.cell, least=door_height + 1 + slab)
    lowest = fixed or grid.whole(max(grid.at_least(ceiling_m, 1), door_height + 1) + slab)
    for limit_m, limit_rule in _riser_limits(snap, cast):  # noqa: B007 - the one that fits is recorded below.
        limit, ideal_m = grid.at_most(limit_m, 1), min(IDEAL_RISER * height_m, limit_m)
        if found := storey_and_riser(
            grid, lowest=lowest, is_fixed=bool(fixed), ideal_riser=grid.counts(ideal_m), riser_limit=limit
        ):
            break
    else:
        raise TooCoarse("riser")
    storey, riser = found
    rule = f"the storey less its floor; at least {rules.ceiling_height_ratio:g} x height unless [kit] sets the storey"
    snap.record("ceiling_height", storey - slab, ceiling_m, rule)
    snap.record("storey", storey, ceiling_m + grid.metres(slab), "[kit], or ceiling + floor, up to equal risers")
    snap.record("riser", riser, ideal_m, f"storey / {storey // riser}, near {IDEAL_RISER:g} x height", wants_grid=False)
    snap.record("riser_limit", limit, limit_m, limit_rule, wants_grid=False)
    pitch = min(rules.stair_pitch, max(cast.band("slope").comfortable, GENTLEST_RAMP_DEG))
    tread_m = grid.metres(riser) / math.tan(math.radians(pitch))
    snap.record("tread", grid.at_least(tread_m, 1), tread_m, f"a pitch of at most {pitch:.0f} deg", wants_grid=False)


def design_sizes(cast: Cast, grid: Grid, *, is_last_resort: bool) -> list[Metric]:
    """Raises `TooCoarse` where `grid` cannot hold one of them."""
    snap = Snapper(grid, is_last_resort)
    _obstacles(snap, cast)
    door_height, widest, door = _openings(snap, cast)
    _cover(snap, cast)
    _structure(snap, cast, door_height=door_height, widest_opening=max(widest, 2 * door))
    if cast.is_solo:
        return snap.rows
    return [replace(row, rule=f"{row.rule} (whole cast)") for row in snap.rows]
