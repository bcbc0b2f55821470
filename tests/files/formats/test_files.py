import hashlib
import io
import json
import os
import subprocess
import sys

import jsonschema
import numpy as np
import pygltflib
import pytest
import shapely
import trimesh
from PIL import Image
from support import built, contents, manifest_in, run

import gymgen
from gymgen.files.formats.scene import Mesher
from gymgen.files.manifest.schema import schema_text
from gymgen.world.geometry.materials import MATERIALS


def test_the_manifest_fits_its_schema_and_lists_every_file(hero_folder):
    manifest, files = manifest_in(hero_folder), contents(hero_folder)
    del files["manifest.json"]

    jsonschema.validate(manifest, json.loads(files["manifest.schema.json"]))
    assert {each["path"]: each["sha256"] for each in manifest["files"]} == {
        path: hashlib.sha256(data).hexdigest() for path, data in files.items()
    }
    assert "[[" not in json.dumps(manifest), "Unity cannot read a list directly inside a list"


def test_the_shipped_schema_is_the_readers_own(hero_folder):
    shipped = json.loads((hero_folder / "manifest.schema.json").read_text("utf-8"))

    assert shipped == json.loads(schema_text()), "regenerate it: see docs/development.md"


def test_every_field_of_the_schema_is_described():
    schema = json.loads(schema_text())
    tables = {"Manifest": schema, **schema["$defs"]}
    fields = {f"{name}.{key}": field for name, table in tables.items() for key, field in table["properties"].items()}

    assert {"Manifest.trials", "Piece.sockets", "Profile.gravity", "Kit.module"} <= fields.keys()
    assert [name for name, field in fields.items() if not field.get("description")] == []


@pytest.mark.parametrize("stem", ["gym", "kit/doorway", "kit/stairs_spiral"])
def test_every_format_holds_the_same_geometry(hero_folder, stem):
    glb, text, obj = (trimesh.load_scene(hero_folder / f"{stem}.{each}").to_mesh() for each in ("glb", "gltf", "obj"))

    for other in (text, obj):
        assert other.bounds == pytest.approx(glb.bounds, abs=1e-4)
        assert (len(other.faces), other.area) == (len(glb.faces), pytest.approx(glb.area, rel=1e-5))


def test_each_mesh_node_is_named_marked_and_unscaled(hero_folder):
    nodes = pygltflib.GLTF2().load(hero_folder / "gym.glb").nodes
    solid = {node.name: node.extras["solid"] for node in nodes if node.mesh is not None}
    collision = pygltflib.GLTF2().load(hero_folder / "gym_collision.glb").nodes

    assert len({node.name for node in nodes}) == len(nodes)
    assert not any(node.scale or node.matrix for node in nodes)
    assert not any(solid[name] for name in ("hub_labels", "jump_arc", "hub_mannequin"))
    assert {node.name for node in collision} == {name for name, is_solid in solid.items() if is_solid} | {"spawn"}


def test_a_mesh_is_the_same_whatever_it_is_made_with():
    build = built("parkour")
    together = Mesher(build.metrics)
    together.prepare(build.kit.values())

    for piece in build.kit.values():
        alone = Mesher(build.metrics).mesh(piece)
        for name in ("positions", "normals", "triangles", "uv", "lightmap_uv"):
            assert np.array_equal(getattr(together.mesh(piece), name), getattr(alone, name)), (piece.id, name)


def test_uvs_are_in_metres_and_lightmap_charts_do_not_overlap():
    build = built("hero")
    for piece in build.kit.values():
        mesh = Mesher(build.metrics).mesh(piece)
        sides, uv_sides = (np.diff(each[mesh.triangles], axis=1) for each in (mesh.positions, mesh.uv))
        facing = np.cross(sides[:, 0], sides[:, 1])
        charts = shapely.polygons(mesh.lightmap_uv[mesh.triangles])

        assert np.linalg.norm(uv_sides, axis=2) == pytest.approx(np.linalg.norm(sides, axis=2), abs=1e-6), piece.id
        assert mesh.normals[mesh.triangles[:, 0]] == pytest.approx(
            facing / np.linalg.norm(facing, axis=1)[:, None], abs=1e-5
        )
        assert 0 < mesh.lightmap_uv.min() < mesh.lightmap_uv.max() < 1, piece.id
        assert shapely.union_all(charts).area == pytest.approx(shapely.area(charts).sum()), piece.id


@pytest.mark.parametrize("suffix", ["glb", "obj"])
def test_v_runs_up_a_wall(hero_folder, suffix):
    mesh = trimesh.load_mesh(hero_folder / "kit" / f"wall.{suffix}", process=False)
    upright = mesh.faces[np.abs(mesh.face_normals[:, 1]) < 0.5].ravel()

    assert mesh.visual.uv[upright, 1] == pytest.approx(mesh.vertices[upright, 1], abs=1e-5)


def test_the_textures_lines_are_evenly_spaced_across_its_seam(hero_folder):
    image = Image.open(io.BytesIO((hero_folder / "textures" / "gym_floor.png").read_bytes())).convert("L")
    row = np.tile(np.asarray(image, float)[20], 3)
    dark = np.flatnonzero(row < 0.9 * row.max())
    centres = [line.mean() + 0.5 for line in np.split(dark, np.flatnonzero(np.diff(dark) > 1) + 1)][1:-1]

    assert np.array(centres) / image.width == pytest.approx(np.arange(1, 12) / 4)


def test_tiers_differ_to_colour_blind_eyes():
    # Vienot, Brettel and Mollon's projections for protanopia and deuteranopia, in linear RGB.
    eyes = [
        [[0.112, 0.888, 0], [0.112, 0.888, 0], [0.004, -0.004, 1]],
        [[0.293, 0.707, 0], [0.293, 0.707, 0], [-0.022, 0.022, 1]],
    ]
    colours = (
        np.array([MATERIALS[tier].srgb for tier in ("comfortable", "challenging", "uncertain", "impossible")]) / 255
    ) ** 2.2
    for eye in eyes:
        seen = np.clip(colours @ np.transpose(eye), 0, 1) ** (1 / 2.2)
        assert np.linalg.norm(seen[:, None] - seen, axis=2)[np.triu_indices(4, 1)].min() > 0.2


@pytest.mark.slow
def test_equal_input_gives_equal_bytes(tmp_path):
    for seed in "12":
        command = [sys.executable, "-m", "gymgen", "build", "--profile", "hero", "--with", "kid", "--out", seed]
        subprocess.run(command, check=True, capture_output=True, env=os.environ | {"PYTHONHASHSEED": seed})

    assert contents(tmp_path / "1") == contents(tmp_path / "2")


def test_a_name_stays_text_and_stays_in_the_output_folder(tmp_path):
    run("build", "--profile", "hero", "--set", "name=../x\nmtllib evil.mtl")
    (folder,) = (tmp_path / "output").iterdir()

    assert (folder / "gym.obj").read_text("ascii").count("mtllib") == 1
    assert manifest_in(folder)["profile"]["name"] == "../x mtllib evil.mtl"


def test_the_manifest_is_ascii_whatever_the_name(tmp_path):
    gymgen.write(built("hero", name="Zo\xeb \u52c7\u8005"), tmp_path / "out")
    text = (tmp_path / "out/manifest.json").read_bytes().decode("ascii")

    assert json.loads(text)["profile"]["name"] == "Zo\xeb \u52c7\u8005"
