from typing import TYPE_CHECKING

import click

from gymgen.cli import options
from gymgen.cli.printing import warn

if TYPE_CHECKING:
    from gymgen.jobs.cast import CastRequest


@click.command("metrics")
@options.cast_options()
@options.as_json
def command(cast: "CastRequest", as_json: bool) -> None:
    """Print the metrics sheet: each size, with its rule."""
    from gymgen.cli.sheet_text import print_sheet
    from gymgen.core.json_text import json_text
    from gymgen.files.manifest.metrics import metrics_record

    metrics = cast.metrics()
    if as_json:
        click.echo(json_text(metrics_record(metrics)), nl=False)
    else:
        print_sheet(metrics)
    warn(metrics.warnings)
