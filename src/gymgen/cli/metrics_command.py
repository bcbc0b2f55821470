import click

from gymgen.cli import options
from gymgen.cli.printing import warn


@click.command("metrics")
@options.cast_choice()
@options.as_json
def command(choice: options.CastChoice, as_json: bool) -> None:
    """Print the metrics sheet: each size, with its rule."""
    from gymgen.cli.sheet_text import print_sheet
    from gymgen.core.json_text import json_text
    from gymgen.files.manifest.metrics import metrics_record

    metrics = choice.metrics()
    if as_json:
        click.echo(json_text(metrics_record(metrics)), nl=False)
    else:
        print_sheet(metrics)
    warn(metrics.warnings)
