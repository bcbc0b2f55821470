"""Runs inside Blender: python in_blender.py PACK TUNED_PACK PLAIN_FOLDER. Prints what it sees as JSON."""

import json
import runpy
import shutil
import sys
from pathlib import Path

import bpy

pack, tuned, plain = map(Path, sys.argv[1:])
data, seen = bpy.data, {}


def describe(each):
    mesh = each.data
    return {
        "size": [round(value, 4) for value in each.dimensions],
        "uv_sets": len(mesh.uv_layers),
        "materials": [material.name for material in mesh.materials],
        "textured": any(node.type == "TEX_IMAGE" and node.image.size[0] for node in mesh.materials[0].node_tree.nodes),
        "is_closed": len(mesh.loops) == 2 * len(mesh.edges),
    }


def counts():
    return {name: len(getattr(data, name)) for name in ("objects", "meshes", "materials", "images", "collections")}


def run_script():
    runpy.run_path(str(pack / "gymgen_blender.py"), run_name="__main__")
    bpy.context.view_layer.update()


def placed(name, *, linked):
    copy = data.objects[name].copy()
    copy.data = copy.data if linked else copy.data.copy()
    copy.location = (7, 8, 9)
    bpy.context.scene.collection.objects.link(copy)
    return copy


bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.wm.obj_import(filepath=str(plain / "kit" / "doorway.obj"))
seen["obj"] = describe(data.objects["doorway"])

bpy.ops.wm.read_factory_settings(use_empty=True)
run_script()
seen["doorway"] = describe(data.objects["doorway"])
seen["assets"] = sorted(each.name for each in data.objects if each.asset_data)
seen["grids"] = sorted(
    {
        space.overlay.grid_scale
        for screen in data.screens
        for area in screen.areas
        for space in area.spaces
        if space.type == "VIEW_3D"
    }
)
seen["ground_y"] = round(
    min((data.objects["ground_floor"].matrix_world @ v.co).y for v in data.objects["ground_floor"].data.vertices), 4
)

level = [each for name in ("arena", "tower") for each in data.scenes[name].objects if each.data]
seen["level_is_of_the_kit"] = {each.data for each in level} <= {each.data for each in data.objects if each.asset_data}
seen["level"] = {}
for each in level:
    axes = list(zip(*((x, z, -y) for x, y, z in (each.matrix_basis @ v.co for v in each.data.vertices)), strict=True))
    seen["level"][each.name] = [*map(min, axes), *map(max, axes)]

copies = {"linked": placed("block_impossible", linked=True), "copied": placed("block_impossible", linked=False)}
copies["remodelled"] = placed("block_impossible", linked=False)
copies["remodelled"].data.vertices[0].co.x -= 0.5
data.objects["block_impossible"].data.materials[0] = data.materials.new("my_brick")
seen["first"] = counts()
run_script()
seen["again"] = counts()

shutil.copytree(tuned, pack, dirs_exist_ok=True)
run_script()
seen["tuned"] = counts()
seen["copies"] = {
    name: [round(each.dimensions.z, 4), each.data.materials[0].name, list(each.location)]
    for name, each in copies.items()
}
print("SEEN", json.dumps(seen))
