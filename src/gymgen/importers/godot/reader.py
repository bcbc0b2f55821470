"""Godot 4: each `CharacterBody3D`, with its shape, its scripts and the project's physics settings."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from gymgen.core.errors import refusal
from gymgen.importers.code.forms import Script
from gymgen.importers.code.syntax import parse
from gymgen.importers.code.terms import Term
from gymgen.importers.controller import TAKES_INPUT, Controller
from gymgen.importers.godot.scenes import Node, Property, Scenes, Section
from gymgen.importers.project import LARGEST_SCRIPT_BYTES, Project, shown
from gymgen.importers.values import Candidate, Found, Reading, Values, default, mentions

SUFFIXES = (".tscn", ".gd", ".godot")
MOST_SCRIPTS = 40
_SHAPES = {"CapsuleShape3D": "capsule", "CylinderShape3D": "cylinder", "BoxShape3D": "box"}
Nodes = Mapping[tuple[str, ...], Node]


def _scale(nodes: Nodes, node: Node) -> tuple[float, float]:
    """Across and up, in the world."""
    across = up = 1.0
    for each in (nodes.get(node.path[:depth]) for depth in range(len(node.path) + 1)):
        if each and "transform" in each.properties and len(numbers := each.properties["transform"].numbers()) == 12:
            x, y, z = (math.hypot(*numbers[axis:9:3]) for axis in range(3))
            across, up = across * max(x, z), up * y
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
        self.project, self.scenes = project, Scenes(project)

    def _settings(self, near: Path) -> dict[str, Property]:
        path = self.project.named("project.godot", near=near)
        sections = self.scenes.sections(path) if path else []
        return {f"{section.tag}/{key}": value for section in sections for key, value in section.properties.items()}

    def _base_of(self, script: Script) -> Path | None:
        base = script.bases.get("", [""])[0]
        if base.endswith(".gd"):
            return self.scenes.resolved(base, script.file)
        if not base or re.fullmatch(r"\w+3D|Node|Resource|RefCounted|Control", base):
            return None
        pattern = re.compile(rb"class_name\s+" + re.escape(base.encode()) + rb"\b")
        return next((path for path in self.project.by_suffix[".gd"] if pattern.search(self.project.peek(path))), None)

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
            scripts.append(parse(path, self.project.text(path, most_bytes=LARGEST_SCRIPT_BYTES)))
            path = self._base_of(scripts[-1])
        return scripts

    def controller(self, near: Path, nodes: Sequence[Node]) -> Controller:
        settings = self._settings(near)
        gravity, ticks = (
            settings.get(f"physics/{key}") for key in ("3d/default_gravity", "common/physics_ticks_per_second")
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
            resources = filter(
                None, (self.scenes.resource(value) for key, value in node.properties.items() if key != "script")
            )
            for properties in (
                node.properties,
                *(each.properties for each in resources if "script" in each.properties),
            ):
                saved = _saved(properties)
                if len(controller.scripts) < MOST_SCRIPTS:
                    controller.scripts += (replace(each, saved=saved) for each in self._scripts_of(properties))
                controller.saved = saved | controller.saved
        return controller

    def _shape(self, nodes: Nodes, body: Node, controller: Controller) -> Values:
        shapes: list[tuple[Node, Section]] = []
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
        kind, (across, up) = _SHAPES[shape.attributes["type"]], _scale(nodes, node)

        def size(name: str, usual: float) -> Found:
            value = shape.properties.get(name)
            return (value and value.found(name)) or Found(
                usual, shape.file, shape.line, "default", f"the shape's {name}"
            )

        height, radius = size("height", 2), size("radius", 0.5)
        if kind == "box":
            value = shape.properties.get("size")
            x, y, z = [*value.numbers(), 0, 0][:3] if value else (1, 1, 1)
            place = Found(y, value.file, value.line, remark="size") if value else size("size", 1)
            height, radius = place, place.giving(max(x, z) / 2)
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

    def character(self, path: Path, nodes: Nodes, body: Node) -> Reading:
        controller = self.controller(path, [body])
        values = controller.values()
        if any(
            key not in values or values[key].basis == "guessed" for key in ("run_speed", "jump_velocity", "gravity")
        ):
            # Movement is often split among child nodes, as states or components. Any of them may do other things too.
            family = [
                node
                for node in nodes.values()
                if node.path[: len(body.path)] == body.path and "script" in node.properties
            ]
            whole = self.controller(path, family)
            better = whole.used().keys() - controller.used().keys()
            values |= {
                key: each.doubted("with its child nodes")
                for key, each in whole.values().items()
                if key not in values or key in better
            }
        slope = controller.set_at_start(dict.fromkeys(("floor_max_angle", "FloorMaxAngle"), "max_slope")).get(
            "max_slope"
        ) or controller.saved.get("floor_max_angle")
        usual = {
            "max_slope": default(45, "floor_max_angle"),
            "skin": default(0.001, "safe_margin"),
            "step_height": default(0, "CharacterBody3D does not step up"),
            "tick_rate": default(round(1 / controller.tick_s, 6), "physics_ticks_per_second"),
        }
        stated = {
            "skin": controller.saved.get("safe_margin"),
            "max_slope": slope and slope.giving(math.degrees(slope.value)),
        }
        values = {key: each for key, each in values.items() if key not in ("height", "radius")}
        notes = (
            []
            if controller.scripts
            else [f"The script of {body.name} was not found, so its speeds and jump could not be read."]
        )
        return Reading(
            usual | values | {key: each for key, each in stated.items() if each} | self._shape(nodes, body, controller),
            notes,
        )

    def characters(self, path: Path) -> Iterator[Candidate]:
        nodes, main = self.scenes.nodes(path), self._settings(path).get("application/run/main_scene")
        address = main.text.strip('"') if main else "none"
        is_main = self.scenes.resolved(address, path) == path or address == self.scenes.sections(path)[
            1
        ].attributes.get("uid")
        for node in (node for node in nodes.values() if node.type == "CharacterBody3D"):
            value = node.properties.get("script")
            script = value and self.scenes.file_of(value.text, value.file)
            yield Candidate(
                name=node.name,
                file=path,
                identity=(node.identity, script),
                read=partial(self.character, path, nodes, node),
                is_marked=bool(re.search(r'"players?"', node.groups, re.IGNORECASE)),
                takes_input=bool(script and TAKES_INPUT.search(self.project.peek(script).decode(errors="replace"))),
                rank=2 if is_main else 1 if node.path else 0,
            )

    def script_alone(self, path: Path) -> Reading:
        controller = self.controller(path, [])
        controller.scripts = self.lineage(path)
        is_open = any("export" in script.text for script in controller.scripts)
        why = "the script's default, which a scene may override"
        return Reading({key: each.doubted(why) if is_open else each for key, each in controller.values().items()})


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
