"""Openings between two large floors that are too narrow or too low for comfort, or to pass at all.

No route goes through an opening that the body cannot pass, so these are found on the spans. Each large region grows out
over the cramped floor round it, as in a watershed: over the easiest floor first. Where two regions meet there is a
passage, and the easiest place on their border has its grade.
"""

from collections.abc import Iterator

import numpy as np

from gymgen.character.motion.tiers import Band
from gymgen.proof.audit.arrays import Array, cheapest_in
from gymgen.proof.audit.grades import Grade, is_sure
from gymgen.proof.audit.routes.findings.areas import sizes_m2, smallest_area_m2
from gymgen.proof.audit.routes.findings.finding import Finding
from gymgen.proof.audit.routes.findings.inspection import Inspection
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.routes.wording import capitalised, opening_text
from gymgen.proof.audit.surface.columns import SIDES
from gymgen.proof.audit.vectors import xz_of
from gymgen.proof.audit.walking.clearance import passage_costs
from gymgen.proof.audit.walking.patches import NOWHERE, spread_labels
from gymgen.world.geometry.mesh import Floats, Ints

NO_REGION = 0
# How far a region grows over floor of each grade. A passage more than twice as long is missed, and more is slower.
GROWTH_CELLS = 40
# How far from a narrow place the walls that it is named after are looked for. Farther ones may be no part of it.
WALL_SEARCH_RADII = (1, 1.5, 2)


def _grown_regions(reach: Reach) -> Array:
    """Returns, by span, the large region that it is in or that grows over it first, or NO_REGION."""
    patches = reach.patches
    ground = reach.survey.ground
    is_large = reach.is_real_floor & (reach.survey.region_m2 >= smallest_area_m2(reach))
    regions: Array = np.where(is_large, patches.regions, NO_REGION).astype(np.int32)[patches.of_span]
    regions[patches.span_grades != Grade.COMFORTABLE.value] = NO_REGION
    # No region grows over the floor inside a solid, of which there may be a great deal.
    is_open = is_sure(ground.footing) & (reach.is_real_floor[patches.covering] | (patches.covering == NOWHERE))
    for grade in (Grade.CHALLENGING, Grade.UNCERTAIN, Grade.IMPOSSIBLE):
        waiting = np.flatnonzero((regions == NO_REGION) & is_open & (patches.span_grades <= grade.value))
        spread_labels(regions, ground, waiting, cells=GROWTH_CELLS, step=Grade.CHALLENGING)
    return regions


def _walls_round(reach: Reach, point: Floats) -> Array:
    """Returns the spans of the walls near a point on a floor."""
    body = reach.body
    xz = np.concatenate([xz_of(point) + SIDES * radii * body.radius_m for radii in WALL_SEARCH_RADII])
    space = reach.columns.space_at(xz, np.full(len(xz), point[1] + body.shoulder_m))
    return np.asarray(space.span[space.floor_y > point[1] + body.steps.sure])


def _limit_text(reach: Reach, band: Band, grade: Grade) -> str:
    """Returns the size at which a passage would be a grade easier, or for an impossible one, sure."""
    if grade is Grade.CHALLENGING:
        return f"It is comfortable from {reach.units.about(band.comfortable)}."
    return f"It is sure from {reach.units.about(band.sure)}."


def _finding(inspection: Inspection, spans: Ints, weight: float) -> Finding | None:
    """Returns what is wrong with the passage between two neighbouring spans, or None if it is comfortable."""
    reach = inspection.reach
    survey = reach.survey
    body = reach.body
    about = reach.units.about
    point = reach.columns.point(spans[0])
    by_height = Grade(survey.ground.overhead[spans].max())
    by_width = Grade(survey.clearance.grades[spans].max())
    if by_height > Grade.COMFORTABLE and by_height >= by_width:
        span_overhead = spans[0] + 1
        under = f" under {name}" if (name := inspection.name_at(span_overhead)) else ""
        message = f"A passage{under} is {about(reach.columns.headroom_m(spans).min())} high, which is {by_height.tier}."
        meshes = inspection.meshes_at(span_overhead, spans[0])
        return Finding("low", point, f"{message} {_limit_text(reach, body.ceilings, by_height)}", weight, meshes)
    if by_width > Grade.COMFORTABLE:
        meshes = inspection.meshes_at(_walls_round(reach, point))
        opening = capitalised(opening_text(body, float(survey.clearance.width_m[spans].min()), by_width))
        at_walls = f" at {' and '.join(meshes[:2])}" if meshes and len(inspection.scene.meshes) > 1 else ""
        message = f"{opening}{at_walls} is {by_width.tier}. {_limit_text(reach, body.openings, by_width)}"
        return Finding("narrow", point, message, weight, meshes)
    return None


def tight_passages(inspection: Inspection) -> Iterator[Finding]:
    """Yields the easiest passage between each two large regions, if it is tight and the player gets to either side."""
    reach = inspection.reach
    survey = reach.survey
    patches = reach.patches
    regions = _grown_regions(reach)
    pairs = survey.ground.borders(regions)
    spans = np.stack([pairs.first, pairs.second], axis=1)[is_sure(pairs.step)]

    first, second = np.sort(regions[spans], axis=1).T.astype(np.int64)
    border = first * len(patches) + second
    costs = passage_costs(patches.span_grades[spans].max(axis=1), survey.clearance.width_m[spans].min(axis=1))
    region_m2 = sizes_m2(reach, patches.regions)
    is_visited = np.bincount(patches.regions, is_sure(reach.grades)) > 0
    for i in cheapest_in(border, costs).tolist():
        if is_visited[first[i]] or is_visited[second[i]]:
            smaller_m2 = float(min(region_m2[first[i]], region_m2[second[i]]))
            if finding := _finding(inspection, spans[i], smaller_m2):
                yield finding
