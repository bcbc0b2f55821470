"""Areas that no route leads to."""

from collections.abc import Iterator

from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.routes.findings.areas import areas_among
from gymgen.proof.audit.routes.findings.finding import Finding
from gymgen.proof.audit.routes.findings.inspection import Inspection


def unreachable_areas(inspection: Inspection) -> Iterator[Finding]:
    """Yields a finding in the middle of each area that is cut off."""
    reach = inspection.reach
    is_certain = reach.grade_with_no_route is Grade.IMPOSSIBLE
    trouble = "cannot be reached" if is_certain else "has no route, unless by wall jumps"
    if not reach.has_start:
        trouble += " from anywhere else"
    for area in areas_among(reach, inspection.is_cut_off):
        is_roof = bool(inspection.is_roof[area.patches[0]])
        yield Finding(
            "unreachable",
            at=reach.columns.point(area.span),
            message=f"{inspection.area_text(area.size_m2, is_roof=is_roof)} {trouble}",
            weight=area.size_m2,
            meshes=inspection.meshes_at(area.span, reach.patches.middles[area.patches]),
            is_roof=is_roof,
        )
