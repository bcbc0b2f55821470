"""Finding the user's Godot, and running it on their project with no window."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from gymgen.core.errors import Option, quoted, refusal
from gymgen.core.stamps import stamps_of
from gymgen.core.text import printable

PROJECT_FILE = "project.godot"
OLDEST_VERSION = (4, 4)  # The first that can give the collision of CSG.
_NAMES_ON_PATH = ("godot", "godot4")
# How long Godot may take to print its version, and to import a project's assets. With less, a slow machine is refused.
# With more, a user waits longer to hear that it has hung.
VERSION_S = 30
IMPORT_S = 1800
LINES_QUOTED = 3  # Of what Godot printed, in a refusal.
_NAMES_A_CLASS = re.compile(rb"^(?:@\w+\s+)*(?:extends \w+ )?class_name\b", re.MULTILINE)
_ASSETS = (".glb", ".gltf", ".fbx", ".png", ".svg", ".wav", ".ogg")
# With no window, Godot gives up the whole import at a .blend file unless it has been told where Blender is.
_WITHOUT_BLENDER = b"\n[filesystem]\n\nimport/blender/enabled=false\n"
_ERROR = re.compile(r"^(?:SCRIPT )?ERROR: (.*)", re.MULTILINE)


def project_of(path: Path) -> Path:
    """Returns the folder of the Godot project that a file or a folder is in."""
    whole = path.resolve()
    for folder in (whole, *whole.parents):
        if (folder / PROJECT_FILE).is_file():
            return folder
    raise refusal(path, f"there is no {PROJECT_FILE} in its folder or above it", "give a path inside a Godot project")


def address_of(path: Path, project: Path) -> str:
    """Returns Godot's name for a file of a project."""
    return f"res://{path.resolve().relative_to(project).as_posix()}"


def scratch_folder(project: Path) -> Path:
    """Returns gymgen's folder within Godot's own cache, which no version control or export takes in."""
    folder = project / ".godot" / "gymgen"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        what = f"cannot be made ({error.strerror})"
        raise refusal(folder, what, "copy the project to a folder that can be written to") from None
    return folder


def errors_in(log: str) -> str:
    """Returns the first few errors that Godot printed, as the end of a sentence, or "" if there are none."""
    errors = list(dict.fromkeys(_ERROR.findall(log)))[:LINES_QUOTED]
    return f". Godot said: {printable(' '.join(errors))}" if errors else ""


def _output_of(command: Sequence[str | Path], *, within_s: float) -> str:
    """Runs a program, and returns all that it printed. It raises `subprocess.TimeoutExpired` if it takes too long."""
    # A file, and not a pipe: on Windows, Godot's console program starts a second process, which would hold a pipe open.
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        subprocess.run(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, timeout=within_s, check=False)
        log.seek(0)
        return log.read()


def own_files(project: Path) -> Iterator[Path]:
    """Yields the files of a project that Godot sees, which leaves out hidden folders and those marked to be ignored."""
    for folder, folders, names in os.walk(project, followlinks=True):
        is_ignored = ".gdignore" in names
        folders[:] = [] if is_ignored else [name for name in folders if not name.startswith(".")]
        yield from (Path(folder, name) for name in names if not is_ignored)


def is_imported(project: Path) -> bool:
    """Returns whether a project can be run as it is, since the editor has seen all its classes and its assets."""
    classes = project / ".godot" / "global_script_class_cache.cfg"
    known = classes.read_text("utf-8") if classes.exists() else ""
    for path in own_files(project):
        address = f"res://{path.relative_to(project).as_posix()}"
        if path.suffix == ".gd" and address not in known and _NAMES_A_CLASS.search(path.read_bytes()):
            return False
        if path.suffix == ".import" or (path.suffix.lower() in _ASSETS and not Path(f"{path}.import").exists()):
            stem = address.removesuffix(".import")
            sums = f"{stem.rpartition('/')[2]}-{hashlib.md5(stem.encode()).hexdigest()}.md5"
            if (
                not (project / ".godot" / "imported" / sums).exists()
                and Path(str(path).removesuffix(".import")).exists()
            ):
                return False
    return bool(known) or b"uid://" not in (project / PROJECT_FILE).read_bytes()


def _stamps_in(record: Path) -> dict[str, str]:
    """Returns the stamps of the files that were last copied, or none if their record is missing or damaged."""
    try:
        return dict(json.loads(record.read_text("utf-8")))
    except (OSError, ValueError, TypeError):
        return {}


