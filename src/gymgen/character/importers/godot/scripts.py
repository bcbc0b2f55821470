"""Gathers the scripts that move a Godot character, with the numbers that its scene saved over them.

It takes nodes of a scene, and gives a `ScriptedMovement`. Each node adds its script, the scripts that this extends,
and those of the resources that it points to. The project's settings give the tick rate and the engine's gravity.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from gymgen.character.importers.code.abilities import MOVES_A_BODY
from gymgen.character.importers.code.parsing import parse
from gymgen.character.importers.code.statements import Script
from gymgen.character.importers.code.terms import Term, named_term
from gymgen.character.importers.godot.scenes import Nodes, SceneNode, Scenes
from gymgen.character.importers.godot.text_format import Properties, Property
from gymgen.character.importers.project import LARGEST_SCRIPT_BYTES
from gymgen.character.importers.scripted import ScriptedMovement
from gymgen.character.importers.values import Clue, Fields, FoundValue, engine_default
from gymgen.character.importers.words import mentions

# What Godot uses when `project.godot` does not say.
DEFAULT_GRAVITY_MPS2 = 9.8
DEFAULT_TICKS_PER_SECOND = 60

_CLASS_NAME = re.compile(rb"^\s*(?:@\w+(?:\(.*?\))?\s+)*(?:extends\s+\S+\s+)?class_name\s+(\w+)", re.MULTILINE)
# Matches `State.new(` or `new State(` as its first group, or the address in `load("res://state.gd"` as its second.
_CREATES_AN_OBJECT = re.compile(r'(\b\w+\.new|\bnew\s+\w+)\(|load\(\s*"([^"]+\.gd)"')


def _saved_numbers(properties: Properties) -> Fields:
    """Returns the properties that are numbers, and then each component of the vectors, under names such as `size.y`."""
    saved = {key: found for key, value in properties.items() if (found := value.found(key))}
    for key, value in properties.items():
        if value.text.startswith(("Vector2(", "Vector3(")):
            for axis, component in zip("xyz", value.numbers(), strict=False):
                saved[f"{key}.{axis}"] = FoundValue(component, value.file, value.line, remark=key)
    return saved


def _built_in_script(source: Property) -> Script:
    """Returns a script that is saved as a string inside a scene, with its statements at the scene's own lines."""
    unescaped = re.sub(r"\\(.)", r"\1", source.text[1:-1])
    script = parse(Path("built-in.gd"), "\n" * (source.line - 1) + unescaped)
    return replace(script, statements=[statement._replace(file=source.file) for statement in script.statements])


def _is_another_body(script: Script) -> bool:
    """Returns whether a script is that of a body or an area of its own, such as a bullet."""
    return any(base.endswith(("Body3D", "Area3D")) for bases in script.bases.values() for base in bases)


