"""A stand-in for Unreal's Python module, with what the exporter and the audit menu call. It has nothing else."""

import enum
from types import ModuleType, SimpleNamespace
from typing import NamedTuple
from unittest.mock import Mock

import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

CollisionEnabled = enum.Enum("CollisionEnabled", "NO_COLLISION QUERY_ONLY PHYSICS_ONLY QUERY_AND_PHYSICS")
CollisionResponseType = enum.Enum("CollisionResponseType", "ECR_IGNORE ECR_OVERLAP ECR_BLOCK")
CollisionTraceFlag = enum.Enum(
    "CollisionTraceFlag", "CTF_USE_DEFAULT CTF_USE_SIMPLE_AND_COMPLEX CTF_USE_COMPLEX_AS_SIMPLE"
)
ComponentMobility = enum.Enum("ComponentMobility", "STATIC MOVABLE")


class Vector(NamedTuple):
    x: float = 0
    y: float = 0
    z: float = 0


class Rotator(NamedTuple):
    roll: float = 0
    pitch: float = 0
    yaw: float = 0


class Transform(NamedTuple):
    location: Vector = Vector()
    rotation: Rotator = Rotator()
    scale: Vector = Vector(1, 1, 1)

    def transform_location(self, location):
        """A positive yaw takes +X to +Y, and a positive pitch takes it to +Z."""
        turn = Rotation.from_euler("xyz", np.multiply(self.rotation, (-1, -1, 1)), degrees=True)
        return Vector(*(turn.apply(np.multiply(location, self.scale)) + self.location).tolist())


class Object:
    """It has the editor properties that it is given, and those of its class."""

    def __init__(self, **values):
        vars(self).update(values)

    def get_editor_property(self, name):
        return getattr(self, name)


class Geometry(NamedTuple):
    points: list
    triangles: list

    @classmethod
    def hull_of(cls, points):
        """In Unreal's meshes, (b - a) x (c - a) points inward."""
        hull = trimesh.convex.convex_hull(points)
        return cls([Vector(*each) for each in hull.vertices.tolist()], hull.faces[:, ::-1].tolist())


class StaticMesh(Object):
    def __init__(self, drawn=None, hull=None, flag=CollisionTraceFlag.CTF_USE_DEFAULT, **elements):
        none = {"box_elems": [], "sphere_elems": [], "sphyl_elems": [], "convex_elems": [Object()] if hull else []}
        setup = Object(agg_geom=Object(**none | elements), collision_trace_flag=flag)
        super().__init__(body_setup=setup, drawn=drawn, hull=hull)

    def get_path_name(self):
        return str(id(self))

    def get_num_sections(self, lod):
        return 1


class PrimitiveComponent(Object):
    enabled = CollisionEnabled.QUERY_AND_PHYSICS
    response = CollisionResponseType.ECR_BLOCK
    mobility = ComponentMobility.STATIC
    body_instance = Object(simulate_physics=False)
    is_editor_only = False
    transform = Transform()

    def get_collision_enabled(self):
        return self.enabled

    def get_collision_response_to_channel(self, channel):
        return self.response

    def get_world_transform(self):
        return self.transform

    def get_world_location(self):
        return Vector(*self.transform.location)

    def get_world_rotation(self):
        return self.transform.rotation

    def collision(self, is_complex):
        return self.drawn if is_complex else self.hull

    def corners(self):
        return np.array([self.transform.transform_location(each) for each in self.hull.points])


class StaticMeshComponent(PrimitiveComponent):
    def collision(self, is_complex):
        return self.static_mesh.drawn if is_complex else self.static_mesh.hull


class SplineMeshComponent(StaticMeshComponent):
    def collision(self, is_complex):
        return self.bent


class InstancedStaticMeshComponent(StaticMeshComponent):
    def get_instance_count(self):
        return len(self.instances)

    def get_instance_transform(self, instance_index, world_space=False):
        return self.instances[instance_index] if world_space else Transform()


class BoxComponent(PrimitiveComponent):
    def get_unscaled_box_extent(self):
        return Vector(*self.extent)


class SphereComponent(PrimitiveComponent):
    def get_scaled_sphere_radius(self):
        return self.radius * min(np.abs(self.transform.scale).tolist())


class CapsuleComponent(PrimitiveComponent):
    def get_scaled_capsule_radius(self):
        return self.radius * min(self.transform.scale[:2])

    def get_scaled_capsule_half_height(self):
        return self.half_height * self.transform.scale[2]


class LandscapeHeightfieldCollisionComponent(PrimitiveComponent):
    def corners(self):
        return np.array(self.bounds)

    def line_trace_component(self, trace_start, trace_end, trace_complex, show_trace, persistent_show_trace):
        x, y, _ = trace_start
        z = self.height_at(x, y)
        is_hit = z is not None and trace_end.z <= z <= trace_start.z
        return (Vector(x, y, z), Vector(0, 0, 1), "None", Object()) if is_hit else None


class Actor(Object):
    tags = ()
    folder = "None"
    blueprint = None
    has_collision = True
    is_editor_only_actor = False
    is_loaded = True

    def __init__(self, label, *components, at=(0, 0, 0), turn=Rotator(), scale=(1, 1, 1), **values):  # noqa: B008
        guid = SimpleNamespace(to_string=lambda: str(id(self)), actor=self)
        super().__init__(label=label, components=components, at=Vector(*at), actor_guid=guid, **values)
        for each in components:
            each.transform = Transform(self.at, turn, scale)

    def get_actor_label(self):
        return self.label

    def get_actor_location(self):
        return self.at

    def get_folder_path(self):
        return self.folder

    def get_class(self):
        return self.blueprint

    def get_actor_enable_collision(self):
        return self.has_collision

    def get_components_by_class(self, component_class):
        return [each for each in self.components if isinstance(each, component_class)]


