"""Convex colliders as meshes of their own, for engines that find collision by a node's name."""

from collections.abc import Iterable

from gymgen.core.grid import Grid
from gymgen.files.formats.scene import Node
from gymgen.world.geometry.mesh import meshes_of
from gymgen.world.kit.placement import Placement


def hull_nodes(grid: Grid, placements: Iterable[Placement], *, name: str) -> list[Node]:
    """`name` has `{}` where each hull's number goes. Hulls are childless, and stand at the origin."""
    hulls = [(placement.faces(hull.faces()), "") for placement in placements for hull in placement.piece.hulls]
    meshes = meshes_of(hulls, scale_m=grid.fine_m)
    return [Node(name.format(f"{i:02}"), [mesh.for_collision()], is_solid=True) for i, mesh in enumerate(meshes, 1)]
