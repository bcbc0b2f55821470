"""Imports this folder's gymgen kit, gym and levels into Unreal 5. Use Tools > Execute Python Script, outside Play.

Run it again after each rebuild. Assets keep their paths and their materials, so what you have placed stays.
It ends in the gym, or in the planned level that you had open.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import unreal

CM_PER_M = 100
SPAWN_CLEARANCE_CM = 10
YAW_ALONG_THE_GYM = 90  # The file's +Z is Unreal's +Y.
HASH_TAG = "gymgen_sha256"
ACTOR_TAG = "gymgen:"
OLDEST_ENGINE = (5, 2)
FIRST_WITH_HULLS = (5, 4)  # Before it, glTF's UCX_ nodes arrive as meshes of their own.


def require(has_worked: object, action: str) -> None:
    """Stops the script if an editor call has failed. Unreal tells that only by returning False or None."""
    if not has_worked:
        raise RuntimeError(
            f"gymgen: Unreal could not {action}, so the pack is not up to date. The Output Log may say why: "
            "often a file is read-only or not checked out. Mend that, and run this script again."
        )


def engine_version() -> tuple[int, ...]:
    return tuple(int(part) for part in re.findall(r"\d+", unreal.SystemLibrary.get_engine_version())[:2])


def to_unreal(point_m: Sequence[float]) -> tuple[float, float, float]:
    """The same mapping that the glTF importer applies to the meshes."""
    return CM_PER_M * point_m[0], CM_PER_M * point_m[2], CM_PER_M * point_m[1]


def content_folder(pack: Path) -> str:
    """Named after the pack's folder, so that two packs can share a project."""
    return "/Game/Gymgen/" + re.sub(r"[^\w-]", "_", pack.name)


def set_properties(owner: Any, **values: object) -> None:
    """Interchange's settings were renamed between 5.x releases. What is missing here is passed over."""
    for name, value in values.items():
        with contextlib.suppress(Exception):  # Unreal raises a plain Exception for an unknown property.
            owner.set_editor_property(name, value)


def import_options(*, with_materials: bool) -> Any:
    pipeline = unreal.InterchangeGenericAssetsPipeline()
    set_properties(pipeline, use_source_name_for_asset=True, scene_name_sub_folder=False, asset_type_sub_folders=False)
    set_properties(
        pipeline.get_editor_property("mesh_pipeline"),
        collision=True,
        import_collision=True,
        import_collision_according_to_mesh_name=True,
        one_convex_hull_per_ucx=True,
        build_nanite=False,  # It would simplify the lettering away.
    )
    # Recomputed normals would round off every hard edge.
    set_properties(pipeline.get_editor_property("common_meshes_properties"), recompute_normals=False)
    materials = pipeline.get_editor_property("material_pipeline")
    set_properties(materials, import_materials=with_materials)
    set_properties(materials.get_editor_property("texture_pipeline"), import_textures=with_materials)
    pipelines = [pipeline]
    if hasattr(unreal, "InterchangeGLTFPipeline"):  # It makes material instances, which need no shader of their own.
        pipelines.append(unreal.InterchangeGLTFPipeline())
    options = unreal.InterchangePipelineStackOverride()
    if hasattr(options, "add_pipeline"):
        for each in pipelines:
            options.add_pipeline(each)
    else:  # 5.2
        options.set_editor_property("override_pipelines", pipelines)
    return options


def asset_at(path: str, kind: Any) -> Any:
    assets = unreal.EditorAssetLibrary
    if not assets.does_asset_exist(path):
        return None
    asset = assets.load_asset(path)
    require(asset is not None, f"load {path}")
    return asset if isinstance(asset, kind) else None


def chosen_materials(mesh: Any) -> dict[str, Any]:
    """By slot. The engine's own chequer is what a slot gets when its material was not found."""
    slots = mesh.get_editor_property("static_materials")
    materials = {
        str(slot.get_editor_property("material_slot_name")): slot.get_editor_property("material_interface")
        for slot in slots
    }
    return {slot: each for slot, each in materials.items() if each and each.get_name() != "WorldGridMaterial"}


