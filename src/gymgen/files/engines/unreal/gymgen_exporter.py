"""Lists the open level's collision and markers as a .gymscene file. gymgen_audit.py uses it. No actor is changed."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import unreal

Record = dict[str, Any]
SCENES = "gymgen-scenes"  # The folder beside Content that levels are exported to.
LANDSCAPE_SAMPLES = 64  # Along each side of one of its components. The usual one has as many heights.
SPHERE_RESOLUTION = 16
PLUGIN = "Turn on the Geometry Script plugin to read"


def numbers(vector: Any) -> list[float]:
    return [vector.x, vector.y, vector.z]


def matrix_of(*transforms: Any) -> list[float]:
    """Returns the axes and the origin of some transforms in turn, with a shape's upright y axis along Unreal's z."""

    def place(*point: float) -> list[float]:
        location = unreal.Vector(*point)
        for transform in transforms:
            location = transform.transform_location(location)
        return numbers(location)

    origin = place(0, 0, 0)
    tips = (place(1, 0, 0), place(0, 0, 1), place(0, 1, 0))
    return [*(tip[axis] - origin[axis] for tip in tips for axis in range(3)), *origin]


def mesh_shape(points: list[Any], triangles: list[int]) -> Record:
    """A shape's own y is up, so y and z change places. That also turns Unreal's faces the way that gymgen has them."""
    return {
        "type": "mesh",
        "points": [each for point in points for each in (point.x, point.z, point.y)],
        "triangles": triangles,
    }


def drawn_shapes(mesh: Any) -> Iterator[Record]:
    for section in range(mesh.get_num_sections(0)):
        points, triangles, *_ = unreal.ProceduralMeshLibrary.get_section_from_static_mesh(mesh, 0, section)
        yield mesh_shape(points, list(triangles))


def collision_shape(component: Any, *, is_complex: bool) -> Record:
    """Returns any component's collision in its own space. It needs the Geometry Script plugin."""
    copy = unreal.GeometryScript_SceneUtils.copy_collision_meshes_from_object
    mesh = copy(component, unreal.DynamicMesh(), False, is_complex, SPHERE_RESOLUTION)[0]
    queries = unreal.GeometryScript_MeshQueries
    points = unreal.GeometryScript_List.convert_vector_list_to_array(queries.get_all_vertex_positions(mesh, False)[1])
    triangles = unreal.GeometryScript_List.convert_triangle_list_to_array(
        queries.get_all_triangle_indices(mesh, True)[1]
    )
    return mesh_shape(points, [index for triangle in triangles for index in map(int, numbers(triangle))])


def collides_as_drawn(trace_flag: Any) -> bool:
    if trace_flag == unreal.CollisionTraceFlag.CTF_USE_DEFAULT:
        trace_flag = unreal.get_default_object(unreal.PhysicsSettings).get_editor_property("default_shape_complexity")
    return bool(trace_flag == unreal.CollisionTraceFlag.CTF_USE_COMPLEX_AS_SIMPLE)


def primitives_of(geometry: Any) -> Iterator[tuple[Record, Any]]:
    """Yields the boxes, spheres and capsules of a mesh's simple collision, each with its place in the mesh."""
    for element in geometry.get_editor_property("box_elems"):
        value = element.get_editor_property
        yield (
            {"type": "box", "size": [value("x"), value("z"), value("y")]},
            unreal.Transform(value("center"), value("rotation")),
        )
    for element in geometry.get_editor_property("sphere_elems"):
        value = element.get_editor_property
        yield {"type": "sphere", "radius": value("radius")}, unreal.Transform(value("center"))
    for element in geometry.get_editor_property("sphyl_elems"):
        value = element.get_editor_property
        capsule = {"type": "capsule", "radius": value("radius"), "height": value("length") + 2 * value("radius")}
        yield capsule, unreal.Transform(value("center"), value("rotation"))


def landscape_of(component: Any) -> tuple[Record, list[float]]:
    """Returns the heights of part of a landscape, which Unreal gives only to a trace, and their matrix."""
    middle, extent, _ = unreal.SystemLibrary.get_component_bounds(component)
    step_x, step_y = (2 * each / (LANDSCAPE_SAMPLES - 1) for each in (extent.x, extent.y))
    # A trace right along the edge may miss, so each is taken from very slightly nearer the middle.
    shares = [0.9999 * (2 * i / (LANDSCAPE_SAMPLES - 1) - 1) for i in range(LANDSCAPE_SAMPLES)]
    heights = []
    for y in (middle.y + share * extent.y for share in shares):
        for x in (middle.x + share * extent.x for share in shares):
            top, bottom = (unreal.Vector(x, y, middle.z + side * (extent.z + 1)) for side in (1, -1))
            hit = component.line_trace_component(top, bottom, False, False, False)
            heights.append(hit[0].z if hit else None)
    matrix = [step_x, 0, 0, 0, 0, 1, 0, step_y, 0, middle.x - extent.x, middle.y - extent.y, 0]
    return {"type": "heights", "columns": LANDSCAPE_SAMPLES, "heights": heights}, matrix


