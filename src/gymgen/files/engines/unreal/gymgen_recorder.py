"""Logs the player's feet and height while you play in the editor, for: gymgen measure gymgen-recordings

Run it with Tools > Execute Python Script, and then press Play. Run it again to stop. It changes nothing in the game.
"""

from __future__ import annotations

import time
from pathlib import Path
from typing import Any, TextIO

import unreal

CM_PER_M = 100
HOVER_CM = 2.15  # The movement component keeps the capsule this far off the floor.
RUNNING = "gymgen_recorder"  # The attribute of `unreal` that outlives this script's run.


def header(character: Any) -> str:
    capsule, movement = (character.get_editor_property(name) for name in ("capsule_component", "character_movement"))
    settings = {
        "height": 2 * capsule.get_scaled_capsule_half_height() / CM_PER_M,
        "radius": capsule.get_scaled_capsule_radius() / CM_PER_M,
        "step_height": movement.get_editor_property("max_step_height") / CM_PER_M,
        "max_slope": min(movement.get_editor_property("walkable_floor_angle"), 89),
    }
    lines = (f"# {key} = {value:.4f}\n" for key, value in settings.items())
    return f"# gymgen recording\n{''.join(lines)}t,x,y,z,grounded,body_height\n"


def row(seconds: float, character: Any) -> str:
    """The importer swaps the gym's y and z, and this swaps them back."""
    capsule, movement = (character.get_editor_property(name) for name in ("capsule_component", "character_movement"))
    middle = character.get_actor_location()
    half_height_cm = capsule.get_scaled_capsule_half_height()  # A crouch makes it smaller.
    feet = (middle.x, middle.z - half_height_cm - HOVER_CM, middle.y)
    x, y, z = (each / CM_PER_M for each in feet)
    grounded = int(movement.is_moving_on_ground())
    return f"{seconds:.5f},{x:.5f},{y:.5f},{z:.5f},{grounded},{2 * half_height_cm / CM_PER_M:.4f}\n"


class Recorder:
    def __init__(self) -> None:
        self.file: TextIO | None = None
        self.seconds = -1.0
        self.handle = unreal.register_slate_post_tick_callback(self.tick)

    def open(self, character: Any) -> TextIO:
        # Beside Content, where Unreal imports nothing.
        folder = Path(unreal.Paths.convert_relative_path_to_full(unreal.Paths.project_dir()), "gymgen-recordings")
        folder.mkdir(exist_ok=True)
        path = folder / time.strftime("%Y-%m-%dT%H-%M-%S.csv")
        file = path.open("a", encoding="utf-8", newline="\n")
        if not file.tell():
            file.write(header(character))
        unreal.log(f"gymgen: recording to {path}")
        return file

    def close(self) -> None:
        if self.file:
            self.file.close()
        self.file = None

    def tick(self, _delta_s: float) -> None:
        world = unreal.get_editor_subsystem(unreal.UnrealEditorSubsystem).get_game_world()
        if world is None:
            self.close()
            return
        character = unreal.GameplayStatics.get_player_character(world, 0)
        seconds = unreal.GameplayStatics.get_time_seconds(world)
        if character is not None and seconds != self.seconds:  # The clock stops while the game is paused.
            self.file = self.file or self.open(character)
            self.seconds = seconds
            self.file.write(row(seconds, character))


def main() -> None:
    running = vars(unreal).pop(RUNNING, None)
    if running:
        unreal.unregister_slate_post_tick_callback(running.handle)
        running.close()
    else:
        setattr(unreal, RUNNING, Recorder())
    unreal.log("gymgen: the recorder is off." if running else "gymgen: the recorder is on. Press Play.")


if __name__ == "__main__":
    main()
