"""Gaps with a pit under them. All are one length, and the landing takes up the slack, so a retune moves neither end.

A pit has no sides of its own, since their tops would be a way across.
"""

from collections.abc import Iterator
from functools import partial

from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.solids import Box
from gymgen.world.kit import sockets
from gymgen.world.kit.obstacles import TIER_WORDS
from gymgen.world.kit.piece import Piece, Recipe, require


def pit(material: str, sizes: Sizes, *, width: int, length: int, gap: int, depth: int) -> Piece:
    require(gap + 2 <= length, "a length greater than the gap")
    footing = min(sizes.body_width, (length - gap) // 2)
    edge = min(sizes.approach, length - gap - footing)
    across = (0, width)
    bottom = -depth - sizes.slab
    shape = Blocks.of(
        Box(across, (bottom, 0), (0, edge)),
        Box(across, (bottom, -depth), (edge, edge + gap)),
        Box(across, (bottom, 0), (edge + gap, length)),
    )
    ends = sockets.through(sizes.grid, width=width, length=length)
    metres = sizes.grid.metres
    return Piece(
        [shape],
        ends,
        obstacles=[Obstacle("gap", metres(gap))],
        way_round=Obstacle("ledge", metres(depth)),
        run_up_m=metres(edge),
        material=material,
    )


def pit_side(sizes: Sizes, *, length: int, depth: int) -> Piece:
    """It stands outside the pit, and reaches the underside of the floor beside it."""
    return Piece([Box((0, sizes.wall_thickness), (-depth - sizes.slab, -sizes.slab), (0, length))])


def recipes(sizes: Sizes) -> Iterator[Recipe]:
    if not (sizes.pit_length and sizes.pit_depth):
        return
    shared = {"length": sizes.pit_length, "depth": sizes.pit_depth}
    for tier, words in TIER_WORDS.items():
        if gap := getattr(sizes, f"gap_{tier}"):
            usual = {"width": sizes.module, "gap": gap, **shared}
            yield Recipe(
                f"pit_{tier}", f"A pit that is {words}", partial(pit, tier), usual, is_barrier=tier == "impossible"
            )
    for name, gap in sizes.gates_of("gap").items():
        usual = {"width": sizes.module, "gap": gap, **shared}
        yield Recipe(f"pit_gate_{name}", f"A pit that needs {name}", partial(pit, "challenging"), usual)
    yield Recipe("wall_pit", "The side of a pit, under the floor beside it", pit_side, shared)
