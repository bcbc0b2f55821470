"""Saves what a release promises, for test_released.py to hold every later commit to.

    RELEASE_VENV/bin/python tests/release/freeze.py COMMIT

Run it with the Python that has that release installed. What it writes is never edited afterwards.
"""

import json
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

# The arguments of `build` for each saved folder.
BUILDS = {
    "plain": [],
    "gltf": ["--format", "gltf"],
    "cast": ["--with", "kid", "--format", "glb"],
    "kept": ["--keep-kit", "--set", "jump_height=1.5", "--set", "radius=0.35", "--format", "glb"],
    **{engine: ["--engine", engine] for engine in ("unity", "unreal", "godot", "blender")},
}
PIECE = ["piece", "ramp", "--profile", "hero", "--size", "rise=1", "--out", "piece"]
PRESETS = ("hero", "godot", "unreal-third-person", "half-life", "ut2003", "fighter")
INPUTS = {
    "level.obj": "v -9 0 -9\nv -9 0 0\nv 9 0 0\nv 9 0 -9\nv -9 0 3\nv -9 0 9\nv 9 0 9\nv 9 0 3\n"
    "v -9 5 20\nv -9 5 29\nv 9 5 29\nv 9 5 20\nf 1 2 3 4\nf 5 6 7 8\nf 9 10 11 12\n",
    "player.tscn": '[gd_scene format=3]\n[sub_resource type="CapsuleShape3D" id="a"]\nradius = 0.4\n'
    '[node name="Player" type="CharacterBody3D"]\n'
    '[node name="Shape" type="CollisionShape3D" parent="."]\nshape = SubResource("a")\n',
}
JSON_COMMANDS = {
    "metrics": ["metrics", "--profile", "hero", "--with", "kid"],
    "verify": ["verify", "cast"],
    "diff": ["diff", "plain", "kept"],
    "import": ["import", "player.tscn"],
    "audit": ["audit", "level.obj", "--profile", "hero", "--from=0,0,-4", "--to=0,0,6"],
}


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


def write_inputs(folder):
    for name, text in INPUTS.items():
        (folder / name).write_bytes(text.encode())


def _anonymous(entry):
    entry.mtime, entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, 0, "", ""
    return entry


def freeze(home, scratch):
    def gymgen(*arguments):
        command = [sys.executable, "-m", "gymgen", *arguments]
        done = subprocess.run(command, cwd=scratch, capture_output=True, encoding="utf-8")
        assert done.returncode in (0, 1), done.stderr
        return done.stdout

    write_inputs(scratch)
    gymgen("build", "--profile", "hero", "--format", "glb", "--out", "kept")
    for name, arguments in BUILDS.items():
        gymgen("build", "--profile", "hero", "--out", name, *arguments)
    gymgen(*PIECE)
    with tarfile.open(home / "folders.tar.xz", "w:xz", preset=9) as archive:
        for name in (*BUILDS, "piece"):
            archive.add(scratch / name, name, filter=_anonymous)

    for preset in PRESETS:
        gymgen("init", preset, "--from", preset)
        (home / "profiles" / f"{preset}.toml").write_bytes((scratch / "kits" / f"{preset}.toml").read_bytes())
    commands = re.findall(r"^  ([a-z]+)  ", gymgen("--help").partition("Commands:")[2], re.MULTILINE)
    promises = {
        "flags": {command: flags_in(gymgen(command, "--help")) for command in commands},
        "json": {name: sorted(fields_in(json.loads(gymgen(*each, "--json")))) for name, each in JSON_COMMANDS.items()},
        "profiles": {
            path.name: json.loads(gymgen("metrics", "--profile", path, "--json"))["profile"]
            for path in sorted((home / "profiles").iterdir())
        },
    }
    (home / "promises.json").write_bytes(json.dumps(promises, indent=1).encode() + b"\n")
    subprocess.run([sys.executable, home / "script.py"], cwd=scratch, check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        freeze(Path(__file__).resolve().with_name(sys.argv[1]), Path(scratch))
