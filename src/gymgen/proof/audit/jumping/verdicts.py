"""From the measured sizes of a jump to its tier, by the same bounds as the sheet and the gym.

`Mover.judge` takes the run-up and the landing to be ample. Here a short run-up lowers the speed, and a hurried
take-off or a narrow landing makes a jump challenging. Every size is given the benefit of a mesh file's rounding.
"""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Obstacle, ObstacleKind, Verdict
from gymgen.proof.audit.arrays import Flags, distinct
from gymgen.proof.audit.grades import ROUNDING_M
from gymgen.proof.audit.jumping.lines import LARGEST_BUMP_M
from gymgen.proof.audit.walking.body import Body
from gymgen.proof.envelope import Envelope
from gymgen.world.geometry.mesh import Floats

# A short run-up's speed is rounded down to one of this many, so that few movers are made. With fewer, sure jumps are
# missed. With more, the audit is slower.
SPEED_STEPS = 10
# A jump within this share of the envelope is taken to be in range, and a longer one is judged exactly, which is slow.
# Too high, and a jump that is just impossible is called uncertain.
PLAINLY_IN_RANGE = 0.7
PLAINLY_IN_RANGE_UNDER_A_ROOF = PLAINLY_IN_RANGE / 2  # The envelope takes no account of ceilings.
OPEN_SKY_M = 1e6  # Stands for no ceiling, where a size must be finite.
NOT_SURE = Verdict("uncertain", 0)


class JumpSizes(NamedTuple):
    gap_m: float
    rise_m: float  # Of the highest thing to be cleared, over the take-off.
    ceiling_m: float  # Over the take-off, or infinity.
    run_up_m: float
    is_narrow_landing: bool = False
    deadly_m: float = -math.inf  # The top of anything deadly that it passes close over, from the take-off.
    deadly_ceiling_m: float = math.inf  # The same for anything deadly that it passes under.


def _scaled_as_found(
    changed: Mover, *, real: Mover, estimate: Mover, kinds: Iterable[ObstacleKind] = ("gap",)
) -> Mover:
    """Returns a changed character that falls as far short of its estimate as the real one was found to of its own.

    A measurement was made with all that the real one has, so it can shorten the changed one's jumps, and no more.
    """
    sizes_m: dict[str, float | None] = {}
    for kind in kinds:
        found_m = real.band(kind).sure
        estimated_m = estimate.band(kind).sure
        sizes_m[kind] = found_m / estimated_m * changed.estimate.band(kind).sure if found_m < estimated_m else None
    profile = changed.profile
    return Mover(profile.model_copy(update={"measured": profile.measured.model_copy(update=sizes_m)}))


@lru_cache(maxsize=8)
def without_edge_help(mover: Mover) -> Mover:
    """Returns the character without all that only helps it onto an edge, for a jump that has none to use."""
    estimate = mover.unplayed.estimate
    changes = {"controller": "any", "mantle_reach": None, "wall_jump": None, "crouch_lift": 0}
    changed = Mover(estimate.profile.model_copy(update=changes))
    return _scaled_as_found(changed, real=mover, estimate=estimate, kinds=("gap", "ledge"))


@lru_cache(maxsize=8)
def _without_coyote_time(mover: Mover) -> Mover:
    changed = Mover(mover.profile.model_copy(update={"coyote_time": 0}))
    return _scaled_as_found(changed, real=mover, estimate=mover.estimate)


@lru_cache(maxsize=64)
def _slowed_to(mover: Mover, speed_mps: float) -> Mover:
    """Returns the same character with no speed over this one."""
    profile = mover.profile
    changes = {
        "run_speed": min(profile.run_speed, speed_mps),
        "sprint_speed": profile.sprint_speed and min(profile.sprint_speed, speed_mps),
        "speed_boost": None,
    }
    return _scaled_as_found(Mover(profile.model_copy(update=changes)), real=mover, estimate=mover.estimate)


def _after_run_up(mover: Mover, run_up_m: float) -> Mover:
    """Returns the character as a run-up of that length leaves it."""
    if run_up_m >= mover.run_up_m:
        return mover
    # Under a steady acceleration, speed grows as the root of the distance.
    steps = math.floor(SPEED_STEPS * math.sqrt(run_up_m / mover.run_up_m))
    return _slowed_to(mover, mover.top_speed_mps * (max(steps, 1) / SPEED_STEPS))


@lru_cache(maxsize=64)
def _sure_envelope(mover: Mover, deepest_m: float) -> Envelope:
    return Envelope.of(mover, "sure", deepest_m=deepest_m)


def is_in_sure_range(body: Body, *, gap_m: Floats, rise_m: Floats, run_up_m: Floats | None = None) -> Flags:
    """Returns which gaps are within the sure envelope after their run-ups, or so narrow that the body spans them."""
    range_m = body.sure_range.gap_m(rise_m)
    if run_up_m is not None:
        for length_m in distinct(run_up_m[run_up_m < body.mover.run_up_m]).tolist():
            rows = run_up_m == length_m
            range_m[rows] = _sure_envelope(_after_run_up(body.mover, length_m), body.deepest_m).gap_m(rise_m[rows])
    return np.asarray(gap_m <= np.maximum(range_m, body.radius_m))


