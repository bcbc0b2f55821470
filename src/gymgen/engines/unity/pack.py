"""Unity: OBJ files, which need no package, with stable GUIDs and the editor scripts that add their colliders."""

import hashlib
import json
import os
from pathlib import Path, PurePosixPath

from gymgen.exporters.folder import Folder, Output, resource
from gymgen.exporters.scene import Scenes
from gymgen.layout.build import Build

SCRIPTS = ("GymgenManifest.cs", "GymgenImporter.cs", "GymgenAssets.cs", "GymgenProfileButton.cs")
_IMPORTERS = {
    "": "folderAsset: yes\n",
    ".obj": """\
ModelImporter:
  serializedVersion: 22200
  materials:
    materialImportMode: 2
    materialLocation: 1
  meshes:
    globalScale: 1
    meshCompression: 0
    addColliders: 0
    fileIdsGeneration: 2
    generateSecondaryUV: 1
    useFileScale: 1
  tangentSpace:
    normalImportMode: 0
  importAnimation: 0
  animationType: 0
""",
}


def _identity(build: Build, destination: Path) -> str:
    """What tells two packs in one project apart. It has no part of the path that differs between teammates."""
    parts = Path(os.path.abspath(destination)).parts  # noqa: PTH100 - resolving would follow a link out of Assets.
    first = max((i for i, part in enumerate(parts) if part.lower() == "assets"), default=len(parts) - 1)
    cast = [mover.profile.name for mover in build.metrics.cast]
    return json.dumps([cast, str(build.metrics.grid.size_m), [part.lower() for part in parts[first:]]])


def _guid(identity: str, path: str) -> str:
    return hashlib.sha256(f"{identity}/{path}".encode()).hexdigest()[:32]


def _assembly(identity: str) -> bytes:
    """An assembly of its own, so that a second pack's classes do not clash with this one's."""
    definition = {
        "name": f"Gymgen.Pack{_guid(identity, '')[:12]}.Editor",
        "includePlatforms": ["Editor"],
        "autoReferenced": False,
        "versionDefines": [{"name": "com.unity.modules.ai", "expression": "1.0.0", "define": "GYMGEN_NAVIGATION"}],
    }
    return json.dumps(definition, indent=4).encode() + b"\n"


def unity_pack(build: Build, destination: Path) -> Output:
    folder, scenes, identity = Folder(build.metrics.grid), Scenes(build.metrics.grid), _identity(build, destination)
    folder.add_model("gym", [scenes.station(station) for station in build.stations], ["obj"], library="gym.mtl")
    piece_files = {
        id: folder.add_model(f"kit/{id}", [scenes.piece(piece)], ["obj"], library="kit.mtl")
        for id, piece in build.kit.items()
    }
    folder.files.update({f"Editor/{name}": resource(__package__, f"Editor/{name}") for name in SCRIPTS})
    files = folder.finished(build, piece_files, engine="unity")
    starters = {"Editor/Gymgen.asmdef": _assembly(identity)}
    for path in (*files, *starters, "kit", "textures", "Editor"):
        importer = _IMPORTERS.get(PurePosixPath(path).suffix, "")
        starters[f"{path}.meta"] = f"fileFormatVersion: 2\nguid: {_guid(identity, path)}\n{importer}".encode()
    place = "switch to Unity" if '["assets"' in identity else f"move {destination} into your project's Assets folder"
    return Output(
        files,
        next_step=f"{place}, open the pack's Gym scene, put your character on Spawn, and press Play",
        starters=starters,
    )
