import base64
import json
from pathlib import Path

import numpy as np
import pytest
import trimesh
from levels import box, gltf, write_glb, write_obj
from support import heights_at

from gymgen import GymgenError
from gymgen.files.meshes import parts
from gymgen.files.meshes.level import read_level
from gymgen.files.meshes.parts import MOST_NODES, MOST_TRIANGLES

CUBE = box((0, 1), (0, 1), (0, 1))


def from_nodes(*nodes):
    return read_level(write_glb("level.glb", *gltf(nodes)))


def volume(level):
    return trimesh.Trimesh(**trimesh.triangles.to_kwargs(level.triangles)).volume


def refusal(path):
    with pytest.raises(GymgenError) as caught:
        read_level(Path(path))
    return str(caught.value)


def test_transforms_nest_and_a_mirrored_node_still_faces_outward():
    child = {"mesh": CUBE, "scale": [-2, 3, 1], "translation": [5, 0, 0]}

    level = from_nodes({"children": [child], "rotation": [0, 0.5**0.5, 0, 0.5**0.5], "translation": [0, 10, 0]})

    assert level.triangles.min(axis=(0, 1)) == pytest.approx([0, 10, -5])
    assert level.triangles.max(axis=(0, 1)) == pytest.approx([1, 13, -3])
    assert volume(level) == pytest.approx(6)


def test_nodes_that_share_a_name_are_all_kept():
    assert volume(from_nodes(*({"name": "Cube", "mesh": CUBE + i} for i in range(3)))) == pytest.approx(3)


@pytest.mark.parametrize(
    "node",
    [{"extras": {"solid": False}}, {"name": "grass-noimp"}, {"name": "Door_Trigger.001"}, {"name": "bush_nocol"}],
    ids=str,
)
def test_what_is_not_solid_is_left_out_with_its_children(node):
    level = from_nodes({"mesh": CUBE}, node | {"mesh": CUBE + 2, "children": [{"mesh": CUBE + 4}]})

    assert volume(level) == pytest.approx(1)


@pytest.mark.parametrize("name", ["UCX_Stairs_00", "Stairs-colonly", "Stairs_collision"])
def test_a_collision_mesh_stands_in_for_its_own_mesh_and_no_other(name):
    nodes = {"Stairs": CUBE, name: 2 * CUBE, "Floor": 3 * CUBE}

    level = from_nodes(*({"name": name, "mesh": mesh} for name, mesh in nodes.items()))

    assert (volume(level), len(level.collision.colliders)) == (pytest.approx(8 + 27), 1)


@pytest.mark.parametrize("name", ["Floor_1_collision", "UCX_Floor_1"])
def test_a_number_in_the_name_of_a_mesh_is_part_of_it(name):
    nodes = {"Floor": CUBE + 9, "Floor_1": CUBE, name: 2 * CUBE}

    assert volume(from_nodes(*({"name": name, "mesh": mesh} for name, mesh in nodes.items()))) == pytest.approx(1 + 8)


def test_a_group_of_colliders_stands_for_the_art_that_lies_where_they_do():
    art = [{"name": "Rock", "mesh": CUBE + 0.5}, {"name": "Fence", "mesh": CUBE + 5}]

    level = from_nodes(*art, {"name": "Collision", "children": [{"mesh": 2 * CUBE}]})

    assert volume(level) == pytest.approx(8 + 1)
    assert [part.name for part in level.collision.covered] == ["Rock"]


def test_a_material_can_be_ignored_without_the_rest_of_its_mesh():
    Path("level.obj").write_text(f"{CLEAN}usemtl Trigger\nv 0 5 0\nf 1 2 4\n", "utf-8")

    assert [len(read_level(Path("level.obj"), ignore).triangles) for ignore in ([], ["trig*"])] == [2, 1]


@pytest.mark.parametrize("flipped", [slice(None), slice(4, 8)], ids=["inside out", "top and bottom"])
def test_a_block_with_flipped_faces_has_a_top(flipped):
    block = CUBE.copy()
    block[flipped] = CUBE[flipped, ::-1]

    tops, _ = heights_at(from_nodes({"mesh": np.concatenate([block, 5 * CUBE + 9])}).triangles, 0.3, 0.6)

    assert 1 in tops


@pytest.mark.parametrize(
    ("name", "is_spawn"),
    [("PlayerStart", True), ("spawn.001", True), ("Red_Spawn", True), ("Enemy_Spawn", False), ("Starter", False)],
)
def test_only_the_players_spawn_is_a_spawn(name, is_spawn):
    assert bool(from_nodes({"mesh": CUBE}, {"name": name}).markers.spawns) == is_spawn


@pytest.mark.parametrize("first", range(8))
def test_a_concave_floor_keeps_its_notch(first):
    outline = [(0, 0), (0, 3), (1, 3), (1, 1), (2, 1), (2, 3), (3, 3), (3, 0)]
    polygon = [(x, 0, z) for x, z in outline[first:] + outline[:first]]

    triangles = read_level(write_obj("level.obj", {"floor": [polygon]})).triangles

    assert [len(heights_at(triangles, x, 2.1)[0]) for x in (0.4, 1.4, 2.4)] == [1, 0, 1]
    assert trimesh.triangles.area(triangles).sum() == pytest.approx(7)


