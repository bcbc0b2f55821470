"""The level in metres: what is solid, where the start, the goals and the declared links are, and how each was taken."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from gymgen.core.errors import Caution, Option, listing, quoted, refusal
from gymgen.files.meshes.level import FARTHEST, LevelMesh
from gymgen.files.meshes.parts import NO_TRIANGLES, Part
from gymgen.proof.audit.arrays import Array
from gymgen.proof.audit.request import Axes, Request
from gymgen.proof.audit.surface.faces import NO_FLOOR, Boxes, Faces, gradients_of
from gymgen.world.geometry.mesh import Floats, Ints

TALLEST_MARKER = 1.5  # Body heights. It is also no wider than one.
FLATTEST_BLOCK = 1 / 3  # Of its width. Anything flatter is a platform.
Role = Literal["spawn", "goals", "links", "collision", "replaced", "markers", "not_solid", "ignored", "scenery"]


class GoalMark(NamedTuple):
    """A goal as it was given."""

    name: str
    box: Floats  # (2, 3). A point's corners are the same.
    how: Literal["point", "touched", "stood on"] = "point"
    mesh: int | None = None  # Where it is solid.

    @property
    def at(self) -> Floats:
        middle: Floats = self.box.mean(axis=0)
        return middle if self.how != "stood on" else np.array([middle[0], self.box[1, 1], middle[2]])


class Declared(NamedTuple):
    """A lift, ladder, pad or teleporter, one way."""

    name: str
    start: Floats
    end: Floats


@dataclass(frozen=True)
class Scene:
    faces: Faces
    mesh_of: Ints  # By triangle, an index into `meshes`.
    meshes: list[str]
    box: Boxes  # The one that the audit keeps within.
    start: Floats | None
    targets: list[GoalMark]
    declared: list[Declared]
    roles: dict[Role, list[str]]
    warnings: list[str | Caution]

    def names_at(self, faces: Array) -> list[str]:
        """Of the meshes that some triangles are in, the commonest first."""
        meshes, counts = np.unique(self.mesh_of[faces], return_counts=True)
        return list(dict.fromkeys(self.meshes[mesh] for mesh in meshes[np.argsort(-counts, kind="stable")].tolist()))


def _names(parts: Iterable[Part]) -> list[str]:
    return [part.name for part in parts]


def _is_flat(box: Floats) -> bool:
    size = box[1] - box[0]
    return bool(size[1] <= FLATTEST_BLOCK * size[::2].min())


def _is_small(box: Floats, height_m: float) -> bool:
    size = box[1] - box[0]
    return bool(size[::2].max() <= height_m and size[1] <= TALLEST_MARKER * height_m and not _is_flat(box))


def _stands_on(box: Floats, triangles: Floats, height_m: float) -> bool:
    low = triangles.min(axis=1)
    high = triangles.max(axis=1)
    x, _, z = box.mean(axis=0)
    is_under = ((low <= (x, box.mean(axis=0)[1], z)) & (high >= (x, box[0, 1] - height_m, z))).all(axis=1)
    return bool((gradients_of(triangles[is_under]) < NO_FLOOR).any())


def _placeholders(level: LevelMesh, axes: Axes, height_m: float) -> list[Part]:
    """Meshes that only show where a marker is: about the body's size, and not what the player must stand on."""
    markers = level.markers
    ends = [end for link in level.markers.links for end in (link.start, link.end)]
    boxes = {part: axes.box_in_metres(part.bounds) for part in (*markers.spawns, *ends, *markers.goals)}
    small = [part for part, box in boxes.items() if part in level.solids and _is_small(box, height_m)]
    if not small:
        return []
    rest = axes.to_metres(
        np.concatenate([NO_TRIANGLES, *(each for part, each in level.solids.items() if part not in small)])
    )
    return [part for part in small if part in markers.goals or _stands_on(boxes[part], rest, height_m)]