def shared_materials(folder: str, names: Sequence[str]) -> dict[str, Any]:
    """Those that the folder has. An earlier gymgen's texture that has a material's name is moved out of the way."""
    for name in names:
        path = f"{folder}/{name}"
        if asset_at(path, unreal.Texture2D):
            was_renamed = unreal.EditorAssetLibrary.rename_asset(path, f"{folder}/T_{name}")
            require(was_renamed, f"rename the texture {path} to T_{name}")
    return {name: each for name in names if (each := asset_at(f"{folder}/{name}", unreal.MaterialInterface))}


def remove_hulls(mesh: Any) -> None:
    meshes = unreal.get_editor_subsystem(unreal.StaticMeshEditorSubsystem)
    require(meshes.remove_collisions(mesh), f"remove the collision of {mesh.get_name()}")


def check_collision(mesh: Any, model: dict[str, Any], *, has_strays: bool) -> None:
    meshes = unreal.get_editor_subsystem(unreal.StaticMeshEditorSubsystem)
    # A mesh whose hulls were not read is given one around the whole of it, so a count of one proves nothing.
    were_read = engine_version() >= FIRST_WITH_HULLS and not has_strays
    found = meshes.get_convex_collision_count(mesh) if were_read else 0
    require(found >= 0, f"count the hulls of {model['name']}")
    flag = unreal.CollisionTraceFlag.CTF_USE_DEFAULT
    if not model["hulls"]:
        remove_hulls(mesh)  # Labels would otherwise get one hull around them all.
        flag = unreal.CollisionTraceFlag.CTF_USE_SIMPLE_AS_COMPLEX
    elif found != model["hulls"]:
        # One generated hull would seal a doorway. The mesh's own triangles do not.
        flag = unreal.CollisionTraceFlag.CTF_USE_COMPLEX_AS_SIMPLE
        unreal.log_warning(
            f"gymgen: {model['name']} has {found} of its {model['hulls']} hulls, so it collides as drawn."
        )
    mesh.get_editor_property("body_setup").set_editor_property("collision_trace_flag", flag)


def imported(pack: Path, model: dict[str, Any]) -> Any:
    """The model's static mesh, imported if its file has changed."""
    assets = unreal.EditorAssetLibrary
    source = pack / model["path"]
    folder = f"{content_folder(pack)}/{model['group']}"
    old = asset_at(f"{folder}/{model['name']}", unreal.StaticMesh)
    # With the engine's version, since a newer one may read the hulls that an older one could not.
    digest = hashlib.sha256(source.read_bytes() + repr(engine_version()).encode()).hexdigest()
    if old and assets.get_metadata_tag(old, HASH_TAG) == digest:
        return old
    chosen = chosen_materials(old) if old else {}
    if old:
        assets.set_metadata_tag(old, HASH_TAG, "")  # If a step below fails, the mesh matches no file.
        remove_hulls(old)  # 5.4 would add the new hulls to these.
    # Importing materials again would undo the user's edits to them.
    lacks_materials = len(shared_materials(folder, model["materials"])) < len(model["materials"])

    task = unreal.AssetImportTask()
    options = import_options(with_materials=lacks_materials)
    settings = {"filename": str(source), "destination_path": folder, "options": options}
    for name, value in {**settings, "automated": True, "replace_existing": True, "save": False}.items():
        task.set_editor_property(name, value)
    unreal.AssetToolsHelpers.get_asset_tools().import_asset_tasks([task])
    meshes = [each for each in task.get_objects() if isinstance(each, unreal.StaticMesh)]
    mesh = next((each for each in meshes if each.get_name() == model["name"]), None)
    if mesh is None:
        raise RuntimeError(f"Unreal made no mesh called {model['name']} from {source}. Is the Interchange plugin on?")

    for slot, material in (shared_materials(folder, model["materials"]) | chosen).items():
        if (index := mesh.get_material_index(slot)) >= 0:
            mesh.set_material(index, material)
    strays = [each for each in meshes if each.get_name().startswith("UCX_")]
    check_collision(mesh, model, has_strays=bool(strays))
    for stray in strays:
        action = f"delete the stray hull {stray.get_name()}"
        require(assets.delete_loaded_asset(stray), action)
    assets.set_metadata_tag(mesh, HASH_TAG, digest)
    return mesh


