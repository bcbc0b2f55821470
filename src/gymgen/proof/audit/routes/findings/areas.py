"""Grouping a set of patches into areas: floors that are joined on foot, and are large enough to be worth a finding."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gymgen.proof.audit.arrays import Flags, components, most_central_in
from gymgen.proof.audit.routes.reach import Reach
from gymgen.world.geometry.mesh import Floats, Ints

# In square body heights: about 2 square metres for a human. Too low, and every sill and prop is a finding. Too high,
# and a small platform is none.
SMALLEST_AREA = 0.6


@dataclass(frozen=True, eq=False)
class Area:
    span: int  # One near its middle.
    size_m2: float
    patches: Ints


def smallest_area_m2(reach: Reach) -> float:
    return SMALLEST_AREA * reach.body.height_m**2


def sizes_m2(reach: Reach, group_of_patch: Ints) -> Floats:
    """Returns the area of each group of patches."""
    return np.bincount(group_of_patch, reach.patches.cells).astype(np.float64) * reach.survey.cell_m**2


def groups_on_foot(reach: Reach, among: Flags) -> Ints:
    """Returns a number for each patch, shared by those of `among` that walks within `among` join."""
    walks = reach.patches.walks
    walks = walks[among[walks.first] & among[walks.second]]
    return components(len(among), walks.first, walks.second)


def areas_among(reach: Reach, among: Flags) -> Iterator[Area]:
    """Yields the areas that some patches make, but for small ones and those inside solids. `among` is by patch.

    Only floor that is surely gentle and high enough counts toward the size, so a chamfer or a steep bank is no area.
    """
    among = among & reach.is_real_floor
    group_of_patch = groups_on_foot(reach, among)
    group_m2 = np.bincount(group_of_patch, reach.survey.level_cells) * reach.survey.cell_m**2
    has_room = np.bincount(group_of_patch, reach.survey.fitting_cells) > 0
    is_in_an_area = among & ((group_m2 >= smallest_area_m2(reach)) & has_room)[group_of_patch]
    patches = np.flatnonzero(is_in_an_area)
    groups = np.unique(group_of_patch[patches])

    spans = np.flatnonzero(is_in_an_area[reach.patches.of_span])
    spans = spans[reach.survey.fits(spans)]
    area_of_span = np.searchsorted(groups, group_of_patch[reach.patches.of_span[spans]])
    middles = spans[most_central_in(area_of_span, reach.columns.points(spans))]
    for group, middle in zip(groups.tolist(), middles.tolist(), strict=True):
        yield Area(middle, float(group_m2[group]), patches[group_of_patch[patches] == group])
