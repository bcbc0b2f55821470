extends SceneTree
## Lists a scene's colliders and markers as a .gymscene file. gymgen runs it, and makes every judgement itself.
## Its arguments are the scene, the file to write, and "scripts" if the scene's own scripts are to run.
@warning_ignore_start("untyped_declaration", "inferred_declaration", "return_value_discarded", "unsafe_method_access")
@warning_ignore_start("unsafe_property_access", "unsafe_call_argument", "unsafe_cast", "integer_division")

const NO_CODE := "extends Object"
const PLACES_ON_A_PATH := 32  # With fewer, a platform that stops only briefly at a floor may be missed there.
const FRAMES_TO_SETTLE := 3  # CSG is built a frame or two late.
const FRAMES_FOR_SCRIPTS := 20  # Scripts often wait a few frames before they build.

var _runs_scripts := OS.get_cmdline_user_args().has("scripts")
var _stand_ins := ScriptStandIns.new()
var _sources := {}  # By built-in script, its text.
var _objects := []
var _object_of := {}  # By node.
var _moves_of := {}  # By body, what takes it to each place on its path.
var _shapes := []
var _warnings := []
var _shape_numbers := {}
var _script_numbers := {}  # By text.


## Loads an empty script in place of each of the game's, so that none of them runs.
class ScriptStandIns:
	extends ResourceFormatLoader

	func _get_recognized_extensions() -> PackedStringArray:
		return ["gd", "cs"]

	func _handles_type(type: StringName) -> bool:
		return ClassDB.is_parent_class(type, "Script") or type == &"CSharpScript"

	func _load(_path: String, _original_path: String, _use_sub_threads: bool, _cache_mode: int) -> Variant:
		var stand_in := GDScript.new()
		stand_in.source_code = NO_CODE
		stand_in.reload()
		return stand_in


func _init() -> void:
	ResourceLoader.set_abort_on_missing_resources(false)
	if _runs_scripts:
		return
	ResourceLoader.add_resource_format_loader(_stand_ins, true)
	for setting in ProjectSettings.get_property_list():
		if setting.name.begins_with("autoload/"):
			ProjectSettings.set_setting(setting.name, null)


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var files := {}
	_add_dependencies(arguments[0], files)
	var document := {"gymscene": 1, "are_faces_reversed": true, "files": files, "is_loaded": false}
	var scene := ResourceLoader.load(arguments[0]) as PackedScene
	var level: Node = _without_built_in_scripts(scene).instantiate() if scene else null
	if level:
		paused = not _runs_scripts
		root.add_child(level)
		current_scene = level
		for _frame in FRAMES_FOR_SCRIPTS if _runs_scripts else FRAMES_TO_SETTLE:
			await process_frame
		paused = true
		_add_level(current_scene)
		document.is_loaded = true
	document.merge({"objects": _objects, "shapes": _shapes, "scripts": _script_numbers.keys(), "warnings": _warnings})
	var file := FileAccess.open(arguments[1], FileAccess.WRITE)
	file.store_string(JSON.stringify(document))
	file.close()
	ResourceLoader.remove_resource_format_loader(_stand_ins)
	quit()


## Notes each file that the scene is made of, with whether Godot has imported it as it is now.
func _add_dependencies(path: String, files: Dictionary) -> void:
	if path in files:
		return
	files[path] = _is_imported(path)
	for dependency in ResourceLoader.get_dependencies(path) if FileAccess.file_exists(path) else PackedStringArray():
		var fields: PackedStringArray = dependency.split("::")
		var id := ResourceUID.text_to_id(fields[0])
		var is_known := ResourceUID.has_id(id) and FileAccess.file_exists(ResourceUID.get_id_path(id))
		var address := ResourceUID.get_id_path(id) if is_known else fields[-1] if fields[0].begins_with("uid:") else fields[0]
		_add_dependencies(address if address.is_absolute_path() else path.get_base_dir().path_join(address), files)


func _is_imported(path: String) -> bool:
	if not FileAccess.file_exists(path + ".import"):
		return ResourceLoader.exists(path)
	var sums := "res://.godot/imported/%s-%s.md5" % [path.get_file(), path.md5_text()]
	return FileAccess.file_exists(sums) and FileAccess.get_md5(path) in FileAccess.get_file_as_string(sums)


func _without_built_in_scripts(scene: PackedScene) -> PackedScene:
	for value in [] if _runs_scripts else scene._bundled.variants:
		if value is PackedScene:
			_without_built_in_scripts(value)
		elif value is GDScript and value.source_code != NO_CODE:
			_sources[value] = value.source_code
			value.source_code = NO_CODE
			value.reload()
	return scene


