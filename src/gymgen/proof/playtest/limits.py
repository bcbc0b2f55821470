"""Finding the sizes at which a player fails, by playing obstacles of many sizes.

For a gap, the best jump is first found over an edge with nothing past it, where every try says how far it went. That
jump is then played at real gaps, to find the widest that it crosses. A ledge is found in the same way from the highest
jump. So a limit is always a size that was passed, and only the size past it rests on the search being good.
"""

import math
from collections.abc import Callable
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
# The moments at which a button is first tried: before the take-off, and then as shares of the time in the air.
BEFORE_TAKE_OFF_S = 0.08
PRESS_SHARES = (0.05, 0.5, 0.8)
AIR_JUMP_WAITS = (0.8, 0)  # After each top, in times that a jump takes to its top. They gain distance, and height.
# A landing may be higher than the feet ever get, since a round foot rides over its edge. The jump for it is then the
# one that goes farthest at this share of the greatest height.
NEAR_THE_TOP = 0.97
# Where a wall is put for a running jump, as shares of the way to the jump's top. A round foot gets over the highest
# ledge when it meets it a little before the top, or a little after, depending on the engine.
WALL_SHARES = (1, 0.8, 0.6, 1.15)
AT_THE_WALL_S = 0.25  # How long the player has been against the wall, for a standing jump.
IMPACTS_APART_S = 1 / 30  # Between the tries of a jump just after running into a wall.
CLIMBED_RATIO = 1.25  # A ledge this many times the highest that is jumped has been climbed in some other way.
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

    @property
    def at_each_gait(self) -> list["Way"]:
        """Itself, and the same at a run if it has an ability, since a game may make that stronger from a run."""
        return [self, self._replace(gait="run")] if self.abilities and self.gait != "run" else [self]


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
    _, y, z = feet[last]
    _, next_y, next_z = feet[min(last + 1, len(feet) - 1)]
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

    def _edge(self, down_to_y: float) -> Course:
        """A course ends a flight a body's height under its goal, so that is put nearly so much higher."""
        return self.course(self.obstacles.edge(down_to_y + 0.9 * self.obstacles.height_m))

    def _jump_from_the_edge(self, course: Course, way: Way) -> Play:
        approach = Approach("sprint" if way.gait == "sprint" else "run")
        on_the_floor = [tick for tick, state in enumerate(course.walk(approach).states) if state.feet[2] <= 0]
        wait_s = AIR_JUMP_WAITS[0] * self.rising_s if way.air_jump else None
        return Play(Tactic(approach, air_jump_after_s=wait_s), max(0, on_the_floor[-1] - 1))

    def _try_take_offs(self, climb: Climb, edge: int, tick_s: float, *, is_thorough: bool) -> None:
        """Tries take-offs close together near the edge, and farther apart through a long coyote time."""
        near = round(EARLIEST_TAKE_OFF_S / tick_s)
        apart = 1 if is_thorough else max(1, round(TAKE_OFFS_APART_S / tick_s))
        climb.try_take_offs(range(edge - near, edge + near + 1, apart))
        climb.try_take_offs(range(edge + near, edge + round(self.late_s / tick_s) + 1, 3 * apart))

    def _try_air_jumps(self, climb: Climb) -> None:
        tactic = replace(climb.best.tactic, air_jump_rising_s=None)
        climb.try_tactics([replace(tactic, air_jump_after_s=each * self.rising_s) for each in AIR_JUMP_WAITS])
        climb.try_tactics([replace(tactic, air_jump_rising_s=self.rising_s / 4)])  # It may add to the upward speed.

    def _try_ability(self, climb: Climb, ability: Ability, aim_m: float, tick_s: float) -> None:
        """Tries a button at moments all through the flight, since a small change of moment may gain nothing."""
        flight_s = (len(climb.run.states) - climb.best.take_off) * tick_s
        heights_m = [state.feet[1] for state in climb.run.states[climb.best.take_off :]]
        last_chance = max(tick for tick, y in enumerate(heights_m) if y >= min(aim_m, max(heights_m))) - 1
        moments_s = [
            -BEFORE_TAKE_OFF_S,
            self.rising_s,
            last_chance * tick_s,
            *(share * flight_s for share in PRESS_SHARES),
        ]
        tactic = climb.best.tactic
        others = tuple(press for press in tactic.presses if press.ability != ability.name)
        presses = (TimedPress(ability.name, moment_s, ability.every_s) for moment_s in moments_s)
        climb.try_tactics([replace(tactic, presses=(*others, press)) for press in presses])

    def _climbed(self, way: Way, rise_m: float, *, is_thorough: bool) -> Play:
        """Each search begins from the best of a simpler one: with no buttons but jump, or else on the level."""
        is_for_height = math.isinf(rise_m)
        course = self._edge(0 if is_for_height else min(0, rise_m))
        tick_s = course.player.tick_s
        from_the_edge = self._jump_from_the_edge(course, way)
        aim_m = min(rise_m, NEAR_THE_TOP * self._top_m(way)) if 0 < rise_m < math.inf else rise_m

        def score(run: Run) -> float:
            if not way.air_jump and course.starts_with_an_air_jump(run):
                return -math.inf
            return _top_of(run)[0] if is_for_height else reach_m(run, aim_m)

        climb = Climb(
            course, score, self.best_play(way._replace(abilities=()), rise_m) if way.abilities else from_the_edge
        )
        if rise_m and not is_for_height:
            climb.try_each([self.best_play(way, 0), *([self.best_play(way, math.inf)] if rise_m > 0 else [])])
        for _ in range(2 if is_thorough else 1):
            if is_thorough or not (rise_m or way.abilities):
                self._try_take_offs(climb, from_the_edge.take_off, tick_s, is_thorough=is_thorough)
            if way.air_jump and (is_thorough or not way.abilities):
                self._try_air_jumps(climb)
            for ability in way.abilities:
                self._try_ability(climb, ability, aim_m, tick_s)
            climb.adjust_timings()
        if not rise_m:
            climb.take_off_between_ticks()
        return climb.best

    def best_play(self, way: Way, rise_m: float, *, is_thorough: bool = False) -> Play:
        """Returns the jump that goes farthest to a landing at that rise. At an infinite rise, it goes highest."""
        if is_thorough or (way, rise_m) not in self.best_plays:
            self.best_plays[way, rise_m] = self._climbed(way, rise_m, is_thorough=is_thorough)
        return self.best_plays[way, rise_m]

    def flight(self, play: Play, *, down_to_y: float = 0) -> Run:
        return self._edge(down_to_y).played(*play)

    def farthest(self, ways: list[Way]) -> Way:
        """Returns the way that goes farthest on the level."""
        return max(ways, key=lambda way: reach_m(self.flight(self.best_play(way, 0)), 0)) if ways[1:] else ways[0]

    def _top_m(self, way: Way) -> float:
        return _top_of(self.flight(self.best_play(way, math.inf)))[0]

    def gap_m(self, way: Way, rise_m: float, *, is_thorough: bool = False) -> float | None:
        """Returns the widest gap that is crossed to a landing at that rise, or None if none is."""
        play = self.best_play(way, rise_m, is_thorough=is_thorough)
        flight = self.flight(play, down_to_y=min(0, rise_m))
        middle_m = reach_m(flight, min(rise_m, NEAR_THE_TOP * _top_of(flight)[0]))
        radius_m = self.obstacles.radius_m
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

    def climbs_walls(self, way: Way, ledge_m: float) -> bool:
        """Returns whether a jump just after running into a wall gets well above the highest ledge.

        A body that is still pressed into a wall may find that its test for the ground is met all the way up.
        """
        play = self.best_play(way, math.inf)
        run_up = self.flight(play).states[: play.take_off + 1]
        tick_s = self._edge(0).player.tick_s
        apart = max(1, round(IMPACTS_APART_S / tick_s))
        just_before = run_up[: -round(AT_THE_WALL_S / tick_s) : -apart]
        # A body goes deepest into a wall that is just ahead of where a tick leaves it.
        walls_z = (state.feet[2] + self.obstacles.radius_m + state.vz * tick_s / 4 for state in just_before)
        height_m = CLIMBED_RATIO * ledge_m
        return any(self.course(self.obstacles.ledge(height_m, at_z=z)).played(*play).reached for z in walls_z)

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
