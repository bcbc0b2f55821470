"""The parts of glTF that exporters use beyond plain triangles. Each is checked by a volume or an area."""

import math

import numpy as np
import pytest
import trimesh
from levels import box, gltf, write_glb
from support import heights_at

from gymgen import GymgenError
from gymgen.files.meshes.level import read_level

CUBE = box((0, 1), (0, 1), (0, 1))
COMPONENTS = {"<f4": 5126, "<u2": 5123, "<i2": 5122}


class File:
    """A GLB of one node, to be changed."""

    def __init__(self, points=CUBE):
        self.document, self.blob = gltf([{"mesh": points}])
        self.node, self.primitive = self.document["nodes"][0], self.document["meshes"][0]["primitives"][0]

    def view(self, data):
        self.document["bufferViews"].append({"buffer": 0, "byteOffset": len(self.blob), "byteLength": len(data)})
        self.blob += data + bytes(-len(data) % 4)
        return len(self.document["bufferViews"]) - 1

    def accessor(self, rows, kind="<f4", **more):
        rows = np.asarray(rows, kind)
        sizes = {"componentType": COMPONENTS[kind], "count": len(rows), "type": f"VEC{rows.shape[1]}"}
        self.document["accessors"].append({"bufferView": self.view(rows.tobytes())} | sizes | more)
        return len(self.document["accessors"]) - 1

    def mesh(self, *required):
        level = read_level(write_glb("level.glb", self.document | {"extensionsRequired": required}, self.blob))
        return trimesh.Trimesh(**trimesh.triangles.to_kwargs(level.triangles))


@pytest.mark.parametrize(
    ("mode", "plan"),
    [(6, [(0, 0), (0, 2), (1, 3), (2, 2), (2, 0)]), (5, [(0, 0), (0, 2), (2, 0), (1, 3), (2, 2)])],
    ids=["fan", "strip"],
)
def test_fans_and_strips_cover_their_outline_and_face_up(mode, plan):
    file = File([(x, 0, z) for x, z in plan])
    file.primitive["mode"] = mode

    assert file.mesh().area == pytest.approx(5)
    assert file.mesh().face_normals[:, 1] == pytest.approx(1)


def test_a_sparse_accessor_moves_the_points_that_it_names():
    file = File([(0, 0, 0), (0, 0, 1), (1, 0, 0)])
    indices = {"bufferView": file.view(np.array([2], "<u2").tobytes()), "componentType": 5123}
    values = {"bufferView": file.view(np.array([6, 0, 0], "<f4").tobytes())}
    file.document["accessors"][0]["sparse"] = {"count": 1, "indices": indices, "values": values}

    assert file.mesh().area == pytest.approx(3)


@pytest.mark.parametrize(("count", "normalized"), [(1, False), (32767, True)])
def test_quantized_points_are_scaled_by_their_node(count, normalized):
    file = File()
    file.primitive["attributes"]["POSITION"] = file.accessor(count * CUBE.reshape(-1, 3), "<i2", normalized=normalized)
    file.node["scale"] = [2, 3, 4]

    assert file.mesh("KHR_mesh_quantization").volume == pytest.approx(24)


def test_each_instance_is_solid_in_its_own_place():
    file = File()
    attributes = {"TRANSLATION": file.accessor([(0, 0, 0), (9, 0, 0)]), "SCALE": file.accessor([(1, 1, 1), (-2, 2, 2)])}
    file.node["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}

    mesh = file.mesh("EXT_mesh_gpu_instancing")

    assert (mesh.volume, mesh.bounds[1, 0]) == pytest.approx((1 + 8, 9))


@pytest.mark.parametrize("is_whole", [True, False])
def test_draco_is_decoded_or_refused(is_whole):
    draco = pytest.importorskip("DracoPy", reason="Draco has no build for this platform")
    file, ball = File(), trimesh.creation.icosphere()
    data = draco.encode(ball.vertices, ball.faces)
    del file.document["accessors"][0]["bufferView"]
    stated = {"bufferView": file.view(data if is_whole else data[:40]), "attributes": {"POSITION": 0}}
    file.primitive["extensions"] = {"KHR_draco_mesh_compression": stated}

    if is_whole:
        assert file.mesh("KHR_draco_mesh_compression").volume == pytest.approx(ball.volume, rel=0.01)
    else:
        with pytest.raises(GymgenError, match="Draco"):
            file.mesh()


def test_a_required_extension_is_refused_by_name_unless_it_is_about_looks():
    assert File().mesh("KHR_materials_unlit", "KHR_texture_basisu").volume == pytest.approx(1)
    with pytest.raises(GymgenError, match="ACME_voxels") as caught:
        File().mesh("ACME_voxels")
    assert "damaged" not in str(caught.value)


def with_shape(flavour, shape, role="collider"):
    """Beside the cube."""
    file = File()
    if flavour == "omi":
        listed, stated = "OMI_physics_shape", {"OMI_physics_body": {role: {"shape": 0}}}
    else:
        listed, stated = "KHR_implicit_shapes", {"KHR_physics_rigid_bodies": {role: {"geometry": {"shape": 0}}}}
    file.document["extensions"] = {listed: {"shapes": [shape]}}
    file.document["nodes"].append({"translation": [20, 0, 0], "extensions": stated})
    file.document["scenes"][0]["nodes"].append(1)
    return file


@pytest.mark.parametrize(
    ("flavour", "kind", "sizes", "volume"),
    [
        ("omi", "box", {"size": [1, 2, 3]}, 6),
        ("khr", "box", {"size": [1, 2, 3]}, 6),
        ("omi", "sphere", {"radius": 2}, 32 / 3 * math.pi),
        ("omi", "cylinder", {"radius": 1, "height": 3}, 3 * math.pi),
        ("omi", "capsule", {"radius": 1, "height": 5}, (3 + 4 / 3) * math.pi),
        ("khr", "capsule", {"radiusTop": 1, "radiusBottom": 1, "height": 3}, (3 + 4 / 3) * math.pi),
        ("omi", "convex", {"mesh": 0}, 1),
        ("omi", "trimesh", {"mesh": 0}, 1),
    ],
)
def test_a_physics_shape_is_solid_though_nothing_is_drawn(flavour, kind, sizes, volume):
    assert with_shape(flavour, {"type": kind, kind: sizes}).mesh().volume - 1 == pytest.approx(volume, rel=0.07)


@pytest.mark.parametrize(
    "outline",
    [[(0, 0, 0), (0, 0, 2), (2, 0, 0)], [(0, 0, 0), (0, 1, 2), (2, 0, 0), (2, 1, 2)]],
    ids=["level", "sloped"],
)
def test_a_flat_convex_shape_has_a_top_and_a_bottom(outline):
    file = with_shape("omi", {"type": "convex", "convex": {"mesh": 1}})
    file.document["meshes"].append({"primitives": [{"attributes": {"POSITION": file.accessor(outline)}, "mode": 0}]})

    tops, bottoms = heights_at(file.mesh().triangles, 20.3, 0.4)

    assert len(tops) and len(bottoms)


def test_what_shapes_no_geometry_may_be_anything():
    file = File()
    file.node |= {"extras": "a note", "camera": "none", "unknown": 1}
    file.document |= {"animations": 3, "materials": [{"pbrMetallicRoughness": "shiny"}]}

    assert file.mesh().volume == pytest.approx(1)


@pytest.mark.parametrize("flavour", ["omi", "khr"])
def test_a_trigger_is_not_solid(flavour):
    assert with_shape(flavour, {"type": "box"}, "trigger").mesh().volume == pytest.approx(1)
