"""Levels to audit, made of boxes so that the answers are known, and files to keep them in."""

import json
import math
import random
import struct
from pathlib import Path

import numpy as np
from support import profile

import gymgen
from gymgen.character.motion.mover import Mover
from gymgen.files.meshes.level import level_of
from gymgen.files.meshes.parts import Part
from gymgen.files.meshes.places import TypedPlace, TypedPlaces
from gymgen.files.meshes.scene import scene_of_mesh
from gymgen.proof.audit.audit import audit_of

SURE = {"comfortable", "challenging"}
QUADS = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
TRIANGLES = QUADS[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def box(xs, ys, zs):
    return np.array([(x, y, z) for x in xs for y in ys for z in zs], float)[TRIANGLES]


def floor(xs, top=0, zs=(-3, 3)):
    return box(xs, (-12, top), zs)


def slab(xs, top=0, zs=(-2, 2)):
    return box(xs, (top - 0.5, top), zs)


def ramp(xs, ys, zs=(-2, 2)):
    """A slab whose top goes from the first of `xs` and `ys` to the second."""
    x0, x1 = xs
    y0, y1 = ys
    return box((0, 1), (-0.5, 0), zs) @ [(x1 - x0, y1 - y0, 0), (0, 1, 0), (0, 0, 1)] + (x0, y0, 0)


def walls_round(xs, ys, zs):
    """Four walls, just outside the rectangle."""
    wide = (xs[0] - 0.5, xs[1] + 0.5)
    ends = [box((x, x + 0.5), ys, zs) for x in (xs[0] - 0.5, xs[1])]
    return np.concatenate([*ends, *(box(wide, ys, (z, z + 0.5)) for z in (zs[0] - 0.5, zs[1]))])


def turn(seed):
    """A function that moves points to a random heading and place."""
    rng = random.Random(seed)
    angle, offset = rng.uniform(0, math.tau), [rng.uniform(-80, 80) for _ in range(3)]
    cos, sin = math.cos(angle), math.sin(angle)
    return lambda points: np.asarray(points, float) @ [(cos, 0, -sin), (0, 1, 0), (sin, 0, cos)] + offset


def audited(parts, profile, start=None, *goals, against=None, place=np.asarray):
    """`parts` are arrays of triangles: a list of them, or a dict by name."""
    named = parts.items() if isinstance(parts, dict) else (("", each) for each in parts)
    level = level_of(Path("level"), [Part((name,), {"": place(each)}, np.zeros(3)) for name, each in named])
    typed = TypedPlaces(
        start=None if start is None else TypedPlace("start", place(np.array(start, float))),
        goals=[TypedPlace(f"goal {i}", place(np.array(goal, float))) for i, goal in enumerate(goals)],
    )
    scene = scene_of_mesh(level, typed, where="level", profile=profile)
    return audit_of(scene, [Mover(each) for each in (profile, against) if each])


def _room(rng):
    """12 m square and roofed, with a door in two of its walls, a pit, a gallery with stairs, and clutter."""
    pit, gallery = rng.uniform(1.5, 5), rng.uniform(1, 2.4)
    yield from (box(xs, (-4, 0), (0, 12)) for xs in ((0, 3), (3 + pit, 12)))
    yield from (box((3, 3 + pit), (-4, top), zs) for top, zs in ((0, (0, 2.5)), (-3, (2.5, 9)), (0, (9, 12))))
    yield box((0, 12), (6, 6.3), (0, 12))
    for along, ys in (((0, 0.8), (0, 6)), ((0.8, 2.4), (2.5, 6)), ((2.4, 12), (0, 6))):
        yield from (box(along, ys, (0, 0.4)), box((0, 0.4), ys, along))
    yield box((8, 12), (gallery - 0.2, gallery), (8.5, 12))
    yield from (box((10.5, 12), (0, gallery * (1 - i / 12)), (8.2 - 0.3 * i, 8.5 - 0.3 * i)) for i in range(12))
    for _ in range(9):
        x, z, size = rng.choice([rng.uniform(0.8, 2), rng.uniform(8.2, 9.5)]), rng.uniform(3, 11), rng.uniform(0.3, 1)
        yield box((x, x + size), (0, size * rng.uniform(0.5, 1.5)), (z, z + size))


def dungeon(columns, rows, seed=0):
    """About 400 triangles to a room."""
    rng = random.Random(seed)
    return [part + np.array((12 * i, 0, 12 * j)) for i in range(columns) for j in range(rows) for part in _room(rng)]


def hills(width_m):
    """Rolling ground, of about 25 degrees at its steepest, with a vertex every 2 m."""
    x, z = np.meshgrid(*[np.arange(-width_m / 2, width_m / 2 + 1, 2)] * 2, indexing="ij")
    y = 4 * np.sin(x / 19) * np.cos(z / 27) + np.sin(x / 6 + 1) * np.sin(z / 8) + 0.2 * np.sin(x / 1.9 + z / 2.3) - 2
    points = np.stack([x, y, z], axis=-1)
    quads = np.stack([points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]], axis=2).reshape(-1, 4, 3)
    return quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3)


