"""What users wrote and saved with each release still works. Each folder here was made by freeze.py."""

import json
import pickle
import re
import runpy
import shutil
import tarfile
from pathlib import Path

import jsonschema
import pytest
from release.freeze import BUILDS, JSON_COMMANDS, PIECE, fields_in, flags_in, outlines_in, write_inputs
from support import manifest_in, run, run_json

import gymgen

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/promises.json"))
BUILD = ("build", "--profile", "hero", "--out")


@pytest.fixture(scope="module", params=RELEASES, ids=lambda home: home.name)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def promises(release):
    return json.loads((release / "promises.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def unpacked(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp(release.name)
    with tarfile.open(release / "folders.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture
def saved(unpacked):
    """Copies one of the release's folders to here, and returns its path."""
    return lambda name: shutil.copytree(unpacked / name, Path(name))


def test_every_command_has_its_flags(promises):
    for command, flags in promises["flags"].items():
        assert set(flags) <= set(flags_in(run(command, "--help").stdout)), command


@pytest.mark.parametrize("command", JSON_COMMANDS)
def test_every_json_field_is_there(promises, saved, command):
    arguments = JSON_COMMANDS[command]
    if command == "verify":
        pytest.importorskip("rapier3d", reason="Rapier has no build for this platform")
    if command == "import":
        pytest.importorskip("tree_sitter_gdscript", reason="GDScript's parser has no build for this platform")
    write_inputs(Path())
    for name in set(arguments) & set(BUILDS):
        saved(name)

    assert set(promises["json"][command]) <= fields_in(run_json(*arguments))


@pytest.mark.filterwarnings("ignore:.*does not step up")
def test_a_script_on_the_api_runs(release):
    runpy.run_path(str(release / "script.py"))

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
        assert is_within(stated(was), run_json("metrics", "--profile", release / "profiles" / name)["profile"]), name


def guids(folder):
    return {path: re.search(r"guid: \w+", path.read_text("utf-8"))[0] for path in folder.rglob("*.meta")}


@pytest.mark.parametrize("name", BUILDS)
def test_a_saved_folder_is_rebuilt_with_nothing_lost_or_moved(saved, name):
    folder = saved(name)
    was, references = manifest_in(folder), guids(folder)
    result = run(*BUILD, folder, *BUILDS[name])
    now = manifest_in(folder)

    assert result.exit_code == 0 and "--force" not in result.stderr
    assert fields_in(was) <= fields_in(now)
    assert outlines_in(was).items() <= outlines_in(now).items()
    assert [each["path"] for each in was["files"] if not (folder / each["path"]).is_file()] == []
    assert references.items() <= guids(folder).items()
    assert {each["id"] for each in was["materials"]} <= {each["id"] for each in now["materials"]}
    assert run(*BUILD, folder, *BUILDS[name], "--check").exit_code == 0


@pytest.mark.parametrize("name", ["plain", "cast", "kept"])
def test_a_saved_kit_is_kept(saved, name):
    folder = saved(name)
    was = {id: each for id, each in outlines_in(manifest_in(folder)).items() if "mannequin" not in id}
    formats = () if name == "plain" else ("--format", "glb")
    run(*BUILD, folder, *formats, "--keep-kit", "--set", "radius=0.45", "--set", "jump_height=2")

    assert was.items() <= outlines_in(manifest_in(folder)).items()


def test_a_saved_piece_is_written_again_in_silence(saved):
    saved("piece")

    assert run(*PIECE).stderr == ""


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


@pytest.mark.parametrize("name", ["hero", "parkour", "platformer", "fighter", "half-life-2"])
def test_a_build_can_be_sent_to_another_process_as_the_first_release_allowed(name, tmp_path):
    build = gymgen.build(gymgen.load_profile(name))

    gymgen.write(build, tmp_path / "here")
    gymgen.write(pickle.loads(pickle.dumps(build)), tmp_path / "there")

    assert (tmp_path / "there/manifest.json").read_bytes() == (tmp_path / "here/manifest.json").read_bytes()
