"""What a designer should go and look at, merged so that each place is named once, and ranked by the area at stake."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gymgen.core.units import Units
from gymgen.files.meshes.parts import NO_NAME
from gymgen.proof.audit.arrays import Array, Flags, least_of
from gymgen.proof.audit.grades import Grade, is_sure
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.areas import areas, roofs_and_wall_tops, sizes_m2, smallest_area_m2
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.routes.wording import area_text, crossing_text, opening_text
from gymgen.proof.audit.scene import Scene
from gymgen.proof.audit.surface.columns import SIDES
from gymgen.proof.audit.walking.patches import spread
from gymgen.world.geometry.mesh import Floats, Ints

SAME_PLACE = 2.0  # Body heights.
LONGEST_PASSAGE_CELLS = 40
MOST_MESHES = 3


@dataclass(frozen=True)
class Finding:
    kind: str
    at: Floats
    message: str
    weight: float
    meshes: tuple[str, ...] = ()
    is_aside: bool = False  # It is about a roof or the top of a wall, so it ranks below the rest.


def merged(findings: Iterable[Finding], apart_m: float) -> list[Finding]:
    kept: dict[str, list[Finding]] = {}
    ranked = sorted(findings, key=lambda each: (each.is_aside, -each.weight))
    for finding in ranked:
        alike = kept.setdefault(finding.kind, [])
        if all(math.dist(finding.at, each.at) > apart_m for each in alike):
            alike.append(finding)
    is_kept = {id(each) for alike in kept.values() for each in alike}
    return [each for each in ranked if id(each) in is_kept]


@dataclass(frozen=True)
class Finder:
    reach: Reach
    scene: Scene

    @property
    def units(self) -> Units:
        return self.reach.mover.profile.notation

    def meshes(self, *spans: int | Ints) -> tuple[str, ...]:
        """Those that the spans' tops are on, in that order."""
        names = (name for each in spans for name in self.scene.names_at(self.reach.columns.face[each]))
        return tuple(dict.fromkeys(name for name in names if name != NO_NAME))[:MOST_MESHES]

    @cached_property
    def _cut_off(self) -> Flags:
        """By patch. With no start, those that no other floor leads to."""
        reach = self.reach
        if reach.has_start:
            return ~reach.has_route
        loops = reach.possible_loops
        moves = reach.network.moves
        entered = loops[moves.target][loops[moves.source] != loops[moves.target]]
        largest = np.bincount(loops, reach.survey.patches.cells * reach.is_shown).argmax()
        return ~np.isin(loops, [*entered, largest])

    @cached_property
    def is_aside(self) -> Flags:
        """By patch: a roof or the top of a wall, with no sure way up."""
        reach = self.reach
        is_doubtful = reach.has_route & ~is_sure(reach.grades)
        return roofs_and_wall_tops(reach, self.scene, self._cut_off) | roofs_and_wall_tops(
            reach, self.scene, is_doubtful
        )

    @cached_property
    def _loop_sizes_m2(self) -> Floats:
        """By patch: the size of all that it can surely go to and come back from."""
        return sizes_m2(self.reach, self.reach.sure_loops)[self.reach.sure_loops]

    def _patches(self, link: Crossing) -> tuple[int, int]:
        covering = self.reach.survey.patches.covering
        return int(covering[link.source]), int(covering[link.target])

    def unreachable(self) -> Iterator[Finding]:
        reach = self.reach
        why = "cannot be reached" if reach.beyond is Grade.IMPOSSIBLE else "has no route, unless by wall jumps"
        why += "" if reach.has_start else " from anywhere else"
        for area in areas(reach, self._cut_off):
            is_aside = bool(self.is_aside[area.patches[0]])
            text = f"{area_text(self.units, area.size_m2)}{' of roof or wall top' * is_aside} {why}"
            meshes = self.meshes(area.span, reach.survey.patches.middles[area.patches])
            yield Finding("unreachable", reach.columns.point(area.span), text, area.size_m2, meshes, is_aside)

    def _is_worth_a_warning(self, here: int, there: int, exits: set[int]) -> bool:
        """Of a drop between two patches. `exits` are the loops that have a sure way on."""
        reach = self.reach
        sizes = self._loop_sizes_m2
        smallest_m2 = smallest_area_m2(self.reach)
        is_used = is_sure(reach.grades[here]) and reach.is_shown[here] and not self.is_aside[here]
        # With no start, a small perch is as likely to be a prop as a place that the player would miss.
        is_missed = sizes[here] >= smallest_m2 * (1 if reach.has_start else 10)
        is_a_trap = reach.sure_loops[there] not in exits
        return bool(is_used and is_missed and sizes[there] >= smallest_m2 / (4 if is_a_trap else 1))

    def one_way(self) -> Iterator[Finding]:
        reach = self.reach
        sizes = self._loop_sizes_m2
        loops = self.reach.sure_loops
        best = dict[int, Finding]()
        sure = [(link, *self._patches(link)) for link in reach.network.links if link.verdict.passable]
        onward = [(link, here, there) for link, here, there in sure if loops[here] != loops[there]]
        exits = {int(loops[here]) for _, here, _ in onward}
        for link, here, there in onward:
            if link.rise_m >= 0 or link.kind == "link" or not self._is_worth_a_warning(here, there, exits):
                continue
            way = "no sure way" if reach.possible_loops[here] == reach.possible_loops[there] else "no way"
            text = (
                f"{crossing_text(self.reach.mover, link)} into {area_text(self.units, sizes[there])}, with {way} back"
            )
            weight = sizes[here] - link.gap_m  # The largest area lost, by the shortest drop.
            finding = Finding("one_way", link.end, text, weight, self.meshes(link.source, link.target))
            best[loops[there]] = max(best.get(loops[there], finding), finding, key=lambda each: each.weight)
        yield from best.values()

    def _is_in_the_band(self, link: Crossing) -> bool:
        """Whether its sizes alone make it uncertain."""
        mover = self.reach.mover
        return link.kind == "walk" or not mover.judge(link.obstacle).passable

    def _doubt(self, link: Crossing, size_m2: float, *, is_aside: bool) -> Finding:
        is_ledge = link.rise_m > self.reach.mover.band("ledge").sure
        kind = "walk" if link.kind == "walk" else "ledge" if is_ledge else "jump"
        why = "which only some engines can make"
        if not self._is_in_the_band(link):
            why = "whose run-up, landing or headroom is too tight to be sure of"
        what = f"{area_text(self.units, size_m2)}{' of roof or wall top' * is_aside}"
        text = f"{what} lie past {crossing_text(self.reach.mover, link)}, {why}"
        return Finding(f"uncertain_{kind}", link.start, text, size_m2, self.meshes(link.source, link.target), is_aside)

    def uncertain_routes(self) -> Iterator[Finding]:
        """Each uncertain area counts against the first doubtful move on the way there."""
        reach = self.reach
        behind = dict[tuple[int, int], tuple[Crossing, float, bool]]()
        for area in areas(reach, reach.has_route & (reach.grades == Grade.UNCERTAIN)):
            leg = next(leg for leg in reach.legs(reach.moves_to(area.span)) if leg.grade is Grade.UNCERTAIN)
            _, size_m2, is_aside = behind.get((leg.source, leg.target), (leg, 0, True))
            behind[leg.source, leg.target] = leg, size_m2 + area.size_m2, is_aside and self.is_aside[area.patches[0]]
        return (self._doubt(leg, size_m2, is_aside=bool(is_aside)) for leg, size_m2, is_aside in behind.values())

    def uncertain_links(self) -> Iterator[Finding]:
        """With no start: the easiest move onto each floor, among those whose size is in the uncertain band."""
        reach = self.reach
        sizes = self._loop_sizes_m2
        best = dict[int, Finding]()
        for link in sorted(reach.doubtful_links, key=lambda each: each.effort):
            here, there = self._patches(link)
            is_large = min(sizes[here], sizes[there]) >= smallest_area_m2(reach) and reach.is_shown[[here, there]].all()
            loop = int(reach.sure_loops[there])
            if is_large and loop not in best and not self.is_aside[here] and self._is_in_the_band(link):
                best[loop] = self._doubt(link, sizes[there], is_aside=False)
        yield from best.values()

    def ways_round(self) -> Iterator[Finding]:
        best = dict[int, Finding]()
        for link in sorted(self.reach.ways_round, key=lambda each: each.effort):
            _, there = self._patches(link)
            if (size_m2 := self._loop_sizes_m2[there]) >= smallest_area_m2(self.reach) and not self.is_aside[there]:
                text = f"{area_text(self.units, size_m2)} may be reached by steering round a wall in mid-air"
                finding = Finding("way_round", link.start, text, size_m2, self.meshes(link.source, link.target))
                best.setdefault(int(self.reach.sure_loops[there]), finding)
        yield from best.values()

    def _rooms(self) -> Array:
        """By span. Roomy floors grow into the cramped floor round them, widest first, so two meet in a passage."""
        reach = self.reach
        survey = self.reach.survey
        patches = self.reach.survey.patches
        is_room = reach.is_shown & (patches.region_cells * survey.cell_m**2 >= smallest_area_m2(reach))
        rooms: Array = np.where(is_room, patches.regions, 0).astype(np.int32)[patches.of_span]
        rooms[patches.grades != Grade.COMFORTABLE] = 0
        for grade in (Grade.CHALLENGING, Grade.UNCERTAIN, Grade.IMPOSSIBLE):
            waiting = np.flatnonzero((rooms == 0) & is_sure(survey.ground.footing) & (patches.grades <= grade))
            spread(rooms, survey.ground, waiting, cells=LONGEST_PASSAGE_CELLS, step=Grade.CHALLENGING)
        return rooms

    def _passage(self, spans: Ints, weight: float) -> Iterator[Finding]:
        survey = self.reach.survey
        columns = self.reach.columns
        at = columns.point(spans[0])
        radius_m = survey.body.radius_m
        overhead = survey.ground.overhead[spans].max()
        sideways = survey.room.grades[spans].max()
        if overhead >= max(sideways, Grade.CHALLENGING):
            size = self.units.about(columns.headroom_m(spans).min())
            text = f"a passage {size} high is {Grade(overhead).tier}"
            yield Finding("low", at, text, weight, self.meshes(spans[0] + 1, spans[0]))
        elif sideways > Grade.COMFORTABLE:
            width_m = float(survey.room.width_m[spans].min())
            plan = np.concatenate([at[::2] + SIDES * radii * radius_m for radii in (1, 1.5, 2)])
            walls = columns.at(plan, np.full(len(plan), at[1] + survey.body.widest_to_m))
            meshes = self.meshes(walls.span[walls.floor > at[1] + survey.body.steps.sure])
            text = f"{opening_text(survey.body, width_m, Grade(sideways))} is {Grade(sideways).tier}"
            yield Finding("narrow", at, text, weight, meshes)

    def passages(self) -> Iterator[Finding]:
        reach = self.reach
        survey = self.reach.survey
        rooms = self._rooms()
        a, b, step = survey.ground.pairs(rooms != 0)
        is_border = (rooms[a] != rooms[b]) & is_sure(step)
        spans = np.stack([a[is_border], b[is_border]], axis=1)
        first, second = np.sort(rooms[spans], axis=1).T.astype(np.int64)
        width_m = np.minimum(survey.room.width_m[spans].min(axis=1), 99)
        easiest = least_of(
            first * len(survey.patches) + second, 100.0 * survey.patches.grades[spans].max(axis=1) - width_m
        )
        size_m2 = sizes_m2(reach, survey.patches.regions)
        is_visited = np.bincount(survey.patches.regions, is_sure(reach.grades)) > 0
        for i in easiest[is_visited[first[easiest]] | is_visited[second[easiest]]].tolist():
            yield from self._passage(spans[i], float(min(size_m2[first[i]], size_m2[second[i]])))

    def findings(self) -> list[Finding]:
        uncertain = self.uncertain_routes() if self.reach.has_start else self.uncertain_links()
        found = [*self.one_way(), *uncertain, *self.ways_round(), *self.passages(), *self.unreachable()]
        return merged(found, SAME_PLACE * self.reach.mover.profile.height)
