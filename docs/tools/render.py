"""Render the pictures in the docs from a real build. Run it with a Python that has Blender's `bpy`:

python docs/tools/render.py output/hero docs/images [VIEW...]
"""

import json
import math
import sys
from pathlib import Path

import bpy
from mathutils import Vector

EYE_HEIGHT = 0.9  # Of the body.
PLAN_VIEWS = {"arena": ((0.2, -1, 0.95), 1.35), "tower": ((-0.3, -1, 0.6), 1.5)}  # A direction and a distance.


def to_blender(point: list[float]) -> Vector:
    return Vector((point[0], -point[2], point[1]))


def open_scene(path: Path, *, size: tuple[int, int], transparent: bool = False) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path))
    scene = bpy.context.scene
    scene.render.engine, scene.cycles.samples, scene.cycles.max_bounces = "CYCLES", 8, 3
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.cycles.denoising_prefilter, scene.cycles.denoising_quality = "FAST", "BALANCED"
    scene.render.film_transparent = transparent
    scene.view_settings.view_transform = "Standard"
    scene.world = bpy.data.worlds.new("sky")
    scene.world.node_tree.nodes["Background"].inputs[0].default_value = (0.5, 0.56, 0.66, 1)
    bpy.ops.object.light_add(type="SUN", rotation=(math.radians(-42), math.radians(-24), 0))
    bpy.context.object.data.energy = 1.9
    bpy.ops.object.camera_add()
    scene.camera = bpy.context.object
    scene.camera.data.clip_end = 5000


def shoot(path: Path, *, eye: Vector, target: Vector, lens_mm: float) -> None:
    scene = bpy.context.scene
    scene.camera.location, scene.camera.data.lens = eye, lens_mm
    scene.camera.rotation_euler = (target - eye).to_track_quat("-Z", "Y").to_euler()
    scene.render.image_settings.file_format = "JPEG" if path.suffix == ".jpg" else "PNG"
    scene.render.image_settings.quality, scene.render.image_settings.compression = 82, 100
    scene.render.filepath = str(path.resolve())
    bpy.ops.render.render(write_still=True)


def overview(path: Path, *, direction: tuple[float, float, float], distance: float, prefix: str = "") -> None:
    meshes = [each for each in bpy.data.objects if each.type == "MESH" and each.name.startswith(prefix)]
    corners = [each.matrix_world @ Vector(corner) for each in meshes for corner in each.bound_box]
    low, high = (Vector([pick(corner[i] for corner in corners) for i in range(3)]) for pick in (min, max))
    middle = (low + high) / 2 + Vector((0, 0.05 * (high - low).y, 0))
    shoot(path, eye=middle + Vector(direction).normalized() * distance * (high - low).length, target=middle, lens_mm=50)


def main(build: Path, images: Path, views: list[str]) -> None:
    manifest = json.loads((build / "manifest.json").read_text("utf-8"))
    stations = {station["id"]: to_blender(station["at"]) for station in manifest["stations"]}
    height = manifest["profile"]["height"]
    for view in views:
        if view == "pieces":
            for piece in (each for each in manifest["pieces"] if not each["id"].startswith("plan_")):
                open_scene(build / piece["files"][0], size=(160, 120), transparent=True)
                overview(images / "kit" / f"{piece['id']}.png", direction=(-0.7, 1, 0.8), distance=1.95)
            continue
        source = f"levels/{view}.glb" if view in PLAN_VIEWS else {"kit": "kit.glb"}.get(view, "gym.glb")
        open_scene(build / source, size=(1400, 788))
        path = images / f"{view}.jpg"
        if view == "gym":  # Near enough to read, over the first stations.
            eye = stations["ledges"] + Vector((2.5 * height, 2.2 * height, 2.6 * height))
            shoot(path, eye=eye, target=eye + Vector((-0.12, -1, -0.5)), lens_mm=21)
        elif view == "kit":  # Near enough to read, over the stairs and the row behind them.
            target = bpy.data.objects["stairs_u"].location + Vector((0, -3.4 * height, 0))
            shoot(path, eye=target + Vector((0, 9 * height, 11 * height)), target=target, lens_mm=33)
        elif view in PLAN_VIEWS:
            direction, distance = PLAN_VIEWS[view]
            overview(path, direction=direction, distance=distance)
        elif view == "house":
            overview(path, direction=(0.55, 1, 1.1), distance=2.1, prefix="building")
        else:  # From eye height, in front of the station of that name.
            eye = stations[view] + Vector((0, 0.5 * height, EYE_HEIGHT * height))
            shoot(path, eye=eye, target=eye + Vector((0, -1, -0.17)), lens_mm=19)


main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:] or ["gym", "gaps", "kit", "house", "pieces"])
