"""Hand-written `.gymscene` files and Quake maps. Each thing is a box, given by its two ends along each axis."""

import json
import re
from pathlib import Path

import numpy as np
from support import ROOT, profile

import gymgen
from gymgen.files.meshes.parts import LevelFile
from gymgen.files.meshes.readers.table import contents_of

UNMOVED = [1, 0, 0, 0, 1, 0, 0, 0, 1]
ACROSS = (-1.5, 1.5)


def block(name, xs, ys, zs=ACROSS, *, path=(), script=None, **fields):
    """An object with one box. `path` has its offsets from where it is saved, and `script` is a text."""
    middle = np.mean([xs, ys, zs], axis=1).tolist()
    axes = np.diag(np.ptp([xs, ys, zs], axis=1)).ravel().tolist()
    moves = [[*UNMOVED, *offset] for offset in path]
    colliders = [{"shape": 0, "matrix": [*axes, *middle]}]
    return {"name": name, "at": middle, "colliders": colliders, "moves": moves, "script": script, **fields}


def ground(name, xs, top=0, zs=ACROSS, **fields):
    return block(name, xs, (top - 0.5, top), zs, **fields)


def volume(name, xs, ys, zs=ACROSS, **fields):
    return block(name, xs, ys, zs, body="trigger", **fields)


def marker(name, *at, **fields):
    return {"name": name, "at": list(at), **fields}


def tunnel(xs, height=3):
    """A sealed room, as wide as `ACROSS`."""
    outer = (xs[0] - 0.5, xs[1] + 0.5)
    ends = [block("End", (x, x + 0.5), (0, height)) for x in (outer[0], xs[1])]
    sides = [block("Side", outer, (0, height), (z, z + 0.5)) for z in (-2, 1.5)]
    return [ground("Floor", outer, zs=(-2, 2)), ground("Roof", outer, height + 0.5, (-2, 2)), *ends, *sides]


def scene_file(objects, name="level.gymscene", **fields):
    scripts = [each["script"] for each in objects if each.get("script") is not None]
    numbered = [
        each | {"scripts": [scripts.index(each["script"])]} if each.get("script") is not None else each
        for each in objects
    ]
    document = {"gymscene": 1, "shapes": [{"type": "box"}], "scripts": scripts, "objects": numbered, **fields}
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(json.dumps(document), "utf-8")
    return Path(name)


def scene_report(objects, **options):
    """The hero surely jumps 5.8 m and climbs 1.1 m, and never jumps 7.7 m or climbs 2 m."""
    return gymgen.audit(scene_file(objects), profile("hero"), **options)


def tier_of(objects, **options):
    (goal,) = scene_report(objects, **options).goals
    return goal.tier


def shapes_in(path, **options):
    """By name, each part of a file that has triangles, in the file's own axes."""
    return {part.name: part for part in contents_of(LevelFile(Path(path), **options)).parts if len(part.triangles)}


def volume_of(triangles):
    """It is negative if they face inward."""
    return np.linalg.det(triangles - triangles.mean(axis=(0, 1))).sum() / 6


def example_in_docs(language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / "scenes.md").read_text("utf-8"), re.DOTALL)[1]


def side(points, texture="rock", placing="0 0 0 1 1"):
    return " ".join("( {} {} {} )".format(*point) for point in points) + f" {texture} {placing}"


def brush(xs, ys, zs, texture="rock", placing="0 0 0 1 1"):
    """Its sides are written as TrenchBroom writes them, with Z up."""
    low, high = np.transpose([xs, ys, zs])
    x, y, z = np.eye(3, dtype=int)
    planes = [(low, y, z), (low, z, x), (low, x, y), (high, y, x), (high, x, z), (high, z, y)]
    sides = (side([corner, corner + first, corner + second], texture, placing) for corner, first, second in planes)
    return "{\n" + "\n".join(sides) + "\n}"


def entity(classname, *brushes, **keys):
    pairs = (f'"{key}" "{value}"' for key, value in {"classname": classname, **keys}.items())
    return "\n".join(["{", *pairs, *brushes, "}\n"])


def map_file(*entities):
    Path("level.map").write_text("// Game: Quake\n" + "".join(entities), "utf-8")
    return Path("level.map")
