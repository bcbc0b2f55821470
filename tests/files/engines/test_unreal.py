"""The pack's script, run against a stand-in for the editor that reads the real GLB files."""

import json
import runpy
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock, Mock

import numpy as np
import pygltflib
import pytest
import trimesh
from plans import DASH, bounds_of, drawn_bounds
from recordings import PLAIN, wander
from support import manifest_in, run

from gymgen.files.recording import read_recording

GYM = "/Game/Gymgen/Gym/Gym"
CASTLE = "/Game/Gymgen/Gym/Levels/castle"
WITH_LEVELS = ("--level=castle", "--level=course", "--no-audit")


class Properties:
    def __init__(self, **values):
        self.values = values

    def get_editor_property(self, name):
        return self.values[name] if name in self.values else self.values.setdefault(name, Mock())

    def set_editor_property(self, name, value):
        self.values[name] = value


class Asset(Properties):
    def __init__(self, name, **values):
        super().__init__(**values)
        self.name = name

    def get_name(self):
        return self.name


class Texture2D(Asset):
    pass


class Material(Asset):
    pass


class StaticMesh(Asset):
    hulls = 0

    def material(self):
        return self.values["static_materials"][0].values["material_interface"]

    def get_material_index(self, slot):
        slots = [each.values["material_slot_name"] for each in self.values["static_materials"]]
        return slots.index(slot) if slot in slots else -1

    def set_material(self, index, material):
        self.values["static_materials"][index].values["material_interface"] = material


class Task(Properties):
    def get_objects(self):
        return self.objects


class Stack(list):
    add_pipeline = list.append


def pipeline():
    textures = Properties(texture_pipeline=Properties())
    return Properties(material_pipeline=textures, common_meshes_properties=Properties(recompute_normals=True))


def document_of(path):
    """Returns the JSON chunk of a GLB file, without the slow work of making pygltflib's model of it."""
    data = Path(path).read_bytes()
    length = int.from_bytes(data[12:16], "little")
    return json.loads(data[20 : 20 + length], object_hook=lambda fields: SimpleNamespace(**fields))


