"""The pack's script, run against a stand-in for the editor that reads the real GLB files."""

import runpy
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import pygltflib
import pytest
from support import manifest_in, run


class Properties:
    def __init__(self, **values):
        self.values = values

    def get_editor_property(self, name):
        return self.values[name] if name in self.values else self.values.setdefault(name, MagicMock())

    def set_editor_property(self, name, value):
        self.values[name] = value


class StaticMesh(Properties):
    def get_name(self):
        return self.name

    def get_material_index(self, slot):
        slots = [each.values["material_slot_name"] for each in self.values["static_materials"]]
        return slots.index(slot) if slot in slots else -1

    def set_material(self, index, material):
        self.values["static_materials"][index].values["material_interface"] = material


class Task(Properties):
    def get_objects(self):
        return self.objects


class Editor:
    def __init__(self, *, reads_hulls=True):
        self.assets, self.tags, self.actors, self.imports, self.reads_hulls = {}, {}, [], [], reads_hulls
        api = self.api = MagicMock(StaticMesh=StaticMesh, AssetImportTask=Task, Vector=lambda *xyz: xyz)
        api.AssetToolsHelpers.get_asset_tools().import_asset_tasks = lambda tasks: [
            self.import_file(task) for task in tasks
        ]
        api.EditorAssetLibrary = MagicMock(
            does_asset_exist=self.assets.__contains__,
            load_asset=self.assets.get,
            get_metadata_tag=lambda mesh, tag: self.tags.get((mesh, tag), ""),
            set_metadata_tag=lambda mesh, tag, value: self.tags.update({(mesh, tag): value}),
        )
        api.get_editor_subsystem.return_value = MagicMock(
            get_convex_collision_count=lambda mesh: mesh.hulls,
            remove_collisions=lambda mesh: setattr(mesh, "hulls", 0),
            get_all_level_actors=self.actors.copy,
            spawn_actor_from_object=self.spawn,
            spawn_actor_from_class=self.spawn,
            destroy_actor=self.actors.remove,
        )

    def import_file(self, task):
        file = pygltflib.GLTF2().load(task.values["filename"])
        name = file.nodes[0].name
        mesh = self.assets.setdefault(f"{task.values['destination_path']}/{name}", StaticMesh(body_setup=Properties()))
        hulls = sum(node.name.rpartition("_")[0] == f"UCX_{name}" for node in file.nodes)
        mesh.name, mesh.hulls = name, hulls if hulls and self.reads_hulls else 1
        mesh.values["static_materials"] = [
            Properties(material_slot_name=each.name, material_interface=each.name) for each in file.materials
        ]
        task.objects = [SimpleNamespace(), mesh]
        self.imports.append(name)

    def spawn(self, what, location, rotation):
        actor = Properties(tags=[])
        actor.what, actor.set_folder_path = what, MagicMock()
        actor.set_actor_label = lambda label: setattr(actor, "get_actor_label", lambda: label)
        actor.set_actor_location = lambda location, sweep, teleport: setattr(actor, "location", location)
        self.actors.append(actor)
        return actor

    def run(self, monkeypatch, *settings):
        run("build", "--profile", "hero", "--engine", "unreal", "--out", "Gym", *settings)
        monkeypatch.setitem(sys.modules, "unreal", self.api)
        self.imports.clear()
        runpy.run_path("Gym/gymgen_unreal.py", run_name="__main__")
        return {actor.get_actor_label(): actor for actor in self.actors}

    def flag(self, name):
        return self.assets[f"/Game/Gymgen/Gym/{name}"].values["body_setup"].values["collision_trace_flag"]


def test_a_second_run_duplicates_nothing_and_keeps_the_users_material(monkeypatch):
    editor = Editor()
    first = editor.run(monkeypatch, "--set", "air_jumps=1")
    block = editor.assets["/Game/Gymgen/Gym/kit/SM_block_impossible"]
    block.set_material(0, "my_brick")

    assert first["GymStart"].location == (0, 0, pytest.approx(100))
    assert editor.run(monkeypatch, "--set", "air_jumps=1") == first
    assert editor.imports == []

    tuned = editor.run(monkeypatch)
    assert "SM_block_impossible" in editor.imports and "SM_doorway" not in editor.imports
    assert block.values["static_materials"][0].values["material_interface"] == "my_brick"
    assert len(editor.actors) == len(tuned)
    assert {label.removesuffix("_labels") for label in first.keys() - tuned.keys()} == {
        "SM_gym_ability_gaps",
        "SM_gym_ability_ledges",
    }


@pytest.mark.parametrize("reads_hulls", [True, False])
def test_a_mesh_whose_hulls_did_not_arrive_collides_as_drawn_and_labels_never_collide(monkeypatch, reads_hulls):
    editor = Editor(reads_hulls=reads_hulls)
    editor.run(monkeypatch)
    flags = editor.api.CollisionTraceFlag

    assert editor.flag("kit/SM_doorway") is (flags.CTF_USE_DEFAULT if reads_hulls else flags.CTF_USE_COMPLEX_AS_SIMPLE)
    assert editor.assets["/Game/Gymgen/Gym/gym/SM_gym_hub_labels"].hulls == 0


def test_each_file_is_one_mesh_at_the_origin_with_its_hulls_as_siblings():
    run("build", "--profile", "hero", "--engine", "unreal", "--out", "Gym")
    for model in manifest_in("Gym")["models"]:
        file = pygltflib.GLTF2().load(Path("Gym", model["path"]))
        names = [model["name"], *(f"UCX_{model['name']}_{i + 1:02}" for i in range(model["hulls"]))]

        assert [node.name for node in file.nodes] == [mesh.name for mesh in file.meshes] == names
        assert not any(node.children or node.translation or node.rotation for node in file.nodes)
