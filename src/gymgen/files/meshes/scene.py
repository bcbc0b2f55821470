"""A user's level as a `LevelScene`, with the nodes that mark places told apart from the solids."""

from collections.abc import Iterable, Iterator

import numpy as np

from gymgen.character.profile.schema import Profile
from gymgen.core.errors import Caution, Option, listing, quoted
from gymgen.files.meshes.deadly import sounds_deadly
from gymgen.files.meshes.level import LevelMesh
from gymgen.files.meshes.markers import MarkedEnds, Marker
from gymgen.files.meshes.moving import Moving, moving_in
from gymgen.files.meshes.parts import NO_TRIANGLES, Part
from gymgen.files.meshes.places import LandmarkReader, TypedPlaces, is_flat
from gymgen.world.geometry.mesh import Floats, facings
from gymgen.world.landmarks import Connector, Landmark, Landmarks
from gymgen.world.scene import LevelScene, Role, SolidMesh

# A marked mesh that is no wider than the body is tall, and no taller than this many bodies, only shows where a marker
# is. With more, a pillar called Goal could be walked through; with less, a statue of the player would block the spawn.
TALLEST_PLACEHOLDER = 1.5
# The gradient from which a face is a wall, and so cannot be what a placeholder stands on.
WALL_GRADIENT = 100.0
MOST_NAMES = 8  # In one warning. With more, it is too long to read.


def _names(named: Iterable[Part | Marker | MarkedEnds | Landmark | Connector]) -> list[str]:
    return [each.name for each in named]


def _is_body_sized(box: Floats, height_m: float) -> bool:
    width, height, length = box[1] - box[0]
    return bool(max(width, length) <= height_m and height <= TALLEST_PLACEHOLDER * height_m and not is_flat(box))


def _has_floor_under(box: Floats, triangles: Floats, height_m: float) -> bool:
    """Whether a floor is under the middle of the box, no more than a body's height below it."""
    x, y, z = box.mean(axis=0)
    starts_below = triangles.min(axis=1) <= (x, y, z)
    reaches_up = triangles.max(axis=1) >= (x, box[0, 1] - height_m, z)
    facing = facings(triangles[(starts_below & reaches_up).all(axis=1)])
    return bool((np.hypot(facing[:, 0], facing[:, 2]) < WALL_GRADIENT * facing[:, 1]).any())


def _placeholders(level: LevelMesh, height_m: float) -> list[Part]:
    """Returns the meshes that only show where a marker is, and are not what the player must stand on."""

    def small_meshes(markers: Iterable[Marker]) -> list[Part]:
        small = (marker for marker in markers if _is_body_sized(marker.box, height_m))
        return [part for marker in small for part in marker.meshes if part in level.solids and not part.is_shape]

    markers = level.markers
    ends = (end for pair in markers.connectors for end in (pair.start, pair.end))
    to_stand_at = small_meshes([*markers.spawns, *ends])
    to_touch = small_meshes([*markers.goals, *markers.forbidden, *(marker for _, marker in markers.pickups)])
    if not to_stand_at:
        return to_touch
    small = {*to_stand_at, *to_touch}
    others = (triangles for part, triangles in level.solids.items() if part not in small)
    rest = np.concatenate([NO_TRIANGLES, *others])
    on_floors = (part for part in to_stand_at if _has_floor_under(part.bounds, rest, height_m))
    return list(dict.fromkeys([*on_floors, *to_touch]))


def _goal_text(goal: Landmark) -> str:
    return goal.name if goal.reached_as == "point" else f"{goal.name} (to be {goal.reached_as})"


