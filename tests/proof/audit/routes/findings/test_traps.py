"""A trap is somewhere that the player can get into, and then neither leave, die, nor reach a goal."""

import numpy as np
import pytest
from levels import box, findings_of, floor, ramp, reported, turn, walls_round
from support import profile

ZS = (-1.5, 1.5)
BANKS = {
    "Yard": np.concatenate([floor((-3, 0), zs=ZS), floor((2, 5), zs=ZS)]),
    "spawn": (-2, 0, 0),
    "goal": (4, 0, 0),
}
WALLS = {"Walls": walls_round((-3, 5), (-12, 5), ZS)}


def pit(depth_m):
    return BANKS | {"Pit": floor((0, 2), -depth_m, ZS)}


def vee(depth_m):
    return BANKS | {"Left": ramp((0, 1), (0, -depth_m), ZS), "Right": ramp((1, 2), (-depth_m, 0), ZS)}


def traps_in(level, *character, **options):
    return findings_of(reported(level, *character, **options), "trap")


def test_a_pit_is_a_trap_from_the_depth_that_no_engine_climbs():
    """That is 1.98 m for the hero."""
    (trap,) = traps_in(pit(2.05) | WALLS)

    assert "Pit" in trap.message and "Pit" in trap.meshes
    assert 0 < trap.at[0] < 2 and trap.at[1] == pytest.approx(-2.05, abs=0.05)
    assert traps_in(pit(1.9) | WALLS) == []


@pytest.mark.parametrize(
    "more",
    [
        pytest.param(WALLS | {"deadly_spike": box((0, 0.3), (-4, -3.7), (0, 0.3))}, id="a spike"),
        pytest.param({}, id="an edge to fall off"),
        pytest.param(WALLS | {"ladder_bottom": (1, -4, 0), "ladder_top": (2.5, 0, 0)}, id="a ladder"),
        pytest.param(WALLS | {"goal_below": (1, -4, 0)}, id="a goal"),
    ],
)
@pytest.mark.sweep
def test_a_pit_is_no_trap_if_it_has(more):
    assert traps_in(pit(4) | more) == []


@pytest.mark.parametrize(("limit_m", "count"), [(3.9, 0), (4.1, 1)])
@pytest.mark.sweep
def test_a_pit_is_no_trap_if_the_fall_into_it_kills(limit_m, count):
    assert len(traps_in(pit(4) | WALLS, profile("hero", fall_limit=limit_m))) == count


@pytest.mark.parametrize(
    "lava", [box((0, 2), (-5, -3), (1.7, 1.9)), box((-9, 9), (-15, -14), (-9, 9))], ids=["in its wall", "under it"]
)
def test_a_pit_is_a_trap_though_something_deadly_is_out_of_reach(lava):
    assert len(traps_in(pit(4) | WALLS | {"deadly_trigger": lava})) == 1


def test_a_pit_that_the_player_cannot_get_into_is_no_trap():
    assert traps_in(pit(4) | WALLS | {"Lid": box((0, 2), (-0.2, 0), ZS)}) == []


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.sweep
def test_a_v_between_steep_slopes_is_one_trap_at_any_heading(seed):
    (trap,) = traps_in(vee(4) | WALLS, place=turn(seed))

    assert {"Left", "Right"} <= set(trap.meshes)
    assert trap.at[1] - turn(seed)((0, 0, 0))[1] < -2


@pytest.mark.slow
def test_the_v_that_is_called_a_trap_holds_the_rapier_character():
    pytest.importorskip("rapier3d", reason="Rapier has no build for this platform")
    from gymgen.proof.playtest.character import Character
    from gymgen.proof.playtest.physics import World
    from gymgen.proof.playtest.state import Input

    level = vee(3) | WALLS
    player = Character(World(np.concatenate([each for each in level.values() if np.ndim(each) == 3])), profile("hero"))
    state = player.spawned((1, -1, 0))
    for _ in range(60):
        state = player.step(state, Input())
    heights = []
    for tick in range(360):
        state = player.step(state, Input(x=1 if tick < 180 else -1, jump=tick % 30 < 20))
        heights.append(state.feet[1])

    assert len(traps_in(level)) == 1
    assert max(heights) < -0.5


@pytest.mark.parametrize(
    ("level", "deadly"),
    [
        pytest.param(vee(0.5) | WALLS, [], id="gentle"),
        pytest.param(vee(4) | WALLS, ["Left"], id="deadly"),
        pytest.param(vee(4), [], id="open at its ends"),
        pytest.param(vee(4) | WALLS | {"goal_below": (1, -2.5, 0)}, [], id="where a goal is"),
    ],
)
@pytest.mark.sweep
def test_a_v_is_no_trap_if_it_is(level, deadly):
    assert traps_in(level, deadly=deadly) == []


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.sweep
def test_a_crate_that_is_sunk_a_little_into_a_wall_leads_to_no_trap_inside_that(seed):
    level = {"Yard": floor((-4, 4)), "Wall": box((1, 1.8), (0, 8), (-3, 3)), "spawn": (-3, 0, 0)}
    level["Crate"] = box((0, 1.12), (0, 0.9), (-0.6, 0.6))

    report = reported(level, place=turn(seed))

    assert findings_of(report, "trap") == []
