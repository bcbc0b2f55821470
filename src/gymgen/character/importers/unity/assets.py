"""Turns a Unity prefab, scene or asset into its objects, with prefab instances expanded.

It takes a project's file, and gives the objects in it that can matter to a character, by their ids. The file is cut at
each object's header, and links are found by pattern, so that no YAML is parsed until a field is asked for. An instance
of a prefab brings in that prefab's objects, under new ids and with the instance's overrides.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from gymgen.character.importers.project import LARGEST_SCRIPT_BYTES, Project, shown
from gymgen.character.importers.unity.documents import YamlDocument, YamlScalar
from gymgen.character.importers.values import FoundValue
from gymgen.core.errors import GymgenError, refusal

# How many prefabs deep instances are expanded. Fewer misses a nested player, and many more could overflow the stack.
DEEPEST_PREFAB = 16
OBJECT_TAG = b"!u!"  # In the header of every object of a text asset.

# Its groups are the class's id, the object's id, and a mark on an object that only stands for one inside an instance.
_HEADER = re.compile(r"^--- !u!(\d{1,12}) &(-?\d{1,20})( stripped)?[ \t]*$", re.MULTILINE)
_GUID = re.compile(rb"guid:\s*(\w{32})")
# The links between a prefab and its instances, under their names from Unity 2018.3 and from before it.
_SOURCE_PREFAB_GUID = r"m_(?:Source|Parent)Prefab:[^}]*?guid:\s*(\w{32})"
_INSTANCE_KEY = "m_Prefab(?:Instance|Internal)"
_SOURCE_OBJECT_KEY = "m_(?:CorrespondingSource|PrefabParent)Object"


class UnityClass(IntEnum):
    """Unity's own ids for the classes that are read. Objects of any other class are skipped."""

    GAME_OBJECT = 1
    TRANSFORM = 4
    TIME_MANAGER = 5
    RIGID_BODY = 54
    PHYSICS_MANAGER = 55
    BEHAVIOUR = 114  # A script on a GameObject, or an asset made from a script.
    CAPSULE_COLLIDER = 136
    CHARACTER_CONTROLLER = 143
    PREFAB_INSTANCE = 1001
    BUILD_SETTINGS = 1045

    def is_in(self, data: bytes) -> bool:
        """Returns whether a file's bytes have the header of an object of this class."""
        return b"!u!%d " % self in data


_READ_CLASS_IDS = frozenset(UnityClass)


@dataclass(frozen=True, eq=False)
class UnityObject:
    """A GameObject, a component or an asset. Its two links are ids in the file that it is now part of, or 0."""

    unity_class: UnityClass
    document: YamlDocument  # Its text, where it was first defined.
    identity: tuple[Path, int]  # The file and the id of that first definition.
    game_object: int  # The GameObject that a component is on.
    parent: int  # The transform above a transform.
    overrides: Mapping[str, YamlScalar]  # What prefab instances have changed, by dotted path.

    @cached_property
    def fields(self) -> dict[str, YamlScalar]:
        """Every scalar, by its dotted path, with the overrides applied."""
        return {**self.document.fields, **self.overrides}

    @property
    def is_enabled(self) -> bool:
        return self.text("m_Enabled") != "0"

    def text(self, key: str) -> str:
        """Returns a field's text, which is empty if there is no such field."""
        return self.fields[key].text if key in self.fields else ""

    def found(self, key: str) -> FoundValue | None:
        """Returns a field's number, or None if there is no such field or it is not a number."""
        return self.fields[key].found(key) if key in self.fields else None


Objects = dict[int, UnityObject]  # By id, in the order of the file.


class _Entry(NamedTuple):
    """One object as a file has it, before instances are expanded."""

    unity_class: UnityClass
    object_id: int
    is_stand_in: bool  # It only gives an id in this file to an object inside an instance. Unity calls it stripped.
    document: YamlDocument


