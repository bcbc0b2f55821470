"""A level as a scene of the kit's instances, grouped by room."""

from collections.abc import Iterator

from gymgen.world.geometry.solids import Point
from gymgen.world.kit.placement import turn_matrix
from gymgen.world.level import Level


def _transform(at_m: Point, turns: int = 0) -> str:
    numbers = (*(turn_matrix(turns).T + 0.0).ravel().tolist(), *at_m)
    return f"transform = Transform3D({', '.join(f'{each:.10g}' for each in numbers)})"


def _sections(level: Level) -> Iterator[str]:
    yield "[gd_scene format=3]\n; Written by gymgen on every build. To carry on by hand, duplicate it first."
    for id in sorted({placement.piece.id for placement in level.placements}):
        yield f'[ext_resource type="PackedScene" path="../kit/{id}.glb" id="{id}"]'
    yield f'[node name="{level.id}" type="Node3D"]'
    for group in (each for each in level.groups if each.placements):
        yield f'[node name="{group.id}" type="Node3D" parent="."]'
        for each in group.placements:
            header = f'[node name="{each.id}" parent="{group.id}" instance=ExtResource("{each.piece.id}")]'
            yield f"{header}\n{_transform(level.grid.point_m(each.at), each.turns)}"
    for name, at_m in level.landmarks.markers():
        yield f'[node name="{name}" type="Marker3D" parent="."]\n{_transform(at_m)}'


def pieces_scene(level: Level) -> bytes:
    return ("\n\n".join(_sections(level)) + "\n").encode()
