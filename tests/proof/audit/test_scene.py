"""What the audit takes as the start, a goal, a link, collision and scenery, and that it says so."""

import json

import pytest
from levels import box, gltf, write_glb, write_obj
from support import refused, run

YARD, WALL = box((-8, 8), (-0.5, 0), (-4, 4)), box((0, 0.4), (-0.5, 4), (-14, 14))
TOWER = box((2, 8), (0, 9), (-4, 4))
ACROSS = ("--from=-7,0,0", "--to=4,0,0")


def audit(level, *arguments):
    """The goals' tiers, the whole report, and the warnings. `level` is a file, or its meshes by name."""
    path = write_obj("level.obj", level) if isinstance(level, dict) else level
    result = run("audit", path, "--profile", "hero", "--json", *arguments)
    report = json.loads(result.stdout)
    return [goal["tier"] for goal in report["goals"]], report, result.stderr


def test_platforms_that_are_named_like_markers_stay_solid():
    places = {"Start": (-8, -2), "Enemy_Spawn": (-1, 9), "Finish": (10, 16)}
    pads = {name: box(xs, (-1, 0), (-3, 3)) for name, xs in places.items()}

    tiers, report, _ = audit(pads)

    assert tiers == ["comfortable"]
    assert (report["taken"]["spawn"], report["taken"]["goals"]) == (["Start"], ["Finish (to be stood on)"])
    assert report["taken"]["markers"] == []


def test_a_small_mesh_called_spawn_is_a_marker_and_no_obstacle():
    plug = box((-0.5, 0.5), (0, 1.8), (-0.5, 0.5))

    tiers, report, _ = audit({"yard": YARD, "spawn": plug}, "--to=4,0,0")

    assert (tiers, report["goals"][0]["route"], report["taken"]["markers"]) == (["comfortable"], [], ["spawn"])


@pytest.mark.parametrize(("height_m", "tier"), [(1, "comfortable"), (30, "comfortable")], ids=["cube", "obelisk"])
def test_a_goal_that_is_a_mesh_is_reached_by_touching_it(height_m, tier):
    assert audit({"yard": YARD, "goal": box((3, 4), (0, height_m), (0, 1))}, "--from=-7,0,0")[0] == [tier]


@pytest.mark.parametrize(("y", "is_sure"), [(1.5, True), (2.8, True), (4, False)])
def test_a_goal_in_the_air_is_reached_where_a_head_can_touch_it(y, is_sure):
    """The hero is 1.8 m tall, and jumps 1.25 m."""
    (tier,), _, _ = audit({"yard": YARD}, "--from=-7,0,0", f"--to=4,{y},0")

    assert tier in (("comfortable", "challenging") if is_sure else ("impossible",))


def test_a_start_falls_straight_down_from_any_height():
    tiers, report, _ = audit({"yard": YARD, "tower": TOWER}, "--from=4,300,0", "--to=6,9,0")

    assert (tiers, report["goals"][0]["route"]) == (["comfortable"], [])


def test_a_mesh_called_collider_stands_only_for_what_lies_where_it_does():
    tiers, report, warnings = audit({"Collider": YARD, "Lawn": YARD + 0.01, "Wall": WALL}, *ACROSS)

    assert (tiers, report["taken"]["replaced"]) == (["impossible"], ["Lawn"])
    assert "stand in for them: Lawn" in warnings


@pytest.mark.parametrize(("pattern", "tier"), [("*_SENSOR", "comfortable"), ("sensor", "impossible")])
def test_ignore_leaves_out_what_matches_and_warns_if_nothing_does(pattern, tier):
    tiers, _, warnings = audit({"yard": YARD, "Lap_sensor": WALL}, *ACROSS, "--ignore", pattern)

    assert tiers == [tier]
    assert ("No node or material is called" in warnings) == (tier == "impossible")


def test_a_box_crops_the_level_and_says_that_routes_may_leave_it():
    level = {"yard": YARD, "wall": box((0, 0.4), (0, 4), (-4, 2))}

    tiers, _, warnings = audit(level, *ACROSS, "--box=-9,-1,-5,9,6,1")

    assert (audit(level, *ACROSS)[0], tiers) == (["comfortable"], ["impossible"])
    assert "leaves the box" in warnings


@pytest.mark.parametrize(("link", "tier"), [("0,0,0:4,9,0", "comfortable"), ("4,9,0:0,0,0", "impossible")])
def test_a_declared_link_goes_one_way(link, tier):
    assert audit({"yard": YARD, "tower": TOWER}, "--from=-7,0,0", "--to=6,9,0", f"--link={link}")[0] == [tier]


