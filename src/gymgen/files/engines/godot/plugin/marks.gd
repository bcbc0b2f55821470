@tool
extends RefCounted
## Written by gymgen. Draws a finding in the 3D view, and goes there. Nothing is added to the scene.
@warning_ignore_start("untyped_declaration", "inferred_declaration", "return_value_discarded", "unsafe_method_access")
@warning_ignore_start("unsafe_property_access", "unsafe_call_argument", "unsafe_cast")

const THICKNESS := 0.008  # Of a stroke, as a share of the width of what is shown.

var _strokes := MultiMesh.new()
var _instance := RenderingServer.instance_create()


func _init() -> void:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA  # So that it is drawn after the level.
	material.no_depth_test = true
	material.disable_fog = true
	_strokes.mesh = BoxMesh.new()
	_strokes.mesh.material = material
	_strokes.transform_format = MultiMesh.TRANSFORM_3D
	RenderingServer.instance_set_base(_instance, _strokes.get_rid())
	RenderingServer.instance_geometry_set_cast_shadows_setting(_instance, RenderingServer.SHADOW_CASTING_SETTING_OFF)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		RenderingServer.free_rid(_instance)


func clear() -> void:
	_strokes.instance_count = 0


func show_row(row: Dictionary, colour: Color) -> void:
	var numbers: Array = row.strokes
	var thickness: float = THICKNESS * row.size
	_strokes.mesh.material.albedo_color = colour
	_strokes.instance_count = int(numbers.size() / 6.0)
	for i in _strokes.instance_count:
		var start := _point(numbers, 6 * i)
		var along := _point(numbers, 6 * i + 3) - start
		var turn := Basis(Quaternion(Vector3.UP, along.normalized())) if along.length() > 0.001 else Basis()
		var sizes := Basis.from_scale(Vector3(thickness, along.length() + thickness, thickness))
		_strokes.set_instance_transform(i, Transform3D(turn * sizes, start + along / 2))
	RenderingServer.instance_set_scenario(_instance, EditorInterface.get_editor_viewport_3d().find_world_3d().scenario)
	EditorInterface.set_main_screen_editor("3D")
	_focus_on(_point(row.at, 0))


func _point(numbers: Array, first: int) -> Vector3:
	return Vector3(numbers[first], numbers[first + 1], numbers[first + 2])


## The editor has no call that moves its camera, but its View menu can focus on a selected node. This one has no
## owner, and has gone again before anything could save it.
func _focus_on(point: Vector3) -> void:
	var selection := EditorInterface.get_selection()
	var selected := selection.get_selected_nodes()
	var spot := Node3D.new()
	spot.top_level = true
	spot.position = point
	EditorInterface.get_edited_scene_root().add_child(spot)
	selection.clear()
	selection.add_node(spot)
	var view := EditorInterface.get_editor_viewport_3d().get_parent().get_parent()
	for menu: PopupMenu in view.find_children("*", "PopupMenu", true, false):
		for i in menu.item_count:
			var shortcut := menu.get_item_shortcut(i)
			if shortcut and shortcut.resource_name == "Focus Selection":
				menu.id_pressed.emit(menu.get_item_id(i))
	selection.clear()
	spot.free()
	for node in selected:
		selection.add_node(node)
