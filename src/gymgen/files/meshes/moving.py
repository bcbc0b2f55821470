"""Takes the parts of a level that move, or that move the player, and gives what stands for them in a still level.

A platform becomes a floor at each of its stops, with a connector from each stop to the next. A door is left out.
Whatever else such a part might let the player do is covered by an uncertain zone, so it makes nothing impossible.
"""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csgraph

from gymgen.character.profile.schema import Profile
from gymgen.files.meshes.level import LevelMesh
from gymgen.files.meshes.parts import NO_TRIANGLES, Part, PartMotion, moved
from gymgen.world.geometry.mesh import Floats, facings, is_inside
from gymgen.world.landmarks import Connector, UncertainZone, as_point
from gymgen.world.scene import SolidMesh

# The narrowest top that is ridden, in body radii. Too low, and a door is a lift. Too high, and a small lift is a door.
NARROWEST_RIDE_RADII = 1.4
# The least height between two stops that are over each other, in body heights. With less, one is the other's ceiling.
STOPS_APART_HEIGHTS = 2.5
MOST_STOPS = 32  # Of one platform. With fewer, a long path has stretches with no sure way on or off.
MOST_LEVELS = 64  # Of one platform's faces. With fewer, a rounded top has holes. Each takes a test of all its faces.
PLATE_M = 0.02  # The thickness of a platform's floor. Without an underside, what is beneath would seem to be inside it.
# A scripted solid that is larger than this, in body heights, is taken for the level's own ground, which does not open.
LARGEST_OPENING_HEIGHTS = 12
# How far a door may go, in its own lengths. Too low, and each door is a doubt. Too high, and a moving pole is lost.
FARTHEST_DOOR_LENGTHS = 2
TOUCHING_M = 0.01  # Two volumes of water that are this near are one.
_SWUM = "may be swum or climbed"
_UP = np.array([0, 1, 0])


def _box_of(triangles: Floats) -> Floats:
    return np.array([triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))])


def _deck_of(triangles: Floats, height_m: float) -> Floats:
    """Returns the faces of a platform that are stood on, which may be none. The largest level of them comes first.

    That leaves out the faces between its blocks, and a cabin's roof.
    """
    facing = facings(triangles)
    tops = triangles[facing[:, 1] > np.hypot(facing[:, 0], facing[:, 2])]
    heights_y = tops.mean(axis=1)[:, 1].round(2)
    levels = (tops[heights_y == y] for y in np.unique(heights_y))
    # Of levels with equal areas, the lowest comes first.
    largest_first = sorted(levels, key=lambda level: -round(float(facings(level)[:, 1].sum()), 6))[:MOST_LEVELS]
    in_the_open = [level for level in largest_first if not is_inside(triangles, level[0].mean(axis=0) + PLATE_M * _UP)]
    near_largest = (each for each in in_the_open if abs(each[0, 0, 1] - in_the_open[0][0, 0, 1]) < height_m / 2)
    return np.concatenate([NO_TRIANGLES, *near_largest])


def _place_to_stand(deck: Floats) -> Floats:
    """Returns the middle of the level that a deck begins with."""
    middles = deck.mean(axis=1)
    is_on_it = np.abs(middles[:, 1] - middles[0, 1]) <= PLATE_M
    return np.asarray(np.average(middles[is_on_it], axis=0, weights=facings(deck)[is_on_it, 1]))


def _along_path(triangles: Floats, part: Part) -> list[Floats]:
    """Returns some of a part's triangles as they were saved, and then at each place on its path."""
    return [triangles, *(moved(triangles, move[None]) for move in part.moves)]


def _swept(places: list[Floats]) -> Floats:
    """Returns the box that some triangles pass through from each of their places to the next."""
    steps = list(itertools.pairwise(places)) or [(places[0], places[0])]
    return np.array([_box_of(np.concatenate(step)) for step in steps])


def _farthest_m(places: list[Floats]) -> float:
    """Returns how far the middle of some triangles gets from the first of their places."""
    middles = np.array([place.mean(axis=(0, 1)) for place in places])
    return float(np.linalg.norm(middles - middles[0], axis=1).max())