## The level's root is no parent in the file, since its name and its script would seem to be those of everything.
func _add_level(level: Node) -> void:
	if level is CollisionObject3D or level is CSGShape3D or level is GridMap:
		_add_node(level, -1)
	else:
		for child in level.get_children():
			_add_node(child, -1)
	for node in level.find_children("*", "AnimatableBody3D", true, false):
		node.sync_to_physics = false  # Or it would not move until the next physics frame.
	for animator in level.find_children("*", "AnimationPlayer", true, false):
		var plays_by_itself: bool = animator.has_animation(animator.autoplay) and animator.autoplay != "RESET"
		for animation in [animator.autoplay] if plays_by_itself else animator.get_animation_list():
			_follow_animation(animator, animation, plays_by_itself)
	for follower in level.find_children("*", "PathFollow3D", true, false):
		follower.loop = false
		_add_moves([follower], func(share: float) -> void: follower.progress_ratio = share, true)
	for body in _moves_of:
		_object_of[body].moves = _moves_of[body].map(_matrix)


func _add_node(node: Node, parent: int) -> void:
	var is_a_shape := node is CollisionShape3D or node is CollisionPolygon3D
	if node is Viewport and not node.find_children("*", "Node3D", true, false).any(colliders_of):
		return  # It only shows a model, as an inventory does.
	var object := {"name": node.name, "parent": parent, "scripts": _scripts_of(node), "is_camera": node is Camera3D}
	object.groups = node.get_groups().filter(func(group: String) -> bool: return not group.begins_with("_"))
	if node is Node3D:
		object.at = _numbers(node.global_position)
	var is_an_extensions := ClassDB.class_get_api_type(node.get_class()) == ClassDB.API_EXTENSION
	if node is Node3D and is_an_extensions and not node is CollisionObject3D:
		_warnings.append("%s is an extension's %s. Any collision that it makes is left out." % [node.name, node.get_class()])
	var colliders := colliders_of(node)
	if colliders:
		object.merge(_body_of(node))
		object.colliders = colliders.map(_collider)
	var number := _objects.size()
	_objects.append(object)
	_object_of[node] = object
	for child in node.get_children():
		_add_node(child, number)
	if (is_a_shape or not node is Node3D) and _objects.size() == number + 1:
		_objects.pop_back()


func _source_of(script: Script) -> String:
	if script in _sources:
		return _sources[script]
	return script.source_code if script.is_built_in() else FileAccess.get_file_as_string(script.resource_path)


## Returns the node's own script, and each function elsewhere that is called when a body enters it.
func _scripts_of(node: Node) -> Array:
	var texts := [_source_of(node.get_script())] if node.get_script() else []
	for connection in node.get_signal_connection_list("body_entered") if node is Area3D else []:
		var listener: Object = connection.callable.get_object()
		if listener and listener.get_script():
			var from_its_name := _source_of(listener.get_script()).get_slice("func %s(" % connection.callable.get_method(), 1)
			texts.append(from_its_name.get_slice("\nfunc ", 0))
	return texts.map(func(text: String) -> int: return _script_numbers.get_or_add(text, _script_numbers.size()))


func _body_of(node: Node3D) -> Dictionary:
	var body := {"body": "static", "layer": node.collision_layer, "mask": node.collision_mask}
	if node is Area3D:
		body.body = "trigger"
		body.pushes = node.gravity_space_override != Area3D.SPACE_OVERRIDE_DISABLED
	elif node is AnimatableBody3D:
		body.body = "moving"
	elif node is CharacterBody3D:
		body.body = "character"
	elif node is PhysicalBone3D or (node is RigidBody3D and not node.freeze):
		body.body = "loose"
	return body


## Returns pairs of a shape and its place in the world.
static func colliders_of(node: Node) -> Array:
	var colliders := []
	if node is CollisionObject3D:
		for holder in node.get_shape_owners():
			for i in 0 if node.is_shape_owner_disabled(holder) else node.shape_owner_get_shape_count(holder):
				var place: Transform3D = node.global_transform * node.shape_owner_get_transform(holder)
				colliders.append([node.shape_owner_get_shape(holder, i), place])
	elif node is CSGShape3D and node.is_root_shape() and node.use_collision:
		colliders.append([node.bake_collision_shape(), node.global_transform])
	elif node is GridMap and node.mesh_library:
		for cell in node.get_used_cells():
			var turn: Basis = node.get_cell_item_basis(cell).scaled(Vector3.ONE * node.cell_scale)
			var place: Transform3D = node.global_transform * Transform3D(turn, node.map_to_local(cell))
			var shapes: Array = node.mesh_library.get_item_shapes(node.get_cell_item(cell))
			for i in range(0, shapes.size(), 2):
				colliders.append([shapes[i], place * shapes[i + 1]])
	return colliders.filter(func(pair: Array) -> bool: return _is_a_solid_shape(pair[0]))


static func _is_a_solid_shape(shape: Shape3D) -> bool:
	var is_empty: bool = shape == null or (shape is ConvexPolygonShape3D and shape.points.is_empty())
	return not (is_empty or shape is SeparationRayShape3D)


func _collider(pair: Array) -> Dictionary:
	var shape: Shape3D = pair[0]
	var place: Transform3D = pair[1]
	if shape is HeightMapShape3D:
		place = place.translated_local(Vector3(1 - shape.map_width, 0, 1 - shape.map_depth) / 2)
	elif shape is WorldBoundaryShape3D:
		place *= Transform3D(Quaternion(Vector3.UP, shape.plane.normal.normalized()), shape.plane.get_center())
	if shape not in _shape_numbers:
		_shape_numbers[shape] = _shapes.size()
		_shapes.append(_sizes_of(shape))
	return {"shape": _shape_numbers[shape], "matrix": _matrix(place)}


