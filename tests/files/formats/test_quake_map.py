"""`.map` files, read by a parser of the test's own, and compiled by ericw-tools."""

import itertools
import re
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from plans import DASH, build
from scipy.spatial import ConvexHull
from support import contents, manifest_in, run, tool

SCALES = {"quake": 1 / 0.01905, "hero": 32, "kid": 32}


def entities(path):
    """Each entity's keys, with its brushes as (texture, normals, distances)."""
    found, depth = [], 0
    for line in Path(path).read_text("ascii").splitlines():
        depth += (line == "{") - (line == "}")
        if line == "{":
            found.append({"brushes": []}) if depth == 1 else found[-1]["brushes"].append([])
        elif pair := re.fullmatch(r'"([^"]*)" "([^"]*)"', line):
            found[-1][pair[1]] = pair[2]
        elif line.startswith("("):
            words = line.replace("(", "").replace(")", "").split()
            a, b, c = np.array(words[:9], float).reshape(3, 3)
            normal = np.cross(a - b, c - b) / np.linalg.norm(np.cross(a - b, c - b))
            found[-1]["brushes"][-1].append((words[9], normal, normal @ a))
        else:
            assert line in ("}", "// Game: Quake", "// Format: Standard")
    return found


def corners(brush):
    _, normals, distances = map(np.array, zip(*brush, strict=True))
    triples = np.array(list(itertools.combinations(range(len(brush)), 3)))
    triples = triples[np.abs(np.linalg.det(normals[triples])) > 1e-6]
    points = np.linalg.solve(normals[triples], distances[triples][..., None])[..., 0]
    return points[(points @ normals.T <= distances + 1e-3).all(axis=1)]


def volume_m3(collider):
    if collider["shape"] == "box":
        return np.prod(np.subtract(collider["max"], collider["min"]))
    return ConvexHull(np.reshape(collider["points"], (-1, 3))).volume


def qbsp(path):
    runner = tool("forky/tree/usr/bin/ewtools-qbsp", "ericw-tools").parents[3] / "run"
    done = subprocess.run([runner, "usr/bin/ewtools-qbsp", "-bsp2", path], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    return done.stdout


@pytest.mark.parametrize(("source", "scale"), SCALES.items())
@pytest.mark.slow
def test_each_collider_of_each_piece_is_a_brush_of_its_size_with_z_up(source, scale):
    run("build", "--profile", source, "--format", "map", "--out", "out")

    for piece in manifest_in("out")["pieces"]:
        world, *seen = entities(f"out/kit/{piece['id']}.map")
        volumes = [ConvexHull(corners(brush)).volume / scale**3 for brush in world["brushes"]]
        points = np.concatenate([corners(brush) for entity in (world, *seen) for brush in entity["brushes"]])

        assert sorted(volumes) == pytest.approx(sorted(map(volume_m3, piece["colliders"])), rel=1e-3), piece["id"]
        assert points.max(axis=0)[[1, 2, 0]] / scale == pytest.approx(piece["max"], abs=1e-3), piece["id"]


def test_a_base_2_grid_gives_whole_units():
    run("build", "--profile", "quake", "--format", "map", "--out", "out")
    square = [piece["id"] for piece in manifest_in("out")["pieces"] if not piece["curved"]]

    assert len(square) > 40
    assert [id for id in square if re.search(r"\d\.\d", Path(f"out/kit/{id}.map").read_text("ascii"))] == []


def test_stairs_are_seen_as_steps_and_walked_as_a_clip_ramp():
    run("piece", "stairs_straight", "--profile", "hero", "--format", "map", "--out", "out")
    world, steps = entities("out/stairs_straight.map")

    assert {texture for brush in world["brushes"] for texture, *_ in brush} == {"clip"}
    assert steps["classname"] == "func_detail_illusionary" and len(steps["brushes"]) > 10


@pytest.mark.slow
def test_the_gym_is_grouped_labelled_and_textured_whatever_the_names():
    Path("p.toml").write_text("extends = 'hero'\nname = 'a\" }'\n[[moves]]\nname = 'é\" {'\nspeed = 12", "utf-8")
    run("build", "--profile", "p.toml", "--format", "map", "--out", "out")
    gym, manifest, wad = entities("out/gym.map"), manifest_in("out"), contents("out")["textures/map_textures.wad"]
    _, count, start = struct.unpack_from("<4sii", wad)
    packed = {wad[start + 32 * i + 16 :][:16].rstrip(b"\0").decode() for i in range(count)}
    used = {texture for entity in gym for brush in entity["brushes"] for texture, *_ in brush}
    messages = [entity["message"] for entity in gym if entity["classname"] == "trigger_multiple"]

    assert [each["_tb_name"] for each in gym if "_tb_name" in each][1:] == [each["id"] for each in manifest["stations"]]
    assert all(trial["tier"].upper() in text for trial, text in zip(manifest["trials"], messages, strict=True))
    assert {"map_comfortable", "map_impossible"} <= used <= packed
    assert all(Path(f"out/textures/{name}.png").is_file() for name in used if name.startswith("map_"))


@pytest.mark.parametrize("command", [("build",), ("piece", "doorway")], ids=["build", "piece"])
@pytest.mark.slow
def test_the_first_map_in_a_folder_comes_with_a_note_that_trenchbroom_needs_quakes_palette(command):
    results = [run(*command, "--profile", "hero", "--format", each, "--out", "out") for each in ("glb", "map", "map")]

    assert ["Quake's palette" in each.stderr for each in results] == [False, True, False]


@pytest.mark.slow
def test_leaving_the_format_out_removes_its_files():
    run("build", "--profile", "hero", "--format", "map", "--out", "out")
    run("build", "--profile", "hero", "--format", "glb", "--out", "out")

    assert [path for path in contents("out") if "map" in path] == []


@pytest.mark.parametrize("source", ["quake", "hero"])
@pytest.mark.slow
def test_the_gym_compiles_sealed_and_leaks_without_its_sky(source, tmp_path):
    run("build", "--profile", source, "--format", "map", "--out", "out")
    text = Path("out/gym.map").read_text("ascii")
    Path("out/open.map").write_text(re.sub(r"{\n(\(.*sky_gym.*\n)+}\n", "", text), "ascii")
    log = qbsp(tmp_path / "out/gym.map")
    qbsp(tmp_path / "out/open.map")

    assert "WARNING" not in log, log
    assert Path("out/gym.prt").exists() and not Path("out/gym.pts").exists()
    assert Path("out/open.pts").exists()


@pytest.mark.parametrize("id", ["doorway", "arch", "stairs_u", "stairs_spiral", "ramp", "mannequin"])
@pytest.mark.sweep
def test_a_piece_compiles(id, tmp_path):
    run("piece", id, "--profile", "hero", "--format", "map", "--out", "out")
    qbsp(tmp_path / f"out/{id}.map")

    assert Path(f"out/{id}.bsp").exists()


@pytest.mark.parametrize("plan", ["tower", "arena"])
@pytest.mark.slow
def test_a_shipped_plan_compiles_sealed(plan, tmp_path):
    build(plan, "--no-audit", "--format=map", *DASH)
    log = qbsp(tmp_path / "out" / "levels" / f"{plan}.map")

    assert "WARNING" not in log and "leak" not in log.lower(), log
