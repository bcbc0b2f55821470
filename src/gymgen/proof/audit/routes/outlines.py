"""A landmark seen from above: the floors near it, its nearest point to each, and whether a wall is in between."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from gymgen.proof.audit.arrays import Flags
from gymgen.proof.audit.surface.faces import HAIR_M, Faces, Strips, nearest_on
from gymgen.proof.audit.vectors import directions, lengths, with_heights, xz_of
from gymgen.proof.audit.walking.patches import NOWHERE
from gymgen.proof.audit.walking.survey import Survey
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints
from gymgen.world.landmarks import Landmark

# How far up the body surely touches things, in body heights. At 1, only the very crown of a rounded head would.
TOUCH_HEIGHTS = 0.97
SHORTEST_SIGHT_M = 1e-6  # The line from a span right at the landmark still needs a length.
# A mesh that is no wider than this is taken as its box. For a wider one that would be untrue, and its triangles are
# used, which is slower.
WIDEST_BOX_M = 0.5


def floors_near(survey: Survey, landmark: Landmark, within_m: float) -> Ints:
    """Returns the spans of all patches, at any height, whose cells are within some distance of a landmark's box."""
    low, high = xz_of(landmark.box_m)
    spans = survey.columns.spans_within(low - within_m, high + within_m)
    return np.asarray(spans[survey.patches.covering[spans] != NOWHERE])


def _footprint(triangles: Floats) -> BaseGeometry:
    """Returns the ground that some triangles cover. An upright one covers a line."""
    return shapely.union_all(shapely.convex_hull(shapely.multipoints(xz_of(triangles))))


def nearest_points(landmark: Landmark, xz: Floats, *, share: float = 1) -> Floats:
    """Returns the point of a landmark that is nearest to each of some, within that share of its width if it has any."""
    corners = xz_of(landmark.box_m)
    middle = corners.mean(axis=0)
    low, high = middle + share * (corners - middle)
    if landmark.triangles_m is None or np.ptp(corners, axis=0).max() <= WIDEST_BOX_M:
        return np.asarray(np.clip(xz, low, high))
    whole = _footprint(landmark.triangles_m)
    if whole.area >= (1 - FLAT_M) * whole.envelope.area > 0:  # It is a box along the axes.
        return np.asarray(np.clip(xz, low, high))
    inner = whole.intersection(shapely.box(*low, *high))
    return nearest_on(np.full(len(xz), whole if inner.is_empty else inner), xz)


def heights_near(landmark: Landmark, xz: Floats, within_m: float) -> tuple[Floats, Floats]:
    """Returns how low and how high a landmark goes near each of some points. Where it is not, the first is greater."""
    triangles = landmark.triangles_m
    low, high = landmark.box_m
    if triangles is None or np.ptp(xz_of(landmark.box_m), axis=0).max() <= WIDEST_BOX_M:
        return np.full(len(xz), low[1]), np.full(len(xz), high[1])
    none = np.zeros(len(triangles), bool)
    return Faces(triangles, is_deadly=none, is_outside_of_a_room=none).height_range(xz, within_m)


def is_clear_from(survey: Survey, feet: Floats, landmark: Landmark, *, short_by_m: float = FLAT_M) -> Flags:
    """Returns whether no wall is between a body at each of some places and a landmark, where it would touch that."""
    height_m = survey.body.height_m
    xz = xz_of(feet)
    knee_y = feet[:, 1] + height_m / 3
    y = np.clip(landmark.at_m[1], knee_y, feet[:, 1] + TOUCH_HEIGHTS * height_m)
    offset = nearest_points(landmark, xz) - xz
    lines = Strips(xz, directions(offset), np.maximum(lengths(offset) - short_by_m, SHORTEST_SIGHT_M))
    highest_y, _ = survey.columns.faces.floors_and_ceilings(lines, half_width_m=HAIR_M, from_y=y, split_y=y, to_y=y)
    return np.asarray(highest_y <= y)


def has_clear_line(survey: Survey, spans: Ints, landmark: Landmark, *, short_by_m: float = FLAT_M) -> Flags:
    """Returns `is_clear_from` for a body that stands on each of some spans."""
    feet = with_heights(survey.columns.xz(spans), survey.columns.top_y[spans])
    return is_clear_from(survey, feet, landmark, short_by_m=short_by_m)
