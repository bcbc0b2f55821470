import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gymgen.cli import options
from gymgen.files.engines.packs import ENGINES
from gymgen.jobs.parts import PARTS

if TYPE_CHECKING:
    from gymgen.jobs.cast import CastRequest


@click.command("build")
@options.cast_options(required=False)
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="DIR", help="Default: output/NAME, or output/NAME-ENGINE."
)
@options.formats
@click.option(
    "--engine",
    type=click.Choice(ENGINES, case_sensitive=False),
    help="Write a pack that plays on import in this engine.",
)
@click.option("--level", "levels", multiple=True, metavar="PLAN", help="Also build the level of a plan. Repeatable.")
@click.option(
    "--only",
    multiple=True,
    type=click.Choice(PARTS, case_sensitive=False),
    help="Write this part alone, with what it needs, and leave the rest. Repeatable.",
)
@click.option("--no-audit", is_flag=True, help="Do not check the levels' routes against their plans.")
@click.option("--watch", is_flag=True, help="Build again whenever the profile or a plan is saved.")
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if the folder is out of date.")
@click.option("--keep-kit", is_flag=True, help="Hold the kit at the sizes that the folder already has.")
@click.option("--details", is_flag=True, help="On a rebuild, print every value and piece that changed, and the sizes.")
@options.force
def command(
    cast: "CastRequest",
    out: Path | None,
    formats: tuple[str, ...],
    engine: str | None,
    levels: tuple[str, ...],
    only: tuple[str, ...],
    no_audit: bool,
    watch: bool,
    check: bool,
    keep_kit: bool,
    details: bool,
    force: bool,
) -> None:
    """Write the gym, the kit and the manifest.

    With no --profile, make every build of the nearest gymgen.toml. Exits 1 if a goal of a level is easier or
    harder than its plan says.
    """
    if watch and check:
        raise click.UsageError("--check runs once, so it cannot be used with --watch.")
    from gymgen.cli import building
    from gymgen.jobs.build import BuildRequest
    from gymgen.jobs.project import builds_for

    asked = BuildRequest(cast, out, formats, engine, keep_kit, force, levels, audit=not no_audit, only=only)
    with builds_for(asked) as builds:
        if check:
            sys.exit(0 if building.check(builds, in_detail=details) else 1)
        elif watch:
            building.watch(builds, in_detail=details)
        else:
            sys.exit(0 if building.run(builds, in_detail=details) else 1)