class Editor:
    """It has each version's known faults. While `is_playing`, or for a call in `failing`, calls fail as Unreal's do."""

    def __init__(self, version="5.6"):
        self.version = version
        self.assets = {}
        self.tags = {}
        self.imports = []
        self.maps = {}
        self.open_path = "/Game/Mine"
        self.actors = []
        self.unsaved = set()
        self.log = []
        self.is_playing = False
        self.failing = set()
        api = self.api = MagicMock(StaticMesh=StaticMesh, AssetImportTask=Task, Vector=lambda *xyz: xyz, Rotator=dict)
        api.log = api.log_warning = self.log.append
        api.Texture2D, api.MaterialInterface = Texture2D, Material
        api.InterchangeGenericAssetsPipeline, api.InterchangePipelineStackOverride = pipeline, Stack
        api.SystemLibrary.get_engine_version = lambda: f"{self.version}.1-44394996+++UE5+Release-{self.version}"
        # The importer itself does not look at whether the game is playing.
        api.AssetToolsHelpers.get_asset_tools().import_asset_tasks = lambda tasks: [
            self.import_file(task) for task in tasks
        ]
        api.EditorLoadingAndSavingUtils = self.library(save_dirty_packages_with_dialog=(lambda *_: True, False))
        api.EditorAssetLibrary = self.library(
            does_asset_exist=(lambda path: path in self.assets or path in self.maps, False),
            load_asset=(self.assets.get, None),
            rename_asset=(lambda old, new: self.assets.update({new: self.assets.pop(old)}), False),
            delete_loaded_asset=(lambda asset: self.assets.pop(asset.path), False),
            get_metadata_tag=(lambda mesh, tag: self.tags.get((mesh, tag), ""), ""),
            set_metadata_tag=(lambda mesh, tag, value: self.tags.update({(mesh, tag): value}), None),
            save_directory=(lambda _: self.unsaved.difference_update(self.assets), False),
        )
        subsystems = api.get_editor_subsystem.return_value = self.library(
            get_convex_collision_count=(lambda mesh: mesh.hulls, -1),
            remove_collisions=(lambda mesh: setattr(mesh, "hulls", 0), False),
            get_all_level_actors=(lambda: self.actors.copy(), []),
            get_editor_world=(lambda: MagicMock(get_path_name=lambda: f"{self.open_path}.World"), None),
            new_level=(self.open, False),
            load_level=(self.open, False),
            save_current_level=(lambda: self.unsaved.discard(self.open_path), False),
            spawn_actor_from_object=(self.spawn, None),
            spawn_actor_from_class=(self.spawn, None),
            destroy_actor=(lambda actor: self.actors.remove(actor), False),
        )
        subsystems.is_in_play_in_editor = lambda: self.is_playing

    def library(self, **calls):
        """Each call is given as what it does, and what it returns when it fails."""

        def call(name, action, failure, *arguments):
            if self.is_playing or name in self.failing:
                return failure
            result = action(*arguments)
            return True if result is None and failure is False else result

        return SimpleNamespace(**{name: partial(call, name, *each) for name, each in calls.items()})

    def open(self, path):
        self.open_path = path
        self.actors = self.maps.setdefault(path, [])

    def made(self, kind, folder, name):
        asset = self.assets.setdefault(f"{folder}/{name}", kind(name, body_setup=Properties()))
        asset.path = f"{folder}/{name}"
        self.unsaved.add(asset.path)
        return asset

    def import_file(self, task):
        task.objects = []
        if "import_asset_tasks" in self.failing:
            return
        file = document_of(task.values["filename"])
        folder = task.values["destination_path"]
        settings = task.values["options"][0].values
        name, *hulls = (node.name for node in file.nodes)
        if settings["material_pipeline"].values["import_materials"]:
            for kind, each in [
                *((Texture2D, i) for i in getattr(file, "images", ())),
                *((Material, m) for m in file.materials),
            ]:
                self.made(kind, folder, each.name).values.clear()
        mesh, reads_hulls = self.made(StaticMesh, folder, name), self.version >= "5.4"
        piled_up = mesh.hulls if self.version == "5.4" else 0
        mesh.hulls = piled_up + (len(hulls) if hulls and reads_hulls else 1)
        mesh.is_rounded = settings["common_meshes_properties"].values["recompute_normals"]
        mesh.values["static_materials"] = [
            Properties(material_slot_name=each.name, material_interface=Material("WorldGridMaterial"))
            for each in file.materials
        ]
        task.objects = [mesh, *(self.made(StaticMesh, folder, hull) for hull in hulls if not reads_hulls)]
        self.imports.append(name)

    def spawn(self, what, location, rotation):
        actor = Properties(tags=[])
        self.unsaved.add(self.open_path)
        actor.what = what
        actor.set_folder_path = lambda folder: None
        actor.set_actor_label = lambda label: setattr(actor, "get_actor_label", lambda: label)
        actor.set_actor_location = lambda location, sweep, teleport: setattr(actor, "location", location)
        actor.set_actor_rotation = lambda rotation, teleport: setattr(actor, "yaw", rotation["yaw"])
        self.actors.append(actor)
        return actor

    def run(self, monkeypatch, *settings):
        run("build", "--profile", "hero", "--engine", "unreal", "--out", "Gym", *settings)
        monkeypatch.setitem(sys.modules, "unreal", self.api)
        self.imports.clear()
        self.log.clear()
        runpy.run_path("Gym/gymgen_unreal.py", run_name="__main__")
        return {actor.get_actor_label(): actor for actor in self.actors}

    def flag(self, name):
        return self.assets[f"/Game/Gymgen/Gym/{name}"].values["body_setup"].values["collision_trace_flag"]