def path_of_open_map() -> str:
    world = unreal.get_editor_subsystem(unreal.UnrealEditorSubsystem).get_editor_world()
    return str(world.get_path_name()).partition(".")[0] if world else ""


def open_map(path: str) -> bool:
    """Opens the map, or makes it. Returns False if the one that is open has changes that the user did not settle."""
    if path_of_open_map() == path:
        return True
    if not unreal.EditorLoadingAndSavingUtils.save_dirty_packages_with_dialog(True, False):
        return False
    levels = unreal.get_editor_subsystem(unreal.LevelEditorSubsystem)
    if unreal.EditorAssetLibrary.does_asset_exist(path):
        require(levels.load_level(path), f"open {path}")
    else:
        require(levels.new_level(path), f"create {path}")
    return True


class Actors:
    """Those of the open level that an earlier run placed. Any that this run does not ask for are then removed."""

    def __init__(self) -> None:
        self.editor = unreal.get_editor_subsystem(unreal.EditorActorSubsystem)
        self.left: dict[str, Any] = {}
        for actor in self.editor.get_all_level_actors():
            # A duplicate carries the tag too, but has another label.
            if ACTOR_TAG + actor.get_actor_label() in map(str, actor.get_editor_property("tags")):
                self.left[actor.get_actor_label()] = actor

    def _ensure(self, label: str, folder: str, spawn: Any, what: Any, rotation: Any) -> Any:
        if label in self.left:
            return self.left.pop(label)
        actor = spawn(what, unreal.Vector(0, 0, 0), rotation)
        require(actor is not None, f"place {label}")
        actor.set_actor_label(label)
        actor.set_folder_path(folder)
        actor.set_editor_property("tags", [ACTOR_TAG + label])
        return actor

    def of_mesh(self, label: str, mesh: Any, folder: str = "Gym") -> Any:
        return self._ensure(label, folder, self.editor.spawn_actor_from_object, mesh, unreal.Rotator())

    def of_class(self, label: str, kind: Any, **angles: float) -> Any:
        return self._ensure(label, "Gym", self.editor.spawn_actor_from_class, kind, unreal.Rotator(**angles))

    def finish(self, spawn_m: Sequence[float], height_m: float) -> None:
        """Adds the start and the lights, and removes what is no longer asked for."""
        start = self.of_class("GymStart", unreal.PlayerStart, yaw=YAW_ALONG_THE_GYM)
        x, y, z = to_unreal(spawn_m)
        start.set_actor_location(unreal.Vector(x, y, z + CM_PER_M * height_m / 2 + SPAWN_CLEARANCE_CM), False, True)
        sun = self.of_class("GymSun", unreal.DirectionalLight, pitch=-50, yaw=60)
        sky = self.of_class("GymSkyLight", unreal.SkyLight)
        self.of_class("GymSky", unreal.SkyAtmosphere)
        for light in (sun, sky):
            light.get_editor_property("root_component").set_mobility(unreal.ComponentMobility.MOVABLE)
        set_properties(sky.get_editor_property("light_component"), real_time_capture=True)
        for label, actor in self.left.items():
            require(self.editor.destroy_actor(actor), f"remove {label}")


