"""The files that Godot or the user rewrites: the scene, the materials, and each file's import settings."""

import hashlib
import json
import re
from string import Template

from gymgen.character.profile.schema import Profile
from gymgen.core.resources import resource
from gymgen.files.folder import Destination, Starter
from gymgen.files.formats.gltf_document import ROUGHNESS
from gymgen.files.formats.textures import texture_path
from gymgen.world.build import Build
from gymgen.world.geometry.materials import Material, exported_name, palette_of
from gymgen.world.level import Level

DEFAULT_CAPSULE_HEIGHT_M = 2
SPAWN_CLEARANCE_M = 0.05
UID_DIGITS = "abcdefghijklmnopqrstuvwxy012345678"
UID_LENGTH = 12  # The most that always fit in Godot's 63 bits.
# Spawn as the first release wrote it: on the floor, and turned round.
_TURNED_SPAWN = re.compile(
    rb'^\[node name="Spawn" .*\ntransform = Transform3D\(-1, 0, 0, 0, 1, 0, 0, 0, -1, 0, 0, 0\)', re.MULTILINE
)
_OWN_COLOUR = re.compile(rb"Color\((\d\.\d{4}, ){3}1\)")
# Left to itself, Godot imports it with no mipmaps, and then compresses it, which smears the lines.
_TEXTURE_IMPORT = b"""\
[remap]

importer="texture"
type="CompressedTexture2D"

[params]

compress/mode=0
mipmaps/generate=true
detect_3d/compress_to=0
"""
# Simplified or compressed meshes would lose the lettering, or sink it into the floor.
_MODEL_IMPORT = Template("""\
[remap]

importer="scene"
importer_version=1
type="PackedScene"

[params]

meshes/generate_lods=false
meshes/force_disable_compression=true
_subresources=$subresources
""")


def _spawn_height_m(profile: Profile) -> float:
    """A new body's capsule is centred on its origin, so Spawn is half a body up."""
    return max(profile.height, DEFAULT_CAPSULE_HEIGHT_M) / 2 + SPAWN_CLEARANCE_M


def _scene_text(level: Level, *, name: str, source: str) -> bytes:
    """The script template steers by the body's local axes, so it is the level that is turned to lie along -Z."""
    x, y, z = level.grid.point_m(level.spawn)
    spawn = ", ".join(f"{round(each, 3) + 0.0:g}" for each in (-x, y + _spawn_height_m(level.cast.lead.profile), -z))
    return (
        Template(resource(__package__, "gym.tscn").decode()).substitute(name=name, level=source, spawn=spawn).encode()
    )


def _game_scene(level: Level) -> Starter:
    text = _scene_text(level, name="Game", source=f"{level.id}.tscn")

    def respawned(data: bytes) -> bytes | None:
        """Spawn is its last line, and follows the plan until the scene is first saved."""
        return text if data != text and data.splitlines()[:-1] == text.splitlines()[:-1] else None

    return Starter(text, mended=respawned)


def _gym_scene(gym: Level) -> Starter:
    height = f"{_spawn_height_m(gym.cast.lead.profile):.4g}"
    advice = (
        "has the Spawn of an earlier gymgen, under which a character starts inside the floor, with its controls "
        f"reversed. To mend it, set Spawn's Rotation Y to 0 and its Position Y to {height}, and the Rotation Y of "
        "Level to 180. If you have added nothing to the scene, you can delete it and build again instead."
    )
    text = _scene_text(gym, name="Gym", source="gym.glb")
    return Starter(text, advice=lambda data: advice if _TURNED_SPAWN.search(data) else None)


def _uid(seed: str) -> str:
    # Never the zero digit, since Godot would write the same number back without it.
    digits = (UID_DIGITS[1:][byte % (len(UID_DIGITS) - 1)] for byte in hashlib.sha256(seed.encode()).digest())
    return "uid://" + "".join(digits)[:UID_LENGTH]


def _material(name: str, material: Material, uid: str) -> Starter:
    lines = [f'[gd_resource type="StandardMaterial3D" format=3 uid="{uid}"]\n']
    if material.has_grid:
        lines.append(f'[ext_resource type="Texture2D" path="../{texture_path(name)}" id="1_grid"]\n')
        surface = 'albedo_texture = ExtResource("1_grid")\ntexture_filter = 5'  # Anisotropic, for long floors.
    else:
        surface = "albedo_color = Color({:.4f}, {:.4f}, {:.4f}, 1)".format(*(c / 255 for c in material.srgb))
    lines += ["[resource]", f'resource_name = "{exported_name(name)}"', surface, f"roughness = {ROUGHNESS}\n"]
    text = "\n".join(lines).encode()

    def recoloured(data: bytes) -> bytes | None:
        """Godot writes numbers in another way, so a file that differs only in such a colour is still gymgen's."""
        return text if data != text and _OWN_COLOUR.sub(b"", data) == _OWN_COLOUR.sub(b"", text) else None

    return Starter(text, mended=recoloured)


def starters(build: Build, destination: Destination, paths: list[str]) -> dict[str, Starter]:
    """Models find their materials by uid, which holds wherever in a project the pack is put."""
    identity = destination.identity(build, is_root=lambda folder: (folder.parent / "project.godot").is_file())
    found = {"gym.tscn": _gym_scene(build.gym)}
    external = {}
    found |= {f"{level.stem}.game.tscn": _game_scene(level) for level in build.levels}
    for name, material in palette_of(build.metrics.profile.colors).items():
        path = f"materials/{exported_name(name)}.tres"
        earlier = re.match(rb'\[gd_resource .* uid="(uid://[a-z0-9]+)"', destination.existing(path))
        uid = earlier[1].decode() if earlier else _uid(f"{identity}/{path}")
        found[path] = _material(name, material, uid)
        external[exported_name(name)] = {"use_external/enabled": True, "use_external/path": uid}
    model_import = _MODEL_IMPORT.substitute(subresources=json.dumps({"materials": external}, indent=0)).encode()
    for path in paths:
        found[f"{path}.import"] = Starter(_TEXTURE_IMPORT if path.endswith(".png") else model_import)
    return found
