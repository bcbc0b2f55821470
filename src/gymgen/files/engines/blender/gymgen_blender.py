"""Loads this folder's gymgen gym, kit and levels into Blender. Open it in the Scripting tab, and press Run.

Run it again after each rebuild. Meshes are updated in place, so your placed copies and your materials stay.
"""

import hashlib
import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy  # isort: skip
import bmesh

SCRIPT = "gymgen_blender.py"
# Custom properties, by which a later run finds its own data however it has been renamed.
KEY = "gymgen_key"
SHAPE = "gymgen_shape"
SLOTS = "gymgen_slots"
MEMBERS = "gymgen_members"
KIT_CLEARANCE_MODULES = 3


def pack_folder() -> Path:
    """In the text editor, `__file__` is not a real path."""
    text = getattr(bpy.context.space_data, "text", None)
    script = Path(bpy.path.abspath(text.filepath) if text else __file__)
    if not (script.parent / "manifest.json").is_file():
        raise RuntimeError(f"Open {SCRIPT} from the folder that gymgen built, with Text > Open.")
    return script.resolve().parent


def plain_name(block: Any) -> str:
    return re.sub(r"\.\d+$", "", block.name)


def shape_of(mesh: Any) -> str:
    coordinates = [0.0] * (3 * len(mesh.vertices))
    mesh.vertices.foreach_get("co", coordinates)
    return hashlib.sha256(repr((coordinates, len(mesh.polygons))).encode()).hexdigest()


def with_key(blocks: Any, key: str) -> list[Any]:
    return [block for block in blocks if block.get(KEY) == key and not block.library]


def collection(key: str, name: str, parent: Any) -> Any:
    found = next(iter(with_key(bpy.data.collections, key)), None)
    if found is None:
        found = bpy.data.collections.new(name)
        found[KEY] = key
        found[MEMBERS] = {}
    if not found.users:
        parent.children.link(found)
    return found


def imported(path: Path) -> list[Any]:
    """The file's mesh objects, loose and in no collection."""
    before = set(bpy.data.objects)
    bpy.ops.import_scene.gltf(filepath=str(path), merge_vertices=True, import_shading="FLAT")
    objects = sorted(set(bpy.data.objects) - before, key=lambda each: each.name)
    meshes = [each for each in objects if each.type == "MESH"]
    for each in meshes:
        each.parent = None  # The groups stand at the origin, so nothing moves.
        for owner in each.users_collection:
            owner.objects.unlink(each)
    bpy.data.batch_remove([each for each in objects if each.type != "MESH"])
    return meshes


def share(pack: str, blocks: Any, fresh: list[Any], *, keep_old: bool) -> None:
    """Leaves one material or image of each name."""
    for block in fresh:
        key = f"{pack}/{plain_name(block)}"
        old = next(iter(with_key(blocks, key)), None)
        block[KEY] = key
        if old:
            kept, dropped, name = (old, block, old.name) if keep_old else (block, old, old.name)
            dropped.user_remap(kept)
            blocks.remove(dropped)
            kept.name = name


def refill(mesh: Any, source: Any) -> None:
    """Gives `mesh` the geometry of `source`. A material that the user put in a slot stays in that slot's role."""
    chosen = dict(zip(mesh[SLOTS].split(), mesh.materials, strict=False))
    geometry = bmesh.new()
    geometry.from_mesh(source)
    if mesh[SLOTS] != source[SLOTS]:
        mesh.materials.clear()
        for role, material in zip(source[SLOTS].split(), source.materials, strict=True):
            mesh.materials.append(chosen.get(role, material))
    geometry.to_mesh(mesh)
    geometry.free()
    mesh.update()
    mesh[SLOTS], mesh[SHAPE] = source[SLOTS], shape_of(mesh)


def updated(key: str, source: Any, edited: list[str]) -> Any:
    """Updates the mesh of this key and every copy of it, except those that the user has remodelled."""
    source[SLOTS] = " ".join(material[KEY].rpartition("/")[2] for material in source.materials)
    pristine = []
    for mesh in with_key(bpy.data.meshes, key):
        if shape_of(mesh) == mesh[SHAPE]:
            refill(mesh, source)
            pristine.append(mesh)
        else:
            edited.append(mesh.name)
    if pristine:
        return pristine[0]
    source[KEY], source[SHAPE] = key, shape_of(source)
    return source


def drop_all_but(members: Any, names: set[str]) -> list[Any]:
    """Deletes the other objects, and returns their meshes."""
    meshes = []
    for name in set(members.keys()) - names:
        if members[name]:
            meshes.append(members[name].data)
            bpy.data.objects.remove(members[name])
        del members[name]
    return meshes


