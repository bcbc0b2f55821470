"""The files of an output folder, by path."""

import json
import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path, PurePosixPath

from gymgen.core.format import MANIFEST, PIECE_FORMAT, VERSION
from gymgen.core.grid import Grid
from gymgen.core.units import SI
from gymgen.exporters import gltf, obj
from gymgen.exporters.manifest import file_records, manifest_record, piece_record
from gymgen.exporters.records import json_text
from gymgen.exporters.scene import SPAWN, Node, Scenes
from gymgen.exporters.sheet.page import sheet_html
from gymgen.exporters.textures import cells_per_metre, texture_path, texture_png
from gymgen.geometry.materials import MATERIALS
from gymgen.layout.build import Build
from gymgen.metrics.sheet import Metrics
from gymgen.pieces.custom import Custom

SCHEMA = "manifest.schema.json"
FORMATS = ("glb", "gltf", "obj")
DEFAULT_FORMATS = ("glb", "obj")


@dataclass(frozen=True)
class Starter:
    """A file that is written once, since the engine or the user then rewrites it."""

    data: bytes
    # For one that an earlier release wrote wrongly. Each is given what is there, and returns nothing if that is sound.
    mended: Callable[[bytes], bytes | None] = lambda _: None
    advice: Callable[[bytes], str | None] = lambda _: None  # Where the file is the user's to mend.


@dataclass(frozen=True)
class Output:
    files: dict[str, bytes]
    next_step: str
    starters: dict[str, Starter] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    notices: dict[str, str] = field(default_factory=dict)  # By path: what to know when that file arrives or changes.


@dataclass(frozen=True)
class Destination:
    """The folder that a pack is for. An engine's references must outlast a rebuild, so a pack may look at it."""

    path: Path

    def existing(self, path: str) -> bytes:
        """Empty where there is no such file."""
        try:
            return (self.path / path).read_bytes()
        except OSError:
            return b""

    def identity(self, build: Build, *, is_root: Callable[[Path], bool]) -> str:
        """What tells two packs in one project apart. It has no part of the path that differs between teammates."""
        folder = Path(os.path.abspath(self.path))  # noqa: PTH100 - resolving would follow a link out of the project.
        root = next(filter(is_root, (folder, *folder.parents)), folder)
        cast = [mover.profile.name for mover in build.metrics.cast]
        parts = [part.lower() for part in folder.relative_to(root.parent).parts]
        return json.dumps([cast, str(build.metrics.grid.size_m), parts])


def resource(package: str, name: str) -> bytes:
    """A text file of the package, with the same line ends however it was checked out."""
    return resources.files(package).joinpath(name).read_text("utf-8").encode()


@dataclass(frozen=True)
class Folder:
    """Collects files. Paths are relative, with forward slashes."""

    grid: Grid
    files: dict[str, bytes] = field(default_factory=dict)

    def add_textures(self) -> None:
        cells = cells_per_metre(self.grid)
        self.files.update(
            {texture_path(name): texture_png(name, cells) for name, each in MATERIALS.items() if each.has_grid}
        )

    def add_glb(self, stem: str, nodes: Sequence[Node], images: gltf.Images) -> list[str]:
        self.files[f"{stem}.glb"] = gltf.glb(PurePosixPath(stem).name, nodes, images)
        return [f"{stem}.glb"]

    def add_model(self, stem: str, nodes: Sequence[Node], formats: Collection[str], *, library: str = "") -> list[str]:
        """Returns the path in each format. `library` names the material file that an OBJ shares with its folder."""
        path = PurePosixPath(stem)
        to_root = "../" * (len(path.parts) - 1)
        if "glb" in formats:
            self.add_glb(stem, nodes, gltf.embedded_images(self.grid))
        if "gltf" in formats:
            self.files[f"{stem}.gltf"], self.files[f"{stem}.bin"] = gltf.gltf_and_buffer(
                path.name, nodes, to_root=to_root
            )
        if "obj" in formats:
            self.files[f"{stem}.obj"] = obj.obj(nodes, library=library)
            if library and str(path.with_name(library)) not in self.files:
                self.files[str(path.with_name(library))] = obj.mtl(MATERIALS, to_root=to_root)
        if ("gltf" in formats or "obj" in formats) and texture_path("floor") not in self.files:
            self.add_textures()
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


def piece_folder(metrics: Metrics, custom: Custom, formats: Collection[str]) -> dict[str, bytes]:
    folder, piece = Folder(metrics.grid), custom.piece
    paths = folder.add_model(piece.id, [Scenes(metrics.grid).piece(piece)], formats, library=f"{piece.id}.mtl")
    record = {
        "format": PIECE_FORMAT,
        "version": VERSION,
        **piece_record(piece, paths, grid=metrics.grid, cast=metrics.cast),
        "sizes": [{"id": size.key, "value": size.value, "unit": SI[size.kind]} for size in custom.sizes],
    }
    record["hashes"] = file_records(folder.files)
    return folder.files | {f"{piece.id}.json": json_text(record).encode()}
