"""Finding the sizes at which a player fails, by playing obstacles of many sizes.

For a gap, the best jump is first found over an edge with nothing past it, where every try says how far it went. That
jump is then played at real gaps, to find the widest that it crosses. A ledge is found in the same way from the highest
jump. So a limit is always a size that was passed, and only the size past it rests on the search being good.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from gymgen.proof.playtest.climbing import Climb, Play
from gymgen.proof.playtest.course import Course, Run
from gymgen.proof.playtest.obstacles import LoneObstacle, Obstacles, Solids
from gymgen.proof.playtest.player import Player
from gymgen.proof.playtest.tactic import Approach, Tactic, TimedPress

FINEST_SHARE = 0.002  # How near a limit is found, as a share of it. Each halving costs one more try.
FINEST_HEIGHTS = 0.002  # The same for a small limit, in body heights.
FINEST_DEG = 0.25
STEEPEST_DEG = 88.0
HIGHEST_LEDGE_HEIGHTS = 10  # A player who climbs this is taken to climb without end.
# The moments at which a button is first tried, in times that a jump takes to its top. The first is before the take-off.
PRESS_MOMENTS = (-0.25, 0.15, 1, 1.7, 2.6, 3.6)
AIR_JUMP_WAITS = (0.8, 0)  # In the same times, after each top. The first gains distance, and the second height.
# Where a wall is put for a running jump, as shares of the way to the jump's top. A round foot gets over the highest
# ledge when it meets it a little before the top, or a little after, depending on the engine.
WALL_SHARES = (1, 0.8, 0.6, 1.15)
AT_THE_WALL_S = 0.25  # How long the player has been against the wall, for a standing jump.
# How long before and after the edge take-offs are first tried, and how far apart. Some games need the body's middle
# over the floor, and others let it jump long after.
EARLIEST_TAKE_OFF_S = 0.2
TAKE_OFFS_APART_S = 0.05


class Ability(NamedTuple):
    """Something that a button does which helps a jump."""

    name: str
    every_s: float  # How it is pressed, as in `TimedPress`.


class Way(NamedTuple):
    """What a player may use."""

    gait: str  # "run" or "sprint".
    air_jump: bool = False
    abilities: tuple[Ability, ...] = ()

    @property
    def needs(self) -> tuple[str, ...]:
        return (*(["air_jump"] if self.air_jump else []), *(each.name for each in self.abilities))


def hardest_passed(
    passes: Callable[[float], bool], *, guess: float, step: float, finest: float, within: tuple[float, float]
) -> float | None:
    """Returns the greatest size that is passed, or None if none is. It looks outward from a guess, and then halves."""
    least, most = within
    passed = failed = min(max(guess, least), most)
    if passes(passed):
        while passed < most and passes(failed := min(passed + step, most)):
            passed = failed
            step *= 2
    else:
        while not passes(passed := max(failed - step, least)):
            if passed == least:
                return None
            failed = passed
            step *= 2
    while failed - passed > finest:
        middle = (passed + failed) / 2
        passed, failed = (middle, failed) if passes(middle) else (passed, middle)
    return passed


def _top_of(run: Run) -> tuple[float, float]:
    """Returns the height of a run's highest place, and its z."""
    _, y, z = max((state.feet for state in run.states), key=lambda feet: feet[1])
    return y, z


def reach_m(run: Run, rise_m: float) -> float:
    """Returns the z at which a flight comes down through a height. If it never gets that high, that is negative."""
    feet = [state.feet for state in run.states]
    last = next((tick for tick in reversed(range(len(feet))) if feet[tick][1] >= rise_m), None)
    if last is None:
        return _top_of(run)[0] - rise_m - abs(feet[0][2])
    (_, y, z), (_, next_y, next_z) = feet[last], feet[min(last + 1, len(feet) - 1)]
    return z + (next_z - z) * (y - rise_m) / (y - next_y) if y > next_y else z