@pytest.mark.slow
def test_a_second_run_duplicates_nothing_and_keeps_the_users_material(monkeypatch):
    editor = Editor()
    first = editor.run(monkeypatch, "--set", "air_jumps=1")
    block = editor.assets["/Game/Gymgen/Gym/kit/SM_block_impossible"]
    block.set_material(0, brick := Material("my_brick"))

    assert first["GymStart"].location == (0, 0, pytest.approx(100))
    assert editor.run(monkeypatch, "--set", "air_jumps=1") == first
    assert editor.imports == []

    tuned = editor.run(monkeypatch)
    assert "SM_block_impossible" in editor.imports and "SM_doorway" not in editor.imports
    assert block.material() is brick
    assert len(editor.actors) == len(tuned)
    assert {label.removesuffix("_labels") for label in first.keys() - tuned.keys()} == {
        "SM_gym_ability_gaps",
        "SM_gym_ability_ledges",
    }


@pytest.mark.slow
def test_every_slot_gets_a_shared_material_where_an_earlier_texture_had_its_name(monkeypatch):
    editor, kit = Editor(), "/Game/Gymgen/Gym/kit"
    editor.made(Texture2D, kit, "gym_wall")
    editor.run(monkeypatch)
    material = editor.assets[f"{kit}/gym_wall"]
    material.values["tint"] = "mine"
    editor.run(monkeypatch, "--set", "height=2.2")

    assert isinstance(material, Material) and material.values == {"tint": "mine"}
    assert all(editor.assets[f"{kit}/SM_{id}"].material() is material for id in ("wall", "doorway"))
    assert not editor.assets[f"{kit}/SM_wall"].is_rounded


def test_an_engine_without_the_importer_is_refused_by_name(monkeypatch):
    with pytest.raises(RuntimeError, match=r"5\.2 or later"):
        Editor("5.1").run(monkeypatch)


@pytest.mark.parametrize("version", ["5.3", "5.4", "5.6"])
@pytest.mark.slow
def test_a_mesh_whose_hulls_did_not_arrive_collides_as_drawn_and_labels_never_collide(monkeypatch, version):
    editor = Editor(version)
    editor.run(monkeypatch)
    editor.run(monkeypatch, "--set", "height=2.2")
    flags = editor.api.CollisionTraceFlag
    expected = flags.CTF_USE_COMPLEX_AS_SIMPLE if version == "5.3" else flags.CTF_USE_DEFAULT

    assert [editor.flag(f"kit/SM_{id}") for id in ("doorway", "wall")] == [expected] * 2
    assert not any("UCX_" in path for path in editor.assets)
    assert editor.assets["/Game/Gymgen/Gym/gym/SM_gym_hub_labels"].hulls == 0


@pytest.mark.slow
def test_each_file_is_one_mesh_at_the_origin_with_its_hulls_as_siblings():
    run("build", "--profile", "hero", "--engine", "unreal", "--out", "Gym")
    for model in manifest_in("Gym")["models"]:
        file = pygltflib.GLTF2().load(Path("Gym", model["path"]))
        names = [model["name"], *(f"UCX_{model['name']}_{i + 1:02}" for i in range(model["hulls"]))]

        assert [node.name for node in file.nodes] == [mesh.name for mesh in file.meshes] == names
        assert not {each.name for each in file.images} & {each.name for each in file.materials}
        assert not any(node.children or node.translation or node.rotation for node in file.nodes)


