"""A barrier that is 5% too small is caught, whichever ability it takes to get past it.

The oracle is a script of the ticks on which to press each button. It drives the same character, and shares nothing with
the tactics or the pruning that are under test. Each script is the best that a search over those ticks found.
"""

import json
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
import trimesh
from support import built, manifest_in, profile, run_json

import gymgen

pytest.importorskip("rapier3d", reason="Rapier has no build for this platform")

from gymgen.character.motion.tiers import Verdict
from gymgen.proof.playtest.character import Character
from gymgen.proof.playtest.physics import World
from gymgen.proof.playtest.search import finished, stated_tactics, trying
from gymgen.proof.playtest.state import Input
from gymgen.proof.playtest.verify import course_for
from gymgen.world.scene import LevelScene

BODY = {
    "height": 1.8,
    "radius": 0.3,
    "step_height": 0.3,
    "run_speed": 6,
    "jump_height": 1.2,
    "time_to_apex": 0.33,
    "coyote_time": 0.1,
    "integrator": "move-first",
}
DASH = {"speed": 18, "time": 0.15}
GLIDE = {"fall_speed": 3}
KICK = {"up": 8, "out": 3, "same_wall": False}
ABILITIES = {
    "plain": {},
    "sprint": {"sprint_speed": 8, "speed_boost": 1.3, "accel_time": 0.1, "air_control": 0.5},
    "slow_ticks": {"tick_rate": 20, "coyote_time": 0},
    "air_jump": {"air_jumps": 1},
    "mantle": {"mantle_reach": 1},
    "held_jump": {"jump_hold_time": 0.2},
    "dash": {"dash": DASH},
    "two_dashes": {"dash": DASH | {"air": 2}},
    "long_falling_dash": {"dash": {"speed": 14, "time": 0.6, "gravity": True}},
    "glide": {"glide": GLIDE},
    "fast_glide": {"glide": GLIDE | {"speed": 9}},
    "slow_glide": {"glide": {"fall_speed": 6, "speed": 2}},
    "wall_jump": {"wall_jump": KICK},
    "high_wall_jump": {"wall_jump": KICK | {"up": 13, "count": 1}},
    "two_wall_jumps": {"wall_jump": KICK | {"same_wall": True, "count": 2}},
    "crouch_lift": {"crouch_height": 1.1, "crouch_lift": 0.5},
    "moves": {"moves": [{"name": "dodge", "speed": 14, "jump_velocity": 5}, {"name": "flip", "jump_velocity": 10}]},
    "air_jump+dash": {"air_jumps": 1, "dash": DASH},
    "air_jump+held_jump+glide": {"air_jumps": 1, "jump_hold_time": 0.1, "glide": GLIDE},
    "air_jump+wall_jump": {"air_jumps": 1, "wall_jump": KICK},
    "mantle+wall_jump": {"mantle_reach": 1, "wall_jump": KICK | {"out": 6}, "air_control": 0.1},
    "acrobat": {"crouch_lift": 0.5, "mantle_reach": 1, "dash": DASH | {"air": 2}, "glide": GLIDE, "wall_jump": KICK},
}
RUN_UP_M = 3
PIT_M = 14  # Deeper than anyone here can climb.
BARRIER = Verdict("impossible", 0)


class Script(NamedTuple):
    take_off: int  # The tick. Those below are counted from it.
    head_start_m: float
    move: int | None = None
    presses: tuple[int, ...] = ()  # Of jump, which is held between them. Each is an air jump or a wall jump.
    dashes: tuple[int, ...] = ()
    glide: int = 10_000
    tuck: int = 10_000

    def wish(self, tick):
        since = tick - self.take_off
        return Input(
            z=1,
            gait="sprint",
            boost=True,
            jump=since >= (0 if self.move is None else 1) and since + 1 not in self.presses,
            move=self.move if since == 0 else None,
            dash=since in self.dashes,
            glide=since >= self.glide,
            crouch=since >= self.tuck,
        )


