"""Adds a gymgen tab to the sidebar of Blender's 3D view, which audits the scene. Open it in the Scripting tab, and Run.

It lists the scene's meshes and markers as a .gymscene file, and gymgen makes every judgement. No object is changed.
"""

import json
import re
import shutil
import subprocess
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
import numpy as np

SCRIPT = "gymgen_audit.py"
SCENES = "gymgen-scenes"  # The folder beside the .blend file that scenes are exported to.
RUNNING = "gymgen_audit"  # The attribute of `bpy` that outlives this script's run, and the opening of another file.
POLL_S = 0.25
NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*]')
LETTER_WIDTH_PX = 6.5  # Of the interface's font, to wrap text by.
COLOURS = {"broken": (1, 0.35, 0.15, 1), "finding": (1, 0.83, 0.3, 1), "well": (0.34, 0.7, 0.9, 1)}
ICONS = {"broken": "CANCEL", "finding": "ERROR", "well": "CHECKMARK"}
READY = "Audit the scene to see what the character can reach."
NOT_FOUND = (
    "gymgen was not found, or did not finish. In a terminal, 'where gymgen' (Windows) or 'which gymgen' prints its "
    "path. Put that in the box below, and audit again."
)


def pack_folder() -> Path:
    """In the text editor, `__file__` is not a real path."""
    text = getattr(bpy.context.space_data, "text", None)
    script = Path(bpy.path.abspath(text.filepath) if text else __file__)
    if not (script.parent / "manifest.json").is_file():
        raise RuntimeError(f"Open {SCRIPT} from the folder that gymgen built, with Text > Open.")
    return script.resolve().parent


