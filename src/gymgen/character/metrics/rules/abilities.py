"""The main character's sizes by ability: each one's own tiers, its gate, and a wall jumper's chimneys."""

import math

from gymgen.character.metrics.cast import Cast
from gymgen.character.metrics.snapping import Snapper, tier_size
from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import PASSABLE, Band, Obstacle, ObstacleKind, Tier
from gymgen.character.profile.abilities import PLAIN, id_of, without

GROUP = "By ability"
KINDS: tuple[ObstacleKind, ...] = ("gap", "ledge")


def ability_ids(mover: Mover) -> dict[str, str | None]:
    """The name of each, by the end of its metrics' ids. The plain jump has none."""
    return {PLAIN: None} | {id_of(mover.profile, name): name for name in mover.abilities}


def takes_a_sprint(mover: Mover, kind: ObstacleKind, size_m: float, name: str | None) -> bool:
    """Returns whether the lane of that size, which is there to try the ability `name`, is too much for a run."""
    verdict = mover.judge(Obstacle(kind, size_m, using=(name,) if name else ()))
    return "sprint" in mover.needs_of(verdict)


def _record(snap: Snapper, id: str, counts: int | None, raw_m: float, rule: str, *, otherwise: str) -> None:
    if counts:
        snap.record(id, counts, raw_m, rule, wants_grid=False)
    else:
        snap.absent(id, otherwise)
    snap.regroup(id, GROUP)


def _own_size(snap: Snapper, mover: Mover, kind: ObstacleKind, tier: Tier, name: str | None) -> int | None:
    """None where the ability adds nothing to a plain jump."""
    band = mover.band_with(kind, name)
    plain = mover.band_with(kind, None)
    if not (mover.can_jump or (name and kind == "ledge")):
        return None
    size = tier_size(snap.grid, band, tier, detail=snap.detail)
    # A dodge is worth having across a gap, even one that a jump would clear.
    if not name or (kind == "gap" and mover.abilities[name][0].is_move):
        return size
    own_m, plain_m = (band.comfortable, plain.comfortable) if tier == "comfortable" else (band.sure, plain.sure)
    if size and snap.grid.metres(size) <= plain_m:  # The grid would round its gain away.
        size = snap.grid.at_most(own_m, snap.detail)
    return size if size and snap.grid.metres(size) > plain_m and band.tier(snap.grid.metres(size)) == tier else None


def _gate(snap: Snapper, mover: Mover, kind: ObstacleKind, name: str) -> tuple[int | None, float]:
    """The least size that is impossible without it and sure with it; and the bound that it is past."""
    never_m = Mover(without(mover.profile, [name])).band(kind).never
    sure_m = mover.band(kind).sure
    sizes = (snap.grid.beyond(never_m, step) for step in snap.steps(snap.detail)) if never_m < sure_m else ()
    return next((size for size in sizes if snap.grid.metres(size) <= sure_m), None), never_m


def _chimneys(snap: Snapper, band: Band) -> None:
    rules: dict[Tier, tuple[float, str]] = {
        "comfortable": (band.comfortable, "each kick keeps most of its height"),
        "challenging": (band.sure, "each kick surely gains height"),
        "impossible": (band.never, "no kick gains height"),
    }
    for tier, (raw_m, rule) in rules.items():
        size = tier_size(snap.grid, band, tier, detail=snap.detail)
        why = "one wall is enough" if math.isinf(raw_m) else "the grid has no such width"
        _record(snap, f"chimney_{tier}", size, raw_m, f"between two walls: {rule}", otherwise=why)


def record(snap: Snapper, cast: Cast) -> None:
    mover = cast.lead
    for id, name in ability_ids(mover).items():
        means = f"{name} alone" if name else "no ability"
        for kind in KINDS:
            band = mover.band_with(kind, name)
            for tier, raw_m in zip(PASSABLE, (band.comfortable, band.sure), strict=True):
                size = _own_size(snap, mover, kind, tier, name)
                sprints = size and takes_a_sprint(mover, kind, snap.grid.metres(size), name)
                rule = f"with {means}, at a sprint" if sprints else f"with {means}"
                _record(snap, f"{kind}_{tier}_{id}", size, raw_m, rule, otherwise="it makes no such size sure")
            if name:
                size, raw_m = _gate(snap, mover, kind, name)
                rule = f"impossible without {name}, and sure with it"
                _record(snap, f"{kind}_gate_{id}", size, raw_m, rule, otherwise=f"no size is {rule}")
    if mover.chimney_band:
        _chimneys(snap, mover.chimney_band)
