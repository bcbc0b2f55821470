"""Telling roofs and the tops of walls from floors that a player is meant to get to.

Almost every level has roofs that cannot be reached, and findings about them would bury the real ones. Patches that are
joined on foot are judged together, by a vote of their cells. They are a roof or a wall top if any of these holds:

- they stand on walls, and are long and thin, or have a floor under them;
- they have the sky over them and an indoor floor under them, as a vault does that stands on no wall of its own;
- they are long, and narrower than the body, as a cornice is;
- their mesh is called a roof, a ceiling or a wall.

A wrong answer hides or shows a finding, and changes its colour on the map. It changes no tier.
"""

import re

import numpy as np

from gymgen.proof.audit.arrays import Flags
from gymgen.proof.audit.routes.findings.areas import groups_on_foot
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.scene import Scene
from gymgen.proof.audit.surface.columns import VOID
from gymgen.world.geometry.mesh import Floats

WIDEST_WALL_RADII = 4  # Too high, and a raised walkway is a wall top. Too low, and a thick wall's top is a floor.
WIDEST_CORNICE_RADII = 2  # Too high, and a catwalk is a cornice.
SHORTEST_WALL_WIDTHS = 6  # How many times its width a wall top is long. Too low, and a pillar to jump to is one.
# The share of a roof's edge that has a wall under it. Too low, and a platform on posts is a roof. Too high, and a roof
# with eaves is none.
WALLED_SHARE = 0.3
# The share of a region that has something overhead, if it is indoors. Too low, and ground under platforms is indoors.
# Too high, and a room with a skylight is not.
INDOOR_SHARE = 0.9
# How far under a top the floor below is looked for, in body heights. With less, a thick roof hides it. Past 1, the
# search may begin under it.
LOOK_DOWN_HEIGHTS = 0.9
# A wall is known only by the last part of its path, and by the whole word, since "Walls" may be all of a building.
_ROOF_NAME = re.compile(r"roof|ceiling|(?<![a-z])wall(?![a-z])(?!.*(/|floor))", re.IGNORECASE)


def _is_indoors(reach: Reach) -> Flags:
    """Returns, by patch, whether nearly all of its region has something overhead."""
    patches = reach.patches
    covered_cells = patches.cells_where(np.isfinite(reach.columns.ceiling_y))
    covered_cells_of_region = np.bincount(patches.regions, covered_cells)[patches.regions]
    return np.asarray(covered_cells_of_region > INDOOR_SHARE * patches.region_cells)


def _is_long_and_thin(reach: Reach, cells: Floats, edge_cells: Floats, *, widest_radii: float) -> Flags:
    """Returns whether each group is a long, thin strip. Its width is found from the length of its two edges."""
    cell_m = reach.survey.cell_m
    width_m = 2 * cells / np.maximum(edge_cells, 1) * cell_m
    length_m = cells * cell_m**2 / np.maximum(width_m, cell_m)
    return (width_m <= widest_radii * reach.body.radius_m) & (length_m > SHORTEST_WALL_WIDTHS * width_m)


def roofs_and_wall_tops(reach: Reach, scene: Scene, among: Flags) -> Flags:
    """Returns, by patch, which of `among` are roofs or the tops of walls."""
    if not among.any():
        return np.zeros_like(among)
    columns = reach.columns
    covering = reach.patches.covering
    height_m = reach.body.height_m
    spans = reach.real_floor_spans[among[covering[reach.real_floor_spans]]]
    group_of_patch = groups_on_foot(reach, among)
    group_of_span = group_of_patch[covering[spans]]

    # What is true of each span.
    is_at_edge = (reach.survey.ground.neighbours[:, spans] == VOID).any(axis=0)
    is_on_a_wall = is_at_edge & (columns.top_y[spans] - columns.bottom_y[spans] >= height_m)
    span_below = columns.space_at(columns.xz(spans), columns.top_y[spans] - LOOK_DOWN_HEIGHTS * height_m).span
    is_over_a_floor = reach.is_real_floor[covering[span_below]] & (span_below != spans)
    is_over_a_room = is_over_a_floor & _is_indoors(reach)[covering[span_below]]
    is_under_the_sky = np.isinf(columns.ceiling_y[spans])
    has_roof_name = np.array([bool(_ROOF_NAME.search(name)) for name in scene.meshes])
    is_on_a_roof_mesh = has_roof_name[scene.mesh_of[columns.face[spans]]]

    # What is true of each group.
    def cells_where(holds: Flags) -> Floats:
        return np.bincount(group_of_span, holds, len(among)).astype(np.float64)

    cells = cells_where(np.ones(len(spans), bool))
    edge_cells = cells_where(is_at_edge)

    def mostly(holds: Flags) -> Flags:
        return cells_where(holds) > cells / 2

    stands_on_walls = cells_where(is_on_a_wall) >= WALLED_SHARE * edge_cells
    is_as_thin_as_a_wall = _is_long_and_thin(reach, cells, edge_cells, widest_radii=WIDEST_WALL_RADII)
    is_roof = stands_on_walls & (is_as_thin_as_a_wall | mostly(is_over_a_floor))
    is_roof |= _is_long_and_thin(reach, cells, edge_cells, widest_radii=WIDEST_CORNICE_RADII)
    is_roof |= mostly(is_over_a_room & is_under_the_sky)
    is_roof |= mostly(is_on_a_roof_mesh)
    return np.asarray(among & is_roof[group_of_patch])
