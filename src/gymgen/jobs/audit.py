"""Auditing a level's file, and saving the pictures of that."""

from collections.abc import Callable, Iterable
from pathlib import Path

from gymgen.character.motion.mover import Mover
from gymgen.character.profile.schema import Profile
from gymgen.core.errors import Option, quoted, refusal, suggestion
from gymgen.files.godot_program import PROJECT_FILE
from gymgen.files.output.disk import replace_own
from gymgen.jobs.mesh import MeshRequest, within_memory
from gymgen.proof.audit.audit import audit_of
from gymgen.proof.audit.routes.findings.finding import FINDING_KINDS
from gymgen.proof.audit.routes.result import Audit


def kinds_called(names: Iterable[str], *, where: str | None = None) -> list[str]:
    """Returns the kinds of finding that the user named, and refuses a name that is none."""
    kinds = [name.strip().lower().replace("-", "_") for each in names for name in each.split(",")]
    for kind in kinds:
        if kind not in FINDING_KINDS:
            what = f"there is no kind of finding called {quoted(kind)}"
            raise refusal(where or Option("fail_on"), what, suggestion(kind, FINDING_KINDS))
    return kinds


def audit_file(
    path: Path,
    profile: Profile,
    mesh: MeshRequest,
    *,
    against: Profile | None = None,
    progress: Callable[[float], None] = lambda _: None,
) -> Audit:
    """`against` is the character's older self. `progress` is told what share of the work is done."""
    movers = [Mover(each) for each in (profile, against) if each]
    with within_memory(path):
        return audit_of(mesh.scene(path, profile), movers, progress)


def save_pictures(audit: Audit, path: Path, folder: Path) -> Path:
    """Writes the page, the map and the overlay for the level at `path`, and returns their folder."""
    from gymgen.proof.audit.report.files import pictures_of

    with within_memory(path):
        pictures = pictures_of(audit, path.name)
    if any((above / PROJECT_FILE).is_file() for above in folder.resolve().parents):
        pictures = {".gdignore": b"# gymgen's report is no part of the game.\n"} | pictures
    for name, data in pictures.items():
        replace_own(folder / name, data)
    return folder
