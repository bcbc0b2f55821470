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
from collections.abc import Iterable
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
    is_imported,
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
# Files with these suffixes hold no collision, so a scene is read though they are missing.
_LOOK_OR_SOUND = re.compile(
    r"\.(?:png|jpe?g|webp|svg|tga|bmp|exr|hdr|dds|ktx|wav|ogg|mp3|ogv|[to]tf|woff2?|fnt|gdshader\w*|lmbake|material)"
)
# Godot's JSON leaves most control characters as they are, and writes a vertical tab as \v, which JSON does not have.
_ESCAPE_OR_CONTROL = re.compile(r"\\.|[\x00-\x1f]")
_IMPORT_IT = "open the project in Godot's editor, let it import everything, and check that the scene opens"


def _valid_json(text: str) -> str:
    def escaped(match: re.Match[str]) -> str:
        found = "\v" if match[0] == r"\v" else match[0]
        return found if found.startswith("\\") else f"\\u{ord(found):04x}"

    return _ESCAPE_OR_CONTROL.sub(escaped, text)


class _Attempt(NamedTuple):
    """One run of Godot on a scene."""

    text: str  # What it wrote, which may be nothing.
    log: str
    is_loaded: bool
    files: list[Path]  # Those of the scene that may hold collision.
    # One of these may make Godot drop a whole part of the scene, though it is only a picture or a sound.
    unimported: list[Path]


class _Listing(NamedTuple):
    text: str  # Of the `.gymscene` file.
    files: list[Path]  # All that it was made from.


class _Lister:
    """Has Godot list one scene."""

    def __init__(self, file: LevelFile) -> None:
        self.file = file
        self.godot = Godot.found(file.godot)
        self.project = project_of(file.path)

    def _run(self, folder: Path) -> _Attempt:
        """Lists the scene in the project, or in its copy."""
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
                raise refusal(file.path, what, _IMPORT_IT) from None
            text = _valid_json(output.read_text("utf-8")) if output.exists() else ""
        document = json.loads(text or "{}")
        addresses = document.get("files", {})
        is_ready = {self.project / address.removeprefix("res://"): each for address, each in addresses.items()}
        files = [path for path in is_ready if not _LOOK_OR_SOUND.fullmatch(path.suffix.lower())]
        # A file that seems to be missing may only have been moved, and an import finds those.
        unimported = [path for path in is_ready if not is_ready[path] and (path in files or path.exists())]
        return _Attempt(text, log, document.get("is_loaded", False), files, unimported)

    def _best_attempt(self) -> _Attempt:
        """Reads the project itself if that is imported well enough, and otherwise an imported copy."""
        # A script may load any asset, and name any other script's class.
        if not self.file.runs_scripts or is_imported(self.project):
            attempt = self._run(self.project)
            if not attempt.unimported and (attempt.is_loaded or is_imported(self.project)):
                return attempt
        return self._run(self.godot.imported_copy(self.project))

    def _addresses(self, paths: Iterable[Path]) -> str:
        return printable(listing([address_of(path, self.project) for path in paths]))

    def _refuse_incomplete(self, attempt: _Attempt) -> None:
        level = self.file.path
        if missing := self._addresses(path for path in attempt.files if not path.exists()):
            fix = "put them back, or open the scene in Godot and fix its dependencies"
            raise refusal(level, f"it needs files that are missing: {missing}", fix)
        if blends := self._addresses(path for path in attempt.unimported if path.suffix.lower() == ".blend"):
            what = f"the project is not fully imported, and gymgen cannot import Blender's files: {blends}"
            raise refusal(level, what, f"{_IMPORT_IT}; or use a .glb file in place of each")
        if not attempt.is_loaded:
            ended = " or a script ended the game" if self.file.runs_scripts else ""
            raise refusal(level, f"Godot could not load it{ended}{errors_in(attempt.log)}", _IMPORT_IT)

    def listing(self) -> _Listing:
        attempt = self._best_attempt()
        self._refuse_incomplete(attempt)
        settings = (path.with_name(f"{path.name}.import") for path in attempt.files)
        return _Listing(attempt.text, [*attempt.files, *filter(Path.exists, settings), self.project / PROJECT_FILE])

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
