"""Boxes whose size, place or number depends on the character, such as a jump's platforms, as a single piece.

A user's copy of a level keeps where each piece is placed, and takes each piece's new mesh. It can follow a retune only
if all such boxes are in one piece whose pivot never moves. So the pivot is a corner of the rooms, not of the boxes.
"""

from collections.abc import Sequence
from typing import NamedTuple

from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.solids import Box
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement
from gymgen.world.plans.frames import LocalFrame


class ResizableBoxes(NamedTuple):
    """Boxes that a retune may change, and the fixed pivot of the piece that they become."""

    pivot: LocalFrame  # No retune moves it.
    boxes: Sequence[Box]  # In the level's coordinates.
    material: str = "wall"
    obstacles: Sequence[Obstacle] = ()  # What the piece asks of the character.

    def placement(self, *, id: str, summary: str) -> Placement:
        """Returns the boxes as one piece that has this id, placed at the pivot."""
        from_level = self.pivot.inverse
        blocks = Blocks.of(*(from_level.box(box.x, box.y, box.z) for box in self.boxes))
        piece = Piece([blocks], obstacles=self.obstacles, material=self.material, id=id, summary=summary)
        return self.pivot.placed(piece)
