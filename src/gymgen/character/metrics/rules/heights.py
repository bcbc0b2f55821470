"""The storey, its floor and its stairs. Tuning the movement changes none of the first two."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from gymgen.character.metrics.boom import Boom
from gymgen.character.metrics.cast import Cast
from gymgen.character.metrics.rules.fitting import contradiction, fit, shown
from gymgen.character.metrics.rules.obstacles import GENTLEST_RAMP_DEG, SMALLEST_OBSTACLE
from gymgen.character.metrics.snapping import Snapper, TooCoarse
from gymgen.character.metrics.storeys import storey_and_riser, storey_of_risers
from gymgen.character.motion.walking import any_step_band
from gymgen.character.profile.own_pieces import MOST_RISERS
from gymgen.character.profile.schema import Profile

# In body heights.
IDEAL_RISER = 0.1
HIGHEST_RISER = 0.15
HEAD_CLEARANCE_M = 0.6
THICKEST_FLOOR = 3  # Walls. Past this, a floor is as thin as a wall, and so off the grid.
LOWEST_RISER = 0.5  # Of the ideal, in a typed storey, while a finer grid may hold a better one.


class _Stairs(NamedTuple):
    storey: int
    riser: int
    ideal_riser_m: float
    limit: int
    limit_m: float
    limit_rule: str


def _room_m(profile: Profile) -> float:
    over_head_m = profile.height + min(HEAD_CLEARANCE_M, profile.height / 2)
    body_m = max(profile.rules.ceiling_height_ratio * profile.height, over_head_m) + profile.rules.camera_clearance
    boom = Boom.of(profile)
    return max(body_m, boom.ceiling_m(boom.pitch_deg)) if boom else body_m


def _floor_and_storey(snap: Snapper, cast: Cast) -> tuple[int, int | None]:
    """The floor's thickness, and the storey where what is typed decides it."""
    storey, ceiling, floor = map(snap.fixed, ("storey", "ceiling_height", "floor_thickness"))
    wall = snap["wall_thickness"]
    if storey and ceiling:
        if storey <= ceiling or floor not in (None, storey - ceiling):
            what = f"ceiling_height and the floor do not add up to the storey ({shown(snap, cast, storey)})"
            raise contradiction(
                cast, what, "type two of storey, ceiling_height and floor_thickness, with storey the largest"
            )
        return storey - ceiling, storey
    if ceiling:
        storey = ceiling + floor if floor else _storey_over(snap, ceiling + wall)
        return storey - ceiling, storey
    whole = snap.grid.whole(wall)
    floor = floor or (whole if whole <= THICKEST_FLOOR * wall else wall)
    if storey and storey <= floor:
        what = f"a storey of {shown(snap, cast, storey)} is no higher than its floor is thick"
        raise contradiction(cast, what, "make storey larger, or floor_thickness smaller")
    return floor, storey


def _storey_over(snap: Snapper, least: int) -> int:
    riser = snap.fixed("riser")
    return storey_of_risers(snap.grid, lowest=least, riser=riser) if riser else snap.grid.whole(least)


def _riser_limits_m(snap: Snapper, cast: Cast) -> Iterator[tuple[float, str]]:
    """Stairs collide as ramps, so where the grid cannot hold a riser below the step, a higher one will do."""
    height_m = cast.most(lambda each: each.height)
    step_m = min(any_step_band(mover.profile).sure for mover in cast)  # So that naming a controller moves no stairs.
    highest_m = HIGHEST_RISER * height_m
    rule = f"at most {HIGHEST_RISER:g} x height"
    if "riser_limit" in snap.typed:
        yield snap.typed["riser_limit"], ""
        return
    yield min(highest_m, step_m if step_m >= SMALLEST_OBSTACLE * height_m else math.inf), f"step_sure, and {rule}"
    if snap.is_last_resort:
        yield highest_m, f"{rule}; the grid cannot hold step_sure"


