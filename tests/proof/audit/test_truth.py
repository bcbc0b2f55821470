"""The audit's tiers, against answers that come from elsewhere: the gym's labels, arithmetic, and Rapier."""

import random
from pathlib import Path

import numpy as np
import pytest
from levels import audited, box, dungeon, floor, hills, turn
from support import built, manifest_in, profile, random_settings
from trimesh.intersections import slice_faces_plane

import gymgen
from gymgen.files.meshes.level import read_level

PASSABLE = {"comfortable", "challenging"}


def cropped(triangles, xs, zs):
    """What lies within the rectangle, with a wall round it."""
    points, faces = triangles.reshape(-1, 3), np.arange(3 * len(triangles)).reshape(-1, 3)
    for axis, (low, high) in ((0, xs), (2, zs)):
        for side, at in ((1, low), (-1, high)):
            points, faces, _ = slice_faces_plane(points, faces, side * np.eye(3)[axis], at * np.eye(3)[axis])
    ys, wide = (-40, 40), (xs[0] - 1, xs[1] + 1)
    sides = [box((x, x + 1), ys, zs) for x in (xs[0] - 1, xs[1])]
    return [points[faces], *sides, *(box(wide, ys, (z, z + 1)) for z in (zs[0] - 1, zs[1]))]


def lanes(source):
    """Each trial of the gym that has a lane of its own, with that lane."""
    gymgen.write(built(source), "gym", formats=["glb"])
    manifest, triangles = manifest_in("gym"), read_level(Path("gym/gym_collision.glb")).triangles
    placements = {each["id"]: each for each in manifest["placements"]}
    for trial in manifest["trials"]:
        if trial["id"] in placements:
            left, body_m = placements[trial["id"]]["at"][0], 2 * manifest["profile"]["radius"]
            xs = (left + 0.01, 2 * trial["start"][0] - left - 0.01)
            yield trial, cropped(triangles, xs, (trial["start"][2] - body_m, trial["goal"][2] + body_m))


@pytest.mark.parametrize("source", ["hero", "heavy", "kid", "godot"])
@pytest.mark.slow
def test_each_lane_of_the_gym_gets_its_own_label(source):
    jumper = profile(source)
    walker = jumper.model_copy(update=dict.fromkeys(["jump_velocity", "jump_height", "time_to_apex"]))
    found = {}
    for seed, (trial, parts) in enumerate(lanes(source)):
        audit = audited(parts, jumper if trial["jump"] else walker, trial["start"], trial["goal"], place=turn(seed))
        found[trial["id"]] = (trial["tier"], audit.goals[0].tier)

    assert len(found) > 50
    assert {id: tiers for id, tiers in found.items() if tiers[0] != tiers[1]} == {}


def course(rng, bounds, radius_m, barrier):
    """Platforms in a row, each an easy or a hard move from the last, and then perhaps one that is out of reach."""
    parts, x, y, run_m = [], 0, 0, 14
    moves = [rng.choice(["gap", "ledge", "drop"]) for _ in range(3)] + [barrier] * bool(barrier)
    for i, move in enumerate([*moves, None]):
        parts.append(box((x, x + run_m), (-30, y), (-2, 2)))
        x += run_m
        if move:
            kind = "ledge" if move == "drop" else move
            is_barrier = i == 3
            size_m = (
                bounds[f"{kind}_never"] + radius_m * rng.uniform(1.5, 3)
                if is_barrier
                else (bounds[f"{kind}_sure"] - radius_m) * rng.uniform(0.3, 0.95)
            )
            x, y = (x + size_m, y) if move == "gap" else (x, y + (size_m if move == "ledge" else -size_m))
    return parts, (x - 2, y, 0)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.sweep
def test_a_random_course_is_passable_unless_it_has_a_barrier(seed):
    rng, character = random.Random(seed), profile(**random_settings(seed))
    bounds = {metric.id: metric.value for metric in gymgen.get_metrics(character)}
    barrier = [None, "gap", "ledge"][seed % 3]
    parts, goal = course(rng, bounds, character.radius, barrier)

    (found,) = audited(parts, character, (1, 0, 0), goal, place=turn(seed)).goals

    assert found.tier in ({"impossible"} if barrier else PASSABLE)


def wall(ys, zs):
    return box((1, 1.3), ys, zs)


