"""Blocks to climb and gaps to jump, at each tier."""

from collections.abc import Iterator
from functools import partial

from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.tiers import Obstacle, ObstacleKind
from gymgen.world.geometry.solids import Box
from gymgen.world.kit import sockets
from gymgen.world.kit.piece import Piece, Recipe

TIER_WORDS = {"comfortable": "an easy jump", "challenging": "the hardest sure jump", "impossible": "out of reach"}


def block(kind: ObstacleKind, material: str, sizes: Sizes, *, width: int, length: int, height: int) -> Piece:
    edges = sockets.around(sizes.grid, width=width, length=length)
    # A top that is only on the fine grid has no socket, since whatever joined there would leave the grid.
    top = [edges[1]._replace(id="top", at=(edges[1].at[0], height, length))] if height % sizes.grid.cell == 0 else []
    return Piece(
        [Box((0, width), (0, height), (0, length))],
        (*edges, *top),
        obstacles=[Obstacle(kind, sizes.grid.metres(height))],
        material=material,
    )


def gap(material: str, sizes: Sizes, *, width: int, gap: int, approach: int) -> Piece:
    length = sizes.grid.whole(approach + gap + sizes.stair_width)
    return Piece(
        [Box((0, width), (-sizes.slab, 0), z) for z in ((0, approach), (approach + gap, length))],
        sockets.through(sizes.grid, width=width, length=length),
        obstacles=[Obstacle("gap", sizes.grid.metres(gap))],
        material=material,
    )


def recipes(sizes: Sizes) -> Iterator[Recipe]:
    square = {"width": sizes.stair_width, "length": sizes.stair_width}
    if sizes.step_comfortable:
        usual = square | {"height": sizes.step_comfortable}
        yield Recipe("block_step", "A block to walk onto without jumping", partial(block, "step", "comfortable"), usual)
    for tier, words in TIER_WORDS.items():
        if height := getattr(sizes, f"ledge_{tier}"):
            make = partial(block, "ledge", tier)
            usual = square | {"height": height}
            yield Recipe(f"block_{tier}", f"A ledge that is {words}", make, usual, is_barrier=tier == "impossible")
    for tier, words in TIER_WORDS.items():
        if width := getattr(sizes, f"gap_{tier}"):
            make = partial(gap, tier)
            usual = {"width": sizes.stair_width, "gap": width, "approach": sizes.approach}
            yield Recipe(
                f"gap_{tier}", f"A run-up and a landing that is {words}", make, usual, is_barrier=tier == "impossible"
            )
    for name, height in sizes.gates_of("ledge").items():
        make = partial(block, "ledge", "challenging")
        usual = square | {"height": height}
        yield Recipe(f"block_gate_{name}", f"A ledge that needs {name}", make, usual)
