"""The design rules: from what a cast can do to the sizes that a level is built with.

Each file of rules records its sizes in a `Snapper`, and may read those of the files before it. The sizes that follow
the body are settled first, on a fine grid of their own, so that tuning the movement changes none of them.
"""

from gymgen.character.metrics.cast import Cast
from gymgen.character.metrics.rules import abilities, footprint, heights, obstacles, openings, pits
from gymgen.character.metrics.snapping import Snapper

_MOVEMENT = ("gap_", "ledge_", "step_", "slope_", "pit_", "chimney_", "approach", "jump_headroom")


def follows_movement(id: str) -> bool:
    return id.startswith(_MOVEMENT)


def body_sizes(cast: Cast, snap: Snapper) -> None:
    for rules in (openings, footprint, heights):
        rules.record(snap, cast)


def movement_sizes(cast: Cast, snap: Snapper) -> None:
    for rules in (obstacles, abilities, pits):
        rules.record(snap, cast)
