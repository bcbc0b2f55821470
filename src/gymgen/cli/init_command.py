import os
import sys
from pathlib import Path

import click

from gymgen.cli import options
from gymgen.cli.printing import argument, note


def _joins_project(profile: Path, wanted: bool | None) -> bool:
    """Offers to start a gymgen.toml, and returns whether a bare build now makes this profile."""
    from gymgen.cli.project_file import NAME, entry_text, nearest, starter_text
    from gymgen.files.output.disk import create

    if wanted is False:
        return False
    if existing := nearest():
        lines = entry_text(Path(os.path.relpath(profile, existing.parent)))
        click.echo(f"For a bare 'gymgen build' to make it, add this to {existing}:\n\n{lines}")
        return False
    if wanted is None and not (sys.stdin.isatty() and sys.stdout.isatty()):
        click.echo(f"To start a {NAME} as well, so that a bare 'gymgen build' makes it, use init with --project.")
        return False
    try:
        if not (wanted or click.confirm(f"Start a {NAME}, so that a bare 'gymgen build' makes it?", default=True)):
            return False
    except click.Abort:
        raise KeyboardInterrupt from None
    create(Path(NAME), starter_text(profile).encode(), fix="add a [[build]] to that file")
    click.echo(f"Wrote {NAME}.")
    return True


@click.command("init")
@click.argument("name")
@click.option("--from", "source", default="hero", show_default=True, metavar="NAME|FILE", help="The profile to copy.")
@options.settings
@options.without
@click.option("--project/--no-project", default=None, help="Also start a gymgen.toml. Default: ask, at a terminal.")
def command(name: str, source: str, settings: tuple[str, ...], without: tuple[str, ...], project: bool | None) -> None:
    """Write kits/NAME.toml, a commented profile to edit."""
    from gymgen.character.loading import load
    from gymgen.character.profile.template import template
    from gymgen.core.text import slug
    from gymgen.files.output.disk import create

    loaded = load(source, {"--set": options.pairs(settings, flag="--set", example="height=1.7")}, where="--from")
    stem = slug(name.removesuffix(".toml"))
    path = Path("kits", f"{stem}.toml")
    profile = options.taken_away(loaded.profile, without, where="--without")
    text = template(profile, header=f"{stem}, started from {loaded.profile.name}.", jump_keys=loaded.jump_keys)
    create(path, text.encode(), fix="edit that file, or choose another name")
    for text in loaded.notes:
        note(text)
    click.echo(f"Wrote {path}.")
    build = "gymgen build" if _joins_project(path, project) else f"gymgen build --profile {argument(stem)}"
    click.echo(f"Next: put your character's numbers in it, then run: {build}")
