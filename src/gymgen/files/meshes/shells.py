"""Takes a mesh's triangles, and adds a back to those that may be facing the wrong way.

A shell is a set of triangles that are joined by their edges. A closed shell with faces that look inward is either a
room or a block with flipped normals. Nothing tells the two apart, so it gets both sides.

trimesh finds the shells. Its own `split` and `is_watertight` are not used: they allow only two faces to an edge, so
blocks that touch would count as open, and `split` makes a whole `Trimesh` of every shell.
"""

import numpy as np
import trimesh
from numpy.typing import NDArray

from gymgen.world.geometry.mesh import Floats, Ints


def _vertex_indices(triangles: Floats) -> Ints:
    """Returns (n, 3): a number for each corner, which it shares with the corners that are exactly where it is."""
    corners = np.ascontiguousarray(triangles.reshape(-1, 3) + 0.0)  # Adding zero turns -0 into 0.
    _, vertex_of = trimesh.grouping.unique_rows(corners.view(np.int64))  # As integers, since it rounds floats.
    return np.asarray(vertex_of).reshape(-1, 3)


def _signed_volumes(triangles: Floats) -> Floats:
    """Returns a share of volume for each triangle. Their sum is below 0 for a closed shell that is inside out."""
    a, b, c = (triangles - triangles[0, 0]).transpose(1, 0, 2)  # From a near point, to keep their precision.
    return np.asarray((np.cross(b, c) * a).sum(axis=1) / 6)


def with_backs(triangles: Floats) -> Floats:
    """Returns the triangles, and then a reversed copy of each closed shell that has any face looking inward."""
    # A side belongs to one triangle, and runs from one vertex to another. An edge is all the sides between those two.
    sides, triangle_of_side = trimesh.geometry.faces_to_edges(_vertex_indices(triangles), return_index=True)
    edges, edge_of_side = trimesh.grouping.unique_rows(np.sort(sides, axis=1))
    # In this graph the triangles come first and then the edges, and each triangle is joined to its own three.
    count = len(triangles)
    joins = np.column_stack([triangle_of_side, count + edge_of_side])
    shell_of_triangle = trimesh.graph.connected_component_labels(joins, node_count=count + len(edges))[:count]

    def shell_has(is_such_an_edge: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.bincount(shell_of_triangle[triangle_of_side], is_such_an_edge[edge_of_side]) > 0

    # On a closed shell the sides of an edge pair up. If its faces agree, the two of each pair run opposite ways.
    directions = np.sign(sides[:, 1] - sides[:, 0])
    is_open = shell_has(np.bincount(edge_of_side, directions != 0) % 2 > 0)
    is_mixed = shell_has(np.bincount(edge_of_side, directions) != 0)
    is_inside_out = np.bincount(shell_of_triangle, _signed_volumes(triangles)) < 0
    needs_back = ~is_open & (is_mixed | is_inside_out)
    return np.concatenate([triangles, triangles[needs_back[shell_of_triangle], ::-1]])
