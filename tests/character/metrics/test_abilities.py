"""Named controllers, and sizes by ability, as a designer sees them."""

from pathlib import Path

import pytest
from support import agile_settings, manifest_in, profile, random_settings, refused, run

import gymgen
from gymgen.character.motion.mover import Mover
from gymgen.character.profile.abilities import without

DASH = ("--profile", "hero", "--set", "dash.speed=24", "--set", "dash.time=0.25")


def trials_in(folder):
    return {trial["id"]: trial for trial in manifest_in(folder)["trials"]}


@pytest.mark.parametrize(("controller", "widest"), [("godot", 1.10), ("physx", 1.15)])
@pytest.mark.parametrize("seed", range(12))
def test_naming_the_controller_narrows_the_band(controller, widest, seed):
    settings = random_settings(seed) | {"controller": controller, "integrator": "move-first"}
    mover = Mover(profile(**settings | {"step_height": settings["step_height"] or 0.3}))
    ledge, step = mover.band("ledge"), mover.band("step")

    assert 1 < ledge.never / ledge.sure <= widest
    assert 0 < step.never - step.sure <= 0.1


@pytest.mark.slow
def test_the_summary_says_what_naming_the_controller_would_gain():
    assert 'controller = "godot"' in run("build", "--profile", "hero").stdout
    assert 'controller = "godot"' not in run("build", "--profile", "hero", "--set", "controller=physx").stdout


@pytest.mark.parametrize("seed", range(12))
def test_taking_an_ability_away_never_raises_a_bound(seed):
    whole = profile(**agile_settings(seed))
    for name in ("held_jump", "dash", "glide", "wall_jump"):
        for kind in ("gap", "ledge"):
            more, less = Mover(whole).band(kind), Mover(without(whole, [name])).band(kind)

            assert less.sure <= more.sure + 1e-9 and less.never <= more.never + 1e-9


@pytest.mark.slow
def test_a_gate_is_sure_with_its_ability_and_impossible_without():
    run("build", *DASH, "--out", "with")
    run("build", *DASH, "--without", "dash", "--out", "without")
    gate = trials_in("with")["gap_gate_dash"]

    assert gate["tier"] in ("comfortable", "challenging") and gate["needs"] == ["dash"]
    assert Path("with/kit/pit_gate_dash.glb").exists()
    assert gate["size"] >= trials_in("without")["gap_impossible"]["size"] - 0.25
    assert Mover(profile("hero")).band("gap").never < gate["size"]
    assert manifest_in("without")["profile"]["dash"] is None


def test_a_wall_jumper_gets_chimneys_on_both_sides_of_the_limit():
    run("build", "--profile", "parkour", "--out", "out")
    chimneys = [trial for trial in trials_in("out").values() if trial["kind"] == "chimney"]

    assert {trial["tier"] for trial in chimneys} == {"comfortable", "challenging", "impossible"}


@pytest.mark.parametrize(("same_wall", "is_endless"), [(True, True), (False, False)])
@pytest.mark.sweep
def test_no_ledge_is_impossible_where_one_wall_can_be_climbed_without_end(same_wall, is_endless):
    result = run("build", "--profile", "parkour", "--set", f"wall_jump.same_wall={same_wall}", "--out", "out")
    ledges = {trial["tier"] for trial in trials_in("out").values() if trial["kind"] == "ledge"}

    assert ("without end" in result.stderr) is is_endless
    assert ("impossible" not in ledges) is is_endless


def test_what_is_unmodelled_qualifies_the_barriers_in_the_summary_and_the_sheet():
    result = run("build", "--profile", "hero", "--set", "unmodelled=grapple", "--out", "out")

    assert "grapple" in result.stdout and "leaves out grapple" in result.stderr
    assert "leaves out grapple" in Path("out/sheet.html").read_text("utf-8")


@pytest.mark.parametrize("key", ["wall_run", "ladder", "grappleSpeed"])
def test_a_key_for_what_cannot_be_modelled_points_to_unmodelled(key):
    with pytest.raises(gymgen.GymgenError, match="unmodelled"):
        profile("hero", **{key: 1})


def test_without_refuses_a_name_that_is_no_ability():
    assert "dash" in refused("build", "--profile", "hero", "--without", "dsah")


@pytest.mark.parametrize(
    ("settings", "key", "values"),
    [
        ({"jump_velocity": 4, "gravity": 40, "jump_hold_time": 0.5}, "wall_jump.up", range(4, 24)),
        ({"glide": {"fall_speed": 1, "speed": 30}}, "speed_boost", (1, 1.5, 2)),
        ({"moves": [{"name": "leap", "speed": 30}]}, "jump_hold_time", (0, 0.1, 0.3)),
    ],
    ids=["kick-beside-a-long-hold", "boosted-glide", "held-move"],
)
def test_more_of_an_ability_always_widens_the_never_gap(settings, key, values):
    wall = {"wall_jump.out": 5, "wall_jump.same_wall": False} if key.startswith("wall") else {}
    gaps = [Mover(profile("hero", **settings, **wall, **{key: value})).band("gap").never for value in values]

    assert gaps == sorted(set(gaps))


def test_a_kick_and_a_mantle_add_up_with_no_air_control():
    kicker = profile("hero", air_control=0, mantle_reach=1.5, wall_jump={"up": 10, "out": 0.5})

    assert Mover(kicker).band("ledge").never > kicker.jump_height + 10**2 / (2 * kicker.gravity) + 1.5


def test_no_label_under_a_low_ceiling_names_an_ability_that_adds_nothing():
    run("build", "--profile", "godot", "--set", "controller=godot", "--set", "glide.fall_speed=2", "--out", "out")

    assert trials_in("out")["headroom_challenging"]["needs"] == []


def test_a_wrong_key_in_an_abilitys_table_is_told_the_right_ones():
    assert "speed, time, gravity, air" in refused("build", *DASH, "--set", "dash.distance=4")
