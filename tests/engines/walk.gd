# Godot 3: walks a capsule along each line of lines.json on the imported collision, and prints where it ends.
extends SceneTree

const SPEED = 4.0
const TICKS = 240
var bodies = {}
var lines
var ticks = 0

func _initialize():
	var file = File.new()
	file.open("res://lines.json", File.READ)
	lines = parse_json(file.get_as_text())
	root.add_child(load("res://gym.glb").instance())
	var door = load("res://kit/doorway.glb").instance()
	door.translation = Vector3(200, 0, 0)
	root.add_child(door)
	var floor_tile = load("res://kit/floor.glb").instance()
	floor_tile.translation = Vector3(200, 0, -2)
	root.add_child(floor_tile)
	for id in lines:
		var capsule = CapsuleShape.new()
		capsule.radius = 0.3
		capsule.height = 1.2
		var shape = CollisionShape.new()
		shape.shape = capsule
		shape.rotation_degrees.x = 90
		shape.translation.y = 0.9
		var body = KinematicBody.new()
		body.collision_layer = 0
		body.add_child(shape)
		body.translation = Vector3(lines[id][0][0], lines[id][0][1] + 0.06, lines[id][0][2])
		root.add_child(body)
		bodies[id] = body

func _iteration(_delta):
	ticks += 1
	var ends = {}
	for id in bodies: # The first frames report a whole second as their length, so the bodies wait.
		var body = bodies[id]
		if ticks > 5 and body.translation.z < lines[id][1][2]:
			body.move_and_slide(Vector3(0, -0.5, SPEED), Vector3.UP)
		ends[id] = [body.translation.x, body.translation.y, body.translation.z]
	if ticks == TICKS:
		print("ENDS ", to_json(ends))
		quit()
