"""The landmarks of a user's mesh: those that its own nodes mark, and those that the user types."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from gymgen.core.errors import Option, quoted, refusal, suggestion
from gymgen.files.meshes.level import LevelMesh
from gymgen.files.meshes.markers import Marker, standing_place, touched_place
from gymgen.files.meshes.nodes import FileNode, glob_test, nodes_named
from gymgen.files.meshes.parts import Part
from gymgen.world.geometry.mesh import Floats
from gymgen.world.geometry.solids import Point
from gymgen.world.landmarks import Connector, Hazard, Landmark, Landmarks, Pickup, as_point
from gymgen.world.scene import Axes

# A mesh whose height is under this share of its width is a platform, to be stood on, and not a block, to be touched.
FLATTEST_BLOCK = 1 / 3
# Each place is searched for from each start, so with many more a careless pattern such as * would take hours.
MOST_PLACES = 5000
MOST_STARTS = 64


class TypedPlace(NamedTuple):
    """A point in the file's own unit and axes, or else a pattern for the names of nodes."""

    text: str
    point: Floats | None = None


@dataclass(frozen=True)
class TypedPlaces:
    """What the user says of a level that its file does not."""

    axes: Axes = field(default_factory=Axes)  # Those of its points.
    start: TypedPlace | None = None  # It takes the place of the file's spawns,
    goals: Sequence[TypedPlace] = ()  # and these of the file's goals. All the rest add to the file's own.
    forbidden: Sequence[TypedPlace] = ()
    pickups: Sequence[tuple[str, TypedPlace]] = ()  # Each with the name of its ability.
    connectors: Mapping[str, tuple[TypedPlace, TypedPlace]] = field(default_factory=dict)  # The ends, by name.
    box: Floats | None = None  # (2, 3): opposite corners of the only part that is wanted.
    # These are said of several levels, so a pattern for places to reach need not match anything in this one.
    is_shared: bool = False

    @property
    def every_place(self) -> list[TypedPlace]:
        """The start, and all the places to reach."""
        pickups = (place for _, place in self.pickups)
        return [*filter(None, [self.start]), *self.goals, *self.forbidden, *pickups]


def is_flat(box: Floats) -> bool:
    width, height, length = box[1] - box[0]
    return bool(height <= FLATTEST_BLOCK * min(width, length))


def _numbered(landmarks: Iterable[Landmark]) -> Iterator[Landmark]:
    """Yields the landmarks, with a number after each name that has been used before."""
    uses = Counter[str]()
    for landmark in landmarks:
        uses[landmark.name] += 1
        count = uses[landmark.name]
        yield landmark if count == 1 else landmark._replace(name=f"{landmark.name} ({count})")


def _one_at_each_point(starts: Iterable[Landmark]) -> list[Landmark]:
    """Returns the starts in order. Of several at one point, such as `spawn` and `spawn_red`, the last is kept."""
    return list({start.low_m: start for start in starts}.values())


