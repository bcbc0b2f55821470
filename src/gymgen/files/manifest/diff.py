"""What changed between two builds, and above all which sizes changed tier."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import PASSABLE, TIERS, Obstacle, Tier
from gymgen.character.profile.schema import Profile
from gymgen.files.manifest.model import LevelRecord, LinkRecord, ManifestRecord, PieceRecord, VerdictRecord
from gymgen.files.manifest.reading import obstacle_in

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
    takes_instead: tuple[str, ...] = ()  # If it has got easier only by being judged with these abilities.


class LinkChange(NamedTuple):
    level: str
    id: str
    old: LinkRecord | None
    new: LinkRecord | None


@dataclass(frozen=True)
class Diff:
    profile: list[Change]
    metrics: list[Change]
    pieces: dict[str, str]  # added, removed, resized or reshaped.
    flips: list[Flip]
    gym_differs: bool
    levels: dict[str, str]  # added, removed or changed.
    links: list[LinkChange]

    def __bool__(self) -> bool:
        return bool(self.profile or self.metrics or self.pieces or self.flips or self.gym_differs or self.levels)


def _changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[Change]:
    def is_same(a: object, b: object) -> bool:
        return abs(a - b) < SAME if isinstance(a, float) and isinstance(b, float) else a == b

    return [Change(id, old.get(id), new.get(id)) for id in {**old, **new} if not is_same(old.get(id), new.get(id))]


def _others(manifest: ManifestRecord) -> list[Profile]:
    return manifest.get("cast", [])[1:]


def _dotted(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        yield from _dotted(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def _settings(manifest: ManifestRecord) -> dict[str, Any]:
    settings = manifest["profile"].model_dump(mode="json")
    settings["pieces"] = {
        piece.id: {"from": piece.source} | {size.id: size.value for size in piece.sizes}
        for piece in manifest["profile"].pieces
    }
    return {"cast": [each.name for each in _others(manifest)], **dict(_dotted(settings))}


def _values(manifest: ManifestRecord) -> dict[str, float | None]:
    return {metric["id"]: metric["value"] for metric in manifest["metrics"]}


def _has_same_shape(old: PieceRecord, new: PieceRecord) -> bool:
    def limits(piece: PieceRecord) -> list[tuple[str, float, float]]:
        return [(limit["kind"], limit["size"], limit["span"]) for limit in piece["limits"]]

    def coordinates(piece: PieceRecord) -> list[float]:
        return [value for each in piece["colliders"] for value in (*each["min"], *each["max"], *each["points"])]

    before = coordinates(old)
    after = coordinates(new)
    is_near = len(before) == len(after) and all(abs(a - b) < SAME for a, b in zip(before, after, strict=True))
    return is_near and (old["sockets"], limits(old)) == (new["sockets"], limits(new))


def _piece_change(old: PieceRecord | None, new: PieceRecord | None) -> str | None:
    if not (old and new):
        return "added" if new else "removed"
    if (old["min"], old["max"]) != (new["min"], new["max"]):
        return "resized"
    return None if _has_same_shape(old, new) else "reshaped"


def _gym(manifest: ManifestRecord) -> object:
    trials = [{"by": [], **trial} for trial in manifest["trials"]]
    return trials, manifest["placements"], [each.model_dump() for each in _others(manifest)]


def _flips(old: ManifestRecord, new: ManifestRecord) -> Iterator[Flip]:
    lead = Mover(new["profile"])
    others = {profile.name: Mover(profile) for profile in _others(new)}
    for claim in (*old["trials"], *(limit for piece in old["pieces"] for limit in piece["limits"])):
        if not (obstacle := obstacle_in(claim)):
            continue
        judged: list[tuple[Mover, VerdictRecord]] = [(lead, claim)]
        judged += ((others[each["name"]], each) for each in claim.get("by", [])[1:] if each["name"] in others)
        for mover, then in judged:
            now = mover.judge(obstacle._replace(using=tuple(then["needs"])))
            if now.tier != then["tier"]:
                is_easier = TIERS.index(now.tier) < TIERS.index(then["tier"])
                is_by_other_means = is_easier and then["tier"] in PASSABLE and set(now.needs) - set(then["needs"])
                yield Flip(mover.profile.name, obstacle, then["tier"], now.tier, now.needs if is_by_other_means else ())


def _levels(manifest: ManifestRecord) -> dict[str, LevelRecord]:
    return {level["id"]: level for level in manifest.get("levels", ())}


def _comparable(level: LevelRecord) -> object:
    """Evens out the fields that a file may lack, and leaves out how the rooms' names are spelt."""
    trials = [{"by": [], **trial} for trial in level["trials"]]
    rooms = [{**room, "name": ""} for room in level["rooms"]]
    return {"connectors": [], "markers": [], **level, "trials": trials, "rooms": rooms}


def _level_change(old: LevelRecord | None, new: LevelRecord | None) -> str | None:
    if not (old and new):
        return "added" if new else "removed"
    return None if _comparable(old) == _comparable(new) else "changed"


def _link_changes(old: LevelRecord, new: LevelRecord) -> Iterator[LinkChange]:
    before, after = ({link["id"]: link for link in level["links"]} for level in (old, new))
    return (LinkChange(new["id"], *change) for change in _changes(before, after))


def diff(old: ManifestRecord, new: ManifestRecord) -> Diff:
    before, after = ({piece["id"]: piece for piece in manifest["pieces"]} for manifest in (old, new))
    pieces = {id: change for id in {**before, **after} if (change := _piece_change(before.get(id), after.get(id)))}
    flips = dict.fromkeys(_flips(old, new))
    was = _levels(old)
    now = _levels(new)
    return Diff(
        profile=_changes(_settings(old), _settings(new)),
        metrics=_changes(_values(old), _values(new)),
        pieces=pieces,
        flips=sorted(flips, key=lambda flip: (flip.name, flip.obstacle.kind, flip.obstacle.rise_m, flip.obstacle.size)),
        gym_differs=_gym(old) != _gym(new),
        levels={id: change for id in {**was, **now} if (change := _level_change(was.get(id), now.get(id)))},
        links=[change for id in now if id in was for change in _link_changes(was[id], now[id])],
    )
