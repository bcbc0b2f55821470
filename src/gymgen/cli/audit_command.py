import sys
from pathlib import Path

import click

from gymgen.cli import options
from gymgen.cli.mesh_options import MeshChoice, mesh_choice, within_memory


@click.command("audit")
@click.argument("level", type=click.Path(path_type=Path))
@options.cast_choice(grid=False, cast=False)
@mesh_choice
@click.option("--against", metavar="NAME|FILE", help="An older profile: list lost routes and new skips.")
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="DIR", help="For the report. Default: output/LEVEL-audit."
)
@options.as_json
def command(
    choice: options.CastChoice,
    level: Path,
    mesh: MeshChoice,
    against: str | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Find what the character can reach in a GLB, glTF or OBJ level.

    Exits 1 if a goal is uncertain or impossible, or if --against finds a change.
    """
    from gymgen.character.loading import load
    from gymgen.character.motion.mover import Mover
    from gymgen.cli import audit_text
    from gymgen.cli.printing import warn
    from gymgen.core.text import slug
    from gymgen.files.meshes.level import read_level
    from gymgen.files.meshes.scene import scene_of_mesh
    from gymgen.files.output.disk import replace_own
    from gymgen.proof.audit.audit import audit_of
    from gymgen.proof.audit.report.files import pictures_of

    profiles = [choice.profiles()[0], *([load(against, where="--against").profile] if against else [])]
    request = mesh.request(profiles[0].notation)
    with within_memory(level):
        solids = read_level(level, mesh.ignore)
        with click.progressbar(length=100, label="Auditing", file=sys.stderr) as bar:
            movers = [Mover(profile) for profile in profiles]
            audit = audit_of(
                scene_of_mesh(solids, request, where=level, height_m=profiles[0].height),
                movers,
                lambda share: bar.update(max(0, int(90 * share) - bar.pos)),
            )
            pictures = pictures_of(audit, level.name)
            bar.update(100 - bar.pos)

    out = out or Path("output", f"{slug(level.stem)}-audit")
    for name, data in pictures.items():
        replace_own(out / name, data)
    if as_json:
        audit_text.print_json(audit)
    else:
        audit_text.print_report(audit, out)
    warn(audit.warnings)
    sys.exit(1 if audit.has_failed else 0)