BEST_PLAYS = [
    ("plain", "gap", 5.29, Script(37, 0.13)),
    ("plain", "ledge", 1.57, Script(16, 0.25)),
    ("sprint", "gap", 8.87, Script(28, 0.17)),
    ("slow_ticks", "gap", 4.99, Script(9, 0.45)),
    ("air_jump", "gap", 9.39, Script(36, 0.25, presses=(40,))),
    ("air_jump", "ledge", 2.83, Script(29, 0.25, presses=(21,))),
    ("mantle", "gap", 5.69, Script(37, 0.13)),
    ("mantle", "ledge", 2.25, Script(16, 0.25)),
    ("held_jump", "gap", 7.41, Script(37, 0.13)),
    ("held_jump", "ledge", 3.01, Script(16, 0.25)),
    ("dash", "gap", 8.95, Script(37, 0.15, dashes=(34,))),
    ("dash", "ledge", 1.57, Script(16, 0.25, dashes=(21,))),
    ("two_dashes", "gap", 12.23, Script(33, 0.56, dashes=(29, 49))),
    ("long_falling_dash", "gap", 10.05, Script(33, 0.61, dashes=(5,))),
    ("glide", "gap", 6.37, Script(34, 0.33, glide=0)),
    ("fast_glide", "gap", 8.26, Script(31, 0.74, glide=-5)),
    ("slow_glide", "gap", 5.29, Script(34, 0.51, glide=55)),
    ("wall_jump", "gap", 6.27, Script(33, 0.56, presses=(51,))),
    ("wall_jump", "ledge", 3.07, Script(31, 0.25, presses=(23,))),
    ("high_wall_jump", "gap", 7.24, Script(33, 0.57, presses=(61,))),
    ("high_wall_jump", "ledge", 5.48, Script(31, 0.25, presses=(23,))),
    ("two_wall_jumps", "gap", 6.88, Script(36, 0.13, presses=(58, 84))),
    ("two_wall_jumps", "ledge", 4.59, Script(12, 0.14, presses=(18, 41))),
    ("crouch_lift", "gap", 5.68, Script(37, 0.13, tuck=16)),
    ("crouch_lift", "ledge", 2.07, Script(25, 0.2, tuck=2)),
    ("moves", "gap", 7.71, Script(31, 0.02, move=0)),
    ("moves", "ledge", 2.66, Script(40, 0.12, move=1)),
    ("air_jump+dash", "gap", 13.0, Script(37, 0.14, presses=(66,), dashes=(37,))),
    ("air_jump+dash", "ledge", 2.83, Script(31, 0.3, presses=(21,), dashes=(-6,))),
    ("air_jump+held_jump+glide", "gap", 13.34, Script(29, 0.95, presses=(33,), glide=45)),
    ("air_jump+held_jump+glide", "ledge", 3.54, Script(8, 0.48, presses=(26,), glide=42)),
    ("air_jump+wall_jump", "gap", 10.39, Script(39, -0.02, presses=(47, 92))),
    ("air_jump+wall_jump", "ledge", 4.33, Script(30, -0.31, presses=(19, 41))),
    ("mantle+wall_jump", "gap", 5.69, Script(35, 0.35, presses=(41,))),
    ("mantle+wall_jump", "ledge", 2.25, Script(16, 0.25, presses=(33,))),
    ("acrobat", "gap", 17.8, Script(37, 0.13, presses=(132,), dashes=(32, 52), glide=0, tuck=2)),
    ("acrobat", "ledge", 4.25, Script(46, 0.33, presses=(21,), dashes=(68, 73), glide=50, tuck=9)),
]


def lane(kind, size_m, *, pit_m=PIT_M):
    """Returns a world whose obstacle begins at z = 0, and the goal, a metre onto its landing."""
    y, z = (0, size_m) if kind == "gap" else (size_m, 0)
    run_up = ((-2, -pit_m, -8), (2, 0, 0))
    landing = ((-2, -pit_m, z), (2, y, z + 6))
    pit_floor = ((-2, -pit_m - 1, -8), (2, -pit_m, z + 6))
    boxes = [trimesh.creation.box(bounds=box).triangles for box in (run_up, landing, pit_floor)]
    return World(np.concatenate(boxes)), (0, y, z + 1)


def is_passed(character, kind, size_m, wish_at, *, start_z=-RUN_UP_M):
    """Returns whether the buttons that `wish_at(tick, state)` gives take the character to the goal."""
    world, (_, goal_y, goal_z) = lane(kind, size_m)
    who = Character(world, character)
    state = who.spawned((0, 0, start_z))
    for tick in range(400):
        state = who.step(state, wish_at(tick, state))
        if state.feet[2] > goal_z and state.feet[1] > goal_y - 0.1:
            return True
    return False


