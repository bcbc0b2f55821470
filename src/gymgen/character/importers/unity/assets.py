"""Unity's text assets as objects, with prefab instances expanded and their overrides applied."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from gymgen.character.importers.project import Project, shown
from gymgen.character.importers.values import Found, number
from gymgen.core.errors import GymgenError, refusal
from gymgen.core.platforms import needing

with needing(
    "PyYAML", job="reading a project", lacking="Python 3.11 on Windows on ARM", otherwise="use Python 3.12 or later"
):
    import yaml

GAME_OBJECT = 1
TRANSFORM = 4
RIGID_BODY = 54
BEHAVIOUR = 114
CAPSULE = 136
CONTROLLER = 143
PREFAB_INSTANCE = 1001
KEPT_CLASSES = {GAME_OBJECT, TRANSFORM, RIGID_BODY, BEHAVIOUR, CAPSULE, CONTROLLER, PREFAB_INSTANCE, 5, 55, 1045}
DEEPEST_YAML = 64
DEEPEST_PREFAB = 16
LARGEST_OBJECT_CHARS = 4 * 1024 * 1024
ID_MASK = 2**63 - 1
_HEADER = re.compile(r"^--- !u!(\d{1,12}) &(-?\d{1,20})( stripped)?[ \t]*$", re.MULTILINE)
# Before Unity 2018.3, the links between a prefab and its instances had other names.
_SOURCE = r"m_(?:Source|Parent)Prefab:[^}]*?guid:\s*(\w{32})"
_INSTANCE = "m_Prefab(?:Instance|Internal)"
_ORIGINAL = "m_(?:CorrespondingSource|PrefabParent)Object"
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(frozen=True)
class Scalar:
    text: str
    file: Path
    line: int

    def found(self, name: str) -> Found | None:
        value = number(self.text)
        return None if value is None else Found(value, self.file, self.line, remark=name)


def _flattened(path: Path, text: str, first_line: int) -> Iterator[tuple[str, Scalar]]:
    """Each scalar under its dotted path, as an override names it. Events, so that an alias expands to nothing."""
    keys: list[str | int | None] = []  # For each open collection: a list's index, or the key that awaits its value.
    for event in yaml.parse(text, Loader=_LOADER):
        if isinstance(event, yaml.CollectionStartEvent):
            keys.append(0 if isinstance(event, yaml.SequenceStartEvent) else None)
            if len(keys) > DEEPEST_YAML:
                raise refusal(shown(path), f"it is nested over {DEEPEST_YAML} deep", "check that it is a Unity asset")
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            keys.pop()
        elif isinstance(event, yaml.ScalarEvent) and keys:
            if keys[-1] is None:
                keys[-1] = event.value
                continue
            yield (
                ".".join(map(str, keys[1:])),
                Scalar(event.value, path, first_line + (event.start_mark.line if event.start_mark else 0)),
            )
        if keys:
            keys[-1] = keys[-1] + 1 if isinstance(keys[-1], int) else None


@dataclass(frozen=True)
class Document:
    """Parsed only when it is needed, since a scene has thousands."""

    file: Path
    text: str
    line: int

    @cached_property
    def fields(self) -> dict[str, Scalar]:
        try:
            return dict(_flattened(self.file, self.text, self.line)) if len(self.text) < LARGEST_OBJECT_CHARS else {}
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            where = f"{shown(self.file)}, line {self.line + (mark.line if mark else 0)}"
            raise refusal(where, "this is not valid YAML", "open and save it in Unity, or restore it") from None


@dataclass(frozen=True, eq=False)
class Object:
    kind: int
    document: Document
    identity: tuple[Path, int]  # Where it was first defined.
    links: Mapping[str, int]  # Its GameObject and parent, as ids in the file that it is now part of.
    overrides: Mapping[str, Scalar]

    @cached_property
    def fields(self) -> dict[str, Scalar]:
        return {**self.document.fields, **self.overrides}

    def text(self, key: str) -> str:
        return self.fields[key].text if key in self.fields else ""

    def found(self, key: str) -> Found | None:
        return self.fields[key].found(key) if key in self.fields else None


def _link(text: str, key: str) -> int:
    match = re.search(rf"{key}:\s*{{\s*fileID:\s*(-?\d{{1,20}})", text)
    return int(match[1]) if match else 0


def binary_refusal(path: Path) -> GymgenError:
    fix = "in Unity, set Edit > Project Settings > Editor > Asset Serialization to Force Text, save, and try again"
    return refusal(shown(path), "this asset is saved in Unity's binary format", fix)


class Assets:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._objects: dict[Path, dict[int, Object]] = {}
        self._guids: dict[str, dict[str, Path]] = {}
        self._has_body: dict[Path, bool] = {}

    def by_guid(self, guid: str, suffix: str) -> Path | None:
        if suffix not in self._guids:
            metas = ((path, self.project.peek(Path(f"{path}.meta"))) for path in self.project.by_suffix[suffix])
            matches = ((path, re.search(rb"guid:\s*(\w{32})", meta)) for path, meta in metas)
            self._guids[suffix] = {match[1].decode().lower(): path for path, match in matches if match}
        return self._guids[suffix].get(guid.lower())

    def has_body(self, path: Path, depth: int = 0) -> bool:
        """A quick look, with no parsing: whether the file or a prefab in it has a controller or a capsule."""
        if path not in self._has_body:
            self._has_body[path] = False
            data = self.project.peek(path)
            guids = dict.fromkeys(re.findall(_SOURCE.encode(), data)) if depth < DEEPEST_PREFAB else ()
            sources = filter(None, (self.by_guid(guid.decode(), ".prefab") for guid in guids))
            is_own = b"!u!143 " in data or (b"!u!136 " in data and b"!u!114 " in data)
            self._has_body[path] = is_own or any(self.has_body(source, depth + 1) for source in sources)
        return self._has_body[path]

    def _instance(self, instance_id: int, document: Document, depth: int) -> dict[int, Object]:
        guid = re.search(_SOURCE, document.text)
        source = self.by_guid(guid[1], ".prefab") if guid else None
        if source is None or depth > DEEPEST_PREFAB or not self.has_body(source):
            return {}
        fields = document.fields
        overrides: dict[int, dict[str, Scalar]] = {}
        for key, scalar in fields.items():
            if key.endswith(".propertyPath") and (
                target := fields.get(f"{(item := key.rpartition('.')[0])}.target.fileID")
            ):
                own = overrides.setdefault(int(target.text) if target.text.lstrip("-").isdigit() else 0, {})
                if reference := fields.get(f"{item}.objectReference.guid"):
                    own[f"{scalar.text}.guid"] = reference
                elif f"{item}.value" in fields:
                    own[scalar.text] = fields[f"{item}.value"]
        removed = {each.text for key, each in fields.items() if ".m_Removed" in key and key.endswith("fileID")}
        parent = _link(document.text, "m_TransformParent")

        def outer(inner: int) -> int:
            return (instance_id ^ inner) & ID_MASK

        def relinked(key: str, link: int) -> int:
            if link:
                return outer(link)
            return parent if key == "m_Father" else 0  # The prefab's root hangs from the instance's parent.

        return {
            outer(id): replace(
                each,
                links={key: relinked(key, link) for key, link in each.links.items()},
                overrides={**each.overrides, **overrides.get(id, {})},
            )
            for id, each in self.objects(source, depth + 1).items()
            if str(id) not in removed and str(each.links["m_GameObject"]) not in removed
        }

    def objects(self, path: Path, depth: int = 0) -> dict[int, Object]:
        if path in self._objects:
            return self._objects[path]
        text = self.project.text(path)
        headers = list(_HEADER.finditer(text))
        if not headers:
            raise (
                binary_refusal(path)
                if "\0" in text
                else refusal(shown(path), "it holds no Unity objects", "check the path")
            )
        self._objects[path] = {}  # A prefab that holds itself holds nothing more.
        objects: dict[int, Object] = {}
        stand_ins: dict[int, int] = {}
        line = 1
        counted = 0
        for header, following in zip(headers, [*headers[1:], None], strict=True):
            kind = int(header[1])
            id = int(header[2])
            if kind not in KEPT_CLASSES:
                continue
            line = line + text.count("\n", counted, header.end())
            counted = header.end()
            body = text[header.end() : following.start() if following else None]
            if header[3]:  # It stands for an object inside an instance, and in a scene may have any id.
                stand_ins[id] = (_link(body, _INSTANCE) ^ _link(body, _ORIGINAL)) & ID_MASK
            elif kind == PREFAB_INSTANCE:
                objects |= self._instance(id, Document(path, body, line), depth)
            else:
                links = {key: _link(body, key) for key in ("m_GameObject", "m_Father")}
                objects[id] = Object(kind, Document(path, body, line), (path, id), links, {})
        self._objects[path] = {
            id: replace(each, links={key: stand_ins.get(link, link) for key, link in each.links.items()})
            if stand_ins
            else each
            for id, each in objects.items()
        }
        return self._objects[path]
