"""Takes a Godot project, and finds the scene of its player, and a level that holds it. No code of the game's runs.

A level may change the player's numbers, or give it a camera that it cannot move without. So the player is taken from a
level where there is one, and from its own scene otherwise.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from gymgen.character.importers.godot.text_format import Section, parse_sections
from gymgen.core.errors import GymgenError, Option, quoted, refusal
from gymgen.core.text import decoded
from gymgen.files.godot_program import PROJECT_FILE, address_of, own_files

_BODIES = ("CharacterBody3D", "RigidBody3D")
_READS_INPUT = re.compile(r"\bInput\.|\bInputEvent")
_CALLED_A_PLAYER = re.compile(r"player|hero|character|controller", re.IGNORECASE)
_PATH = re.compile(r'path="(res://[^"\n]+)"')
DEEPEST_INSTANCE = 8  # With fewer, a player that inherits from other scenes is missed. It also ends a loop.
USUAL_TICK_RATE = 60


class PlayerPlace(NamedTuple):
    """Where a player is. Each node is given by its path from the scene's root."""

    scene: str  # Its `res://` address.
    player: str  # The node that is the whole player.
    body: str
    own_scene: str  # The address of the scene that the player is made in.


def _node_path(node: Section) -> str:
    parent = node.attributes.get("parent")
    return "." if parent is None else str(PurePosixPath(parent, node.attributes.get("name", "")))


class GameFiles:
    def __init__(self, project: Path) -> None:
        self._project = project
        self._texts: dict[str, str] = {}
        self._sections: dict[str, list[Section]] = {}

    def _text(self, address: str) -> str:
        if address not in self._texts:
            path = self._project / address.removeprefix("res://")
            is_text = path.suffix in (".tscn", ".gd", ".cs", ".godot") and path.is_file()
            self._texts[address] = decoded(path.read_bytes()) if is_text else ""
        return self._texts[address]

    def _sections_of(self, address: str) -> list[Section]:
        if address not in self._sections:
            self._sections[address] = parse_sections(
                self._project / address.removeprefix("res://"), self._text(address)
            )
        return self._sections[address]

    def _setting(self, table: str, key: str) -> str:
        tables = (each for each in self._sections_of(PROJECT_FILE) if each.tag == table and key in each.properties)
        return next((each.properties[key].text.strip('"') for each in tables), "")

    @property
    def tick_rate(self) -> int:
        typed = self._setting("physics", "common/physics_ticks_per_second")
        return int(typed) if typed.isdecimal() else USUAL_TICK_RATE

    @cached_property
    def _scenes(self) -> list[str]:
        paths = (path for path in own_files(self._project) if path.suffix == ".tscn")
        return sorted(f"res://{path.relative_to(self._project).as_posix()}" for path in paths)

    @cached_property
    def _in_play(self) -> list[str]:
        """The main scene, and then all that it is made of."""
        main = self._setting("application", "run/main_scene")
        found = [
            each for each in self._scenes if each == main or f'uid="{main}"' in self._text(each).partition("\n")[0]
        ]
        for address in found:
            found += [each for each in dict.fromkeys(_PATH.findall(self._text(address))) if each not in found]
        return found

    def _nodes(self, address: str) -> Iterator[tuple[Section, str]]:
        """Yields each node of a scene, with the address of the scene that it is an instance of, or ""."""
        sections = self._sections_of(address)
        resources = {
            each.attributes.get("id"): each.attributes.get("path", "")
            for each in sections
            if each.tag == "ext_resource"
        }
        for node in (each for each in sections if each.tag == "node"):
            instance = re.search(r'\(\s*"?([^")]*)', node.attributes.get("instance", ""))
            yield node, resources.get(instance[1], "") if instance else ""

    def _bodies_in(self, address: str, depth: int = 0) -> list[Section]:
        """Returns a scene's own bodies, and those of the scene that it inherits from."""
        if depth > DEEPEST_INSTANCE or not any(word in self._text(address) for word in (*_BODIES, "instance=")):
            return []
        bodies = []
        for node, instance in self._nodes(address):
            if node.attributes.get("type") in _BODIES:
                bodies.append(node)
            elif instance and _node_path(node) == ".":
                bodies += self._bodies_in(instance, depth + 1)
        return bodies

    def _reads_input(self, address: str, depth: int = 0) -> bool:
        """Returns whether a script of a scene does, or one of a scene in it."""
        text = self._text(address)
        inner = _PATH.findall(text) if depth < 2 else ()
        return bool(_READS_INPUT.search(text)) or any(self._reads_input(each, depth + 1) for each in inner)

    def _signs(self, address: str, body: Section) -> tuple[int, bool, bool]:
        """Returns how much a body looks like the player's. The greater is the likelier."""
        is_root = _node_path(body) == "."
        own_name = PurePosixPath(address).stem if is_root else ""
        is_called_so = bool(
            _CALLED_A_PLAYER.search(f"{own_name} {body.attributes.get('name')} {body.attributes.get('groups')}")
        )
        is_a_character = body.attributes.get("type") == "CharacterBody3D"
        has_camera = is_root and "Camera3D" in self._text(address)
        reads_input = (is_root or is_called_so or is_a_character) and self._reads_input(address)
        count = 3 * reads_input + 2 * is_called_so + has_camera + is_a_character
        return count + 2 * (address in self._in_play and reads_input), is_root, not address.startswith("res://addons/")

    def _named_scene(self, named: str) -> str:
        path = self._project / named.removeprefix("res://").replace("\\", "/")
        path = path if path.is_file() else Path(named)
        if path.suffix != ".tscn" or not path.is_file() or not path.resolve().is_relative_to(self._project):
            fix = "give the .tscn file of the player, as in res://player.tscn"
            raise refusal(Option("player"), f"{quoted(named)} is not a scene of this project", fix)
        return address_of(path, self._project)

    def _no_player(self, named: str | None) -> GymgenError:
        kinds = " or a ".join(_BODIES)
        if named:
            return refusal(
                Option("player"), f"{quoted(named)} has no {kinds}", "give the scene that has the player's body"
            )
        what = f"no scene has a {kinds} that reads the keyboard or is called a player"
        return refusal(self._project, what, "name the player's scene", Option("player", "SCENE"))

    def _in_levels(self, own: PlayerPlace) -> Iterator[PlayerPlace]:
        holders = (each for each in (*self._in_play, *self._scenes) if f'"{own.scene}"' in self._text(each))
        for level in dict.fromkeys(each for each in holders if each.endswith(".tscn")):
            for node, instance in self._nodes(level):
                if instance == own.scene:
                    yield PlayerPlace(
                        level, _node_path(node), str(PurePosixPath(_node_path(node), own.body)), own.scene
                    )

    def places_of_player(self, named: str | None) -> list[PlayerPlace]:
        """Returns the places to try the player in, the best first. `named` is its scene, if the user gave that."""
        scenes = [self._named_scene(named)] if named else self._scenes
        ranked = [
            (self._signs(scene, body), scene, _node_path(body)) for scene in scenes for body in self._bodies_in(scene)
        ]
        signs, scene, body = max(ranked, key=lambda each: each[0], default=((0,), "", ""))
        if not scene or not (named or signs[0] >= 2):
            raise self._no_player(named)
        is_a_level = body != "." and re.search("StaticBody3D|CSG|GridMap", self._text(scene))
        own = PlayerPlace(scene, body if is_a_level else ".", body, scene)
        return [*list(self._in_levels(own))[:1], own]
