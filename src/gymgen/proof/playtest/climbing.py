"""Making a jump better by small changes to its timing, for a player who is too slow to try every timing with.

It takes a course, some tactics to start from and a score, and gives the best jump that it finds. Each tactic is tried
from a few take-offs. The best is then changed by one thing at a time, in steps that halve down to a tick.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from gymgen.proof.playtest.course import Course, Run
from gymgen.proof.playtest.search import HEAD_STARTS_TICKS
from gymgen.proof.playtest.tactic import Tactic

FIRST_STEP_S = 0.12  # With less, a good timing that is far from the first is slow to reach, or is not reached.
LEAST_GAIN = 1e-3  # In a score's unit, which is metres. With less, the search follows the engine's jitter.
MOST_STEPS = 12  # Of one size. More would only be taken by a score that grows without end.
Score = Callable[[Run], float]  # The greater is the better. Infinity ends the search.


class Play(NamedTuple):
    tactic: Tactic
    take_off: int  # How many ticks of running come before it.


def _timed_differently(play: Play, ticks: int, tick_s: float) -> Iterator[Play]:
    """Yields a play with each of its moments that many ticks later, one at a time. The ticks may be negative."""
    tactic, take_off = play
    by_s = ticks * tick_s
    if take_off + ticks >= 0:
        yield Play(tactic, take_off + ticks)
    if tactic.air_jump_rising_s is not None:
        yield Play(replace(tactic, air_jump_rising_s=max(tick_s, tactic.air_jump_rising_s + by_s)), take_off)
    elif tactic.air_jump_after_s is not None:
        yield Play(replace(tactic, air_jump_after_s=max(0, tactic.air_jump_after_s + by_s)), take_off)
    for number, press in enumerate(tactic.presses):
        changed = [press._replace(after_s=press.after_s + by_s)]
        if 0 < press.every_s < math.inf:
            changed.append(press._replace(every_s=max(4 * tick_s, press.every_s + by_s)))
        for each in changed:
            yield Play(
                replace(tactic, presses=(*tactic.presses[:number], each, *tactic.presses[number + 1 :])), take_off
            )


class Climb:
    """One search, which remembers the best play so far."""

    def __init__(self, course: Course, score: Score, first: Play) -> None:
        self._course = course
        self._score = score
        self._tried = {first}
        self.best = first
        self.run = course.played(*first)
        self.score = score(self.run)

    def try_each(self, plays: Iterable[Play]) -> bool:
        """Returns whether any of some plays was better than the best, which it then is."""
        has_gained = False
        for play in plays:
            if play in self._tried or self.score == math.inf:
                continue
            self._tried.add(play)
            run = self._course.played(*play)
            if (score := self._score(run)) > self.score + LEAST_GAIN:
                self.best = play
                self.run = run
                self.score = score
                has_gained = True
        return has_gained

    def try_tactics(self, tactics: Sequence[Tactic]) -> None:
        self.try_each(Play(tactic, self.best.take_off) for tactic in tactics)

    def try_take_offs(self, ticks: Iterable[int]) -> None:
        self.try_each(Play(self.best.tactic, tick) for tick in ticks if tick >= 0)

    def adjust_timings(self, first_step_s: float = FIRST_STEP_S) -> None:
        tick_s = self._course.player.tick_s
        ticks = max(1, round(first_step_s / tick_s))
        while ticks:
            for _ in range(MOST_STEPS):
                gains = [self.try_each(_timed_differently(self.best, sign * ticks, tick_s)) for sign in (1, -1)]
                if not any(gains):
                    break
            ticks //= 2

    def take_off_between_ticks(self) -> None:
        tactic, take_off = self.best
        shifted = (
            replace(tactic, approach=replace(tactic.approach, head_start_ticks=each)) for each in HEAD_STARTS_TICKS
        )
        self.try_each(Play(each, tick) for each in shifted for tick in (take_off, take_off - 1) if tick >= 0)
