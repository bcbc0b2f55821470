"""Lists the characters of a Godot 4 project, and reads one.

It takes a project, and gives a candidate for each `CharacterBody3D` in its scenes. To read one, it starts from the
engine's defaults, lays the values of the scripts over them, and adds the size of the shape. A script that is given
with no scene is read by itself.
"""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from gymgen.character.importers.choosing import PLAYER_WORDS
from gymgen.character.importers.clues import pad_and_ladder_clues
from gymgen.character.importers.godot.scenes import BODY_TYPE, Nodes, SceneNode, Scenes
from gymgen.character.importers.godot.scripts import GodotScripts
from gymgen.character.importers.godot.shape import shape_values
from gymgen.character.importers.project import Project, shown
from gymgen.character.importers.scripted import TAKES_INPUT, ScriptedMovement, merge_with_wider
from gymgen.character.importers.values import (
    CharacterReading,
    FoundValue,
    PlayerCandidate,
    Prominence,
    Values,
    engine_default,
    mark_guesses,
    without,
)
from gymgen.character.importers.words import mentions
from gymgen.core.errors import GymgenError, Option, refusal
from gymgen.core.text import printable

TELLTALE_SUFFIXES = (".tscn", ".gd")
# What a `CharacterBody3D` has when its scene does not say.
DEFAULT_MAX_SLOPE_DEG = 45
DEFAULT_SAFE_MARGIN_M = 0.001

# Matches code that moves the body, or steps it up, in a way that `controller = "godot"` was not measured with.
_CUSTOM_MOTION = re.compile(
    r"move_?and_?collide|test_?move|test_?motion|(?<![\w.])(self\.)?(global_)?(position(\.y)?|transform\.origin)\s*[+-]="
    r"|step_?(up|height)|stair|floor_block_on_wall|up_direction\s*=",
    re.IGNORECASE,
)
_STEPS_UP = re.compile(r"(?<!foot)(?<!foot_)step_?(up|height)|climb_?step|stair", re.IGNORECASE)
# Bodies that a player may be, and whose movement cannot be read.
_UNREAD_BODY_TYPES = ("RigidBody3D", "VehicleBody3D", "CharacterBody2D", "RigidBody2D")
# The bounds of `controller = "godot"` are narrow, and are only as true as these values.
_KEYS_THE_BOUNDS_REST_ON = ("radius", "max_slope", "run_speed", "jump_velocity", "gravity")


def _stated_max_slope(movement: ScriptedMovement) -> FoundValue | None:
    """Returns the steepest floor in degrees, if a start-up script or the scene sets it."""
    at_startup = movement.body_settings_at_startup({"floor_max_angle": "max_slope", "FloorMaxAngle": "max_slope"})
    radians = at_startup.get("max_slope") or movement.saved.get("floor_max_angle")
    return radians.derive(math.degrees(radians.value)) if radians else None


def _unread_body_error(body: SceneNode) -> GymgenError:
    """Returns the refusal of a player that is not a `CharacterBody3D`."""
    file, line = body.identity
    where = f"{shown(file)}, line {line}"
    what = f"the player, {printable(body.name)}, is a {body.type}"
    if body.type.endswith("2D"):
        return refusal(where, f"{what}, and only 3D games are read", "write a profile with 'gymgen init NAME'")
    what += ", whose speeds and jump come from the physics engine and are not in its files"
    if body.type == "RigidBody3D":
        return refusal(where, what, "let 'gymgen measure' play the game", Option("game", "FOLDER"))
    return refusal(where, what, "write a profile with 'gymgen init NAME'")


def _is_called_the_player(body: PlayerCandidate) -> bool:
    return body.is_marked or mentions(body.name, PLAYER_WORDS)


