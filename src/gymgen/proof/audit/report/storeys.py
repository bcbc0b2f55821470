"""Dividing a level into storeys, so that a map can show the floors that others hide.

It takes the floor map, and gives the heights at which to cut. Wherever one floor is right over another, a cut between
them would part the two. The height that parts the most such pairs is taken, then the best for those that are left, and
so on until few are.
"""

from dataclasses import dataclass

import numpy as np

from gymgen.proof.audit.arrays import distinct
from gymgen.proof.audit.routes.floor_map import FloorMap
from gymgen.world.geometry.mesh import Ints

MOST_STOREYS = 10  # Each is another image in the page and another button, and more would not fit.
# The least area of one floor over another that makes two storeys, in square body heights. Too low, and a table makes a
# storey. Too high, and a balcony hides what is under it.
LEAST_OVERLAP = 4


@dataclass(frozen=True, eq=False)
class Storeys:
    cuts_y: list[float]  # The heights between storeys, ascending. A level of one storey has none.
    floors: list[Ints]  # The spans of each storey, from the lowest storey up.

    @classmethod
    def of(cls, floor_map: FloorMap) -> "Storeys":
        spans = np.flatnonzero(floor_map.is_floor)
        cuts_y = _cuts_y(floor_map, spans)
        storey_of_span = np.searchsorted(cuts_y, floor_map.columns.top_y[spans], "right")
        return cls(cuts_y, [spans[storey_of_span == storey] for storey in range(len(cuts_y) + 1)])

    def at(self, y: float) -> int:
        """Returns the storey that a height is in, from 0 for the lowest."""
        return int(np.searchsorted(self.cuts_y, y, "right"))


def _cuts_y(floor_map: FloorMap, spans: Ints) -> list[float]:
    columns = floor_map.columns
    body = floor_map.body
    # The floors of one column are consecutive, from the lowest up.
    lower = spans[:-1]
    upper = spans[1:]
    is_stacked = (columns.x[upper] == columns.x[lower]) & (columns.z[upper] == columns.z[lower])
    lower_y = columns.top_y[lower[is_stacked]]
    upper_y = columns.top_y[upper[is_stacked]]

    cuts_y: list[float] = []
    while len(lower_y) and len(cuts_y) < MOST_STOREYS - 1:
        # The heights to try are whole radii, each a little under some upper floor.
        tried_y = distinct(np.floor(upper_y / body.radius_m - 0.5)) * body.radius_m
        pairs_parted = np.searchsorted(np.sort(lower_y), tried_y) - np.searchsorted(np.sort(upper_y), tried_y)
        is_near_a_cut = (np.abs(tried_y[:, None] - cuts_y) < body.height_m).any(axis=1)
        pairs_parted[is_near_a_cut] = 0
        if pairs_parted.max() * columns.cell_m**2 < LEAST_OVERLAP * body.height_m**2:
            break
        cut_y = float(tried_y[pairs_parted.argmax()])
        cuts_y.append(cut_y)
        is_still_together = (lower_y >= cut_y) | (upper_y < cut_y)
        lower_y = lower_y[is_still_together]
        upper_y = upper_y[is_still_together]
    return sorted(cuts_y)
