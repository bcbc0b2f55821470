"""A file's parts as a tree of named nodes, and finding those by the patterns that a user types."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from gymgen.files.meshes.parts import Part
from gymgen.world.geometry.mesh import Floats

NameTest = Callable[[str], object]  # It takes a name in lower case, and returns something true if that is wanted.


@dataclass(frozen=True, eq=False)
class FileNode:
    name: str
    parent: "FileNode | None"
    origin: Floats | None = None  # Its pivot. An OBJ object that only holds groups has none.
    label: str = ""  # What to call it, if not by its name.
    groups: tuple[str, ...] = ()
    own_meshes: list[Part] = field(default_factory=list)  # What it draws, and its physics shape.
    meshes: list[Part] = field(default_factory=list)  # Those, and the meshes of all the nodes under it.

    @property
    def title(self) -> str:
        return self.label or self.name

    @property
    def aliases(self) -> list[str]:
        """Returns, in lower case, every name that it is known by."""
        path = [self.label] if "/" in self.label else []  # Any other label is the name of this node or of one above it.
        return [name.lower() for name in (self.name, *path, *self.groups) if name]

    @property
    def triggers(self) -> list[Part]:
        return [part for part in self.meshes if part.is_shape and not part.is_solid]

    def ancestors(self) -> Iterator["FileNode"]:
        if self.parent:
            yield self.parent
            yield from self.parent.ancestors()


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
            parent = path[-1] if path else None
            is_the_part = len(path) + 1 == len(part.names)
            own = (part.origin, part.label, part.groups) if is_the_part else ()
            path.append(FileNode(name, parent, *own))
            nodes.append(path[-1])
        if path and len(part.triangles):
            path[-1].own_meshes.append(part)
            for node in path:
                node.meshes.append(part)
    return nodes


def nodes_named(nodes: Iterable[FileNode], is_wanted: NameTest) -> list[FileNode]:
    """Returns the nodes with a wanted name.

    One that holds such nodes is only their group, and is left out. But if it has a trigger volume and they have none,
    they are its own parts, as the model of a coin is, and they are left out.
    """
    found = [node for node in nodes if any(map(is_wanted, node.aliases))]
    with_triggers = {node for node in found if node.triggers}
    wholes = with_triggers - {above for node in with_triggers for above in node.ancestors()}
    found = [node for node in found if wholes.isdisjoint(node.ancestors())]
    groups = {node.parent for node in found} | (with_triggers - wholes)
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