def binary_asset_error(path: Path) -> GymgenError:
    fix = "in Unity, set Edit > Project Settings > Editor > Asset Serialization to Force Text, save, and try again"
    return refusal(shown(path), "this asset is saved in Unity's binary format", fix)


def _entries(path: Path, text: str) -> Iterator[_Entry]:
    """Yields a file's objects of the classes that are read. A file with no object at all is refused."""
    headers = list(_HEADER.finditer(text))
    if not headers and "\0" in text:
        raise binary_asset_error(path)
    if not headers:
        raise refusal(shown(path), "it holds no Unity objects", "check the path")
    ends = [*(header.start() for header in headers[1:]), len(text)]
    line = 1
    counted_to = 0
    for header, end in zip(headers, ends, strict=True):
        class_id, object_id, stripped = header.groups()
        if int(class_id) in _READ_CLASS_IDS:
            line += text.count("\n", counted_to, header.end())
            counted_to = header.end()
            document = YamlDocument(path, text[header.end() : end], line)
            yield _Entry(UnityClass(int(class_id)), int(object_id), bool(stripped), document)


def _link(document: YamlDocument, key: str) -> int:
    """Returns the id in an object's `key: {fileID: id}`, or 0 if it has none."""
    match = re.search(rf"{key}:\s*{{\s*fileID:\s*(-?\d{{1,20}})", document.text)
    return int(match[1]) if match else 0


def _id_in_instance(instance_id: int, id_in_prefab: int) -> int:
    """Returns the id that Unity gives to a prefab's object in the file that holds an instance of the prefab."""
    return (instance_id ^ id_in_prefab) & (2**63 - 1)


def _overrides_by_target(instance: YamlDocument) -> dict[int, dict[str, YamlScalar]]:
    """Returns the fields that an instance changes, by the id in the prefab of the object that has them."""
    fields = instance.fields
    overrides: dict[int, dict[str, YamlScalar]] = {}
    for key, property_path in fields.items():
        if not key.endswith(".propertyPath"):
            continue
        change = key.removesuffix(".propertyPath")
        target = fields.get(f"{change}.target.fileID")
        if target is None:
            continue
        target_id = int(target.text) if target.text.lstrip("-").isdigit() else 0
        changed = overrides.setdefault(target_id, {})
        if guid := fields.get(f"{change}.objectReference.guid"):
            changed[f"{property_path.text}.guid"] = guid
        elif value := fields.get(f"{change}.value"):
            changed[property_path.text] = value
    return overrides


def _relinked(unity_object: UnityObject, real_ids: dict[int, int]) -> UnityObject:
    """Returns an object with each link to a stand-in turned into a link to the object that it stands for."""
    game_object = real_ids.get(unity_object.game_object, unity_object.game_object)
    return replace(unity_object, game_object=game_object, parent=real_ids.get(unity_object.parent, unity_object.parent))


