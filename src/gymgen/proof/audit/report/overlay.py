"""`overlay.glb`: the level, with its floors tinted by tier and its crossings as ribbons, to open in an editor.

A quad for each cell would be millions of triangles. So the tint is made of one quad for each whole block of cells that
is nearly flat, and one for each row of the cells that are left. It floats a little over the floor.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from gymgen.files.formats.gltf_document import Looks, glb
from gymgen.files.formats.scene import Node
from gymgen.proof.audit.arrays import Flags
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.findings.finding import ARCH_FOR_LENGTH, ARCH_FOR_RISE
from gymgen.proof.audit.routes.floor_map import FloorMap
from gymgen.proof.audit.routes.result import Audit
from gymgen.proof.audit.surface.columns import Columns
from gymgen.proof.audit.vectors import with_heights
from gymgen.world.geometry.mesh import Floats, Ints, Mesh, facings
from gymgen.world.geometry.solids import QUAD
from gymgen.world.scene import Axes

# The side of a block, which must be a power of 2. Larger ones are seldom whole and flat, and smaller save few quads.
BLOCK_CELLS = 8
LIFT_CELLS = 0.25  # How far the tint floats over its floor. Too low, and the two flicker.
# These shape a ribbon, and change only its look.
RIBBON_SEGMENTS = 8
RIBBON_RADII = 1 / 3  # Half its width at the take-off.
RIBBON_TIP_SHARE = 0.1  # Of that, at the landing.
UPRIGHT_M = 1e-6  # A crossing whose ends are nearer than this from above has no side of its own.

_UP = np.array([0, 1, 0])
_PLUS_X, _PLUS_Z, _MINUS_X, _MINUS_Z = range(4)  # The order of `FloorMap.neighbours`.
_CORNERS = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])  # The x and z of those of a square that faces up.
_TEXTURE_AXES = np.array([(2, 1), (0, 2), (0, 1)])  # By the axis that a polygon faces, the two that are its u and v.


def flat_mesh(material: str, polygons: Floats, axes: Axes) -> Mesh:
    """Returns a flat-shaded mesh of (n, 3, 3) triangles or (n, 4, 3) quads, in a file's own unit and axes."""
    count, sides, _ = polygons.shape
    in_file = axes.to_file(polygons)
    facing = facings(in_file[:, :3])
    size = np.linalg.norm(facing, axis=1, keepdims=True)
    normals = np.where(size > 0, facing / np.where(size > 0, size, 1), _UP)

    corners_of_triangles = QUAD if sides == 4 else (0, 1, 2)
    triangles = (np.arange(count)[:, None] * sides + corners_of_triangles).reshape(-1, 3)
    polygon_of_vertex = np.repeat(np.arange(count), sides)

    # The texture is laid on in metres, from the side that each polygon faces most.
    main_axis = np.abs(facings(polygons[:, :3])).argmax(axis=1)
    uv = np.take_along_axis(polygons, _TEXTURE_AXES[main_axis][:, None], axis=2).reshape(-1, 2)
    return Mesh(material, in_file.reshape(-1, 3), polygon_of_vertex, normals, triangles, uv)


def _quads(columns: Columns, corner_spans: Ints, extra_lift_m: Floats) -> Floats:
    """Returns quads that cover the cells from each (n, 4) spans at their corners, and float over their tops."""
    xz = columns.xz(corner_spans) + (_CORNERS - 0.5) * columns.cell_m
    y = columns.top_y[corner_spans] + (extra_lift_m + LIFT_CELLS * columns.cell_m)[:, None]
    return with_heights(xz.reshape(-1, 2), y.ravel()).reshape(-1, 4, 3)


def _whole_blocks(floor_map: FloorMap, among: Flags) -> Ints:
    """Returns the (n, x, z) spans of each block of the grid whose cells are all joined, and all in `among`."""
    columns = floor_map.columns
    is_corner = ((columns.x | columns.z) & (BLOCK_CELLS - 1)) == 0  # Both are multiples of it.
    first_row = [np.flatnonzero(among & is_corner)]
    while len(first_row) < BLOCK_CELLS:
        first_row.append(floor_map.neighbours[_PLUS_Z, first_row[-1]])
    rows = [np.stack(first_row, axis=1)]
    while len(rows) < BLOCK_CELLS:
        rows.append(floor_map.neighbours[_PLUS_X, rows[-1]])
    blocks = np.stack(rows, axis=1)
    return np.asarray(blocks[among[blocks].all(axis=(1, 2))])


