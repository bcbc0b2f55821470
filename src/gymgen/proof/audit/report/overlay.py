"""`overlay.glb`: the level, with its floors tinted by tier and its links as ribbons, to open in an editor."""

from collections.abc import Iterator

import numpy as np

from gymgen.files.formats.gltf_document import Looks, glb
from gymgen.files.formats.scene import Node
from gymgen.proof.audit.arrays import Flags
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.result import Audit
from gymgen.proof.audit.surface.columns import Columns
from gymgen.proof.audit.surface.faces import in_space
from gymgen.world.geometry.mesh import Floats, Ints, Mesh, facings
from gymgen.world.geometry.solids import QUAD
from gymgen.world.scene import Axes

ARC_SEGMENTS = 8
BLOCK_CELLS = 8
LIFT_CELLS = 0.25
_TEXTURE_AXES = np.array([(2, 1), (0, 2), (0, 1)])
_CORNERS = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])  # Of a rectangle that faces up.


def flat_mesh(material: str, polygons: Floats, axes: Axes) -> Mesh:
    """Of triangles, or of quads."""
    count, sides, _ = polygons.shape
    placed = axes.to_file(polygons)
    normals = facings(placed[:, :3])
    sizes = np.linalg.norm(normals, axis=1, keepdims=True)
    normals = np.where(sizes > 0, normals / np.maximum(sizes, 1e-300), (0, 1, 0))
    triangles = (np.arange(count)[:, None] * sides + (QUAD if sides == 4 else (0, 1, 2))).reshape(-1, 3)
    # The texture is laid on from the side that each faces most.
    flattened = _TEXTURE_AXES[np.abs(facings(polygons[:, :3])).argmax(axis=1)]
    face_of = np.repeat(np.arange(count), sides)
    uv = np.take_along_axis(polygons, flattened[:, None], 2).reshape(-1, 2)
    return Mesh(material, placed.reshape(-1, 3), face_of, normals, triangles, uv)


def _quads(columns: Columns, corners: Ints, lift_m: Floats) -> Floats:
    """From the (n, 4) spans at their corners."""
    plan = columns.plan(corners) + (_CORNERS - 0.5) * columns.cell_m
    heights = columns.top[corners] + (lift_m + LIFT_CELLS * columns.cell_m)[:, None]
    return in_space(plan.reshape(-1, 2), heights.ravel()).reshape(-1, 4, 3)


def _blocks(audit: Audit, is_left: Flags) -> Floats:
    """Whole squares of cells that are nearly flat. Their spans are taken out of `is_left`."""
    columns = audit.reach.columns
    neighbours = audit.reach.survey.ground.neighbours
    last = BLOCK_CELLS - 1
    row = [np.flatnonzero(is_left & (columns.x % BLOCK_CELLS == 0) & (columns.z % BLOCK_CELLS == 0))]
    for _ in range(last):
        row.append(neighbours[1, row[-1]])
    rows = [np.stack(row, axis=1)]
    for _ in range(last):
        rows.append(neighbours[0, rows[-1]])
    blocks = np.stack(rows, axis=1)  # (n, x, z)
    blocks = blocks[is_left[blocks].all(axis=(1, 2))]

    tops = columns.top[blocks]
    far = np.linspace(0, 1, BLOCK_CELLS)
    weights = np.stack([1 - far, far], axis=1)
    proud_m = tops - weights @ tops[:, ::last, ::last] @ weights.T
    is_flat = np.abs(proud_m).max(axis=(1, 2), initial=0) <= columns.cell_m / 2
    is_left[blocks[is_flat]] = False
    corners = blocks[is_flat][:, _CORNERS[:, 0] * last, _CORNERS[:, 1] * last]
    return _quads(columns, corners, proud_m[is_flat].max(axis=(1, 2), initial=0))


def _strips(audit: Audit, is_left: Flags) -> Floats:
    """Cells in a row that are on one face, or at one height."""
    columns = audit.reach.columns
    neighbours = audit.reach.survey.ground.neighbours

    def is_joined(a: Ints, b: Ints) -> Flags:
        is_alike: Flags = (columns.face[a] == columns.face[b]) | (columns.top[a] == columns.top[b])
        return is_left[b] & is_alike

    spans = np.flatnonzero(is_left)
    first = spans[~is_joined(spans, neighbours[3, spans])]
    last = first.copy()
    growing = np.arange(len(first))
    while len(growing := growing[is_joined(last[growing], neighbours[1, last[growing]])]):
        last[growing] = neighbours[1, last[growing]]
    return _quads(columns, np.stack([first, last, last, first], axis=1), np.zeros(len(first)))


def _ribbon(link: Crossing, width_m: float) -> Floats:
    share = np.linspace(0, 1, ARC_SEGMENTS + 1)[:, None]
    offset = link.end - link.start
    lift_m = 2 * width_m + share * (1 - share) * (abs(offset[1]) * 1.5 + np.hypot(offset[0], offset[2]) / 2)
    middle = link.start + share * offset + lift_m * (0, 1, 0)
    aside = np.cross(offset, (0, 1, 0)) if np.hypot(offset[0], offset[2]) > 1e-6 else np.array([1.0, 0, 0])
    aside = aside / np.linalg.norm(aside) * width_m * (1.1 - share)  # It narrows toward the landing.
    quads = np.stack([(middle - aside)[:-1], (middle + aside)[:-1], (middle + aside)[1:], (middle - aside)[1:]], axis=1)
    return np.concatenate([quads, quads[:, ::-1]])


def tint_nodes(audit: Audit, links: list[Crossing], axes: Axes) -> Iterator[Node]:
    reach = audit.reach
    links = list(dict.fromkeys([*links, *(leg for goal in audit.goals for leg in goal.route if leg.kind != "walk")]))
    for grade in Grade:
        is_left = (reach.is_shown & (reach.grades == grade))[reach.survey.patches.covering]
        if is_left.any():
            quads = np.concatenate([_blocks(audit, is_left), _strips(audit, is_left)])
            yield Node(f"surfaces_{grade.tier}", [flat_mesh(grade.tier, quads, axes)])
        if ribbons := [_ribbon(link, reach.mover.profile.radius / 3) for link in links if link.grade is grade]:
            yield Node(f"links_{grade.tier}", [flat_mesh(grade.tier, np.concatenate(ribbons), axes)])


def overlay_glb(audit: Audit, links: list[Crossing]) -> bytes:
    """In the level file's own units and axes, so that the two line up in an editor."""
    level = Node("level", [flat_mesh("wall", audit.played, audit.axes)], is_solid=True)
    looks = Looks(audit.reach.mover.profile.colors, cells=2)
    return glb("audit", [level, *tint_nodes(audit, links, audit.axes)], looks)