@pytest.mark.slow
def test_the_recorder_writes_a_file_while_the_game_plays_and_stops_when_run_again(monkeypatch):
    run("build", "--profile", "unreal-third-person", "--engine", "unreal", "--out", "pack")
    api, ticks = MagicMock(), []
    monkeypatch.setitem(sys.modules, "unreal", api)
    api.register_slate_post_tick_callback = lambda tick: ticks.append(tick) or tick
    api.unregister_slate_post_tick_callback = ticks.remove
    api.Paths.convert_relative_path_to_full.return_value = str(Path.cwd())
    capsule = MagicMock(get_scaled_capsule_half_height=lambda: 96, get_scaled_capsule_radius=lambda: 42)
    movement = Properties(max_step_height=45, walkable_floor_angle=44)
    character = api.GameplayStatics.get_player_character.return_value = Properties(
        capsule_component=capsule, character_movement=movement
    )
    world = api.get_editor_subsystem.return_value.get_game_world

    runpy.run_path("pack/gymgen_recorder.py", run_name="__main__")
    rows = wander(PLAIN, seconds=30)
    for t, x, y, z, grounded in np.repeat(rows, 2, axis=0):  # The editor also ticks while the game's clock stands.
        api.GameplayStatics.get_time_seconds = lambda _, t=t: t
        character.get_actor_location = lambda at=(x, z, y + 0.9815): SimpleNamespace(
            **dict(zip("xyz", np.multiply(at, 100), strict=True))
        )
        movement.is_moving_on_ground = lambda grounded=grounded: grounded
        ticks[0](0.01)
    capsule.get_scaled_capsule_half_height = lambda: 60  # It crouches.
    api.GameplayStatics.get_time_seconds = lambda _: 99
    ticks[0](0.01)
    world.return_value = None
    ticks[0](0.01)
    runpy.run_path("pack/gymgen_recorder.py", run_name="__main__")

    (recording,) = map(read_recording, Path("gymgen-recordings").glob("*.csv"))
    assert recording.feet[:-1] == pytest.approx(rows[:, 1:4], abs=1e-4)
    assert recording.body_height_m[-2:].tolist() == [1.92, 1.2]
    assert recording.body == {"height": 1.92, "radius": 0.42, "step_height": 0.45, "max_slope": 44}
    assert ticks == [] and "gymgen_recorder" not in vars(api)


@pytest.mark.slow
@pytest.mark.parametrize(("plan", "marker"), [("arena", "spawn_blue"), ("tower", "gives_dash")])
def test_a_level_is_a_map_of_the_kits_meshes_where_the_files_have_them_and_the_users_actors_stay(
    monkeypatch, plan, marker
):
    editor = Editor()
    editor.run(monkeypatch, f"--level={plan}", "--no-audit", "--set=height=2.2", *DASH)
    editor.open(CASTLE.replace("castle", plan))
    editor.spawn("lamp", None, None).set_actor_label("mine")
    actors, found = editor.run(monkeypatch, f"--level={plan}", "--no-audit", *DASH), {}
    for label, actor in ((label, each) for label, each in actors.items() if isinstance(each.what, StaticMesh)):
        mesh = trimesh.load(f"Gym/kit/{actor.what.name}.glb").geometry[actor.what.name]
        # Unreal's positive yaw takes +X to +Y.
        turn = trimesh.transformations.rotation_matrix(np.radians(actor.yaw), (0, 0, 1))[:3, :3]
        found[label] = bounds_of((mesh.vertices[:, [0, 2, 1]] @ turn.T + np.divide(actor.location, 100))[:, [0, 2, 1]])

    assert editor.maps.keys() == {GYM, CASTLE.replace("castle", plan)}
    assert found == drawn_bounds(plan, *DASH)
    assert {"mine", marker, "GymStart"} <= actors.keys() and len(actors) == len(editor.actors)


@pytest.mark.slow
def test_during_play_the_script_refuses_and_changes_nothing_and_afterwards_it_imports(monkeypatch):
    editor = Editor()
    editor.run(monkeypatch)
    editor.is_playing = True
    with pytest.raises(RuntimeError, match="the game is playing"):
        editor.run(monkeypatch, "--set=height=2.2")

    assert editor.imports == [] and editor.unsaved == set()
    assert editor.flag("kit/SM_stairs_straight") == editor.api.CollisionTraceFlag.CTF_USE_DEFAULT

    editor.is_playing = False
    editor.run(monkeypatch, "--set=height=2.2")
    assert "SM_doorway" in editor.imports


