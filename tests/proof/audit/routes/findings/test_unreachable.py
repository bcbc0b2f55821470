"""Only floors that a player seems meant to get to are reported: none in a solid, outside, or on a chamfer."""

import numpy as np
import pytest
import trimesh
from levels import box, findings_of, reported, slab, tiers_of, turn, walls_round

YARD = {"Yard": slab((-4, 4)), "spawn": (-3, 0, 0)}
ROOM = box((-4, 4), (0, 3), (-2, 2))[:, ::-1]  # Its faces point inward.


def lost_meshes(report):
    return [finding.meshes[0] for finding in findings_of(report, "unreachable")]


@pytest.mark.parametrize("thickness_m", [0.5, 3])
def test_an_island_is_reported_however_thick_it_is(thickness_m):
    assert lost_meshes(reported(YARD | {"Island": box((14, 18), (-thickness_m, 0), (-2, 2))})) == ["Island"]


def test_an_island_that_is_forbidden_is_not_reported():
    report = reported(YARD | {"Island": slab((14, 18)), "forbid_island": (16, 0, 0)})

    assert (report.forbidden[0].tier, report.findings) == ("impossible", ())


def test_a_room_that_faces_inward_is_walked_and_has_no_findings():
    report = reported({"Room": ROOM, "spawn": (-3, 0, 0), "goal": (3, 0, 0)}, place=turn(1))

    assert (tiers_of(report), report.findings, report.warnings) == (["comfortable"], (), ())


def test_a_second_such_room_with_no_door_is_reported_by_its_floor_and_not_its_roof():
    (finding,) = reported({"Room": ROOM, "Vault": ROOM + np.array([10, 0, 0]), "spawn": (-3, 0, 0)}).findings

    assert (finding.kind, finding.meshes) == ("unreachable", ("Vault",))
    assert finding.at[1] == pytest.approx(0, abs=0.05)


def test_one_such_room_with_no_start_has_no_findings():
    assert reported({"Room": ROOM}).findings == ()


def test_a_floor_that_is_buried_in_a_rock_is_not_reported():
    level = YARD | {"Rock": box((-1, 4), (-0.2, 6), (-2, 2)), "Buried": box((0, 3.5), (0.3, 0.8), (-1.5, 1.5))}

    report = reported(level)

    assert [finding for finding in report.findings if finding.at[1] < 5] == []
    assert [link for link in report.links if 0 < link.to[0] < 3.5 and link.to[1] < 5] == []


@pytest.mark.parametrize(("wall_m", "lost"), [(3, []), (2.5, ["Porch"])], ids=["sealed", "with a window"])
@pytest.mark.sweep
def test_what_is_outside_is_reported_only_if_the_level_is_open_to_it(wall_m, lost):
    level = YARD | {"Walls": walls_round((-4, 4), (-0.5, wall_m), (-2, 2)), "Roof": slab((-4.5, 4.5), 3.5, (-2.5, 2.5))}

    assert lost_meshes(reported(level | {"Porch": slab((16, 20))})) == lost


def test_the_top_of_a_hollow_block_is_outside_the_room_in_it():
    house = np.concatenate([box((-5, 5), (-1, 4), (-3, 3)), ROOM])

    assert reported({"House": house, "spawn": (-3, 0, 0)}).findings == ()


@pytest.mark.parametrize("chamfer_m", [0.2, 0.1, 0.4])
@pytest.mark.sweep
def test_a_chamfer_has_no_findings(chamfer_m):
    side = ((0, 2 - chamfer_m), (-chamfer_m, 2), (-1, 2))
    corners = [(x, y, sign * z) for x in (-8, 8) for sign in (-1, 1) for y, z in side]
    platform = trimesh.convex.convex_hull(corners).triangles

    report = reported({"Platform": platform, "spawn": (-7, 0, 0), "goal": (7, 0, 0)}, place=turn(1))

    assert (tiers_of(report), report.findings) == (["comfortable"], ())


@pytest.mark.parametrize(("width_m", "is_reported"), [(2, False), (4, True)], ids=["cavity", "room"])
def test_a_space_with_no_door_is_reported_only_if_it_is_as_large_as_a_room(width_m, is_reported):
    xs = (5, 5 + width_m)
    zs = (0, width_m)
    shut = {"Cell": slab(xs, zs=zs), "Sides": walls_round(xs, (-1, 3), zs), "Roof": box(xs, (3, 3.5), zs)}

    assert ("Cell" in lost_meshes(reported(YARD | shut))) == is_reported
