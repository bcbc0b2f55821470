"""One page's character. The page asks for each frame, so a slow or hidden page slows the game and loses no input."""

import math
import threading
import time
from collections import deque
from collections.abc import Generator
from dataclasses import dataclass, field

from gymgen.core.json_text import JsonObject
from gymgen.play.camera import view_of
from gymgen.play.controls import Controls, Presses, Whereabouts
from gymgen.play.places import Place, point_of
from gymgen.play.readout import Readout
from gymgen.play.referee import Referee
from gymgen.play.replay import Replay, finding_replay
from gymgen.play.stage import SPAWN, Stage
from gymgen.play.standpoints import SAME_FLOOR, USUAL_PITCH, Standpoint, freely_standing, standpoint
from gymgen.proof.playtest.character import Character
from gymgen.proof.playtest.physics import World
from gymgen.proof.playtest.state import Input, State
from gymgen.world.geometry.solids import Point

LONGEST_FRAME_S = 0.1
SEARCH_SLICE_S = 0.025  # Of each frame, while a replay is being found.


@dataclass
class Latest:
    """Shared with the thread that rebuilds."""

    stage: Stage
    error: str = ""
    is_rebuilding: bool = False
    has_page: threading.Event = field(default_factory=threading.Event)


class Session:
    def __init__(self, latest: Latest) -> None:
        self._latest = latest
        self._news = JsonObject()
        self._replay: deque[State] = deque()
        self._search: Generator[None, None, Replay] | None = None
        self._unspent_s = 0.0
        self._sent: tuple[list[Point], int] = ([], 0)  # Which trail the page has, and how much of it.
        self._captioned: Place | None = None
        self._load(latest.stage, won=set())
        self._go(latest.stage.place(SPAWN))
        latest.has_page.set()

    def _load(self, stage: Stage, *, won: set[str]) -> None:
        self._stage = stage
        self._world = World(stage.triangles)
        self._readout = Readout(stage.profile)
        self._referee = Referee(stage.profile, stage.deadly, stage.pickups, stage.connectors)
        self._referee.won |= won
        self._character = Character(self._world, self._referee.profile)
        self._lowest_m = float(stage.triangles[:, :, 1].min()) - 3 * stage.profile.height
        self._news["stage"] = stage.description()
        if self._captioned:  # A rebuild may have mended it, or given its number to another finding.
            now = stage.place(self._captioned.id)
            self._caption(now if now.ground or now.caption == self._captioned.caption else None)

    def _put(self, state: State) -> None:
        self._state = self._before = state
        self._replay.clear()
        self._search = None
        self._presses = Presses()
        self._readout.interrupt()
        self._referee.forget_the_fall()

    def _go(self, place: Place) -> None:
        self._last = Whereabouts(level=self._stage.name, home=place.id)
        standing = Standpoint(self._character.spawned(place.at), place.yaw, USUAL_PITCH)
        if place.move:
            start, end = map(point_of, place.move)
            best = standpoint(self._character, self._stage.triangles, start=start, end=end)
            if not best:
                self._news["notice"] = "The body fits nowhere near there, so you are at the spawn."
            standing = best or standing._replace(state=self._character.spawned(self._stage.spawn_m))
        self._put(standing.state)
        self._news |= {"yaw": standing.yaw, "pitch": standing.pitch}

    def _caption(self, place: Place | None) -> None:
        """Keeps a place's words on screen and its move drawn, in place of any other's."""
        self._captioned = place if place and place.caption else None
        self._news["caption"] = place.caption if place else ""
        self._news["marks"] = place.marks(self._stage.profile) if place else []

    def _resume(self, last: Whereabouts) -> None:
        """The same spot by the same station, if that is still free floor. Otherwise the station's start."""
        stage = self._stage
        home = stage.place(last.home if last.level == stage.name else SPAWN)
        x, y, z = (a + b for a, b in zip(home.at, last.offset, strict=True))
        state = freely_standing(self._character, stage.triangles, (x, y, z), within_m=SAME_FLOOR * stage.profile.height)
        if (last.level, last.home) == (stage.name, home.id) and state:
            self._last = last
            self._put(state)
            self._news.pop("yaw", None)
            self._news.pop("pitch", None)
        else:
            self._go(home)

    def _note_whereabouts(self) -> None:
        stage = self._stage
        feet = self._state.feet
        within_m = SAME_FLOOR * stage.profile.height
        home = stage.place(self._last.home)
        here = [place for place in stage.places.values() if place.holds(feet, within_m=within_m)]
        # Lanes may overlap, as those of two jumps in a row do. The nearer start is the one to go back to.
        lanes = [place for place in here if place.replay]
        home = min(lanes or here, key=lambda place: math.dist(place.at, feet), default=home)
        x, y, z = (a - b for a, b in zip(feet, home.at, strict=True))
        captioned = self._captioned.id if self._captioned else ""
        self._last = Whereabouts(level=stage.name, home=home.id, offset=(x, y, z), captioned=captioned)
        is_in_another_lane = self._captioned and self._captioned.ground and home.replay and home is not self._captioned
        if is_in_another_lane and not self._replay:
            self._caption(None)

    def _choose(self, place: Place, *, to_replay: bool) -> None:
        self._readout = Readout(self._stage.profile)
        self._news["notice"] = ""
        self._caption(place)
        if not to_replay or place.ground:  # A goal's replay starts at the spawn, once it has been found.
            self._go(place)
        if to_replay and place.replay:
            self._search = finding_replay(self._world, self._stage.profile, place)

    def _obey(self, controls: Controls) -> None:
        if controls.is_active:  # The player takes over.
            self._news |= {"notice": ""} if self._search else {}
            self._replay.clear()
            self._search = None
        if chosen := controls.replay or controls.go:
            self._choose(self._stage.place(chosen), to_replay=bool(controls.replay))
        elif controls.dismiss:
            self._caption(None)
        elif controls.again or self._state.feet[1] < self._lowest_m:
            finding = self._captioned if self._captioned and self._captioned.move else None
            self._go(finding or self._stage.place(self._last.home))

    def _go_on_searching(self, search: Generator[None, None, Replay]) -> None:
        end_s = time.perf_counter() + SEARCH_SLICE_S
        try:
            while time.perf_counter() < end_s:
                next(search)
        except StopIteration as end:
            states, self._news["notice"] = end.value
            self._put(states[0] if states else self._state)
            self._replay.extend(states)

    def _wish(self, controls: Controls) -> Input:
        """Returns what the character is asked for. The page numbers all its moves, though some may not be won yet."""
        wish = self._presses.spent(controls, self._state)
        if wish.move is None:
            return wish
        move = self._stage.profile.moves[wish.move]
        moves = self._character.profile.moves
        return wish._replace(move=moves.index(move) if move in moves else None)

    def _respawn(self, cause: str) -> None:
        """Goes back to the lane or the room. A goal or a finding may be no safe place, so from those, to the spawn."""
        home = self._stage.place(self._last.home)
        self._go(home if home.ground else self._stage.place(SPAWN))
        self._news["notice"] = cause

    def _tick(self, controls: Controls) -> None:
        self._before = self._state
        is_replayed = bool(self._replay)
        self._state = self._replay.popleft() if is_replayed else self._character.step(self._state, self._wish(controls))
        self._readout.watch(self._before, self._state)
        if won := self._referee.win(self._before, self._state):
            self._character = Character(self._world, self._referee.profile)
            self._news["notice"] = f"You have won {' and '.join(won).replace('_', ' ')}."
        if not is_replayed and (cause := self._referee.cause_of_death(self._before, self._state)):
            self._respawn(cause)
        elif not is_replayed and (way_out := self._referee.carried_to(self._before, self._state)):
            self._put(self._character.spawned(way_out))

    def _view(self, look: Point) -> JsonObject:
        state = self._state
        share = self._unspent_s / self._character.tick_s
        x, y, z = (a + (b - a) * share for a, b in zip(self._before.feet, state.feet, strict=True))
        return view_of(self._character, (x, y, z), is_crouched=state.crouched, look=look, lowest_m=self._lowest_m) | {
            "velocity": (state.vx, state.vz),
            "grounded": state.grounded,
            "crouched": state.crouched,
            "replaying": bool(self._replay),
            "searching": bool(self._search),
            "whereabouts": self._last.model_dump(),
        }

    def _new_trail(self) -> JsonObject:
        trail = self._readout.trail
        sent, count = self._sent
        count = count if sent is trail else 0
        self._sent = trail, len(trail)
        return {"from": count, "points": trail[count:]}

    def advance(self, controls: Controls) -> JsonObject:
        if (stage := self._latest.stage) is not self._stage:
            self._load(stage, won=self._referee.won)
            self._resume(self._last)
        if controls.resume:
            self._resume(controls.resume)
            self._caption(self._stage.places.get(self._last.captioned))
        self._obey(controls)
        if self._search:
            self._go_on_searching(self._search)
        self._presses.add(controls, move_count=len(self._stage.profile.moves))
        self._unspent_s += min(controls.seconds, LONGEST_FRAME_S)
        while self._unspent_s >= self._character.tick_s:
            self._unspent_s -= self._character.tick_s
            self._tick(controls)
        if self._state.grounded:
            self._note_whereabouts()
        news = self._news
        self._news = {}
        figures = {
            "error": self._latest.error,
            "isRebuilding": self._latest.is_rebuilding,
            "readout": self._readout.texts(),
            "trail": self._new_trail(),
        }
        return news | self._view(controls.look) | figures