CLEAN = "v 0 0 0\nv 0 0 1.5\nv 2 0 0\nf 1 2 3\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace(".", ",").replace(" ", "\t ").encode(),
        CLEAN.replace("1 2 3", "-3/1/1 -2//1 \\\n-1/1").encode(),
        f"mtllib gone.mtl\nusemtl st\xe9ne\n{CLEAN}l 1 2 # done".encode("cp1252"),
    ],
    ids=["windows", "utf-16", "decimal commas", "relative indices", "missing material"],
)
def test_an_obj_as_tools_save_it_reads_like_a_clean_one(data):
    Path("level.OBJ").write_bytes(data)

    assert read_level(Path("level.OBJ")).triangles.tolist() == [[[0, 0, 0], [0, 0, 1.5], [2, 0, 0]]]


def with_buffer_at(uri):
    document, blob = gltf([{"mesh": CUBE}])
    document["buffers"][0]["uri"] = uri
    Path("level/my data").mkdir(parents=True)
    for each in ("outside.bin", "level/my data/cube.bin"):
        Path(each).write_bytes(blob)
    Path("level/level.gltf").write_text(json.dumps(document), "utf-8")
    return Path("level/level.gltf")


@pytest.mark.parametrize(
    "uri",
    [
        "my%20data/cube.bin",
        "my data\\cube.bin",
        "data:application/octet-stream;base64," + base64.b64encode(gltf([{"mesh": CUBE}])[1]).decode(),
    ],
    ids=["escaped", "backslash", "embedded"],
)
def test_a_buffer_within_the_folder_is_read(uri):
    assert volume(read_level(with_buffer_at(uri))) == pytest.approx(1)


@pytest.mark.parametrize(
    "uri",
    ["../outside.bin", "%2e%2e/outside.bin", "..\\outside.bin", "C:/cube.bin", "https://example.invalid/cube.bin"],
)
def test_a_buffer_anywhere_else_is_refused(uri):
    assert "outside its own folder" in refusal(with_buffer_at(uri))


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("level.blend", b"", ".glb, .gltf, .obj, .fbx"),
        ("level.obj", b"", "no solid triangles"),
        ("level.obj", b"v 0 0 0\nv 0 zero 0\n", "line 2"),
        ("level.obj", b"v 0 0 0\nf 1 2 3\n", "not there"),
        ("level.obj", CLEAN.replace("1.5", "nan").encode(), "not a number"),
        ("level.glb", b"version https://git-lfs", "git lfs pull"),
        ("level.gltf", b'{"extensionsRequired": ["EXT_meshopt_compression"]}', "EXT_meshopt_compression"),
        ("level.gltf", b'{"nodes": [{"children": [0]}], "scenes": [{"nodes": [0]}]}', "loop"),
        ("level.gltf", b"[" * 100_000, "damaged"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_broken_file_is_refused_by_name(name, data, words):
    Path(name).write_bytes(data)

    assert name in refusal(name) and words in refusal(name)


def test_a_damaged_glb_is_read_or_refused_and_never_crashes():
    whole, rng, refused = write_glb("whole.glb", *gltf([{"mesh": CUBE}])).read_bytes(), np.random.default_rng(0), 0
    for at in range(0, len(whole), 3):
        for data in (whole[:at], whole[:at] + rng.choice([b"9", b"-", b'"', b"\xff"]) + whole[at + 1 :]):
            Path("level.glb").write_bytes(data)
            try:
                assert np.isfinite(read_level(Path("level.glb")).triangles).all()
            except GymgenError:
                refused += 1

    assert refused > len(whole) / 3


@pytest.mark.parametrize("extra", [0, 1])
def test_the_hierarchy_may_be_as_deep_as_the_limit_and_no_deeper(extra):
    document, blob = gltf([{"mesh": CUBE}])
    depth = parts.DEEPEST_HIERARCHY + extra
    document["nodes"] += [{"children": [i]} for i in range(depth - 1)]
    path = write_glb("level.glb", document | {"scenes": [{"nodes": [depth - 1]}]}, blob)

    assert "deep" in refusal(path) if extra else len(read_level(path).triangles) == 12


def test_a_small_file_that_repeats_a_mesh_past_the_limit_is_refused():
    document, blob = gltf([{"mesh": np.tile(CUBE, (1000, 1, 1))}])
    count = MOST_TRIANGLES // 12_000 + 1
    document |= {"nodes": [{"mesh": 0}] * count, "scenes": [{"nodes": list(range(count))}]}

    assert "over the limit" in refusal(write_glb("level.glb", document, blob))


def test_a_file_with_too_many_nodes_is_refused_by_that_limit_before_any_node_is_read():
    Path("level.gltf").write_text(json.dumps({"nodes": [0] * (MOST_NODES + 1)}), "utf-8")

    message = refusal("level.gltf")

    assert "nodes" in message and f"limit of {MOST_NODES:,}" in message and "damaged" not in message


@pytest.mark.parametrize("extra", [0, 1])
def test_a_file_may_have_as_many_nodes_as_the_limit_and_no_more(extra, monkeypatch):
    monkeypatch.setattr(parts, "MOST_NODES", 5)
    path = write_glb("level.glb", *gltf([{"mesh": CUBE}] * (5 + extra)))

    assert "over the limit" in refusal(path) if extra else len(read_level(path).triangles) == 60
