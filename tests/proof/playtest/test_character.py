"""The character does what its profile says. Each expected value is a number in the profile."""

import dataclasses
import itertools
import random

import numpy as np
import pytest
import trimesh
from support import profile

pytest.importorskip("rapier3d", reason="Rapier has no build for this platform")

from gymgen.proof.playtest.character import Character
from gymgen.proof.playtest.physics import World
from gymgen.proof.playtest.state import Input

FLOOR = ((-5, -1, -5), (5, 0, 60))
AHEAD = Input(z=1)


def character(*boxes, **settings):
    triangles = np.concatenate([trimesh.creation.box(bounds=box).triangles for box in boxes or [FLOOR]])
    return Character(World(triangles), profile("hero", **settings))


def played(who, wishes, start=(0, 0, 0)):
    states = [who.spawned(start)]
    for wish in wishes:
        states.append(who.step(states[-1], wish))
    return states


def apex(states):
    return max(state.feet[1] for state in states)


@pytest.mark.parametrize(("gait", "speed"), [("walk", 2), ("run", 5.5), ("sprint", 8)])
def test_it_reaches_each_speed(gait, speed):
    states = played(character(), [AHEAD._replace(gait=gait)] * 90)

    assert states[90].feet[2] - states[30].feet[2] == pytest.approx(speed, rel=0.01)


def test_it_takes_the_stated_times_to_start_and_to_stop():
    speeds = [state.vz for state in played(character(accel_time=0.5, decel_time=0.25), [AHEAD] * 60 + [Input()] * 30)]

    assert (speeds[15], speeds[30], speeds[75]) == pytest.approx((2.75, 5.5, 0), abs=1e-6)
    assert speeds[74] > 0


def test_a_held_jump_reaches_its_height_and_a_tap_is_cut_short():
    assert apex(played(character(), [Input(jump=True)] * 40)) == pytest.approx(1.25, abs=0.02)
    assert apex(played(character(), [Input(jump=True)] + [Input()] * 40)) == pytest.approx(1.25 / 2.2, abs=0.08)


@pytest.mark.parametrize(("control", "steers"), [(0, False), (0.5, True)])
def test_air_control_decides_whether_a_standing_jump_can_be_steered(control, steers):
    states = played(character(air_control=control), [Input(jump=True)] + [AHEAD._replace(jump=True)] * 30)

    assert (states[-1].feet[2] > 1) is steers


@pytest.mark.parametrize(("late_ticks", "jumps"), [(6, True), (8, False)])
def test_coyote_time_ends_when_stated(late_ticks, jumps):
    who = character(((-5, -1, -5), (5, 0, 2)))
    left = next(i for i, state in enumerate(played(who, [AHEAD] * 60)) if not state.grounded)

    assert (played(who, [AHEAD] * (left + late_ticks) + [AHEAD._replace(jump=True)])[-1].vy > 0) is jumps


@pytest.mark.parametrize(("early_ticks", "jumps"), [(6, True), (9, False)])
def test_a_press_before_landing_is_remembered_for_the_buffer_time(early_ticks, jumps):
    who, first = character(), [Input(jump=True)] * 25
    landed = next(i for i, state in enumerate(played(who, first + [Input()] * 40)) if i and state.grounded)
    wishes = first + [Input()] * (landed - early_ticks - 25) + [Input(jump=True)] * (early_ticks + 2)

    assert (played(who, wishes)[-1].vy > 0) is jumps


def test_it_stays_crouched_until_there_is_room_to_stand():
    who = character(FLOOR, ((-5, 1.3, 1), (5, 3, 6)))
    states = played(who, [AHEAD._replace(crouch=True)] * 60 + [AHEAD] * 200)

    assert states[70].crouched
    assert not states[-1].crouched and states[-1].feet[2] > 7


def test_mashing_jump_does_not_climb_a_steep_slope():
    slope = np.array([[(-5, 0, 1), (-5, 20, 11), (5, 0, 1)], [(5, 0, 1), (-5, 20, 11), (5, 20, 11)]], float)
    who = Character(World(np.concatenate([trimesh.creation.box(bounds=FLOOR).triangles, slope])), profile("hero"))

    assert apex(played(who, [AHEAD._replace(jump=tick % 30 < 22) for tick in range(600)])) < 2.5


