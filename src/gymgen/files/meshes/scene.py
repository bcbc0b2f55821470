"""A user's mesh as a `LevelScene`: in metres, with the nodes that mark places told apart from the solids."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from gymgen.core.errors import Caution, Option, listing, quoted, refusal
from gymgen.files.meshes.level import LevelMesh
from gymgen.files.meshes.parts import NO_TRIANGLES, Part
from gymgen.world.geometry.mesh import Floats, facings
from gymgen.world.geometry.solids import Point
from gymgen.world.landmarks import Connector, Landmark, Landmarks, as_point
from gymgen.world.scene import Axes, LevelScene, Role, SolidMesh

# A marked mesh that is no wider than the body is tall, and no taller than this many bodies, only shows where a marker
# is. With more, a pillar called Goal could be walked through; with less, a statue of the player would block the spawn.
TALLEST_PLACEHOLDER = 1.5
# A mesh whose height is under this share of its width is a platform, to be stood on, and not a block, to be touched.
FLATTEST_BLOCK = 1 / 3
# The gradient from which a face is a wall, and so cannot be what a placeholder stands on.
WALL_GRADIENT = 100.0


@dataclass(frozen=True)
class TypedPlaces:
    """What the user says of a level that its file does not. Points are in the file's own unit and axes."""

    axes: Axes = field(default_factory=Axes)
    start: Floats | None = None
    goals: Mapping[str, Floats] = field(default_factory=dict)  # By name. They replace those of the file.
    connectors: Mapping[str, Floats] = field(default_factory=dict)  # By name, (2, 3): the entrance and the way out.
    box: Floats | None = None  # (2, 3): opposite corners of the only part that is wanted.


def _names(parts: Iterable[Part]) -> list[str]:
    return [part.name for part in parts]


def _is_flat(box: Floats) -> bool:
    width, height, length = box[1] - box[0]
    return bool(height <= FLATTEST_BLOCK * min(width, length))


def _is_body_sized(box: Floats, height_m: float) -> bool:
    width, height, length = box[1] - box[0]
    return bool(max(width, length) <= height_m and height <= TALLEST_PLACEHOLDER * height_m and not _is_flat(box))


def _has_floor_under(box: Floats, triangles: Floats, height_m: float) -> bool:
    """Whether a floor is under the middle of the box, no more than a body's height below it."""
    x, y, z = box.mean(axis=0)
    starts_below = triangles.min(axis=1) <= (x, y, z)
    reaches_up = triangles.max(axis=1) >= (x, box[0, 1] - height_m, z)
    facing = facings(triangles[(starts_below & reaches_up).all(axis=1)])
    return bool((np.hypot(facing[:, 0], facing[:, 2]) < WALL_GRADIENT * facing[:, 1]).any())


def _placeholders(level: LevelMesh, axes: Axes, height_m: float) -> list[Part]:
    """Returns the meshes that only show where a marker is, and are not what the player must stand on."""
    markers = level.markers
    marked = (*markers.spawns, *(end for pair in markers.connectors for end in (pair.start, pair.end)), *markers.goals)
    boxes = {part: axes.box_in_metres(part.bounds) for part in marked if part in level.solids}
    small = [part for part, box in boxes.items() if _is_body_sized(box, height_m)]
    if not small:
        return []
    others = (triangles for part, triangles in level.solids.items() if part not in small)
    rest = axes.to_metres(np.concatenate([NO_TRIANGLES, *others]))
    return [part for part in small if part in markers.goals or _has_floor_under(boxes[part], rest, height_m)]