def is_caught(character, kind, size_m, *, pit_m=PIT_M):
    world, goal = lane(kind, size_m, pit_m=pit_m)
    course = course_for(world, character, BARRIER, (0, 0, -RUN_UP_M), goal)
    return finished(trying(course, BARRIER, jump=True)).run.reached


@pytest.mark.parametrize(
    ("name", "kind", "best_m", "script"), BEST_PLAYS, ids=[f"{name}-{kind}" for name, kind, *_ in BEST_PLAYS]
)
@pytest.mark.sweep
def test_a_barrier_is_caught_5_percent_below_the_best_play_and_holds_5_percent_above(name, kind, best_m, script):
    character = profile(**BODY | ABILITIES[name])
    start_z = script.head_start_m - RUN_UP_M

    assert is_passed(character, kind, best_m, lambda tick, _: script.wish(tick), start_z=start_z)
    assert is_caught(character, kind, 0.95 * best_m)
    assert not is_caught(character, kind, 1.05 * best_m)


def test_a_gap_is_caught_that_only_a_kick_off_the_wall_below_its_edge_crosses():
    weak_jump = {"jump_height": 0.3, "time_to_apex": 0.17, "coyote_time": 0}
    character = profile(**BODY | weak_jump | {"wall_jump": {"up": 12, "out": 6, "same_wall": False}})

    def wish_at(_, state):
        if state.kicks_used:
            return Input(z=1, jump=state.vy <= 0 and not state.jump_held)
        if state.feet[1] < -0.6:
            return Input(z=-1, jump=state.feet[1] < -0.7)
        return Input(z=0.1 if state.grounded else 0)

    assert is_passed(character, "gap", 8.5, wish_at, start_z=-0.1)
    assert is_caught(character, "gap", 0.95 * 8.5)
    assert not is_caught(character, "gap", 1.15 * 8.5)


@pytest.mark.parametrize("name", ["plain", "air_jump", "mantle"])
@pytest.mark.sweep
def test_a_pit_is_a_way_across_just_when_its_far_wall_can_be_climbed(name):
    character = profile(**BODY | ABILITIES[name])
    (climb_m,) = (best_m for each, kind, best_m, _ in BEST_PLAYS if (each, kind) == (name, "ledge"))

    assert is_caught(character, "gap", 20, pit_m=0.95 * climb_m)
    assert not is_caught(character, "gap", 20, pit_m=1.05 * climb_m)


def test_the_platformers_own_hardest_gaps_are_false_as_barriers():
    gymgen.write(built("platformer"), "out", formats=["glb"])
    manifest = manifest_in("out")
    hardest = ("gap_challenging", "gap_up_challenging", "gap_down_challenging")
    manifest["trials"] = [trial | {"tier": "impossible"} for trial in manifest["trials"] if trial["id"] in hardest]
    Path("out/manifest.json").write_text(json.dumps(manifest), "utf-8")

    assert [trial["fault"] for trial in run_json("verify", "out")["trials"]] == ["the character got past it"] * 3


@pytest.mark.parametrize("id", ["gap_challenging", "ledge_challenging", "gap_up_challenging", "headroom_challenging"])
@pytest.mark.parametrize("source", ["hero", "platformer"])
@pytest.mark.sweep
def test_pruning_loses_no_take_off_that_wins(source, id):
    gym = built(source).gym
    trial = next(each for each in gym.trials if each.id == id)
    character = gym.cast.lead.profile
    ends = gym.grid.point_m(trial.start), gym.grid.point_m(trial.goal)
    course = course_for(World(LevelScene.of(gym).triangles_m), character, trial.verdict, *ends)
    tactics = stated_tactics(character, speed_mps=trial.verdict.speed_mps, needs=trial.verdict.needs)
    walk = course.walk(tactics[0].approach)
    tactic = next(each for each in tactics if any(run.reached for _, run in course.jumps(each, walk)))

    def wins_unaided(tick):
        """A new course remembers no dead end."""
        return replace(course).jump(tactic, walk.states[: tick + 1]).reached

    take_offs = [tick for tick, state in enumerate(walk.states) if course.player.can_jump(state)]
    wins = sorted(tick for tick, run in course.jumps(tactic, walk) if run.reached)
    every_win = [tick for tick in take_offs if wins_unaided(tick)]

    assert wins and wins == every_win[: len(wins)]
    # The rest are presses after a long wait against the wall, which are left out of the window.
    assert all(abs(walk.states[tick].feet[2] - walk.states[wins[-1]].feet[2]) < 0.01 for tick in every_win[len(wins) :])
