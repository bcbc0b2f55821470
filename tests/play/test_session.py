"""The game behind the page, frame by frame."""

import math
import random
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from levels import box, write_obj
from plans import link, plan_file, room
from support import built, profile, run

pytest.importorskip("rapier3d", reason="Rapier has no build for this platform")

from gymgen.files.plans.reading import read_plans
from gymgen.jobs.cast import CastRequest
from gymgen.jobs.making import made
from gymgen.jobs.mesh import MeshRequest
from gymgen.jobs.play import PlayRequest
from gymgen.play.controls import Controls
from gymgen.play.referee import Referee
from gymgen.play.session import Latest, Session
from gymgen.play.stage import Stage
from gymgen.proof.playtest.state import State


@cache
def stage_of(source="hero", **settings):
    return Stage.of(built(source, **settings), built(source, **settings).gym)


def until(session, holds, **controls):
    for _ in range(5000):
        if holds(frame := session.advance(Controls(seconds=1 / 60, **controls))):
            return frame
    raise AssertionError("it never happened")


def replayed(stage, id):
    session = Session(Latest(stage))
    session.advance(Controls(replay=id))
    until(session, lambda frame: not frame["searching"])
    return session, until(session, lambda frame: not frame["replaying"])


def figure(frame, name):
    return float(frame["readout"][name].split()[0])


def test_a_tap_shorter_than_a_tick_still_jumps():
    session = Session(Latest(stage_of()))
    session.advance(Controls(seconds=0.001, tapped=True))

    assert session.advance(Controls(seconds=0.1))["feet"][1] > 0.2


def test_the_best_try_at_a_barrier_is_a_full_jump_and_its_fall_is_not_counted():
    session, _ = replayed(stage_of(), "gap_down_impossible")
    frame = until(session, lambda frame: frame["grounded"])

    assert figure(frame, "height") == pytest.approx(1.25, abs=0.1)
    assert 5.1 < figure(frame, "distance") < 6.3 < float(frame["readout"]["landing"].split()[3])


def test_frames_go_on_while_a_long_search_runs_and_moving_gives_it_up():
    session = Session(Latest(stage_of("platformer")))

    assert session.advance(Controls(replay="gap_impossible"))["searching"]
    assert not session.advance(Controls(z=1))["searching"]


def test_a_mantle_is_not_counted_as_jump_height():
    _, frame = replayed(stage_of("parkour"), "ledge_challenging")

    assert frame["feet"][1] > 2 and figure(frame, "height") == pytest.approx(1.1, abs=0.08)


def test_figures_are_rounded_in_the_users_unit():
    frame = until(Session(Latest(stage_of("quake"))), lambda frame: frame["feet"][2] > 1, z=1)

    assert frame["readout"]["speed"] == "320 hu/s"


@pytest.mark.parametrize("how", ["save", "menu"])
def test_old_figures_do_not_outlast(how):
    session, _ = replayed(stage_of(), "gap_comfortable")
    session._latest.stage = stage_of(jump_height=2) if how == "save" else stage_of()
    frame = session.advance(Controls(go="hub" if how == "menu" else None))

    assert (frame["readout"]["distance"], frame["trail"]) == ("-", {"from": 0, "points": []})


def test_r_goes_to_the_lane_that_one_walked_to():
    stage = stage_of()
    session, wanted = Session(Latest(stage)), stage.place("gap_impossible").at
    session.advance(Controls(go="gap_comfortable"))
    until(session, lambda frame: frame["feet"][0] < wanted[0] + 0.1, x=-1, gait="walk")
    until(session, lambda frame: frame["feet"][1] < -2, z=1)

    assert session.advance(Controls(again=True))["feet"] == pytest.approx(wanted, abs=0.03)


@pytest.mark.parametrize("settings", [{"jump_height": 3}, {"jump_height": 0.6}, {"height": 1.2, "radius": 0.2}])
def test_a_save_leaves_one_on_the_floor_by_the_same_lane(settings):
    before, after = stage_of(), stage_of(**settings)
    for id in ("gap_comfortable", "gap_up_challenging", "ceiling_comfortable", "building_door", "ledge_impossible"):
        latest = Latest(before)
        session = Session(latest)
        session.advance(Controls(go=id))
        for _ in range(5):
            session.advance(Controls(seconds=0.1, z=1))
        latest.stage = after
        x, y, _ = [session.advance(Controls(seconds=0.1)) for _ in range(8)][-1]["feet"]

        assert (x, y) == pytest.approx(after.place(id).at[:2], abs=0.05), id


def test_the_speed_station_starts_a_little_before_its_line_and_faces_along_it():
    posts = next(each for each in built("hero").gym.placements if each.id == "speed_run_posts")
    frame = Session(Latest(stage_of())).advance(Controls(go="speed"))

    assert 2 < frame["feet"][0] - built("hero").gym.grid.metres(posts.bounds[1][0]) < 6
    assert frame["yaw"] == pytest.approx(4.712, abs=0.01)  # Toward -X.


