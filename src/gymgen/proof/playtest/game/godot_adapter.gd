extends SceneTree
## Lets gymgen play a game's own player: it builds solids, presses buttons, and reports where the body is.
## Its arguments are gymgen's port, and the word to greet it with. docs/adapter.md describes each message.
@warning_ignore_start("untyped_declaration", "inferred_declaration", "return_value_discarded", "unsafe_method_access")
@warning_ignore_start("unsafe_property_access", "unsafe_call_argument", "unsafe_cast")

var _gymgen := StreamPeerTCP.new()
var _scene := PackedScene.new()  # The player, and what it needs of its level.
var _body_path: NodePath
var _player_path: NodePath
var _level: Node
var _body: PhysicsBody3D
var _ground := StaticBody3D.new()
var _held := []


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	_gymgen.connect_to_host("127.0.0.1", int(arguments[0]))
	while _gymgen.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		_gymgen.poll()
	_gymgen.set_no_delay(true)
	root.add_child(_ground)
	await process_frame
	_send({"hello": arguments[1]})
	while true:
		var text := _gymgen.get_utf8_string()
		if text.is_empty():  # gymgen has gone.
			break
		var order: Dictionary = JSON.parse_string(text)
		_send(await call("_" + order.do, order))
	quit()


func _send(answer: Variant) -> void:
	var text := JSON.stringify(answer).to_utf8_buffer()
	_gymgen.put_data(PackedInt32Array([text.size()]).to_byte_array() + text)


func _load(order: Dictionary) -> Dictionary:
	var scene := ResourceLoader.load(order.scene) as PackedScene
	var level: Node = scene.instantiate() if scene else null
	var body := level.get_node_or_null(order.body) as PhysicsBody3D if level else null
	if body == null:
		return {"error": "its scene could not be loaded"}
	if body.get_script() and not body.get_script().can_instantiate():
		return {"error": "its script has a mistake"}
	_body_path = order.body
	_player_path = order.player
	_keep_only(level.get_node(_player_path), level)
	_scene.pack(level)
	_ground.collision_layer = body.collision_mask & -body.collision_mask  # The first layer that it collides with.
	level.free()
	return {}


## Takes a level apart, but for the player, the cameras, and any node that the player is given as a property.
func _keep_only(player: Node, level: Node) -> void:
	var needed := [player] + level.find_children("*", "Camera3D", true, false)
	for node in [player] + player.find_children("*", "", true, false):
		for property in node.get_property_list():
			var value: Variant = node.get(property.name) if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE else null
			needed.append(node.get_node_or_null(value) if value is NodePath else value)
	needed = needed.filter(func(each: Variant) -> bool: return each is Node)
	var above := player
	while above != level:
		var own := above
		above = above.get_parent()
		above.set_script(null)
		for other in above.get_children():
			var is_needed := needed.any(func(node: Node) -> bool: return other == node or other.is_ancestor_of(node))
			if other != own and (not is_needed or _may_collide(other)):
				other.free()


func _may_collide(top: Node) -> bool:
	var nodes := [top] + top.find_children("*", "", true, false)
	return nodes.any(func(node: Node) -> bool: return node is PhysicsBody3D or node is CSGShape3D or node is GridMap)


func _build(order: Dictionary) -> Dictionary:
	for holder in _ground.get_children():
		holder.free()
	for numbers in order.solids:
		var points := PackedFloat32Array(numbers).to_byte_array().to_vector3_array()
		var middle := Array(points).reduce(func(sum: Vector3, point: Vector3) -> Vector3: return sum + point) as Vector3
		var holder := CollisionShape3D.new()
		holder.position = middle / points.size()
		holder.shape = ConvexPolygonShape3D.new()
		holder.shape.points = Transform3D(Basis(), -holder.position) * points
		_ground.add_child(holder)
	return {}


func _spawn(order: Dictionary) -> Dictionary:
	_hold([])
	if is_instance_valid(_level):
		_level.free()
	await process_frame  # What was let go of must not seem to have been pressed.
	_level = _scene.instantiate()
	_body = _level.get_node(_body_path)
	for holder in _body.find_children("*", "CollisionShape3D", false, false):
		holder.shape = holder.shape.duplicate() if holder.shape else null  # Or a crouch would shrink it for good.
	_place(_level.get_node(_player_path), Vector3(order.at[0], order.at[1], order.at[2]))
	root.add_child(_level)
	current_scene = _level
	return {}


