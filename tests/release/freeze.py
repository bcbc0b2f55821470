"""Saves what a release promises, for test_released.py to hold every later commit to.

    PYTHONPATH=tests RELEASE_VENV/bin/python tests/release/freeze.py COMMIT

Run it with the Python that has that release installed. The folder called COMMIT must already have `script.py`, and may
have `profiles` and a `project`. Add the commit to `RELEASES`, and what is new in it to the tables below. What this
writes is never edited afterwards.
"""

import json
import math
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from recordings import PLAIN, csv_text, one_after_another, scripted, wander

RELEASES = ("5abf4e8", "854e614")  # The oldest comes first.
ENGINES = ("unity", "unreal", "godot", "blender")
PLANS = ["--level", "castle", "--level", "course", "--no-audit", "--set", "gym.stations=steps"]
# By the release that first had it, the arguments of `build` for each saved folder.
BUILDS = {
    "5abf4e8": {
        "plain": [],
        "gltf": ["--format", "gltf"],
        "cast": ["--with", "kid", "--format", "glb"],
        "kept": ["--keep-kit", "--set", "jump_height=1.5", "--set", "radius=0.35", "--format", "glb"],
        **{engine: ["--engine", engine] for engine in ENGINES},
    },
    "854e614": {
        "map": ["--format", "map", "--set", "gym.stations=steps"],
        "plans": [*PLANS, "--format", "glb"],
        "plans_retuned": [*PLANS, "--format", "glb", "--set", "jump_height=0.8"],
        **{f"plans_{engine}": [*PLANS, "--engine", engine] for engine in ENGINES},
    },
}
JSON_COMMANDS = {
    "5abf4e8": {
        "metrics": ["metrics", "--profile", "hero", "--with", "kid"],
        "verify": ["verify", "cast"],
        "diff": ["diff", "plain", "kept"],
        "import": ["import", "player.tscn"],
        "audit": ["audit", "level.obj", "--profile", "hero", "--from=0,0,-4", "--to=0,0,6"],
    },
    "854e614": {
        "verify_plans": ["verify", "plans"],
        "diff_plans": ["diff", "plans", "plans_retuned"],
        "import_abilities": ["import", "jumper.gd"],
        "measure": ["measure", "recordings/metres.csv"],
        "measure_against": ["measure", "recordings/metres.csv", "--profile", "kid"],
        "measure_in_gym": ["measure", "recordings/hub.csv", "--profile", "hero", "--gym", "plain"],
    },
}
PIECE = ["piece", "ramp", "--profile", "hero", "--size", "rise=1", "--out", "piece"]
PRESETS = ("hero", "godot", "unreal-third-person", "half-life", "ut2003", "fighter", "platformer", "parkour")
INPUTS = {
    "level.obj": "v -9 0 -9\nv -9 0 0\nv 9 0 0\nv 9 0 -9\nv -9 0 3\nv -9 0 9\nv 9 0 9\nv 9 0 3\n"
    "v -9 5 20\nv -9 5 29\nv 9 5 29\nv 9 5 20\nf 1 2 3 4\nf 5 6 7 8\nf 9 10 11 12\n",
    "player.tscn": '[gd_scene format=3]\n[sub_resource type="CapsuleShape3D" id="a"]\nradius = 0.4\n'
    '[node name="Player" type="CharacterBody3D"]\n'
    '[node name="Shape" type="CollisionShape3D" parent="."]\nshape = SubResource("a")\n',
    "jumper.gd": "extends CharacterBody3D\nvar can_double_jump = true\nfunc _physics_process(delta):\n"
    '\tif Input.is_action_just_pressed("jump") and (is_on_floor() or can_double_jump):\n'
    "\t\tvelocity.y = 4.5\n\t\tcan_double_jump = is_on_floor()\n\tmove_and_slide()\n",
}


def promised_by(release, table):
    """The rows of `BUILDS` or `JSON_COMMANDS` that a release has: its own, and those of the releases before it."""
    so_far = RELEASES[: RELEASES.index(release) + 1]
    return {name: arguments for each in so_far for name, arguments in table[each].items()}


