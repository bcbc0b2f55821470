"""Takes the triangles of meshes, and adds a back to those that may be facing the wrong way.

A shell is a set of one mesh's triangles that are joined by their edges. A closed shell with faces that look inward is
either a room or a block with flipped normals. Nothing tells the two apart, so it gets both sides.

trimesh finds the shells. Its own `split` and `is_watertight` are not used: they allow only two faces to an edge, so
blocks that touch would count as open, and `split` makes a whole `Trimesh` of every shell. All the meshes
are worked out together, since a level may have thousands of a few triangles each.
"""

import numpy as np
import trimesh
from numpy.typing import NDArray

from gymgen.world.geometry.mesh import Floats, Ints


def _vertex_indices(meshes: list[Floats]) -> Ints:
    """Returns (n, 3): a number for each corner, which it shares with its mesh's corners that are exactly there."""
    corners = np.ascontiguousarray(np.concatenate(meshes).reshape(-1, 3) + 0.0)  # Adding zero turns -0 into 0.
    mesh_of_corner = np.repeat(np.arange(len(meshes)), [3 * len(triangles) for triangles in meshes])
    keys = np.column_stack([mesh_of_corner, corners.view(np.int64)])  # As integers, since trimesh rounds floats.
    _, vertex_of_corner = trimesh.grouping.unique_rows(keys)
    return np.asarray(vertex_of_corner).reshape(-1, 3)


def _signed_volumes(meshes: list[Floats]) -> Floats:
    """Returns each triangle's share of six times its shell's volume, which is below 0 if the shell is inside out."""
    near_origin = np.concatenate([triangles - triangles[0, 0] for triangles in meshes])  # To keep their precision.
    a, b, c = near_origin.transpose(1, 0, 2)
    return np.asarray((np.cross(b, c) * a).sum(axis=1))


def _needs_back(meshes: list[Floats]) -> NDArray[np.bool_]:
    """Returns, for each triangle of each mesh in turn, whether its shell is closed and has a face looking inward."""
    # A side belongs to one triangle, and runs from one vertex to another. An edge is all the sides between those two.
    sides, triangle_of_side = trimesh.geometry.faces_to_edges(_vertex_indices(meshes), return_index=True)
    edges, edge_of_side = trimesh.grouping.unique_rows(np.sort(sides, axis=1))
    # In this graph the triangles come first and then the edges, and each triangle is joined to its own three.
    count = sum(map(len, meshes))
    joins = np.column_stack([triangle_of_side, count + edge_of_side])
    shell_of_triangle = trimesh.graph.connected_component_labels(joins, node_count=count + len(edges))[:count]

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
