from typing import TYPE_CHECKING

import click

from gymgen.cli import options
from gymgen.cli.printing import table
from gymgen.core.errors import refusal

if TYPE_CHECKING:
    from gymgen.jobs.cast import CastRequest


@click.command("grids")
@options.cast_options(grid=False)
def command(cast: "CastRequest") -> None:
    """Rank base-2 and decimal grids for this character."""
    from gymgen.character.metrics.advice import ranked_grids
    from gymgen.character.metrics.sheet import cast_of

    ranked = ranked_grids(cast_of(*cast.profiles()))
    if not ranked:
        raise refusal(cast.source, "no usual grid holds this character's sizes", "remove or round the sizes in [kit]")
    rows = [("grid", "kind", "score", "snapping moves sizes by", "multiples in an uncertain band", "")]
    for advice in ranked:
        counts = ", ".join(f"{count} {kind}" for kind, count in advice.uncertain.items() if count)
        misfits = ", ".join(advice.misfits[:2]) + (f" and {len(advice.misfits) - 2} more" if advice.misfits[2:] else "")
        rows.append(
            (
                advice.text,
                "base-2" if advice.is_base_2 else "decimal",
                f"{advice.score:.0f}",
                f"{advice.drift:.0%}; {advice.worst[0]} by {advice.worst[1]:.0%}",
                counts or "none",
                f"cannot hold {misfits}" if misfits else "",
            )
        )
    table(rows, right=(2,))
    click.echo(
        "\nA good grid keeps sizes near their ideal, and offers few sizes whose tier depends on the engine."
        f"\nNext: gymgen build {' '.join(options.cast_flags(cast))} --grid {ranked[0].text}"
    )
