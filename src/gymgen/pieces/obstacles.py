"""Blocks to climb and gaps to jump, at each tier."""

from collections.abc import Iterator
from functools import partial

from gymgen.geometry.solids import Box
from gymgen.metrics.sizes import Sizes
from gymgen.motion.tiers import Obstacle, ObstacleKind
from gymgen.pieces import sockets
from gymgen.pieces.piece import Piece, Recipe


def block(kind: ObstacleKind, material: str, kit: Sizes, *, width: int, length: int, height: int) -> Piece:
    edges = sockets.around(kit.grid, width=width, length=length)
    # A top that is only on the fine grid has no socket, since whatever joined there would leave the grid.
    top = [edges[1]._replace(id="top", at=(edges[1].at[0], height, length))] if height % kit.grid.cell == 0 else []
    return Piece(
        [Box((0, width), (0, height), (0, length))],
        (*edges, *top),
        obstacles=[Obstacle(kind, kit.grid.metres(height))],
        material=material,
    )


def gap(material: str, kit: Sizes, *, width: int, gap: int, approach: int) -> Piece:
    length = kit.grid.whole(approach + gap + kit.stair_width)
    return Piece(
        [Box((0, width), (-kit.slab, 0), z) for z in ((0, approach), (approach + gap, length))],
        sockets.through(kit.grid, width=width, length=length),
        obstacles=[Obstacle("gap", kit.grid.metres(gap))],
        material=material,
    )


def recipes(kit: Sizes) -> Iterator[Recipe]:
    square = {"width": kit.stair_width, "length": kit.stair_width}
    if kit.step_comfortable:
        sizes = square | {"height": kit.step_comfortable}
        yield Recipe("block_step", "A block to walk onto without jumping", partial(block, "step", "comfortable"), sizes)
    tiers = {"comfortable": "an easy jump", "challenging": "the hardest sure jump", "impossible": "out of reach"}
    for tier, words in tiers.items():
        if height := getattr(kit, f"ledge_{tier}"):
            make, sizes = partial(block, "ledge", tier), square | {"height": height}
            yield Recipe(f"block_{tier}", f"A ledge that is {words}", make, sizes, is_barrier=tier == "impossible")
    for tier, words in tiers.items():
        if width := getattr(kit, f"gap_{tier}"):
            make, sizes = partial(gap, tier), {"width": kit.stair_width, "gap": width, "approach": kit.approach}
            yield Recipe(
                f"gap_{tier}", f"A run-up and a landing that is {words}", make, sizes, is_barrier=tier == "impossible"
            )
