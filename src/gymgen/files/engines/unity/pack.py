"""Unity: OBJ files, which need no package, with stable GUIDs and the editor scripts that add their colliders."""

import hashlib
import json
import re
from dataclasses import replace
from pathlib import PurePosixPath

from gymgen.core.resources import resource
from gymgen.core.text import unaccented
from gymgen.files.folder import Destination, Folder, Output, Starter
from gymgen.files.formats.scene import Mesher
from gymgen.world.build import Build

SCRIPTS = (
    "GymgenManifest.cs",
    "GymgenPack.cs",
    "GymgenImporter.cs",
    "GymgenAssets.cs",
    "GymgenLevels.cs",
    "GymgenProfileButton.cs",
    "GymgenExporter.cs",
)
AUDIT_WINDOW = "Editor/GymgenAuditWindow.cs"
RECORDER = "Runtime/GymgenRecorder.cs"
REIMPORT_NOTICE = (
    "When Unity first sees this pack's scripts, it imports every model in the project again, since they add a step "
    "to model importing. That can take a while in a large game. Rebuilding the pack does not repeat it."
)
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
    # With no settings at all, Unity takes a PNG for a cubemap.
    ".png": """\
TextureImporter:
  serializedVersion: 11
  mipmaps:
    enableMipMap: 1
    sRGBTexture: 1
  textureSettings:
    serializedVersion: 2
    filterMode: 2
    aniso: 8
    mipBias: 0
    wrapU: 0
    wrapV: 0
    wrapW: 0
  maxTextureSize: 2048
  textureType: 0
  textureShape: 1
""",
}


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


def _runtime_assembly(identity: str) -> bytes:
    definition = {"name": f"Gymgen.Pack{_guid(identity, '')[:12]}", "autoReferenced": False}
    return json.dumps(definition, indent=4).encode() + b"\n"


def _meta_text(guid: str, suffix: str) -> bytes:
    return f"fileFormatVersion: 2\nguid: {guid}\n{_IMPORTERS.get(suffix, '')}".encode()


def _as_flat_texture(meta: bytes) -> bytes | None:
    """The first release wrote a GUID alone, which Unity may since have filled in as a cubemap."""
    guid = re.search(rb"^guid: (\w{32})$", meta, re.MULTILINE)
    is_flat = re.search(rb"^ +textureShape: 1$", meta, re.MULTILINE)
    return _meta_text(guid[1].decode(), ".png") if guid and not is_flat else None


def _meta(identity: str, path: str) -> Starter:
    suffix = PurePosixPath(path).suffix
    text = _meta_text(_guid(identity, path), suffix)
    return Starter(text, mended=_as_flat_texture) if suffix == ".png" else Starter(text)


def _audit_window(build: Build) -> bytes:
    """Its menu item has only the plain letters of the character's name, since others would be code or a shortcut."""
    name = " ".join(re.findall(r"[A-Za-z0-9]+", unaccented(build.metrics.profile.name))) or "the character"
    return resource(__package__, AUDIT_WINDOW).replace(b"CHARACTER", name.encode())


def pack(build: Build, destination: Destination) -> Output:
    folder = Folder()
    mesher = Mesher(build.metrics)
    identity = destination.identity(build, is_root=lambda each: each.name.lower() == "assets")
    folder.add(mesher.level(build.gym, marks_spawn=False), ["obj"])
    mesher.prepare(build.kit.values())
    piece_files = {id: folder.add(mesher.piece(piece, folder="kit"), ["obj"]) for id, piece in build.kit.items()}
    folder.files.update({f"Editor/{name}": resource(__package__, f"Editor/{name}") for name in SCRIPTS})
    folder.files[AUDIT_WINDOW] = _audit_window(build)
    folder.files[RECORDER] = resource(__package__, RECORDER)
    output = folder.finished(build, piece_files, {"engine": "unity"})
    starters = {
        "Editor/Gymgen.asmdef": Starter(_assembly(identity)),
        "Runtime/Gymgen.asmdef": Starter(_runtime_assembly(identity)),
    }
    starters |= {
        f"{path}.meta": _meta(identity, path)
        for path in (*output.files, *starters, "kit", "textures", "Editor", "Runtime")
    }
    is_in_project = '["assets"' in identity
    place = "switch to Unity" if is_in_project else f"move {destination.path} into your project's Assets folder"
    return replace(
        output,
        next_step=f"{place}, open the pack's Gym scene, put your character on Spawn, and press Play",
        about_levels="In Levels, NAME.unity is yours to play and add to. The NAME.prefab in it follows each build",
        starters=starters,
        notices={"Editor/GymgenImporter.cs": REIMPORT_NOTICE},
    )