def terrain(width_m):
    """Hills, with a rock or a hut to every 400 square metres."""
    rng, ground = random.Random(0), hills(width_m)
    spots = [(rng.choice(ground)[0], rng.choice([1, 1, 2, 5])) for _ in range(width_m**2 // 400)]
    return [ground, *(box((0, size), (-1, size * rng.uniform(0.5, 1.2)), (0, size)) + at for at, size in spots)]


def write_obj(name, objects):
    """`objects` maps each name to its polygons."""
    lines, count = [], 0
    for label, polygons in objects.items():
        lines.append(f"o {label}")
        for polygon in polygons:
            lines += ("v {:.5f} {:.5f} {:.5f}".format(*point) for point in polygon)
            lines.append("f " + " ".join(str(count + 1 + i) for i in range(len(polygon))))
            count += len(polygon)
    Path(name).write_text("\n".join(lines) + "\n", "utf-8")
    return Path(name)


def gltf(nodes):
    """The document and its buffer. A node is as in glTF, but `mesh` is its triangles and `children` are nodes."""
    document = {"asset": {"version": "2.0"}, "nodes": [], "meshes": [], "accessors": [], "bufferViews": []}
    blob = bytearray()

    def added(node):
        node = node | {"children": [added(child) for child in node.get("children", ())]}
        if "mesh" in node:
            points, index = np.asarray(node["mesh"], "<f4").reshape(-1, 3), len(document["meshes"])
            document["bufferViews"].append({"buffer": 0, "byteOffset": len(blob), "byteLength": points.nbytes})
            document["accessors"].append(
                {"bufferView": index, "componentType": 5126, "count": len(points), "type": "VEC3"}
            )
            document["meshes"].append({"primitives": [{"attributes": {"POSITION": index}}]})
            node["mesh"] = index
            blob.extend(points.tobytes())
        document["nodes"].append(node)
        return len(document["nodes"]) - 1

    scenes = [{"nodes": [added(node) for node in nodes]}]
    return document | {"scenes": scenes, "buffers": [{"byteLength": len(blob)}]}, bytes(blob)


def write_glb(name, document, blob):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(blob), b"BIN\0") + blob
    Path(name).write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
    return Path(name)


def level_file(things, place=np.asarray):
    """Writes a GLB with a node for each name. A thing is the node's triangles, or a point for an empty."""

    def node(name, thing):
        placed = place(np.array(thing, float))
        return {"name": name, "translation": placed.tolist()} if placed.ndim == 1 else {"name": name, "mesh": placed}

    return write_glb("level.glb", *gltf([node(name, thing) for name, thing in things.items()]))


def reported(things, character=None, *, place=np.asarray, **options):
    """What `gymgen.audit` says of such a file, for the hero unless a character is given."""
    return gymgen.audit(level_file(things, place), character or profile("hero"), **options)


def tiers_of(report):
    return [goal.tier for goal in report.goals]


def findings_of(report, kind):
    return [finding for finding in report.findings if finding.kind == kind]