def _flat_blocks(floor_map: FloorMap, among: Flags) -> tuple[Ints, Floats]:
    """Returns the spans of the whole blocks that are nearly flat, and a quad for each of those blocks."""
    columns = floor_map.columns
    blocks = _whole_blocks(floor_map, among)
    last = BLOCK_CELLS - 1

    # Each top is compared with the surface that is interpolated between its block's four corners.
    tops_y = columns.top_y[blocks]
    share = np.linspace(0, 1, BLOCK_CELLS)
    weights = np.stack([1 - share, share], axis=1)
    over_quad_m = tops_y - weights @ tops_y[:, ::last, ::last] @ weights.T
    is_flat = np.abs(over_quad_m).max(axis=(1, 2), initial=0) <= columns.cell_m / 2

    flat = blocks[is_flat]
    corner_spans = flat[:, _CORNERS[:, 0] * last, _CORNERS[:, 1] * last]
    return flat, _quads(columns, corner_spans, over_quad_m[is_flat].max(axis=(1, 2), initial=0))


def _row_quads(floor_map: FloorMap, among: Flags) -> Floats:
    """Returns a quad for each row of `among` along z whose cells are on one face, or at one height."""
    columns = floor_map.columns

    def goes_on(spans: Ints, side: int) -> Flags:
        beside = floor_map.neighbours[side, spans]
        is_alike = (columns.face[spans] == columns.face[beside]) | (columns.top_y[spans] == columns.top_y[beside])
        return np.asarray(among[beside] & is_alike)

    spans = np.flatnonzero(among)
    first = spans[~goes_on(spans, _MINUS_Z)]
    last = first.copy()
    growing = np.flatnonzero(goes_on(last, _PLUS_Z))
    while len(growing):
        last[growing] = floor_map.neighbours[_PLUS_Z, last[growing]]
        growing = growing[goes_on(last[growing], _PLUS_Z)]
    return _quads(columns, np.stack([first, last, last, first], axis=1), np.zeros(len(first)))


def _tint_quads(floor_map: FloorMap, among: Flags) -> Floats:
    """Returns few quads that together cover all the spans of `among`."""
    in_blocks, block_quads = _flat_blocks(floor_map, among)
    is_left_over = among.copy()
    is_left_over[in_blocks] = False
    return np.concatenate([block_quads, _row_quads(floor_map, is_left_over)])


def _ribbons(crossings: Sequence[Crossing], half_width_m: float) -> Floats:
    """Returns the quads of an arch from each crossing's start to its end, two-sided and narrowing to the landing."""
    # The axes of these arrays are the crossing, the point along it, and x, y and z.
    share = np.linspace(0, 1, RIBBON_SEGMENTS + 1)[:, None]
    start = np.array([each.start for each in crossings])[:, None]
    offset = np.array([each.end for each in crossings])[:, None] - start
    length_m = np.hypot(offset[..., :1], offset[..., 2:])
    arch_m = share * (1 - share) * (np.abs(offset[..., 1:2]) * ARCH_FOR_RISE + length_m * ARCH_FOR_LENGTH)
    middle = start + share * offset + (2 * half_width_m + arch_m) * _UP

    sideways = np.where(length_m > UPRIGHT_M, np.cross(offset, _UP) / np.maximum(length_m, UPRIGHT_M), (1, 0, 0))
    aside = sideways * half_width_m * (1 + RIBBON_TIP_SHARE - share)
    left = middle - aside
    right = middle + aside
    top_side = np.stack([left[:, :-1], right[:, :-1], right[:, 1:], left[:, 1:]], axis=2).reshape(-1, 4, 3)
    return np.concatenate([top_side, top_side[:, ::-1]])


def tint_nodes(audit: Audit, extra_crossings: Sequence[Crossing], axes: Axes) -> Iterator[Node]:
    """Yields, for each tier, a node for its floors, and one for its crossings among the extra ones and the routes'."""
    floor_map = audit.floor_map
    on_routes = (crossing for goal in audit.drawn_routes for crossing in goal.route if crossing.kind != "walk")
    crossings = list(dict.fromkeys([*extra_crossings, *on_routes]))
    half_width_m = RIBBON_RADII * audit.profile.radius
    for grade in Grade:
        has_grade = floor_map.is_floor & (floor_map.grades == grade.value)
        if has_grade.any():
            yield Node(f"surfaces_{grade.tier}", [flat_mesh(grade.tier, _tint_quads(floor_map, has_grade), axes)])
        if of_grade := [crossing for crossing in crossings if crossing.grade is grade]:
            yield Node(f"links_{grade.tier}", [flat_mesh(grade.tier, _ribbons(of_grade, half_width_m), axes)])


def overlay_glb(audit: Audit) -> bytes:
    """Returns the overlay in the axes in which it lines up with the level, once it is imported beside that."""
    axes = Axes() if audit.axes.is_an_editors else audit.axes
    level = Node("level", [flat_mesh("wall", audit.played, axes)], is_solid=True)
    looks = Looks(audit.profile.colors, cells=2)
    return glb("audit", [level, *tint_nodes(audit, audit.entrances, axes)], looks)
