"""Builds the tree of nodes of a Godot scene, and follows references between a project's files.

It takes a project, and gives a scene's nodes as the game would load them. An instance of another scene brings in that
scene's nodes, and the outer scene's properties are laid over theirs. An inherited scene is an instance at the root.
Only scenes that can matter to a character are expanded, and each file is parsed once.
"""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from gymgen.character.importers.godot.text_format import Properties, Property, Section, parse_sections
from gymgen.character.importers.project import Project

# How many scenes deep instances are expanded. Fewer misses a nested player, and many more could overflow the stack.
DEEPEST_INSTANCE = 16
BODY_TYPE = "CharacterBody3D"
_REFERENCE = re.compile(r'(Ext|Sub)Resource\(\s*"?([^")\s]*)"?\s*\)')
_SCENE_ADDRESS = re.compile(rb'path\s*=\s*"([^"\n]*\.tscn)"')

NodePath = tuple[str, ...]  # The names on the way down from a scene's root. The root's own path is empty.


@dataclass(frozen=True)
class SceneNode:
    """One node of a scene, with every override applied."""

    path: NodePath
    name: str
    type: str  # Its engine class. Empty for an instance of a scene that was not expanded.
    groups: str  # The text of the lists of groups that it is in, as in `["player"]`.
    properties: Properties
    identity: tuple[Path, int]  # The file and the line where it was first defined.


Nodes = dict[NodePath, SceneNode]


def _node_path(section: Section) -> NodePath:
    """Returns the path of the node that a section defines or overrides."""
    name = section.attributes.get("name", "")
    parent = section.attributes.get("parent")
    if parent is None:
        return ()
    return (name,) if parent == "." else (*parent.split("/"), name)


def ancestors(nodes: Nodes, path: NodePath) -> list[SceneNode]:
    """Returns the known nodes above a path, from the root down."""
    return [nodes[path[:depth]] for depth in range(len(path)) if path[:depth] in nodes]


