"""What an audit found."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gymgen.character.profile.schema import Profile
from gymgen.core.errors import Caution
from gymgen.core.units import Units
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.findings import Finder, Finding
from gymgen.proof.audit.routes.goals import Goal
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.routes.route_lines import Stretch, route_of
from gymgen.proof.audit.routes.wording import TITLES, crossing_text
from gymgen.proof.audit.surface.columns import VOID
from gymgen.proof.audit.walking.patches import NOWHERE
from gymgen.world.geometry.mesh import Floats
from gymgen.world.scene import Axes, Role

LISTED_OF_A_KIND = 5
LARGE_FLOOR = 0.5  # Of the largest.
LOW_FLOOR = 0.3  # The share of all large floors that is lower.


@dataclass(frozen=True)
class Audit:
    axes: Axes
    played: Floats  # The triangles that are in play.
    finder: Finder
    goals: list[Goal]
    changes: list[Finding]
    roles: dict[Role, list[str]]
    warnings: list[str | Caution]

    @property
    def reach(self) -> Reach:
        return self.finder.reach

    @property
    def profile(self) -> Profile:
        return self.reach.mover.profile

    @property
    def character_name(self) -> str:
        return self.profile.name

    @property
    def units(self) -> Units:
        """The units in which the profile's author writes sizes."""
        return self.profile.notation

    @property
    def has_start(self) -> bool:
        return self.reach.has_start

    def route_lines(self, goal: Goal) -> list[Stretch]:
        """Returns the route to a goal as lines to draw or to follow. There are none if it has no route."""
        return route_of(self.reach, goal)

    def crossing_text(self, crossing: Crossing) -> str:
        """Returns a crossing in words, such as "a 3 m gap to 1 m higher (dash)"."""
        return crossing_text(self.reach.mover, crossing)

    def standing_place(self, point: Floats) -> Floats:
        """Returns where a body lands that is put at a point, or the point itself if there is no floor for it."""
        span = self.reach.survey.landing(point)
        return point if span == VOID else self.reach.columns.point(span)

    @property
    def start(self) -> Floats:
        """Where the body lands: right under the start, unless it had to move to fit."""
        given = self.finder.scene.start
        landed = self.reach.columns.point(self.reach.start)
        is_under = given is not None and math.dist(given[::2], landed[::2]) < self.reach.survey.cell_m
        return np.array([given[0], landed[1], given[2]]) if is_under and given is not None else landed

    @cached_property
    def findings(self) -> list[Finding]:
        """The changes first, and then by rank."""
        return [*self.changes, *self.finder.findings()]

    @cached_property
    def listed(self) -> list[Finding]:
        """The first few of each kind, which the terminal prints. Their numbers are the same in every picture."""
        by_kind = ([each for each in self.findings if each.kind == kind] for kind in TITLES)
        return [each for alike in by_kind for each in alike[:LISTED_OF_A_KIND]]

    @cached_property
    def crossings(self) -> list[Crossing]:
        """Less those inside solids."""
        reach = self.reach
        every = [*(link for link in reach.network.links if link.verdict.passable), *reach.doubtful_links]
        return [link for link in every if reach.is_shown[reach.survey.patches.covering[link.source]]]

    @cached_property
    def floor_m2(self) -> dict[Grade, float]:
        reach = self.reach
        cells = np.bincount(reach.grades, reach.survey.patches.cells * reach.is_shown, len(Grade))
        return {grade: float(cells[grade]) * reach.survey.cell_m**2 for grade in Grade}

    def middle_of_largest_floor(self) -> Floats | None:
        """Somewhere to start, in a level that says nowhere. Of several large floors, it is on a low one."""
        survey = self.reach.survey
        patches = self.reach.survey.patches
        spans = np.flatnonzero(patches.of_span != NOWHERE)
        if not len(spans := spans[survey.stands(spans)]):
            return None
        cells = patches.region_cells[patches.of_span[spans]]
        spans = spans[cells >= LARGE_FLOOR * cells.max()]
        regions = patches.regions[patches.of_span[spans]]
        by_height = np.argsort(self.reach.columns.top[spans])
        points = self.reach.columns.points(spans[regions == regions[by_height[int(LOW_FLOOR * len(spans))]]])
        return np.asarray(points[np.linalg.norm(points - points.mean(axis=0), axis=1).argmin()])

    @property
    def has_failed(self) -> bool:
        return bool(self.changes) or not all(goal.is_sure for goal in self.goals)
