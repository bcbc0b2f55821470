"""The table of formats that a level can be read from. Each is a module here, with a function `read(file)`."""

import importlib
import struct
from pathlib import Path

import numpy as np

from gymgen.core.errors import refusal
from gymgen.files.meshes.parts import Contents, LevelFile

# By suffix. A reader is imported only when it is needed, since some have large libraries.
READERS = {
    ".glb": "gltf_reader",
    ".gltf": "gltf_reader",
    ".obj": "obj_reader",
    ".fbx": "fbx_reader",
    ".map": "map_reader",
    ".tscn": "godot_reader",
    ".scn": "godot_reader",
    ".gymscene": "scene_reader",
}
# The readers do not check each value of a file before they use it, so a damaged one may raise any of these.
_SIGNS_OF_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError, struct.error)


def _refuse_what_is_no_file(path: Path) -> None:
    if path.parts[:1] == ("res:",):
        fix = f"give the file's own path. From the project's folder, that is {'/'.join(path.parts[1:])}"
        raise refusal(f"res://{'/'.join(path.parts[1:])}", "only Godot knows where a res:// path leads", fix)
    if path.is_dir():
        fix = "name one level's file. To audit several, list them in a gymgen.toml, and run 'gymgen audit' beside it"
        raise refusal(path, "this is a folder, and not a level", fix)


@np.errstate(all="ignore")  # `level_of` refuses a vertex that is not a number, with a better message.
def contents_of(file: LevelFile) -> Contents:
    _refuse_what_is_no_file(file.path)
    reader = READERS.get(file.path.suffix.lower())
    if not reader:
        *others, last = READERS
        what = f"this is not a {', '.join(others)} or {last} file"
        fix = "save the level in one of those formats. The packs for Unity, Unreal and Blender have an exporter"
        raise refusal(file.path, what, fix)
    try:
        contents: Contents = importlib.import_module(f"{__package__}.{reader}").read(file)
    except _SIGNS_OF_DAMAGE as error:
        # A reader gives its reason as a plain ValueError. The text of the others would mean nothing to a user.
        reason = error if type(error) is ValueError else "its structure is not valid"
        raise refusal(file.path, f"this file is damaged or cannot be read: {reason}", "export it again") from None
    return contents