@dataclass(frozen=True)
class LimitFinder:
    """Finds the limits of one character. Several finders may share what they have found, each with its own game."""

    player_among: Callable[[Solids], Player]
    obstacles: Obstacles
    rising_s: float  # How long a jump takes to its top.
    late_s: float  # How long after an edge a jump may still work.
    best_plays: dict[tuple[Way, float], Play] = field(default_factory=dict)  # By way and rise.

    def with_player(self, player_among: Callable[[Solids], Player]) -> "LimitFinder":
        return replace(self, player_among=player_among)

    def course(self, obstacle: LoneObstacle) -> Course:
        return Course(self.player_among(obstacle.solids), obstacle.start, obstacle.goal)

    @property
    def _finest_m(self) -> float:
        return FINEST_HEIGHTS * self.obstacles.height_m

    def _first_play(self, course: Course, way: Way) -> Play:
        """Returns a jump from the edge, with nothing pressed before it is falling from its last top."""
        approach = Approach("sprint" if way.gait == "sprint" else "run", flying_start=False)
        on_the_floor = [tick for tick, state in enumerate(course.walk(approach).states) if state.feet[2] <= 0]
        presses = tuple(TimedPress(each.name, PRESS_MOMENTS[3] * self.rising_s, each.every_s) for each in way.abilities)
        wait_s = AIR_JUMP_WAITS[0] * self.rising_s if way.air_jump else None
        return Play(Tactic(approach, air_jump_after_s=wait_s, presses=presses), max(0, on_the_floor[-1] - 1))

    def _try_other_moments(self, climb: Climb) -> None:
        """Tries each button at moments that are far apart, since a small change may gain nothing at first."""
        tactic = climb.best.tactic
        if tactic.air_jump_after_s is not None:
            waits = [
                replace(tactic, air_jump_after_s=each * self.rising_s, air_jump_rising_s=None)
                for each in AIR_JUMP_WAITS
            ]
            climb.try_tactics(
                [*waits, replace(tactic, air_jump_rising_s=self.rising_s / 4)]
            )  # It may add to the speed.
        for number, press in enumerate(tactic.presses):
            tactic = climb.best.tactic
            before = tactic.presses[:number]
            after = tactic.presses[number + 1 :]
            moved = (press._replace(after_s=moment * self.rising_s) for moment in PRESS_MOMENTS)
            climb.try_tactics([replace(tactic, presses=(*before, each, *after)) for each in moved])

    def _climbed(self, way: Way, rise_m: float, *, is_thorough: bool) -> Play:
        is_for_height = math.isinf(rise_m)
        course = self.course(
            self.obstacles.edge(0 if is_for_height else min(0, rise_m) + self.obstacles.height_m * 0.9)
        )
        first = self._first_play(course, way)
        if is_for_height:
            climb = Climb(course, lambda run: _top_of(run)[0], first)
        else:
            level_play = self.best_play(way, 0) if rise_m else None
            climb = Climb(course, lambda run: reach_m(run, rise_m), level_play or first)
        tick_s = course.player.tick_s
        apart = 1 if is_thorough else max(1, round(TAKE_OFFS_APART_S / tick_s))
        early, late = (round(each / tick_s) for each in (EARLIEST_TAKE_OFF_S, self.late_s + EARLIEST_TAKE_OFF_S / 2))
        is_first_search = rise_m == 0
        for _ in range(2 if is_thorough else 1):
            if is_first_search:
                climb.try_take_offs(range(first.take_off - early, first.take_off + late + 1, max(apart, late // 8)))
            climb.try_take_offs([first.take_off, first.take_off - early // 2])
            self._try_other_moments(climb)
            climb.adjust_timings()
        if is_first_search:
            climb.take_off_between_ticks()
        return climb.best

    def best_play(self, way: Way, rise_m: float, *, is_thorough: bool = False) -> Play:
        """Returns the jump that goes farthest to a landing at that rise. At an infinite rise, it goes highest."""
        if is_thorough or (way, rise_m) not in self.best_plays:
            self.best_plays[way, rise_m] = self._climbed(way, rise_m, is_thorough=is_thorough)
        return self.best_plays[way, rise_m]

    def flight(self, play: Play, *, down_to_y: float = 0) -> Run:
        return self.course(self.obstacles.edge(down_to_y + self.obstacles.height_m * 0.9)).played(*play)

    def gap_m(self, plays: Sequence[Play], rise_m: float) -> float | None:
        """Returns the widest gap that the best of some plays crosses, or None if it crosses none at that rise."""
        flights = {play: self.flight(play, down_to_y=min(0, rise_m)) for play in dict.fromkeys(plays)}
        play = max(flights, key=lambda each: reach_m(flights[each], rise_m))
        top_y, top_z = _top_of(flights[play])
        radius_m = self.obstacles.radius_m
        middle_m = reach_m(flights[play], rise_m) if top_y >= rise_m else top_z
        return hardest_passed(
            lambda width_m: self.course(self.obstacles.gap(width_m, rise_m=rise_m)).played(*play).reached,
            guess=middle_m + radius_m * 0.6,
            step=radius_m / 4,
            finest=max(self._finest_m, FINEST_SHARE * middle_m),
            within=(max(self._finest_m, middle_m - 4 * radius_m), math.inf),
        )

    def ledge_m(self, way: Way, *, is_thorough: bool = False) -> float:
        """Returns the highest ledge that is climbed, which is infinite if there seems to be no end."""
        play = self.best_play(way, math.inf, is_thorough=is_thorough)
        flight = self.flight(play)
        top_y, top_z = _top_of(flight)
        take_off = flight.states[min(play.take_off, len(flight.states) - 1)]
        _, _, take_off_z = take_off.feet
        shares = [each / 10 for each in range(2, 14)] if is_thorough else WALL_SHARES
        against_z = max(take_off_z - AT_THE_WALL_S * take_off.vz, -self.obstacles.run_up_m / 2)
        walls_z = [
            against_z,
            *(take_off_z + share * (top_z - take_off_z) + self.obstacles.radius_m for share in shares),
        ]

        def passes(height_m: float) -> bool:
            for wall_z in walls_z:
                if self.course(self.obstacles.ledge(height_m, at_z=wall_z)).played(*play).reached:
                    walls_z.insert(0, walls_z.pop(walls_z.index(wall_z)))  # It is the likeliest to win again.
                    return True
            return False

        most_m = HIGHEST_LEDGE_HEIGHTS * self.obstacles.height_m + top_y
        finest_m = max(self._finest_m, FINEST_SHARE * top_y)
        step_m = self.obstacles.radius_m / 4
        found_m = hardest_passed(
            passes, guess=top_y + step_m / 2, step=step_m, finest=finest_m, within=(finest_m, most_m)
        )
        return math.inf if found_m == most_m else found_m or 0

    def _walks(self, obstacle: LoneObstacle, approach: Approach) -> bool:
        return self.course(obstacle).walk(approach).reached

    def step_m(self, approach: Approach) -> float:
        height_m = self.obstacles.height_m
        found_m = hardest_passed(
            lambda size_m: self._walks(self.obstacles.ledge(size_m), approach),
            guess=height_m / 16,
            step=height_m / 32,
            finest=self._finest_m,
            within=(self._finest_m, 2 * height_m),
        )
        return found_m or 0

    def slope_deg(self, approach: Approach, *, rise_m: float) -> float:
        found_deg = hardest_passed(
            lambda degrees: self._walks(self.obstacles.slope(degrees, rise_m=rise_m), approach),
            guess=44.9,
            step=1,
            finest=FINEST_DEG,
            within=(5, STEEPEST_DEG),
        )
        return found_deg or 0

    def _least_opening_m(
        self, obstacle_of: Callable[[float], LoneObstacle], approach: Approach, guess_m: float
    ) -> float:
        """Returns the smallest opening that is walked through, which is infinite if none is."""
        negated_m = hardest_passed(
            lambda size: self._walks(obstacle_of(-size), approach),
            guess=-1.01 * guess_m,
            step=guess_m / 50,
            finest=self._finest_m,
            within=(-2 * guess_m - self.obstacles.height_m, -self._finest_m),
        )
        return math.inf if negated_m is None else -negated_m

    def door_m(self, approach: Approach) -> float:
        return self._least_opening_m(self.obstacles.door, approach, 2 * self.obstacles.radius_m)

    def ceiling_m(self, approach: Approach) -> float:
        return self._least_opening_m(self.obstacles.ceiling, approach, self.obstacles.height_m)
