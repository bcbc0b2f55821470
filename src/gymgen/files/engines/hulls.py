"""Convex colliders as meshes of their own, for engines that find collision by a node's name."""

from collections.abc import Iterable
from dataclasses import replace

from gymgen.core.grid import Grid
from gymgen.files.formats.scene import Node
from gymgen.world.geometry.mesh import mesh_of
from gymgen.world.kit.placement import Placement


def hull_nodes(grid: Grid, placements: Iterable[Placement], *, name: str) -> list[Node]:
    """`name` has `{}` where each hull's number goes. Hulls are childless, and stand at the origin."""
    hulls = (placement.faces(hull.faces()) for placement in placements for hull in placement.piece.hulls)
    return [
        Node(name.format(f"{i:02}"), [replace(mesh_of(faces, "", scale_m=grid.fine_m), uv=None)], is_solid=True)
        for i, faces in enumerate(hulls, 1)
    ]