def _roles(
    level: LevelMesh, typed: TypedPlaces, landmarks: Landmarks, placeholders: list[Part], moving: Moving
) -> dict[Role, list[str]]:
    pickups = (pickup.place for pickup in landmarks.pickups)
    points = {place.text for place in typed.every_place if place.point is not None}

    def nodes_among(places: Iterable[Landmark]) -> list[Landmark]:
        return [place for place in places if place.name not in points]

    return {
        "spawn": _names(nodes_among(landmarks.starts)),
        "goals": [_goal_text(goal) for goal in nodes_among(landmarks.goals)],
        "forbidden": _names(nodes_among(landmarks.forbidden)),
        "pickups": _names(nodes_among(pickups)),
        "deadly": level.deadly.names,
        "links": list(dict.fromkeys([*_names(level.markers.connectors), *_names(moving.connectors)])),
        "doors": moving.doors,
        "collision": _names(level.collision.colliders),
        "replaced": _names([*level.collision.replaced, *level.collision.covered]),
        "markers": _names(placeholders),
        "not_solid": _names(level.not_solid),
        "ignored": [name for names in level.ignored.values() for name in names],
    }


def _listed(parts: Iterable[Part]) -> str:
    return listing(list(dict.fromkeys(_names(parts))), most=MOST_NAMES)


def _warnings(
    level: LevelMesh, typed: TypedPlaces, placeholders: list[Part], landmarks: Landmarks
) -> Iterator[str | Caution]:
    if covered := _listed(level.collision.covered_by_guess):
        yield f"Collision meshes lie where these do, and stand in for them: {covered}."
    accounted_for = {*placeholders, *level.deadly.triangles}
    if bare := _listed(part for part in level.collision.without_colliders if part not in accounted_for):
        text = f"The level has collision meshes, but these have none: {bare}. They count as solid, as they are drawn."
        yield Caution(f"{text} If the player passes through them, leave them out.", Option("ignore"))
    harmless = (part for part in level.not_solid if part not in level.deadly.triangles)
    if suspects := _listed(filter(sounds_deadly, harmless)):
        yield Caution(f"These are taken as harmless: {suspects}. If they kill, say so.", Option("deadly", "NAME"))
    if loose_ends := _names(level.markers.loose_ends):
        yield f"These nodes are named as one end of a link, and have no other end: {listing(loose_ends)}."
    if not landmarks.starts and (unjudged := _names(level.markers.forbidden)):
        yield Caution(f"With no start, these forbidden places are not checked: {listing(unjudged)}.", Option("start"))
    for option, patterns in _unmatched_patterns(level).items():
        for pattern in () if typed.is_shared else patterns:
            yield Caution(f"No node or material is called {quoted(pattern)}. Use * for any text.", Option(option))


def _unmatched_patterns(level: LevelMesh) -> dict[str, list[str]]:
    """Returns, by option, the patterns for nodes and materials that matched none."""
    of_ignore = [pattern for pattern, names in level.ignored.items() if not names]
    return {"ignore": of_ignore, "deadly": level.deadly.unmatched}


def scene_of_mesh(level: LevelMesh, typed: TypedPlaces, *, where: object, profile: Profile) -> LevelScene:
    """The character's size tells a mesh that only marks a place from a solid one, and a lift from a door."""
    placeholders = _placeholders(level, profile.height)
    # A link's end needs to know only whether its mesh is solid, so any numbering of the solids will do for that.
    unmoved = {part: 0 for part in level.solids if part not in placeholders}
    as_saved = LandmarkReader(level, typed, unmoved)
    moving = moving_in(level, profile, list(as_saved.connectors()), as_saved.meshes_of_goals())
    left_out = {*placeholders, *moving.replaced}
    fixed = [part for part in level.solids if part not in left_out] or list(level.solids)
    reader = LandmarkReader(level, typed, {part: index for index, part in enumerate(fixed)})
    marked = reader.landmarks()
    landmarks = marked._replace(
        connectors=[*marked.connectors, *moving.connectors], zones=moving.zones, exits=moving.exits
    )
    return LevelScene(
        where=str(where),
        solids=[*(SolidMesh(part.name, level.solids[part], level.backs[part]) for part in fixed), *moving.platforms],
        landmarks=landmarks,
        axes=typed.axes,
        box_m=None if typed.box is None else typed.axes.box_in_metres(typed.box),
        roles=_roles(level, typed, landmarks, placeholders, moving),
        warnings=list(_warnings(level, typed, placeholders, landmarks)),
        unmatched=[*reader.unmatched, *(each for patterns in _unmatched_patterns(level).values() for each in patterns)],
    )
