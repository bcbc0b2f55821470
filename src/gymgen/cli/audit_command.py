import sys
from pathlib import Path

import click

from gymgen.cli import options


@click.command("audit")
@click.argument("level", type=click.Path(path_type=Path))
@options.cast_choice(grid=False, cast=False)
@click.option("--from", "start", metavar="X,Y,Z", help="The start, in the file's units. Default: a node called spawn.")
@click.option("--to", "goals", multiple=True, metavar="X,Y,Z", help="A goal. Repeatable. Default: nodes called goal.")
@click.option(
    "--link",
    "links",
    multiple=True,
    metavar="X,Y,Z:X,Y,Z",
    help="A lift, ladder, pad or teleporter, one way. Repeatable.",
)
@click.option("--ignore", multiple=True, metavar="GLOB", help="Leave out nodes and materials by name. Repeatable.")
@click.option("--box", metavar="X0,Y0,Z0,X1,Y1,Z1", help="Audit only what is between these two corners.")
@click.option("--against", metavar="NAME|FILE", help="An older profile: list lost routes and new skips.")
@click.option("--unit", default="m", show_default=True, help="The file's unit, such as cm, or a length such as 2.5cm.")
@click.option("--up", type=click.Choice(["y", "z"], case_sensitive=False), default="y", show_default=True)
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="DIR", help="For the report. Default: output/LEVEL-audit."
)
@options.as_json
def command(
    choice: options.CastChoice,
    level: Path,
    start: str | None,
    goals: tuple[str, ...],
    links: tuple[str, ...],
    ignore: tuple[str, ...],
    box: str | None,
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
    from gymgen.checks.audit.audit import audit_of
    from gymgen.checks.audit.pictures.files import pictures_of
    from gymgen.checks.audit.request import Axes, Request
    from gymgen.cli import audit_text
    from gymgen.cli.printing import warn
    from gymgen.core.errors import Option, refusal
    from gymgen.core.text import slug
    from gymgen.files.meshes.level import read_level
    from gymgen.files.output.disk import replace_own

    profiles = [choice.profiles()[0], *([load(against, where="--against").profile] if against else [])]
    request = Request(
        axes=Axes(audit_text.unit_m(unit, profiles[0].notation), up),
        start=audit_text.point(start, "--from") if start else None,
        goals={text: audit_text.point(text, "--to") for text in goals},
        links={text: audit_text.two_points(text, "--link", "2,0,5:2,9,6") for text in links},
        box=audit_text.two_points(box, "--box", "-50,-10,0,50,30,80") if box else None,
    )
    try:
        mesh = read_level(level, ignore)
        with click.progressbar(length=100, label="Auditing", file=sys.stderr) as bar:
            movers = [Mover(profile) for profile in profiles]
            audit = audit_of(level, mesh, movers, request, lambda share: bar.update(max(0, int(90 * share) - bar.pos)))
            pictures = pictures_of(audit, level.name)
            bar.update(100 - bar.pos)
    except MemoryError:
        fix, helps = "leave out what does not matter, or audit a part at a time", (Option("ignore"), Option("box"))
        raise refusal(level, "this machine has too little memory to audit it", fix, *helps) from None

    out = out or Path("output", f"{slug(level.stem)}-audit")
    for name, data in pictures.items():
        replace_own(out / name, data)
    if as_json:
        audit_text.print_json(audit)
    else:
        audit_text.print_report(audit, out)
    warn(audit.warnings)
    sys.exit(1 if audit.has_failed else 0)