@pytest.mark.parametrize(
    ("parts", "top", "tiers"),
    [
        pytest.param([floor((2.5, 9))], 0, PASSABLE, id="open gap"),
        pytest.param([floor((2.5, 9)), wall((-12, 6), (-15, 15))], 0, {"impossible"}, id="wall in the gap"),
        pytest.param([floor((5.3, 9))], 0, {"challenging"}, id="long gap"),
        pytest.param(
            [floor((5.3, 9)), box((-16, 12), (2, 3), (-9, 9))], 0, {"uncertain", "impossible"}, id="long gap, roofed"
        ),
        pytest.param(
            [floor((0, 9)), wall((0, 6), (-15, -0.7)), wall((0, 6), (0.7, 15))], 0, {"comfortable"}, id="door"
        ),
        pytest.param([floor((0, 9)), wall((0, 6), (-15, -0.2)), wall((0, 6), (0.2, 15))], 0, {"impossible"}, id="slit"),
        pytest.param([floor((0, 9)), box((1, 4), (1.4, 6), (-15, 15))], 0, PASSABLE, id="tunnel to crouch in"),
        pytest.param([floor((0, 9)), box((1, 4), (0.7, 6), (-15, 15))], 0, {"impossible"}, id="crawlway"),
        pytest.param([floor((7.9, 12), -7)], -7, PASSABLE, id="far, and far below"),
        pytest.param([floor((8.4, 12))], 0, {"impossible"}, id="far, and level"),
    ],
)
@pytest.mark.sweep
def test_walls_and_ceilings_count(parts, top, tiers):
    audit = audited([floor((-14, 0)), *parts], profile("hero"), (-12, 0, 0), (8.7, top, 0), place=turn(7))

    assert audit.goals[0].tier in tiers


@pytest.mark.parametrize(("run_up_m", "tiers"), [(12, {"challenging"}), (1, {"uncertain", "impossible"})])
def test_a_long_jump_needs_its_run_up(run_up_m, tiers):
    parts = [floor((-run_up_m, 0), zs=(-0.6, 0.6)), floor((5.2, 9))]

    assert audited(parts, profile("hero", accel_time=1), (-0.5, 0, 0), (7, 0, 0)).goals[0].tier in tiers


@pytest.mark.parametrize(("reach_m", "kinds"), [(1.2, ["mantle"]), (None, [])])
def test_a_high_ledge_takes_a_mantle(reach_m, kinds):
    character = profile("hero", **({"mantle_reach": reach_m} if reach_m else {}))

    (goal,) = audited([floor((-9, 0)), floor((0, 5), 2.2)], character, (-7, 0, 0), (3, 2.2, 0), place=turn(1)).goals

    assert [move.kind for move in goal.route] == kinds
    assert (goal.tier in PASSABLE) == bool(kinds)


@pytest.mark.parametrize("source", ["hero", "kid"])
@pytest.mark.slow
def test_rapier_makes_the_links_that_are_called_sure(source):
    pytest.importorskip("rapier3d", reason="Rapier has no build for this platform")
    from gymgen.proof.playtest.character import Character
    from gymgen.proof.playtest.course import Course
    from gymgen.proof.playtest.physics import World
    from gymgen.proof.playtest.search import finished, searching, stated_tactics

    character = profile(source, integrator="gravity-first")
    audit = audited(dungeon(3, 2), character, place=turn(3))
    player = Character(World(audit.played), character)

    def is_made(link):
        plans = stated_tactics(character, speed_mps=link.verdict.speed_mps, needs=link.verdict.needs)
        course = Course(player, tuple(link.start.tolist()), tuple(link.end.tolist()))
        return finished(searching(course, plans, jump=link.kind != "drop")).run.reached

    links = random.Random(0).sample([link for link in audit.crossings if link.verdict.passable], 60)

    assert {link.kind for link in links} == {"jump", "drop"}
    assert sum(map(is_made, links)) >= 0.98 * len(links)


RUN_UP, YARD = floor((-8, 0), zs=(-2, 2)), box((-8, 8), (-0.5, 0), (-4, 4))
BODY = {"height": 1.8, "radius": 0.3, "run_speed": 5}


def goal_in(parts, character, goal, seed=0, start=(-7, 0, 0)):
    return audited(parts, character, start, goal, place=turn(seed)).goals[0]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("bound", "inside", "outside"), [("sure", "challenging", "uncertain"), ("never", "uncertain", "impossible")]
)
@pytest.mark.parametrize("kind", ["gap", "ledge"])
@pytest.mark.sweep
def test_a_centimetre_either_side_of_a_bound_changes_the_tier_at_any_heading(kind, bound, inside, outside, seed):
    hero = profile("hero")
    bound_m = next(each.value for each in gymgen.get_metrics(hero) if each.id == f"{kind}_{bound}")

    def tier(size_m):
        x, y = (size_m, 0) if kind == "gap" else (0, size_m)
        return goal_in([RUN_UP, floor((x, x + 4), y, zs=(-2, 2))], hero, (x + 2, y, 0), seed).tier

    assert (tier(bound_m - 0.01), tier(bound_m + 0.01)) == (inside, outside)