@pytest.mark.parametrize(
    ("low", "high", "tier"),
    [
        ("Lift_A_from", "Lift_A_to", "comfortable"),
        ("ladder_bottom.001", "ladder_top.001", "comfortable"),
        ("lift_a_from_1", "lift_a_to_1", "comfortable"),
        ("pad_to", "pad_from", "impossible"),
        ("lift_a_from", "lift_b_to", "impossible"),
    ],
)
def test_named_nodes_declare_a_link(low, high, tier):
    nodes = [{"mesh": YARD}, {"mesh": TOWER}, {"name": low}, {"name": high, "translation": [4, 9, 0]}]

    tiers, _, warnings = audit(write_glb("level.glb", *gltf(nodes)), "--from=-7,0,0", "--to=6,9,0")

    assert tiers == [tier]
    assert ("have no other end" in warnings) == (high == "lift_b_to")


def test_distant_scenery_is_listed_and_never_sampled():
    """Sampled, each would be past the limit."""
    far = {"Sky": box((-3e3, 3e3), (400, 410), (-3e3, 3e3)), "Hills": box((900, 4e3), (0, 50), (-3e3, 3e3))}

    tiers, report, _ = audit({"yard": YARD} | far, *ACROSS)

    assert (tiers, report["taken"]["scenery"]) == (["comfortable"], ["Sky", "Hills"])


def test_a_level_that_will_not_fit_is_refused_with_its_largest_mesh():
    level = write_obj("level.obj", {"yard": YARD, "Ocean": box((-3e3, 3e3), (-3, -2), (-3e3, 3e3))})

    message = refused("audit", level, "--profile", "hero", *ACROSS)

    assert "'Ocean'" in message and "--ignore" in message and "--box" in message
    assert audit(level, *ACROSS, "--ignore", "ocean")[0] == ["comfortable"]


def test_a_finding_names_its_meshes_and_a_roof_is_no_finding():
    house = {f"wall{i}": box(xs, (0, 4), (-4, 4)) for i, xs in enumerate([(-8, -7.6), (-0.4, 0)])}
    house |= {"Roof": box((-8, 0), (4, 4.3), (-4, 4)), "Shelf": box((5, 8), (5, 5.3), (-1, 2))}

    _, report, _ = audit({"yard": YARD} | house, "--from=-4,0,0")

    lost = [each["meshes"] for each in report["findings"] if each["kind"] == "unreachable"]
    assert lost == [["yard"], ["Shelf"]]


def test_a_point_in_the_air_beside_a_floor_that_is_out_of_reach_can_still_be_touched():
    level = {"yard": YARD, "ledge": box((1, 8), (0, 2.4), (-4, 4))}

    assert audit(level, "--from=-7,0,0", "--to=0.6,2.5,0", "--to=4,2.4,0")[0] == ["comfortable", "impossible"]


def test_a_wide_goal_is_touched_at_its_edge():
    level = {"yard": YARD, "tower": box((3, 5), (0, 9), (-1, 1)), "goal_trigger": box((0, 8), (2.2, 3), (-4, 4))}

    assert audit(level, "--from=-7,0,0")[0] == ["comfortable"]


@pytest.mark.parametrize("goal", [{"goal": box((0.03, 0.5), (0, 0.5), (0, 0.5))}, {}], ids=["mesh", "point"])
def test_a_goal_is_not_reached_through_glass(goal):
    level = {"yard": YARD, "glass": box((0, 0.02), (-0.5, 8), (-14, 14))} | goal

    assert audit(level, "--from=-7,0,0", *([] if goal else ["--to=0.1,0.5,0"]))[0][0] in ("uncertain", "impossible")


@pytest.mark.parametrize(("y", "tier"), [(1.5, "comfortable"), (2.8, "challenging"), (9, "uncertain")])
def test_a_link_that_begins_overhead_takes_a_jump(y, tier):
    tiers, _, warnings = audit({"yard": YARD, "tower": TOWER}, "--from=-7,0,0", "--to=6,9,0", f"--link=-3,{y},0:4,9,0")

    assert tiers == [tier] and ("too far above" in warnings) == (tier == "uncertain")


def test_a_group_called_finish_is_where_its_meshes_are():
    island = {"name": "Island", "mesh": box((30, 36), (-1, 0), (-3, 3))}
    level = write_glb("level.glb", *gltf([{"mesh": YARD}, {"name": "Finish", "children": [island]}]))

    assert audit(level, "--from=-7,0,0")[0] == ["impossible"]


@pytest.mark.parametrize(("start", "is_warned"), [("4,1,0", True), ("-4,1,0", False)])
def test_a_start_inside_a_solid_is_warned_of(start, is_warned):
    assert ("inside a solid" in audit({"yard": YARD, "tower": TOWER}, f"--from={start}")[2]) == is_warned