@pytest.mark.parametrize("scale", [0.1, 8])
def test_a_character_and_its_world_scaled_together_move_alike(scale):
    def path(k):
        sizes = {"height": 1.8, "radius": 0.3, "skin": 0.02, "step_height": 0.35, "run_speed": 5, "jump_height": 1.25}
        who = profile(time_to_apex=0.4, **{key: k * size for key, size in sizes.items()})
        boxes = (FLOOR, ((-5, 0, 2), (5, 0.3, 4)), ((-5, 0, 9), (5, 3, 10)))
        world = World(k * np.concatenate([trimesh.creation.box(bounds=box).triangles for box in boxes]))
        states = played(Character(world, who), [AHEAD._replace(jump=70 < tick < 100) for tick in range(150)])
        return np.array([(*np.divide(state.feet, k), state.grounded) for state in states])

    assert path(scale) == pytest.approx(path(1), abs=2e-3)


def test_a_held_jump_adds_its_launch_speed_times_its_time():
    plain, held = character(integrator="midpoint"), character(integrator="midpoint", jump_hold_time=0.2)
    gain = apex(played(held, [Input(jump=True)] * 60)) - apex(played(plain, [Input(jump=True)] * 60))

    assert gain == pytest.approx(0.2 * held.profile.jump_velocity, rel=0.1)


@pytest.mark.parametrize("gravity", [False, True])
def test_a_dash_covers_its_speed_times_its_time_and_is_level_without_gravity(gravity):
    who = character(dash={"speed": 20, "time": 0.2, "gravity": gravity})
    jump = AHEAD._replace(jump=True)
    states = played(who, [jump] * 22 + [AHEAD._replace(dash=True)] + [AHEAD] * 11)
    before, after = states[22].feet, states[-1].feet

    assert after[2] - before[2] == pytest.approx(4, rel=0.02)
    assert (after[1] == pytest.approx(before[1], abs=0.01)) is not gravity


@pytest.mark.parametrize("allowed", [0, 1, 2])
def test_only_so_many_dashes_act_in_the_air(allowed):
    who = character(dash={"speed": 30, "time": 0.05, "air": allowed})
    states = played(who, [AHEAD._replace(jump=True)] * 20 + ([AHEAD._replace(dash=True)] + [AHEAD] * 4) * 3)

    assert sum(b.feet[2] - a.feet[2] > 0.4 for a, b in itertools.pairwise(states)) == 3 * allowed


def test_a_glide_caps_the_fall_only_while_it_is_held():
    who = character(glide={"fall_speed": 2})
    states = played(who, [Input(jump=True)] * 22 + [Input(glide=True)] * 20 + [Input()] * 5)

    assert states[42].feet[1] - states[36].feet[1] == pytest.approx(-0.2, rel=0.02)
    assert states[-1].vy < -3


@pytest.mark.parametrize(("wall_z", "kicks"), [(0.4, True), (9, False)])
def test_a_wall_jump_launches_up_and_away_from_a_wall_that_is_touched(wall_z, kicks):
    who = character(FLOOR, ((-5, 0, wall_z), (5, 9, 10)), wall_jump={"up": 7, "out": 4})
    jump = AHEAD._replace(jump=True)
    last = played(who, [jump] * 24 + [AHEAD, jump])[-1]

    assert (last.vy > 6 and last.vz < -3) is kicks


@pytest.mark.parametrize("seed", range(3))
def test_a_tick_depends_on_its_state_and_input_alone_and_changes_neither(seed):
    """A course shares ticks between its runs, which is sound only if this holds for every ability."""
    abilities = {
        "air_jumps": 1,
        "mantle_reach": 0.8,
        "jump_hold_time": 0.1,
        "dash": {"speed": 12, "time": 0.1},
        "glide": {"fall_speed": 2},
        "wall_jump": {"up": 7, "out": 4},
    }
    who = character(FLOOR, ((-5, 0, 3), (5, 1.7, 6)), ((-5, 0, 6), (5, 30, 7)), **abilities)
    chance, wishes = random.Random(seed), []
    for _ in range(60):
        buttons = {name: chance.random() < 0.3 for name in ("jump", "crouch", "dash", "glide")}
        wishes += [AHEAD._replace(**buttons)] * 8
    states = played(who, wishes)
    values = [dataclasses.astuple(state) for state in states]

    for tick in chance.sample(range(len(wishes)), len(wishes)):
        assert dataclasses.astuple(who.step(states[tick], wishes[tick])) == values[tick + 1]
    assert [dataclasses.astuple(state) for state in states] == values
    assert len(set(values)) > 100