def test_the_camera_is_the_profiles_boom():
    stage = stage_of(**{"camera.distance": 2.5, "camera.height": 1.2})
    frame = Session(Latest(stage)).advance(Controls(look=(0, -0.5, 0.866)))

    assert (frame["camera"], frame["pivot"]) == (2.5, 1.2)


@pytest.mark.slow
def test_a_locked_kit_is_played_as_it_was_built():
    def spawn(*settings, kit_from=None):
        cast = CastRequest("hero", ("gym.stations=steps", *settings))
        return PlayRequest(cast, "castle", MeshRequest(), kit_from).stage().spawn_m

    run("build", "--profile", "hero", "--set", "gym.stations=steps")
    smaller = ("height=1.2", "radius=0.2")

    assert spawn(*smaller, "kit.locked=true") == spawn(*smaller, kit_from=Path("output/hero")) == spawn()
    assert spawn(*smaller) != spawn()


def test_the_menu_says_what_impossible_leaves_out():
    assert stage_of("parkour").place("gap_impossible").words.endswith("impossible (but for wall run)")


@pytest.mark.parametrize(("id", "landing"), [("gap_challenging", "level"), ("ledge_challenging", "1 m up")])
def test_a_landing_is_at_the_height_where_the_feet_come_to_rest(id, landing):
    session, _ = replayed(stage_of(), id)
    frames = [session.advance(Controls(seconds=0.1)) for _ in range(4)]

    assert frames[-1]["readout"]["landing"] == landing


def test_in_a_plan_a_teleporter_carries_the_player_to_a_pickup_and_a_lift_waits_to_be_left():
    rooms = {"a": room(0, 0), "b": room(9, 0, gives="sprint"), "c": room(9, 0, storey=1)}
    plan = plan_file(rooms, [link("a", "b", "teleporter"), link("b", "c", "lift")])
    build = made(profile("hero"), [], read_plans([plan]), audit=False).build
    stage = Stage.of(build, build.levels[0])
    referee = Referee(stage.profile, stage.deadly, stage.pickups, stage.connectors)
    teleporter, lift = stage.connectors
    away = State(stage.spawn_m)

    assert referee.lacking == ["sprint"]
    assert referee.carried_to(away, State(teleporter.start_m)) == teleporter.end_m
    assert referee.carried_to(away, State(teleporter.end_m)) is None
    assert referee.carried_to(away, State(lift.end_m)) == lift.start_m
    assert referee.carried_to(State(lift.start_m), State(lift.start_m)) is None

    session = Session(Latest(stage))
    x, _, z = np.subtract(teleporter.start_m, stage.spawn_m) / math.dist(teleporter.start_m, stage.spawn_m)
    assert until(session, lambda frame: frame["feet"][0] > 20, x=x, z=z)["feet"] == pytest.approx(
        teleporter.end_m, abs=0.1
    )


def test_the_readout_counts_the_lift_of_a_crouch_jump():
    def height_m(*, crouches):
        session = Session(Latest(stage_of(crouch_lift=0.5)))
        until(session, lambda frame: not frame["grounded"], jump=True)
        return figure(until(session, lambda frame: frame["grounded"], jump=True, crouch=crouches), "height")

    assert height_m(crouches=True) - height_m(crouches=False) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.sweep
def test_going_to_any_finding_leaves_the_body_clear_of_every_solid_and_the_menu_counts_the_rest(seed):
    rng = random.Random(seed)
    corners = [(3 * x + rng.uniform(0, 1.4), 3 * z + rng.uniform(0, 1.4)) for x in range(1, 6) for z in range(1, 6)]
    boxes = [((x, x + 2), (0, rng.choice([1.3, 1.5, 5])), (z, z + 2)) for x, z in corners]
    parts = {"floor": box((0, 20), (-1, 0), (0, 20))} | {f"box_{n}": box(*each) for n, each in enumerate(boxes)}
    path = write_obj(Path("level.obj"), parts)
    stage = PlayRequest(CastRequest("hero"), str(path), MeshRequest(start="1,0,1")).stage()
    session = Session(Latest(stage))
    findings = [id for id in stage.places if id.startswith("finding")]

    assert len(findings) > 5 and any("more, all smaller" in heading.note for heading in stage.headings)
    for id in findings:
        frame = session.advance(Controls(go=id))
        x, y, z = frame["feet"]
        beside = (each for each in boxes if each[1][1] > y + 0.4)
        assert all(math.hypot(max(a - x, x - b, 0), max(c - z, z - d, 0)) > 0.29 for (a, b), _, (c, d) in beside), id
        assert frame["grounded"] and frame["caption"] == stage.places[id].words and not frame["notice"]
