from pathlib import Path

import click

from gymgen.cli.printing import heading, table
from gymgen.core.errors import GymgenError


def _row(name: str, path: Path) -> tuple[str, str]:
    from gymgen.character.loading import load
    from gymgen.character.profile.documents import description

    try:
        profile = load(str(path)).profile
    except GymgenError as error:
        return name, f"cannot be used: {error.problems[0].what}"
    show = profile.notation.show
    return name, description(path) or f"{show(profile.height)} tall, runs at {show(profile.run_speed, 'speed')}"


@click.command("profiles")
def command() -> None:
    """List your profiles and the shipped ones."""
    from gymgen.character.profile.documents import profiles_in, shipped_folder

    shipped = shipped_folder()
    local = Path("kits")
    own = {} if local.resolve() == shipped else profiles_in(local)
    for title, found in ((f"In {local}", own), ("Shipped", profiles_in(shipped))):
        if found:
            heading(title)
            table([_row(name, path) for name, path in found.items()])
    click.echo("\nNext: gymgen init NAME --from hero")