def place_gym(manifest: dict[str, Any], meshes: dict[str, Any]) -> None:
    actors = Actors()
    for model in (each for each in manifest["models"] if each["group"] == "gym"):
        actors.of_mesh(model["name"], meshes[model["path"]])
    actors.finish(manifest["spawn"]["at"], manifest["profile"]["height"])


def place_level(manifest: dict[str, Any], level: dict[str, Any], meshes: dict[str, Any]) -> None:
    actors = Actors()
    kit = {piece["id"]: meshes[piece["files"][0]] for piece in manifest["pieces"]}
    for each in level["placements"]:
        actor = actors.of_mesh(each["id"], kit[each["piece"]], folder=each["station"])
        actor.set_actor_location(unreal.Vector(*to_unreal(each["at"])), False, True)
        actor.set_actor_rotation(unreal.Rotator(yaw=-each["yaw"]), True)  # Swapping two axes reverses a turn.
    for marker in (*level["goals"], *level.get("markers", ())):
        point = actors.of_class(marker["id"], unreal.TargetPoint)
        point.set_actor_location(unreal.Vector(*to_unreal(marker["at"])), False, True)
    actors.finish(level["spawn"]["at"], manifest["profile"]["height"])


class Map(NamedTuple):
    """One of the pack's maps, and the function that places its actors while it is open."""

    title: str
    path: str
    place: Callable[[], None]


def maps_of(folder: str, manifest: dict[str, Any], meshes: dict[str, Any]) -> list[Map]:
    """Lists the maps so that the last is the one to leave open: the one that is open now, or else the gym."""
    maps = []
    for level in manifest.get("levels", ()):
        place = partial(place_level, manifest, level, meshes)
        maps.append(Map(f"the level {level['id']}", f"{folder}/Levels/{level['id']}", place))
    maps.append(Map("the gym", f"{folder}/Gym", partial(place_gym, manifest, meshes)))
    open_path = path_of_open_map()
    return sorted(maps, key=lambda each: each.path == open_path)


def update_maps(maps: Sequence[Map]) -> None:
    levels = unreal.get_editor_subsystem(unreal.LevelEditorSubsystem)
    for index, each in enumerate(maps):
        if not open_map(each.path):
            stale = " and ".join(later.title for later in maps[index:])
            unreal.log_warning(
                f"gymgen: the open map was not saved, so {stale} could not be updated. Run this script again."
            )
            return
        each.place()
        require(levels.save_current_level(), f"save {each.path}")
        unreal.log(f"gymgen: {each.title} is ready, in {each.path}.")
    unreal.log(f"gymgen: {maps[-1].title} is open. Press Play.")


def import_models(pack: Path, models: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Imports and saves the models, and returns their meshes by the path of each one's file."""
    meshes = {}
    with unreal.ScopedSlowTask(len(models), "Importing the gym and the kit") as progress:
        progress.make_dialog()
        for model in models:
            progress.enter_progress_frame(1, model["name"])
            meshes[model["path"]] = imported(pack, model)
    folder = content_folder(pack)
    require(unreal.EditorAssetLibrary.save_directory(folder), f"save the assets in {folder}")
    unreal.log(f"gymgen: the kit is ready, in {folder}/kit.")
    return meshes


def main(pack: Path) -> None:
    if engine_version() < OLDEST_ENGINE:
        raise RuntimeError(
            "This pack needs Unreal {}.{} or later, for its Interchange importer.".format(*OLDEST_ENGINE)
        )
    # During Play the importer still runs, but no asset can be found or saved, and no hull counted.
    if unreal.get_editor_subsystem(unreal.LevelEditorSubsystem).is_in_play_in_editor():
        raise RuntimeError("gymgen: the game is playing, so nothing was changed. Stop it, and run the script again.")
    manifest = json.loads((pack / "manifest.json").read_text("utf-8"))
    meshes = import_models(pack, manifest["models"])
    update_maps(maps_of(content_folder(pack), manifest, meshes))


if __name__ == "__main__":
    main(Path(__file__).resolve().parent)
