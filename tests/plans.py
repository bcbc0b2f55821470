"""Plans to test with, and a way of looking at a level that knows nothing of how it was laid out."""

import itertools
import json
import random
import re
import tomllib
from pathlib import Path

import numpy as np
import pytest
import trimesh
from scipy import ndimage
from support import manifest_in, run

DASH = ("--set=dash.speed=25", "--set=dash.time=0.3")  # It gives the shipped tower its gate.


def room(x, z, width=2, length=2, **more):
    return {"at": [x, z], "size": [width, length], **more}


def open_room(x, z, width=2, length=2, **more):
    return room(x, z, width, length, roof=False, walls=False, **more)


def link(start, end, by, **more):
    return {"from": start, "to": end, "by": by, **more}


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + "}"
    return json.dumps(value)


def plan_file(rooms, links=(), pieces=(), name="plan.toml"):
    """The first room is the start, unless another says so."""
    if not any("spawn" in each for each in rooms.values()):
        rooms = rooms | {id: rooms[id] | {"spawn": True} for id in list(rooms)[:1]}
    tables = [(f"[rooms.{id}]", each) for id, each in rooms.items()]
    tables += [*(("[[links]]", each) for each in links), *(("[[pieces]]", each) for each in pieces)]
    lines = (line for head, each in tables for line in (head, *(f"{k} = {_toml(v)}" for k, v in each.items())))
    Path(name).write_text("\n".join(lines) + "\n", "utf-8")
    return name


def build(plan, *options, profile="hero", out="out"):
    """With the least gym, which is quicker."""
    return run(
        "build", "-p", profile, "--set=gym.stations=steps", "--format=glb", "--level", plan, "--out", out, *options
    )


def level_of(plan, *options, **keywords):
    result = build(plan, *options, **keywords)
    assert result.exit_code == 0, result.output
    return manifest_in(keywords.get("out", "out"))["levels"][0]


def follow_fixes(plan, message):
    """Edits a plan's file as each fix of a refusal says, knowing only the words."""
    document = tomllib.loads(Path(plan).read_text("utf-8"))
    rooms = document["rooms"]
    tables = {kind: dict(enumerate(document.get(f"{kind}s", ()), 1)) for kind in ("link", "piece")}
    for problem, fix in re.findall(r"(.*)\n  fix: (.*)", message):
        subject = re.search(r", (link|piece) (\d+)", problem)
        if fix.startswith(("take it out", "remove one of them")):
            del tables[subject[1]][int(subject[2])]
        elif fix == "in this link, take away 'via'":
            del tables["link"][int(subject[2])]["via"]
        elif fix != "the fixes above mend this too":
            for edit in fix.partition("; and build again")[0].split("; and "):
                name, lines = re.fullmatch(r"in (?:this link|\[rooms\.(.*?)\]), write (.*)", edit).groups()
                table = rooms[name] if name else tables["link"][int(subject[2])]
                table |= tomllib.loads(lines.replace(" and ", "\n"))
    return plan_file(rooms, tables["link"].values(), tables["piece"].values(), name=plan)


def mended(plan, *options, **keywords):
    """Follows a plan's fixes, and again if one of them says to. Returns all that the refusals said."""
    said = ""
    while (result := build(plan, "--no-audit", *options, **keywords)).exit_code:
        assert not said or "build again" in said.rpartition("\f")[2], result.stderr
        said += f"\f{result.stderr}"
        follow_fixes(plan, result.stderr)
    return said


def grid_of_rooms(across, along):
    rooms = {f"r{x}_{z}": room(2 * x, 2 * z) for x, z in itertools.product(range(across), range(along))}
    links = [link(f"r{x}_{z}", f"r{x}_{z + 1}", "door") for x in range(across) for z in range(along - 1)]
    return rooms, links + [link(f"r{x}_0", f"r{x + 1}_0", "arch") for x in range(across - 1)]


def _overlap(one, other):
    def spans(each):
        return [*zip(each["at"], each["size"], strict=True), (each["storey"], each["height"])]

    return all(a < b + m and b < a + n for (a, n), (b, m) in zip(spans(one), spans(other), strict=True))


def _beside(rng, parent, size, apart):
    axis, at = rng.randrange(2), [0, 0]
    at[axis] = parent["at"][axis] + rng.choice([parent["size"][axis] + apart, -size[axis] - apart])
    slack = int(2 * (parent["size"][1 - axis] + size[1 - axis] - 2))
    at[1 - axis] = parent["at"][1 - axis] - size[1 - axis] + 1 + rng.randint(0, max(0, slack)) / 2
    return at