def shapes_of(source: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yields a mesh object's triangles, as one shape for each of its materials."""
    mesh = source.to_mesh()
    mesh.calc_loop_triangles()
    points = np.empty(3 * len(mesh.vertices), np.float32)
    triangles = np.empty(3 * len(mesh.loop_triangles), np.int32)
    slots = np.empty(len(mesh.loop_triangles), np.int32)
    mesh.vertices.foreach_get("co", points)
    mesh.loop_triangles.foreach_get("vertices", triangles)
    mesh.loop_triangles.foreach_get("material_index", slots)
    source.to_mesh_clear()
    for slot in np.unique(slots).tolist():
        used, indices = np.unique(triangles.reshape(-1, 3)[slots == slot], return_inverse=True)
        own_points = points.reshape(-1, 3)[used].astype(float).round(5).ravel().tolist()
        material = source.material_slots[slot].name if slot < len(source.material_slots) else ""
        yield material, {"type": "mesh", "points": own_points, "triangles": indices.ravel().tolist()}


class Exporter:
    def __init__(self, depsgraph: Any) -> None:
        self.depsgraph = depsgraph
        self.objects: list[dict[str, Any]] = []
        self.shapes: list[dict[str, Any]] = []
        self.unmodified: list[str] = []  # The meshes whose modifiers Blender has not applied.
        self._numbers: dict[Any, int] = {}  # By each object of the scene's own.
        self._shapes_by_mesh: dict[object, list[tuple[str, int]]] = {}

    def _add(self, source: Any, matrix: Any, parent: int) -> int:
        is_a_helper = source.hide_render or source.display_type in ("WIRE", "BOUNDS")
        groups = [each.name for each in source.users_collection]
        record = {"name": source.name, "parent": parent, "at": list(matrix.translation), "groups": groups}
        self.objects.append(record | {"body": "drawn", "is_hidden": is_a_helper, "colliders": []})
        return len(self.objects) - 1

    def _matrix_of(self, source: Any) -> Any:
        """An object that is disabled in viewports has no `matrix_world` once its file has been opened again."""
        evaluated = source.evaluated_get(self.depsgraph)
        if evaluated.is_evaluated:
            return evaluated.matrix_world
        if not source.parent:
            return source.matrix_basis
        return self._matrix_of(source.parent) @ source.matrix_parent_inverse @ source.matrix_basis

    def _number_of(self, source: Any) -> int:
        if source not in self._numbers:
            parent = self._number_of(source.parent) if source.parent else -1
            self._numbers[source] = self._add(source, self._matrix_of(source), parent)
            self.objects[-1]["is_hidden"] |= not source.visible_get()
        return self._numbers[source]

    def _add_mesh(self, number: int, source: Any, matrix: Any) -> None:
        if source.type != "MESH" or not source.original.get("solid", True):  # A curve's mesh comes as an instance.
            return
        key = (source.data.as_pointer(), *(slot.name for slot in source.material_slots))
        if key not in self._shapes_by_mesh:
            found = list(shapes_of(source))
            self._shapes_by_mesh[key] = [(material, len(self.shapes) + i) for i, (material, _) in enumerate(found)]
            self.shapes += [shape for _, shape in found]
        columns = np.array(matrix)[:3].T.ravel().tolist()
        colliders = ({"shape": i, "matrix": columns, "material": material} for material, i in self._shapes_by_mesh[key])
        self.objects[number]["colliders"] += colliders

    def add_scene(self, context: Any) -> None:
        shown = set()
        for instance in self.depsgraph.object_instances:
            source = instance.object.original
            owner = instance.parent.original if instance.is_instance else source
            shown.add(owner)
            number = self._number_of(owner)
            if source != owner:  # It is part of an instance of a collection, or was scattered by its owner.
                number = self._add(source, instance.matrix_world, number)
            self._add_mesh(number, instance.object, instance.matrix_world)
        for source in context.view_layer.objects:
            if source not in shown:  # Collision meshes are often hidden, and Blender then does not list them.
                evaluated = source.evaluated_get(self.depsgraph)
                self._add_mesh(self._number_of(source), evaluated, self._matrix_of(source))
                if source.type == "MESH" and source.modifiers and not evaluated.is_evaluated:
                    self.unmodified.append(source.name)

    def warnings(self) -> list[str]:
        text = "Modifiers are left out of what is disabled in viewports. Hide these with the eye instead"
        return [f"{text}: {', '.join(self.unmodified[:5])}."] if self.unmodified else []


def export_scene(context: Any) -> Path:
    """Writes the scene's file, and returns its path."""
    if context.object and context.object.mode == "EDIT":
        context.object.update_from_editmode()
    exporter = Exporter(context.evaluated_depsgraph_get())
    exporter.add_scene(context)
    units = context.scene.unit_settings
    document = {"gymscene": 1, "unit": 1 if units.system == "NONE" else units.scale_length, "up": "z"}
    document |= {"objects": exporter.objects, "shapes": exporter.shapes, "warnings": exporter.warnings()}
    blend = Path(bpy.data.filepath or Path(bpy.app.tempdir, "untitled"))
    name = f"{blend.stem}-{context.scene.name}" if len(bpy.data.scenes) > 1 else blend.stem
    path = blend.with_name(SCENES) / f"{NOT_IN_FILE_NAMES.sub('_', name)}.gymscene"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(document), "utf-8", newline="\n")
    return path


class Session:
    """The audit that is running, or the results of the last."""

    def __init__(self, pack: Path) -> None:
        self.pack = pack
        self.process: subprocess.Popen[bytes] | None = None
        self.headline = READY
        self.results: dict[str, Any] = {}
        self.shown: dict[str, Any] | None = None  # The row that is drawn.
        self.out = Path(bpy.app.tempdir, "gymgen")
        self.setting = Path(bpy.utils.user_resource("CONFIG", create=True), "gymgen-program.txt")
        self.drawing = bpy.types.SpaceView3D.draw_handler_add(self.draw, (), "WINDOW", "POST_VIEW")

    def forget(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
        self.process = None
        self.headline = READY
        self.results = {}
        self.shown = None

    def start(self, context: Any) -> None:
        typed = context.window_manager.gymgen_program.strip().strip('"')
        self.setting.write_text(typed, "utf-8")
        self.forget()
        (self.out / "panel.json").unlink(missing_ok=True)
        program = shutil.which(bpy.path.abspath(typed) or "gymgen")
        if not program:
            self.headline = NOT_FOUND
            return
        command = [program, "panel", str(export_scene(context)), "--pack", str(self.pack), "--out", str(self.out)]
        try:
            self.process = subprocess.Popen(command, creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0))
        except OSError:  # It is no program, or its Python has gone.
            self.headline = NOT_FOUND
            return
        self.headline = "Auditing..."
        bpy.app.timers.register(self.poll, first_interval=POLL_S, persistent=True)

    def poll(self) -> float | None:
        if not self.process:
            return None
        if self.process.poll() is None:
            return POLL_S
        self.process = None
        listed = self.out / "panel.json"
        self.results = json.loads(listed.read_text("utf-8")) if listed.exists() else {}
        self.headline = self.results.get("headline", NOT_FOUND)
        for area in views():
            area.tag_redraw()
        return None

    def draw(self) -> None:
        if not self.shown:
            return
        import gpu
        from gpu_extras.batch import batch_for_shader

        shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
        shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
        shader.uniform_float("lineWidth", 4)
        shader.uniform_float("color", COLOURS[self.shown["severity"]])
        batch_for_shader(shader, "LINES", {"pos": np.reshape(self.shown["strokes"], (-1, 3)).tolist()}).draw(shader)


