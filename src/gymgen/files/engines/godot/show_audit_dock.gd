@tool
extends EditorScript
## Written by gymgen. Open this script, and choose File > Run, to add the gymgen dock to the editor.
## The project remembers it. Run it again to take the dock away.


func _run() -> void:
	var script: Script = get_script()
	var plugin := script.resource_path.get_base_dir().path_join("plugin/plugin.cfg")
	EditorInterface.set_plugin_enabled(plugin, not EditorInterface.is_plugin_enabled(plugin))
