"""The nodes that a level's designer named as its spawns, its goals, the ends of its lifts, and the like."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gymgen.files.meshes.nodes import FileNode, nodes_named
from gymgen.files.meshes.parts import Part
from gymgen.world.geometry.mesh import Floats

_NUMBER = r"[-_ .\d]*$"
_PLAYERS_SPAWN = re.compile(rf"^(?:(?:player[-_ ]?)?(?:spawn(?:[-_ ]?point)?|start)|spawn[-_ ]player){_NUMBER}")
_ANY_SPAWN = re.compile(rf"[-_ .](?:(?:player[-_ ]?)?spawn(?:[-_ ]?point)?|player[-_ ]?start){_NUMBER}")
_SPAWN_WITH_A_NAME = re.compile(r"^spawn[-_ ].")
_ANOTHERS = re.compile(
    r"enemy|npc|monster|boss|zombie|item|weapon|pickup|loot|ammo|vehicle|(?:^|[-_ .])(?:ai|bot|mob)\b"
)
_GOAL = re.compile(rf"^goals?(?:$|[-_ .\d])|^(?:exit|finish){_NUMBER}")
_FORBIDDEN = re.compile(r"^forbid(?:$|[-_ .\d])")
_PICKUP = re.compile(rf"^gives[-_ ](?P<ability>.+?)(?:[-_ .](?:trigger|volume|area|pickup))?{_NUMBER}")
_LINK_END = re.compile(
    r"^(?P<link>(?:link|lift|elevator|ladder|pad|teleporter)(?:[-_ .\d].*?)?)[-_ .](?P<end>from|to|bottom|top)"
    r"(?P<copy>[-_ .]?\d+)?$"
)


class Marker(NamedTuple):
    """A node that marks a place."""

    name: str
    box: Floats  # (2, 3): its least and its greatest corner. For a point, both are the same.
    meshes: Sequence[Part] = ()  # Those that it consists of. A point has none.

    @classmethod
    def of_meshes(cls, name: str, meshes: Sequence[Part]) -> "Marker":
        corners = np.concatenate([part.bounds for part in meshes])
        return cls(name, np.array([corners.min(axis=0), corners.max(axis=0)]), meshes)

    @classmethod
    def of_pivot(cls, node: FileNode) -> "Marker":
        return cls(node.title, np.tile(np.zeros(3) if node.origin is None else node.origin, (2, 1)))


class MarkedEnds(NamedTuple):
    """The two nodes that mark a connector."""

    name: str
    start: Marker
    end: Marker
    is_two_way: bool


class Markers(NamedTuple):
    spawns: list[Marker]  # The likeliest to be the player's comes first.
    goals: list[Marker]
    forbidden: list[Marker]
    pickups: list[tuple[str, Marker]]  # Each with the name of its ability, as the node spells it.
    connectors: list[MarkedEnds]
    loose_ends: list[Marker]  # Each is named as one end of a connector whose other end is missing.


def standing_place(node: FileNode) -> Marker:
    """Returns where a node puts the player: at its own mesh, or else at its pivot.

    A group whose pivot is far from its meshes stands for the largest of them.
    """
    if drawn := [part for part in node.own_meshes if not part.is_shape]:
        return Marker.of_meshes(node.title, drawn)
    if not node.meshes:
        return Marker.of_pivot(node)
    low, high = Marker.of_meshes(node.title, node.meshes).box
    pivot = node.origin
    if pivot is not None and np.linalg.norm(pivot - np.clip(pivot, low, high)) <= (high - low).max() / 2:
        return Marker.of_pivot(node)
    largest = max(node.meshes, key=lambda part: float(np.ptp(part.bounds, axis=0).sum()))
    return Marker.of_meshes(largest.name, [largest])


def touched_place(node: FileNode) -> Marker:
    """Returns what must be touched to reach a node: its trigger volumes, or else its meshes, or else its pivot."""
    meshes = node.triggers or node.own_meshes or node.meshes
    return Marker.of_meshes(node.title, meshes) if meshes else Marker.of_pivot(node)


def _goal(node: FileNode) -> Marker:
    """A goal that is an empty stays a point though it holds a flag or the like, unless it has a trigger volume."""
    return touched_place(node) if node.triggers or node.own_meshes else standing_place(node)


def _matches(nodes: list[FileNode], pattern: re.Pattern[str]) -> Iterator[tuple[FileNode, re.Match[str]]]:
    """Yields each node that has a name of that form, with the match of the first such name."""
    for node in nodes_named(nodes, pattern.search):
        yield node, next(filter(None, map(pattern.search, node.aliases)))


def _ends_by_connector(nodes: list[FileNode]) -> dict[str, dict[str, Marker]]:
    """Returns, by the name of each connector, its nodes by the last word of their names."""
    ends: dict[str, dict[str, Marker]] = defaultdict(dict)
    for node, match in _matches(nodes, _LINK_END):
        ends[match["link"] + (match["copy"] or "")][match["end"]] = standing_place(node)
    return ends


def _pairs(name: str, ends: dict[str, Marker]) -> Iterator[MarkedEnds]:
    if ends.keys() >= {"from", "to"}:
        yield MarkedEnds(name, ends["from"], ends["to"], is_two_way=False)
    if ends.keys() >= {"bottom", "top"}:
        yield MarkedEnds(name, ends["bottom"], ends["top"], is_two_way=True)


def _loose_ends(ends: dict[str, Marker]) -> Iterator[Marker]:
    """Yields the empties among one connector's ends that have no partner. A mesh called Lift_Top is only a mesh."""
    partners = {"from": "to", "to": "from", "bottom": "top", "top": "bottom"}
    return (marker for word, marker in ends.items() if partners[word] not in ends and not marker.meshes)


def _spawns(nodes: list[FileNode]) -> list[Marker]:
    """Returns the nodes that may be the player's spawn. Empties come before meshes."""
    # A mesh called Spawn_Room is only a mesh.
    with_names = [node for node in nodes_named(nodes, _SPAWN_WITH_A_NAME.search) if not node.meshes]
    others = [*nodes_named(nodes, _ANY_SPAWN.search), *with_names]
    players = [node for node in others if not _ANOTHERS.search(node.name.lower().replace("_", " "))]
    spawns = map(standing_place, dict.fromkeys([*nodes_named(nodes, _PLAYERS_SPAWN.search), *players]))
    return sorted(spawns, key=lambda marker: bool(marker.meshes))


def markers_of(nodes: list[FileNode]) -> Markers:
    ends = _ends_by_connector(nodes)
    return Markers(
        spawns=_spawns(nodes),
        goals=[_goal(node) for node in nodes_named(nodes, _GOAL.search)],
        forbidden=[touched_place(node) for node in nodes_named(nodes, _FORBIDDEN.search)],
        pickups=[(match["ability"], touched_place(node)) for node, match in _matches(nodes, _PICKUP)],
        connectors=[pair for name, each in ends.items() for pair in _pairs(name, each)],
        loose_ends=[marker for each in ends.values() for marker in _loose_ends(each)],
    )
