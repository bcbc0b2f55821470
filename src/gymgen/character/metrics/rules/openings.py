"""Doors, corridors, low ceilings and cover: the sizes that follow the body."""

from gymgen.character.metrics.boom import EYE
from gymgen.character.metrics.cast import Cast, shared
from gymgen.character.metrics.snapping import BLOAT, Snapper
from gymgen.character.motion.walking import body_width_m

WIDE_CORRIDOR = 1.5  # Times the standard one.
# In body heights.
RAILING = 0.55
CROUCHED = 0.55  # For cover, where the character has no crouch of its own.


def _stair_width(snap: Snapper, cast: Cast, corridor: int) -> int:
    """An even number of cells, so that its middle is on the grid."""
    wider = snap.grid.whole(corridor, cells=2)
    narrower = wider - 2 * snap.grid.cell
    is_roomy = snap.grid.metres(narrower) >= cast.band("corridor").comfortable
    return narrower if wider > BLOAT * corridor and is_roomy else wider


def _ways_through(snap: Snapper, cast: Cast) -> None:
    rules = cast.lead.profile.rules
    metres = snap.grid.metres
    camera = " + camera_clearance" if cast.most(lambda each: each.rules.camera_clearance) else ""
    door = snap.at_least(
        "door_width", cast.band("door").comfortable, f"{rules.door_width_ratio:g} x body width{camera}"
    )
    snap.at_least("door_height", cast.band("ceiling").comfortable, f"{rules.door_height_ratio:g} x height{camera}")

    tight_m = max(cast.band("corridor").comfortable, metres(door + snap.detail))
    snap.at_least("corridor_tight", tight_m, f"2 x body width{camera}, and wider than a door")
    usual_m = cast.most(lambda each: each.rules.corridor_width_ratio * body_width_m(each) + each.rules.camera_clearance)
    usual_m = max(usual_m, snap.typed.get("corridor_tight", tight_m))
    corridor = snap.at_least("corridor_width", usual_m, f"{rules.corridor_width_ratio:g} x body width{camera}")
    wide_m = max(WIDE_CORRIDOR * snap.typed.get("corridor_width", usual_m), metres(corridor + snap.detail))
    snap.at_least("corridor_wide", wide_m, f"{WIDE_CORRIDOR:g} x the standard corridor")
    for id, wider in (("corridor_width", "corridor_wide"), ("corridor_tight", "corridor_width")):
        if snap[id] > snap[wider] and id not in snap.typed:
            snap.refit(id, snap[wider], f"no wider than {wider}")
    stairs = _stair_width(snap, cast, snap["corridor_width"])
    snap.record("stair_width", stairs, usual_m, "the corridor, to an even number of cells")


def _crouch_ceiling(snap: Snapper, cast: Cast) -> None:
    if crouchers := [(mover, mover.crouch_band) for mover in cast if mover.crouch_band]:
        crouch = shared(band for _, band in crouchers)
        hair_m = snap.grid.metres(2 * snap.detail)
        # It must also stop a standing body, or it teaches nothing. Where crouching gains too little, it cannot.
        standing_m = max(mover.band("ceiling").never for mover, _ in crouchers)
        raw_m = min(crouch.comfortable, max(crouch.sure, standing_m - hair_m))
        snap.at_least("crouch_ceiling", raw_m, "crouch height + head clearance", most_m=max(standing_m, raw_m + hair_m))
    else:
        snap.absent("crouch_ceiling", "the character cannot crouch")


def _cover(snap: Snapper, cast: Cast) -> None:
    ratio = cast.lead.profile.rules.cover_ratio
    height_m = cast.most(lambda each: each.height)
    half_m = ratio * cast.most(lambda each: each.crouch_height or CROUCHED * each.height)
    most_m = max(EYE * height_m, half_m + snap.grid.metres(2 * snap.detail))
    snap.at_least("cover_half", half_m, f"{ratio:g} x crouched height", most_m=most_m)
    snap.at_least("cover_full", ratio * height_m, f"{ratio:g} x height")
    snap.at_least("railing_height", RAILING * height_m, f"{RAILING:g} x height")


def record(snap: Snapper, cast: Cast) -> None:
    width_m = cast.most(body_width_m)
    width = snap.grid.at_least(width_m, 2 * snap.detail)
    snap.record("body_width", width, width_m, "2 x (radius + skin), rounded up", wants_grid=False)
    _ways_through(snap, cast)
    _crouch_ceiling(snap, cast)
    _cover(snap, cast)