@pytest.mark.parametrize("top_m", [0.9, 1.6, 2.4, 3.2])
def test_a_floating_platform_is_judged_like_a_solid_one(top_m):
    character = profile(**BODY, jump_height=1.2, gravity=20, air_jumps=1)

    def judged(bottom_m):
        goal = goal_in([YARD, box((0, 4), (bottom_m, top_m), (-2, 2))], character, (2, top_m, 0))
        return goal.tier, [move.verdict.needs for move in goal.route if move.verdict.passable]

    assert judged(top_m - 0.2) == judged(0)


def test_blocks_as_wide_as_the_body_can_be_climbed():
    blocks = [box((i, 6), (i, i + 1), (-2, 2)) for i in range(3)]
    wide = profile(height=2, radius=0.5, run_speed=6, jump_height=1.6, gravity=23)

    assert goal_in([YARD, *blocks], wide, (4, 3, 0)).tier in PASSABLE


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("riser_m", "tread_m"), [(0.17, 0.28), (0.25, 0.4), (0.3, 0.35)])
def test_stairs_that_can_be_walked_are_not_jumped(riser_m, tread_m, seed):
    steps = [box((tread_m * i, 7), (riser_m * i, riser_m * (i + 1)), (-1, 1)) for i in range(10)]

    goal = goal_in([RUN_UP, *steps], profile("hero"), (6, 10 * riser_m, 0), seed)

    assert goal.tier in PASSABLE
    assert {move.kind for move in goal.route} <= {"walk"}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("apart_m", "tiers"), [(0.26, {"impossible"}), (0.5, {"impossible"}), (0.9, PASSABLE)])
@pytest.mark.sweep
def test_bars_stop_a_body_that_is_wider_than_their_gaps(apart_m, tiers, seed):
    bars = [box((0, 0.1), (0, 5), (z, z + 0.1)) for z in np.arange(-4, 4, apart_m + 0.1)]
    sides = [box((-8, 8), (-1, 5), zs) for zs in ((-4.5, -3.9), (3.9, 4.5))]

    assert goal_in([YARD, *bars, *sides], profile("hero"), (4, 0, 0), seed).tier in tiers


def test_a_hillside_has_no_jumps():
    audit = audited([hills(24)], profile("hero"), (0, 3, 0))

    assert audit.crossings == []
    assert audit.findings == []


def test_tufts_beside_the_line_end_a_run_up():
    """A body is wider than the line that it runs along, and a stumble loses the speed that the gap needs."""
    lane, far = floor((-12, 0), zs=(-0.4, 0.4)), floor((5.2, 9))
    tufts = [box((-1.52, -1.5), (0, 0.6), zs) for zs in ((-0.28, -0.26), (0.26, 0.28))]
    slow = profile("hero", accel_time=1)

    assert goal_in([lane, far], slow, (7, 0, 0), start=(-0.6, 0, 0)).is_sure
    assert not goal_in([lane, far, *tufts], slow, (7, 0, 0), start=(-0.6, 0, 0)).is_sure


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("is_roofed", [False, True], ids=["open", "chute"])
@pytest.mark.sweep
def test_a_slope_too_steep_to_stand_on_can_be_slid_down(is_roofed, seed):
    def sloping(ys, zs):
        return box((0, 1), ys, zs) @ [(30, -40, 0), (0, 1, 0), (0, 0, 1)]

    parts = [RUN_UP, sloping((-1, 0), (-1, 1)), box((30, 38), (-41, -40), (-2, 2))]
    walls = [sloping((3, 4), (-1.5, 1.5)), sloping((-1, 3), (-1.5, -1)), sloping((-1, 3), (1, 1.5))]

    assert goal_in(parts + walls * is_roofed, profile("hero"), (35, -40, 0), seed).tier != "impossible"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("width_m", "length_m", "is_sure"), [(1, 1, True), (0.48, 6, False), (0.55, 0.55, False)])
@pytest.mark.sweep
def test_a_hatch_is_sure_only_if_the_body_fits_through_it(width_m, length_m, is_sure, seed):
    ys, half_m = (3.8, 4), length_m / 2
    deck = [box(xs, ys, (-4, 4)) for xs in ((-8, 0), (width_m, 8))]
    deck += [box((0, width_m), ys, zs) for zs in ((-4, -half_m), (half_m, 4))]
    walls = [box(xs, (0, 9), (-5, 5)) for xs in ((-9, -8), (8, 9))] + [
        box((-9, 9), (0, 9), zs) for zs in ((-5, -4), (4, 5))
    ]

    assert goal_in([YARD, *deck, *walls], profile("hero"), (-5, 0, 0), seed, start=(-5, 4, 0)).is_sure == is_sure