class DynamicMeshComponent(PrimitiveComponent): ...


class MovementComponent(Object): ...


class BlueprintGeneratedClass: ...


class Pawn(Actor): ...


class PlayerStart(Actor): ...


class Brush(Actor): ...


class Volume(Brush): ...


class PhysicsVolume(Volume): ...


class KillZVolume(PhysicsVolume): ...


class ToolMenuEntry:
    def __init__(self, name, type):
        self.name = name

    def set_label(self, label):
        self.label = label

    def set_tool_tip(self, tool_tip):
        self.tool_tip = tool_tip

    def set_string_command(self, type, custom_type, string):
        self.command = string


def _bounds_of(component):
    corners = component.corners()
    middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
    return Vector(*middle.tolist()), Vector(*(np.ptp(corners, axis=0) / 2).tolist()), 0


def _add_geometry_script(unreal):
    def copy(from_object, to_dynamic_mesh, transform_to_world, use_complex_collision, sphere_resolution):
        assert not transform_to_world
        return from_object.collision(use_complex_collision), from_object.transform, "SUCCESS"

    unreal.DynamicMesh = Object
    unreal.GeometryScript_SceneUtils = SimpleNamespace(copy_collision_meshes_from_object=copy)
    unreal.GeometryScript_MeshQueries = SimpleNamespace(
        get_all_vertex_positions=lambda mesh, skip_gaps: (mesh, iter(mesh.points), False),
        get_all_triangle_indices=lambda mesh, skip_gaps: (mesh, iter(mesh.triangles), False),
    )
    unreal.GeometryScript_List = SimpleNamespace(
        convert_vector_list_to_array=list,
        convert_triangle_list_to_array=lambda triangles: [Vector(*each) for each in triangles],
    )


class Editor:
    """One object is every subsystem and the Tools menu. `unreal` is the module that a script imports."""

    def __init__(self, project, actors, *, has_plugin=True, complexity=CollisionTraceFlag.CTF_USE_SIMPLE_AND_COMPLEX):
        self.actors = actors
        self.is_playing = False
        self.told = []
        self.entries = []
        self.tickers = []
        self.lines = []
        self.opened = []
        self.unreal = unreal = ModuleType("unreal")
        vars(unreal).update({name: each for name, each in globals().items() if isinstance(each, type)})
        for name in ("EditorActorSubsystem", "UnrealEditorSubsystem", "LevelEditorSubsystem", "PhysicsSettings"):
            setattr(unreal, name, name)
        unreal.CollisionChannel = Mock(["ECC_PAWN"])
        unreal.AppMsgType = Mock(["OK"])
        unreal.MultiBlockType = Mock(["MENU_ENTRY"])
        unreal.ToolMenuStringCommandType = Mock(["PYTHON"])
        unreal.LinearColor = lambda r, g, b, a: (r, g, b, a)
        unreal.log = unreal.log_warning = lambda text: None
        unreal.get_editor_subsystem = lambda _: self
        unreal.get_default_object = lambda _: Object(default_shape_complexity=complexity)
        unreal.register_slate_post_tick_callback = lambda tick: self.tickers.append(tick) or tick
        unreal.unregister_slate_post_tick_callback = self.tickers.remove
        unreal.ToolMenus = SimpleNamespace(get=lambda: self)
        unreal.EditorDialog = SimpleNamespace(show_message=lambda title, text, kind: self.told.append(text))
        unreal.Paths = SimpleNamespace(project_dir=lambda: "../Game/", convert_relative_path_to_full=lambda _: project)
        unreal.WorldPartitionBlueprintLibrary = SimpleNamespace(
            get_actor_descs=lambda: [SimpleNamespace(guid=each.actor_guid) for each in actors],
            load_actors=lambda guids: [setattr(each.actor, "is_loaded", True) for each in guids],
            unload_actors=lambda guids: [setattr(each.actor, "is_loaded", False) for each in guids],
        )
        unreal.ProceduralMeshLibrary = SimpleNamespace(
            get_section_from_static_mesh=lambda mesh, lod, section: (
                mesh.drawn.points,
                np.ravel(mesh.drawn.triangles).tolist(),
                [],
                [],
                [],
            )
        )
        unreal.SystemLibrary = SimpleNamespace(
            get_component_bounds=_bounds_of,
            flush_persistent_debug_lines=lambda world: self.lines.clear(),
            draw_debug_line=lambda world, start, end, colour, duration, thickness: self.lines.append((start, end)),
            launch_url=self.opened.append,
        )
        if has_plugin:
            _add_geometry_script(unreal)

    def get_all_level_actors(self):
        return [each for each in self.actors if each.is_loaded]

    def get_editor_world(self):
        return SimpleNamespace(get_name=lambda: "Harbour")

    def is_in_play_in_editor(self):
        return self.is_playing

    def set_level_viewport_camera_info(self, camera_location, camera_rotation):
        self.camera = Transform(camera_location, camera_rotation)

    def extend_menu(self, name):
        return self

    def add_sub_menu(self, owner, section_name, name, label):
        return self

    def remove_section(self, menu_name, section):
        self.entries.clear()

    def add_menu_entry(self, section_name, args):
        self.entries.append(args)

    def refresh_all_widgets(self):
        self.labels = [each.label for each in self.entries]

    def choose(self, start_of_label):
        exec(next(each.command for each in self.entries if each.label.startswith(start_of_label)), {})