def random_plan(seed, *, is_closed, count=9):
    """Each room grows from an earlier one. Few such plans have a mistake, but some do."""
    rng, rooms, links = random.Random(seed), {"r0": room(0, 0, 3, 3, storey=0, height=2)}, []
    kinds = ["door", "door", "arch", "open", "open", "crouch", "window", "corridor", "stairs", "stairs", "climb", None]
    while len(rooms) < count:
        (start, parent), by = rng.choice(list(rooms.items())), rng.choice(kinds + ["jumps"] * 3 * (not is_closed))
        size = [rng.choice([1, 1.5, 2, 2.5, 3, 4]) for _ in range(2)]
        new = room(0, 0, *size, storey=parent["storey"], height=rng.choice([1, 1, 2, 3]), goal=True)
        new["at"] = _beside(
            rng, parent, size, {"corridor": rng.randint(1, 6) / 2, "jumps": rng.randint(7, 14) / 2}.get(by, 0)
        )
        if by in ("stairs", "climb"):
            new["storey"] += 1
            if min(parent["size"]) < 2.5 or (by == "climb" and parent["height"] == 1 and parent.get("roof", True)):
                continue
            if parent["height"] == 1 and parent.get("roof", True):
                new |= {"at": parent["at"], "size": [max(each, 2.5) for each in size]}
        if not is_closed:
            new |= {"roof": rng.random() < 0.5, "walls": rng.random() < 0.6 or by not in ("jumps", "climb", "open")}
        if by is None:
            new["storey"] += rng.randint(-1, 1)
        if not any(_overlap(new, each) for each in rooms.values()):
            tier = {"tier": rng.choice(["comfortable", "challenging"])} if by in ("jumps", "climb") else {}
            links += [link(start, f"r{len(rooms)}", by, **tier)] * bool(by)
            rooms[f"r{len(rooms)}"] = new
    return rooms, links


def boxes_of(level, *, shapes=("box", "hull")):
    """The bounds of each collider, in the level's own space, and the placement that it belongs to."""
    found = []
    for placement in level["placements"]:
        for collider in (each for each in placement["colliders"] if each["shape"] in shapes):
            corners = np.array([collider["min"], collider["max"]])
            for _ in range(placement["yaw"] // 90):
                corners = corners[:, ::-1] * (1, 1, -1)
            found.append((np.sort(corners + placement["at"], axis=0).round(6), placement["id"]))
    return np.array([box for box, _ in found]), np.array([id for _, id in found])


def solids(level):
    return sorted(boxes_of(level)[0].tolist())


def copy_after(level, manifest):
    """A copy of the level as an engine would show it, with the pieces of a later manifest."""
    colliders = {piece["id"]: piece["colliders"] for piece in manifest["pieces"]}
    return {"placements": [each | {"colliders": colliders[each["piece"]]} for each in level["placements"]]}


def overlaps(level):
    boxes, ids = boxes_of(level, shapes=("box",))
    meet = (np.maximum(boxes[:, None, 0], boxes[:, 0]) < np.minimum(boxes[:, None, 1], boxes[:, 1])).all(axis=2)
    return {(ids[i], ids[j]) for i, j in zip(*np.nonzero(meet), strict=True) if ids[i] < ids[j]}


def airs(level):
    """By room, a number for its body of air; and that of the outdoors. Air leaks even where solids meet at an edge."""
    boxes, _ = boxes_of(level)
    planes = [np.unique(boxes[..., axis]) for axis in range(3)]
    is_solid = np.zeros([len(each) + 1 for each in planes], bool)
    for box in boxes:
        is_solid[tuple(slice(*(np.searchsorted(planes[axis], box[:, axis]) + 1)) for axis in range(3))] = True
    numbers, _ = ndimage.label(~is_solid, np.ones((3, 3, 3)))

    def air_of(each):
        inside = numbers[
            tuple(slice(*(np.searchsorted(planes[i], [each["min"][i], each["max"][i]]) + 1)) for i in range(3))
        ]
        return np.bincount(inside[inside > 0]).argmax()

    return {each["id"]: air_of(each) for each in level["rooms"]}, numbers[0, 0, 0]


def drawn_bounds(plan, *options):
    """By placement, as a plain build's GLB has it, for a pack's own copy to be held against."""
    level = level_of(plan, "--no-audit", *options, out="plain")
    scene = trimesh.load(f"plain/levels/{level['id']}.glb")
    points = {placement["id"]: [] for placement in level["placements"]}
    for name in scene.graph.nodes_geometry:
        matrix, mesh = scene.graph[name]
        placement = name if name in points else scene.graph.transforms.parents[name]
        points[placement] += trimesh.transform_points(scene.geometry[mesh].vertices, matrix).tolist()
    return {name: pytest.approx(bounds_of(each), abs=1e-3) for name, each in points.items()}


def bounds_of(points):
    return [*np.min(points, axis=0), *np.max(points, axis=0)]
