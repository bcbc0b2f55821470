"""Crossings that some engines or players can make and others cannot, each with the area that lies past it."""

from collections.abc import Iterator
from dataclasses import dataclass

from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.findings.areas import areas_among, smallest_area_m2
from gymgen.proof.audit.routes.findings.finding import Finding, FindingKind
from gymgen.proof.audit.routes.findings.inspection import Inspection
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.routes.wording import crossing_text


@dataclass
class _Beyond:
    """The running total of the areas that lie past one uncertain crossing."""

    crossing: Crossing
    size_m2: float = 0
    is_all_roof: bool = True


def _is_uncertain_by_size(reach: Reach, crossing: Crossing) -> bool:
    """Returns whether a crossing's sizes alone make it uncertain, whatever room there is round it."""
    return crossing.kind == "walk" or not reach.mover.judge(crossing.obstacle).passable


def _kind(reach: Reach, crossing: Crossing) -> FindingKind:
    if crossing.kind == "walk":
        return "uncertain_walk"
    return "uncertain_ledge" if crossing.rise_m > reach.body.ledges.sure else "uncertain_jump"


def _finding(inspection: Inspection, crossing: Crossing, size_m2: float, *, is_roof: bool) -> Finding:
    reach = inspection.reach
    if _is_uncertain_by_size(reach, crossing):
        why = "which only some engines can make"
    else:
        why = "whose run-up, landing or headroom is too tight to be sure of"
    area = inspection.area_text(size_m2, is_roof=is_roof)
    return Finding(
        _kind(reach, crossing),
        at=crossing.start,
        message=f"{area} lie past {crossing_text(reach.mover, crossing)}, {why}",
        weight=size_m2,
        meshes=inspection.meshes_joined_by(crossing),
        is_roof=is_roof,
    )


def _on_routes(inspection: Inspection) -> Iterator[Finding]:
    """Yields the first uncertain crossing on the way to each uncertain area, with all the areas that lie past it."""
    reach = inspection.reach
    by_spans: dict[tuple[int, int], _Beyond] = {}
    for area in areas_among(reach, reach.has_route & (reach.grades == Grade.UNCERTAIN)):
        first = next(crossing for crossing in reach.route_to(area.span) if crossing.grade is Grade.UNCERTAIN)
        beyond = by_spans.setdefault((first.source, first.target), _Beyond(first))
        beyond.size_m2 += area.size_m2
        beyond.is_all_roof &= bool(inspection.is_roof[area.patches[0]])
    for beyond in by_spans.values():
        yield _finding(inspection, beyond.crossing, beyond.size_m2, is_roof=beyond.is_all_roof)


def _onto_each_floor(inspection: Inspection) -> Iterator[Finding]:
    """Yields the easiest crossing onto each large floor from another, among those that are uncertain by their size."""
    reach = inspection.reach
    is_large_floor = reach.is_real_floor & (inspection.component_m2 >= smallest_area_m2(reach))
    named_components = set()
    for crossing in sorted(reach.uncertain_crossings, key=lambda each: each.effort):
        here, there = reach.patches_joined_by(crossing)
        component = reach.sure_components[there]
        joins_floors = is_large_floor[here] and is_large_floor[there] and not inspection.is_roof[here]
        if joins_floors and component not in named_components and _is_uncertain_by_size(reach, crossing):
            named_components.add(component)
            yield _finding(inspection, crossing, inspection.component_m2[there], is_roof=False)


def uncertain_crossings(inspection: Inspection) -> Iterator[Finding]:
    """Yields the uncertain crossings that matter. With a start, they are those that routes depend on."""
    return _on_routes(inspection) if inspection.reach.has_start else _onto_each_floor(inspection)


def ways_round(inspection: Inspection) -> Iterator[Finding]:
    """Yields the easiest jump that steers round a wall onto each large floor that no straight jump leads to."""
    reach = inspection.reach
    named_components = set()
    for crossing in sorted(reach.steered_crossings, key=lambda each: each.effort):
        there = reach.patch_at(crossing.target)
        component = reach.sure_components[there]
        size_m2 = inspection.component_m2[there]
        if size_m2 >= smallest_area_m2(reach) and not inspection.is_roof[there] and component not in named_components:
            named_components.add(component)
            message = f"{inspection.area_text(size_m2)} may be reached by steering round a wall in mid-air"
            yield Finding("way_round", crossing.start, message, size_m2, inspection.meshes_joined_by(crossing))
