import click

from gymgen.cli import options
from gymgen.cli.printing import warn


@click.command("metrics")
@options.character()
@options.as_json
def command(character: options.Character, as_json: bool) -> None:
    """Print the metrics sheet: each size, with its rule."""
    from gymgen.cli.sheet_text import print_sheet
    from gymgen.exporters.records import json_text, metrics_record

    metrics = character.metrics()
    if as_json:
        click.echo(json_text(metrics_record(metrics)), nl=False)
    else:
        print_sheet(metrics)
    warn(metrics.warnings)