def _stops_among(boxes: Floats, height_m: float) -> list[int]:
    """Returns which of a platform's places are its stops: the two ends, and as many as keep out of each other's way."""
    middles = boxes.mean(axis=1)
    apart_m = np.linalg.norm(middles[:, None] - middles, axis=2)
    stops = [int(end) for end in np.unravel_index(apart_m.argmax(), apart_m.shape)]
    for place, (low, high) in enumerate(boxes):
        overlaps = ((low < boxes[stops, 1]) & (high > boxes[stops, 0]))[:, ::2].all(axis=1)
        is_near_in_height = np.abs(boxes[stops, 1, 1] - high[1]) < STOPS_APART_HEIGHTS * height_m
        if not (overlaps & is_near_in_height).any() and len(stops) < MOST_STOPS:
            stops.append(place)
    return sorted(set(stops))


def _bodies_of_water(parts: list[Part]) -> list[UncertainZone]:
    """Returns one zone for each set of volumes that touch."""
    if not parts:
        return []
    boxes = np.array([part.bounds for part in parts])
    begins_before = (boxes[:, None, 0] <= boxes[:, 1] + TOUCHING_M).all(axis=2)
    count, body = csgraph.connected_components(np.asarray(begins_before & begins_before.T), directed=False)
    members = (np.flatnonzero(body == number) for number in range(count))
    return [UncertainZone(parts[each[0]].name, _SWUM, boxes[each]) for each in members]


