"""The order in which abilities are won, and the easiest way to a landmark by way of the pickups that it needs.

A *chapter* is the part of a game from the start, or from a pickup, until the next pickup. The character of each has its
own survey and graph. The chapters are found as in Dijkstra's search, easiest first. Most levels have no pickups, and so
have one chapter.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gymgen.character.profile.abilities import abilities_of
from gymgen.character.profile.fields import key_of
from gymgen.character.profile.schema import Profile
from gymgen.proof.audit.grades import Grade, Grades
from gymgen.proof.audit.routes.goals import Goal, goal_of
from gymgen.proof.audit.routes.legs import Leg
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.scene import Scene
from gymgen.proof.audit.surface.columns import VOID
from gymgen.proof.audit.walking.patches import NOWHERE
from gymgen.world.landmarks import Landmark, Pickup

# With more abilities than this still to win, a pickup that costs nothing is taken at once, and other orders are not
# tried. Each order takes an audit of its own, so a higher number is slow. A lower one makes times too long.
MOST_IN_ANY_ORDER = 3

Abilities = frozenset[str]


def usable_pickups(pickups: Sequence[Pickup], profile: Profile) -> list[Pickup]:
    """Returns the pickups whose abilities a profile has, with each ability spelled as the profile spells it."""
    spellings = {key_of(name): name for name in abilities_of(profile)}
    usable = (pickup for pickup in pickups if key_of(pickup.ability) in spellings)
    return [pickup._replace(ability=spellings[key_of(pickup.ability)]) for pickup in usable]


@dataclass(frozen=True, eq=False)
class Chapter:
    reach: Reach
    lacking: Abilities  # Those that are still to be won.
    grade: Grade = Grade.COMFORTABLE  # Of the way to where it begins.
    legs: Sequence[Leg] = ()  # That way.

    def goal(self, scene: Scene, landmark: Landmark) -> Goal:
        """Returns the way to a landmark from the level's start, if it is reached in this chapter."""
        goal = goal_of(self.reach, scene, landmark)
        if not goal.legs:
            return goal
        return replace(goal, grade=max(goal.grade, self.grade), legs=[*self.legs, *goal.legs])

    def costs_nothing(self, won: Goal) -> bool:
        """Returns whether a pickup is no harder than the way here, and the player can come back from it in comfort."""
        component = self.reach.graph.strong_components(Grade.COMFORTABLE)
        comes_back = component[self.reach.patch_at(won.span)] == component[self.reach.patch_at(self.reach.start)]
        return won.grade == self.grade and bool(comes_back)


def _ways_on(won: Goal, reach: Reach) -> Iterator[tuple[int, Grade]]:
    """Yields each span that play may go on from once a pickup is won, with the grade of getting there.

    After a touch in mid-air, the body surely comes down under the pickup. It may also get back to its take-off.
    """
    touch = won.legs[-1].touch
    if not touch or touch.gap_m <= reach.body.radius_m:
        yield won.span, won.grade
        return
    landing = reach.survey.landing(touch.end)
    fall_m = max(touch.start[1], touch.end[1]) - reach.columns.top_y[landing]
    if landing != VOID and fall_m <= reach.body.possible_fall_m:
        yield landing, won.grade if fall_m <= reach.body.sure_fall_m else Grade.UNCERTAIN
    if touch.start[1] - won.landmark.high_m[1] <= reach.body.ledges.never:
        yield won.span, Grade.UNCERTAIN


def _next_chapters(
    chapter: Chapter, scene: Scene, pickups: Sequence[Pickup], reach_lacking: Callable[[Abilities], Reach]
) -> Iterator[Chapter]:
    """Yields the chapter that begins at each pickup that can be won in this one."""
    wanted = [pickup for pickup in pickups if pickup.ability in chapter.lacking]
    ways = [(pickup.ability, chapter.goal(scene, pickup.place)) for pickup in wanted]
    ways = [(ability, won) for ability, won in ways if won.legs]
    if len(chapter.lacking) > MOST_IN_ANY_ORDER:
        ways = [(ability, won) for ability, won in ways if chapter.costs_nothing(won)][:1] or ways
    for ability, won in ways:
        lacking = chapter.lacking - {ability}
        reach = reach_lacking(lacking)
        for span, grade in _ways_on(won, reach):
            yield Chapter(reach.starting_at(span), lacking, grade, won.legs)


@dataclass(frozen=True, eq=False)
class Progression:
    """All the chapters that can be played from one start."""

    scene: Scene
    pickups: Sequence[Pickup]
    chapters: Sequence[Chapter]  # The first begins at the start.

    @classmethod
    def of(
        cls, scene: Scene, pickups: Sequence[Pickup], start: int, reach_lacking: Callable[[Abilities], Reach]
    ) -> "Progression":
        """`reach_lacking` gives the graph of the character without some abilities. `start` is a span."""
        every_ability = frozenset(pickup.ability for pickup in pickups)
        waiting = [Chapter(reach_lacking(every_ability).starting_at(start), every_ability)]
        # Chapters are the same if they have the same abilities, and each one's start is an easy way from the other's.
        chapters: dict[tuple[Abilities, int], Chapter] = {}
        while waiting:
            chapter = min(waiting, key=lambda each: (each.grade, len(each.legs)))
            waiting.remove(chapter)
            reach = chapter.reach
            key = (chapter.lacking, int(reach.graph.strong_components(chapter.grade)[reach.patch_at(reach.start)]))
            if key not in chapters:
                chapters[key] = chapter
                waiting += _next_chapters(chapter, scene, pickups, reach_lacking)
        return cls(scene, pickups, list(chapters.values()))

    @property
    def start(self) -> int:
        """The span that the level begins on."""
        return self.chapters[0].reach.start

    def goal(self, landmark: Landmark) -> Goal:
        """Returns the easiest way to a landmark, and of those, the one with the fewest abilities and pickups."""
        ways = [chapter.goal(self.scene, landmark) for chapter in self.chapters]
        if len(ways) == 1:
            return ways[0]
        return min(ways, key=lambda way: (way.grade, not way.legs, len(way.needs), len(way.legs)))

    @property
    def never_won(self) -> list[Pickup]:
        """The pickups of the abilities that no chapter has."""
        return [each for each in self.pickups if all(each.ability in chapter.lacking for chapter in self.chapters)]

    @cached_property
    def whole_reach(self) -> Reach:
        """The reach of the chapter with the most abilities, with each floor at the easiest grade of any chapter."""
        last = min(self.chapters, key=lambda chapter: (len(chapter.lacking), chapter.grade)).reach
        if len(self.chapters) == 1:
            return last
        easiest: Grades = np.full(len(last.patches), Grade.IMPOSSIBLE, np.int8)
        for chapter in self.chapters:
            reach = chapter.reach
            spans = np.flatnonzero(reach.has_route[reach.patches.of_span])
            grades = np.maximum(reach.grades[reach.patches.of_span[spans]], np.int8(chapter.grade))
            np.minimum.at(easiest, last.patches.covering[spans], grades)
        easiest[NOWHERE] = Grade.IMPOSSIBLE
        return replace(last, known_grades=easiest)
