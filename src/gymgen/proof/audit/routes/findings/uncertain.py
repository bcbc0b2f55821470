"""Crossings that some engines or players can make and others cannot, each with the area that lies past it."""

import itertools
from collections.abc import Iterator

from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.jumping.crossing import Crossing, spans_joined_by
from gymgen.proof.audit.routes.findings.areas import Area, areas_among, smallest_area_m2
from gymgen.proof.audit.routes.findings.finding import Finding, FindingKind, ShownMove
from gymgen.proof.audit.routes.findings.inspection import Inspection
from gymgen.proof.audit.routes.findings.limits import is_uncertain_by_size, limit_text
from gymgen.proof.audit.routes.findings.ramps import ramps_among
from gymgen.proof.audit.routes.reach import Reach

# A move that is within the limits, and only tight, is a finding if this many times the smallest area lies past it. Too
# low, and every window sill is one.
AREAS_PAST_A_TIGHT_MOVE = 10


def _kind(reach: Reach, crossing: Crossing) -> FindingKind:
    if crossing.kind == "walk":
        return "uncertain_walk"
    return "uncertain_ledge" if crossing.rise_m > reach.body.ledges.sure else "uncertain_jump"


def _finding(inspection: Inspection, crossing: Crossing, span: int, size_m2: float, *, is_roof: bool) -> Finding:
    """`span` is on the largest floor that lies past the crossing, and `size_m2` is that of them all."""
    beyond = inspection.floor_text(span, size_m2, is_roof=is_roof)
    return Finding(
        _kind(inspection.reach, crossing),
        at=crossing.start,
        message=f"{limit_text(inspection, crossing)} It is the easiest way to {beyond}.",
        weight=size_m2,
        meshes=inspection.meshes_joined_by(crossing),
        is_roof=is_roof,
        move=ShownMove.of(crossing),
    )


def _first_uncertain_crossing(reach: Reach, area: Area) -> Crossing | None:
    """Returns the first on the way to an area. There is none if the area is uncertain only because a pickup is."""
    return next((each for each in reach.route_to(area.span) if each.grade is Grade.UNCERTAIN), None)


def _before_areas(inspection: Inspection, uncertain_areas: list[Area]) -> Iterator[Finding]:
    """Yields the first uncertain crossing on the way to each uncertain area, with all the areas that lie past it."""
    reach = inspection.reach
    past: dict[tuple[int, int], tuple[Crossing, list[Area]]] = {}  # By the crossing's two spans.
    for area in uncertain_areas:
        first = _first_uncertain_crossing(reach, area)
        if first and not first.zone:  # A zone is no fault of the level's, and has a warning of its own.
            past.setdefault((first.source, first.target), (first, []))[1].append(area)
    for crossing, areas in past.values():
        largest = max(areas, key=lambda area: area.size_m2)
        is_all_roof = all(inspection.is_roof[area.patches[0]] for area in areas)
        size_m2 = sum(area.size_m2 for area in areas)
        if is_uncertain_by_size(reach, crossing) or size_m2 >= AREAS_PAST_A_TIGHT_MOVE * smallest_area_m2(reach):
            yield _finding(inspection, crossing, largest.span, size_m2, is_roof=is_all_roof)


def _on_routes(inspection: Inspection) -> Iterator[Finding]:
    """Yields the crossings before uncertain areas, and then the uncertain ramps that are part of no such area."""
    reach = inspection.reach
    is_uncertain = reach.has_route & (reach.grades == Grade.UNCERTAIN)
    areas = list(areas_among(reach, is_uncertain))
    yield from _before_areas(inspection, areas)

    is_left_over = is_uncertain & reach.is_real_floor
    for area in areas:
        is_left_over[area.patches] = False
    for ramp in ramps_among(reach, is_left_over):
        first = _first_uncertain_crossing(reach, ramp)
        if first and first.kind == "walk":
            meshes = inspection.meshes_at(ramp.span)
            yield Finding("uncertain_walk", first.start, limit_text(inspection, first), ramp.size_m2, meshes)


def _onto_each_floor(inspection: Inspection) -> Iterator[Finding]:
    """Yields the easiest crossing onto each large floor from another, among those that are uncertain by their size."""
    reach = inspection.reach
    is_large_floor = reach.is_real_floor & (inspection.component_m2 >= smallest_area_m2(reach))
    heres, theres = reach.patches.covering[spans_joined_by(reach.uncertain_crossings)].T
    joins_floors = is_large_floor[heres] & is_large_floor[theres] & ~inspection.is_roof[heres]
    named_components = set()
    for crossing in sorted(itertools.compress(reach.uncertain_crossings, joins_floors), key=lambda each: each.effort):
        there = reach.patch_at(crossing.target)
        component = reach.sure_components[there]
        if component not in named_components and is_uncertain_by_size(reach, crossing):
            named_components.add(component)
            yield _finding(inspection, crossing, crossing.target, inspection.component_m2[there], is_roof=False)


def uncertain_crossings(inspection: Inspection) -> Iterator[Finding]:
    """Yields the uncertain crossings that matter. With a start, they are those that routes depend on."""
    return _on_routes(inspection) if inspection.reach.has_start else _onto_each_floor(inspection)
