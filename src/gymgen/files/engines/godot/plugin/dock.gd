@tool
extends VBoxContainer
## Written by gymgen. Runs gymgen on the open scene, saved or not, and lists what it finds.
@warning_ignore_start("untyped_declaration", "inferred_declaration", "return_value_discarded", "unsafe_method_access")
@warning_ignore_start("unsafe_property_access", "unsafe_call_argument", "unsafe_cast")

const Marks := preload("marks.gd")
const SETTING := "gymgen/program"  # In the editor's settings, since it differs from one machine to the next.
const FOLDER := "res://.godot/gymgen/dock"
const COLOURS := {"broken": Color("ff6a3d"), "finding": Color("ffd54a"), "well": Color("56b4e9")}
const NOT_FOUND := (
	"gymgen was not found, or did not finish. In a terminal, 'where gymgen' (Windows) or 'which gymgen' prints its "
	+ "path. Put that in the box below, and audit again."
)

var _audit := Button.new()
var _open_report := Button.new()
var _status := Label.new()
var _program := LineEdit.new()
var _list := Tree.new()
var _marks := Marks.new()
var _process_id := -1
var _report := ""


func _init() -> void:
	name = "gymgen"
	var buttons := HBoxContainer.new()
	for control in [buttons, _status, _program, _list]:
		add_child(control)
	buttons.add_child(_audit)
	buttons.add_child(_open_report)
	_audit.size_flags_horizontal = SIZE_EXPAND_FILL
	_audit.pressed.connect(_start)
	_open_report.text = "Report"
	_open_report.pressed.connect(func() -> void: OS.shell_open(_report))
	_status.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_status.custom_minimum_size.x = 150
	_program.placeholder_text = "The path of gymgen"
	_program.hide()
	_list.hide_root = true
	_list.hide_folding = true
	_list.scroll_horizontal_enabled = false
	_list.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	_list.size_flags_vertical = SIZE_EXPAND_FILL
	_list.item_selected.connect(_go_to_selected)
	_list.item_activated.connect(_go_to_selected)
	forget_results()


func _exit_tree() -> void:
	forget_results()


func forget_results() -> void:
	if _process_id > 0:
		OS.kill(_process_id)
	_show_state("Audit the open scene to see what its player can reach.", -1)


func _show_state(text: String, process_id: int) -> void:
	_process_id = process_id
	_status.text = text
	_audit.text = "Stop" if process_id > 0 else "Audit this scene"
	_open_report.disabled = true
	_list.clear()
	_marks.clear()


func _path_of(file: String) -> String:
	return ProjectSettings.globalize_path(FOLDER.path_join(file))


func _gymgen() -> String:
	var settings := EditorInterface.get_editor_settings()
	if _program.visible:
		settings.set_setting(SETTING, _program.text.strip_edges().trim_prefix('"').trim_suffix('"'))
	_program.text = settings.get_setting(SETTING) if settings.has_setting(SETTING) else ""
	return _program.text if _program.text else "gymgen"


func _start() -> void:
	var level := EditorInterface.get_edited_scene_root()
	if _process_id > 0:
		forget_results()
		return
	if level == null or level.scene_file_path.is_empty():
		_show_state("Open a level, or save this one once, so that it has a name.", -1)
		return
	DirAccess.make_dir_recursive_absolute(FOLDER)
	DirAccess.remove_absolute(_path_of("panel.json"))
	var copy := PackedScene.new()
	if copy.pack(level) != OK or ResourceSaver.save(copy, FOLDER.path_join("unsaved.tscn")) != OK:
		_show_state("A copy of the scene could not be written to %s." % FOLDER, -1)
		return
	var pack: String = get_script().resource_path.get_base_dir().get_base_dir()
	var godot := OS.get_environment("GODOT") if OS.has_environment("GODOT") else OS.get_executable_path()
	var arguments := ["panel", ProjectSettings.globalize_path(level.scene_file_path), "--godot", godot]
	arguments += ["--pack", ProjectSettings.globalize_path(pack), "--out", _path_of("")]
	arguments += ["--unsaved", _path_of("unsaved.tscn")]
	_show_state("Auditing %s..." % level.scene_file_path.get_file(), OS.create_process(_gymgen(), arguments))
	if _process_id <= 0:
		_show_results()


func _process(_delta: float) -> void:
	if _process_id > 0 and not OS.is_process_running(_process_id):
		_show_results()


func _show_results() -> void:
	var has_finished := FileAccess.file_exists(_path_of("panel.json"))
	_program.visible = not has_finished
	if not has_finished:
		_show_state(NOT_FOUND, -1)
		return
	var results: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(_path_of("panel.json")))
	_show_state(results.headline, -1)
	_report = results.report
	_open_report.disabled = _report.is_empty()
	_list.create_item()
	for row in results.rows:
		var item := _add_item(row.text)
		item.set_custom_color(0, COLOURS[row.severity].lerp(get_theme_color("font_color", "Tree"), 0.4))
		item.set_metadata(0, row)
	for warning in results.warnings:
		_add_item("Warning: " + warning).set_selectable(0, false)


func _add_item(text: String) -> TreeItem:
	var item := _list.create_item()
	item.set_text(0, text)
	item.set_autowrap_mode(0, TextServer.AUTOWRAP_WORD_SMART)
	return item


func _go_to_selected() -> void:
	var row: Dictionary = _list.get_selected().get_metadata(0)
	_marks.show_row(row, COLOURS[row.severity])
