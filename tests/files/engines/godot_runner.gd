# Runs one task on the pack in res://gym: `-s godot_runner.gd` reads request.json, and writes result.json.
extends SceneTree

const SETTLING_FRAMES = 5
var request: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://request.json"))
var scene: Node3D = load(request.get("scene", "res://gym/gym.tscn")).instantiate()
var body := CharacterBody3D.new()
var shape := CollisionShape3D.new()
var frame := 0


func _initialize() -> void:
	root.add_child(scene)
	shape.shape = CapsuleShape3D.new()
	body.add_child(shape)
	if request.task == "first_minute":
		body.set_script(load("res://godot_player.gd"))
		scene.get_node("Spawn").add_child(body)
		return
	shape.shape.radius = request.profile.radius
	shape.shape.height = request.profile.height
	shape.position.y = request.profile.height / 2
	body.floor_max_angle = deg_to_rad(request.profile.max_slope)
	scene.add_child(body)


# A task is called on each frame until it has a result.
func _physics_process(_delta: float) -> bool:
	frame += 1
	var result = call(request.task) if frame > SETTLING_FRAMES else null
	if result != null:
		FileAccess.open("res://result.json", FileAccess.WRITE).store_string(JSON.stringify(result))
	return result != null


func level() -> Transform3D:
	return scene.get_node("Level").global_transform


# Waits a second, holds the up key for half of one, and gives the feet's place in the file's own axes.
func first_minute():
	if frame == 60:
		Input.action_press("ui_up")
	if frame < 90:
		return null
	var feet: Vector3 = level().affine_inverse() * (body.global_position + Vector3.DOWN * shape.shape.height / 2)
	return {"feet": [feet.x, feet.y, feet.z], "forward": body.velocity.dot(-body.global_basis.z)}


# For each model: where the material and the texture of each surface are saved.
func materials():
	var found := {}
	for path in request.paths:
		found[path] = []
		var model: Node = load(path).instantiate()
		for node in model.find_children("*", "MeshInstance3D"):
			for surface in node.mesh.get_surface_count():
				var material: StandardMaterial3D = node.mesh.surface_get_material(surface)
				var texture := material.albedo_texture
				found[path].append([material.resource_path, texture.resource_path if texture else ""])
		model.free()
	return found


# One tick, in the template's order.
func step(wanted: Vector3, jump := false) -> void:
	var profile: Dictionary = request.profile
	if not body.is_on_floor():
		var multiplier: float = 1.0 if body.velocity.y > 0 else profile.fall_gravity_multiplier
		body.velocity.y -= profile.gravity * multiplier / profile.tick_rate
	elif jump:
		body.velocity.y = profile.jump_velocity
	body.velocity = Vector3(wanted.x, body.velocity.y, wanted.z)
	body.move_and_slide()


# Runs from `from` at the goal. Each place on the way where a jump would work is added to `take_offs`.
func attempt(trial: Dictionary, from: Vector3, jump: bool, take_offs: Array) -> bool:
	var goal := level() * Vector3(trial.goal[0], trial.goal[1], trial.goal[2])
	var heading := level().basis.z
	body.global_position = from + Vector3.UP * 0.01
	body.velocity = Vector3.ZERO
	for i in 6:
		step(Vector3.ZERO)
	var furthest := -INF
	var stuck := 0
	for i in 3000:
		var at := body.global_position
		if body.is_on_floor() and abs(at.y - from.y) < 0.3:
			take_offs.append(at)
		var is_past := (at - goal).dot(heading) > -0.1
		if is_past and body.is_on_floor():
			return abs(at.y - goal.y) < 0.15
		step(Vector3.ZERO if is_past else heading * trial.speed, jump and i == 0)
		stuck = 0 if is_past or at.dot(heading) > furthest + 0.001 or body.velocity.y > 0 else stuck + 1
		furthest = max(furthest, at.dot(heading))
		if stuck > (10 if body.is_on_floor() else 200) or at.y < min(goal.y, from.y) - 1:
			break
	return false


func passes(trial: Dictionary, back: float) -> bool:
	var take_offs := []
	if attempt(trial, level() * Vector3(trial.start[0], trial.start[1], trial.start[2] - back), false, take_offs):
		return true
	take_offs.reverse()
	var last := Vector3.INF
	for from in take_offs.slice(0, 20 if trial.kind == "gap" and trial.tier == "impossible" else 90):
		if trial.jump and from.distance_to(last) > 0.02 and attempt(trial, from, true, []):
			return true
		last = from
	return false


# For each trial, whether it is passed from each of several starts that are a fraction of a tick apart.
func trials():
	var results := {}
	for trial in request.trials:
		var starts: int = 1 if trial.jump else 12
		var stride: float = trial.speed / request.profile.tick_rate
		results[trial.id] = range(starts).map(func(i): return passes(trial, stride * i / starts))
	return results


# From Spawn along each route, in one go, with a jump toward each point that asks for one. Gives where the feet end.
func routes():
	var ends := []
	for route in request.routes:
		body.global_position = scene.get_node("Spawn").global_position
		for i in 60:
			step(Vector3.ZERO)
		for point in route:
			var target := level() * Vector3(point.at[0], point.at[1], point.at[2])
			for i in 900:
				var way := (target - body.global_position) * Vector3(1, 0, 1)
				if way.length() < 0.05 and body.is_on_floor():
					break
				step((way * request.profile.tick_rate).limit_length(request.profile.run_speed), point.jump and i == 0)
		var feet := level().affine_inverse() * body.global_position
		ends.append([feet.x, feet.y, feet.z])
	return ends