## Moves a node that is not yet in the tree, so that the body's origin is at a point.
func _place(player: Node3D, point: Vector3) -> void:
	var parents := _outside_tree(player.get_parent())
	player.position += parents.basis.inverse() * (point - _outside_tree(_body).origin)


func _outside_tree(node: Node) -> Transform3D:
	if not node is Node3D:
		return Transform3D()
	return node.transform if node.top_level else _outside_tree(node.get_parent()) * node.transform


func _play(order: Dictionary) -> Dictionary:
	var poses := []
	for press in order.presses:
		_hold(press.buttons)
		for _tick in int(press.ticks):
			await process_frame
			if not is_instance_valid(_body) or not _body.is_inside_tree():
				return {"poses": poses}
			poses.append(_pose())
	return {"poses": poses}


func _pose() -> Array:
	var box := _box()
	return [box.get_center().x, box.position.y, box.get_center().z, box.size.y, int(_is_grounded())]


## A rigid body rests a little way into its floor, so being pushed out of that counts as touching it.
func _is_grounded() -> bool:
	if _body is CharacterBody3D:
		return _body.is_on_floor()
	var touch := KinematicCollision3D.new()
	_body.test_move(_body.global_transform, Vector3.DOWN * 0.02, touch, 0.001, true, 4)
	return range(touch.get_collision_count()).any(func(each: int) -> bool: return touch.get_normal(each).y > 0.1)


func _shapes() -> Array:
	return _body.find_children("*", "CollisionShape3D", false, false).filter(func(holder: CollisionShape3D) -> bool:
		return holder.shape != null and not holder.disabled and not holder.shape is SeparationRayShape3D)


## The box round the body. Each shape keeps its own size, since a turn or a lean would swell a box in the world's axes.
func _box() -> AABB:
	var box := AABB(_body.global_position, Vector3.ZERO)
	for holder in _shapes():
		var own := _own_box(holder.shape)
		var size: Vector3 = own.size * holder.global_basis.get_scale().abs()
		own = AABB(holder.global_transform * own.get_center() - size / 2, size)
		box = box.merge(own) if box.has_volume() else own
	return box


func _own_box(shape: Shape3D) -> AABB:
	if shape is CapsuleShape3D or shape is CylinderShape3D:  # These change as it crouches, and a mesh is slow to make.
		var size := Vector3(2 * shape.radius, shape.height, 2 * shape.radius)
		return AABB(-size / 2, size)
	return shape.get_debug_mesh().get_aabb()


func _describe(_order: Dictionary) -> Dictionary:
	var shapes := _shapes().map(func(holder: CollisionShape3D) -> String: return holder.shape.get_class())
	var actions := {}
	for action in InputMap.get_actions():
		actions[action] = InputMap.action_get_events(action).map(_name_of).filter(func(name: String) -> bool: return name != "")
	var box := _box()
	var origin := _body.global_position
	return {
		"shape": "box" if "BoxShape3D" in shapes else "cylinder" if "CylinderShape3D" in shapes else "capsule",
		"radius": maxf(box.size.x, box.size.z) / 2,
		"skin": _body.safe_margin if _body is CharacterBody3D else 0.0,
		"origin": [origin.x, origin.y, origin.z],
		"actions": actions,
	}


func _name_of(event: InputEvent) -> String:
	if event is InputEventKey and not (event.ctrl_pressed or event.alt_pressed or event.meta_pressed):
		return OS.get_keycode_string(event.physical_keycode if event.physical_keycode else event.keycode)
	return "Mouse %d" % event.button_index if event is InputEventMouseButton else ""


## Real events are sent, since pressing an action reaches neither a script that reads keys nor one that has _input.
func _hold(buttons: Array) -> void:
	for button in _held + buttons:
		if (button in _held) != (button in buttons):
			var event := _event_for(button)
			event.pressed = button in buttons
			Input.parse_input_event(event)
	_held = buttons
	Input.flush_buffered_events()


func _event_for(button: String) -> InputEvent:
	if button.begins_with("Mouse "):
		var click := InputEventMouseButton.new()
		click.button_index = int(button) as MouseButton
		return click
	if button.begins_with("Action "):
		var action := InputEventAction.new()
		action.action = button.trim_prefix("Action ")
		return action
	var key := InputEventKey.new()
	key.keycode = OS.find_keycode_from_string(button)
	key.physical_keycode = key.keycode
	return key
