"""What an audit found. Whatever the terminal, the pictures and `play` need is an attribute or a method of `Audit`.

Points are (3,) arrays in metres with +Y up, and `axes` puts them in the file's own terms. For plain values that hold on
to none of the audit's arrays, see `report.plain_report`.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from gymgen.character.profile.schema import Profile
from gymgen.core.errors import Caution
from gymgen.core.units import Units
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.entrances import entrances_of
from gymgen.proof.audit.routes.findings.barriers import Barriers
from gymgen.proof.audit.routes.findings.finding import FINDING_KINDS, Finding, Reason, ShownMove
from gymgen.proof.audit.routes.findings.inspection import Inspection
from gymgen.proof.audit.routes.findings.reasons import reason_for
from gymgen.proof.audit.routes.findings.table import findings_of
from gymgen.proof.audit.routes.floor_map import FloorMap
from gymgen.proof.audit.routes.goals import Goal
from gymgen.proof.audit.routes.legs import RouteLine
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.surface.columns import VOID
from gymgen.proof.audit.vectors import xz_of
from gymgen.proof.audit.walking.patches import NOWHERE
from gymgen.world.geometry.mesh import Floats
from gymgen.world.landmarks import Landmarks, Pickup
from gymgen.world.scene import Axes, Role

LISTED_OF_A_KIND = 5  # Findings that the terminal prints and `map.png` marks. With more, the worst scroll out of sight.
# A made-up start is on a region with at least this share of the largest one's area. Too high, and it is on the roof.
LARGE_FLOOR_SHARE = 0.5
# Of the area of those regions, this share is lower than the start. At 0 it is in a pit or a sea, and at 1 on the roof.
LOWER_FLOOR_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class Audit:
    profile: Profile  # With all its abilities.
    axes: Axes
    played: Floats  # (n, 3, 3): the solid triangles that are in play.
    changes: list[Finding]  # Against an older profile, if one was given.
    roles: dict[Role, list[str]]  # The names of the nodes that were taken as each.
    warnings: list[str | Caution]
    times_s: Mapping[Goal, Sequence[float | None]]  # From each of `start_names`, or None where there is no route.
    files: Sequence[Path]  # All that the level was read from.
    unmatched: Sequence[str]  # The user's patterns that name nothing in it.
    _inspection: Inspection

    @property
    def _reach(self) -> Reach:
        return self._inspection.reach

    @property
    def character_name(self) -> str:
        return self.profile.name

    @property
    def units(self) -> Units:
        """The units in which the profile's author writes sizes."""
        return self.profile.notation

    @property
    def landmarks(self) -> Landmarks:
        return self._inspection.scene.landmarks

    @property
    def pickups(self) -> Sequence[Pickup]:
        """Those that give an ability of the character's."""
        return self._inspection.progression.pickups if self._inspection.progression else ()

    @property
    def start_names(self) -> list[str]:
        return [start.name for start in self.landmarks.starts]

    @property
    def goals(self) -> list[Goal]:
        return self._inspection.goals

    @property
    def forbidden(self) -> list[Goal]:
        return self._inspection.forbidden

    @property
    def breaches(self) -> list[Goal]:
        """The forbidden places that are not impossible."""
        return [place for place in self.forbidden if place.grade is not Grade.IMPOSSIBLE]

    @property
    def drawn_routes(self) -> list[Goal]:
        """The goals and then the forbidden places, as the pictures number them."""
        return [*self.goals, *self.forbidden]

    @cached_property
    def route_lines(self) -> list[tuple[RouteLine, list[int]]]:
        """Each line of those routes once, with the numbers of all the routes that take it."""
        lines: dict[bytes, tuple[RouteLine, list[int]]] = {}
        for number, goal in enumerate(self.drawn_routes):
            for line in goal.lines:
                lines.setdefault(line.points.tobytes(), (line, []))[1].append(number)
        return list(lines.values())

    def has_failed(self, fail_on: Collection[str] = ()) -> bool:
        """Returns whether a goal is not sure or a forbidden place is open, or there is a change or such a finding."""
        has_finding = any(finding.kind in fail_on for finding in self.findings) if fail_on else False
        return has_finding or bool(self.changes or self.breaches) or not all(goal.is_sure for goal in self.goals)

    @cached_property
    def _barriers(self) -> Barriers:
        return Barriers(self._inspection)

    @cached_property
    def _reasons(self) -> dict[Goal, Reason]:
        return {goal: reason_for(self._barriers, goal) for goal in self.drawn_routes}

    def reason_for(self, goal: Goal) -> str:
        """Returns why a goal or a forbidden place is uncertain or impossible, or "" if it is sure."""
        return self._reasons[goal].text

    def move_for(self, goal: Goal) -> ShownMove | None:
        """Returns the move that keeps a place from being sure, or else the hardest on its route, if there is one."""
        return self._reasons[goal].move or (ShownMove.of(goal.hardest) if goal.hardest else None)

    def least_corner_of(self, mesh: str) -> Floats:
        """Returns the least corner of the box round the first mesh of a name."""
        scene = self._inspection.scene
        return np.asarray(scene.faces.bounds.low[scene.mesh_of == scene.meshes.index(mesh)].min(axis=0))

    def extents(self) -> dict[str, Floats]:
        """Returns two points for each name: the corners of the box round a mesh or a place, or a connector's ends."""
        places = (*self.landmarks.starts, *(pickup.place for pickup in self.pickups))
        ends = {each.name: np.array([each.start_m, each.end_m]) for each in self.landmarks.connectors}
        return {place.name: place.box_m for place in places} | ends | self._inspection.scene.boxes_by_name()

    def names_used_by(self, goal: Goal) -> list[str]:
        """Returns the names of a route's start, its pickups, its connectors and the meshes that it stands on."""
        pickups = (leg.landmark.name for leg in goal.legs[:-1])
        connectors = (each.about for each in goal.route if each.is_connector and not each.zone)
        by_patch = (self._inspection.of(leg.reach).names_by_patch[patch] for leg in goal.legs for patch in leg.patches)
        floors = (name for names in by_patch for name in names)
        return list(dict.fromkeys([*self.start_names[:1], *pickups, *connectors, *floors]))

    @property
    def has_start(self) -> bool:
        return self._reach.has_start

    @property
    def start_cell_middle(self) -> Floats:
        """The middle of the cell that the body lands on from the start, where the lines of routes begin."""
        progression = self._inspection.progression
        return self._reach.columns.point(progression.start if progression else VOID)

    @property
    def start(self) -> Floats:
        """Where the body lands: right under the start, unless it had to move aside to fit."""
        given = self._inspection.scene.start
        landed = self.start_cell_middle
        if given is not None and math.dist(xz_of(given), xz_of(landed)) < self._reach.survey.cell_m:
            return np.array([given[0], landed[1], given[2]])
        return landed

    @cached_property
    def findings(self) -> list[Finding]:
        """The changes, and then the other findings by rank."""
        return [*self.changes, *findings_of(self._inspection)]

    @cached_property
    def shown(self) -> list[Finding]:
        """The findings for people. A drop into a trap is left out, since the trap's own finding says more."""
        component = self._reach.possible_components[self._reach.patches.covering]
        trapped = {component[each.span] for each in self.findings if each.kind == "trap" and each.span != VOID}
        return [each for each in self.findings if not (each.kind == "one_way" and component[each.span] in trapped)]

    @cached_property
    def listed(self) -> list[Finding]:
        """The first few findings of each kind. The terminal and every picture number them in this order, from 1."""
        listed = []
        for kind in FINDING_KINDS:
            of_kind = [finding for finding in self.shown if finding.kind == kind]
            listed += of_kind[:LISTED_OF_A_KIND]
        return listed

    @cached_property
    def crossings(self) -> list[Crossing]:
        """The sure crossings and then the uncertain ones, but for those inside solids."""
        reach = self._reach
        every = [*reach.sure_crossings, *reach.uncertain_crossings]
        return [crossing for crossing in every if reach.is_real_floor[reach.patch_at(crossing.source)]]

    @cached_property
    def entrances(self) -> list[Crossing]:
        """The easiest crossing onto each floor."""
        return entrances_of(self._inspection, self.crossings)

    @cached_property
    def floor_map(self) -> FloorMap:
        return FloorMap.of(self._inspection)

    @cached_property
    def floor_m2(self) -> dict[Grade, float]:
        """The area of floor that has each grade. Roofs and the tops of walls count only if there is a way up."""
        reach = self._reach
        is_of_the_level = reach.is_real_floor & ~(self._inspection.is_roof & ~reach.has_route)
        cells = np.bincount(reach.grades, np.where(is_of_the_level, reach.patches.cells, 0), len(Grade))
        return {grade: float(cells[grade]) * reach.survey.cell_m**2 for grade in Grade}

    def crossing_text(self, crossing: Crossing) -> str:
        return self._inspection.crossing_text(crossing)

    def take_off(self, crossing: Crossing) -> Floats:
        """Returns where a crossing leaves its floor, which is after its run-up."""
        return self._reach.columns.point(crossing.source)

    def standing_place(self, point: Floats) -> Floats:
        """Returns where a body lands that is put at a point, or the point itself if there is no floor for it."""
        span = self._reach.survey.landing(point)
        return point if span == VOID else self._reach.columns.point(span)

    def middle_of_largest_floor(self) -> Floats | None:
        """Returns somewhere to start, or None if the body stands nowhere. Of several large floors, it is a low one."""
        reach = self._reach
        patches = reach.patches
        spans = np.flatnonzero(patches.of_span != NOWHERE)
        spans = spans[reach.survey.stands(spans)]
        if not len(spans):
            return None
        region_cells = patches.region_cells[patches.of_span[spans]]
        spans = spans[region_cells >= LARGE_FLOOR_SHARE * region_cells.max()]

        regions = patches.regions[patches.of_span[spans]]
        by_height = np.argsort(reach.columns.top_y[spans])
        low_region = regions[by_height[int(LOWER_FLOOR_SHARE * len(spans))]]
        points = reach.columns.points(spans[regions == low_region])
        return np.asarray(points[np.linalg.norm(points - points.mean(axis=0), axis=1).argmin()])