class _Reader:
    """Finds and reads the characters of one project."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.scenes = Scenes(project)
        self.scripts = GodotScripts(self.scenes)

    def _has_separation_ray(self, nodes: Nodes) -> bool:
        """Returns whether a scene has the ray shape that projects use to lift a body up steps."""
        shapes = (
            self.scenes.resource(node.properties["shape"]) for node in nodes.values() if "shape" in node.properties
        )
        return any(shape and shape.attributes.get("type") == "SeparationRayShape3D" for shape in shapes)

    def _stock_controller(self, nodes: Nodes, body: SceneNode, movement: ScriptedMovement, values: Values) -> Values:
        """Returns `controller = "godot"` for a capsule with sure values that moves by `move_and_slide` alone."""
        if any(_CUSTOM_MOTION.search(script.text) for script in movement.scripts) or self._has_separation_ray(nodes):
            return {}
        statements = movement.evaluator.index.statements
        move = next((each for each in statements if each.value.text in ("move_and_slide", "MoveAndSlide")), None)
        is_capsule = "shape" in values and values["shape"].word == "capsule"
        is_sure = all(key in values and not values[key].is_guess for key in _KEYS_THE_BOUNDS_REST_ON)
        if not (move and is_capsule and is_sure) or "up_direction" in body.properties:
            return {}
        return {"controller": FoundValue(0, move.file, move.line, "derived", "it moves by move_and_slide", "godot")}

    def read_body(self, scene: Path, nodes: Nodes, body: SceneNode) -> CharacterReading:
        """Returns the values and abilities of one body among a scene's nodes."""
        if body.type != BODY_TYPE:
            raise _unread_body_error(body)
        own = self.scripts.movement(scene, [body])
        wider = self.scripts.wider_movement(scene, nodes, body)
        scripted = own.values()
        if len(wider.scripts) > len(own.scripts):
            newly_traced = wider.values_by_use.keys() - own.values_by_use.keys()
            scripted = merge_with_wider(scripted, wider.values(), traced_only_in_wider=newly_traced)
        scripted = wider.doubting_outside_writes(scripted, self.project)

        values = {
            "max_slope": engine_default(DEFAULT_MAX_SLOPE_DEG, "floor_max_angle"),
            "skin": own.saved.get("safe_margin") or engine_default(DEFAULT_SAFE_MARGIN_M, "safe_margin"),
            "step_height": engine_default(0, "CharacterBody3D does not step up"),
            "tick_rate": self.scripts.tick_rate(scene),
        }
        if self._has_separation_ray(nodes) or any(_STEPS_UP.search(script.text) for script in wider.scripts):
            values["step_height"] = values["step_height"].as_guess("but this one has its own way up a step")
        values |= without(scripted, ("height", "radius"))  # Only the shape gives those.
        if max_slope := _stated_max_slope(own):
            values["max_slope"] = max_slope
        values |= shape_values(self.scenes, nodes, body, own)
        values |= self._stock_controller(nodes, body, wider, values)

        reading = wider.with_abilities(values, self.project)
        notes = []
        if not own.scripts:
            notes.append(f"The script of {body.name} was not found, so its speeds and jump could not be read.")
        return CharacterReading(reading.values, pad_and_ladder_clues(self.project, ".gd") | reading.abilities, notes)

    def read_script(self, path: Path) -> CharacterReading:
        """Returns what a script gives with no scene. If it exports any field, all its values are guesses."""
        movement = self.scripts.movement(path, [])
        movement.scripts = self.scripts.with_bases(path)
        reading = movement.with_abilities(movement.values(), self.project)
        if not any("export" in script.text for script in movement.scripts):
            return reading
        why = "the script's default, which a scene may override"
        return replace(reading, values=mark_guesses(reading.values, reading.values.keys(), why))

    def _is_main_scene(self, scene: Path) -> bool:
        """Returns whether the game starts with a scene, which `project.godot` names by its address or its uid."""
        main_scene = self.scenes.project_setting("application/run/main_scene", scene)
        if not main_scene:
            return False
        address = main_scene.text.strip('"')
        _, header, *_ = self.scenes.sections(scene)
        return self.scenes.file_at(address, scene) == scene or address == header.attributes.get("uid")

    def candidates_in(self, scene: Path, types: Collection[str]) -> Iterator[PlayerCandidate]:
        """Yields each body of these types in a scene, whether it is defined there or instanced."""
        nodes = self.scenes.nodes(scene)
        is_main_scene = self._is_main_scene(scene)
        for body in nodes.values():
            if body.type not in types:
                continue
            reference = body.properties.get("script")
            script = self.scenes.referenced_file(reference.text, reference.file) if reference else None
            prominence = Prominence.IN_A_LEVEL if body.path else Prominence.DEFINITION
            yield PlayerCandidate(
                name=body.name,
                file=scene,
                identity=(body.identity, script),
                read=partial(self.read_body, scene, nodes, body),
                is_marked=bool(re.search(r'"players?"', body.groups, re.IGNORECASE)),
                takes_input=bool(script and TAKES_INPUT.search(self.project.peek_text(script))),
                prominence=Prominence.IN_FIRST_LEVEL if is_main_scene else prominence,
            )


def _unread_players(reader: _Reader, scenes: list[Path], *, is_input_enough: bool) -> Iterator[PlayerCandidate]:
    """Yields each body of another type that looks like the player. If one is chosen, reading it names the cause."""
    for scene in scenes:
        data = reader.project.peek(scene)
        if any(f'"{body_type}"'.encode() in data for body_type in _UNREAD_BODY_TYPES):
            for body in reader.candidates_in(scene, _UNREAD_BODY_TYPES):
                if _is_called_the_player(body) or (is_input_enough and body.takes_input):
                    yield body


def candidates(project: Project) -> list[PlayerCandidate]:
    """Returns every body in the given scenes, or else the first script that was given. Godot 3 is refused."""
    reader = _Reader(project)
    scenes = [path for path in project.given_files if path.suffix.lower() == ".tscn"]
    with_bodies = filter(reader.scenes.has_body, scenes)
    bodies = [body for scene in with_bodies for body in reader.candidates_in(scene, [BODY_TYPE])]
    for scene in () if bodies else scenes:
        if b'"KinematicBody"' in project.peek(scene):
            fix = "convert it to Godot 4, or write a profile with 'gymgen init'"
            raise refusal(shown(scene), "this is a Godot 3 scene", fix)
    if not any(map(_is_called_the_player, bodies)):
        bodies += _unread_players(reader, scenes, is_input_enough=not any(body.takes_input for body in bodies))
    if bodies:
        return bodies
    script = next((path for path in project.given if path.suffix.lower() == ".gd"), None)
    if script is None:
        return []
    return [PlayerCandidate(script.stem, script, identity=script, read=partial(reader.read_script, script))]
