"""The edges of floors, in short stretches. Every jump, climb and drop starts or ends at one."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from gymgen.proof.audit.arrays import (
    Array,
    Flags,
    Records,
    chunks,
    directions,
    highest_by,
    least_of,
    lengths,
    lowest_by,
    numbered,
)
from gymgen.proof.audit.grades import is_sure
from gymgen.proof.audit.surface.columns import SIDES
from gymgen.proof.audit.surface.faces import Boxes, in_space, nearest_on
from gymgen.proof.audit.walking.patches import NOWHERE
from gymgen.proof.audit.walking.survey import Survey
from gymgen.proof.envelope import Envelope
from gymgen.world.geometry.mesh import Floats, Ints

STRETCH_BITS = 3  # A brink stays within a square of this many bits of cells.
LEAST_DROP_M = 0.002
SOURCES_AT_ONCE = 1000


@dataclass(frozen=True)
class Brinks(Records):
    span: Ints  # One of its own, near its middle and clear of walls.
    patch: Ints
    lip: Floats  # (n, 2): a point of the edge itself, beside that span.
    outward: Floats  # (n, 2): square to the edge.
    outline: Array  # The floor's edges round it, as shapely's lines.
    extent_m: Floats  # How far from `lip` the rest of it may be.
    lowest: Floats
    highest: Floats


def _open_sides(survey: Survey, among: Flags) -> tuple[Ints, Ints]:
    """Each span with each side on which the floor falls away, and cannot surely be walked back up."""
    columns = survey.columns
    ground = survey.ground
    found = []
    for side, offset in enumerate(SIDES):
        is_walked = is_sure(ground.steps[side]) & is_sure(ground.footing[ground.neighbours[side]])
        spans = np.flatnonzero(among & ~is_walked)
        beyond = columns.beside(spans, offset, survey.body.widest_to_m).floor
        found.append(spans[beyond < columns.top[spans] - LEAST_DROP_M])
    return np.concatenate(found), np.repeat(np.arange(4), list(map(len, found)))


def _stretches(survey: Survey, spans: Ints, sides: Ints) -> Ints:
    x = survey.columns.x[spans] >> STRETCH_BITS
    z = survey.columns.z[spans] >> STRETCH_BITS
    return numbered(survey.patches.of_span[spans].astype(np.int64) * 4 + sides, x, z)


def _main_sides(survey: Survey, spans: Ints, sides: Ints) -> Flags:
    """An edge that runs across the grid is open on two sides of some cells. It is counted on the commoner."""
    stretch = _stretches(survey, spans, sides)
    rank = numbered(spans)
    weight = np.bincount(stretch)[stretch] + sides / 4
    weights = np.zeros((len(spans), 4))
    weights[rank, sides] = weight
    return np.asarray(weight > np.maximum(weights[rank, (sides + 1) % 4], weights[rank, (sides + 3) % 4]))


def brinks_of(survey: Survey, *, surely: bool) -> Brinks:
    """Those where the body surely fits, or all those where it may."""
    columns = survey.columns
    cell_m = survey.cell_m
    slopes = survey.body.slopes
    among = is_sure(survey.patches.grades) if surely else survey.patches.of_span != NOWHERE
    spans, sides = _open_sides(survey, among & survey.ground.is_perch)
    is_main = _main_sides(survey, spans, sides)
    spans = spans[is_main]
    sides = sides[is_main]
    stretch = _stretches(survey, spans, sides)
    plan = columns.plan(spans)
    count = int(stretch.max(initial=-1)) + 1

    tops = columns.top[spans]
    low = np.stack([lowest_by(stretch, each, count) for each in in_space(plan, tops - columns.lean_m(spans)).T], axis=1)
    high = np.stack([highest_by(stretch, each, count) for each in in_space(plan, tops).T], axis=1)
    cramped_m = np.maximum(survey.body.openings.comfortable - survey.room.width_m[spans], 0)
    chosen = least_of(stretch, lengths(plan - (low + high)[stretch, ::2] / 2) + 4 * cramped_m)

    margin = np.array([cell_m, cell_m / 8, cell_m])
    steepest = 1e-3 + (slopes.sure if surely else slopes.never)
    outline = columns.faces.outlines(Boxes(low - margin, high + margin), steepest=steepest)
    # A crest has no floor to measure, so it is taken to fill its cells.
    outline[stretch[survey.ground.is_crest[spans]]] = None
    side = SIDES[sides[chosen]].astype(np.float64)
    outside = plan[chosen] + side * cell_m
    lip = nearest_on(outline, outside)
    is_exact = (lengths(outside - lip) > 1e-6) & (((outside - lip) * side).sum(axis=1) > 0)
    lip = np.where(is_exact[:, None], lip, plan[chosen] + side * cell_m / 2)
    extent_m = lengths(np.maximum(high[:, ::2] - lip, lip - low[:, ::2]) + cell_m / 2)
    return Brinks(
        span=spans[chosen],
        patch=survey.patches.of_span[spans[chosen]].astype(np.int64),
        lip=lip,
        outward=directions(outside - lip),
        outline=outline,
        extent_m=extent_m,
        lowest=low[:, 1],
        highest=high[:, 1],
    )


def facing_pairs(
    brinks: Brinks, envelope: Envelope, *, cosine: float, band_m: float
) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Sources and targets that may be within a jump, and whose `outward` is at least `cosine` toward each other.

    Each comes with how far apart its lips are. Targets go by bands of height, since the range depends on the drop.
    """
    bands = np.floor(brinks.lowest / band_m)
    layers = [
        (some, cKDTree(brinks.lip[some])) for some in (np.flatnonzero(bands == band) for band in np.unique(bands))
    ]
    by_height = np.argsort(brinks.highest)
    slack_m = 2 * brinks.extent_m.max(initial=0)
    x, z, out_x, out_z = np.vstack([brinks.lip.T, brinks.outward.T]).copy()
    for some in chunks(len(brinks), SOURCES_AT_ONCE):
        sources = by_height[some]
        tree = cKDTree(brinks.lip[sources])
        for targets, layer in layers:
            range_m = float(envelope.gap_m(brinks.lowest[targets].min() - brinks.highest[sources].max()))
            if range_m < 0:
                continue
            near = tree.sparse_distance_matrix(layer, range_m + slack_m, output_type="ndarray")
            a = sources.take(near["i"])
            b = targets.take(near["j"])
            apart_m = near["v"]
            dx = x.take(b) - x.take(a)
            dz = z.take(b) - z.take(a)
            least_m = cosine * apart_m - 1e-6
            leaves, arrives = (dx * out_x.take(each) + dz * out_z.take(each) for each in (a, b))
            facing = np.flatnonzero((leaves >= least_m) & (-arrives >= least_m) & (a != b))
            a = a.take(facing)
            b = b.take(facing)
            apart_m = apart_m.take(facing)
            gap_m = apart_m - brinks.extent_m.take(a) - brinks.extent_m.take(b)
            is_in_range = gap_m <= envelope.gap_m(brinks.lowest.take(b) - brinks.highest.take(a))
            yield a[is_in_range], b[is_in_range], apart_m[is_in_range]