def _bring_up_to_date(project: Path, copy: Path, changed: Iterable[str]) -> None:
    for source in map(Path, changed):
        if not source.is_relative_to(project):  # The project has been moved since the last copy.
            continue
        target = copy / source.relative_to(project)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.unlink(missing_ok=True)
            if source.exists():
                shutil.copyfile(source, target)
        except OSError as error:
            what = f"cannot be copied to be imported ({error.strerror})"
            raise refusal(source, what, "open the project once in Godot's editor, so that no copy is needed") from None


@dataclass(frozen=True)
class Godot:
    program: Path
    version: str  # As it prints it.

    @classmethod
    def found(cls, named: str | None) -> "Godot":
        """Returns the Godot that the user named, or else $GODOT, or else the one on the PATH."""
        named = (named or os.environ.get("GODOT", "")).strip('"')
        program = next(filter(None, map(shutil.which, [named] if named else _NAMES_ON_PATH)), None)
        fix = "give the path of Godot's program, or put that in the environment variable GODOT"
        option = Option("godot", "PATH")
        if not program:
            what = f"there is no program at {quoted(named)}" if named else "it was not found, and this needs it"
            raise refusal("Godot", what, fix, option)
        try:
            printed = _output_of([program, "--headless", "--version"], within_s=VERSION_S)
        except (OSError, subprocess.TimeoutExpired):
            printed = ""
        version = re.search(r"^(\d+)\.(\d+)\.\S*", printed, re.MULTILINE)
        if not version:
            raise refusal(program, "this does not answer as Godot does", fix, option)
        if (int(version[1]), int(version[2])) < OLDEST_VERSION:
            what = f"this is Godot {version[0]}, and gymgen needs {'.'.join(map(str, OLDEST_VERSION))} or later"
            raise refusal(program, what, "install a newer one, and give its path", option)
        return cls(Path(program).absolute(), version[0])

    def _run(self, project: Path, arguments: Sequence[str | Path], *, within_s: float) -> str:
        """Returns all that it printed. It raises `subprocess.TimeoutExpired` if it takes too long."""
        return _output_of([self.program, "--headless", "--path", project, *arguments], within_s=within_s)

    def run_script(self, project: Path, script: Path, arguments: Sequence[str], *, within_s: float) -> str:
        """Runs a script in place of a project's main scene. It returns and raises as `_run` does."""
        return self._run(project, ["--script", script, "--", *arguments], within_s=within_s)

    def script_command(
        self, project: Path, script: Path, arguments: Sequence[str], *, fixed_rate: int
    ) -> list[str | Path]:
        """Returns the command that runs a script with one frame to each tick, and no wait between them."""
        options = ["--headless", "--path", project, "--fixed-fps", str(fixed_rate), "--script", script]
        return [self.program, *options, "--", *arguments]  # type: ignore[list-item]

    def imported_copy(self, project: Path) -> Path:
        """Returns a copy of a project whose assets are imported, as by the editor, but for its .blend files.

        An import rewrites files of the project's own, so it is never run on that. The copy is kept for the next time.
        """
        import filelock  # Every audit looks for a Godot project, and few need a copy of one.

        scratch = scratch_folder(project)
        copy = scratch / "project"
        record = scratch / "project.json"
        with filelock.FileLock(scratch / "project.lock"):  # Several levels may be read at once.
            stamps = {"": self.version} | stamps_of(own_files(project))
            copied = _stamps_in(record)
            if stamps == copied:
                return copy
            record.unlink(missing_ok=True)
            if not copied:  # A copy that was cut short may hold files that the project has since lost.
                shutil.rmtree(copy, ignore_errors=True)
            _bring_up_to_date(project, copy, [name for name, _ in stamps.items() ^ copied.items() if name])
            (copy / PROJECT_FILE).write_bytes((project / PROJECT_FILE).read_bytes() + _WITHOUT_BLENDER)
            try:
                self._run(copy, ["--import"], within_s=IMPORT_S)
            except subprocess.TimeoutExpired:
                what = f"Godot had not imported it after {IMPORT_S // 60} minutes"
                raise refusal(project, what, "open it once in Godot's editor, and let that finish") from None
            record.write_text(json.dumps(stamps), "utf-8")
        return copy
