@tool
extends EditorPlugin
## Written by gymgen. Adds the dock that audits the open scene.

const Dock := preload("dock.gd")

var _dock: Dock


func _enter_tree() -> void:
	_dock = Dock.new()
	add_control_to_dock(DOCK_SLOT_RIGHT_BL, _dock)
	scene_changed.connect(_dock.forget_results.unbind(1))


func _exit_tree() -> void:
	remove_control_from_docks(_dock)
	_dock.free()