@dataclass
class Moving:
    """What stands for the moving parts of one level."""

    profile: Profile
    declared: Sequence[Connector]  # Those that the user typed, or marked with nodes.
    goals: Collection[Part]
    replaced: list[Part] = field(default_factory=list)  # The solids that are not to be used as they were saved.
    platforms: list[SolidMesh] = field(default_factory=list)
    connectors: list[Connector] = field(default_factory=list)
    zones: list[UncertainZone] = field(default_factory=list)
    doors: list[str] = field(default_factory=list)
    exits: list[str] = field(default_factory=list)

    def _can_be_ridden(self, triangles: Floats) -> bool:
        top = _deck_of(triangles, self.profile.height)
        if not len(top):
            return False
        # Dividing the area by the length gives the width of a door at any heading.
        across_x_m, _, across_z_m = np.ptp(_box_of(top), axis=0)
        area_m2 = facings(top)[:, 1].sum() / 2
        width_m = np.sqrt(2) * area_m2 / np.hypot(across_x_m, across_z_m)
        return bool(min(width_m, across_x_m, across_z_m) >= NARROWEST_RIDE_RADII * self.profile.radius)

    def _add_stops(self, name: str, decks: list[Floats]) -> None:
        """Adds a platform's floor at each of its stops, and the rides between those. It has a deck for each place."""
        stops = _stops_among(np.array([_box_of(each) for each in decks]), self.profile.height)
        floors = [decks[stop] for stop in stops]
        undersides = (floor[:, ::-1] - PLATE_M * _UP for floor in floors)
        self.platforms.append(SolidMesh(name, np.concatenate([*floors, *undersides]), is_a_stop=True))
        for here, there in itertools.pairwise(as_point(_place_to_stand(floor)) for floor in floors):
            self.connectors.append(Connector(name, here, there, is_two_way=True, is_ride=True))

    def _add_door(self, part: Part) -> None:
        """Leaves a part out. One that is flat or goes far may be a beam or a hatch, and so may still be stood on."""
        self.replaced.append(part)
        self.doors.append(part.name)
        places = _along_path(part.triangles, part)
        size_m = np.ptp(part.bounds, axis=0)
        is_flat = size_m[1] < min(self.profile.height / 2, max(size_m[0], size_m[2]))
        if is_flat or _farthest_m(places) > FARTHEST_DOOR_LENGTHS * size_m.max():
            self.zones.append(UncertainZone(part.name, "moves", _swept(places), is_solid=True))

    def _add_opening(self, part: Part) -> None:
        doubt = "may open, move or break"
        self.zones.append(UncertainZone(part.name, doubt, part.bounds[None], is_solid=True, may_open=True))

    def _begins_at(self, link: Connector, part: Part) -> bool:
        entrances = np.array([entrance for entrance, _ in link.trips])
        apart_m = np.linalg.norm(entrances - np.clip(entrances, *part.bounds), axis=1)
        return bool((apart_m <= self.profile.height / 2).any())

    def _add_unexplained(self, part: Part) -> None:
        """The user's links may say where a part leads, but only the audit can tell whether they have floors to join."""
        links = tuple(link.name for link in self.declared if self._begins_at(link, part))
        zone = UncertainZone(part.name, "may carry or throw the player", part.bounds[None], is_solid=part.is_solid)
        self.zones.append(zone._replace(leads_anywhere=True, settled_by=links))

    def add_traveller(self, part: Part) -> None:
        places = _along_path(part.triangles, part)
        if _farthest_m(places) < self.profile.radius:  # It bobs, or turns on the spot.
            self.zones.append(UncertainZone(part.name, "moves", _swept(places), is_solid=True, may_open=True))
        elif self._can_be_ridden(part.triangles):
            # Only its deck holds the player up. The rest of it often reaches through a floor or a wall.
            decks = _along_path(_deck_of(part.triangles, self.profile.height), part)
            self.zones.append(UncertainZone(part.name, "moves", _swept(decks), is_solid=True))
            self.replaced.append(part)
            self._add_stops(part.name, [deck for deck in decks if (facings(deck)[:, 1] > 0).all()])
        else:
            self._add_door(part)

    def add_teleporter(self, part: Part) -> None:
        low, high = part.bounds
        entrance = (low + high) / 2
        entrance[1] = min(entrance[1], low[1] + self.profile.height / 2)
        way_out = as_point(part.origin + part.moves[0, :3, 3])
        self.connectors.append(Connector(part.name, as_point(entrance), way_out))
        # The connector is entered from under its middle. A large volume may also be fallen or swum into.
        doubt = "may be fallen or jumped into"
        self.zones.append(UncertainZone(part.name, doubt, part.bounds[None], way_out_m=way_out))

    def add(self, part: Part) -> None:
        box = part.bounds[None]
        is_small = np.ptp(part.bounds, axis=0).max() <= LARGEST_OPENING_HEIGHTS * self.profile.height
        match part.motion:
            case PartMotion.TRAVELS if part.is_solid:
                self.add_traveller(part)
            case PartMotion.TELEPORTS:
                self.add_teleporter(part)
            case PartMotion.OPENS:
                self._add_door(part)
            case PartMotion.MAY_OPEN if is_small:
                self._add_opening(part)
            case PartMotion.WANDERS if not self._can_be_ridden(part.triangles):
                self._add_opening(part)
            case PartMotion.LOOSE if self._can_be_ridden(part.triangles):
                self.zones.append(UncertainZone(part.name, "may be pushed about and stood on", box))
            case PartMotion.MAY_EXIT if part in self.goals:
                self.exits.append(part.name)
            case PartMotion.WANDERS | PartMotion.UNKNOWN | PartMotion.MAY_EXIT:
                self._add_unexplained(part)

    def add_deadly(self, part: Part) -> None:
        """Something deadly that moves stays where it was saved, and may be got past while it is elsewhere."""
        if part.motion in (PartMotion.TRAVELS, PartMotion.WANDERS, PartMotion.OPENS, PartMotion.LOOSE):
            self.zones.append(UncertainZone(part.name, "moves", part.bounds[None], is_solid=True, may_open=True))


def moving_in(level: LevelMesh, profile: Profile, declared: Sequence[Connector], goals: Collection[Part]) -> Moving:
    moving = Moving(profile, declared, goals)
    harmless = [part for part in level.in_motion if part not in level.deadly.triangles]
    for part in harmless:
        moving.add(part)
    moving.zones += _bodies_of_water([part for part in harmless if part.motion is PartMotion.HOLDS_UP])
    for part in level.in_motion:
        if part in level.deadly.triangles:
            moving.add_deadly(part)
    return moving
