"""Characters to test with, and ways of looking at the output that share no code with what wrote it."""

import json
import os
import random
import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import trimesh
from click.testing import CliRunner

import gymgen
from gymgen.cli import main

ROOT = Path(__file__).resolve().parent.parent
TOOLS = Path(os.environ.get("GYMGEN_TOOLS", ROOT / ".tools"))
BARE = Path(__file__).with_name("bare.toml")
SHIPPED = sorted(path.stem for path in (ROOT / "kits").glob("*.toml"))
SEEDS = [f"seed{seed}" for seed in range(6)]


def random_settings(seed, *, abilities=False):
    rng = random.Random(seed)
    height, run = rng.uniform(1, 2.6), rng.uniform(3, 9)
    settings = {
        "height": height,
        "radius": rng.uniform(0.2, min(0.6, height / 2.8)),
        "crouch_height": height * rng.uniform(0.55, 0.8),
        "step_height": rng.choice([0, 1, 1, 1]) * rng.uniform(0.15, min(0.55, height / 3)),
        "max_slope": rng.uniform(35, 60),
        "run_speed": run,
        "sprint_speed": run * rng.uniform(1, 1.6),
        "accel_time": rng.uniform(0, 0.5),
        "jump_height": rng.uniform(0.8, 3),
        "time_to_apex": rng.uniform(0.28, 0.6),
        "fall_gravity_multiplier": rng.uniform(1, 2.2),
        "coyote_time": rng.choice([0, 0.08, 0.15]),
        "tick_rate": rng.choice([50, 60]),
        "integrator": rng.choice(["any", "gravity-first", "midpoint", "move-first"]),
        "grid": ["0.25m", "0.1m", "16uu"][seed % 3],
    }
    if abilities:
        extras = {
            "mantle_reach": 0.8,
            "air_jumps": 1,
            "speed_boost": 1.4,
            "crouch_lift": height / 5,
            "air_speed": run * 0.8,
        }
        settings |= dict(rng.sample(sorted(extras.items()), 2))
        settings |= {"shape": rng.choice(["capsule", "box", "cylinder"]), "air_step": rng.random() < 0.5}
    return settings


def agile_settings(seed):
    """A random character with two of the held jump, dash, glide and wall jump, and perhaps an older ability."""
    rng, settings = random.Random(seed), random_settings(seed)
    run = settings["run_speed"]
    dash = {"speed": run * rng.uniform(2, 4), "time": rng.uniform(0.1, 0.3), "gravity": rng.random() < 0.4}
    extras = {
        "jump_hold_time": rng.uniform(0.05, 0.2),
        "dash": dash | {"air": rng.choice([1, 1, 2])},
        "glide": {"fall_speed": rng.uniform(2, 4)},
        "wall_jump": {"up": rng.uniform(6, 9), "out": run, "same_wall": rng.random() < 0.3},
    }
    older = rng.choice([{}, {"air_jumps": 1}, {"mantle_reach": 0.8}])
    return settings | dict(rng.sample(sorted(extras.items()), 2)) | older


def small_settings(seed):
    """A creature of 15 to 80 cm. Half of them keep the default skin, which is thick for such a body."""
    rng = random.Random(seed)
    height = rng.uniform(0.15, 0.8)
    radius = max(0.025, height * rng.uniform(0.15, 0.45))
    return {
        "height": height,
        "radius": radius,
        **({"skin": radius * rng.uniform(0.02, 0.1)} if seed % 2 else {}),
        "step_height": rng.choice([0, 1, 1]) * height * rng.uniform(0.1, 0.3),
        "max_slope": rng.uniform(35, 55),
        "run_speed": height * rng.uniform(2, 8),
        "jump_height": height * rng.uniform(0.5, 1.5),
        "gravity": rng.uniform(6, 15),
        "coyote_time": rng.choice([0, 0.1]),
        "grid": 0.01 if height < 0.3 else rng.choice([0.05, 0.1]),
    }


def profile(source="bare", **settings):
    """A shipped profile, `bare` or `seedN`."""
    if source.startswith("seed"):
        source, settings = "bare", random_settings(int(source[4:])) | settings
    return gymgen.load_profile(BARE if source == "bare" else source, settings)


@cache
def built(source, **settings):
    return gymgen.build(profile(source, **settings))


def run(*arguments):
    return CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)


def run_json(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def refused(*arguments):
    """The message with which a command refuses its input."""
    result = run(*arguments)
    assert result.exit_code == 2, result.output
    assert "fix: " in result.stderr
    return result.stderr


def manifest_in(folder):
    return json.loads((Path(folder) / "manifest.json").read_text("utf-8"))


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
    }


def solid_mesh(faces):
    corners = np.array([face.points[i] for face in faces for i in face.triangles], float)
    return trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3))


def heights_at(triangles, x, z):
    """Where a vertical line meets the triangles: the heights of those that face up, and of those that face down."""
    a, b, c = triangles.transpose(1, 0, 2)

    def side(p, q):
        return (q[:, 2] - p[:, 2]) * (x - p[:, 0]) - (q[:, 0] - p[:, 0]) * (z - p[:, 2])

    weights = np.stack([side(b, c), side(c, a), side(a, b)], axis=1)
    area = weights.sum(axis=1)
    weights = weights / np.where(np.abs(area) > 1e-9, area, np.nan)[:, None]
    hit, height = (weights > -1e-9).all(axis=1), (weights * triangles[:, :, 1]).sum(axis=1)
    return np.sort(height[hit & (area > 0)]), np.sort(height[hit & (area < 0)])


def placed_triangles(placement, *, collision=False):
    """In fine-grid counts."""
    piece = placement.piece
    faces = piece.collision_faces if collision else piece.faces
    corners = np.array([face.points[i] for face in faces for i in face.triangles], float)
    turn = trimesh.transformations.rotation_matrix(placement.turns * np.pi / 2, (0, 1, 0))[:3, :3].round()
    return (corners @ turn.T + placement.at).reshape(-1, 3, 3)


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def tool(path, what):
    if not (TOOLS / path).exists():
        pytest.skip(f"{what} is not installed in {TOOLS.name}: .ci/run installs it")
    return TOOLS / path