def body_of(actor: Any, component: Any) -> str | None:
    """Returns what a component is to a pawn, or None if a pawn passes through it unnoticed."""
    is_queried = component.get_collision_enabled().name.startswith("QUERY")
    if not (actor.get_actor_enable_collision() and is_queried) or component.get_editor_property("is_editor_only"):
        return None
    response = component.get_collision_response_to_channel(unreal.CollisionChannel.ECC_PAWN)
    if response != unreal.CollisionResponseType.ECR_BLOCK:
        return "trigger" if response == unreal.CollisionResponseType.ECR_OVERLAP else None
    if component.get_editor_property("body_instance").get_editor_property("simulate_physics"):
        return "loose"
    is_movable = component.get_editor_property("mobility") == unreal.ComponentMobility.MOVABLE
    is_driven = has_script(actor) or bool(actor.get_components_by_class(unreal.MovementComponent))
    return "moving" if is_movable and is_driven else "static"


def has_script(actor: Any) -> bool:
    return isinstance(actor.get_class(), unreal.BlueprintGeneratedClass)


def groups_of(actor: Any) -> list[str]:
    groups = [*map(str, actor.get_editor_property("tags")), *str(actor.get_folder_path()).split("/")]
    if isinstance(actor, unreal.KillZVolume):
        groups.append("deadly")
    elif isinstance(actor, unreal.PhysicsVolume) and actor.get_editor_property("water_volume"):
        groups.append("water")
    return [each for each in groups if each != "None"]


