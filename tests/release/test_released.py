"""What users wrote and saved with each release still works. Each folder here was made by freeze.py."""

import json
import pickle
import re
import runpy
import shutil
import tarfile
from functools import cache
from pathlib import Path

import jsonschema
import pytest
from plans import copy_after, solids
from release import freeze
from release.freeze import PIECE, RELEASES, fields_in, flags_in, measured_values, outlines_in, promised_by, write_inputs
from support import manifest_in, run, run_json

import gymgen

FIRST, SECOND = RELEASES[:2]
BUILDS = promised_by(RELEASES[-1], freeze.BUILDS)
JSON_COMMANDS = promised_by(RELEASES[-1], freeze.JSON_COMMANDS)
BUILD = ("build", "--profile", "hero", "--out")


def pytest_generate_tests(metafunc):
    """A test runs for each release, unless it is marked with those that it is about."""
    is_chosen = any("release" in mark.args[0] for mark in metafunc.definition.iter_markers("parametrize"))
    if "release" in metafunc.fixturenames and not is_chosen:
        metafunc.parametrize("release", RELEASES)


def for_each_row(table):
    return pytest.mark.parametrize(
        ("release", "name"), [(release, name) for release in RELEASES for name in promised_by(release, table)]
    )


def home_of(release):
    return Path(__file__).with_name(release)


