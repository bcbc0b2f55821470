"""Runs inside Blender: python audit_in_blender.py PACK TASK ARGUMENT... Writes what it sees to seen.json."""

import json
import math
import runpy
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import bpy

pack, task, *arguments = sys.argv[1:]
data = bpy.data


def run_script(name="gymgen_audit.py"):
    return runpy.run_path(str(Path(pack, name)), run_name="__main__")


def empty(name, at=(0, 0, 0), mesh=None, home=None, **values):
    made = data.objects.new(name, mesh)
    (home or bpy.context.scene.collection).objects.link(made)
    for key, value in {"location": at, **values}.items():
        setattr(made, key, value)
    return made


def cube(name, at, size=(1, 1, 1), **values):
    mesh = data.meshes.new(name)
    corners = [(x - 0.5, y - 0.5, z - 0.5) for x in (0, 1) for y in (0, 1) for z in (0, 1)]
    mesh.from_pydata(corners, [], [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
    return empty(name, at, mesh, scale=size, **values)


def tripled(made):
    made.modifiers.new("Array", "ARRAY").count = 3
    return made


def reopened(name):
    bpy.ops.wm.save_as_mainfile(filepath=str(Path(name).resolve()))
    bpy.ops.wm.open_mainfile(filepath=data.filepath)


def every_kind():
    cube("Turned", (0, 20, 0), (8, 2, 1), rotation_euler=(0, 0, math.pi / 2))
    cube("Mirrored", (3, 0, 0), parent=empty("Parent", (0, 40, 0), scale=(-2, 2, 2)))
    tripled(cube("Row", (0, 50, 0)))
    empty("Linked", (0, 55, 0), data.objects["Row"].data)
    prefab = data.collections.new("Prefab")
    cube("Pillar", (1, 0, 0), (1, 1, 4), home=prefab)
    for name, y, turn in (("First", 60, 0), ("Second", 70, math.pi / 2)):
        empty(name, (0, y, 0), instance_type="COLLECTION", instance_collection=prefab, rotation_euler=(0, 0, turn))
    tripled(cube("UCX_Eye", (0, 80, 0))).hide_set(True)
    holder = empty("Holder", (0, 90, 0), hide_viewport=True)
    tripled(cube("UCX_Disabled", (2, 0, 0), (2, 2, 2), parent=holder, hide_viewport=True))
    cutter = cube("Cutter", (1, 100, 0), (2, 4, 4), display_type="WIRE")
    cube("Cut", (0, 100, 0), (2, 2, 2)).modifiers.new("Boolean", "BOOLEAN").object = cutter
    cube("Hidden", (0, 110, 0)).hide_set(True)
    cube("Ghost", (0, 120, 0))["solid"] = False
    curve = data.curves.new("Pipe", "CURVE")
    curve.dimensions = "3D"
    curve.bevel_depth = 0.5
    curve.use_fill_caps = True
    line = curve.splines.new("POLY")
    line.points.add(1)
    line.points[1].co = (4, 0, 0, 1)
    empty("Pipe", (0, 130, 0), curve)
    painted = cube("Painted", (0, 140, 0)).data
    for name in ("stone", "deadly"):
        painted.materials.append(data.materials.new(name))
    painted.polygons[5].material_index = 1
    cube("Edited", (0, 150, 0))
    reopened("港.blend")

    import bmesh

    bpy.context.view_layer.objects.active = data.objects["Edited"]
    bpy.ops.object.mode_set(mode="EDIT")
    for corner in bmesh.from_edit_mesh(data.objects["Edited"].data).verts:
        corner.co.z += 5
    bmesh.update_edit_mesh(data.objects["Edited"].data)
    return str(run_script()["export_scene"](bpy.context))


def panel_texts():
    """Draws the panel into a stand-in for a layout, which is so wide that no text is wrapped."""
    panel = bpy.types.GYMGEN_PT_audit
    layout = MagicMock()
    own = SimpleNamespace(layout=layout, _paragraph=lambda *values: panel._paragraph(None, *values))
    context = MagicMock(region=SimpleNamespace(width=1e5), window_manager=bpy.context.window_manager)
    context.preferences.system.ui_scale = 1
    panel.draw(own, context)
    texts = [call.kwargs["text"] for call in layout.mock_calls if call[0].endswith("label")]
    return texts + [f"(a box for {call.args[1]})" for call in layout.prop.mock_calls]


def audited(program):
    """With no window, Blender runs no timers."""
    bpy.context.window_manager.gymgen_program = program
    bpy.ops.gymgen.audit()
    while wait_s := bpy.gymgen_audit.poll():
        time.sleep(wait_s)
    return panel_texts()


def state():
    return [(each.name, *each.location, each.select_get()) for each in data.objects], len(data.meshes)


def click(program, hostile):
    """Its unit is half a metre. Its floor ends at an x of 20."""
    bpy.context.scene.unit_settings.scale_length = 0.5
    cube("Floor", (0, 0, -1), (40, 12, 2))
    cube("Step", (12, 0, 0.75), (4, 4, 1.5))
    cube("Island", (84, 0, -1), (8, 8, 2))
    for name, at in {"spawn": (-16, 2, 0), "goal_step": (12, 0, 1.5), "goal_island": (84, 2, 0)}.items():
        empty(name, at)
    run_script()
    run_script()
    reopened("harbour.blend")
    empty(hostile)
    before = state()
    Path("broken").write_text("This is no program.", "utf-8")
    Path("broken").chmod(0o755)
    seen = {"missing": audited("nowhere/gymgen"), "broken": audited("//broken"), "listed": audited(f'"{program}"')}
    bpy.ops.gymgen.show(row=0)
    view = next(area for screen in data.screens for area in screen.areas if area.type == "VIEW_3D")
    seen["looks_at"] = list(view.spaces.active.region_3d.view_location)
    sys.modules["gpu"] = MagicMock()
    sys.modules["gpu_extras.batch"] = batches = MagicMock()
    bpy.gymgen_audit.draw()
    seen["drawn"] = batches.batch_for_shader.call_args.args[2]["pos"]
    seen["is_unchanged"] = state() == before
    run_script()
    seen["remembered"] = bpy.context.window_manager.bl_rna.properties["gymgen_program"].default
    bpy.ops.gymgen.audit()
    reopened("other.blend")
    return seen | {"in_another_file": [bpy.gymgen_audit.poll(), *panel_texts()]}


def own_levels(program):
    run_script("gymgen_blender.py")
    reopened("game.blend")
    script = run_script()
    seen = {"gym": str(script["export_scene"](bpy.context))}
    for scene in (each for each in data.scenes if each != bpy.context.scene):
        with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
            seen[scene.name] = audited(program)
    return seen


bpy.ops.wm.read_factory_settings(use_empty=True)
Path("seen.json").write_text(json.dumps(globals()[task](*arguments)), "utf-8")
