extends Node
## Written by gymgen. Add it to the gym's scene, play, and then run: gymgen measure gymgen-recordings
## It logs the player's feet and height on each physics tick. It changes nothing, and does nothing in an exported game.

const FOLDER := "res://gymgen-recordings"

## Leave it empty to record the body in the group "player", or else the one that carries a camera.
@export var player: PhysicsBody3D
var _file: FileAccess
var _level: Node3D
var _seconds := 0.0


func _ready() -> void:
	process_physics_priority = 1000  # After the player has moved.
	set_physics_process(OS.has_feature("editor"))


func _physics_process(delta: float) -> void:
	_seconds += delta
	if not is_instance_valid(player) or not player.is_inside_tree():
		player = _likeliest_body()
	# With no shape, as between turning one off and the next on, there are no feet to log.
	if player == null or _shapes_of(player).is_empty() or (_file == null and not _open()):
		return
	var box := _box_of(player)
	var feet := Vector3(box.get_center().x, box.position.y, box.get_center().z)
	if is_instance_valid(_level):
		feet = _level.to_local(feet)
	var grounded := int(player is CharacterBody3D and (player as CharacterBody3D).is_on_floor())
	_file.store_line("%.5f,%.5f,%.5f,%.5f,%d,%.4f" % [_seconds, feet.x, feet.y, feet.z, grounded, box.size.y])
	if Engine.get_physics_frames() % 30 == 0:
		_file.flush()  # The editor's stop button gives no warning.


func _likeliest_body() -> PhysicsBody3D:
	var best: PhysicsBody3D
	var best_score := 0
	for body: PhysicsBody3D in get_tree().root.find_children("*", "PhysicsBody3D", true, false):
		var has_camera := not body.find_children("*", "Camera3D", true, false).is_empty()
		var is_named := body.is_in_group("player") or body.name.containsn("player")
		var score := 4 * int(is_named) + 2 * int(has_camera) + int(body is CharacterBody3D)
		if score > best_score and not body is StaticBody3D and not _shapes_of(body).is_empty():
			best = body
			best_score = score
	return best


func _shapes_of(body: Node) -> Array[Node]:
	return body.get_children().filter(func(child: Node) -> bool:
		var holder := child as CollisionShape3D
		return holder != null and holder.shape != null and not holder.disabled and not holder.shape is SeparationRayShape3D)


func _box_of(body: Node3D) -> AABB:
	var box := AABB(body.global_position, Vector3.ZERO)
	for holder: CollisionShape3D in _shapes_of(body):
		var own := holder.shape.get_debug_mesh().get_aabb()
		# Its own size about its middle, since a turn or a lean would swell a box in the world's axes.
		var size := own.size * holder.global_basis.get_scale().abs()
		own = AABB(holder.global_transform * own.get_center() - size / 2, size)
		box = box.merge(own) if box.has_volume() else own
	return box


func _open() -> bool:
	var gym_path: String = get_script().resource_path.get_base_dir().path_join("gym.glb")
	for node: Node3D in get_tree().root.find_children("*", "Node3D", true, false):
		if node.scene_file_path == gym_path:
			_level = node
	DirAccess.make_dir_recursive_absolute(FOLDER)
	FileAccess.open(FOLDER.path_join(".gdignore"), FileAccess.WRITE)  # Or Godot imports each CSV as a translation.
	var stamp := Time.get_datetime_string_from_system().replace(":", "-")
	_file = FileAccess.open(FOLDER.path_join("%s_%d.csv" % [stamp, OS.get_process_id()]), FileAccess.WRITE)
	if _file == null:
		push_warning("gymgen: cannot write to %s, so nothing is recorded." % FOLDER)
		set_physics_process(false)
		return false
	var size := _box_of(player).size
	var shape := (_shapes_of(player)[0] as CollisionShape3D).shape
	var kind := "box" if shape is BoxShape3D else "cylinder" if shape is CylinderShape3D else "capsule"
	_file.store_line("# gymgen recording of %s" % player.name)
	_file.store_line("# shape = %s\n# height = %.4f\n# radius = %.4f" % [kind, size.y, maxf(size.x, size.z) / 2])
	var character := player as CharacterBody3D
	if character:
		_file.store_line("# max_slope = %.2f\n# skin = %.4f" % [rad_to_deg(character.floor_max_angle), character.safe_margin])
	_file.store_line("t,x,y,z,grounded,body_height")
	print("gymgen: recording %s to %s" % [player.name, _file.get_path_absolute()])
	return true
