"""Godot 4: each `CharacterBody3D`, with its shape, its scripts and the project's physics settings."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path

from gymgen.character.importers.code.abilities import MOVES_A_BODY
from gymgen.character.importers.code.forms import Script
from gymgen.character.importers.code.syntax import parse
from gymgen.character.importers.code.terms import Term
from gymgen.character.importers.controller import TAKES_INPUT, Controller, merged
from gymgen.character.importers.godot.scenes import Property, SceneNode, Scenes, Section
from gymgen.character.importers.project import LARGEST_SCRIPT_BYTES, Project, shown
from gymgen.character.importers.signs import props_in
from gymgen.character.importers.values import Candidate, Found, Rank, Reading, Values, all_doubted, default, mentions
from gymgen.core.errors import refusal

SUFFIXES = (".tscn", ".gd", ".godot")
MOST_SCRIPTS = 80
_CLASS_NAME = re.compile(rb"^\s*(?:@\w+(?:\(.*?\))?\s+)*(?:extends\s+\S+\s+)?class_name\s+(\w+)", re.MULTILINE)
_MADE = re.compile(r'(\b\w+\.new|\bnew\s+\w+)\(|load\(\s*"([^"]+\.gd)"')
# Ways of moving the body, or of stepping it up, that the bounds of `controller = "godot"` were not measured with.
_OWN_MOTION = re.compile(
    r"move_?and_?collide|test_?move|test_?motion|(?<![\w.])(self\.)?(global_)?(position(\.y)?|transform\.origin)\s*[+-]="
    r"|step_?(up|height)|stair|floor_block_on_wall|up_direction\s*=",
    re.IGNORECASE,
)
_SHAPES = {"CapsuleShape3D": "capsule", "CylinderShape3D": "cylinder", "BoxShape3D": "box"}
_FITTED = ("radius", "max_slope", "run_speed", "jump_velocity", "gravity")
Nodes = Mapping[tuple[str, ...], SceneNode]


def _is_another_body(script: Script) -> bool:
    return any(base.endswith(("Body3D", "Area3D")) for names in script.bases.values() for base in names)


def _scale(nodes: Nodes, node: SceneNode) -> tuple[float, float]:
    """Across and up, in the world."""
    across = up = 1.0
    for each in (nodes.get(node.path[:depth]) for depth in range(len(node.path) + 1)):
        if each and "transform" in each.properties and len(numbers := each.properties["transform"].numbers()) == 12:
            x, y, z = (math.hypot(*numbers[axis:9:3]) for axis in range(3))
            across = across * max(x, z)
            up = up * y
    return round(across, 4), round(up, 4)


def _saved(properties: Mapping[str, Property]) -> dict[str, Found]:
    saved = {key: found for key, value in properties.items() if (found := value.found(key))}
    for key, value in properties.items():
        if value.text.startswith(("Vector2(", "Vector3(")):
            parts = zip("xyz", value.numbers(), strict=False)
            saved |= {f"{key}.{axis}": Found(part, value.file, value.line, remark=key) for axis, part in parts}
    return saved


class _Reader:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.scenes = Scenes(project)
        self._script = cache(lambda path: parse(path, project.text(path, most_bytes=LARGEST_SCRIPT_BYTES)))

    def _settings(self, near: Path) -> dict[str, Property]:
        path = self.project.named("project.godot", near=near)
        sections = self.scenes.sections(path) if path else []
        return {f"{section.tag}/{key}": value for section in sections for key, value in section.properties.items()}

    @cached_property
    def _classes(self) -> dict[str, Path]:
        """The project's own, by name."""
        matches = ((path, _CLASS_NAME.search(self.project.peek(path))) for path in self.project.by_suffix[".gd"])
        named = {match[1].decode(): path for path, match in matches if match}
        return {path.stem: path for path in self.project.by_suffix[".cs"]} | named

    def _base_of(self, script: Script) -> Path | None:
        base = next((names[0] for names in script.bases.values() if names), "")
        return self.scenes.resolved(base, script.file) if base.endswith(".gd") else self._classes.get(base)

    def _made_by(self, scripts: Sequence[Script]) -> Iterator[Path]:
        """The scripts of states and settings that the code makes for itself, with no node in the scene."""
        for script in scripts:
            for made, loaded in _MADE.findall(script.text):
                path = (
                    self.scenes.resolved(loaded, script.file)
                    if loaded
                    else self._classes.get(made.split()[-1].removesuffix(".new"))
                )
                yield from [path] if path else []

    def _scripts_of(self, properties: Mapping[str, Property]) -> list[Script]:
        """The script, then each that it extends."""
        value = properties.get("script")
        path, inline = (
            (self.scenes.file_of(value.text, value.file), self.scenes.resource(value)) if value else (None, None)
        )
        if inline and (source := inline.properties.get("script/source")):
            text = "\n" * (source.line - 1) + re.sub(r"\\(.)", r"\1", source.text[1:-1])
            script = parse(Path("built-in.gd"), text)
            return [replace(script, statements=[each._replace(file=source.file) for each in script.statements])]
        return self.lineage(path)

    def lineage(self, path: Path | None) -> list[Script]:
        scripts: list[Script] = []
        while path and path.suffix.lower() in (".gd", ".cs") and all(each.file != path for each in scripts):
            scripts.append(self._script(path))
            path = self._base_of(scripts[-1])
        return scripts

    @staticmethod
    def _add(controller: Controller, scripts: Sequence[Script], saved: Mapping[str, Found]) -> None:
        known = {each.file for each in controller.scripts}
        new = [each for each in scripts if each.file not in known][: MOST_SCRIPTS - len(known)]
        controller.scripts += (replace(each, saved=saved) for each in new)

    def controller(self, near: Path, nodes: Sequence[SceneNode]) -> Controller:
        project = self._settings(near)
        gravity, ticks = (
            project.get(f"physics/{key}") for key in ("3d/default_gravity", "common/physics_ticks_per_second")
        )
        pull = (gravity and gravity.found("default_gravity")) or default(9.8, "default_gravity")
        rate = ticks and ticks.found("")
        down = Term(-pull.value, axis="y", sources=(pull,))
        engine = {
            "get_gravity": down,
            "getgravity": down,
            "physics/3d/default_gravity": Term(pull.value, sources=(pull,)),
        }
        engine["physics/3d/default_gravity_vector"] = Term(-1, axis="y")
        controller = Controller(engine, 1 / (rate.value if rate and rate.value > 0 else 60))
        for node in nodes:
            resources = {key: self.scenes.resource(value) for key, value in node.properties.items() if key != "script"}
            settings = {key: each.properties for key, each in resources.items() if each and "script" in each.properties}
            # A resource that holds one number stands for that number.
            boxed = {
                key: replace(box, remark=key) for key, each in settings.items() if (box := _saved(each).get("value"))
            }
            for properties in (node.properties, *settings.values()):
                saved = _saved(properties) | (boxed if properties is node.properties else {})
                self._add(controller, self._scripts_of(properties), saved)
                controller.saved = saved | controller.saved
        return controller

    def _shape(self, nodes: Nodes, body: SceneNode, controller: Controller) -> Values:
        shapes: list[tuple[SceneNode, Section]] = []
        for node in nodes.values():
            is_on = "disabled" not in node.properties or node.properties["disabled"].text != "true"
            if node.path[:-1] == body.path and node.type == "CollisionShape3D" and is_on and "shape" in node.properties:
                shape = self.scenes.resource(node.properties["shape"])
                shapes += [(node, shape)] if shape and shape.attributes.get("type") in _SHAPES else []
        standing = [
            each for each in shapes if not mentions([each[0].name], "crouch|crawl|slid|foot|feet|head")
        ] or shapes
        if not standing:
            return {}
        node, shape = standing[0]
        kind = _SHAPES[shape.attributes["type"]]
        across, up = _scale(nodes, node)

        def size(name: str, usual: float) -> Found:
            value = shape.properties.get(name)
            return (value and value.found(name)) or Found(
                usual, shape.file, shape.line, "default", f"the shape's {name}"
            )

        height = size("height", 2)
        radius = size("radius", 0.5)
        if kind == "box":
            value = shape.properties.get("size")
            x, y, z = [*value.numbers(), 0, 0][:3] if value else (1, 1, 1)
            place = Found(y, value.file, value.line, remark="size") if value else size("size", 1)
            height = place
            radius = place.giving(max(x, z) / 2)
        at_start = controller.set_at_start({"height": "height", "radius": "radius"})
        height, radius = (
            at_start.get(key, saved) or saved.doubted("a script changes it when the game starts")
            for key, saved in (("height", height), ("radius", radius))
        )
        values = {"height": height.giving(height.value * up), "radius": radius.giving(radius.value * across)}
        basis = node.properties["transform"].numbers() if "transform" in node.properties else []
        if len(basis) == 12 and math.hypot(basis[1], basis[7]) > 0.1 * abs(basis[4]):
            values = {key: each.doubted("the shape is not upright") for key, each in values.items()}
        if standing[1:]:
            values = {key: each.doubted("the body has several shapes") for key, each in values.items()}
        return values | {"shape": Found(0, shape.file, shape.line, word=kind)}

    def _whole(self, path: Path, nodes: Nodes, body: SceneNode) -> Controller:
        """Movement is often split among child nodes and objects, as states or parts."""
        below = [node for node in nodes.values() if node.path[: len(body.path)] == body.path]

        def is_a_part(node: SceneNode) -> bool:
            scripts = self._scripts_of(node.properties)
            names = [node.name, *(each.file.stem for each in scripts)]
            return any(MOVES_A_BODY.search(each.text) for each in scripts) or mentions(names, "state|mov|abilit|stat")

        whole = self.controller(path, [body, *(node for node in below if node is not body and is_a_part(node))])
        for made in list(self._made_by(whole.scripts)):
            self._add(whole, [each for each in self.lineage(made) if not _is_another_body(each)], {})
        return whole

    def _tick_rate(self, path: Path) -> Found:
        stated = self._settings(path).get("physics/common/physics_ticks_per_second")
        found = stated and stated.found("physics_ticks_per_second")
        return found if found and found.value > 0 else default(60, "physics_ticks_per_second")

    def _named_controller(self, nodes: Nodes, body: SceneNode, whole: Controller, values: Values) -> Values:
        """Its narrow bounds are only as true as the numbers, so it is left out beside a guess."""
        slides = [each for each in whole.program.statements if each.value.text in ("move_and_slide", "MoveAndSlide")]
        shapes = (
            self.scenes.resource(node.properties["shape"]) for node in nodes.values() if "shape" in node.properties
        )
        has_own = any(_OWN_MOTION.search(each.text) for each in whole.scripts) or any(
            each and each.attributes.get("type") == "SeparationRayShape3D" for each in shapes
        )
        is_capsule = "shape" in values and values["shape"].word == "capsule" and "up_direction" not in body.properties
        is_known = all(key in values and values[key].basis != "guessed" for key in _FITTED)
        if has_own or not (slides and is_capsule and is_known):
            return {}
        return {
            "controller": Found(0, slides[0].file, slides[0].line, "derived", "it moves by move_and_slide", "godot")
        }

    def character(self, path: Path, nodes: Nodes, body: SceneNode) -> Reading:
        controller = self.controller(path, [body])
        whole = self._whole(path, nodes, body)
        movement = controller.values()
        if len(whole.scripts) > len(controller.scripts):
            movement = merged(movement, whole.values(), newly_used=whole.used.keys() - controller.used.keys())
        else:
            whole = controller
        values = {
            "max_slope": default(45, "floor_max_angle"),
            "skin": controller.saved.get("safe_margin") or default(0.001, "safe_margin"),
            "step_height": default(0, "CharacterBody3D does not step up"),
            "tick_rate": self._tick_rate(path),
        }
        values |= {key: each for key, each in movement.items() if key not in ("height", "radius")}
        scripted = controller.set_at_start({"floor_max_angle": "max_slope", "FloorMaxAngle": "max_slope"})
        if slope := scripted.get("max_slope") or controller.saved.get("floor_max_angle"):
            values["max_slope"] = slope.giving(math.degrees(slope.value))
        values |= self._shape(nodes, body, controller)
        reading = whole.with_abilities(values | self._named_controller(nodes, body, whole, values), self.project)
        reading.abilities = props_in(self.project, ".gd") | reading.abilities
        if not controller.scripts:
            reading.notes.append(f"The script of {body.name} was not found, so its speeds and jump could not be read.")
        return reading

    def _is_main_scene(self, path: Path) -> bool:
        main = self._settings(path).get("application/run/main_scene")
        if not main:
            return False
        address = main.text.strip('"')
        _, header, *_ = self.scenes.sections(path)
        return self.scenes.resolved(address, path) == path or address == header.attributes.get("uid")

    def characters(self, path: Path) -> Iterator[Candidate]:
        nodes = self.scenes.nodes(path)
        is_main = self._is_main_scene(path)
        for node in (node for node in nodes.values() if node.type == "CharacterBody3D"):
            value = node.properties.get("script")
            script = value and self.scenes.file_of(value.text, value.file)
            rank = Rank.IN_A_LEVEL if node.path else Rank.DEFINITION
            yield Candidate(
                name=node.name,
                file=path,
                identity=(node.identity, script),
                read=partial(self.character, path, nodes, node),
                is_marked=bool(re.search(r'"players?"', node.groups, re.IGNORECASE)),
                takes_input=bool(script and TAKES_INPUT.search(self.project.peek(script).decode(errors="replace"))),
                rank=Rank.IN_FIRST_LEVEL if is_main else rank,
            )

    def script_alone(self, path: Path) -> Reading:
        controller = self.controller(path, [])
        controller.scripts = self.lineage(path)
        is_open = any("export" in script.text for script in controller.scripts)
        why = "the script's default, which a scene may override"
        reading = controller.with_abilities(controller.values(), self.project)
        return replace(reading, values=all_doubted(reading.values, reading.values if is_open else (), why))


def candidates(project: Project) -> list[Candidate]:
    reader = _Reader(project)
    scenes = [path for path in project.entries if path.suffix.lower() == ".tscn"]
    found = [each for path in scenes if reader.scenes.has_body(path) for each in reader.characters(path)]
    if not found and (old := next((path for path in scenes if b'"KinematicBody"' in project.peek(path)), None)):
        raise refusal(
            shown(old), "this is a Godot 3 scene", "convert it to Godot 4, or write a profile with 'gymgen init'"
        )
    scripts = [path for path in project.given if path.suffix.lower() == ".gd"]
    return found or [Candidate(path.stem, path, path, partial(reader.script_alone, path)) for path in scripts[:1]]
