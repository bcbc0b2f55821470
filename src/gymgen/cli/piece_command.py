from pathlib import Path
from typing import TYPE_CHECKING

import click

from gymgen.cli import options
from gymgen.cli.printing import note, warn

if TYPE_CHECKING:
    from gymgen.character.metrics.sheet import Metrics
    from gymgen.jobs.cast import CastRequest
    from gymgen.world.kit.custom import Custom


def _print_piece(custom: "Custom", metrics: "Metrics") -> None:
    piece = custom.piece
    show = metrics.units.show
    sizes = ", ".join(f"{size.key} {show(size.value, size.kind)}" for size in custom.sizes)
    click.echo(f"{piece.id}: {sizes or piece.summary}")
    for obstacle in piece.obstacles:
        size = show(obstacle.size, obstacle.measure)
        is_stairs = obstacle.kind == "stairs"
        what = f"riser {size}, tread {show(obstacle.span_m)}" if is_stairs else f"{obstacle.kind} {size}"
        click.echo(f"  {what}: {metrics.cast.lead.label_of(obstacle)}")
    if piece.way_round:
        click.echo(f"  climbing out, {show(piece.way_round.size)}: {metrics.cast.lead.judge(piece.way_round).tier}")


@click.command("piece")
@click.argument("id")
@options.cast_options()
@click.option("--size", "sizes", multiple=True, metavar="KEY=VALUE", help="Such as rise=2.5m. Repeatable.")
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="Default: a folder in output/NAME-pieces.")
@options.formats
@options.force
def command(
    cast: "CastRequest",
    id: str,
    sizes: tuple[str, ...],
    out: Path | None,
    formats: tuple[str, ...],
    force: bool,
) -> None:
    """Write one kit piece at a size of your choosing.

    \b
    gymgen piece stairs_straight --profile hero --size rise=2.5m
    """
    from gymgen.cli import surprises
    from gymgen.files.formats.table import NOTICES
    from gymgen.jobs.cast import pairs
    from gymgen.jobs.piece import write_piece

    metrics = cast.metrics()
    wanted = pairs(sizes, where="--size", example="rise=2.5m")
    custom, target, update, record, earlier = write_piece(metrics, id, wanted, out=out, formats=formats, force=force)
    _print_piece(custom, metrics)
    click.echo(f"Wrote {target.folder}.")
    warn((*custom.warnings, *target.warnings(update)))
    if earlier:
        warn(surprises.of_piece(earlier, record, target))
    for path in NOTICES.keys() & update.writes.keys():
        note(NOTICES[path])
