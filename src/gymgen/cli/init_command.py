import sys
from typing import TYPE_CHECKING

import click

from gymgen.cli import options
from gymgen.cli.printing import argument

if TYPE_CHECKING:
    from gymgen.jobs.starting import Started


def _joins_project(started: "Started", is_wanted: bool | None) -> bool:
    """Offers to start a gymgen.toml, and returns whether a bare build now makes this profile."""
    from gymgen.jobs.project_file import NAME, nearest
    from gymgen.jobs.starting import build_table_text, start_project

    if is_wanted is False:
        return False
    if existing := nearest():
        lines = build_table_text(started, project_folder=existing.parent)
        click.echo(f"For a bare 'gymgen build' to make it, add this to {existing}:\n\n{lines}")
        return False
    if is_wanted is None and not (sys.stdin.isatty() and sys.stdout.isatty()):
        click.echo(f"To start a {NAME} as well, so that a bare 'gymgen build' makes it, use init with --project.")
        return False
    question = f"Start a {NAME}, so that a bare 'gymgen build' makes it?"
    try:
        if not (is_wanted or click.confirm(question, default=True)):
            return False
    except click.Abort:
        raise KeyboardInterrupt from None
    start_project(started)
    click.echo(f"Wrote {NAME}.")
    return True


@click.command("init")
@click.argument("name")
@click.option("--from", "source", default="hero", show_default=True, metavar="NAME|FILE", help="The profile to copy.")
@options.settings
@options.without
@click.option("--level", metavar="PLAN", help="Also copy a plan into levels/, to edit: arena, tower, castle or course.")
@click.option("--project/--no-project", default=None, help="Also start a gymgen.toml. Default: ask, at a terminal.")
def command(
    name: str, source: str, settings: tuple[str, ...], without: tuple[str, ...], level: str | None, project: bool | None
) -> None:
    """Write kits/NAME.toml, a commented profile to edit."""
    from gymgen.jobs.starting import start

    started = start(name, options.typed_cast(source, settings, without), plan_name=level)
    for path in started.written:
        click.echo(f"Wrote {path}.")
    build = "gymgen build"
    if not _joins_project(started, project):
        build += f" --profile {argument(started.profile.stem)}"
        build += f" --level {argument(started.plan.stem)}" if started.plan else ""
    click.echo(f"Next: put your character's numbers in it, then run: {build}")
