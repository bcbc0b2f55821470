"""Takes a Godot scene, and gives its true collision, by running the user's Godot on it with no window.

`godot_scene.gd` lists the scene as a `.gymscene` file. That is kept in Godot's own cache folder, and used again until a
file of the scene changes. The scene's scripts are swapped for empty ones, unless the user asks for them to run.
"""

import contextlib
import hashlib
import json
import re
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from gymgen.character.importers.godot.text_format import parse_sections
from gymgen.core.errors import Caution, Option, listing, refusal
from gymgen.core.stamps import stamps_of, were_saved_before
from gymgen.core.text import decoded, printable
from gymgen.files.godot_program import (
    PROJECT_FILE,
    Godot,
    address_of,
    errors_in,
    has_been_opened,
    own_files,
    project_of,
    scratch_folder,
)
from gymgen.files.meshes.parts import Contents, LevelFile
from gymgen.files.meshes.readers.scene_file import SceneFile, scene_file_of
from gymgen.files.meshes.readers.scene_reader import contents_of_scene
from gymgen.files.meshes.readers.scene_tree import SceneTree

_LISTER = Path(__file__).with_name("godot_scene.gd")
# How long Godot may take over a scene. With less, a large one is refused on a slow machine. With more, a user waits
# longer to hear that a script has hung.
READING_S = 120
DEFAULT_MASK = 1  # Godot's, for a body whose scene does not set one.
# Files with these suffixes hold no collision, so a scene is read though they are missing or have not been imported.
_LOOK_OR_SOUND = re.compile(
    r"\.(?:png|jpe?g|webp|svg|tga|bmp|exr|hdr|dds|ktx|wav|ogg|mp3|ogv|[to]tf|woff2?|fnt|gdshader\w*|lmbake|material)"
)


class _Listing(NamedTuple):
    text: str  # Of the `.gymscene` file.
    files: list[Path]  # All that it was made from.


class _Lister:
    """Has Godot list one scene."""

    def __init__(self, file: LevelFile) -> None:
        self.file = file
        self.godot = Godot.found(file.godot)
        self.project = project_of(file.path)

    def _run(self, folder: Path) -> tuple[str, str]:
        """Returns the text that Godot wrote, which may be none, and what it printed, in the project or its copy."""
        file = self.file
        with tempfile.TemporaryDirectory() as temporary:
            output = Path(temporary, "level.gymscene")
            scene = file.unsaved_copy.resolve().as_posix() if file.unsaved_copy else address_of(file.path, self.project)
            arguments = [scene, str(output), *(["scripts"] if file.runs_scripts else [])]
            try:
                log = self.godot.run_script(folder, _LISTER, arguments, within_s=READING_S)
            except subprocess.TimeoutExpired:
                what = f"Godot had not read it after {READING_S} s"
                if file.runs_scripts:
                    fix = "look for a script that never ends, or read the scene without its scripts"
                    raise refusal(file.path, what, fix, Option("run_scripts")) from None
                raise refusal(file.path, what, "check that it opens in Godot's editor") from None
            return output.read_text("utf-8") if output.exists() else "", log

    def _is_imported(self, text: str) -> dict[Path, bool]:
        """Returns, by each file that may hold collision, whether Godot has imported it as it is now."""
        files = json.loads(text)["files"] if text else {}
        paths = {self.project / address.removeprefix("res://"): is_imported for address, is_imported in files.items()}
        return {path: each for path, each in paths.items() if not _LOOK_OR_SOUND.fullmatch(path.suffix.lower())}

    def _refuse_missing(self, files: list[Path]) -> None:
        if missing := [address_of(path, self.project) for path in files if not path.exists()]:
            what = f"it needs files that are missing: {printable(listing(missing))}"
            raise refusal(self.file.path, what, "put them back, or open the scene in Godot and fix its dependencies")

    def listing(self) -> _Listing:
        # Until the editor has opened a project, no script can name another's class.
        needs_import = self.file.runs_scripts and not has_been_opened(self.project)
        if not needs_import:
            text, log = self._run(self.project)
            needs_import = not all(self._is_imported(text).values())
        if needs_import:  # An import also finds the files that were moved.
            text, log = self._run(self.godot.imported_copy(self.project))
        files = list(self._is_imported(text))
        self._refuse_missing(files)
        if not (text and json.loads(text)["is_loaded"]):
            fix = "check that it opens in Godot's editor"
            ended = " or a script ended the game" if self.file.runs_scripts else ""
            raise refusal(self.file.path, f"Godot could not load it{ended}{errors_in(log)}", fix)
        settings = (path.with_name(f"{path.name}.import") for path in files)
        return _Listing(text, [*files, *filter(Path.exists, settings), self.project / PROJECT_FILE])

    def cached_listing(self) -> _Listing:
        key = repr((self.file.path.resolve(), self.godot.version, _LISTER.read_bytes()))
        cache = scratch_folder(self.project) / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.json"
        with contextlib.suppress(OSError, ValueError, TypeError):
            stamps, text = json.loads(cache.read_text("utf-8"))
            if stamps == stamps_of(map(Path, stamps)):
                return _Listing(text, list(map(Path, stamps)))
        began_ns = time.time_ns()
        listed = self.listing()
        if were_saved_before(listed.files, began_ns):
            with contextlib.suppress(OSError):
                cache.write_text(json.dumps([stamps_of(listed.files), listed.text]), "utf-8")
        return listed


def _masks_of_players(project: Path) -> dict[Path, int]:
    """Returns the collision mask in each scene of a project that is named as the player's and has a character."""
    masks = {}
    for path in sorted(path for path in own_files(project) if path.suffix == ".tscn" and "player" in path.stem.lower()):
        sections = parse_sections(path, decoded(LevelFile(path).data()))
        if body := next((each for each in sections if each.attributes.get("type") == "CharacterBody3D"), None):
            mask = body.properties.get("collision_mask")
            masks[path] = int(mask.text) if mask and mask.text.isdecimal() else DEFAULT_MASK
    return masks


def _without_a_player(scene: SceneFile, path: Path, project: Path) -> Contents:
    """Returns a level that does not hold its player. The player's own scene then says which layers are solid."""
    masks = _masks_of_players(project)
    if len(set(masks.values())) == 1:
        return contents_of_scene(scene, path, mask=max(masks.values()))._replace(other_files=list(masks))
    contents = contents_of_scene(scene, path)._replace(other_files=list(masks))
    if len({each.layer for each in scene.objects if each.colliders and each.body in ("static", "moving")}) > 1:
        text = "The scene has no player, so every collision layer counts as solid. Leave out what the player passes."
        return contents._replace(warnings=[*contents.warnings, Caution(text, Option("ignore"))])
    return contents


def read(file: LevelFile) -> Contents:
    file.data()  # A file that cannot be read is refused as any other is, before Godot is looked for.
    lister = _Lister(file)
    # A script may build a different level each time, from any file.
    listed = lister.listing() if file.runs_scripts or file.unsaved_copy else lister.cached_listing()
    scene = scene_file_of(listed.text, file.path)
    if not file.runs_scripts and not any(each.colliders for each in scene.objects if each.body in ("static", "moving")):
        fix = "give its floors collision. If its scripts build it, let those run"
        raise refusal(file.path, "nothing in it collides with a player", fix, Option("run_scripts"))
    if SceneTree(scene, file.path).player is None:
        contents = _without_a_player(scene, file.path, lister.project)
    else:
        contents = contents_of_scene(scene, file.path)
    return contents._replace(other_files=[*listed.files, *contents.other_files])
