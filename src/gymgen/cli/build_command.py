from pathlib import Path

import click

from gymgen.cli import options
from gymgen.cli.printing import warn


@click.command("build")
@options.character()
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="Default: output/NAME.")
@options.formats
def command(character: options.Character, out: Path | None, formats: tuple[str, ...]) -> None:
    """Write the gym, the kit and the manifest."""
    from gymgen import api
    from gymgen.cli.sheet_text import print_cast, print_tiers, print_title
    from gymgen.core.text import slug
    from gymgen.layout.build import build_of

    metrics = character.metrics()
    build = build_of(metrics)
    out = out or Path("output", slug(metrics.profile.name))
    formats = formats or ("glb", "obj")
    paths = api.write(build, out, formats=formats)
    print_title(metrics)
    print_tiers(metrics)
    print_cast(metrics)
    width, length = map(metrics.show, build.extent)
    click.echo(
        f"\nWrote {len(paths)} files to {out}: a {width} x {length} gym of "
        f"{len(build.trials)} trials, and {len(build.kit)} pieces."
    )
    click.echo(
        f"Next: drag {out / f'gym.{formats[0]}'} into your engine, and put your character at the origin, facing +Z."
    )
    warn(build.warnings)
