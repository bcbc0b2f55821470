"""The files of an output folder, by path."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path, PurePosixPath

from gymgen.core.format import MANIFEST, PIECE_FORMAT, VERSION
from gymgen.core.grid import Grid
from gymgen.exporters import gltf, obj
from gymgen.exporters.manifest import file_records, manifest_record, piece_record
from gymgen.exporters.records import json_text
from gymgen.exporters.scene import SPAWN, Node, Scenes
from gymgen.exporters.sheet.page import sheet_html
from gymgen.exporters.textures import cells_per_metre, texture_path, texture_png
from gymgen.geometry.materials import MATERIALS
from gymgen.layout.build import Build
from gymgen.metrics.sheet import Metrics
from gymgen.pieces.piece import Piece

SCHEMA = "manifest.schema.json"
FORMATS = ("glb", "gltf", "obj")
DEFAULT_FORMATS = ("glb", "obj")


@dataclass(frozen=True)
class Output:
    files: dict[str, bytes]
    next_step: str
    starters: dict[str, bytes] = field(default_factory=dict)  # Written once, since the engine then rewrites them.
    warnings: tuple[str, ...] = ()


def resource(package: str, name: str) -> bytes:
    """A text file of the package, with the same line ends however it was checked out."""
    return resources.files(package).joinpath(name).read_text("utf-8").encode()


@dataclass(frozen=True)
class Folder:
    """Collects files. Paths are relative, with forward slashes."""

    grid: Grid
    files: dict[str, bytes] = field(default_factory=dict)

    def png(self, material: str) -> bytes:
        return texture_png(material, cells_per_metre(self.grid))

    def add_model(self, stem: str, nodes: Sequence[Node], formats: Collection[str], *, library: str = "") -> list[str]:
        """Returns the path in each format. `library` names the material file that an OBJ shares with its folder."""
        path = PurePosixPath(stem)
        to_root = "../" * (len(path.parts) - 1)
        if "glb" in formats:
            self.files[f"{stem}.glb"] = gltf.glb(path.name, nodes, self.png)
        if "gltf" in formats:
            self.files[f"{stem}.gltf"], self.files[f"{stem}.bin"] = gltf.gltf_and_buffer(
                path.name, nodes, to_root=to_root
            )
        if "obj" in formats:
            self.files[f"{stem}.obj"] = obj.obj(nodes, library=library)
            if library and str(path.with_name(library)) not in self.files:
                self.files[str(path.with_name(library))] = obj.mtl(MATERIALS, to_root=to_root)
        if ("gltf" in formats or "obj" in formats) and texture_path("floor") not in self.files:
            self.files.update({texture_path(name): self.png(name) for name, each in MATERIALS.items() if each.has_grid})
        return [f"{stem}.{each}" for each in FORMATS if each in formats]

    def finished(self, build: Build, piece_files: dict[str, list[str]], **pack: object) -> dict[str, bytes]:
        self.files["sheet.html"] = sheet_html(build)
        self.files[SCHEMA] = resource(__package__, SCHEMA)
        return self.files | {MANIFEST: json_text(manifest_record(build, self.files, piece_files, **pack)).encode()}


def plain_folder(build: Build, formats: Collection[str], destination: Path) -> Output:
    grid = build.metrics.grid
    folder, scenes = Folder(grid), Scenes(grid)
    # OBJ only where nothing else was asked for: these two are large, and mostly read by tools.
    scene_formats = [each for each in formats if each != "obj"] or ["obj"]
    folder.add_model("gym", [*map(scenes.station, build.stations), SPAWN], formats, library="gym.mtl")
    folder.add_model("gym_collision", [*scenes.gym_collision(build.stations), SPAWN], scene_formats)
    folder.add_model("kit", scenes.station(build.showroom).children, scene_formats, library="gym.mtl")
    piece_files = {
        id: folder.add_model(f"kit/{id}", [scenes.piece(piece)], formats, library="kit.mtl")
        for id, piece in build.kit.items()
    }
    step = (
        f"open {destination / 'sheet.html'}, or walk the gym with 'gymgen play'.\n"
        "      For a pack that plays on import, build with --engine unity, unreal, godot or blender"
    )
    return Output(folder.finished(build, piece_files), step)


def piece_folder(metrics: Metrics, piece: Piece, formats: Collection[str]) -> dict[str, bytes]:
    folder = Folder(metrics.grid)
    paths = folder.add_model(piece.id, [Scenes(metrics.grid).piece(piece)], formats, library=f"{piece.id}.mtl")
    record = {
        "format": PIECE_FORMAT,
        "version": VERSION,
        **piece_record(piece, paths, grid=metrics.grid, cast=metrics.cast),
    }
    record["hashes"] = file_records(folder.files)
    return folder.files | {f"{piece.id}.json": json_text(record).encode()}