def load(pack: str, path: Path, home: Any, *, offset_m: float = 0) -> Iterator[str]:
    """Brings one file into `home`, and yields the name of each mesh that was left as the user edited it."""
    materials = set(bpy.data.materials)
    images = set(bpy.data.images)
    objects = imported(path)
    share(pack, bpy.data.images, [each for each in bpy.data.images if each not in images], keep_old=False)
    share(pack, bpy.data.materials, [each for each in bpy.data.materials if each not in materials], keep_old=True)

    edited: list[str] = []
    # The gym's building is made of kit pieces. Its meshes are kept apart, so that the kit's are only the user's.
    sources = {each.data: f"{pack}/{path.stem}/{plain_name(each.data)}" for each in objects}
    meshes = {source: updated(key, source, edited) for source, key in sources.items()}
    members = home[MEMBERS]
    names = set()
    for fresh in objects:
        name = plain_name(fresh)
        mesh = meshes[fresh.data]
        names.add(name)
        fresh.location.y += offset_m
        own = members.get(name)
        if own and own.users_collection:
            if own.data.name not in edited:
                own.data = mesh
            own.location = fresh.location
            own.rotation_quaternion = fresh.rotation_quaternion
            bpy.data.objects.remove(fresh)
        else:
            fresh.data = mesh
            members[name] = fresh
            home.objects.link(fresh)
    dropped = drop_all_but(members, names)
    bpy.data.batch_remove([mesh for mesh in {*sources, *dropped} if mesh and not mesh.users])
    yield from edited


def place_level(pack: str, level: dict[str, Any], kit: Any) -> None:
    """In a scene of its own, as linked copies of the kit's pieces, with a collection for each room and link."""
    key = f"{pack}/levels/{level['id']}"
    scene = next(iter(with_key(bpy.data.scenes, key)), None) or bpy.data.scenes.new(level["id"])
    scene[KEY] = key
    root = collection(key, level["id"], scene.collection)
    members = root[MEMBERS]
    names = set()
    groups = {
        id: collection(f"{key}/{id}", id, root) for id in dict.fromkeys(p["station"] for p in level["placements"])
    }
    empties = [{"id": "spawn", **level["spawn"]}, *level["goals"], *level.get("markers", ())]
    for record in (*level["placements"], *empties):
        names.add(name := hashlib.sha256(record["id"].encode()).hexdigest()[:32])  # A property's name must be short.
        mesh = kit[MEMBERS][record["piece"]].data if "piece" in record else None
        own = members.get(name)
        if not (own and own.users_collection):
            own = members[name] = bpy.data.objects.new(record["id"], mesh)
            groups.get(record.get("station"), root).objects.link(own)
        x, y, z = record["at"]
        own.location = (x, -z, y)
        own.rotation_euler = (0, 0, math.radians(record.get("yaw", 0)))
    drop_all_but(members, names)
    for emptied in [each for each in root.children if each.get(KEY) and not each.all_objects]:
        bpy.data.collections.remove(emptied)


def set_grid(size_m: float) -> None:
    for screen in bpy.data.screens:
        for space in (space for area in screen.areas for space in area.spaces if space.type == "VIEW_3D"):
            space.overlay.grid_scale = size_m
            space.shading.color_type = "TEXTURE"


def main() -> None:
    folder = pack_folder()
    manifest = json.loads((folder / "manifest.json").read_text("utf-8"))
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    pack = folder.name
    root = collection(pack, pack, bpy.context.scene.collection)
    gym, kit = (collection(f"{pack}/{part}", f"{pack} {part}", root) for part in ("gym", "kit"))
    # The showroom stands behind the spawn. A file's +Z is Blender's -Y.
    module_m = next(metric["value"] for metric in manifest["metrics"] if metric["id"] == "module")
    offset_m = manifest["showroom_length"] + KIT_CLEARANCE_MODULES * module_m
    edited = [*load(pack, folder / "kit.glb", kit, offset_m=offset_m), *load(pack, folder / "gym.glb", gym)]

    for piece in manifest["pieces"]:
        own = kit[MEMBERS][piece["id"]]
        if not own.asset_data:
            own.asset_mark()
            if not bpy.app.background:
                own.asset_generate_preview()
        own.asset_data.description = piece["summary"]
    if not root[MEMBERS].get("spawn"):
        spawn = root[MEMBERS]["spawn"] = bpy.data.objects.new("spawn", None)
        spawn.empty_display_type = "ARROWS"
        root.objects.link(spawn)
    for level in manifest.get("levels", ()):
        place_level(pack, level, kit)
    set_grid(manifest["grid"]["size"])
    for name in edited:
        print(f"gymgen: the mesh {name} has been edited, so it was not updated.")
    print(f"gymgen: {pack} is up to date.")


if __name__ == "__main__":
    main()
