"""Several copies of one game, each with a `LimitFinder`, to share some work between the processor's cores."""

import contextlib
import os
import queue
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from gymgen.character.profile.schema import Profile
from gymgen.proof.playtest.game.discovery import FoundPlayer
from gymgen.proof.playtest.game.godot import GodotGame
from gymgen.proof.playtest.game.player import GamePlayer
from gymgen.proof.playtest.game.stage import GameStage
from gymgen.proof.playtest.limits import LimitFinder
from gymgen.proof.playtest.obstacles import Obstacles

MOST_GAMES = 4  # With more, they only wait for Python, which drives one at a time.
ROOM_TO_CHOOSE_S = 0.4  # Of running at top speed before an edge, in which a take-off or a press may come.
Job = TypeVar("Job")
Done = TypeVar("Done")


class GamePool:
    def __init__(self, finders: Sequence[LimitFinder], threads: ThreadPoolExecutor) -> None:
        self._threads = threads
        self._idle = queue.SimpleQueue[LimitFinder]()
        for finder in finders:
            self._idle.put(finder)

    def _with_a_finder(self, work: Callable[[LimitFinder, Job], Done], job: Job) -> Done:
        finder = self._idle.get()
        try:
            return work(finder, job)
        finally:
            self._idle.put(finder)

    def map(
        self, work: Callable[[LimitFinder, Job], Done], jobs: Sequence[Job], progress: Callable[[float], None]
    ) -> list[Done]:
        """Returns the result of each job, in order."""
        results = []
        for result in self._threads.map(partial(self._with_a_finder, work), jobs):
            results.append(result)
            progress(len(results) / len(jobs))
        return results


@contextlib.contextmanager
def game_pool(game: GodotGame, found: FoundPlayer, profile: Profile) -> Iterator[GamePool]:
    """`profile` tells the search the body's size. The games are ended before their work is waited for."""
    controls = found.controls
    body = found.body
    run_up_m = controls.run_up_m + ROOM_TO_CHOOSE_S * max(controls.speeds_mps.values()) + body.radius_m
    obstacles = Obstacles(body.height_m, body.radius_m, run_up_m)
    profile = profile.model_copy(update={"air_jumps": controls.air_jumps, "wall_jump": None})
    count = min(os.cpu_count() or 1, MOST_GAMES)
    with contextlib.ExitStack() as stack:
        threads = ThreadPoolExecutor(count)
        stack.callback(threads.shutdown, cancel_futures=True)
        stages = [
            GameStage(stack.enter_context(game.running(found.place)), game.tick_rate, found.frame) for _ in range(count)
        ]
        first = LimitFinder(
            partial(GamePlayer, stages[0], controls, profile), obstacles, controls.rising_s, controls.late_s
        )
        others = (first.with_player(partial(GamePlayer, stage, controls, profile)) for stage in stages[1:])
        yield GamePool([first, *others], threads)
