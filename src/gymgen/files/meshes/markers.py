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


class MarkedEnds(NamedTuple):
    """The two nodes that mark a connector."""

    name: str
    start: Part
    end: Part
    is_two_way: bool


class Markers(NamedTuple):
    spawns: list[Part]  # The likeliest to be the player's comes first.
    goals: list[Part]
    connectors: list[MarkedEnds]
    loose_ends: list[Part]  # Each is named as one end of a connector whose other end is missing.


def _stand_in(marker: Part, parts: list[Part]) -> Part:
    """Returns the marker, or its largest mesh if it is an empty that only holds meshes far from its own pivot."""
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
    """Returns the nodes whose names match, but for a group of such nodes, and for the physics shape of one."""
    found = [part for part in parts if part.names and pattern.search(part.names[-1].lower()) and not part.is_shape]
    groups = {part.names[:-1] for part in found}
    return [_stand_in(part, parts) for part in found if part.names not in groups]


def _ends_by_connector(parts: list[Part]) -> dict[str, dict[str, Part]]:
    """Returns, by the name of each connector, its nodes by the last word of their names."""
    ends: dict[str, dict[str, Part]] = defaultdict(dict)
    for part in _named(parts, _LINK_END):
        matches = (_LINK_END.search(name.lower()) for name in reversed(part.names))
        if match := next(filter(None, matches), None):
            ends[match["link"] + (match["copy"] or "")][match["end"]] = part
    return ends


def _pairs(name: str, ends: dict[str, Part]) -> Iterator[MarkedEnds]:
    if ends.keys() >= {"from", "to"}:
        yield MarkedEnds(name, ends["from"], ends["to"], is_two_way=False)
    if ends.keys() >= {"bottom", "top"}:
        yield MarkedEnds(name, ends["bottom"], ends["top"], is_two_way=True)


def _spawns(parts: list[Part]) -> list[Part]:
    """Returns the nodes that may be the player's spawn. Empties come before meshes."""
    others = [part for part in _named(parts, _ANY_SPAWN) if not _ANOTHERS.search(part.name.lower().replace("_", " "))]
    spawns = dict.fromkeys([*_named(parts, _PLAYERS_SPAWN), *others])
    return sorted(spawns, key=lambda part: bool(len(part.triangles)))


def markers_of(parts: list[Part]) -> Markers:
    ends = _ends_by_connector(parts)
    connectors = [pair for name, each in ends.items() for pair in _pairs(name, each)]
    used = {part for pair in connectors for part in (pair.start, pair.end)}
    # A mesh called Lift_Top is only a mesh.
    loose = [part for each in ends.values() for part in each.values() if part not in used and not len(part.triangles)]
    return Markers(_spawns(parts), _named(parts, _GOAL), connectors, loose)
