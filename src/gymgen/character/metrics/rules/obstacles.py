"""Gaps, ledges, steps and slopes at each tier, and the run-up to them."""

from gymgen.character.metrics.cast import Cast
from gymgen.character.metrics.snapping import Snapper, TooCoarse, tier_size
from gymgen.character.motion.tiers import Band, ObstacleKind, Tier
from gymgen.character.motion.walking import body_width_m

SMALLEST_OBSTACLE = 1 / 40  # Of the body's height. Below this a step or gap is not worth building.
DISTINCT = 0.85  # A comfortable size that is nearer than this to the challenging one looks the same.
APPROACH_S = 0.35  # Time at top speed in which to line up a jump.
EARLY_TAKE_OFF = 0.75  # Of a jump's length.
GENTLEST_RAMP_DEG = 8.0  # Any gentler and a ramp is longer than the gym.
STEEPEST_RAMP_DEG = 87.0
BARRIER_RAMP_MARGIN_DEG = 2.0


def _comfortable_range_m(snap: Snapper, cast: Cast, kind: ObstacleKind, band: Band) -> tuple[float, float] | None:
    if kind == "step":
        return None
    hard = tier_size(snap.grid, band, "challenging")
    most_m = DISTINCT * snap.grid.metres(hard) if hard else band.comfortable
    # A ledge that is lower than the step is not jumped at all.
    least_m = min(mover.profile.step_height for mover in cast) if kind == "ledge" else 0
    return least_m, max(most_m, least_m)


def _tiers(snap: Snapper, cast: Cast, kind: ObstacleKind, band: Band | None, *, comfort: str, otherwise: str) -> None:
    smallest_m = SMALLEST_OBSTACLE * cast.lead.profile.height
    wants_grid = kind != "step"
    rules: dict[Tier, str] = {"comfortable": comfort, "challenging": f"{kind}_sure"}
    for tier, rule in rules.items():
        id = f"{kind}_{tier}"
        is_easy = tier == "comfortable"
        if not band or (band.comfortable if is_easy else band.sure) < smallest_m:
            snap.absent(id, otherwise)
        elif not is_easy and band.sure <= band.comfortable:
            snap.absent(id, f"every sure {kind} is comfortable")
        else:
            within_m = _comfortable_range_m(snap, cast, kind, band) if is_easy else None
            try:
                snap.passable(id, band, tier, rule, wants_grid=wants_grid, within_m=within_m)
            except TooCoarse:
                if not snap.is_last_resort:
                    raise
                snap.absent(id, "the fine grid has no line in this tier", is_left_out=True)
    if kind == "gap" and not band:
        snap.absent("gap_impossible", otherwise)
    else:
        snap.barrier(f"{kind}_impossible", cast.band(kind), f"beyond {kind}_never", wants_grid=wants_grid)


def _slopes(snap: Snapper, band: Band) -> None:
    barrier = max(band.never + BARRIER_RAMP_MARGIN_DEG, GENTLEST_RAMP_DEG)
    snap.angle("slope_comfortable", max(band.comfortable, GENTLEST_RAMP_DEG), "the steepest ramp on a main route")
    snap.angle("slope_challenging", max(band.sure, GENTLEST_RAMP_DEG), "slope_sure")
    snap.angle("slope_impossible", barrier if barrier < STEEPEST_RAMP_DEG else None, "beyond slope_never")


def _approach(snap: Snapper, cast: Cast) -> None:
    width_m = cast.most(body_width_m)
    # Long enough to take off from far back, too: with no air control, that is how to land on a low block.
    approach_m = width_m + max(
        mover.run_up_m
        + max(APPROACH_S * mover.top_speed_mps, EARLY_TAKE_OFF * mover.profile.run_speed * mover.arc.air_time_s())
        for mover in cast
    )
    snap.record("approach", snap.grid.at_least(approach_m), approach_m, "run_up + room to time a jump, rounded up")


def record(snap: Snapper, cast: Cast) -> None:
    rules = cast.lead.profile.rules
    jumpers = cast.jumpers
    no_jump = "the jump is too short" if jumpers else "the character cannot jump"
    gap_rule = f"{rules.gap_comfort:g} x gap_sure_run, and {rules.jump_window * 1000:g} ms to press jump"
    ledge_rule = f"{rules.ledge_comfort:g} x a plain jump's sure ledge"
    step_rule = f"{rules.step_comfort:g} x step_sure"
    _tiers(snap, cast, "gap", jumpers.band("gap") if jumpers else None, comfort=gap_rule, otherwise=no_jump)
    _tiers(snap, cast, "ledge", jumpers.band("ledge") if jumpers else None, comfort=ledge_rule, otherwise=no_jump)
    _tiers(snap, cast, "step", cast.band("step"), comfort=step_rule, otherwise="there is no step-up")
    _slopes(snap, cast.band("slope"))
    _approach(snap, cast)
    if jumpers:
        snap.at_least("jump_headroom", max(mover.free_jump_ceiling_m for mover in jumpers), "height + jump + margin")
    else:
        snap.absent("jump_headroom", "the character cannot jump")