@pytest.mark.parametrize(
    ("version", "call", "words"),
    [
        ("5.6", "save_directory", "save the assets"),
        ("5.6", "save_current_level", f"save {CASTLE}"),
        ("5.6", "load_asset", "load /Game"),
        ("5.6", "rename_asset", "rename the texture"),
        ("5.6", "remove_collisions", "remove the collision"),
        ("5.6", "get_convex_collision_count", "count the hulls"),
        ("5.3", "delete_loaded_asset", "delete the stray hull"),
        ("5.6", "new_level", f"create {CASTLE}"),
        ("5.6", "load_level", f"open {GYM}"),
        ("5.6", "spawn_actor_from_object", "place "),
        ("5.6", "destroy_actor", "remove SM_gym_ability"),
    ],
)
@pytest.mark.slow
def test_a_call_that_fails_is_named_and_the_next_run_finishes_the_work(monkeypatch, version, call, words):
    editor = Editor(version)
    editor.run(monkeypatch, "--set=air_jumps=1")
    del editor.assets["/Game/Gymgen/Gym/gym/gym_floor"], editor.assets["/Game/Gymgen/Gym/gym/T_gym_floor"]
    editor.made(Texture2D, "/Game/Gymgen/Gym/gym", "gym_floor")
    editor.failing = {call}
    with pytest.raises(RuntimeError, match=f"could not {words}"):
        editor.run(monkeypatch, "--level=castle", "--no-audit")
    assert not any("the gym is" in line for line in editor.log)

    editor.failing = set()
    editor.run(monkeypatch, "--level=castle", "--no-audit")
    assert "Press Play" in editor.log[-1]
    assert not editor.unsaved & {*editor.assets, *editor.maps}
    assert not any("UCX_" in path for path in editor.assets)


@pytest.mark.slow
def test_a_mesh_that_lost_its_hulls_to_a_failed_import_is_not_taken_for_up_to_date(monkeypatch):
    editor = Editor()
    editor.run(monkeypatch)
    hulls = {path: each.hulls for path, each in editor.assets.items() if isinstance(each, StaticMesh)}
    editor.failing = {"import_asset_tasks"}
    with pytest.raises(RuntimeError, match="made no mesh"):
        editor.run(monkeypatch, "--set=height=2.2")
    editor.failing = set()
    editor.run(monkeypatch)

    assert {path: editor.assets[path].hulls for path in hulls} == hulls


@pytest.mark.parametrize(
    ("before", "after", "title"), [("/Game/Mine", GYM, "the gym"), (CASTLE, CASTLE, "the level castle")]
)
@pytest.mark.slow
def test_each_map_is_said_to_be_ready_and_the_one_left_open_is_named(monkeypatch, before, after, title):
    editor = Editor()
    editor.open(before)
    editor.run(monkeypatch, *WITH_LEVELS)
    ready = {line.removeprefix("gymgen: ").partition(" is ready")[0] for line in editor.log if "is ready" in line}

    assert ready == {"the kit", "the gym", "the level castle", "the level course"}
    assert editor.open_path == after and f"{title} is open" in editor.log[-1]
    assert editor.unsaved == set()


def test_when_the_user_cancels_saving_their_map_no_map_is_said_to_be_ready(monkeypatch):
    editor = Editor()
    editor.failing = {"save_dirty_packages_with_dialog"}
    editor.run(monkeypatch, *WITH_LEVELS)
    about_kit, warning = editor.log

    assert editor.open_path == "/Game/Mine" and "the kit is ready" in about_kit
    assert all(name in warning for name in ("castle", "course", "the gym", "could not be updated"))
