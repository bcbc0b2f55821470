"""Run by Blender's Python. It writes one small level as FBX files in the working folder, with several settings."""

import bpy

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.mesh.primitive_cube_add(size=1, location=(1, 2, -0.5))
floor = bpy.context.object
floor.name = "Floor"
floor.scale = (-8, 4, 1)
floor.data.materials.append(bpy.data.materials.new("Stone"))
for name, at in {"spawn": (-2, 2, 0), "goal_été": (4, 3, 0)}.items():
    bpy.ops.object.empty_add(location=at)
    bpy.context.object.name = name

bpy.ops.export_scene.fbx(filepath="y_up.fbx")
bpy.ops.export_scene.fbx(filepath="z_up.fbx", axis_up="Z", axis_forward="Y")
bpy.ops.export_scene.fbx(filepath="in_metres.fbx", apply_scale_options="FBX_SCALE_ALL")
