import sys
from pathlib import Path

import click

from gymgen.cli import options


@click.command("audit")
@click.argument("level", type=click.Path(path_type=Path))
@options.cast_choice(grid=False, cast=False)
@click.option("--from", "start", metavar="X,Y,Z", help="The start, in the file's units. Default: a node called spawn.")
@click.option("--to", "goals", multiple=True, metavar="X,Y,Z", help="A goal. Repeatable. Default: nodes called goal.")
@click.option("--against", metavar="NAME|FILE", help="An older profile: list lost routes and new skips.")
@click.option("--unit", default="m", show_default=True, help="The file's unit, such as cm, or a length such as 2.5cm.")
@click.option("--up", type=click.Choice(["y", "z"], case_sensitive=False), default="y", show_default=True)
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="DIR", help="For the overlay. Default: output/LEVEL-audit."
)
@options.as_json
def command(
    choice: options.CastChoice,
    level: Path,
    start: str | None,
    goals: tuple[str, ...],
    against: str | None,
    unit: str,
    up: str,
    out: Path | None,
    as_json: bool,
) -> None:
    """Find what the character can reach in a GLB, glTF or OBJ level.

    Exits 1 if a goal is uncertain or impossible, or if --against finds a change.
    """
    from gymgen.character.loading import load
    from gymgen.character.motion.mover import Mover
    from gymgen.checks.audit.report import Axes, audit_of
    from gymgen.cli import audit_text
    from gymgen.cli.printing import warn
    from gymgen.core.text import slug
    from gymgen.files.meshes.level import read_level

    profiles = [choice.profiles()[0], *([load(against, where="--against").profile] if against else [])]
    axes = Axes(audit_text.unit_m(unit, profiles[0].notation), up)
    start_at = audit_text.point(start, "--from") if start else None
    goals_at = {text: audit_text.point(text, "--to") for text in goals}
    mesh = read_level(level)
    with click.progressbar(length=100, label="Auditing", file=sys.stderr) as bar:
        audit = audit_of(
            level,
            mesh,
            axes,
            [Mover(profile) for profile in profiles],
            start=start_at,
            goals=goals_at,
            progress=lambda share: bar.update(max(0, int(100 * share) - bar.pos)),
        )
        bar.update(100 - bar.pos)
    out = out or Path("output", f"{slug(level.stem)}-audit")
    audit_text.save_pictures(audit, axes, out)
    if as_json:
        audit_text.print_json(audit, axes)
    else:
        audit_text.print_report(audit, axes, mesh, out)
    warn(audit.warnings)
    sys.exit(1 if audit.has_failed else 0)
