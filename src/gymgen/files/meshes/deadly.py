"""Finds what kills on touch: the nodes, volumes and materials that are named so, or that the user's patterns match."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gymgen.files.meshes.collision import names_of_art
from gymgen.files.meshes.nodes import NameTest, glob_test
from gymgen.files.meshes.parts import Part, every_name
from gymgen.world.geometry.mesh import Floats

_DEADLY = re.compile(r"^deadly(?:$|[-_ .\d])|[-_ .]deadly[-_ .\d]*$")
# The words by which games usually name a volume that kills, at the start of a word of its name.
_SOUNDS_DEADLY = re.compile(r"(?<![A-Za-z])(?i:kill|death|dead[-_ ]?zone)|Kill|Death|DeadZone")


class Deadly(NamedTuple):
    triangles: dict[Part, Floats]  # Of each part that has any.
    names: list[str]  # Of the nodes and the materials that matched.
    unmatched: list[str]  # The user's patterns that matched no mesh.


def _matches(parts: Sequence[Part], is_deadly: NameTest) -> Iterator[tuple[Part, str, list[str]]]:
    """Yields each mesh that matches, with the name that it matched by and the materials of it that kill."""
    for part in parts:
        if not len(part.triangles):
            continue
        node_names = (*part.aliases, *names_of_art(part))  # The collision mesh of something deadly is deadly too.
        if name := next((name for name in node_names if is_deadly(name.lower())), None):
            is_a_group = name in (*part.groups, *part.groups_above)
            yield part, part.name if is_a_group else name, list(part.surfaces)
        else:
            yield from ((part, material, [material]) for material in part.surfaces if is_deadly(material.lower()))


def sounds_deadly(part: Part) -> bool:
    """Returns whether a name suggests that a part kills. That is too little to judge a route by."""
    return any(_SOUNDS_DEADLY.search(name) for name in part.aliases)


def deadly_among(parts: Sequence[Part], patterns: Sequence[str]) -> Deadly:
    names = every_name(parts)
    typed = {pattern: list(_matches(parts, glob_test(pattern, names))) for pattern in patterns}
    matches = [*_matches(parts, _DEADLY.search), *(match for each in typed.values() for match in each)]

    surfaces: dict[Part, dict[str, Floats]] = {}
    for part, _, materials in matches:
        surfaces.setdefault(part, {}).update({material: part.surfaces[material] for material in materials})
    return Deadly(
        triangles={part: np.concatenate(list(each.values())) for part, each in surfaces.items()},
        names=list(dict.fromkeys(name for _, name, _ in matches)),
        unmatched=[pattern for pattern, each in typed.items() if not each],
    )
