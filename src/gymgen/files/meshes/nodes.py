"""A file's parts as a tree of named nodes, and finding those by the patterns that a user types."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from gymgen.files.meshes.parts import Part
from gymgen.world.geometry.mesh import Floats

NameTest = Callable[[str], object]  # It takes a name in lower case, and returns something true if that is wanted.


@dataclass(frozen=True, eq=False)
class FileNode:
    name: str
    parent: "FileNode | None"
    origin: Floats | None  # Its pivot. An OBJ object that only holds groups has none.
    own_meshes: list[Part] = field(default_factory=list)  # What it draws, and its physics shape.
    meshes: list[Part] = field(default_factory=list)  # Those, and the meshes of all the nodes under it.


def _shared_depth(path: list[FileNode], part: Part) -> int:
    """Returns how many nodes of the last part's path this part is under too. A shape belongs to the node before it."""
    names_above = part.names if part.is_shape else part.names[:-1]
    is_shared = [node.name == name for node, name in zip(path, names_above, strict=False)]
    return [*is_shared, False].index(False)


def nodes_of(parts: Iterable[Part]) -> list[FileNode]:
    """Returns the nodes of some parts, which must be in depth-first order. Nodes that share a name stay apart."""
    nodes = []
    path: list[FileNode] = []
    for part in parts:
        del path[_shared_depth(path, part) :]
        for name in part.names[len(path) :]:
            is_the_part = len(path) + 1 == len(part.names)
            path.append(FileNode(name, path[-1] if path else None, part.origin if is_the_part else None))
            nodes.append(path[-1])
        if path and len(part.triangles):
            path[-1].own_meshes.append(part)
            for node in path:
                node.meshes.append(part)
    return nodes


def nodes_named(nodes: Iterable[FileNode], is_wanted: NameTest) -> list[FileNode]:
    """Returns the nodes with a wanted name. One that holds such nodes is only their group, and is left out."""
    found = [node for node in nodes if node.name and is_wanted(node.name.lower())]
    groups = {node.parent for node in found}
    return [node for node in found if node not in groups]


def glob_test(pattern: str, names: Collection[str]) -> NameTest:
    """Returns the test for a pattern, in any case, among all the `names` that it may be put to.

    Brackets are common in names, so they are plain text. Only if that matches nothing do they hold a set of letters.
    """
    glob = pattern.lower()
    with_plain_brackets = glob.replace("[", "[[]")
    if glob == with_plain_brackets or any(fnmatchcase(name.lower(), with_plain_brackets) for name in names):
        glob = with_plain_brackets
    return lambda name: name and fnmatchcase(name, glob)
