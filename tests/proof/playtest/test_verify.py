import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import (
    SHIPPED,
    agile_settings,
    built,
    manifest_in,
    profile,
    random_settings,
    refused,
    run,
    run_json,
    small_settings,
)

import gymgen

pytest.importorskip("rapier3d", reason="Rapier has no build for this platform")


def false_labels(folder):
    """A trial that is uncertain for everyone claims nothing, and is the slowest to play."""
    manifest = manifest_in(folder)
    manifest["trials"] = [
        trial
        for trial in manifest["trials"]
        if {each["tier"] for each in (trial, *trial.get("by", ()))} != {"uncertain"}
    ]
    Path(folder, "manifest.json").write_text(json.dumps(manifest), "utf-8")
    return {trial["id"]: trial["fault"] for trial in run_json("verify", folder)["trials"] if not trial["agrees"]}


@pytest.mark.parametrize("source", SHIPPED)
@pytest.mark.slow
def test_every_label_of_every_shipped_profile_is_true(source):
    gymgen.write(built(source), "out", formats=["glb"])

    assert false_labels("out") == {}


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_every_label_is_true_for_a_random_character(seed):
    gymgen.write(gymgen.build(profile(**random_settings(seed, abilities=seed >= 4))), "out", formats=["glb"])

    assert false_labels("out") == {}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_every_label_is_true_for_a_character_with_combined_abilities(seed):
    gymgen.write(gymgen.build(profile(**agile_settings(seed))), "out", formats=["glb"])

    assert false_labels("out") == {}


@pytest.mark.slow
def test_a_label_that_rests_on_a_named_controller_is_not_held_against_rapier():
    gymgen.write(built("hero", controller="godot"), "out", formats=["glb"])
    result = run("verify", "out")

    assert result.exit_code == 0 and "rest on the godot controller" in result.stdout + result.stderr


@pytest.mark.parametrize("seed", [1, 3, 4, 8])
@pytest.mark.slow
def test_every_label_is_true_for_a_small_creature(seed):
    gymgen.write(gymgen.build(profile(**small_settings(seed))), "out", formats=["glb"])

    assert false_labels("out") == {}


@pytest.mark.parametrize(
    ("source", "settings"),
    [
        ("hero", {"height": 1, "radius": 0.5, "crouch_height": "none"}),
        ("hero", {"step_height": 0.1, "grid": 1}),
        ("kid", {"grid": 1}),
    ],
    ids=["ball", "low-step", "coarse-grid"],
)
@pytest.mark.slow
def test_every_label_is_true_for_an_awkward_character(source, settings):
    gymgen.write(built(source, **settings), "out", formats=["glb"])

    assert false_labels("out") == {}


@pytest.mark.slow
def test_every_label_is_true_for_each_member_of_a_cast():
    run("build", "--profile", "hero", "--with", "heavy", "--with", "kid", "--out", "out", "--format", "glb")
    trials = {trial["id"]: trial for trial in run_json("verify", "out")["trials"]}

    assert all(trial["agrees"] for trial in trials.values())
    assert [each["passed"] for each in trials["door_only_kid"]["by"]] == [False, False, True]


@pytest.fixture
def folder(hero_folder):
    """Only the manifest, cut down to a few trials."""
    manifest = manifest_in(hero_folder)
    manifest["trials"] = [each for each in manifest["trials"] if each["station"] in ("gaps", "building", "doors")]
    Path("out").mkdir()
    Path("out/manifest.json").write_text(json.dumps(manifest), "utf-8")
    return Path("out")


def test_collision_is_rebuilt_from_the_manifest_where_there_is_no_mesh(folder):
    result = run("verify", folder)

    assert result.exit_code == 0
    assert "the manifest's colliders" in result.stdout


@pytest.mark.parametrize(
    ("id", "change", "fault"),
    [
        ("gap_impossible", {"tier": "challenging"}, "could not get past"),
        ("gap_challenging", {"tier": "impossible"}, "got past"),
        ("gap_challenging", {"speed": 5.5}, "could not get past"),
        ("door_impossible", {"tier": "comfortable"}, "could not get past"),
        ("gap_impossible", {"goal": [500, 0, 500]}, "not on a floor"),
        ("gap_challenging", {"tier": "impossible", "measured": True}, None),
    ],
)
@pytest.mark.sweep
def test_a_false_label_is_found_unless_it_was_measured(folder, id, change, fault):
    manifest = manifest_in(folder)
    next(trial for trial in manifest["trials"] if trial["id"] == id).update(change)
    (folder / "manifest.json").write_text(json.dumps(manifest), "utf-8")
    result = run("verify", folder)

    assert result.exit_code == bool(fault)
    assert (fault in result.stdout) if fault else ("measured in your engine" in result.stderr)


def test_the_mesh_is_what_is_played(folder, tmp_path):
    gymgen.write(built("kid"), "kid", formats=["glb"])
    shutil.copy("kid/gym_collision.glb", folder)
    assert run("verify", folder).exit_code == 1

    (folder / "gym_collision.glb").write_bytes((folder / "gym_collision.glb").read_bytes()[:5000])
    assert "cut short" in refused("verify", folder)


@pytest.mark.slow
def test_without_rapier_verify_says_why_and_build_still_works(folder):
    def without_rapier(*arguments):
        code = "import sys; sys.modules['rapier3d'] = None; from gymgen.cli import main; main()"
        return subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)

    refusal = without_rapier("verify", "out")

    assert refusal.returncode == 2 and "Intel Macs" in refusal.stderr
    assert without_rapier("build", "--profile", "kid").returncode == 0
