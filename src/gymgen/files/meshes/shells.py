"""Takes the triangles of meshes, and adds a back to those that may be facing the wrong way.

A shell is a set of one mesh's triangles that are joined by their edges. A closed shell with faces that look inward is
either a room or a block with flipped normals. Nothing tells the two apart, so it gets both sides.

scipy finds the shells. trimesh's `split` and `is_watertight` allow only two faces to an edge, so blocks that touch
would count as open, and importing it would be a tenth of a small audit. All the meshes are worked out together, since a
level may have thousands of a few triangles each.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from gymgen.world.geometry.mesh import Floats, Ints


def _numbered_rows(rows: NDArray[np.float64 | np.int64]) -> Ints:
    """Returns a number for each row, from 0, which it shares with the rows that equal it."""
    order = np.lexsort(rows.T)
    is_new = np.r_[False, np.diff(rows[order], axis=0).any(axis=1)]
    numbers = np.empty(len(rows), np.int64)
    numbers[order] = is_new.cumsum()
    return numbers


def _vertex_indices(meshes: list[Floats]) -> Ints:
    """Returns (n, 3): a number for each corner, which it shares with its mesh's corners that are exactly there."""
    mesh_of_corner = np.repeat(np.arange(len(meshes)), [3 * len(triangles) for triangles in meshes])
    return _numbered_rows(np.column_stack([mesh_of_corner, np.concatenate(meshes).reshape(-1, 3)])).reshape(-1, 3)


def _signed_volumes(meshes: list[Floats]) -> Floats:
    """Returns each triangle's share of six times its shell's volume, which is below 0 if the shell is inside out."""
    near_origin = np.concatenate([triangles - triangles[0, 0] for triangles in meshes])  # To keep their precision.
    a, b, c = near_origin.transpose(1, 0, 2)
    return np.asarray((np.cross(b, c) * a).sum(axis=1))


def _needs_back(meshes: list[Floats]) -> NDArray[np.bool_]:
    """Returns, for each triangle of each mesh in turn, whether its shell is closed and has a face looking inward."""
    # A side belongs to one triangle, and runs from one vertex to another. An edge is all the sides between those two.
    vertices = _vertex_indices(meshes)
    sides = np.stack([vertices, np.roll(vertices, -1, axis=1)], axis=-1).reshape(-1, 2)
    count = len(vertices)
    triangle_of_side = np.repeat(np.arange(count), 3)
    edge_of_side = _numbered_rows(np.sort(sides, axis=1))
    # In this graph the triangles come first and then the edges, and each triangle is joined to its own three.
    nodes = count + edge_of_side.max() + 1
    joins = sparse.csr_array((np.ones(len(sides)), (triangle_of_side, count + edge_of_side)), shape=(nodes, nodes))
    shell_of_triangle = csgraph.connected_components(joins, directed=False)[1][:count]

    def shell_has(is_such_an_edge: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.bincount(shell_of_triangle[triangle_of_side], is_such_an_edge[edge_of_side]) > 0

    # On a closed shell the sides of an edge pair up. If its faces agree, the two of each pair run opposite ways.
    directions = np.sign(sides[:, 1] - sides[:, 0])
    is_open = shell_has(np.bincount(edge_of_side, directions != 0) % 2 > 0)
    is_mixed = shell_has(np.bincount(edge_of_side, directions) != 0)
    is_inside_out = np.bincount(shell_of_triangle, _signed_volumes(meshes)) < 0
    return np.asarray((~is_open & (is_mixed | is_inside_out))[shell_of_triangle])


def with_backs(meshes: list[Floats]) -> list[Floats]:
    """Returns each mesh's (n, 3, 3) triangles, followed by a reversed copy of those that need one."""
    ends = np.cumsum([len(triangles) for triangles in meshes])
    needs_by_mesh = np.split(_needs_back(meshes), ends[:-1])
    return [
        np.concatenate([triangles, triangles[needs_back, ::-1]])
        for triangles, needs_back in zip(meshes, needs_by_mesh, strict=True)
    ]