func _sizes_of(shape: Shape3D) -> Dictionary:
	if shape is BoxShape3D:
		return {"type": "box", "size": _numbers(shape.size)}
	if shape is SphereShape3D:
		return {"type": "sphere", "radius": shape.radius}
	if shape is CapsuleShape3D or shape is CylinderShape3D:
		return {"type": "capsule" if shape is CapsuleShape3D else "cylinder", "radius": shape.radius, "height": shape.height}
	if shape is ConvexPolygonShape3D:
		return {"type": "convex", "points": _flattened(shape.points)}
	if shape is ConcavePolygonShape3D:
		return {"type": "mesh", "points": _flattened(shape.get_faces()), "is_two_sided": shape.backface_collision}
	if shape is HeightMapShape3D:
		var heights := Array(shape.map_data).map(func(y: float) -> Variant: return y as Variant if is_finite(y) else null)
		return {"type": "heights", "columns": shape.map_width, "heights": heights}
	return {"type": "plane"}


func _follow_animation(animator: AnimationPlayer, title: StringName, plays_by_itself: bool) -> void:
	var animation := animator.get_animation(title)
	var base := animator.get_node_or_null(animator.root_node)
	var targets := []
	for track in animation.get_track_count() if base and title != &"RESET" else 0:
		var path := animation.track_get_path(track)
		var target := base.get_node_or_null(NodePath(path.get_concatenated_names()))
		if target is CollisionShape3D or target is CollisionPolygon3D:
			target = target.get_parent()
		if target and not target is Skeleton3D and target not in targets:
			targets.append(target)
	var move_to := func(share: float) -> void:
		animator.assigned_animation = title
		animator.seek(share * animation.length * 0.9999, true, true)  # At its very end, a loop is back at its start.
	var bodies := _add_moves(targets, move_to, false)
	for body in bodies if plays_by_itself else []:
		_put_on_its_path(body)


## Lists a body at the start of its path if it was saved off that, since the game never has it where it was saved.
func _put_on_its_path(body: Node3D) -> void:
	var moves: Array = _moves_of.get(body, [])
	var places := moves.map(func(move: Transform3D) -> Vector3: return move * body.global_position)
	var longest_step := 0.0
	for i in range(1, places.size()):
		longest_step = maxf(longest_step, places[i].distance_to(places[i - 1]))
	var is_near := func(place: Vector3) -> bool: return place.distance_to(body.global_position) <= longest_step
	if moves.is_empty() or places.any(is_near) or is_zero_approx(moves[0].basis.determinant()):
		return
	var back: Transform3D = moves[0].affine_inverse()
	_moves_of[body] = moves.map(func(move: Transform3D) -> Transform3D: return move * back)
	var at_start := func(pair: Array) -> Dictionary: return _collider([pair[0], moves[0] * pair[1]])
	_object_of[body].colliders = colliders_of(body).map(at_start)


## Notes where each body goes that some nodes carry, as `move_to` is called with shares from 0 to 1, and returns them.
func _add_moves(carriers: Array, move_to: Callable, unless_animated: bool) -> Array:
	var carried := []
	for carrier in carriers:
		carried += [carrier] + carrier.find_children("*", "Node3D", true, false)
	var remotes := carried.filter(func(node: Node) -> bool: return node is RemoteTransform3D and node.has_node(node.remote_path))
	for remote in remotes:
		var target: Node = remote.get_node(remote.remote_path)
		carried += [target] + target.find_children("*", "Node3D", true, false)
	var saved := {}
	for node in carried:
		if node is Node3D:
			saved[node] = node.global_transform
	var bodies := saved.keys().filter(func(node: Node) -> bool:
		return "colliders" in _object_of.get(node, {}) and not (unless_animated and node in _moves_of))
	var moves := {}
	for place in PLACES_ON_A_PATH + 1 if bodies else 0:
		move_to.call(float(place) / PLACES_ON_A_PATH)
		for remote in remotes:
			remote.force_update_transform()
		for body in bodies:
			moves.get_or_add(body, []).append(body.global_transform * saved[body].affine_inverse())
	for body in bodies:
		_object_of[body].is_animated = true
		if not moves[body].all(func(move: Transform3D) -> bool: return move.is_equal_approx(Transform3D.IDENTITY)):
			_moves_of.get_or_add(body, []).append_array(moves[body])
	for node in saved if bodies else {}:
		node.global_transform = saved[node]
	return bodies


func _numbers(vector: Vector3) -> Array:
	return [vector.x, vector.y, vector.z]


func _flattened(points: PackedVector3Array) -> Array:
	var numbers := []
	for point in points:
		numbers.append_array(_numbers(point))
	return numbers


func _matrix(place: Transform3D) -> Array:
	return _flattened([place.basis.x, place.basis.y, place.basis.z, place.origin])