class Exporter:
    def __init__(self) -> None:
        self.objects: list[Record] = []
        self.shapes: list[Record] = []
        self.unread: dict[str, list[str]] = {}  # By a warning, the actors that it is about.
        self._by_mesh: dict[str, list[tuple[int, Any]]] = {}
        self._has_plugin = hasattr(unreal, "GeometryScript_SceneUtils")

    def _numbered(self, shape: Record) -> int:
        self.shapes.append(shape)
        return len(self.shapes) - 1

    def _warn(self, text: str, actor: Any) -> None:
        self.unread.setdefault(text, []).append(actor.get_actor_label())

    def _mesh_shapes(self, actor: Any, component: Any, mesh: Any) -> Iterator[tuple[Record, Any]]:
        setup = mesh.get_editor_property("body_setup")
        geometry = setup.get_editor_property("agg_geom")
        is_complex = collides_as_drawn(setup.get_editor_property("collision_trace_flag"))
        if not (is_complex or geometry.get_editor_property("convex_elems")):
            yield from primitives_of(geometry)
        elif self._has_plugin:
            yield collision_shape(component, is_complex=is_complex), unreal.Transform()
        else:
            if not is_complex:
                self._warn(f"{PLUGIN} convex hulls. These are taken as they are drawn", actor)
            yield from ((shape, unreal.Transform()) for shape in drawn_shapes(mesh))

    def _bent_colliders(self, actor: Any, component: Any, mesh: Any) -> Iterator[tuple[int, list[float]]]:
        """A spline mesh bends its mesh's collision in a way of its own, so it shares no shape."""
        if not self._has_plugin:
            self._warn(f"{PLUGIN} spline meshes. These are left out", actor)
            return
        trace_flag = mesh.get_editor_property("body_setup").get_editor_property("collision_trace_flag")
        if collides_as_drawn(trace_flag):
            self._warn("A spline mesh with complex collision may have been read unbent", actor)
        shape = collision_shape(component, is_complex=collides_as_drawn(trace_flag))
        yield self._numbered(shape), matrix_of(component.get_world_transform())

    def _mesh_colliders(self, actor: Any, component: Any) -> Iterator[tuple[int, list[float]]]:
        mesh = component.get_editor_property("static_mesh")
        if not (mesh and mesh.get_editor_property("body_setup")):
            return
        if isinstance(component, unreal.SplineMeshComponent):
            yield from self._bent_colliders(actor, component, mesh)
            return
        if mesh.get_path_name() not in self._by_mesh:
            shapes = self._mesh_shapes(actor, component, mesh)
            self._by_mesh[mesh.get_path_name()] = [(self._numbered(shape), place) for shape, place in shapes]
        copies = [component.get_world_transform()]
        if isinstance(component, unreal.InstancedStaticMeshComponent):
            copies = [component.get_instance_transform(i, True) for i in range(component.get_instance_count())]
        for shape, place in self._by_mesh[mesh.get_path_name()]:
            yield from ((shape, matrix_of(place, copy)) for copy in copies)

    def _other_shape(self, actor: Any, component: Any) -> tuple[Record, list[float]]:
        matrix = matrix_of(component.get_world_transform())
        if isinstance(component, unreal.LandscapeHeightfieldCollisionComponent):
            return landscape_of(component)
        if isinstance(component, unreal.BoxComponent):
            half = component.get_unscaled_box_extent()
            return {"type": "box", "size": [2 * half.x, 2 * half.z, 2 * half.y]}, matrix
        # A round shape stays round however it is stretched, so its scale is in its sizes.
        unscaled = matrix_of(unreal.Transform(component.get_world_location(), component.get_world_rotation()))
        if isinstance(component, unreal.SphereComponent):
            return {"type": "sphere", "radius": abs(component.get_scaled_sphere_radius())}, unscaled
        if isinstance(component, unreal.CapsuleComponent):
            radius = abs(component.get_scaled_capsule_radius())
            height = 2 * max(abs(component.get_scaled_capsule_half_height()), radius)
            return {"type": "capsule", "radius": radius, "height": height}, unscaled
        if self._has_plugin:
            is_dynamic = isinstance(component, unreal.DynamicMeshComponent)
            is_complex = is_dynamic and collides_as_drawn(component.get_editor_property("collision_type"))
            return collision_shape(component, is_complex=is_complex), matrix
        self._warn(f"{PLUGIN} volumes and dynamic meshes. These are taken as the boxes round them", actor)
        middle, half, _ = unreal.SystemLibrary.get_component_bounds(component)
        return {"type": "box", "size": [2 * half.x, 2 * half.z, 2 * half.y]}, matrix_of(unreal.Transform(middle))

    def _colliders(self, actor: Any, component: Any) -> list[Record]:
        if isinstance(component, unreal.StaticMeshComponent):
            placed = list(self._mesh_colliders(actor, component))
        else:
            shape, matrix = self._other_shape(actor, component)
            placed = [(self._numbered(shape), matrix)]
        return [{"shape": shape, "matrix": matrix} for shape, matrix in placed]

    def add(self, actor: Any) -> None:
        if isinstance(actor, unreal.Brush) and not isinstance(actor, unreal.Volume):
            self._warn("BSP brushes cannot be read, and are left out. Convert these to static meshes", actor)
            return
        number = len(self.objects)
        at = numbers(actor.get_actor_location())
        record = {"name": actor.get_actor_label(), "at": at, "groups": groups_of(actor)}
        self.objects.append(
            record | {"is_start": isinstance(actor, unreal.PlayerStart), "scripts": [0] * has_script(actor)}
        )
        is_scenery = not isinstance(actor, (unreal.Pawn, unreal.PlayerStart))
        by_body: dict[str, list[Record]] = {}
        for component in actor.get_components_by_class(unreal.PrimitiveComponent) if is_scenery else ():
            if body := body_of(actor, component):
                by_body.setdefault(body, []).extend(self._colliders(actor, component))
        for body, colliders in by_body.items():
            self.objects.append({"name": "Collider", "parent": number, "at": at, "body": body, "colliders": colliders})

    def document(self) -> Record:
        warnings = [f"{text}: {', '.join(list(dict.fromkeys(names))[:5])}." for text, names in self.unread.items()]
        axes = {"unit": 0.01, "up": "z", "is_left_handed": True}
        # A Blueprint has no text, so its script is empty.
        return {
            "gymscene": 1,
            **axes,
            "objects": self.objects,
            "shapes": self.shapes,
            "scripts": [""],
            "warnings": warnings,
        }


def export_level(project: Path) -> Path:
    """Writes the open level's file, and returns its path. Actors that World Partition has unloaded are part of it."""
    actors = unreal.get_editor_subsystem(unreal.EditorActorSubsystem)
    partition = unreal.WorldPartitionBlueprintLibrary
    loaded = {actor.get_editor_property("actor_guid").to_string() for actor in actors.get_all_level_actors()}
    unloaded = [each.guid for each in partition.get_actor_descs() or () if each.guid.to_string() not in loaded]
    exporter = Exporter()
    if unloaded:
        partition.load_actors(unloaded)
    try:
        for actor in actors.get_all_level_actors():
            if not actor.get_editor_property("is_editor_only_actor"):
                exporter.add(actor)
    finally:
        if unloaded:
            partition.unload_actors(unloaded)
    world = unreal.get_editor_subsystem(unreal.UnrealEditorSubsystem).get_editor_world()
    path = project / SCENES / f"{world.get_name()}.gymscene"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(json.dumps(exporter.document()).encode())
    return path
