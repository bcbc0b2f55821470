"""What a designer should go and look at, merged so that each place is named once, and ranked by the area at stake."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from gymgen.character.motion.tiers import Obstacle
from gymgen.checks.audit.patches import components, pairs_of, spread
from gymgen.checks.audit.reach import Leg, Reach
from gymgen.checks.audit.spans import Flags, least_of, middles
from gymgen.core.units import Units
from gymgen.world.geometry.mesh import Floats, Ints

SMALLEST_AREA = 0.6  # Square body heights: about 2 m2 for a human. Less is a ledge or a prop's top.
SAME_PLACE = 2.0  # Body heights.
LONGEST_PASSAGE_CELLS = 60


@dataclass(frozen=True)
class Finding:
    kind: str
    at: Floats
    message: str
    weight: float


def area_text(units: Units, area_m2: float) -> str:
    return f"{area_m2 / float(units.bare_size('length')) ** 2:,.0f} square {units.length}"


def move_text(units: Units, move: Leg) -> str:
    gap, rise = (units.show(round(abs(size_m), 1)) for size_m in (move.gap_m, move.rise_m))
    is_level, has_gap = round(move.rise_m, 1) == 0, round(move.gap_m, 1) > 0.3
    if move.kind == "walk":
        return "a tight passage, high step or steep slope"
    if move.kind == "drop" or (move.rise_m < 0 and not has_gap and not is_level):
        return f"a {rise} drop"
    what = (
        f"a {gap} gap" + ("" if is_level else f" to {rise} {'higher' if move.rise_m > 0 else 'lower'}")
        if has_gap or is_level
        else f"a {rise} ledge"
    )
    return what + (f" ({' + '.join(move.verdict.needs)})" if move.verdict.needs else "")


def merged(findings: Iterable[Finding], apart_m: float) -> list[Finding]:
    kept: list[Finding] = []
    for finding in sorted(findings, key=lambda each: -each.weight):
        if all(math.dist(finding.at, each.at) > apart_m for each in kept if each.kind == finding.kind):
            kept.append(finding)
    return kept


def smallest_area_m2(reach: Reach) -> float:
    return SMALLEST_AREA * reach.mover.profile.height**2


def areas(reach: Reach, among: Flags) -> Iterator[tuple[int, float]]:
    """The middle span and the size of each connected stretch of `among` that is worth naming."""
    spans, survey = reach.spans, reach.sure.survey
    among = among & (survey.patches.of_span >= 0)
    a, b, _ = pairs_of(survey.floors, among)
    members = np.flatnonzero(among)
    group = np.unique(components(len(spans), a, b)[members], return_inverse=True)[1]
    counts = np.bincount(group)
    is_hollow = np.bincount(group, spans.is_covered_by_a_top[members]) > counts / 2
    for i, middle in enumerate(middles(group, spans.points[members]).tolist()):
        if counts[i] * spans.cell_m**2 >= smallest_area_m2(reach) and not is_hollow[i]:
            yield int(members[middle]), float(counts[i]) * spans.cell_m**2


def _loop_areas_m2(reach: Reach) -> Floats:
    """The last is 0, for a loop of -1."""
    return np.append(np.bincount(reach.sure.loops, reach.sure.survey.patches.areas_m2), 0)


def _loop_of(reach: Reach) -> Ints:
    """By span, in the sure network."""
    loops: Ints = np.append(reach.sure.loops, -1)[reach.sure_patch]
    return loops


def _unreachable(reach: Reach) -> Iterator[Finding]:
    units, network = reach.mover.profile.notation, reach.possible
    if reach.start is None:
        loops, patch = network.loops, network.survey.patches.of_span
        entered = loops[network.ends[1]][loops[network.ends[0]] != loops[network.ends[1]]]
        largest = np.bincount(loops, network.survey.patches.areas_m2).argmax()
        among, why = (
            np.append(~np.isin(loops, [*entered, largest]), False)[patch],
            "cannot be reached from anywhere else",
        )
    else:
        among, why = reach.tiers == 3, "cannot be reached"
    for span, area_m2 in areas(reach, among):
        yield Finding("unreachable", reach.spans.points[span], f"{area_text(units, area_m2)} {why}", area_m2)


def _one_way(reach: Reach) -> Iterator[Finding]:
    units, loop_of, areas_m2 = reach.mover.profile.notation, _loop_of(reach), _loop_areas_m2(reach)
    patch, loops = reach.possible.survey.patches.of_span, reach.possible.loops
    best: dict[int, Finding] = {}
    for link in reach.sure.links:
        here, there = loop_of[link.source], loop_of[link.target]
        is_used = reach.start is None or reach.tiers[link.source] <= 1
        if here != there and is_used and link.rise_m < 0 and areas_m2[here] >= smallest_area_m2(reach):
            way = "no sure way" if loops[patch[link.source]] == loops[patch[link.target]] else "no way"
            text = f"{move_text(units, reach.leg_of(link))} into {area_text(units, areas_m2[there])}, with {way} back"
            # The largest area lost, by the shortest drop.
            finding = Finding("one_way", reach.spans.points[link.target], text, areas_m2[here] - link.gap_m)
            best[there] = max(best.get(there, finding), finding, key=lambda each: each.weight)
    yield from (finding for loop, finding in best.items() if areas_m2[loop] >= smallest_area_m2(reach) / 4)


def _doubt(reach: Reach, move: Leg, area_m2: float) -> Finding:
    units, mover = reach.mover.profile.notation, reach.mover
    is_size = move.kind == "walk" or mover.judge(Obstacle("gap", move.gap_m, move.rise_m)).tier == "uncertain"
    why = "which only some engines can make" if is_size else "which is too cramped to be sure of"
    kind = "walk" if move.kind == "walk" else "ledge" if move.rise_m > mover.band("ledge").sure else "jump"
    text = f"{area_text(units, area_m2)} lie past {move_text(units, move)}, {why}"
    return Finding(f"uncertain_{kind}", move.start, text, area_m2)


def _uncertain_routes(reach: Reach) -> Iterator[Finding]:
    """Each uncertain area counts against the first doubtful move on the way there."""
    behind: dict[tuple[float, ...], tuple[Leg, float]] = {}
    for span, area_m2 in areas(reach, reach.tiers == 2):
        move = reach.doubts(span)[0]
        key = (*move.start.tolist(), *move.end.tolist())
        behind[key] = move, area_m2 + behind.get(key, (move, 0))[1]
    return (_doubt(reach, *each) for each in behind.values())


def _uncertain_links(reach: Reach) -> Iterator[Finding]:
    """With no start: the easiest move onto each floor, among those whose size is in the uncertain band."""
    loop_of, areas_m2 = _loop_of(reach), _loop_areas_m2(reach)
    best: dict[int, Leg] = {}
    for link in sorted(reach.doubtful_links, key=lambda each: each.gap_m + 3 * max(0, each.rise_m)):
        here, there = loop_of[link.source], loop_of[link.target]
        is_large = min(areas_m2[here], areas_m2[there]) >= smallest_area_m2(reach)
        if is_large and reach.mover.judge(Obstacle("gap", link.gap_m, link.rise_m)).tier == "uncertain":
            best.setdefault(there, reach.leg_of(link))
    return (_doubt(reach, move, areas_m2[loop]) for loop, move in best.items())


def _passages(reach: Reach) -> Iterator[Finding]:
    """Roomy floors grow into the cramped floor round them. Where two of them meet, there is a passage."""
    spans, mover, floors, patches = reach.spans, reach.mover, reach.sure.survey.floors, reach.sure.survey.patches
    rooms = np.where(patches.is_easy, patches.region_of_span, -1)
    areas_m2 = np.bincount(patches.regions, patches.areas_m2)
    rooms[np.append(areas_m2 < smallest_area_m2(reach), True)[rooms]] = -1
    rooms = spread(rooms, floors, floors.is_floor, LONGEST_PASSAGE_CELLS)
    a, b, _ = pairs_of(floors, rooms >= 0)
    a, b = a[rooms[a] != rooms[b]], b[rooms[a] != rooms[b]]
    pair = np.minimum(rooms[a], rooms[b]) * len(areas_m2) + np.maximum(rooms[a], rooms[b])
    headroom_m, clearance_m = (
        np.minimum(spans.headroom[a], spans.headroom[b]),
        np.minimum(floors.clearance_m[a], floors.clearance_m[b]),
    )
    ease = np.minimum(headroom_m / floors.limits.headroom_m, clearance_m / floors.limits.clearance_m)
    is_visited = np.bincount(patches.regions, np.isfinite(reach.searches[1].distances_m)) > 0
    for i in least_of(pair, -np.minimum(ease, 9)).tolist():
        if reach.start is not None and not (is_visited[rooms[a[i]]] or is_visited[rooms[b[i]]]):
            continue
        low, narrow = (
            Obstacle("ceiling", min(float(headroom_m[i]), 1e3)),
            Obstacle("door", min(2 * float(clearance_m[i]) + spans.cell_m / 2, 1e3)),
        )
        for kind, word, obstacle in (("low", "high", low), ("narrow", "wide", narrow)):
            if (tier := mover.judge(obstacle).tier) != "comfortable":
                size, weight = (
                    mover.profile.notation.show(round(obstacle.size, 2)),
                    min(areas_m2[rooms[a[i]]], areas_m2[rooms[b[i]]]),
                )
                yield Finding(kind, spans.points[a[i]], f"a passage about {size} {word} is {tier}", float(weight))
                break


def findings_of(reach: Reach) -> list[Finding]:
    if not len(reach.sure.survey.patches):
        return []
    uncertain = _uncertain_links if reach.start is None else _uncertain_routes
    found = [finding for find in (_one_way, uncertain, _passages, _unreachable) for finding in find(reach)]
    return merged(found, SAME_PLACE * reach.mover.profile.height)
