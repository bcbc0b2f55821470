"""Takes the text of a `.map` file, in the Standard format or Valve's, and gives its entities."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from gymgen.core.errors import GymgenError, quoted, refusal
from gymgen.core.text import number
from gymgen.files.meshes.parts import check_node_count
from gymgen.world.geometry.mesh import Floats

MOST_SIDES = 128  # Of one brush, which is twice what Quake's compiler took. The work grows as the fourth power.
_POINT = r"\(\s*([^\s()]+)\s+([^\s()]+)\s+([^\s()]+)\s*\)\s*"
_QUOTED = r'"((?:\\"(?![ \t]*(?:\n|$))|[^"])*)"'  # A backslash before the last quote of a line ends a Windows path.
# A side is three points and a texture, which may begin with a brace. The numbers after it only place the texture.
_SIDE = rf'{_POINT * 3}(?P<texture>"[^"\n]*"|[^\s(]\S*)[^\n(}}/;]*'
_TOKEN = re.compile(
    rf"\s+|(?://|;)[^\n]*|(?P<side>{_SIDE})"
    rf"|(?P<pair>{_QUOTED}[ \t]*{_QUOTED})|(?P<other>[{{}}]|\S+)"
)


@dataclass
class Brush:
    """A convex solid. Each side is three points of its plane, clockwise as seen from outside."""

    sides: list[list[float]] = field(default_factory=list)  # Nine numbers each.
    textures: list[str] = field(default_factory=list)  # In lower case, and without their folders.


@dataclass(eq=False)
class Entity:
    keys: dict[str, str] = field(default_factory=dict)
    brushes: list[Brush] = field(default_factory=list)

    @property
    def classname(self) -> str:
        return self.text("classname").lower()

    def text(self, key: str) -> str:
        return self.keys.get(key, "")

    def number(self, key: str) -> float:
        """Returns a key's value, or 0 if it has none, as the game does."""
        return number(self.text(key)) or 0

    def vector(self, key: str) -> Floats:
        numbers = [number(each) or 0 for each in self.text(key).split()]
        return np.array([*numbers, 0, 0, 0][:3], np.float64)


def _mistake(path: Path, text: str, token: re.Match[str], what: str) -> GymgenError:
    line = text.count("\n", 0, token.start()) + 1
    fix = "save it from your editor in Quake's Standard format or in Valve's, with no curved patches"
    return refusal(f"{path}, line {line}", what, fix)


def entities_in(text: str, path: Path) -> list[Entity]:
    entities: list[Entity] = []
    depth = 0  # 1 inside an entity, and 2 inside one of its brushes.
    brushes = 0
    for token in _TOKEN.finditer(text):
        if token["side"] and depth == 2:
            brush = entities[-1].brushes[-1]
            numbers = [each for each in map(number, token.groups()[1:10]) if each is not None]
            if len(numbers) < 9:
                raise _mistake(path, text, token, "a point of this side is not three numbers")
            if len(brush.sides) == MOST_SIDES:
                raise _mistake(path, text, token, f"this brush has more sides than the limit of {MOST_SIDES}")
            brush.sides.append(numbers)
            brush.textures.append(token["texture"].strip('"').lower().rpartition("/")[2])
        elif token["pair"] and depth == 1:
            key, value = token.groups()[-3:-1]
            entities[-1].keys[key] = value
        elif token["other"] == "{" and depth == 0:
            entities.append(Entity())
            depth = 1
        elif token["other"] == "{" and depth == 1:
            entities[-1].brushes.append(Brush())
            brushes += 1
            depth = 2
        elif token["other"] == "}" and depth:
            depth -= 1
            check_node_count(path, len(entities) + brushes)
        elif token.lastgroup:
            raise _mistake(path, text, token, f"{quoted(token[0])} does not belong here in a map")
    if depth:
        raise ValueError("it is cut short")
    return entities
