"""Bounds on what a character walks over and fits through. `docs/tiers.md` says how they were tested."""

import math

from gymgen.character.motion.controllers import named_controller
from gymgen.character.motion.tiers import Band
from gymgen.character.profile.schema import Profile

STEP_MARGIN_M = 0.05  # Controllers lose about this much of their stated step, or more under a thick skin.
OPENING_MARGIN_M = 0.02
CEILING_MARGIN_M = 0.16  # The most that PhysX, Jolt or Rapier needed above the head, with a step below the radius.
SLOPE_SURE_MARGIN_DEG = 1
SLOPE_NEVER_MARGIN_DEG = 3
SLOPE_COMFORT = 0.8
TIGHT_CORRIDOR = 2  # Body widths: the least that level design guides allow.


def body_width_m(profile: Profile) -> float:
    return 2 * (profile.radius + profile.skin)


def step_band(profile: Profile) -> Band:
    fit = named_controller(profile)
    known_m = profile.limits.of("step") or (fit.step_m if fit else None)
    if not known_m:
        return any_step_band(profile)
    sure_m, never_m = known_m
    return Band(profile.rules.step_comfort * sure_m, sure_m, never_m)


def any_step_band(profile: Profile) -> Band:
    sure_m = max(0, profile.step_height - max(STEP_MARGIN_M, 1.25 * profile.skin))
    # A capsule that has stepped up rides its round foot over more still.
    rounding_m = profile.radius if profile.shape == "capsule" else OPENING_MARGIN_M
    return Band(profile.rules.step_comfort * sure_m, sure_m, profile.step_height + rounding_m + profile.skin)


def _steepest_for_physx_deg(profile: Profile) -> float:
    """PhysX stops a capsule whose contact with a slope, one tick ahead, is higher than its step."""
    if not profile.step_height or profile.shape != "capsule":
        return 90
    stride_m = (profile.sprint_speed or profile.run_speed) / profile.tick_rate
    low = 0.0
    high = math.pi / 2
    for _ in range(40):
        angle = (low + high) / 2
        contact_m = profile.radius * (1 - math.cos(angle)) + stride_m * math.tan(angle)
        low, high = (angle, high) if contact_m <= profile.step_height else (low, angle)
    return math.degrees(low)


def slope_band(profile: Profile) -> Band:
    sure = max(0, min(profile.max_slope, _steepest_for_physx_deg(profile)) - SLOPE_SURE_MARGIN_DEG)
    sure, never = profile.limits.of("slope") or (sure, profile.max_slope + SLOPE_NEVER_MARGIN_DEG)
    return Band(min(sure, profile.rules.comfortable_slope or SLOPE_COMFORT * sure), sure, never)


def nav_cell_m(profile: Profile) -> float:
    """A third of the radius is what Recast and Unity advise."""
    return profile.rules.nav_cell or profile.radius / 3


def nav_door_m(profile: Profile) -> float:
    """The narrowest door that a navigation bake leaves open."""
    cell_m = nav_cell_m(profile)
    return 2 * cell_m * (math.ceil(round(profile.radius / cell_m, 6)) + 1)


def _width_band(profile: Profile, body_widths: float) -> Band:
    estimated_m = (body_width_m(profile) + OPENING_MARGIN_M, 2 * profile.radius - OPENING_MARGIN_M)
    sure_m, never_m = profile.limits.of("door") or estimated_m
    comfortable_m = max(body_widths * body_width_m(profile) + profile.rules.camera_clearance, nav_door_m(profile))
    return Band(max(comfortable_m, sure_m), sure_m, never_m, is_opening=True)


def door_band(profile: Profile) -> Band:
    return _width_band(profile, profile.rules.door_width_ratio)


def corridor_band(profile: Profile) -> Band:
    return _width_band(profile, min(TIGHT_CORRIDOR, profile.rules.corridor_width_ratio))


def _over_the_head_m(profile: Profile) -> float:
    """Returns the room over its head with which a body surely walks in under a lintel."""
    if profile.shape == "box" and profile.controller != "physx":
        return 2 * profile.skin + OPENING_MARGIN_M  # A box slides under a lintel as it does between two jambs.
    # PhysX lifts the body by its step before each move. A lintel turns back a capsule lifted past its round top.
    lifted_m = max(0, profile.step_height - profile.radius) if profile.shape == "capsule" else 0
    return max(CEILING_MARGIN_M, lifted_m + 2 * profile.skin + 2 * OPENING_MARGIN_M)


def ceiling_band(profile: Profile, *, crouched: bool = False) -> Band:
    stated_m = (crouched and profile.crouch_height) or profile.height
    # A capsule cannot be lower than it is wide, though a game may swap it for a narrower one.
    height_m = max(stated_m, 2 * profile.radius) if profile.shape == "capsule" else stated_m
    estimated_m = (height_m + _over_the_head_m(profile), stated_m - OPENING_MARGIN_M)
    sure_m, never_m = profile.limits.of("crouch" if crouched else "ceiling") or estimated_m
    clear_m = (profile.rules.door_height_ratio - 1) * profile.height + (
        0 if crouched else profile.rules.camera_clearance
    )
    return Band(max(height_m + clear_m, sure_m), sure_m, never_m, is_opening=True)
