"""Bounds from measured limits, against a character whose true limit at any rise is a formula."""

import math
import random
from pathlib import Path

import pytest
from levels import box, floor, write_obj
from support import manifest_in, run, run_json

import gymgen
from gymgen.character.motion.mover import Mover
from gymgen.character.profile.staleness import measured_with

SPEED = 6
LAUNCH = 7
GRAVITY = 20
TOP = LAUNCH**2 / (2 * GRAVITY)
RISES = [0.93 * TOP, 0.75 * TOP, 0.45 * TOP, 0, -1.08, -2.7, -6.3, -14.4]


def true_gap(rise, air_jumps=0):
    """The fall is shared equally among the arcs, and the body's width adds 0.4 m."""
    arcs = 1 + air_jumps
    fall = (arcs * TOP - rise) / arcs
    return 0.4 + SPEED * arcs * (LAUNCH / GRAVITY + math.sqrt(2 * fall / GRAVITY))


def row(air_jumps=0, more=""):
    rises = [each * (1 + air_jumps) if each > 0 else each for each in RISES]
    needs = ["air_jump"] * air_jumps
    gaps = [true_gap(each, air_jumps) for each in rises]
    return f"[[limits.jumps]]\nneeds={needs}\nspeed={SPEED}\nledge={TOP * (1 + air_jumps)}\n{rises=}\n{gaps=}\n{more}\n"


def saved(air_jumps=0, more=""):
    path = Path("played.toml")
    settings = f"height=1.8\nradius=0.3\nrun_speed={SPEED}\njump_velocity={LAUNCH}\ngravity={GRAVITY}\n{air_jumps=}\n"
    path.write_text(settings, "utf-8")
    limits = f'[limits]\nmeasured_with="{measured_with(gymgen.load_profile(path))}"\nstep_sure=0.08\nstep_never=0.1\n'
    path.write_text(settings + limits + row(more=more) + (row(1) if air_jumps else ""), "utf-8")
    return path


def mover(path, **settings):
    return Mover(gymgen.load_profile(path, settings))


@pytest.mark.parametrize(("air_jumps", "widest"), [(0, 1.05), (1, 1.1)])
def test_the_band_of_a_level_gap_and_of_a_ledge_is_narrow_and_holds_the_limit(air_jumps, widest):
    sizes = {each["id"]: each["raw"] for each in run_json("metrics", "--profile", saved(air_jumps))["metrics"]}

    for kind, limit in (("gap", true_gap(0, air_jumps)), ("ledge", TOP * (1 + air_jumps))):
        assert sizes[f"{kind}_sure"] < limit < sizes[f"{kind}_never"] <= widest * sizes[f"{kind}_sure"]


@pytest.mark.parametrize("air_jumps", [0, 1])
def test_the_band_holds_the_true_gap_at_rises_that_were_never_tried(air_jumps):
    played = mover(saved(air_jumps))
    best = max(played.techniques, key=lambda each: len(each.needs))
    rng = random.Random(air_jumps)

    for rise in [rng.uniform(lowest, TOP * (1 + air_jumps)) for lowest in (-40, -3, 0) for _ in range(100)]:
        sure = played.jumps.gap_sure_m(best, rise_m=rise)
        assert sure < true_gap(rise, air_jumps) < played.jumps.gap_never_m(best, rise_m=rise)
        assert rise > 0.9 * TOP or sure > 0.85 * true_gap(rise, air_jumps)


def test_a_challenging_gap_leaves_a_person_time_to_jump():
    played = mover(saved())

    assert played.jumps.gap_playable_m(played.techniques[0]) < true_gap(0) - 0.08 * SPEED


def test_doubt_moves_only_the_never_size():
    trusted = mover(saved()).band("gap")
    doubted = mover(saved(more="gap_doubt=1.5")).band("gap")

    assert (doubted.sure, doubted.never) == pytest.approx((trusted.sure, 1.5 * trusted.never))


def test_nothing_is_impossible_for_a_player_who_climbs_walls():
    path = saved()
    write_obj("wall.obj", {"floor": floor((-6, 0)), "wall": box((0, 4), (0, 6), (-3, 3))})

    def tiers():
        run("build", "--profile", path, "--out", "gym")
        jumps = [each["tier"] for each in manifest_in("gym")["trials"] if each["kind"] in ("gap", "ledge")]
        (goal,) = run_json("audit", "wall.obj", "--profile", path, "--from=-4,0,0", "--to=2,6,0")["goals"]
        return "impossible" in jumps, goal["tier"]

    assert tiers() == (True, "impossible")
    path.write_text(path.read_text("utf-8").replace("[limits]", "[limits]\nclimbs_walls=true"), "utf-8")
    assert tiers() == (False, "uncertain")


def test_a_changed_jump_makes_the_jumps_stale_and_keeps_what_is_walked():
    changed = mover(saved(), jump_velocity=9)

    assert changed.band("gap").never > 0.4 + SPEED * 2 * 9 / GRAVITY
    assert changed.band("step").never == pytest.approx(0.1)
    said = run("metrics", "--profile", "played.toml", "--set", "jump_velocity=9").output
    assert "limits of gaps and ledges are stale, since jump_velocity changed" in said


def test_a_jump_that_is_changed_by_hand_makes_the_limits_stale():
    path = saved()
    path.write_text(path.read_text("utf-8").replace("\ngravity=20", "\ngravity=12"), "utf-8")

    assert "stale, since gravity changed" in run("build", "--profile", path).output


def test_limits_that_do_not_say_what_they_were_measured_with_are_stale():
    path = saved()
    path.write_text(path.read_text("utf-8").replace("measured_with", "# measured_with"), "utf-8")

    assert "stale" in run("metrics", "--profile", path).output


@pytest.mark.parametrize(("key", "is_refused"), [("step_never=0.07", True), ("step_never=0.08", False)])
def test_a_sure_size_may_not_be_past_its_never_size(key, is_refused):
    path = saved()
    path.write_text(path.read_text("utf-8").replace("step_never=0.1", key), "utf-8")

    assert run("metrics", "--profile", path).exit_code == (2 if is_refused else 0)


def test_a_changed_body_makes_every_limit_stale():
    assert mover(saved(), step_height=0.5).band("step").sure > 0.4


@pytest.mark.parametrize("change", [("--set", "grid=0.5"), ("--set", "fall_limit=9"), ("--without", "air_jump")])
def test_other_changes_keep_the_limits(change):
    result = run("metrics", "--profile", saved(1), *change)

    assert result.exit_code == 0
    assert "stale" not in result.output


def test_without_an_ability_the_limits_are_those_of_the_plain_jump():
    run("build", "--profile", saved(1), "--without", "air_jump", "--out", "plain")
    trials = {each["id"]: each["size"] for each in manifest_in("plain")["trials"]}

    assert trials["gap_challenging"] < true_gap(0) < trials["gap_impossible"] < 1.1 * true_gap(0)


def test_a_profile_that_is_written_out_again_keeps_its_limits():
    band = mover(saved(1)).band("gap")
    run("init", "copy", "--from", "played.toml")
    again = mover("kits/copy.toml").band("gap")

    assert (again.sure, again.never) == pytest.approx((band.sure, band.never), rel=1e-3)
