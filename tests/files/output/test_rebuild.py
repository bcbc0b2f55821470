"""Nothing is lost. Each fault is caused, not imagined."""

import contextlib
import errno
import hashlib
import json
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from support import built, contents, manifest_in, refused, run

import gymgen
from gymgen.files.output import disk

OUT = Path("out")
BUILD = ("build", "--profile", "hero", "--out", "out")
TUNED = ("--set", "jump_height=1.5", "--set", "radius=0.45")


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pristine")
    gymgen.write(built("hero"), folder)
    return folder


@pytest.fixture
def fresh(pristine):
    """`out` holds the hero's build. This is what it holds."""
    shutil.copytree(pristine, OUT)
    return contents(OUT)


def stamps():
    return {path: path.stat().st_mtime_ns for path in OUT.rglob("*")}


def test_unchanged_files_are_not_rewritten(fresh):
    before = stamps()
    run(*BUILD)
    assert stamps() == before

    run(*BUILD, "--set", "jump_height=1.5")
    rewritten = {path.name for path, stamp in stamps().items() if stamp != before[path]}
    assert "block_impossible.glb" in rewritten and "doorway.glb" not in rewritten


@pytest.mark.slow
def test_check_writes_nothing_and_tells_fresh_from_stale(fresh):
    before = stamps()

    assert [run(*BUILD, "--check", *more).exit_code for more in ((), TUNED, ("--format", "glb"))] == [0, 1, 1]
    assert stamps() == before
    assert run("build", "--profile", "hero", "--check").exit_code == 1
    assert not Path("output").exists()
    (OUT / "gym.obj").unlink()
    assert "gym.obj" in run(*BUILD, "--check").stdout


def test_gits_line_ends_are_not_an_edit(fresh):
    for path, data in fresh.items():
        if path.endswith((".obj", ".mtl", ".json", ".html")):
            (OUT / path).write_bytes(data.replace(b"\n", b"\r\n"))

    assert run(*BUILD, "--check").exit_code == 0
    assert "left as it is" not in run(*BUILD, *TUNED).stderr


def test_files_that_are_no_longer_made_are_removed_and_the_users_stay(fresh):
    (OUT / "kit" / "mine.obj").write_bytes(b"mine")
    (OUT / "kit" / "wall.obj").write_bytes(fresh["kit/wall.obj"] + b"# edited")
    result = run(*BUILD, "--format", "glb")

    assert {path for path in contents(OUT) if not path.endswith((".glb", ".json", ".html"))} == {
        "kit/mine.obj",
        "kit/wall.obj",
    }
    assert "wall.obj has been edited" in result.stderr
    assert not (OUT / "textures").exists()


@pytest.mark.parametrize("is_edit", [True, False], ids=["edited", "in-the-way"])
@pytest.mark.slow
def test_the_users_file_is_kept_and_named_until_force(pristine, is_edit):
    if is_edit:
        shutil.copytree(pristine, OUT)
    OUT.mkdir(exist_ok=True)
    (OUT / "gym.obj").write_bytes(b"my work")

    for _ in range(2):
        assert "gym.obj" in run(*BUILD).stderr
    assert (OUT / "gym.obj").read_bytes() == b"my work"
    assert run(*BUILD, "--check").exit_code == 1
    with pytest.warns(UserWarning, match="gym.obj"):
        gymgen.write(built("hero"), OUT)
    run(*BUILD, "--force")
    assert contents(OUT) == contents(pristine)


def test_a_manifest_cannot_get_another_file_removed(fresh, tmp_path):
    victims = ["../outside.obj", str(tmp_path / "absolute.obj"), "notes.txt", "kit/mine.obj", "kit/../../up.obj"]
    manifest = manifest_in(OUT)
    for path in victims:
        data = b"my work" if path == "kit/mine.obj" else b"about gymgen"
        (OUT / path).write_bytes(data)
        manifest["files"].append({"path": path, "sha256": hashlib.sha256(data).hexdigest()})
    (OUT / "manifest.json").write_text(json.dumps(manifest), "utf-8")

    assert run(*BUILD, "--force").exit_code == 0
    assert all((OUT / path).exists() for path in victims)


def test_a_link_does_not_carry_writes_out_of_the_folder():
    OUT.mkdir()
    Path("elsewhere").mkdir()
    with contextlib.suppress(OSError):
        (OUT / "kit").symlink_to(Path("elsewhere").resolve(), target_is_directory=True)
    if not (OUT / "kit").is_symlink():
        pytest.skip("platform: this account may not make links")

    assert "link" in refused(*BUILD, "--force")
    assert not contents("elsewhere")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: text[:500], "damaged"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer gymgen"),
        (lambda text: text.replace('"trials": [', '"trials": [7,'), "trials.0"),
        (lambda text: text.replace('"radius": 0.3', '"radius": -1'), "profile.radius"),
        (lambda text: text.replace('  "grid"', '<<<<<<< HEAD\n  "grid"'), "merge conflict"),
        (lambda text: '{"dependencies": {}}', "not a gymgen manifest"),
        (lambda text: "[" * 100_000, "damaged"),
    ],
    ids=["cut", "newer", "wrong-type", "wrong-value", "conflict", "foreign", "deep"],
)
@pytest.mark.sweep
def test_a_manifest_that_cannot_be_read_stops_the_build_until_force(fresh, change, words):
    (OUT / "manifest.json").write_text(change(fresh["manifest.json"].decode()), "utf-8")
    before = contents(OUT)

    assert words in refused(*BUILD, *TUNED)
    assert words in refused("diff", OUT, OUT)
    assert contents(OUT) == before
    run(*BUILD, "--force")
    assert contents(OUT) == fresh


