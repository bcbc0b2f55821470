"""A game's own player as a `Player`.

A game cannot be put back as it was. So each state remembers the buttons that led to it, and to go on from an earlier
state, a new player is made and those are pressed again. What a search needs to know, such as whether the body is in a
jump, is worked out from what was pressed and from how the body then moved.
"""

import itertools
from dataclasses import dataclass

from gymgen.character.profile.schema import Profile
from gymgen.proof.playtest.game.controls import GameControls
from gymgen.proof.playtest.game.stage import GameStage, Pose, Press
from gymgen.proof.playtest.obstacles import Solids
from gymgen.proof.playtest.state import Input, State
from gymgen.world.geometry.solids import Point

TAKE_OFFS_APART_S = 1 / 30  # With more, a search may step over all the take-offs of a challenging gap.
SLOWEST_RISE_MPS = 0.05  # A body that rises slower than this is only jittering on its floor.
HELD_BACK_SHARE = 0.7  # A body whose speed falls to this share of itself in one tick has met something.
LOST_Y = -1e4  # Where a player is taken to be once the game has removed it.


@dataclass(frozen=True, eq=False, slots=True)
class _History:
    """One tick of a try, and by way of `before`, all the ticks that led to it."""

    spawn: Point
    before: "_History | None" = None
    buttons: frozenset[str] = frozenset()
    waiting_ticks: int = 0  # Left in which the last press of jump may still take effect.

    def presses(self) -> list[Press]:
        buttons = []
        tick = self
        while tick.before:
            buttons.append(tick.buttons)
            tick = tick.before
        return [Press(held, len(list(ticks))) for held, ticks in itertools.groupby(reversed(buttons))]


class GamePlayer:
    def __init__(self, stage: GameStage, controls: GameControls, profile: Profile, solids: Solids) -> None:
        self.profile = profile
        self.tick_s = stage.tick_s
        self.take_off_stride = stage.ticks(TAKE_OFFS_APART_S)
        self._stage = stage
        self._controls = controls
        self._solids = solids
        # A press that may be too late is worth a try, unless the game would take it for an air jump.
        self._late_ticks = round(controls.late_s / stage.tick_s) + (0 if controls.air_jumps else 2)

    def _replayed(self, history: _History) -> Pose | None:
        poses = self._stage.tried(self._solids, history.spawn, history.presses())
        self._stage.latest = history
        return poses[-1] if poses else None

    def spawned(self, feet: Point) -> State:
        history = _History(feet)
        pose = self._replayed(history)
        return State(pose.feet, grounded=pose.is_grounded, history=history) if pose else State(feet, history=history)

    def top_speed_mps(self, wish: Input, *, crouched: bool = False) -> float:
        speeds_mps = self._controls.speeds_mps
        return speeds_mps.get("crouch" if crouched else wish.gait) or speeds_mps["run"]

    def can_jump(self, state: State) -> bool:
        return bool(self._controls.jump) and not state.launched and state.air_ticks <= self._late_ticks

    def can_kick(self, state: State) -> bool:
        return False

    def _buttons_for(self, wish: Input) -> frozenset[str]:
        controls = self._controls
        wanted = [
            controls.forward if wish.z > 0 else None,
            controls.sprint if wish.gait == "sprint" and wish.z > 0 else None,
            controls.jump if wish.jump else None,
            controls.crouch if wish.crouch else None,
            *(controls.button_of(name) for name in wish.abilities),
        ]
        return frozenset(filter(None, wanted))

    def _moved(self, before: State, pose: Pose | None, wish: Input) -> State:
        """Returns the next state, as far as the body's pose shows it."""
        state = before.copy()
        x, y, z = before.feet
        state.feet = pose.feet if pose else (x, LOST_Y, z)
        state.vy = (state.feet[1] - y) / self.tick_s
        state.vz = (state.feet[2] - z) / self.tick_s
        is_level = abs(state.vy) < SLOWEST_RISE_MPS
        # A body that hovers on a spring never touches its floor.
        state.grounded = bool(pose and pose.is_grounded) or (
            self._controls.hovers and is_level and abs(before.vy) < SLOWEST_RISE_MPS
        )
        state.vy = 0 if is_level and not before.launched else state.vy
        state.air_ticks = 0 if state.grounded else before.air_ticks + 1
        is_slow = before.vz < self._controls.speeds_mps["run"] / 4 and state.vz <= before.vz
        state.is_touching = wish.z > 0 and (is_slow or state.vz < HELD_BACK_SHARE * before.vz)
        return state

    def _follow_jump(self, state: State, wish: Input, waiting_ticks: int) -> int:
        """Notes in a state what the jump button has done. Returns the ticks left in which a press may take effect."""
        if wish.jump and not state.jump_held:
            state.air_jumps_used += state.launched
            state.launched = state.cuttable = True
            waiting_ticks = self._controls.jump_lag_ticks + 2
        state.jump_held = wish.jump
        if waiting_ticks and state.vy < SLOWEST_RISE_MPS:
            state.vy = SLOWEST_RISE_MPS  # The button must stay down until the jump has begun, or it is cut short.
            state.grounded = False
            state.is_touching |= waiting_ticks == 1  # The press did nothing, so the flight shows nothing of others.
            return waiting_ticks - 1
        if state.grounded and not waiting_ticks:
            state.vy = 0
            state.launched = state.cuttable = False
            state.air_jumps_used = 0
        return 0

    def step(self, before: State, wish: Input) -> State:
        history = before.history
        assert isinstance(history, _History)
        if self._stage.latest is not history:
            self._replayed(history)
        buttons = self._buttons_for(wish)
        poses = self._stage.play([Press(buttons, 1)])
        state = self._moved(before, poses[0] if poses else None, wish)
        waiting_ticks = self._follow_jump(state, wish, history.waiting_ticks)
        state.history = self._stage.latest = _History(history.spawn, history, buttons, waiting_ticks)
        return state
