# Plays a body that runs, jumps, creeps and crouch-jumps, with the pack's recorder: `-s godot_crouching.gd -- WAY`.
# It crouches by resizing its capsule at once, by easing its size, or by swapping it for another.
extends SceneTree

const STANDING := 1.8
const CROUCHED := 1.0

var way := OS.get_cmdline_user_args()[0]
var body := CharacterBody3D.new()
var tall := capsule(STANDING)
var low := capsule(CROUCHED)
var height := STANDING
var frame := 0


func capsule(size: float) -> CollisionShape3D:
	var holder := CollisionShape3D.new()
	holder.shape = CapsuleShape3D.new()
	holder.shape.radius = 0.4
	holder.shape.height = size
	holder.position.y = size / 2
	body.add_child(holder)
	return holder


func _initialize() -> void:
	var ground := StaticBody3D.new()
	var plane := CollisionShape3D.new()
	plane.shape = WorldBoundaryShape3D.new()
	ground.add_child(plane)
	low.disabled = true
	for node: Node in [ground, body, load("res://gym/gymgen_recorder.gd").new()]:
		root.add_child(node)


func resize(wanted: float, delta: float) -> void:
	var next := lerpf(height, wanted, 20 * delta) if way == "ease" else wanted
	if not body.is_on_floor():
		body.position.y += height - next  # The head keeps to its arc.
	height = next
	if way == "swap":
		tall.disabled = wanted == CROUCHED
		low.disabled = not tall.disabled
	else:
		tall.shape.height = height
		tall.position.y = height / 2


func _physics_process(delta: float) -> bool:
	frame += 1
	var tick := frame % 600
	var crouches := (tick > 240 and tick < 360) or (tick > 488 and tick < 570)
	resize(CROUCHED if crouches else STANDING, delta)
	if not body.is_on_floor():
		body.velocity.y -= 14 * delta
	elif tick == 120 or tick == 480:
		body.velocity.y = 5.5
	if body.is_on_floor():
		body.velocity.z = 1.5 if crouches else 4.0
	body.move_and_slide()
	return frame == 1800
