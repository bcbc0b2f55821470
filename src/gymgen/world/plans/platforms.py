"""The platforms of a link by jumps, as one piece that has a named part for each.

As with `resizable`, the pivot is a corner of the rooms, so that a user's copy of the level can follow a retune.
"""

from collections.abc import Sequence
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.solids import Box, Point, Prism, Solid
from gymgen.world.kit.piece import Piece, PiecePart
from gymgen.world.kit.placement import Placement


class Deck(NamedTuple):
    """The top of one platform, in the level's coordinates."""

    outline: BaseGeometry  # It is convex.
    y: int

    def slab(self, thickness: int, origin: Point) -> Solid:
        """Returns the platform in coordinates that are counted from a point."""
        x, y, z = origin
        heights = (self.y - thickness - y, self.y - y)
        ring = [(round(a - x, 6), round(b - z, 6)) for a, b in shapely.get_coordinates(self.outline)[:-1].tolist()]
        xs, zs = (sorted(set(along)) for along in zip(*ring, strict=True))
        if (len(ring), len(xs), len(zs)) == (4, 2, 2):
            return Box((xs[0], xs[1]), heights, (zs[0], zs[1]))
        return Prism.from_above(ring, y=heights)


class Platforms(NamedTuple):
    pivot: Point  # No retune moves it.
    decks: Sequence[Deck]
    thickness: int
    material: str
    obstacles: Sequence[Obstacle]  # What the piece asks of the character.

    def _part(self, number: int, deck: Deck) -> PiecePart:
        """A part's own pivot is at the height of its top, by its corner with the least x and z."""
        left, near, _, _ = map(round, deck.outline.bounds)
        x, y, z = self.pivot
        slab = deck.slab(self.thickness, (left, deck.y, near))
        return PiecePart(
            Piece([slab], material=self.material, id=f"platform_{number}"), (left - x, deck.y - y, near - z)
        )

    def placement(self, *, id: str, summary: str) -> Placement:
        """Returns the platforms as one piece that has this id, placed at the pivot. It may have no solids."""
        piece = Piece(
            [deck.slab(self.thickness, self.pivot) for deck in self.decks],
            obstacles=self.obstacles,
            material=self.material,
            parts=[self._part(number, deck) for number, deck in enumerate(self.decks, 1)],
            id=id,
            summary=summary,
        )
        return Placement("", piece, self.pivot)
