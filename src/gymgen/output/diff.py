"""What changed between two builds, and above all which sizes changed tier."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

from gymgen.motion.mover import Mover
from gymgen.motion.tiers import Obstacle, ObstacleKind, Tier
from gymgen.output import saved
from gymgen.profile.schema import Profile

SAME = 1e-7


class Change(NamedTuple):
    id: str
    old: Any
    new: Any


class Flip(NamedTuple):
    """A size that was built for the old profile, and has another tier under the new one."""

    name: str  # Of the character.
    obstacle: Obstacle
    old: Tier
    new: Tier


@dataclass(frozen=True)
class Diff:
    profile: list[Change]
    metrics: list[Change]
    pieces: dict[str, str]  # added, removed, resized or reshaped.
    flips: list[Flip]
    gym_differs: bool

    def __bool__(self) -> bool:
        return bool(self.profile or self.metrics or self.pieces or self.flips or self.gym_differs)


def _changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[Change]:
    def is_same(a: object, b: object) -> bool:
        return abs(a - b) < SAME if isinstance(a, float) and isinstance(b, float) else a == b

    return [Change(id, old.get(id), new.get(id)) for id in {**old, **new} if not is_same(old.get(id), new.get(id))]


def _settings(manifest: saved.Manifest) -> dict[str, Any]:
    flat: dict[str, Any] = {"cast": [each.name for each in manifest.cast[1:]]}
    for key, value in manifest.profile.model_dump(mode="json").items():
        flat |= {f"{key}.{inner}": each for inner, each in value.items()} if isinstance(value, dict) else {key: value}
    return flat


def _piece_change(old: saved.Piece | None, new: saved.Piece | None) -> str | None:
    if not (old and new):
        return "added" if new else "removed"
    if (old.min, old.max) != (new.min, new.max):
        return "resized"
    sizes = [[(limit.kind, limit.size, limit.span) for limit in piece.limits] for piece in (old, new)]
    return "reshaped" if (old.colliders, old.sockets, sizes[0]) != (new.colliders, new.sockets, sizes[1]) else None


def _flips(old: saved.Manifest, main: Profile, cast: list[Profile]) -> Iterator[Flip]:
    others = {profile.name: Mover(profile) for profile in cast[1:]}
    lead, kinds = Mover(main), {kind: kind for kind in get_args(ObstacleKind)}
    for claim in (*old.trials, *(limit for piece in old.pieces for limit in piece.limits)):
        pairs: list[tuple[Mover, saved.Verdict]] = [(lead, claim)]
        pairs += ((others[each.name], each) for each in claim.by[1:] if each.name in others)
        for mover, verdict in pairs if claim.kind in kinds else ():
            size = (kinds[claim.kind], claim.size, claim.rise, claim.span, claim.ramped)
            if (tier := mover.judge(Obstacle(*size, using=tuple(verdict.needs))).tier) != verdict.tier:
                yield Flip(mover.profile.name, Obstacle(*size), verdict.tier, tier)


def diff(old: saved.Manifest, new: saved.Manifest) -> Diff:
    before, after = ({piece.id: piece for piece in manifest.pieces} for manifest in (old, new))
    pieces = {id: change for id in {**before, **after} if (change := _piece_change(before.get(id), after.get(id)))}
    flips = dict.fromkeys(_flips(old, new.profile, new.cast))
    return Diff(
        profile=_changes(_settings(old), _settings(new)),
        metrics=_changes(*({metric.id: metric.value for metric in manifest.metrics} for manifest in (old, new))),
        pieces=pieces,
        flips=sorted(flips, key=lambda flip: (flip.name, flip.obstacle.kind, flip.obstacle.rise_m, flip.obstacle.size)),
        gym_differs=(old.trials, old.placements, old.cast) != (new.trials, new.placements, new.cast),
    )
