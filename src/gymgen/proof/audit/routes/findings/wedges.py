"""Traps with no floor: the bottom of a V between slopes that are too steep to stand on.

A body that steps off an edge onto a steep slope slides until nothing round it is lower. If that is no floor, the body
is wedged. From there a flood spreads over all that is lower than the body could climb. If it meets a floor, a hazard
or the void, the player may get out or die, and it is no trap.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from gymgen.proof.audit.arrays import Array, Flags
from gymgen.proof.audit.grades import is_sure
from gymgen.proof.audit.routes.findings.finding import Finding
from gymgen.proof.audit.routes.findings.inspection import Inspection
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.surface.columns import SIDES, VOID
from gymgen.proof.audit.vectors import lengths, xz_of
from gymgen.proof.audit.walking.patches import NOWHERE
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints
from gymgen.world.landmarks import Landmark

STEP_OFF_RADII = (1, 2, 4)  # How far out from an edge the body comes down. With fewer, a V past a ledge is missed.
LONGEST_FLOOD_CELLS = 400  # A longer groove is taken to lead somewhere. Each cell more takes another round.


def _bottoms(reach: Reach, is_way_out: Flags) -> tuple[Ints, Floats]:
    """Returns where slides from the surely reached edges end with no floor, and the height that each began at."""
    edges = reach.candidates.edges[is_sure(reach.grades[reach.candidates.edges.patch])]
    xz = np.concatenate([edges.lip + edges.outward * radii * reach.body.radius_m for radii in STEP_OFF_RADII])
    from_y = np.tile(edges.highest_y, len(STEP_OFF_RADII))
    landing = reach.columns.space_at(xz, from_y + FLAT_M)
    resting = reach.survey.resting_spans[landing.span]
    has_slid = (resting != landing.span) & (landing.floor_y < from_y)
    is_deep = reach.columns.top_y[resting] < from_y - reach.body.ledges.sure
    is_stuck = has_slid & is_deep & ~is_way_out[reach.patches.covering[resting]] & ~reach.columns.is_deadly[resting]
    bottoms, first = np.unique(resting[is_stuck], return_index=True)
    return bottoms.astype(np.int64), from_y[is_stuck][first]


def _wedged_y(reach: Reach, bottoms: Ints) -> Floats:
    """Returns the lowest that the feet get near each bottom, since the body is too wide to go all the way down."""
    radius_m = reach.body.radius_m
    steps_m = np.linspace(-radius_m, radius_m, 5)
    offsets = np.stack(np.meshgrid(steps_m, steps_m), axis=-1).reshape(-1, 2)
    offsets = offsets[lengths(offsets) <= radius_m]
    # A round foot is higher at its side than in its middle.
    is_round = reach.mover.profile.shape == "capsule"
    side_m = radius_m - np.sqrt(radius_m**2 - lengths(offsets) ** 2) if is_round else np.zeros(len(offsets))

    # These are by bottom, then by where the body's middle is tried, then by the point under the body.
    xz = reach.columns.xz(bottoms)[:, None, None] + offsets[:, None] + offsets
    bottom_y = np.repeat(reach.columns.top_y[bottoms], len(offsets) ** 2)
    floor_y = reach.columns.space_at(xz.reshape(-1, 2), bottom_y + FLAT_M).floor_y.reshape(xz.shape[:3])
    return np.asarray((floor_y - side_m).max(axis=2).min(axis=1))


def _basin(reach: Reach, bottom: int, highest_y: float, is_way_out: Flags) -> tuple[Array, bool]:
    """Returns the spans that a flood up to some height has covered, and whether it found no way out and no death."""
    columns = reach.columns
    flooded = frontier = np.array([bottom])
    for _ in range(LONGEST_FLOOD_CELLS):
        spaces = [columns.space_beside(frontier, offset, FLAT_M) for offset in SIDES]
        frontier = np.setdiff1d(np.concatenate([space.span[space.floor_y <= highest_y] for space in spaces]), flooded)
        flooded = np.concatenate([flooded, frontier])
        if ((frontier == VOID) | columns.is_deadly[frontier] | is_way_out[reach.patches.covering[frontier]]).any():
            break
        if not len(frontier):
            return flooded, True
    return flooded, False


def _holds_any(reach: Reach, basin: Array, highest_y: float, landmarks: Sequence[Landmark]) -> bool:
    """Returns whether a landmark is within the body's reach in a basin."""
    xz = reach.columns.xz(basin)
    for landmark in landmarks:
        is_low_enough = landmark.low_m[1] <= highest_y + reach.body.height_m
        if is_low_enough and lengths(np.clip(xz, *xz_of(landmark.box_m)) - xz).min() <= reach.body.radius_m:
            return True
    return False


def wedges(inspection: Inspection, *, is_way_out: Flags, wanted: Sequence[Landmark]) -> Iterator[Finding]:
    """Yields a finding for each V that holds the player. `is_way_out` says, by patch, which floors end a slide."""
    reach = inspection.reach
    about = reach.units.about
    is_way_out = is_way_out.copy()
    is_way_out[NOWHERE] = False
    bottoms, from_y = _bottoms(reach, is_way_out)
    wedged_y = _wedged_y(reach, bottoms)
    depths_m = from_y - wedged_y
    seen = set[int]()
    for i in np.argsort(wedged_y, kind="stable").tolist():
        bottom = int(bottoms[i])
        if bottom in seen or depths_m[i] <= reach.body.ledges.sure:
            continue
        highest_y = wedged_y[i] + reach.body.ledges.sure
        basin, is_closed = _basin(reach, bottom, highest_y, is_way_out)
        seen.update(basin.tolist())
        if is_closed and not _holds_any(reach, basin, highest_y, wanted):
            meshes = inspection.meshes_at(basin)
            place = " and ".join(meshes[:2]) or "steep slopes"
            message = (
                f"The V at {place} is a trap: the player slides {about(depths_m[i])} down it, with nothing to stand on."
            )
            yield Finding("trap", reach.columns.point(bottom), message, len(basin) * reach.survey.cell_m**2, meshes)
