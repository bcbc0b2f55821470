"""Khronos's physics shapes: what a trigger covers, the sizes that a shape leaves out, and planes."""

import numpy as np
import pytest
from levels import gltf, slab, tiers_of, write_glb
from support import profile

import gymgen
from gymgen.files.meshes.level import read_level

YARD = {"name": "Yard", "mesh": slab((-4, 4))}
BOX = {"type": "box", "box": {"size": [2, 2, 2]}}


def body(role, **more):
    return {"extensions": {"KHR_physics_rigid_bodies": {role: more or {"geometry": {"shape": 0}}}}}


def with_shape(shape, *nodes):
    document, blob = gltf(nodes)
    return write_glb("level.glb", document | {"extensions": {"KHR_implicit_shapes": {"shapes": [shape]}}}, blob)


def solid_size(path):
    return np.ptp(read_level(path).triangles, axis=(0, 1))


@pytest.mark.parametrize(
    ("shape", "size"),
    [
        ({"type": "box"}, (1, 1, 1)),
        ({"type": "sphere"}, (1, 1, 1)),
        ({"type": "cylinder"}, (0.5, 0.5, 0.5)),
        ({"type": "capsule", "capsule": {}}, (0.5, 1, 0.5)),
        ({"type": "capsule", "capsule": {"height": 2}}, (0.5, 2.5, 0.5)),
        ({"type": "cylinder", "cylinder": {"radiusTop": 1}}, (2, 0.5, 2)),
        ({"type": "plane", "plane": {"sizeX": 3, "sizeZ": 5}}, (3, 0, 5)),
    ],
    ids=str,
)
def test_a_shape_has_khronoss_own_default_sizes(shape, size):
    assert solid_size(with_shape(shape, body("collider"))) == pytest.approx(size, abs=0.02)


@pytest.mark.parametrize(("is_double_sided", "facings"), [(False, {1}), (True, {1, -1})])
def test_a_plane_faces_up_and_down_only_if_it_is_double_sided(is_double_sided, facings):
    path = with_shape({"type": "plane", "plane": {"doubleSided": is_double_sided}}, body("collider"))

    a, b, c = read_level(path).triangles.transpose(1, 0, 2)

    assert set(np.sign(np.cross(b - a, c - a)[:, 1])) == facings
    assert solid_size(path)[0] >= 100


def test_a_plane_overhead_has_no_thickness_to_block_the_way():
    plane = {"type": "plane", "plane": {"sizeX": 2, "sizeZ": 12}}
    path = with_shape(plane, YARD, body("collider") | {"translation": [0, 2.3, 0]})

    (goal,) = gymgen.audit(path, profile("hero"), start=(-3, 0, 0), goals=[(3, 0, 0)]).goals

    assert (goal.tier, goal.route, goal.needs) == ("comfortable", (), ())


def test_a_collider_under_a_trigger_is_still_solid():
    child = body("collider") | {"translation": [0, 10, 0]}

    level = read_level(with_shape(BOX, body("trigger") | {"children": [child]}))

    assert (level.triangles[..., 1].min(), level.triangles[..., 1].max()) == (9, 11)


def test_the_nodes_that_a_trigger_lists_are_not_solid():
    member = body("collider") | {"translation": [0, 10, 0]}

    path = with_shape(BOX, member, body("trigger", nodes=[0]), YARD)

    assert solid_size(path) == pytest.approx((8, 0.5, 4))


@pytest.mark.parametrize(("y", "tier"), [(10, "comfortable"), (14, "impossible")])
def test_a_goal_is_reached_by_its_trigger_and_not_by_its_pivot(y, tier):
    shaft = {"type": "box", "box": {"size": [2, 19, 2]}}
    path = with_shape(shaft, YARD, {"name": "Goal", "translation": [2, y, 0], "children": [body("trigger")]})

    assert tiers_of(gymgen.audit(path, profile("hero"), start=(-3, 0, 0))) == [tier]


@pytest.mark.parametrize(("name", "tier"), [("Music", "comfortable"), ("deadly_gas", "impossible")])
def test_a_trigger_across_the_way_stops_the_player_only_if_it_is_deadly(name, tier):
    curtain = {"type": "box", "box": {"size": [1, 20, 24]}}
    path = with_shape(curtain, YARD, body("trigger") | {"name": name})

    assert tiers_of(gymgen.audit(path, profile("hero"), start=(-3, 0, 0), goals=[(3, 0, 0)])) == [tier]