def _obstacle(sizes: JumpSizes, radius_m: float) -> Obstacle:
    """Returns the ledge, the gap or the gap under a ceiling that has those sizes."""
    gap_m = max(0, sizes.gap_m - ROUNDING_M)
    is_level = abs(sizes.rise_m) <= ROUNDING_M
    rise_m = 0 if is_level else sizes.rise_m - math.copysign(ROUNDING_M, sizes.rise_m)
    if rise_m > 0 and gap_m <= radius_m:  # The body is against the ledge before it has left the floor.
        return Obstacle("ledge", rise_m)
    if math.isinf(sizes.ceiling_m):
        return Obstacle("gap", gap_m, rise_m)
    return Obstacle("headroom", sizes.ceiling_m + ROUNDING_M, rise_m, gap_m)


def _harmless_jump_verdict(mover: Mover, sizes: JumpSizes) -> Verdict:
    profile = mover.profile
    room_to_rise_m = sizes.ceiling_m + ROUNDING_M - mover.band("ceiling").sure
    is_too_high = sizes.rise_m - ROUNDING_M > mover.band("ledge").sure
    if is_too_high or room_to_rise_m < max(0, sizes.rise_m):
        return NOT_SURE
    verdict = _after_run_up(mover, sizes.run_up_m).judge(_obstacle(sizes, profile.radius))
    is_wider_than_body = sizes.gap_m > 2 * profile.radius
    is_hurried = is_wider_than_body and sizes.run_up_m < profile.rules.jump_window * verdict.speed_mps
    if verdict.passable and (is_hurried or sizes.is_narrow_landing):
        return verdict._replace(tier="challenging")
    return verdict


def _clear_of_hazard(mover: Mover, sizes: JumpSizes) -> JumpSizes:
    """Returns the longer jump that keeps the whole body off something deadly, from before it until past it."""
    rising_s = mover.arc.rise_s(sizes.deadly_m) if sizes.deadly_m > 0 and mover.can_jump else 0
    early_m = mover.profile.radius + mover.top_speed_mps * rising_s
    gap_m = early_m + sizes.gap_m + mover.profile.radius
    return sizes._replace(gap_m=gap_m, run_up_m=max(0, sizes.run_up_m - early_m))


def jump_verdict(mover: Mover, sizes: JumpSizes) -> Verdict:
    """Returns the verdict on a jump. One that is not passable says only that this line is not sure."""
    if math.isfinite(sizes.deadly_m):
        mover = _without_coyote_time(without_edge_help(mover))
        sizes = _clear_of_hazard(mover, sizes)
    verdict = _harmless_jump_verdict(mover, sizes)
    # The bounds let the head hit a ceiling, so under a deadly one only a plain jump that stays clear of it is sure.
    may_hit_head = bool(verdict.needs) or sizes.deadly_ceiling_m < mover.free_jump_ceiling_m
    return NOT_SURE if math.isfinite(sizes.deadly_ceiling_m) and may_hit_head else verdict


def survives(body: Body, verdict: Verdict, *, drop_m: float, is_jump: bool) -> bool:
    """Returns whether a fall is surely survived. Games measure it from the top of the jump, or by its speed."""
    mover = body.mover
    jump_m = body.ledges.never if verdict.needs else mover.jumps.highest_apex_m(mover.arc)
    return drop_m <= LARGEST_BUMP_M or drop_m + (jump_m if is_jump else 0) <= body.sure_fall_m


def drop_verdict(mover: Mover, sizes: JumpSizes) -> Verdict:
    """Returns the verdict on walking off an edge, which only a low ceiling or a narrow landing makes hard."""
    verdict = mover.judge(Obstacle("ceiling", min(sizes.ceiling_m + ROUNDING_M, OPEN_SKY_M)))
    if verdict.passable and sizes.is_narrow_landing:
        return verdict._replace(tier="challenging")
    return verdict


def possible_verdict(body: Body) -> Verdict:
    """Returns the verdict on every jump that is possible but not sure."""
    return Verdict("uncertain", body.mover.top_speed_mps)


def is_in_possible_range(body: Body, *, gap_m: Floats, rise_m: Floats, ceiling_m: Floats) -> Flags:
    """Returns whether each jump is short of the bound that is never passed. Close ones are judged exactly."""
    envelope_m = body.possible_range.gap_m(rise_m)
    is_in_range = (gap_m <= envelope_m) & (rise_m <= body.ledges.never + ROUNDING_M)
    is_roofed = ceiling_m < body.ledges.never + body.height_m
    is_close = gap_m > np.where(is_roofed, PLAINLY_IN_RANGE_UNDER_A_ROOF, PLAINLY_IN_RANGE) * envelope_m
    for i in np.flatnonzero(is_in_range & is_close).tolist():
        least_rise_m = 0 if abs(rise_m[i]) < ROUNDING_M else float(rise_m[i]) - ROUNDING_M
        roof_m = float(ceiling_m[i]) if is_roofed[i] else math.inf
        never_m = body.mover.gap_m("never", rise_m=least_rise_m, ceiling_m=roof_m)
        is_in_range[i] = gap_m[i] <= never_m + ROUNDING_M
    return is_in_range
