@tool
extends EditorPlugin
## Uses the gymgen dock as a designer would, and writes what it sees to seen.json.

const GLIDE_FRAMES := 600  # The editor's camera glides to its place, in far fewer.

var _dock: Control


func _enter_tree() -> void:
	if FileAccess.file_exists("res://request.json"):
		_drive(JSON.parse_string(FileAccess.get_file_as_string("res://request.json")))


func _control(type: String) -> Control:
	return _dock.find_children("*", type, true, false)[0]


func _rows() -> Array:
	var root: TreeItem = _control("Tree").get_root()
	return root.get_children() if root else []


func _shown() -> Dictionary:
	var texts := _rows().map(func(row: TreeItem) -> String: return row.get_text(0))
	return {"status": _control("Label").text, "rows": texts, "asks_for_path": _control("LineEdit").visible}


func _audited() -> Dictionary:
	_control("Button").pressed.emit()
	while _control("Button").text == "Stop":
		await get_tree().process_frame
	return _shown()


func _frames(count: int) -> void:
	for i in count:
		await get_tree().process_frame


func _run_the_packs_script() -> Control:
	load("res://gym/show_audit_dock.gd").new()._run()
	return EditorInterface.get_base_control().find_child("gymgen", true, false)


func _state_of(level: Node) -> Array:
	var history := get_undo_redo().get_history_undo_redo(get_undo_redo().get_object_history_id(level))
	var selected := EditorInterface.get_selection().get_selected_nodes()
	return [level.get_tree_string(), level.scene_file_path, history.get_version(), selected]


func _drive(request: Dictionary) -> void:
	await _frames(5)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await _frames(1)
	await _frames(5)
	EditorInterface.get_editor_settings().set_setting("gymgen/program", "nowhere/gymgen")
	_dock = _run_the_packs_script()
	var seen := {"no_scene": await _audited()}
	EditorInterface.open_scene_from_path("res://harbour.tscn")
	await _frames(5)
	var level := EditorInterface.get_edited_scene_root()
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(level.get_node("Floor"))
	var before := _state_of(level)
	seen.missing = await _audited()
	_control("LineEdit").text = '"%s"' % request.program
	seen.saved = await _audited()

	_rows()[0].select(0)
	var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
	var at: Array = _rows()[0].get_metadata(0).at
	for frame in GLIDE_FRAMES:
		seen.degrees_off = rad_to_deg(camera.to_local(Vector3(at[0], at[1], at[2])).angle_to(Vector3.FORWARD))
		if seen.degrees_off < 1:
			break
		await _frames(1)
	seen.strokes = _dock._marks._strokes.instance_count
	seen.is_unchanged = _state_of(level) == before

	level.get_node("Island").position.x = 13
	level.get_node("Island/goal_island").name = request.hostile
	seen.hostile = level.get_node("Island").get_child(-1).name
	seen.unsaved = await _audited()
	_control("Button").pressed.emit()
	seen.stopped = await _audited()
	seen.strokes_left = _dock._marks._strokes.instance_count
	seen.is_taken_away = _run_the_packs_script() == null
	FileAccess.open("res://seen.json", FileAccess.WRITE).store_string(JSON.stringify(seen))
	get_tree().quit()
