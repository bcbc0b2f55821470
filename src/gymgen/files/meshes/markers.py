"""The nodes that a level's designer named as its spawn, its goals, and the ends of its lifts and ladders."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gymgen.files.meshes.parts import Part

_NUMBER = r"[-_ .\d]*$"
_PLAYERS_SPAWN = re.compile(rf"^(?:(?:player[-_ ]?)?(?:spawn(?:[-_ ]?point)?|start)|spawn[-_ ]player){_NUMBER}")
_ANY_SPAWN = re.compile(rf"[-_ .](?:(?:player[-_ ]?)?spawn(?:[-_ ]?point)?|player[-_ ]?start){_NUMBER}")
_ANOTHERS = re.compile(
    r"enemy|npc|monster|boss|zombie|item|weapon|pickup|loot|ammo|vehicle|(?:^|[-_ .])(?:ai|bot|mob)\b"
)
_GOAL = re.compile(rf"^goals?(?:$|[-_ .\d])|^(?:exit|finish){_NUMBER}")
_LINK_END = re.compile(
    r"^(?P<link>(?:link|lift|elevator|ladder|pad|teleporter)(?:[-_ .\d].*?)?)[-_ .](?P<end>from|to|bottom|top)"
    r"(?P<copy>[-_ .]?\d+)?$"
)


class NamedLink(NamedTuple):
    name: str
    start: Part
    end: Part


class Markers(NamedTuple):
    spawns: list[Part]  # The likeliest to be the player's first.
    goals: list[Part]
    links: list[NamedLink]
    loose_ends: list[Part]  # Of links whose other end is missing.


def _meant(marker: Part, parts: list[Part]) -> Part:
    """An empty that only holds meshes, far from its own pivot, stands for the largest of them."""
    depth = len(marker.names)
    held = [part for part in parts if len(part.triangles) and part.names[:depth] == marker.names]
    if len(marker.triangles) or not held:
        return marker
    corners = np.concatenate([part.bounds for part in held])
    low = corners.min(axis=0)
    high = corners.max(axis=0)
    is_among_them = np.linalg.norm(marker.origin - np.clip(marker.origin, low, high)) <= (high - low).max() / 2
    return marker if is_among_them else max(held, key=lambda part: float(np.ptp(part.bounds, axis=0).sum()))


def _named(parts: list[Part], pattern: re.Pattern[str]) -> list[Part]:
    """A group of them is not one itself. A node that is both drawn and a shape counts once."""
    found = [part for part in parts if part.names and pattern.search(part.names[-1].lower()) and not part.is_shape]
    groups = {part.names[:-1] for part in found}
    return [_meant(part, parts) for part in found if part.names not in groups]


def _links(name: str, ends: dict[str, Part]) -> Iterator[NamedLink]:
    for start, end in (("from", "to"), ("bottom", "top"), ("top", "bottom")):
        if start in ends and end in ends:
            yield NamedLink(name, ends[start], ends[end])


def markers_of(parts: list[Part]) -> Markers:
    ends: dict[str, dict[str, Part]] = defaultdict(dict)
    for part in _named(parts, _LINK_END):
        if match := next(filter(None, (_LINK_END.search(name.lower()) for name in reversed(part.names))), None):
            ends[match["link"] + (match["copy"] or "")][match["end"]] = part
    links = [link for name, each in ends.items() for link in _links(name, each)]
    used = {part for link in links for part in (link.start, link.end)}
    # A mesh called Lift_Top is only a mesh.
    loose = [part for each in ends.values() for part in each.values() if part not in used and not len(part.triangles)]

    others = [part for part in _named(parts, _ANY_SPAWN) if not _ANOTHERS.search(part.name.lower().replace("_", " "))]
    spawns = list(dict.fromkeys([*_named(parts, _PLAYERS_SPAWN), *others]))
    return Markers(sorted(spawns, key=lambda part: bool(len(part.triangles))), _named(parts, _GOAL), links, loose)