def _around_typed_riser(snap: Snapper, cast: Cast, riser: int, *, lowest: int, fixed: int | None) -> int:
    storey = fixed or storey_of_risers(snap.grid, lowest=lowest, riser=riser)
    if storey % riser or not 2 <= storey // riser <= MOST_RISERS:
        what = f"the storey ({shown(snap, cast, storey)}) is not 2 to {MOST_RISERS} whole risers"
        what += f" of {shown(snap, cast, riser)}"
        nearest = min(MOST_RISERS, max(2, round(storey / riser))) * riser
        raise contradiction(cast, what, f"make the storey {shown(snap, cast, nearest)}, or leave one of the two out")
    if riser > (snap.fixed("riser_limit") or riser):
        raise contradiction(cast, "riser is higher than riser_limit", "raise riser_limit, or leave it out")
    return storey


def _stairs(snap: Snapper, cast: Cast, *, lowest: int, fixed: int | None) -> _Stairs:
    grid = snap.grid
    height_m = cast.most(lambda each: each.height)
    step = 1 if fixed or snap.is_last_resort else snap.detail
    for limit_m, rule in _riser_limits_m(snap, cast):
        limit = grid.at_most(limit_m, step)
        ideal_m = min(IDEAL_RISER * height_m, limit_m)
        if riser := snap.fixed("riser"):
            storey = _around_typed_riser(snap, cast, riser, lowest=lowest, fixed=fixed)
            return _Stairs(storey, riser, ideal_m, max(limit, riser), limit_m, rule if limit >= riser else "the riser")
        ideal = grid.counts(ideal_m)
        if found := storey_and_riser(
            grid, lowest=lowest, is_fixed=bool(fixed), ideal_riser=ideal, riser_limit=limit, step=step
        ):
            storey, riser = found
            if riser >= LOWEST_RISER * ideal or not fixed or snap.is_last_resort:
                return _Stairs(storey, riser, ideal_m, limit, limit_m, rule)
    if fixed and snap.is_last_resort:
        what = f"no equal risers of at most {shown(snap, cast, limit)} make a storey of {shown(snap, cast, fixed)}"
        raise contradiction(cast, what, "type a riser that divides the storey")
    raise TooCoarse("riser")


def record(snap: Snapper, cast: Cast) -> None:
    grid = snap.grid
    rules = cast.lead.profile.rules
    room_m = cast.most(_room_m)
    floor, fixed = _floor_and_storey(snap, cast)
    openings = max(snap["door_height"], snap["crouch_ceiling"])
    lowest = fixed or grid.whole(max(grid.at_least(room_m, 1), openings + snap.detail) + floor)
    stairs = _stairs(snap, cast, lowest=lowest, fixed=fixed)
    storey = stairs.storey
    riser = stairs.riser

    rule = f"the storey less its floor; at least {rules.ceiling_height_ratio:g} x height unless [kit] sets the storey"
    ceiling = snap.record("ceiling_height", storey - floor, room_m, rule, wants_grid=not snap.typed)
    snap.record("storey", storey, room_m + grid.metres(floor), "ceiling + floor, up to equal risers")
    rule = f"storey / {storey // riser}, near {IDEAL_RISER:g} x height"
    snap.record("riser", riser, stairs.ideal_riser_m, rule, wants_grid=False)
    snap.record("riser_limit", stairs.limit, stairs.limit_m, stairs.limit_rule, wants_grid=False)
    pitch = min(rules.stair_pitch, max(cast.band("slope").comfortable, GENTLEST_RAMP_DEG))
    tread_m = grid.metres(riser) / math.tan(math.radians(pitch))
    tread = grid.at_least(tread_m, snap.detail)
    snap.record("tread", tread, tread_m, f"a pitch of at most {pitch:.0f} deg", wants_grid=False)
    snap.record(
        "floor_thickness", floor, grid.metres(floor), "the wall's, up to the grid if that is near", wants_grid=False
    )
    snap.record("half_storey", storey // 2, grid.metres(storey / 2), "storey / 2", wants_grid=False)
    for id in ("door_height", "crouch_ceiling"):
        fit(snap, cast, id, inside="ceiling_height", room=ceiling - snap.detail, step=snap.detail)