def gymgen_process(*arguments, before=""):
    code = f"{before}\nfrom gymgen.cli import main\nmain()"
    return subprocess.Popen(
        [sys.executable, "-c", code, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )


def assert_whole(*versions):
    """Every file is one version or another, and never part of one."""
    for path, data in contents(OUT).items():
        assert Path(path).name.startswith(".") or any(data == version.get(path) for version in versions), path


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    gymgen.write(built("hero", jump_height=1.5, radius=0.45), folder)
    return contents(folder)


@pytest.mark.parametrize("renames", [1, 2, 60])
@pytest.mark.slow
def test_a_killed_build_is_repaired_by_the_next(fresh, tuned, renames):
    die = f"""
import itertools, os, sys
renames = itertools.count()
def hook(event, args):
    if event == "os.rename" and ".tmp" in str(args) and next(renames) >= {renames}:
        os._exit(9)
sys.addaudithook(hook)
"""
    with gymgen_process(*BUILD, *TUNED, before=die) as process:
        assert process.wait() == 9

    assert_whole(fresh, tuned)
    assert not run(*BUILD).stderr
    assert contents(OUT) == fresh


def test_a_full_disk_leaves_no_half_written_file(fresh, tuned):
    pytest.importorskip("resource", reason="platform: Windows has no limit on file size to lower")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))"
    with gymgen_process(*BUILD, *TUNED, before=limit) as process:
        assert "disk has room" in process.communicate()[1] and process.returncode == 2

    assert_whole(fresh, tuned)
    run(*BUILD, *TUNED)
    assert contents(OUT) == tuned


@pytest.mark.parametrize("tries_held", [2, 99], ids=["briefly", "throughout"])
@pytest.mark.sweep
def test_a_file_that_an_editor_holds_is_waited_for_then_named(fresh, tuned, monkeypatch, tries_held):
    tries, replace = [], Path.replace

    def as_on_windows(source, target):
        tries.append(target.name)
        if target.name == "doorway.glb" and tries.count(target.name) <= tries_held:
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", as_on_windows)
        patch.setattr(disk, "RETRY_PAUSES_S", (0, 0, 0))
        result = run(*BUILD, *TUNED)

    assert (result.exit_code, "doorway.glb: cannot be written" in result.stderr) == (
        (2, True) if tries_held > 3 else (0, False)
    )
    assert_whole(fresh, tuned)
    assert not run(*BUILD).stderr
    assert contents(OUT) == fresh


def test_read_only_files_get_advice_about_perforce(fresh, tuned):
    for path in fresh:
        (OUT / path).chmod(stat.S_IREAD)
    assert not run(*BUILD).stderr
    result = run(*BUILD, *TUNED)

    assert "read-only" in result.stderr and "Perforce" in result.stderr
    assert (result.exit_code, contents(OUT)) == ((2, fresh) if sys.platform == "win32" else (0, tuned))


@pytest.mark.skipif(sys.platform != "win32", reason="platform: only Windows refuses to replace an open file")
def test_a_file_that_is_really_open_is_named_and_the_next_build_finishes(fresh, tuned):
    with (OUT / "kit" / "doorway.glb").open("rb"):
        assert "close any program" in refused(*BUILD, *TUNED)

    run(*BUILD, *TUNED)
    assert contents(OUT) == tuned


@pytest.mark.slow
def test_two_builds_at_once_leave_one_of_them_whole(pristine, tuned):
    slowly = "import sys, time; sys.addaudithook(lambda event, _: event == 'os.rename' and time.sleep(0.01))"
    processes = [gymgen_process(*BUILD, *more, before=slowly) for more in ((), TUNED)]

    assert not any("left as it is" in process.communicate()[1] or process.returncode for process in processes)
    assert contents(OUT) in (contents(pristine), tuned)


def test_a_one_off_piece_does_not_overwrite_an_edited_one():
    piece = ("piece", "ramp", "--profile", "hero", "--out", "out")
    run(*piece)
    first = contents(OUT)
    (OUT / "ramp.obj").write_bytes(b"my work")

    assert "ramp.obj has been edited" in run(*piece, "--size", "rise=1").stderr
    assert contents(OUT)["ramp.obj"] == b"my work" and contents(OUT)["ramp.glb"] != first["ramp.glb"]
