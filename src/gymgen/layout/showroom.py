"""Every piece of the kit in rows, each behind its name."""

import math

from gymgen.geometry.lettering import Label
from gymgen.pieces.placement import Placement
from gymgen.stations.station import Paint, Site, Station

ROW_MODULES = 16


def showroom_of(site: Site) -> Station:
    whole, module = site.grid.whole, site.kit_sizes.module
    aisle, letter = whole(module / 2), module / 14
    placements, labels, paint = [], [], []
    x = z = depth = 0
    for piece in site.kit.values():
        width, height, length = map(math.ceil, piece.bounds[1])
        bay = whole(max(width, module / 2))
        if x and x + bay > ROW_MODULES * module:
            x, z, depth = 0, z + depth + 2 * aisle, 0
        # Left to right is toward -X.
        placements.append(Placement(piece.id, piece, (-x - bay, 0, z)))
        paint.append(Paint("prop", (-x - bay, -x), (z - 2.5 * letter, z - 0.5 * letter)))
        labels.append(Label((piece.id,), (-x - bay / 2, 0, z - letter), letter, 0.94 * bay))
        x, depth = x + bay + aisle, max(depth, whole(length + height / 2))
    return Station("kit", ROW_MODULES * module, 0, z + depth, placements, labels=labels, paint=paint)
