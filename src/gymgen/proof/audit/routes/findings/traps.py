"""Traps: where the player can get in, and then neither leave, nor die, nor reach a goal or a pickup.

A *dead end* is a strong component that no crossing leads out of, even an uncertain one. It is a trap unless it holds
the start, or has a fall or a hazard that would end the player's wait, or something can be reached from it. `wedges`
finds the traps that have no floor at all.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from gymgen.proof.audit.arrays import Array, Flags
from gymgen.proof.audit.grades import Grade, is_sure
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.findings.areas import sizes_m2
from gymgen.proof.audit.routes.findings.finding import Finding, ShownMove
from gymgen.proof.audit.routes.findings.inspection import Inspection
from gymgen.proof.audit.routes.findings.wedges import wedges
from gymgen.proof.audit.routes.goals import goal_of
from gymgen.proof.audit.routes.progression import Chapter, Progression
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.routes.wording import crossing_text
from gymgen.proof.audit.surface.columns import AROUND, VOID
from gymgen.proof.audit.surface.faces import Boxes
from gymgen.proof.audit.vectors import lengths, xz_of
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Ints
from gymgen.world.landmarks import Landmark

FALL_RADII = (1, 2)  # How far out from an edge a fall is looked for. Farther off, it may be behind a wall.


def _dead_ends(reach: Reach) -> Flags:
    """Returns, by patch, whether it is reached and nothing leads out of its strong component."""
    component = reach.possible_components
    leaves = component[reach.graph.transitions.source]
    enters = component[reach.graph.transitions.target]
    return np.asarray(reach.has_route & ~np.isin(component, leaves[leaves != enters]))


def _is_fatal(reach: Reach, landings: Array) -> Flags:
    """Returns whether a body that comes down on each span ends on something deadly, or slides out of the world."""
    columns = reach.columns
    resting = reach.survey.resting_spans[landings]
    is_fatal = (resting == VOID) | columns.is_deadly[resting]
    is_sliding = ~reach.survey.ground.can_rest[resting]
    for offset in AROUND:
        is_fatal |= is_sliding & (columns.space_beside(resting, offset, FLAT_M).span == VOID)
    return np.asarray(is_fatal)


def _can_die_in(reach: Reach, is_in: Flags, spans: Ints) -> bool:
    """Returns whether some patches, which have these spans, have a fatal fall or something deadly within reach."""
    body = reach.body
    columns = reach.columns
    edges = reach.candidates.edges[is_in[reach.candidates.edges.patch]]
    for radii in FALL_RADII:
        below = columns.space_at(edges.lip + edges.outward * radii * body.radius_m, edges.highest_y + FLAT_M)
        is_open = below.floor_y <= edges.highest_y + FLAT_M
        if (is_open & (_is_fatal(reach, below.span) | (edges.highest_y - below.floor_y > body.sure_fall_m))).any():
            return True
        edges = edges[is_open]
    if not (deadly := columns.faces.deadly):
        return False
    feet_y = columns.top_y[spans]
    head_y = np.minimum(feet_y + body.ledges.never + body.height_m, columns.ceiling_y[spans] + FLAT_M)
    within_m = body.radius_m + reach.survey.cell_m
    return bool(len(deadly.near(Boxes.around(columns.xz(spans), within_m, bottom_y=feet_y - FLAT_M, top_y=head_y))[0]))


def _reaches_any(inspection: Inspection, spans: Ints, landmarks: Sequence[Landmark]) -> bool:
    """Returns whether any landmark might be reached from the dead end that has these spans."""
    reach = inspection.reach
    xz = reach.columns.xz(spans)
    within_m = reach.body.possible_range.widest_gap_m + reach.body.height_m
    from_there = reach.starting_at(int(spans[0]))
    for landmark in landmarks:
        low, high = xz_of(landmark.box_m)
        apart_m = lengths(np.maximum(np.maximum(low - xz.max(axis=0), xz.min(axis=0) - high), 0))
        if apart_m <= within_m and goal_of(from_there, inspection.scene, landmark).legs:
            return True
    return False


def _ways_in(reach: Reach, is_dead_end: Flags) -> dict[int, Crossing]:
    """Returns, by strong component, the easiest crossing into each dead end from a floor that is surely reached."""
    component = reach.possible_components
    ways: dict[int, Crossing] = {}
    for crossing in (each for each in reach.graph.crossings if not each.zone):
        here, there = reach.patches_joined_by(crossing)
        if is_dead_end[there] and component[here] != component[there] and is_sure(reach.grades[here]):
            known = ways.setdefault(int(component[there]), crossing)
            if (crossing.effort, -crossing.rise_m) < (known.effort, -known.rise_m):
                ways[int(component[there])] = crossing
    return ways


def _finding(inspection: Inspection, way_in: Crossing, size_m2: float, lacking: Sequence[str]) -> Finding:
    reach = inspection.reach
    place = inspection.name_entered_by(way_in) or "A floor"
    when = f" without {' or '.join(lacking)}" if lacking else ""
    leads = "leads" if way_in.verdict.passable else "may lead"
    message = (
        f"{place} is a trap{when}: {crossing_text(reach.mover, way_in)} {leads} in, and nothing leads out or kills. "
        f"Nothing over {reach.units.about(reach.body.ledges.never)} can be climbed."
    )
    meshes = inspection.meshes_at(way_in.target, way_in.source)
    return Finding("trap", way_in.end, message, size_m2, meshes, span=way_in.target, move=ShownMove.of(way_in))


def _traps_of(inspection: Inspection, chapter: Chapter, progression: Progression) -> Iterator[Finding]:
    reach = chapter.reach
    component = reach.possible_components
    component_m2 = sizes_m2(reach, component)
    is_dead_end = _dead_ends(reach) & (component != component[reach.patch_at(progression.start)])
    goals = inspection.scene.landmarks.goals
    if not goals:  # Then the largest floor that can be reached is taken for where the player is meant to go.
        is_dead_end &= component_m2[component] < component_m2[component[reach.has_route]].max()
    wanted = [*goals, *(pickup.place for pickup in progression.pickups if pickup.ability in chapter.lacking)]

    fitting = np.flatnonzero(is_dead_end[reach.patches.of_span] & reach.survey.fits(slice(None)))
    component_of_fitting = component[reach.patches.of_span[fitting]]
    ways_in = _ways_in(reach, is_dead_end)
    if chapter.legs and is_dead_end[reach.patch_at(reach.start)]:  # It was entered before its pickup was won.
        ways_in |= {int(component[reach.patch_at(reach.start)]): each for each in chapter.legs[-1].crossings[-1:]}
    for number, way_in in ways_in.items():
        spans = fitting[component_of_fitting == number]
        if len(spans) and not (
            _can_die_in(reach, component == number, spans) or _reaches_any(inspection, spans, wanted)
        ):
            yield _finding(inspection, way_in, float(component_m2[number]), sorted(chapter.lacking))
    yield from wedges(inspection, is_way_out=~is_dead_end | np.isin(component, component_of_fitting), wanted=wanted)


def traps(inspection: Inspection) -> Iterator[Finding]:
    """Yields the traps of each chapter, from the last. There are none where a way out may have gone unsearched."""
    progression = inspection.progression
    if not progression or inspection.reach.unsearched_means:
        return
    for chapter in sorted(progression.chapters, key=lambda chapter: len(chapter.lacking)):
        if chapter.grade <= Grade.CHALLENGING:
            yield from _traps_of(inspection.of(chapter.reach), chapter, progression)