@dataclass(frozen=True)
class _Marked:
    """Reads the landmarks that the file's own nodes give."""

    level: LevelMesh
    axes: Axes
    solids: Sequence[Part]

    def _landmark(self, part: Part) -> Landmark:
        low, high = self.axes.box_in_metres(part.bounds)
        return Landmark(part.name, as_point(low), as_point(high))

    def _feet(self, part: Part) -> Point:
        """Returns where a marker puts the feet: on top of it if it is solid, or else at its middle, to fall."""
        landmark = self._landmark(part)
        return as_point(landmark._replace(reached_as="stood on" if part in self.solids else "point").at_m)

    def start(self) -> Landmark | None:
        return next((Landmark.at(part.name, self._feet(part)) for part in self.level.markers.spawns), None)

    def goals(self) -> Iterator[Landmark]:
        names: set[str] = set()
        for number, part in enumerate(self.level.markers.goals, 1):
            goal = self._landmark(part)._replace(name=f"{part.name} ({number})" if part.name in names else part.name)
            names.add(goal.name)
            if not len(part.triangles):
                yield goal
            elif part not in self.solids:
                yield goal._replace(reached_as="touched")
            elif _is_flat(goal.box_m):
                yield goal._replace(reached_as="stood on", solid=self.solids.index(part))
            else:
                yield goal._replace(reached_as="touched", solid=self.solids.index(part))

    def connectors(self) -> Iterator[Connector]:
        for name, start, end, is_two_way in self.level.markers.connectors:
            yield Connector(name, self._feet(start), self._feet(end), is_two_way)


def _landmarks(marked: _Marked, typed: TypedPlaces) -> Landmarks:
    """A start or goals that are typed take the place of the file's. Connectors add to them."""

    def in_metres(point: Floats) -> Point:
        return as_point(typed.axes.to_metres(point))

    start = marked.start() if typed.start is None else Landmark.at("start", in_metres(typed.start))
    if typed.goals and not start:
        fix = "add a node called 'spawn' to the level, or give one"
        raise refusal(Option("goals"), "a goal needs a start", fix, Option("start", "X,Y,Z"))
    goals = [Landmark.at(name, in_metres(point)) for name, point in typed.goals.items()]
    if start and not goals:
        goals = list(marked.goals())
    connectors = [Connector(name, in_metres(ends[0]), in_metres(ends[1])) for name, ends in typed.connectors.items()]
    return Landmarks(start, goals, [*connectors, *marked.connectors()])


def _goal_text(goal: Landmark) -> str:
    return goal.name if goal.reached_as == "point" else f"{goal.name} (to be {goal.reached_as})"


def _roles(
    level: LevelMesh, typed: TypedPlaces, landmarks: Landmarks, placeholders: list[Part]
) -> dict[Role, list[str]]:
    return {
        "spawn": _names(level.markers.spawns[:1]) if typed.start is None else [],
        "goals": [] if typed.goals else [_goal_text(goal) for goal in landmarks.goals],
        "links": list(dict.fromkeys(pair.name for pair in level.markers.connectors)),
        "collision": _names(level.collision.colliders),
        "replaced": _names([*level.collision.replaced, *level.collision.covered]),
        "markers": _names(placeholders),
        "not_solid": _names(level.not_solid),
        "ignored": [name for names in level.ignored.values() for name in names],
    }


def _warnings(level: LevelMesh, typed: TypedPlaces) -> Iterator[str | Caution]:
    spawns = level.markers.spawns
    if typed.start is None and len(spawns) > 1:
        yield Caution(f"The level has {len(spawns)} spawns, and {spawns[0].name} is used.", Option("start"))
    shapes = {part.names for part in level.collision.colliders if part.is_shape}
    if covered := dict.fromkeys(part.name for part in level.collision.covered if part.names not in shapes):
        yield f"Collision meshes lie where these do, and stand in for them: {listing(list(covered), most=8)}."
    if loose_ends := _names(level.markers.loose_ends):
        yield f"These nodes are named as one end of a link, and have no other end: {listing(loose_ends)}."
    for pattern in (pattern for pattern, names in level.ignored.items() if not names):
        yield Caution(f"No node or material is called {quoted(pattern)}. Use * for any text.", Option("ignore"))


def scene_of_mesh(level: LevelMesh, typed: TypedPlaces, *, where: object, height_m: float) -> LevelScene:
    """`height_m` is the character's, by which a mesh that only marks a place is told from a solid one."""
    axes = typed.axes
    placeholders = _placeholders(level, axes, height_m)
    solids = [part for part in level.solids if part not in placeholders] or list(level.solids)
    landmarks = _landmarks(_Marked(level, axes, solids), typed)
    return LevelScene(
        where=str(where),
        solids=[SolidMesh(part.name, axes.to_metres(level.solids[part])) for part in solids],
        landmarks=landmarks,
        axes=axes,
        box_m=None if typed.box is None else axes.box_in_metres(typed.box),
        roles=_roles(level, typed, landmarks, placeholders),
        warnings=list(_warnings(level, typed)),
    )