@pytest.fixture
def promises(release):
    return json.loads((home_of(release) / "promises.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """Returns a function that gives the folder into which a release's archive has been unpacked."""

    @cache
    def unpack(release):
        folder = tmp_path_factory.mktemp(release)
        with tarfile.open(home_of(release) / "folders.tar.xz") as archive:
            archive.extractall(folder, filter="data")
        return folder

    return unpack


@pytest.fixture
def saved(unpacked, release):
    """Copies one of the release's folders to here, and returns its path."""
    return lambda name: shutil.copytree(unpacked(release) / name, Path(name))


def test_every_command_has_its_flags(promises):
    for command, flags in promises["flags"].items():
        assert set(flags) <= set(flags_in(run(command, "--help").stdout)), command


@for_each_row(freeze.JSON_COMMANDS)
@pytest.mark.sweep
def test_every_json_field_is_there(promises, saved, name):
    command, *arguments = JSON_COMMANDS[name]
    if command == "verify":
        pytest.importorskip("rapier3d", reason="Rapier has no build for this platform")
    if command == "import":
        pytest.importorskip("tree_sitter_gdscript", reason="GDScript's parser has no build for this platform")
    write_inputs(Path())
    for folder in {each.partition("/")[0] for each in arguments} & {*BUILDS, "recordings"}:
        saved(folder)

    assert set(promises["json"][name]) <= fields_in(run_json(command, *arguments))


@pytest.mark.filterwarnings("ignore:.*does not step up")
@pytest.mark.slow
def test_a_script_on_the_api_runs(release):
    runpy.run_path(str(home_of(release) / "script.py"))

    assert Path("scripted/manifest.json").is_file()


def stated(document):
    """Without what is unset, since a later release lists more settings."""
    return {key: stated(each) if isinstance(each, dict) else each for key, each in document.items() if each is not None}


def is_within(old, new):
    if isinstance(old, dict):
        return all(key in new and is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return new == (pytest.approx(old) if isinstance(old, float) else old)


def test_every_saved_profile_means_what_it_meant(release, promises):
    for name, was in promises["profiles"].items():
        assert is_within(
            stated(was), run_json("metrics", "--profile", home_of(release) / "profiles" / name)["profile"]
        ), name


def guids(folder):
    return {path: re.search(r"guid: \w+", path.read_text("utf-8"))[0] for path in folder.rglob("*.meta")}


@for_each_row(freeze.BUILDS)
@pytest.mark.slow
def test_a_saved_folder_is_rebuilt_with_nothing_lost_or_moved(saved, name):
    folder = saved(name)
    was, references = manifest_in(folder), guids(folder)
    result = run(*BUILD, folder, *BUILDS[name])
    now = manifest_in(folder)

    assert result.exit_code == 0 and "--force" not in result.stderr
    assert fields_in(was) <= fields_in(now)
    assert outlines_in(was).items() <= outlines_in(now).items()
    assert [solids(each) for each in was.get("levels", ())] == [solids(each) for each in now.get("levels", ())]
    assert "This version of gymgen" not in result.stderr
    assert [each["path"] for each in was["files"] if not (folder / each["path"]).is_file()] == []
    assert references.items() <= guids(folder).items()
    assert {each["id"] for each in was["materials"]} <= {each["id"] for each in now["materials"]}
    assert run(*BUILD, folder, *BUILDS[name], "--check").exit_code == 0


@pytest.mark.parametrize("name", ["plain", "cast", "kept"])
@pytest.mark.sweep
def test_a_saved_kit_is_kept(saved, name):
    folder = saved(name)
    was = {id: each for id, each in outlines_in(manifest_in(folder)).items() if "mannequin" not in id}
    formats = () if name == "plain" else ("--format", "glb")
    run(*BUILD, folder, *formats, "--keep-kit", "--set", "radius=0.45", "--set", "jump_height=2")

    assert was.items() <= outlines_in(manifest_in(folder)).items()


def test_a_saved_piece_is_written_again_in_silence(saved):
    saved("piece")

    assert run(*PIECE).stderr == ""


@pytest.mark.slow
def test_a_manifest_with_fields_from_a_later_release_opens(saved):
    folder = saved("cast")
    later = manifest_in(folder)
    tables = [later["profile"], later["profile"]["rules"], later["profile"]["kit"], later["cast"][1]]
    for record in (later, later["pieces"][0], later["pieces"][0]["sockets"][0], later["trials"][0], *tables):
        record["added_later"] = {"speed": 1}
    (folder / "manifest.json").write_text(json.dumps(later), "utf-8")

    assert run("diff", folder, folder).exit_code == 0
    assert run(*BUILD, folder, *BUILDS["cast"]).exit_code == 0
    jsonschema.validate(later, json.loads((folder / "manifest.schema.json").read_text("utf-8")))


@pytest.mark.parametrize("name", ["plain", "kept"])
@pytest.mark.sweep
def test_a_kit_is_kept_from_a_manifest_that_lacks_a_size(saved, name):
    folder = saved(name)
    manifest = manifest_in(folder)
    was = outlines_in(manifest)
    sizes = manifest["kept_kit"]["sizes"] if name == "kept" else manifest["metrics"]
    sizes[:] = [each for each in sizes if each["id"] not in ("railing_height", "cover_half")]
    (folder / "manifest.json").write_text(json.dumps(manifest), "utf-8")
    formats = () if name == "plain" else ("--format", "glb")
    result = run(*BUILD, folder, *formats, "--keep-kit", "--set", "height=2.4", "--set", "crouch_height=1.5")
    now = outlines_in(manifest_in(folder))

    assert result.exit_code == 0
    assert [now[id] for id in ("railing", "cover_half", "wall")] == [
        was[id] for id in ("railing", "cover_half", "wall")
    ]


@pytest.mark.parametrize("release", [FIRST])
@pytest.mark.slow
def test_an_old_godot_scene_is_left_alone_with_advice_until_it_is_mended(saved):
    scene = saved("godot") / "gym.tscn"
    Path("godot/gym_gym_floor.png").write_bytes(b"extracted by Godot")
    played = scene.read_bytes() + b'\n[node name="Player" type="CharacterBody3D" parent="Spawn"]\n'
    scene.write_bytes(played)
    said = run(*BUILD, "godot", "--engine", "godot").stderr

    assert "Position Y to 1.05" in said and "*_gym_*.png" in said
    assert scene.read_bytes() == played
    scene.unlink()
    for _ in range(2):
        assert not re.search("Spawn|png", run(*BUILD, "godot", "--engine", "godot").stderr)


@pytest.mark.parametrize("release", [FIRST])
def test_an_old_unity_texture_becomes_flat_and_keeps_its_guid(saved):
    folder = saved("unity")
    bare, cube, tuned = (folder / "textures" / f"gym_{name}.png.meta" for name in ("wall", "floor", "pit"))
    cube.write_bytes(cube.read_bytes().replace(b"\n", b"\r\n") + b"TextureImporter:\r\n  textureShape: 2\r\n")
    tuned.write_bytes(mine := tuned.read_bytes() + b"TextureImporter:\n  textureShape: 1\n  userData: mine\n")
    references = guids(folder)
    run(*BUILD, folder, "--engine", "unity")

    assert all(b"  textureShape: 1\n" in path.read_bytes() for path in (bare, cube))
    assert tuned.read_bytes() == mine
    assert references.items() <= guids(folder).items()


@pytest.mark.parametrize("release", RELEASES[1:])
def test_a_saved_recording_gives_the_values_that_it_gave(promises, saved):
    folder = saved("recordings")
    for name, was in promises["recordings"].items():
        now = measured_values(run_json("measure", folder / name))
        for key, value in was.items():
            assert now[key] == (pytest.approx(value, rel=0.02) if isinstance(value, float) else value), (name, key)


@pytest.mark.parametrize("release", RELEASES[1:])
@pytest.mark.slow
def test_a_saved_project_makes_the_same_builds_and_the_same_level(saved, monkeypatch):
    monkeypatch.chdir(saved("project"))
    folders = ("output/player", "Game/gym")
    before = [manifest_in(each) for each in folders]
    result = run("build")

    assert result.exit_code == 0 and "--force" not in result.stderr
    for was, now in zip(before, map(manifest_in, folders), strict=True):
        assert is_within(stated(was["profile"]), now["profile"])
        assert outlines_in(was).items() <= outlines_in(now).items()
    (was,), (now,) = before[0]["levels"], manifest_in(folders[0])["levels"]
    assert is_within({key: was[key] for key in ("spawn", "goals", "rooms", "links", "trials")}, now)
    assert [each["id"] for each in was["placements"]] == [each["id"] for each in now["placements"]]
    assert solids(was) == solids(now)


@pytest.mark.parametrize("release", [SECOND])
@pytest.mark.slow
def test_a_copy_of_a_saved_level_stays_whole_through_an_upgrade_and_a_retune(saved):
    copies = manifest_in(saved("plans"))["levels"]
    for arguments in (BUILDS["plans"], BUILDS["plans_retuned"], BUILDS["plans"]):
        said = run(*BUILD, "plans", *arguments).stderr
        manifest = manifest_in("plans")

        assert [solids(copy_after(each, manifest)) for each in copies] == [solids(each) for each in manifest["levels"]]
        assert "plan_course_climb_island_cliff_blocks is now plan_course_climb_island_cliff_block_set" in said
        assert "edited a copy" not in said


@pytest.mark.parametrize("release", [SECOND])
@pytest.mark.slow
def test_an_old_piece_goes_for_good_once_its_files_are_deleted_as_the_build_says(saved):
    saved("plans")
    first, *others = re.findall(r"Then delete (\S+)\.", run(*BUILD, "plans", *BUILDS["plans"]).stderr)
    Path("plans", first).unlink()
    said = run(*BUILD, "plans", *BUILDS["plans"]).stderr

    assert not Path("plans", first).exists() and re.findall(r"Then delete (\S+)\.", said) == others != []


@pytest.mark.slow
@pytest.mark.parametrize("release", [SECOND])
def test_old_pieces_come_back_with_their_level_after_a_build_without_it(saved):
    copies = manifest_in(saved("plans"))["levels"]
    run(*BUILD, "plans", "--format=glb", "--set=gym.stations=steps")
    assert not list(Path("plans/kit").glob("plan_*"))

    run(*BUILD, "plans", *BUILDS["plans"])
    assert [solids(copy_after(each, manifest_in("plans"))) for each in copies] == [solids(each) for each in copies]


@pytest.mark.parametrize("release", [FIRST])
@pytest.mark.parametrize("retune", [(), ("--set", "jump_height=1")])
@pytest.mark.slow
def test_a_size_that_an_upgrade_changes_gets_its_reason_and_the_line_that_holds_it(saved, retune):
    folder = saved("cast")
    manifest = manifest_in(folder)
    for each in manifest["metrics"]:  # As a release would have written them that snapped walls to a finer step.
        each["value"] = {"wall_thickness": 0.21875}.get(each["id"], each["value"])
    (folder / "manifest.json").write_text(json.dumps(manifest), "utf-8")
    warning = run(*BUILD, folder, *BUILDS["cast"], *retune).stderr.partition("This version of gymgen")[2]

    assert re.findall(r"(\w+) goes from", warning) == ["wall_thickness"] and "0.125 x height" in warning
    held = [f"--set=kit.{line}" for line in re.findall(r"^    (\w+ = .*)", warning, re.M)]
    run(*BUILD, folder, *BUILDS["cast"], *held)
    assert {each["id"]: each["value"] for each in manifest_in(folder)["metrics"]}["wall_thickness"] == 0.21875


@pytest.mark.parametrize("name", ["hero", "parkour", "platformer", "fighter", "half-life-2"])
@pytest.mark.slow
def test_a_build_can_be_sent_to_another_process_as_the_first_release_allowed(name, tmp_path):
    build = gymgen.build(gymgen.load_profile(name))

    gymgen.write(build, tmp_path / "here")
    gymgen.write(pickle.loads(pickle.dumps(build)), tmp_path / "there")

    assert (tmp_path / "there/manifest.json").read_bytes() == (tmp_path / "here/manifest.json").read_bytes()
