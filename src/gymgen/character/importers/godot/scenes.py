"""Godot's text formats, and a scene's nodes with instances and inheritance expanded."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from gymgen.character.importers.project import Project, cut_short
from gymgen.character.importers.values import Found, number

DEEPEST_INSTANCE = 16
# A value may run over many lines, inside quotes or brackets. No maintained library reads this format.
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\](){}\n]|;[^\n]*', re.DOTALL)
_ATTRIBUTE = re.compile(r'(\w+)\s*=\s*("(?:[^"\\]|\\.)*+"|\w+\([^)]*\)|\[[^\]]*\]|[^\s\]]+)')
_REFERENCE = re.compile(r'(Ext|Sub)Resource\(\s*"?([^")\s]*)"?\s*\)')


@dataclass(frozen=True)
class Property:
    text: str
    file: Path
    line: int

    def found(self, name: str) -> Found | None:
        value = {"true": 1.0, "false": 0.0}.get(self.text, number(self.text))
        return None if value is None else Found(value, self.file, self.line, remark=name)

    def numbers(self) -> list[float]:
        """Those of a `Vector3(...)` or a `Transform3D(...)`."""
        return [number(each) or 0 for each in self.text.partition("(")[2].rstrip(") ").split(",")]


@dataclass(frozen=True)
class Section:
    tag: str
    attributes: Mapping[str, str]
    file: Path
    line: int
    properties: dict[str, Property] = field(default_factory=dict)


def _statements(path: Path, text: str) -> Iterator[tuple[int, str]]:
    start = depth = 0
    line = 1
    comment = None
    for token in _TOKEN.finditer(text + "\n"):
        mark = token[0][0]
        depth = max(0, depth + (mark in "[({") - (mark in "])}"))
        if mark == ";" and not depth:
            comment = token.start()
        if mark == "\n" and not depth:
            yield line, text[start : token.start() if comment is None else comment].strip()
            line = line + text.count("\n", start, token.end())
            start = token.end()
            comment = None
    if depth:
        raise cut_short(path)


def sections(path: Path, text: str) -> list[Section]:
    found = [Section("", {}, path, 1)]
    for line, statement in _statements(path, text):
        if statement.startswith("["):
            attributes = {key: value.strip('"') for key, value in _ATTRIBUTE.findall(statement[:4096])}
            found.append(Section(re.split(r"[\s\]]", statement[1:].strip())[0], attributes, path, line))
        elif "=" in statement:
            key, _, value = statement.partition("=")
            found[-1].properties[key.strip()] = Property(value.strip(), path, line)
    return found


@dataclass(frozen=True)
class SceneNode:
    path: tuple[str, ...]  # From the scene's root, whose own is empty.
    name: str
    type: str
    groups: str
    properties: Mapping[str, Property]
    identity: tuple[Path, int]


def _node_path(name: str, parent: str | None) -> tuple[str, ...]:
    """From the scene's root, whose own path is empty."""
    if parent is None:
        return ()
    return (name,) if parent == "." else (*parent.split("/"), name)


class Scenes:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._sections: dict[Path, list[Section]] = {}
        self._nodes: dict[Path, dict[tuple[str, ...], SceneNode]] = {}
        self._has_body: dict[Path, bool] = {}

    def sections(self, path: Path) -> list[Section]:
        if path not in self._sections:
            self._sections[path] = sections(path, self.project.text(path))
        return self._sections[path]

    def resolved(self, address: str, near: Path) -> Path | None:
        """The project's file at a `res://` address. Files given without their folders are matched by name."""
        parts = address.removeprefix("res://").split("/")
        exact = [each for each in self.project.all_named(parts[-1]) if each.parts[-len(parts) :] == tuple(parts)]
        root = self.project.named("project.godot", near=near)
        beside = self.project.named(parts[-1], near=near)
        if root and root.parent.joinpath(*parts) in exact:
            return root.parent.joinpath(*parts)
        if exact:
            return exact[0]
        # A project that was copied out of another keeps the addresses that it had there.
        moved = [each for each in self.project.all_named(parts[-1]) if each.parts[-2:] == tuple(parts[-2:])]
        return moved[0] if len(moved) == 1 else beside if beside and beside.parent == near.parent else None

    def _section_of(self, text: str, file: Path) -> Section | None:
        match = _REFERENCE.fullmatch(text)
        tag = f"{match[1].lower()}_resource" if match else ""
        return next(
            (
                each
                for each in self.sections(file)
                if match and (each.tag, each.attributes.get("id")) == (tag, match[2])
            ),
            None,
        )

    def file_of(self, text: str, file: Path) -> Path | None:
        section = self._section_of(text, file)
        return self.resolved(section.attributes["path"], file) if section and "path" in section.attributes else None

    def resource(self, value: Property) -> Section | None:
        """What a property points to, in this file or in a `.tres` of its own."""
        section = self._section_of(value.text, value.file)
        if section and section.tag == "sub_resource":
            return section
        path = self.file_of(value.text, value.file)
        if not path or path.suffix.lower() != ".tres":
            return None
        by_tag = {each.tag: each for each in self.sections(path)}
        own = by_tag.get("resource", Section("resource", {}, path, 1))
        return replace(own, attributes=by_tag["gd_resource"].attributes) if "gd_resource" in by_tag else None

    def has_body(self, path: Path, depth: int = 0) -> bool:
        if path not in self._has_body:
            self._has_body[path] = False
            data = self.project.peek(path)
            addresses = re.findall(rb'path\s*=\s*"([^"\n]*\.tscn)"', data) if depth < DEEPEST_INSTANCE else []
            sources = filter(None, (self.resolved(each.decode(errors="replace"), path) for each in addresses))
            self._has_body[path] = b'"CharacterBody3D"' in data or any(
                self.has_body(each, depth + 1) for each in sources
            )
        return self._has_body[path]

    def _has_script(self, path: Path) -> bool:
        return b'type="Script"' in self.project.peek(path)

    def nodes(self, path: Path, depth: int = 0) -> dict[tuple[str, ...], SceneNode]:
        if path in self._nodes:
            return self._nodes[path]
        self._nodes[path] = {}  # A scene that holds itself holds nothing more.
        nodes: dict[tuple[str, ...], SceneNode] = {}
        for section in (each for each in self.sections(path) if each.tag == "node"):
            name = section.attributes.get("name", "")
            parent = section.attributes.get("parent")
            at = _node_path(name, parent)
            source = self.file_of(section.attributes.get("instance", ""), path)
            is_in_a_body = any(nodes[at[:i]].type == "CharacterBody3D" for i in range(len(at)) if at[:i] in nodes)
            is_scene = source and depth < DEEPEST_INSTANCE and source.suffix.lower() == ".tscn"
            if source and is_scene and (self.has_body(source) or (is_in_a_body and self._has_script(source))):
                nodes |= {
                    at + inner: replace(node, path=at + inner) for inner, node in self.nodes(source, depth + 1).items()
                }
            base = nodes.get(at) or SceneNode(
                at, name, section.attributes.get("type", ""), "", {}, (path, section.line)
            )
            groups = base.groups + section.attributes.get("groups", "")
            nodes[at] = replace(base, name=name, groups=groups, properties={**base.properties, **section.properties})
        self._nodes[path] = nodes
        return nodes
