"""A deadly thing is never stood on or flown through, and a fall past the limit is no way down.

The hero is 1.8 m tall, or 1 m crouched. It surely jumps 1.13 m up and 5.8 m across, and never 2 m up or 7.7 m across.
"""

import random

import pytest
from levels import SURE, box, findings_of, reported, slab, tiers_of, turn
from support import profile

TIERS = ["comfortable", "challenging", "uncertain", "impossible"]
NOT_SURE = {"uncertain", "impossible"}
YARD = {"Yard": slab((-5, 4)), "spawn": (-4, 0, 0), "goal": (3, 0, 0)}
WIDE = (-12, 12)


def banks(width_m, far_y=0):
    far = {"Far": slab((width_m, width_m + 3), far_y), "goal": (width_m + 2, far_y, 0)}
    return {"Near": slab((-5, 0)), "spawn": (-4, 0, 0)} | far


@pytest.mark.parametrize("top", [0, -0.2], ids=["flush", "sunk"])
@pytest.mark.parametrize(("width_m", "tiers"), [(1.5, SURE), (7, NOT_SURE), (9, {"impossible"})])
def test_a_deadly_floor_is_a_gap_to_be_jumped(width_m, tiers, top):
    (goal,) = reported(banks(width_m) | {"deadly": slab((0, width_m), top)}).goals

    assert goal.tier in tiers


def test_a_jump_over_a_flush_deadly_floor_is_as_long_as_that_is_wide():
    (goal,) = reported(banks(2) | {"deadly": slab((0, 2))}).goals

    (jump,) = goal.route
    assert jump.kind == "jump" and jump.gap >= 2


@pytest.mark.parametrize(("top", "tier"), [(0, "impossible"), (-0.1, "comfortable")], ids=["on it", "buried"])
def test_a_deadly_sheet_kills_on_a_floor_and_not_under_it(top, tier):
    level = banks(9) | {"Bridge": slab((0, 9)), "deadly_trigger": box((0, 9), (top - 0.01, top), WIDE)}

    assert tiers_of(reported(level)) == [tier]


@pytest.mark.parametrize("height_m", [0.2, 0.5])
def test_a_low_deadly_hurdle_is_jumped(height_m):
    (goal,) = reported(YARD | {"deadly": box((0, 0.3), (0, height_m), WIDE)}).goals

    assert goal.tier in SURE
    assert [move.kind for move in goal.route] == ["jump"]


@pytest.mark.parametrize("height_m", [0.2, 0.5])
def test_a_body_that_cannot_jump_is_not_sure_to_pass_a_deadly_hurdle(height_m):
    (goal,) = reported(YARD | {"deadly": box((0, 0.3), (0, height_m), WIDE)}, profile(step_height=0.35)).goals

    assert goal.tier in NOT_SURE


@pytest.mark.parametrize(
    ("underside_m", "tier", "needs"),
    [(2.4, "comfortable", ()), (1.5, "comfortable", ("crouch",)), (0.8, "impossible", ())],
)
@pytest.mark.sweep
def test_a_deadly_ceiling_is_walked_under_only_with_room_for_the_head(underside_m, tier, needs):
    (goal,) = reported(YARD | {"deadly": box((0, 1), (underside_m, 9), WIDE)}).goals

    assert (goal.tier, goal.needs) == (tier, needs)


@pytest.mark.parametrize(
    ("name", "underside_m", "is_sure"), [("Lid", 2.8, True), ("deadly", 2.8, False), ("deadly", 4, True)]
)
@pytest.mark.sweep
def test_a_jump_may_bump_its_head_on_a_ceiling_unless_that_is_deadly(name, underside_m, is_sure):
    (goal,) = reported(banks(1.5) | {name: box((-2, 4), (underside_m, 9), (-3, 3))}).goals

    assert (goal.tier in SURE) == is_sure


@pytest.mark.parametrize(("name", "tier"), [("Fog_trigger", "comfortable"), ("deadly_trigger", "impossible")])
def test_a_deadly_volume_is_not_flown_through(name, tier):
    assert tiers_of(reported(banks(2) | {name: box((0.8, 1.2), (-9, 9), WIDE)}, place=turn(2))) == [tier]


def test_a_deadly_volume_is_not_fallen_through():
    assert tiers_of(reported(banks(0, -6) | {"deadly_trigger": box(WIDE, (-3, -2.9), WIDE)})) == ["impossible"]


@pytest.mark.parametrize(("drop_m", "tier"), [(3.95, "comfortable"), (4.05, "impossible")])
def test_a_drop_is_a_way_down_up_to_the_fall_limit(drop_m, tier):
    report = reported(banks(0, -drop_m), profile("hero", fall_limit=4), place=turn(3))

    assert tiers_of(report) == [tier]
    assert bool(findings_of(report, "one_way")) == (tier == "comfortable")


def test_with_no_fall_limit_a_long_drop_is_survived():
    assert tiers_of(reported(banks(0, -25))) == ["comfortable"]


@pytest.mark.parametrize(("drop_m", "tiers"), [(2, SURE), (3.5, {"uncertain"}), (4.5, {"impossible"})])
@pytest.mark.sweep
def test_a_jump_down_is_sure_only_if_the_fall_from_its_top_is_survived(drop_m, tiers):
    (goal,) = reported(banks(4, -drop_m), profile("hero", fall_limit=4)).goals

    assert goal.tier in tiers


def test_two_safe_drops_lead_where_one_would_kill():
    level = banks(2, -6) | {"Shelf": slab((0, 2), -3)}

    (goal,) = reported(level, profile("hero", fall_limit=4)).goals

    assert goal.tier == "comfortable"
    assert [move.rise for move in goal.route] == pytest.approx([-3, -3], abs=0.05)


def platforms(rng):
    """Three in a row, with a goal on each of the last two."""
    level = {"Start": slab((-4, 0)), "spawn": (-3, 0, 0)}
    x = y = 0
    for i in range(2):
        x += rng.uniform(0, 5)
        y += rng.uniform(-4, 1)
        level |= {f"Deck{i}": slab((x, x + 3), y), f"goal_{i}": (x + 2, y, 0)}
        x += 3
    return level


def ranks(report):
    return [TIERS.index(tier) for tier in tiers_of(report)]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.sweep
def test_neither_a_deadly_volume_nor_a_fall_limit_makes_a_goal_easier(seed):
    rng = random.Random(seed)
    level = platforms(rng)
    x, y, z = (rng.uniform(*each) for each in ((-1, 8), (-3, 1), (-3, 0)))
    volume = box((x, x + rng.uniform(0.1, 3)), (y, y + rng.uniform(0.1, 3)), (z, z + rng.uniform(1, 6)))

    plain = ranks(reported(level, place=turn(seed)))
    with_volume = ranks(reported(level | {"deadly_trigger": volume}, place=turn(seed)))
    with_limit = ranks(reported(level, profile("hero", fall_limit=rng.uniform(1.5, 4)), place=turn(seed)))

    assert plain == [min(each) for each in zip(plain, with_volume, with_limit, strict=True)]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.sweep
def test_filling_a_gap_with_lava_never_makes_it_easier(seed):
    width_m = random.Random(seed).uniform(3, 7.5)

    (empty,) = ranks(reported(banks(width_m), place=turn(seed)))
    (filled,) = ranks(reported(banks(width_m) | {"deadly": slab((0, width_m))}, place=turn(seed)))

    assert filled >= empty
