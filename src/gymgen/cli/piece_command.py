from pathlib import Path

import click

from gymgen.cli import options
from gymgen.cli.printing import note, warn


@click.command("piece")
@click.argument("id")
@options.cast_choice()
@click.option("--size", "sizes", multiple=True, metavar="KEY=VALUE", help="Such as rise=2.5m. Repeatable.")
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="Default: a folder in output/NAME-pieces.")
@options.formats
@options.force
def command(
    choice: options.CastChoice,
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
    from gymgen.core.text import slug
    from gymgen.files.folder import piece_folder
    from gymgen.files.formats.table import DEFAULT_FORMATS, NOTICES
    from gymgen.files.output.rebuild import Target
    from gymgen.world.kit.custom import custom_piece

    metrics = choice.metrics()
    wanted = options.pairs(sizes, flag="--size", example="rise=2.5m")
    custom = custom_piece(metrics, id, wanted)
    piece = custom.piece
    # Each size has a folder of its own, so that making another does not change the one that is already placed.
    name = "-".join([piece.id, *(slug(f"{key}_{value}".replace(" ", "")) for key, value in sorted(wanted.items()))])
    out = out or Path("output", f"{slug(metrics.profile.name)}-pieces", name)
    target = Target(out, force=force)
    files, record = piece_folder(metrics, custom, formats or DEFAULT_FORMATS)
    update, earlier = target.write_piece(files, index=f"{piece.id}.json")
    sizes_shown = (f"{size.key} {metrics.units.show(size.value, size.kind)}" for size in custom.sizes)
    click.echo(f"{piece.id}: {', '.join(sizes_shown) or piece.summary}")
    for obstacle in piece.obstacles:
        size = metrics.units.show(obstacle.size, obstacle.measure)
        what = (
            f"riser {size}, tread {metrics.units.show(obstacle.span_m)}"
            if obstacle.kind == "stairs"
            else f"{obstacle.kind} {size}"
        )
        click.echo(f"  {what}: {metrics.cast.lead.label_of(obstacle)}")
    if piece.way_round:
        depth = metrics.units.show(piece.way_round.size)
        tier = metrics.cast.lead.judge(piece.way_round).tier
        click.echo(f"  climbing out, {depth}: {tier}")
    click.echo(f"Wrote {out}.")
    warn((*custom.warnings, *target.warnings(update)))
    if earlier:
        warn(surprises.of_piece(earlier, record, target))
    for path in NOTICES.keys() & update.writes.keys():
        note(NOTICES[path])