def _spot(part: Part, axes: Axes, solids: list[Part]) -> Floats:
    """Where a marker puts the feet: on top of it if it is solid, and otherwise at its middle, to fall from there."""
    box = axes.box_in_metres(part.bounds)
    return GoalMark(part.name, box, "stood on" if part in solids else "point").at


def _targets(level: LevelMesh, axes: Axes, solids: list[Part]) -> Iterator[GoalMark]:
    names = set[str]()
    for part in level.markers.goals:
        name = f"{part.name} ({len(names) + 1})" if part.name in names else part.name
        box = axes.box_in_metres(part.bounds)
        names.add(name)
        if not len(part.triangles):
            yield GoalMark(name, box)
        elif part in solids:
            yield GoalMark(name, box, "stood on" if _is_flat(box) else "touched", solids.index(part))
        else:
            yield GoalMark(name, box, "touched")


def _warnings(level: LevelMesh, request: Request) -> Iterator[str | Caution]:
    spawns = level.markers.spawns
    loose_ends = level.markers.loose_ends
    covered = level.collision.covered
    if request.start is None and len(spawns) > 1:
        yield Caution(f"The level has {len(spawns)} spawns, and {spawns[0].name} is used.", Option("start"))
    shapes = {part.names for part in level.collision.colliders if part.is_shape}
    if names := dict.fromkeys(part.name for part in covered if part.names not in shapes):
        yield f"Collision meshes lie where these do, and stand in for them: {listing(list(names), most=8)}."
    if loose_ends:
        yield f"These nodes are named as one end of a link, and have no other end: {listing(_names(loose_ends))}."
    for pattern in (pattern for pattern, names in level.ignored.items() if not names):
        yield Caution(f"No node or material is called {quoted(pattern)}. Use * for any text.", Option("ignore"))


def scene_of(level: LevelMesh, request: Request, *, height_m: float) -> Scene:
    axes = request.axes
    markers = level.markers
    placeholders = _placeholders(level, axes, height_m)
    solids = [part for part in level.solids if part not in placeholders] or list(level.solids)
    roles: dict[Role, list[str]] = {"spawn": []}

    start = None if request.start is None else axes.to_metres(request.start)
    if start is None and markers.spawns:
        start = _spot(markers.spawns[0], axes, solids)
        roles["spawn"] = [markers.spawns[0].name]
    if start is None and request.goals:
        fix = "add a node called 'spawn' to the level, or give one"
        raise refusal(Option("goals"), "a goal needs a start", fix, Option("start", "X,Y,Z"))
    typed = [GoalMark(name, axes.to_metres(np.array([at, at]))) for name, at in request.goals.items()]
    named = [] if typed or start is None else list(_targets(level, axes, solids))
    declared = [Declared(name, *axes.to_metres(ends)) for name, ends in request.links.items()]
    declared += (Declared(name, _spot(a, axes, solids), _spot(b, axes, solids)) for name, a, b in markers.links)

    roles |= {
        "goals": [each.name if each.how == "point" else f"{each.name} (to be {each.how})" for each in named],
        "links": list(dict.fromkeys(link.name for link in markers.links)),
        "collision": _names(level.collision.colliders),
        "replaced": _names([*level.collision.replaced, *level.collision.covered]),
        "markers": _names(placeholders),
        "not_solid": _names(level.not_solid),
        "ignored": [name for names in level.ignored.values() for name in names],
    }
    everywhere = np.array([[-FARTHEST] * 3, [FARTHEST] * 3]) * max(1, axes.unit_m)
    low, high = everywhere if request.box is None else axes.box_in_metres(request.box)
    triangles = [level.solids[part] for part in solids]
    return Scene(
        faces=Faces(axes.to_metres(np.concatenate(triangles))),
        mesh_of=np.repeat(np.arange(len(solids)), list(map(len, triangles))),
        meshes=_names(solids),
        box=Boxes(low[None], high[None]),
        start=start,
        targets=typed or named,
        declared=declared,
        roles=roles,
        warnings=list(_warnings(level, request)),
    )
