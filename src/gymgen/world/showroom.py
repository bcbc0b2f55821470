"""Every piece of the kit in rows, each behind its name."""

import math
from typing import NamedTuple

from gymgen.character.metrics.sizes import Sizes
from gymgen.world.geometry.lettering import Label
from gymgen.world.kit.catalogue import Kit
from gymgen.world.kit.placement import Placement, added
from gymgen.world.level import Group, Paint

ROW_MODULES = 16
LETTERS_TO_A_MODULE = 14
NAME_WIDTH = 0.94  # Of a piece's bay.


class Showroom(NamedTuple):
    group: Group
    length: int


def showroom_of(kit: Kit, sizes: Sizes) -> Showroom:
    whole = sizes.grid.whole
    module = sizes.module
    aisle = whole(module / 2)
    letter = module / LETTERS_TO_A_MODULE
    placements = []
    labels = []
    paint = []
    along = z = row_depth = 0
    for piece in kit.values():
        # A plan's own pieces stand away from their origins.
        low_x, _, low_z = (max(0, math.floor(each)) for each in piece.bounds[0])
        width, height, length = map(math.ceil, added(piece.far_corner, (-low_x, 0, -low_z)))
        bay = whole(max(width, module / 2))
        if along and along + bay > ROW_MODULES * module:
            z += row_depth + 2 * aisle
            along = row_depth = 0
        left = -along
        right = left - bay  # Left to right is toward -X.
        placements.append(Placement(piece.id, piece, (right - low_x, 0, z - low_z)))
        paint.append(Paint("prop", (right, left), (z - 2.5 * letter, z - 0.5 * letter)))
        labels.append(Label((piece.id,), (left - bay / 2, 0, z - letter), letter, NAME_WIDTH * bay))
        along += bay + aisle
        row_depth = max(row_depth, whole(length + height / 2))  # A tall piece hides the ground behind it.
    return Showroom(Group("kit", placements, labels=labels, paint=paint), z + row_depth)
