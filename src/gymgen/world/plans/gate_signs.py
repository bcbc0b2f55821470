"""Takes the piece of a link that is a gate, and gives it with a frame over the run-up that says what the gate needs.

The frame is only drawn. If the player collided with it, its top would be a way past the gate.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

from gymgen.character.metrics.sizes import Sizes
from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.lettering import raised_letters, width_of
from gymgen.world.geometry.solids import Box, Point, Solid, Turned
from gymgen.world.kit.piece import Piece, PiecePart
from gymgen.world.kit.placement import Placement
from gymgen.world.level import Trial


def _frame(sizes: Sizes, words: str, middle: Point) -> Iterator[Solid]:
    """Yields two posts and a bar, with the words standing on that, for a player who goes through it along +Z."""
    x, y, z = middle
    half = sizes.stair_width / 2
    bar = sizes.wall_thickness / 2
    depth = (z, z + bar)
    top = y + sizes.door_height + bar
    posts = (Box((left, left + bar), (y, top), depth) for left in (x - half, x + half - bar))
    yield Blocks.of(Box((x - half, x + half), (top - bar, top), depth), *posts)
    height = min(sizes.ceiling_height - sizes.door_height, sizes.stair_width / width_of(words))
    yield from raised_letters(words, middle=x, bottom=top, height=height, z=(z + bar / 4, z + bar / 2))


def with_sign(placement: Placement, sizes: Sizes, *, needs: str, trial: Trial) -> Placement:
    """`trial` is the gate's own jump. The placement must not be turned."""
    x, y, z = (here - pivot for here, pivot in zip(trial.start, placement.at, strict=True))
    heading = math.atan2(trial.goal[0] - trial.start[0], trial.goal[2] - trial.start[2])
    cos = math.cos(heading)
    sin = math.sin(heading)
    unturned = (round(x * cos - z * sin, 6), y, round(x * sin + z * cos, 6))
    sign = [Turned(solid, math.degrees(heading)) for solid in _frame(sizes, f"needs {needs}", unturned)]

    piece = placement.piece
    own_parts = piece.parts or ([PiecePart(replace(piece, id="blocks"))] if piece.solids else [])
    sign_part = PiecePart(Piece(sign, material=piece.material, is_solid=False, id="sign"))
    signed = replace(
        piece,
        solids=[*piece.solids, *sign],
        colliders=piece.solids,
        is_solid=bool(piece.solids),
        parts=[*own_parts, sign_part],
    )
    return placement._replace(piece=signed)