def views() -> list[Any]:
    return [area for screen in bpy.data.screens for area in screen.areas if area.type == "VIEW_3D"]


def session() -> Session:
    current: Session = getattr(bpy, RUNNING)
    return current


def forget_last_file(*_: object) -> None:
    session().forget()


def wrapped(context: Any, text: str) -> list[str]:
    letters = int(context.region.width / context.preferences.system.ui_scale / LETTER_WIDTH_PX) - 10
    return [line for paragraph in text.splitlines() for line in textwrap.wrap(paragraph, max(letters, 10))]


class GYMGEN_OT_audit(bpy.types.Operator):  # type: ignore[misc]
    bl_idname = "gymgen.audit"
    bl_label = "Audit this scene"
    bl_description = "Export the scene, and find what the character can reach in it"

    @classmethod
    def poll(cls, _context: Any) -> bool:
        return session().process is None

    def execute(self, context: Any) -> set[str]:
        session().start(context)
        return {"FINISHED"}


class GYMGEN_OT_show(bpy.types.Operator):  # type: ignore[misc]
    bl_idname = "gymgen.show"
    bl_label = "Go there"
    bl_description = "Go to this place, and draw its move"
    row: bpy.props.IntProperty()  # type: ignore[valid-type]

    def execute(self, _context: Any) -> set[str]:
        row = session().shown = session().results["rows"][self.row]
        for area in views():
            area.spaces.active.region_3d.view_location = row["at"]
            area.spaces.active.region_3d.view_distance = 2.5 * row["size"]
            area.tag_redraw()
        return {"FINISHED"}


class GYMGEN_PT_audit(bpy.types.Panel):  # type: ignore[misc]
    bl_label = "Audit"
    bl_category = "gymgen"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"

    def _paragraph(self, layout: Any, lines: list[str]) -> None:
        column = layout.column(align=True)
        column.scale_y = 0.75
        for line in lines:
            column.label(text=line, translate=False)

    def draw(self, context: Any) -> None:
        layout = self.layout
        results = session().results
        layout.operator("gymgen.audit")
        self._paragraph(layout, wrapped(context, session().headline))
        if session().headline == NOT_FOUND:
            layout.prop(context.window_manager, "gymgen_program", text="")
        if results.get("report"):
            layout.operator("wm.path_open", text="Open the report").filepath = results["report"]
        for number, row in enumerate(results.get("rows", ())):
            box = layout.box().row()
            box.operator(
                "gymgen.show", text="", icon=ICONS[row["severity"]], depress=row is session().shown
            ).row = number
            self._paragraph(box, wrapped(context, row["text"]))
        for warning in results.get("warnings", ()):
            self._paragraph(layout, wrapped(context, f"Warning: {warning}"))


def main() -> None:
    pack = pack_folder()
    if earlier := getattr(bpy, RUNNING, None):
        earlier.forget()
        bpy.types.SpaceView3D.draw_handler_remove(earlier.drawing, "WINDOW")
    else:
        bpy.app.handlers.load_pre.append(bpy.app.handlers.persistent(forget_last_file))
    current = Session(pack)
    setattr(bpy, RUNNING, current)
    typed = current.setting.read_text("utf-8") if current.setting.exists() else ""
    bpy.types.WindowManager.gymgen_program = bpy.props.StringProperty(default=typed, subtype="FILE_PATH")
    for each in (GYMGEN_OT_audit, GYMGEN_OT_show, GYMGEN_PT_audit):
        bpy.utils.register_class(each)


if __name__ == "__main__":
    main()
