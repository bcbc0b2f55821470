# Plays a scripted body under Spawn, with the pack's recorder beside it: `-s godot_recorded.gd`.
extends SceneTree

var scene: Node3D = load("res://gym/gym.tscn").instantiate()
var body := CharacterBody3D.new()
var frame := 0


func _initialize() -> void:
	root.add_child(scene)
	scene.add_child(load("res://gym/gymgen_recorder.gd").new())
	for each in [CharacterBody3D.new(), body]:  # The first is a bystander.
		var shape := CollisionShape3D.new()
		shape.shape = CapsuleShape3D.new()
		shape.shape.height = 1.6
		shape.shape.radius = 0.4
		each.add_child(shape)
		each.position.y = 0 if each == body else 30
		scene.get_node("Spawn").add_child(each)
	body.add_child(Camera3D.new())


# It runs up the hub's aisle and back, and jumps as the editor's template does.
func _physics_process(delta: float) -> bool:
	frame += 1
	if not body.is_on_floor():
		body.velocity.y -= 14 * delta
	elif frame % 120 == 110:
		body.velocity.y = 5.5
	body.velocity.z = 0.0 if frame < 30 else -3.5 if frame % 480 < 240 else 3.5
	body.move_and_slide()
	return frame == 900