class GodotScripts:
    """The scripts of one project. Each is parsed once, when it is first needed."""

    def __init__(self, scenes: Scenes) -> None:
        self._scenes = scenes
        self._project = scenes.project
        self._parsed: dict[Path, Script] = {}

    @cached_property
    def _file_by_class(self) -> dict[str, Path]:
        """The file of each class that has a name: in C# the file's own, and in GDScript its `class_name`."""
        files = {path.stem: path for path in self._project.by_suffix[".cs"]}
        for path in self._project.by_suffix[".gd"]:
            if match := _CLASS_NAME.search(self._project.peek(path)):
                files[match[1].decode()] = path
        return files

    def with_bases(self, path: Path | None) -> list[Script]:
        """Returns the script in a file, and then each of the project's scripts that it extends."""
        scripts: list[Script] = []
        while path and path.suffix.lower() in (".gd", ".cs") and all(script.file != path for script in scripts):
            if path not in self._parsed:
                self._parsed[path] = parse(path, self._project.read_text(path, most_bytes=LARGEST_SCRIPT_BYTES))
            scripts.append(self._parsed[path])
            base = next((bases[0] for bases in self._parsed[path].bases.values() if bases), "")
            path = self._scenes.file_at(base, path) if base.endswith(".gd") else self._file_by_class.get(base)
        return scripts

    def _attached_to(self, properties: Properties) -> list[Script]:
        """Returns the script of the node or the resource that has these properties, and then its bases."""
        reference = properties.get("script")
        if reference is None:
            return []
        resource = self._scenes.resource(reference)
        if resource and "script/source" in resource.properties:
            return [_built_in_script(resource.properties["script/source"])]
        return self.with_bases(self._scenes.referenced_file(reference.text, reference.file))

    def _created_by(self, script: Script) -> Iterator[Path | None]:
        """Yields the script of each object that the code makes for itself, or None for one of the engine's."""
        for construction, address in _CREATES_AN_OBJECT.findall(script.text):
            if address:
                yield self._scenes.file_at(address, script.file)
            else:
                yield self._file_by_class.get(construction.split()[-1].removesuffix(".new"))

    def tick_rate(self, near: Path) -> FoundValue:
        """Returns the physics ticks in a second, in the project that holds a file."""
        setting = self._scenes.project_setting("physics/common/physics_ticks_per_second", near)
        stated = setting.found("physics_ticks_per_second") if setting else None
        if stated and stated.value > 0:
            return stated
        return engine_default(DEFAULT_TICKS_PER_SECOND, "physics_ticks_per_second")

    def _engine_constants(self, near: Path) -> dict[str, Term]:
        """Returns the project's gravity under each name by which a script can ask for it."""
        setting = self._scenes.project_setting("physics/3d/default_gravity", near)
        stated = setting.found("default_gravity") if setting else None
        gravity = stated or engine_default(DEFAULT_GRAVITY_MPS2, "default_gravity")
        downward = Term(-gravity.value, axis="vertical", sources=(gravity,))
        return {
            "get_gravity": downward,
            "getgravity": downward,
            "physics/3d/default_gravity": named_term(gravity),
            "physics/3d/default_gravity_vector": Term(-1, axis="vertical"),
        }

    def _scripted_resources(self, node: SceneNode) -> dict[str, Properties]:
        """Returns the properties of each resource with a script that a node points to, by the node's key for it."""
        resources = {key: self._scenes.resource(value) for key, value in node.properties.items() if key != "script"}
        return {key: each.properties for key, each in resources.items() if each and "script" in each.properties}

    def movement(self, scene: Path, nodes: Sequence[SceneNode]) -> ScriptedMovement:
        """Returns the movement that the scripts of these nodes give. Where two save one name, the earlier wins."""
        movement = ScriptedMovement(self._engine_constants(scene), tick_s=1 / self.tick_rate(scene).value)

        def add(properties: Properties, saved: Fields) -> None:
            """Adds the scripts and the saved numbers of one node or resource."""
            movement.add_object(replace(script, saved=saved) for script in self._attached_to(properties))
            movement.saved = saved | movement.saved

        for node in nodes:
            resources = self._scripted_resources(node)
            saved = _saved_numbers(node.properties)
            for key, properties in resources.items():
                if wrapped := _saved_numbers(properties).get("value"):  # The resource stands for this one number.
                    saved[key] = replace(wrapped, remark=key)
            add(node.properties, saved)
            for properties in resources.values():
                add(properties, _saved_numbers(properties))
        return movement

    def _helps_to_move(self, node: SceneNode) -> bool:
        """Returns whether a node under a body may be one of its states, abilities or sets of stats."""
        scripts = self._attached_to(node.properties)
        names = [node.name, *(script.file.stem for script in scripts)]
        return any(MOVES_A_BODY.search(script.text) for script in scripts) or mentions(names, "state|mov|abilit|stat")

    def _names_of_part(self, node: SceneNode) -> Iterator[Clue]:
        """Yields the name of a node that has a script or is of an unknown scene, and that of its script's file.

        An add-on's files may be absent, and then these are the only signs of what it provides.
        """
        script = node.properties.get("script")
        if script or not node.type:
            yield Clue(*node.identity, node.name)
        if script and (address := self._scenes.referenced_address(script.text, script.file)):
            yield Clue(script.file, script.line, Path(address).stem)

    def wider_movement(self, scene: Path, nodes: Nodes, body: SceneNode) -> ScriptedMovement:
        """Returns the movement of a body with the nodes under it that help, and the objects that their code makes."""
        below = [node for node in nodes.values() if node is not body and node.path[: len(body.path)] == body.path]
        movement = self.movement(scene, [body, *filter(self._helps_to_move, below)])
        movement.parts = [clue for node in below for clue in self._names_of_part(node)]
        created = [path for script in movement.scripts for path in self._created_by(script)]
        for path in created:
            movement.add_classes(
                replace(script, saved={}) for script in self.with_bases(path) if not _is_another_body(script)
            )
        return movement
