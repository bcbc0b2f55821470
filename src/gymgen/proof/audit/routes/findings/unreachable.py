"""Floors that no route leads to, and that a player seems meant to get to.

Roofs and the tops of walls are left out, and so is all that is inside a solid, in a small cavity between solids, or
outside a sealed level. A floor with a goal on it always counts, and so does a room modelled facing inward.
"""

from collections.abc import Iterator

import numpy as np

from gymgen.core.errors import listing
from gymgen.proof.audit.arrays import Flags
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.findings.areas import Area, areas_among
from gymgen.proof.audit.routes.findings.barriers import Barriers
from gymgen.proof.audit.routes.findings.finding import Finding, Reason, ShownMove
from gymgen.proof.audit.routes.findings.inspection import Inspection
from gymgen.proof.audit.routes.wording import capitalised
from gymgen.proof.audit.surface.faces import Boxes
from gymgen.world.geometry.mesh import is_inside

MOST_EXPLAINED = 20  # The largest areas, whose barriers are named. Each takes a search, and the terminal lists five.
# In square body heights: about 8 square metres for a human. A smaller floor that is shut in on all sides is a cavity
# between blocks. Too high, and a room whose door was forgotten is not reported.
LARGEST_CAVITY = 2.5


def _is_in_a_solid(inspection: Inspection, area: Area) -> bool:
    reach = inspection.reach
    if np.isinf(reach.columns.ceiling_y[area.span]):
        return False
    point = reach.columns.point(area.span)
    point[1] = (reach.columns.top_y[area.span] + reach.columns.ceiling_y[area.span]) / 2
    faces = inspection.scene.faces
    _, above = faces.near(Boxes.around(point[None, ::2], reach.survey.cell_m, bottom_y=point[1:2], top_y=np.r_[np.inf]))
    above = above[~faces.is_deadly[above]]
    # The two sides of a flipped block cancel out, so its backs are asked alone.
    backs = above[inspection.scene.is_outside_of_a_block[above]]
    return is_inside(faces.triangles[above], point) or is_inside(faces.triangles[backs], point)


def _is_a_cavity(inspection: Inspection, area: Area) -> bool:
    reach = inspection.reach
    is_small = area.size_m2 <= LARGEST_CAVITY * reach.body.height_m**2
    is_roofed = np.isfinite(reach.columns.ceiling_y[reach.patches.middles[area.patches]]).all()
    edges = reach.candidates.edges
    has_an_open_edge = reach.survey.fits(edges.span[np.isin(edges.patch, area.patches)]).any()
    return bool(is_small and is_roofed and not has_an_open_edge)


def _floors_of(inspection: Inspection, spans: list[int]) -> Flags:
    """Returns, by patch, whether one of some spans is in it."""
    patches = inspection.reach.patches
    return np.isin(np.arange(len(patches)), patches.covering[np.array(spans, np.int64)])


def _areas_that_matter(inspection: Inspection) -> list[Area]:
    reach = inspection.reach
    areas = list(areas_among(reach, inspection.is_cut_off))
    is_meant_to_be_cut_off = _floors_of(inspection, [goal.span for goal in inspection.forbidden])
    has_a_goal = _floors_of(inspection, [goal.span for goal in inspection.goals if not goal.legs])
    middles = reach.patches.middles
    is_a_room = inspection.scene.is_inside_of_a_room[reach.columns.face[middles]]
    is_a_room &= np.isfinite(reach.columns.ceiling_y[middles])
    areas = [area for area in areas if not is_meant_to_be_cut_off[area.patches].any()]
    areas = [area for area in areas if has_a_goal[area.patches].any() or not _is_a_cavity(inspection, area)]
    plain = [area for area in areas if (has_a_goal | is_a_room)[area.patches].any()]
    doubtful = [area for area in areas if area not in plain and not inspection.is_roof[area.patches[0]]]
    is_outside = inspection.is_outside
    return plain + [
        each for each in doubtful if not (is_outside[each.patches].all() or _is_in_a_solid(inspection, each))
    ]


def _ways_round(inspection: Inspection, areas: list[Area]) -> Iterator[Finding]:
    """Yields the easiest jump that steers round a wall onto each of some areas that no straight jump leads to."""
    reach = inspection.reach
    area_of_patch = {patch: area for area in areas for patch in area.patches.tolist()}
    is_in_an_area = np.isin(np.arange(len(reach.patches)), list(area_of_patch))
    easiest: dict[Area, Crossing] = {}
    for crossing in sorted(reach.steered_crossings_to(is_in_an_area), key=lambda each: each.effort):
        easiest.setdefault(area_of_patch[reach.patch_at(crossing.target)], crossing)
    for area, crossing in easiest.items():
        floor = capitalised(inspection.floor_text(crossing.target, area.size_m2))
        message = f"{floor} may be reached by steering round a wall in mid-air."
        yield Finding(
            "way_round",
            crossing.start,
            message,
            area.size_m2,
            inspection.meshes_joined_by(crossing),
            move=ShownMove.of(crossing),
        )


def unreachable_areas(inspection: Inspection) -> Iterator[Finding]:
    """Yields a finding in the middle of each area that is cut off, and one for any way round the wall before it."""
    reach = inspection.reach
    areas = sorted(_areas_that_matter(inspection), key=lambda area: -area.size_m2)
    yield from _ways_round(inspection, areas)
    barriers = Barriers(inspection)
    means = listing(reach.unsearched_means)
    trouble = f"has no route, unless by {means}" if means else "cannot be reached"
    if not reach.has_start:
        trouble += " from anywhere else"
    for rank, area in enumerate(areas):
        is_explained = reach.has_start and rank < MOST_EXPLAINED
        barrier = barriers.before(np.isin(np.arange(len(reach.patches)), area.patches)) if is_explained else Reason("")
        yield Finding(
            "unreachable",
            at=reach.columns.point(area.span),
            message=f"{capitalised(inspection.floor_text(area.span, area.size_m2))} {trouble}. {barrier.text}".rstrip(),
            weight=area.size_m2,
            meshes=inspection.meshes_at(area.span, reach.patches.middles[area.patches]),
            move=barrier.move,
        )
