"""Takes the parts of a level that move, or that move the player, and gives what stands for them in a still level.

A platform becomes a floor at each of its stops, with a connector from each stop to the next. A door is left out.
Whatever else such a part might let the player do is covered by an uncertain zone, so it makes nothing impossible.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csgraph

from gymgen.character.profile.schema import Profile
from gymgen.files.meshes.level import LevelMesh
from gymgen.files.meshes.parts import Motion, Part, moved
from gymgen.world.geometry.mesh import Floats, facings
from gymgen.world.landmarks import Connector, UncertainZone, as_point
from gymgen.world.scene import SolidMesh

# The narrowest top that is ridden, in body radii. Too low, and a door is a lift. Too high, and a small lift is a door.
NARROWEST_RIDE_RADII = 1.4
# The least height between two stops that are over each other, in body heights. With less, one is the other's ceiling.
STOPS_APART_HEIGHTS = 2.5
MOST_STOPS = 32  # Of one platform. With fewer, a long path has stretches with no sure way on or off.
PLATE_M = 0.02  # The thickness of a platform's floor. Without an underside, what is beneath would seem to be inside it.
# A scripted solid that is larger than this, in body heights, is taken for the level's own ground, which does not open.
LARGEST_OPENING_HEIGHTS = 5
TOUCHING_M = 0.01  # Two volumes of water that are this near are one.
_SWUM = "may be swum or climbed"
_UP = np.array([0, 1, 0])


def _box_of(triangles: Floats) -> Floats:
    return np.array([triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))])


def _top_faces(triangles: Floats) -> Floats:
    """Returns the triangles that face up more than to the side."""
    facing = facings(triangles)
    return np.asarray(triangles[facing[:, 1] > np.hypot(facing[:, 0], facing[:, 2])])


def _place_to_stand(top: Floats) -> Floats:
    """Returns the middle of the largest level of some faces, such as the floor of a cabin and not its railing."""
    middles = top.mean(axis=1)
    areas = facings(top)[:, 1]
    _, level = np.unique(middles[:, 1].round(2), return_inverse=True)
    is_on_largest = level == np.bincount(level, areas).round(6).argmax()  # Of equal ones, this is the lowest.
    return np.asarray(np.average(middles[is_on_largest], axis=0, weights=areas[is_on_largest]))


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
    return [UncertainZone(parts[each[0]].name, _SWUM, boxes[each], holds_up=True) for each in members]


@dataclass
class Moving:
    """What stands for the moving parts of one level."""

    profile: Profile
    declared: Sequence[Connector]  # Those that the user typed, or marked with nodes.
    replaced: list[Part] = field(default_factory=list)  # The solids that are not to be used as they were saved.
    platforms: list[SolidMesh] = field(default_factory=list)
    connectors: list[Connector] = field(default_factory=list)
    zones: list[UncertainZone] = field(default_factory=list)
    doors: list[str] = field(default_factory=list)

    def _can_be_ridden(self, triangles: Floats) -> bool:
        top = _top_faces(triangles)
        if not len(top):
            return False
        # Dividing the area by the length gives the width of a door at any heading.
        length_m = float(np.linalg.norm(np.ptp(_box_of(top), axis=0)[::2]))
        width_m = np.sqrt(2) * facings(top)[:, 1].sum() / 2 / length_m
        is_wide = min(width_m, *np.ptp(_box_of(top), axis=0)[::2]) >= NARROWEST_RIDE_RADII * self.profile.radius
        return bool(is_wide)

    def _add_stops(self, name: str, places: list[Floats]) -> None:
        """Adds a platform's floor at each of its stops, and the rides between those. `places` are its triangles."""
        stops = _stops_among(np.array([_box_of(each) for each in places]), self.profile.height)
        tops = [top for top in (_top_faces(places[stop]) for stop in stops) if len(top)]
        undersides = (top[:, ::-1] - PLATE_M * _UP for top in tops)
        self.platforms.append(SolidMesh(name, np.concatenate([*tops, *undersides])))
        for here, there in itertools.pairwise(as_point(_place_to_stand(top)) for top in tops):
            self.connectors.append(Connector(name, here, there, is_two_way=True, is_ride=True))

    def _add_door(self, part: Part) -> None:
        self.replaced.append(part)
        self.doors.append(part.name)

    def _is_declared(self, part: Part) -> bool:
        """Returns whether the user has said where a part leads, by a link that begins at it."""
        low, high = part.bounds
        entrances = np.array([entrance for each in self.declared for entrance, _ in each.trips]).reshape(-1, 3)
        apart_m = np.linalg.norm(entrances - np.clip(entrances, low, high), axis=1)
        return bool((apart_m <= self.profile.height / 2).any())

    def add_traveller(self, part: Part) -> None:
        places = [part.triangles, *(moved(part.triangles, move[None]) for move in part.moves)]
        travel_m = max(np.linalg.norm(place.mean(axis=(0, 1)) - places[0].mean(axis=(0, 1))) for place in places)
        stays_put = travel_m < self.profile.radius  # It only bobs, or turns on the spot.
        can_be_ridden = self._can_be_ridden(part.triangles)
        if can_be_ridden or stays_put:
            swept = [_box_of(np.concatenate(pair)) for pair in itertools.pairwise(places)]
            self.zones.append(UncertainZone(part.name, "moves", np.array(swept), holds_up=can_be_ridden))
        if stays_put:
            return
        if can_be_ridden:
            self.replaced.append(part)
            self._add_stops(part.name, places)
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
        self.zones.append(UncertainZone(part.name, doubt, part.bounds[None], holds_up=True, way_out_m=way_out))

    def add(self, part: Part) -> None:
        box = part.bounds[None]
        match part.motion:
            case Motion.TRAVELS if part.is_solid:
                self.add_traveller(part)
            case Motion.TELEPORTS:
                self.add_teleporter(part)
            case Motion.OPENS:
                self._add_door(part)
            case Motion.MAY_OPEN if np.ptp(part.bounds, axis=0).max() <= LARGEST_OPENING_HEIGHTS * self.profile.height:
                self.zones.append(UncertainZone(part.name, "may open, move or break", box))
            case Motion.WANDERS if not self._can_be_ridden(part.triangles):
                self.zones.append(UncertainZone(part.name, "may open, move or break", box))
            case Motion.LOOSE if self._can_be_ridden(part.triangles):
                self.zones.append(UncertainZone(part.name, "may be pushed about and stood on", box, holds_up=True))
            case Motion.WANDERS | Motion.UNKNOWN if not self._is_declared(part):
                doubt = "may carry or throw the player"
                self.zones.append(UncertainZone(part.name, doubt, box, holds_up=True, leads_anywhere=True))


def moving_in(level: LevelMesh, profile: Profile, declared: Sequence[Connector]) -> Moving:
    moving = Moving(profile, declared)
    harmless = [part for part in level.in_motion if part not in level.deadly.triangles]
    for part in harmless:
        moving.add(part)
    moving.zones += _bodies_of_water([part for part in harmless if part.motion is Motion.HOLDS_UP])
    # Something deadly that moves stays where it was saved, and may be got past while it is elsewhere.
    deadly = (part for part in level.in_motion if part in level.deadly.triangles and part.motion is Motion.TRAVELS)
    moving.zones += [UncertainZone(part.name, "moves", part.bounds[None]) for part in deadly]
    return moving
