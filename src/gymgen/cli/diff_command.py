import sys
from pathlib import Path

import click

from gymgen.cli import options


@click.command("diff")
@click.argument("old", type=click.Path(path_type=Path))
@click.argument("new", type=click.Path(path_type=Path))
@options.as_json
def command(old: Path, new: Path, as_json: bool) -> None:
    """Compare two builds, as folders or manifests.

    Exits 1 if anything differs.
    """
    from gymgen.cli.diff_text import print_diff
    from gymgen.core.json_text import json_text
    from gymgen.files.manifest.diff import diff
    from gymgen.files.manifest.reading import read_manifest

    before = read_manifest(old)
    after = read_manifest(new)
    changes = diff(before, after)
    if as_json:
        flips = [
            {
                "kind": each.kind,
                "size": each.size,
                "rise": each.rise_m,
                "span": each.span_m,
                "old": a,
                "new": b,
                "name": name,
            }
            for name, each, a, b, _ in changes.flips
        ]
        document = {
            "profile": [change._asdict() for change in changes.profile],
            "metrics": [change._asdict() for change in changes.metrics],
            "pieces": [{"id": id, "change": change} for id, change in changes.pieces.items()],
            "flips": flips,
            "levels": [{"id": id, "change": change} for id, change in changes.levels.items()],
            "links": [change._asdict() for change in changes.links],
        }
        click.echo(json_text(document), nl=False)
    elif changes:
        print_diff(changes, before, after)
    else:
        click.echo("The two builds are the same.")
    sys.exit(1 if changes else 0)
