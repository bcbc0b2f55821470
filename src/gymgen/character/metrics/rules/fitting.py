"""Fitting one size inside another."""

from gymgen.character.metrics.cast import Cast
from gymgen.character.metrics.snapping import Snapper
from gymgen.core.errors import GymgenError, refusal

NEARLY_ALL = 0.95


def contradiction(cast: Cast, what: str, fix: str) -> GymgenError:
    return refusal(f"{cast.lead.profile.name}, [kit]", what, fix)


def shown(snap: Snapper, cast: Cast, counts: float) -> str:
    return cast.lead.profile.notation.show(snap.grid.metres(counts))


def fit(snap: Snapper, cast: Cast, id: str, *, inside: str, room: int, step: int) -> None:
    """Makes `id` no more than `room`. If it is typed it stays, so long as something of `inside` is left around it."""
    if snap[id] <= room:
        return
    if id in snap.typed and snap[id] + step <= snap[inside]:
        return
    if id in snap.typed or room < step:
        what = f"{id} ({shown(snap, cast, snap[id])}) does not fit in {inside} ({shown(snap, cast, snap[inside])})"
        raise contradiction(cast, what, f"make {inside} larger, or {id} smaller")
    options = [room // each * each for each in snap.steps(step)]
    nearly_all = next((each for each in options if each >= NEARLY_ALL * room), options[-1])
    snap.refit(id, nearly_all, f"as much as fits in {inside}")
