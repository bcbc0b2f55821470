from pathlib import Path

import click

from gymgen.cli import options
from gymgen.cli.printing import argument, note


@click.command("init")
@click.argument("name")
@click.option("--from", "source", default="hero", show_default=True, metavar="NAME|FILE", help="The profile to copy.")
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="Change one of its values. Repeatable.")
def command(name: str, source: str, settings: tuple[str, ...]) -> None:
    """Write kits/NAME.toml, a commented profile to edit."""
    from gymgen.character.loading import load
    from gymgen.character.profile.template import template
    from gymgen.core.text import slug
    from gymgen.files.output.disk import create

    loaded = load(source, {"--set": options.pairs(settings, flag="--set", example="height=1.7")}, where="--from")
    stem = slug(name.removesuffix(".toml"))
    path = Path("kits", f"{stem}.toml")
    text = template(loaded.profile, header=f"{stem}, started from {loaded.profile.name}.", jump_keys=loaded.jump_keys)
    create(path, text.encode(), fix="edit that file, or choose another name")
    for text in loaded.notes:
        note(text)
    click.echo(
        f"Wrote {path}.\nNext: put your character's numbers in it, then run: gymgen build --profile {argument(stem)}"
    )