class Scenes:
    """The scenes, resources and settings of one project."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._sections: dict[Path, list[Section]] = {}
        self._nodes: dict[Path, Nodes] = {}
        self._has_body: dict[Path, bool] = {}

    def sections(self, path: Path) -> list[Section]:
        """Returns the parsed sections of a scene, a resource or a file of settings."""
        if path not in self._sections:
            self._sections[path] = parse_sections(path, self.project.read_text(path))
        return self._sections[path]

    def project_setting(self, name: str, near: Path) -> Property | None:
        """Returns a setting, such as `physics/3d/default_gravity`, of the `project.godot` nearest to a file."""
        path = self.project.nearest_named("project.godot", near=near)
        sections = self.sections(path) if path else []
        settings = {f"{section.tag}/{key}": value for section in sections for key, value in section.properties.items()}
        return settings.get(name)

    def file_at(self, address: str, near: Path) -> Path | None:
        """Returns the file at a `res://` address that the file `near` holds, or its likeliest copy if it has moved."""
        parts = tuple(address.removeprefix("res://").split("/"))
        namesakes = self.project.all_named(parts[-1])
        whole_matches = [file for file in namesakes if file.parts[-len(parts) :] == parts]
        if whole_matches:
            settings_file = self.project.nearest_named("project.godot", near=near)
            under_root = settings_file.parent.joinpath(*parts) if settings_file else None
            return under_root if under_root in whole_matches else whole_matches[0]
        # A folder that was copied out of another project keeps the addresses that it had there.
        same_folder_name = [file for file in namesakes if file.parts[-2:] == parts[-2:]]
        if len(same_folder_name) == 1:
            return same_folder_name[0]
        # Files that are given without their folders lie side by side.
        nearest = self.project.nearest_named(parts[-1], near=near)
        return nearest if nearest and nearest.parent == near.parent else None

    def _referenced_section(self, reference: str, file: Path) -> Section | None:
        """Returns the section of a file that its `ExtResource(id)` or `SubResource(id)` means."""
        sections = self.sections(file)
        match = _REFERENCE.fullmatch(reference)
        if not match:
            return None
        tag = f"{match[1].lower()}_resource"
        return next((each for each in sections if each.tag == tag and each.attributes.get("id") == match[2]), None)

    def referenced_address(self, reference: str, file: Path) -> str | None:
        """Returns the `res://` address that a file's `ExtResource(id)` means, whether or not a file is there."""
        section = self._referenced_section(reference, file)
        return section.attributes.get("path") if section else None

    def referenced_file(self, reference: str, file: Path) -> Path | None:
        """Returns the other file that a file's `ExtResource(id)` means."""
        address = self.referenced_address(reference, file)
        return self.file_at(address, file) if address else None

    def resource(self, value: Property) -> Section | None:
        """Returns the resource that a property points to, whether in the same file or in a `.tres` of its own."""
        section = self._referenced_section(value.text, value.file)
        if section and section.tag == "sub_resource":
            return section
        path = self.referenced_file(value.text, value.file)
        if not path or path.suffix.lower() != ".tres":
            return None
        # A `.tres` has its type in one section and its properties in another.
        by_tag = {each.tag: each for each in self.sections(path)}
        if "gd_resource" not in by_tag:
            return None
        body = by_tag.get("resource", Section("resource", {}, path, 1))
        return replace(body, attributes=by_tag["gd_resource"].attributes)

    def has_body(self, path: Path, depth: int = 0) -> bool:
        """Returns whether a scene, or one that it refers to, has a character's body. Nothing is parsed."""
        if path not in self._has_body:
            self._has_body[path] = False  # This ends the search in a scene that holds itself.
            data = self.project.peek(path)
            addresses = _SCENE_ADDRESS.findall(data) if depth < DEEPEST_INSTANCE else []
            inner_scenes = filter(None, (self.file_at(address.decode(errors="replace"), path) for address in addresses))
            has_its_own = f'"{BODY_TYPE}"'.encode() in data
            self._has_body[path] = has_its_own or any(self.has_body(inner, depth + 1) for inner in inner_scenes)
        return self._has_body[path]

    def _instanced_nodes(self, section: Section, outer_nodes: Nodes, depth: int) -> Nodes:
        """Returns the nodes that a section brings in by instancing a scene, under their paths in the outer scene.

        A scene is expanded only if it has a body, or has scripts and is inside a body.
        """
        source = self.referenced_file(section.attributes.get("instance", ""), section.file)
        if not source or source.suffix.lower() != ".tscn" or depth >= DEEPEST_INSTANCE:
            return {}
        root = _node_path(section)
        is_in_a_body = any(node.type == BODY_TYPE for node in ancestors(outer_nodes, root))
        if not (self.has_body(source) or (is_in_a_body and b'type="Script"' in self.project.peek(source))):
            return {}
        return {root + path: replace(node, path=root + path) for path, node in self.nodes(source, depth + 1).items()}

    def nodes(self, scene: Path, depth: int = 0) -> Nodes:
        """Returns a scene's nodes, with instances expanded. `depth` counts the scenes that it is inside."""
        if scene in self._nodes:
            return self._nodes[scene]
        self._nodes[scene] = {}  # A scene that holds itself gets nothing more from that.
        nodes: Nodes = {}
        for section in self.sections(scene):
            if section.tag != "node":
                continue
            nodes |= self._instanced_nodes(section, nodes, depth)
            path = _node_path(section)
            blank = SceneNode(path, "", section.attributes.get("type", ""), "", {}, (scene, section.line))
            base = nodes.get(path, blank)
            nodes[path] = replace(
                base,
                name=section.attributes.get("name", ""),
                groups=base.groups + section.attributes.get("groups", ""),
                properties={**base.properties, **section.properties},
            )
        self._nodes[scene] = nodes
        return nodes