def flags_in(help_text):
    return sorted(set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", help_text.partition("Options:")[2])))


def fields_in(value, path=""):
    """The dotted path of every field in a JSON document."""
    if isinstance(value, list):
        return {field for item in value for field in fields_in(item, path)}
    if not isinstance(value, dict):
        return set()
    return {field for key, item in value.items() for field in (f"{path}.{key}", *fields_in(item, f"{path}.{key}"))}


def outlines_in(manifest):
    """What users' scenes rest on: each piece's id, files, bounds and sockets."""
    return {each["id"]: {key: each[key] for key in ("files", "min", "max", "sockets")} for each in manifest["pieces"]}


def measured_values(report):
    return {each["key"]: each["value"] for each in report["values"]}


def write_inputs(folder):
    for name, text in INPUTS.items():
        (folder / name).write_bytes(text.encode())


def _round_the_spawn(_body, seconds):
    speed = PLAIN["run_speed"]
    return (speed * math.cos(3 * seconds), speed * math.sin(3 * seconds)), {"jump": seconds % 2 > 1}


def _write_recordings(folder):
    """Writes one play as Godot's recorder would and in centimetres with Z up, and another in the gym's hub."""
    rows = wander(PLAIN | {"air_jumps": 1}, seconds=90)
    body = ("# gymgen recording of Player", "# shape = capsule", "# height = 1.8", "# radius = 0.3", "# skin = 0.001")
    frame = ("# unit = cm", "# up = z", "# height = 180", "# radius = 30", "# step_height = 45", "# max_slope = 44")
    folder.mkdir()
    (folder / "metres.csv").write_bytes(csv_text(rows, digits=4, preamble=body).encode())
    in_centimetres = rows[:, [0, 1, 3, 2]] * (1, 100, 100, 100)
    (folder / "centimetres.csv").write_bytes(csv_text(in_centimetres, digits=2, preamble=frame).encode())
    in_the_hub = scripted(PLAIN, lambda _x, _z: 0, (0, 0, -1.5), _round_the_spawn, seconds=20)
    (folder / "hub.csv").write_bytes(csv_text(one_after_another([in_the_hub])).encode())


def _anonymous(entry):
    entry.mtime = entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry


def freeze(home, scratch):
    def gymgen(*arguments, folder=scratch):
        command = [sys.executable, "-m", "gymgen", *arguments]
        done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
        assert done.returncode in (0, 1), done.stderr
        return done.stdout

    def gymgen_json(*arguments):
        return json.loads(gymgen(*arguments, "--json"))

    builds = promised_by(home.name, BUILDS)
    write_inputs(scratch)
    _write_recordings(scratch / "recordings")
    gymgen("build", "--profile", "hero", "--format", "glb", "--out", "kept")
    for name, arguments in builds.items():
        gymgen("build", "--profile", "hero", "--out", name, *arguments)
    gymgen(*PIECE)
    gymgen("build", folder=shutil.copytree(home / "project", scratch / "project"))
    with tarfile.open(home / "folders.tar.xz", "w:xz", preset=9) as archive:
        for name in (*builds, "piece", "project", "recordings"):
            archive.add(scratch / name, name, filter=_anonymous)

    for preset in PRESETS:
        gymgen("init", preset, "--from", preset)
        shutil.copy(scratch / "kits" / f"{preset}.toml", home / "profiles")
    commands = re.findall(r"^  ([a-z]+)  ", gymgen("--help").partition("Commands:")[2], re.MULTILINE)
    json_commands = promised_by(home.name, JSON_COMMANDS)
    promises = {
        "flags": {command: flags_in(gymgen(command, "--help")) for command in commands},
        "json": {name: sorted(fields_in(gymgen_json(*arguments))) for name, arguments in json_commands.items()},
        "profiles": {
            path.name: gymgen_json("metrics", "--profile", path)["profile"]
            for path in sorted((home / "profiles").iterdir())
        },
        "recordings": {
            path.name: measured_values(gymgen_json("measure", path))
            for path in sorted((scratch / "recordings").iterdir())
        },
    }
    (home / "promises.json").write_bytes(json.dumps(promises, indent=1).encode() + b"\n")
    subprocess.run([sys.executable, home / "script.py"], cwd=scratch, check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        freeze(Path(__file__).resolve().with_name(sys.argv[1]), Path(scratch))
