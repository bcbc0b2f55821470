# Moves as the editor's "Basic Movement" template does: by the input map, along the body's own local axes.
extends CharacterBody3D


func _physics_process(delta: float) -> void:
	var stick := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	var falling := Vector3.ZERO if is_on_floor() else Vector3.UP * velocity.y + get_gravity() * delta
	velocity = transform.basis * Vector3(stick.x, 0, stick.y) * 5 + falling
	move_and_slide()