class Assets:
    """The prefabs, scenes and assets of one project. Each is read once, when it is first needed."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._objects: dict[Path, Objects] = {}
        self._files_by_guid: dict[str, dict[str, Path]] = {}  # By suffix first.
        self._has_body: dict[Path, bool] = {}

    def guid_of(self, path: Path) -> str | None:
        """Returns the id by which other files refer to a file, from the `.meta` file beside it."""
        match = _GUID.search(self.project.peek(Path(f"{path}.meta")))
        return match[1].decode() if match else None

    def file_with_guid(self, guid: str, suffix: str) -> Path | None:
        if suffix not in self._files_by_guid:
            guids = {path: self.guid_of(path) for path in self.project.by_suffix[suffix]}
            self._files_by_guid[suffix] = {each.lower(): path for path, each in guids.items() if each}
        return self._files_by_guid[suffix].get(guid.lower())

    def project_settings(self, file_name: str, near: Path) -> UnityObject | None:
        """Returns the object in a file of settings, such as `TimeManager.asset`, unless it is absent or binary."""
        path = self.project.nearest_named(file_name, near=near)
        if not path or OBJECT_TAG not in self.project.peek(path):
            return None
        return next(iter(self.objects(path).values()), None)

    def may_hold_movement_settings(self, path: Path) -> bool:
        """Returns whether an asset is a small one, made from a script, that mentions a speed or a jump."""
        data = self.project.peek(path)
        is_small_and_scripted = UnityClass.BEHAVIOUR.is_in(data) and len(data) < LARGEST_SCRIPT_BYTES
        return is_small_and_scripted and bool(re.search(rb"(?i)speed|jump", data))

    def has_body(self, path: Path, depth: int = 0) -> bool:
        """Returns whether a file, or a prefab in it, may have a character's body. It is a search, with no parsing."""
        if path not in self._has_body:
            self._has_body[path] = False  # This ends the search in a prefab that holds itself.
            data = self.project.peek(path)
            has_scripted_capsule = UnityClass.CAPSULE_COLLIDER.is_in(data) and UnityClass.BEHAVIOUR.is_in(data)
            has_its_own = has_scripted_capsule or UnityClass.CHARACTER_CONTROLLER.is_in(data)
            guids = dict.fromkeys(re.findall(_SOURCE_PREFAB_GUID.encode(), data)) if depth < DEEPEST_PREFAB else ()
            prefabs = filter(None, (self.file_with_guid(guid.decode(), ".prefab") for guid in guids))
            self._has_body[path] = has_its_own or any(self.has_body(prefab, depth + 1) for prefab in prefabs)
        return self._has_body[path]

    def _instanced_objects(self, instance_id: int, instance: YamlDocument, depth: int) -> Objects:
        """Returns the objects that a prefab instance brings in. A prefab with no body brings none."""
        guid = re.search(_SOURCE_PREFAB_GUID, instance.text)
        prefab = self.file_with_guid(guid[1], ".prefab") if guid else None
        if prefab is None or depth > DEEPEST_PREFAB or not self.has_body(prefab):
            return {}
        overrides = _overrides_by_target(instance)
        removed = {each.text for key, each in instance.fields.items() if ".m_Removed" in key and key.endswith("fileID")}
        parent_of_root = _link(instance, "m_TransformParent")
        objects: Objects = {}
        for inner_id, inner in self.objects(prefab, depth + 1).items():
            if str(inner_id) not in removed and str(inner.game_object) not in removed:
                objects[_id_in_instance(instance_id, inner_id)] = replace(
                    inner,
                    game_object=_id_in_instance(instance_id, inner.game_object) if inner.game_object else 0,
                    parent=_id_in_instance(instance_id, inner.parent) if inner.parent else parent_of_root,
                    overrides={**inner.overrides, **overrides.get(inner_id, {})},
                )
        return objects

    def objects(self, path: Path, depth: int = 0) -> Objects:
        """Returns a file's objects, with instances expanded. `depth` counts the prefabs that it is inside."""
        if path in self._objects:
            return self._objects[path]
        entries = list(_entries(path, self.project.read_text(path)))
        self._objects[path] = {}  # A prefab that holds itself gets nothing more from that.
        objects: Objects = {}
        real_ids: dict[int, int] = {}  # By the id of a stand-in, which in a scene may be any number.
        for unity_class, object_id, is_stand_in, document in entries:
            if is_stand_in:
                real_ids[object_id] = _id_in_instance(
                    _link(document, _INSTANCE_KEY), _link(document, _SOURCE_OBJECT_KEY)
                )
            elif unity_class == UnityClass.PREFAB_INSTANCE:
                objects |= self._instanced_objects(object_id, document, depth)
            else:
                game_object = _link(document, "m_GameObject")
                parent = _link(document, "m_Father")
                objects[object_id] = UnityObject(unity_class, document, (path, object_id), game_object, parent, {})
        if real_ids:
            objects = {object_id: _relinked(each, real_ids) for object_id, each in objects.items()}
        self._objects[path] = objects
        return objects