@dataclass(frozen=True)
class LandmarkReader:
    level: LevelMesh
    typed: TypedPlaces
    solids: Mapping[Part, int]  # The index that each part has among the level's solids.
    unmatched: list[str] = field(default_factory=list)  # The shared patterns that have named no node.

    def _nodes(self, place: TypedPlace, option: str) -> list[FileNode]:
        """Returns the nodes that a typed pattern names, and refuses one that must name some and names none."""
        names = {name for node in self.level.nodes for name in node.aliases}
        found = nodes_named(self.level.nodes, glob_test(place.text, names))
        if found or (self.typed.is_shared and option != "start"):
            self.unmatched.extend([] if found else [place.text])
            return found
        otherwise = "give three numbers, as in -1.5,0,12, or a node's name, with * for any text"
        fix = suggestion(place.text, names, otherwise)
        raise refusal(Option(option), f"{quoted(place.text)} is not a point, and no node is called that", fix)

    def _standing_places(self, place: TypedPlace, option: str) -> list[Marker]:
        if place.point is not None:
            return [Marker(place.text, np.tile(self.typed.axes.to_metres(place.point), (2, 1)))]
        return [standing_place(node) for node in self._nodes(place, option)]

    def _touched_places(self, place: TypedPlace, option: str) -> list[Landmark]:
        if place.point is not None:
            return [Landmark.at(place.text, as_point(self.typed.axes.to_metres(place.point)))]
        return [self._touched(touched_place(node)) for node in self._nodes(place, option)]

    def _touched(self, marker: Marker) -> Landmark:
        low, high = map(as_point, marker.box)
        if not marker.meshes:
            return Landmark(marker.name, low, high)
        solids = tuple(self.solids[part] for part in marker.meshes if part in self.solids)
        triangles_m = np.concatenate([part.triangles for part in marker.meshes])
        return Landmark(marker.name, low, high, "touched", solids, triangles_m)

    def _feet(self, marker: Marker) -> Point:
        """Returns where a marker puts the feet: on top of it if it is solid, or else at its middle, to fall."""
        landmark = self._touched(marker)
        return as_point(landmark._replace(reached_as="stood on" if landmark.solids else "point").at_m)

    def _starts(self) -> list[Landmark]:
        typed = self.typed.start
        own = [Marker(part.name, np.tile(part.origin, (2, 1))) for part in self.level.starts]
        markers = self._standing_places(typed, "start") if typed else own or self.level.markers.spawns
        starts = _one_at_each_point(Landmark.at(marker.name, self._feet(marker)) for marker in markers)
        if len(starts) > MOST_STARTS:
            what = f"the level has {len(starts):,} starts, over the limit of {MOST_STARTS}"
            raise refusal(Option("start"), what, "give one of them, or a pattern that matches fewer")
        return list(_numbered(starts))

    def _goals(self) -> Iterator[Landmark]:
        typed = (goal for place in self.typed.goals for goal in self._touched_places(place, "goals"))
        once_each = {(goal.name, goal.low_m, goal.high_m): goal for goal in typed}  # Two patterns may match one.
        yield from once_each.values()
        if self.typed.goals:
            return
        for goal in map(self._touched, self.level.markers.goals):
            yield goal._replace(reached_as="stood on") if goal.solids and is_flat(goal.box_m) else goal

    def meshes_of_goals(self) -> set[Part]:
        patterns = (place for place in self.typed.goals if place.point is None)
        typed = (touched_place(node) for place in patterns for node in self._nodes(place, "goals"))
        return {part for goal in (typed if self.typed.goals else self.level.markers.goals) for part in goal.meshes}

    def _forbidden(self) -> Iterator[Landmark]:
        for place in self.typed.forbidden:
            yield from self._touched_places(place, "forbid")
        yield from map(self._touched, self.level.markers.forbidden)

    def _pickups(self) -> Iterator[Pickup]:
        for ability, place in self.typed.pickups:
            yield from (Pickup(ability, landmark) for landmark in self._touched_places(place, "gives"))
        yield from (Pickup(ability, self._touched(marker)) for ability, marker in self.level.markers.pickups)

    def _end_of_connector(self, place: TypedPlace) -> Point | None:
        markers = self._standing_places(place, "links")
        if len(markers) > 1:
            what = f"{quoted(place.text)} names {len(markers)} nodes, and a link has one at each end"
            raise refusal(Option("links"), what, "give a name that only one node has, or a point")
        return self._feet(markers[0]) if markers else None

    def connectors(self) -> Iterator[Connector]:
        for name, ends in self.typed.connectors.items():
            entrance, way_out = map(self._end_of_connector, ends)
            if entrance and way_out:
                yield Connector(name, entrance, way_out)
        for name, start, end, is_two_way in self.level.markers.connectors:
            yield Connector(name, self._feet(start), self._feet(end), is_two_way)

    def _refuse_places_with_no_start(self) -> None:
        typed = self.typed
        for option, places in (("goals", typed.goals), ("forbid", typed.forbidden), ("gives", typed.pickups)):
            if places:
                what = "a goal needs a start" if option == "goals" else "it needs a start"
                fix = "add a node called 'spawn' to the level, or give one"
                raise refusal(Option(option), what, fix, Option("start", "X,Y,Z"))

    def landmarks(self) -> Landmarks:
        """Returns all the landmarks. With no start, nothing can be reached, so there are no places to reach."""
        deadly = [Hazard(part.name, triangles) for part, triangles in self.level.deadly.triangles.items()]
        landmarks = Landmarks(self._starts(), connectors=list(self.connectors()), deadly=deadly)
        if not landmarks.starts:
            self._refuse_places_with_no_start()
            return landmarks
        goals = list(_numbered(self._goals()))
        forbidden = list(_numbered(self._forbidden()))
        pickups = list(self._pickups())
        if (count := len(goals) + len(forbidden) + len(pickups)) > MOST_PLACES:
            what = f"there are {count:,} places to reach, over the limit of {MOST_PLACES:,}"
            raise refusal(Option("goals"), what, "give a pattern that matches fewer")
        return landmarks._replace(goals=goals, forbidden=forbidden, pickups=pickups)
