"""Finding by experiment what a player can do in the air: its jump, its air jumps, and what else takes it farther.

Every try here is a running jump with some buttons pressed at set ticks. A button helps if the jump is then longer or
higher than it is without.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gymgen.proof.playtest.game.ground_moves import FLOOR, LOWEST_JUMP_M, ORIGIN, feet_of, speeds_mps
from gymgen.proof.playtest.game.stage import LIFT_M, GameStage, Pose, Press
from gymgen.proof.playtest.obstacles import Solids, box
from gymgen.proof.playtest.tactic import TimedPress
from gymgen.world.geometry.mesh import Floats

MOST_AIR_JUMPS = 8  # A profile can hold no more. A player with more is taken to fly.
LONGEST_FLIGHT_S = 12.0  # So is one who is still in the air after this.
LONGEST_LATE_S = 1.0  # The most coyote time that a profile can hold.
CHUNK_S = 0.25  # How much is played between two looks at whether it has landed.
KICK_MPS = 1.0  # A body whose upward speed grows by this much in a tick has jumped.
# A button helps if the jump gains this share of its length or of its height. With less, an engine's jitter is an
# ability. With more, what is missed could cross an impossible gap.
LEAST_GAIN_SHARE = 0.01
REPEAT_S = 0.2  # Between the presses of a button that is tapped again and again.
QUICK_TAPS_S = (1 / 6, 1 / 4)  # Between presses of jump that come before its top.
MOMENTS = (-0.25, 0.15, 1, 1.6)  # At which a button is tried, in times that a jump takes to its top.
GRAB_HEIGHTS = 0.6  # How far over its highest jump a ledge is put, to see whether the player can grab it.


def _as_presses(buttons: Iterator[frozenset[str]], ticks: int) -> list[Press]:
    """Takes the buttons of the next so many ticks, and joins the ticks that have the same."""
    return [Press(held, len(list(run))) for held, run in itertools.groupby(itertools.islice(buttons, ticks))]


class RunningJump(NamedTuple):
    """What came of one running jump."""

    poses: list[Pose]  # From the spawn on.
    take_off: int  # The tick at which jump was pressed.
    has_landed: bool

    @property
    def heights_m(self) -> Floats:
        return feet_of(self.poses[self.take_off :])[:, 1]

    @property
    def top_m(self) -> float:
        return float(self.heights_m.max())

    @property
    def length_m(self) -> float:
        """To where it comes down to a quarter of its height, which is between two ticks."""
        _, y, z = feet_of(self.poses[self.take_off :]).T
        last = int(np.flatnonzero(np.r_[True, y[1:] > y[0] + self.top_m / 4])[-1])
        return float(np.interp(-y[0] - self.top_m / 4, -y[last : last + 2], z[last : last + 2]) - z[0])

    def gain_over(self, other: "RunningJump") -> float:
        """Returns the share by which it is longer or higher than another, whichever is more."""
        return max(self.length_m / max(other.length_m, LOWEST_JUMP_M), self.top_m / max(other.top_m, LOWEST_JUMP_M)) - 1


@dataclass(frozen=True)
class Jumps:
    """Makes running jumps with one player."""

    stage: GameStage
    running: frozenset[str]  # The buttons that are held all the time.
    jump: str
    run_up_ticks: int

    def _buttons(self, jumps: Sequence[range], presses: Sequence[TimedPress]) -> Iterator[frozenset[str]]:
        """Yields the buttons of each tick. `jumps` are the ticks for which jump is down, counted from the take-off."""
        for tick in itertools.count(-self.run_up_ticks):
            jump = [self.jump] if any(tick in each for each in jumps) else []
            pressed = (each.ability for each in presses if each.is_down(tick * self.stage.tick_s))
            yield self.running.union(jump, pressed)

    def leap(
        self, jumps: Sequence[range], presses: Sequence[TimedPress] = (), *, solids: Solids = FLOOR
    ) -> RunningJump:
        """Plays until the body has come down. Here a press names a button, and not an ability."""
        stage = self.stage
        buttons = self._buttons(jumps, presses)
        poses = stage.tried(solids, ORIGIN, _as_presses(buttons, self.run_up_ticks))
        take_off = len(poses) - 1
        while len(poses) - take_off < stage.ticks(LONGEST_FLIGHT_S):
            more = stage.play(_as_presses(buttons, stage.ticks(CHUNK_S)))
            poses += more
            heights_m = feet_of(poses[take_off:])[:, 1]
            has_risen = np.maximum.accumulate(heights_m) > heights_m[0] + LOWEST_JUMP_M
            is_down = (heights_m <= heights_m[0] + LOWEST_JUMP_M / 5) | [pose.is_grounded for pose in poses[take_off:]]
            if (has_risen & is_down).any():
                return RunningJump(
                    poses[: take_off + int((has_risen & is_down).argmax()) + 1], take_off, has_landed=True
                )
            if not more or (not has_risen.any() and len(heights_m) > stage.ticks(1)):
                return RunningJump(poses, take_off, has_landed=True)
        return RunningJump(poses, take_off, has_landed=False)

    def recorded(self, jumps: Sequence[range], presses: Sequence[TimedPress] = ()) -> list[Pose]:
        """Returns the poses of a leap, and of a little running after it."""
        ticks = len(self.leap(jumps, presses).poses) + self.stage.ticks(CHUNK_S)
        return self.stage.tried(FLOOR, ORIGIN, _as_presses(self._buttons(jumps, presses), ticks))

    @cached_property
    def _held_for_good(self) -> RunningJump:
        return self.leap([range(self.stage.ticks(LONGEST_FLIGHT_S))])

    @property
    def flies(self) -> bool:
        """Whether it keeps rising for as long as jump is held."""
        heights_m = self._held_for_good.heights_m
        return not self._held_for_good.has_landed and bool(heights_m[-1] >= heights_m.max())

    @cached_property
    def lag_ticks(self) -> int:
        heights_m = self._held_for_good.heights_m
        return max(0, int((heights_m > heights_m[0] + LOWEST_JUMP_M / 10).argmax()) - 1)

    @cached_property
    def rising_ticks(self) -> int:
        """From the press to the first top."""
        is_falling = np.diff(self._held_for_good.heights_m[self.lag_ticks + 1 :]) < 0
        return self.lag_ticks + 1 + int(is_falling.argmax())

    def in_a_row(self, count: int) -> list[range]:
        """Returns the ticks for which jump is down, to jump that many times, each from the top of the last."""
        period = self.rising_ticks + 3
        return [range(number * period, number * period + self.rising_ticks + 1) for number in range(count)]

    def _kicks(self, poses: Sequence[Pose]) -> int:
        """Returns how many times a body's upward speed suddenly grew until it rose. Ticks in a row count once."""
        upward_mps = np.diff(feet_of(poses)[:, 1]) / self.stage.tick_s
        keeps_rising = (upward_mps[1:-2] > KICK_MPS) & (
            upward_mps[3:] > KICK_MPS / 2
        )  # An edge may jolt it for a tick.
        is_kicked = (np.diff(upward_mps)[:-2] > KICK_MPS) & keeps_rising
        return int(np.count_nonzero(np.diff(is_kicked.astype(int), prepend=0) > 0))

    def _kicks_from_a_cliff(self, jumps: Sequence[range], *, edge_z: float) -> int:
        cliff = [box((-150, 150), (-4, 0), (-150, edge_z))]
        presses = _as_presses(self._buttons(jumps, ()), self.run_up_ticks + jumps[-1].stop)
        poses = self.stage.tried(cliff, ORIGIN, presses)[self.run_up_ticks - 1 :]
        # Much lower than this, a game may put its player back, which looks like a jump.
        return self._kicks(list(itertools.takewhile(lambda pose: pose.feet[1] > -LIFT_M * 0.8, poses)))

    @property
    def _take_off_z(self) -> float:
        return self._held_for_good.poses[self._held_for_good.take_off].feet[2]

    @cached_property
    def air_jumps(self) -> int:
        """How many there are, which is more than `MOST_AIR_JUMPS` if there seems to be no end of them."""
        edge_z = (
            self._take_off_z
            + (self.lag_ticks + 3) * self.stage.tick_s * speeds_mps(self.stage, self._held_for_good.poses).max()
        )
        return max(0, self._kicks_from_a_cliff(self.in_a_row(MOST_AIR_JUMPS + 2), edge_z=edge_z) - 1)

    @property
    def has_more_jumps_when_tapped(self) -> bool:
        """Whether quick presses give more than `air_jumps`, as they do where an animation is what spends the last."""
        for apart_s in QUICK_TAPS_S:
            apart = self.stage.ticks(apart_s)
            starts = range(0, apart * (self.air_jumps + 3), apart)
            leap = self.leap([range(start, start + apart - 2) for start in starts])
            if self._kicks(leap.poses[max(0, leap.take_off - 1) :]) > self.air_jumps + 1:
                return True
        return False

    @property
    def loses_its_player(self) -> bool:
        """Whether the game takes its player away before a jump has come down."""
        return self.plain.has_landed and bool(self.plain.heights_m[-1] > self.plain.top_m / 2 > LOWEST_JUMP_M)

    def late_s(self) -> float:
        """Returns how long after its body leaves the ground it can still jump, and have all its air jumps left."""
        stage = self.stage
        count = min(self.air_jumps, MOST_AIR_JUMPS) + 1
        edge_z = self._take_off_z
        cliff = [box((-150, 150), (-4, 0), (-150, edge_z))]
        walk = stage.tried(cliff, ORIGIN, [Press(self.running, self.run_up_ticks + stage.ticks(1))])[
            self.run_up_ticks :
        ]
        on_ground = [tick for tick, pose in enumerate(walk) if pose.is_grounded or pose.feet[1] > -LOWEST_JUMP_M / 50]
        leaves = next((tick for tick in range(len(walk)) if tick + 1 not in on_ground), 0)

        def works_after(ticks: int) -> bool:
            jumps = [range(each.start + leaves + ticks, each.stop + leaves + ticks) for each in self.in_a_row(count)]
            return self._kicks_from_a_cliff(jumps, edge_z=edge_z) >= count

        works = 0
        fails = stage.ticks(LONGEST_LATE_S) + 1
        while fails - works > 1:
            middle = (works + fails) // 2
            works, fails = (middle, fails) if works_after(middle) else (works, middle)
        return works * stage.tick_s

    @cached_property
    def plain(self) -> RunningJump:
        return self.leap(self.in_a_row(1))

    def _moments_s(self) -> list[float]:
        return [moment * self.rising_ticks * self.stage.tick_s for moment in MOMENTS]

    def _best_of(
        self, leaps: dict[TimedPress, RunningJump], usual: RunningJump
    ) -> tuple[TimedPress, RunningJump] | None:
        """Returns the press that gains most, or the first that gains about as much, unless none helps."""
        most = max(leap.gain_over(usual) for leap in leaps.values())
        as_good = (press for press, leap in leaps.items() if leap.gain_over(usual) >= most - LEAST_GAIN_SHARE / 2)
        press = next(as_good)
        return (press, leaps[press]) if most > LEAST_GAIN_SHARE else None

    def helping_press(self, button: str) -> tuple[TimedPress, RunningJump] | None:
        """Returns the best way to press a button in a jump over level ground, unless it does not help."""
        once = self.in_a_row(1)
        held = {
            press: self.leap(once, [press])
            for press in (TimedPress(button, each, 0) for each in self._moments_s()[:3:2])
        }
        if all(
            abs(each.gain_over(self.plain)) < LEAST_GAIN_SHARE / 4
            and abs(self.plain.gain_over(each)) < LEAST_GAIN_SHARE / 4
            for each in held.values()
        ):
            return None
        presses = (
            TimedPress(button, at_s, every_s) for every_s in (math.inf, 0, REPEAT_S) for at_s in self._moments_s()
        )
        return self._best_of({press: held.get(press) or self.leap(once, [press]) for press in presses}, self.plain)

    @cached_property
    def _every_jump(self) -> list[range]:
        return self.in_a_row(self.air_jumps + 1 if self.air_jumps <= MOST_AIR_JUMPS else 1)

    @property
    def _after_last_top_s(self) -> float:
        return (self._every_jump[-1].stop + 2) * self.stage.tick_s

    def glide_by_jump(self) -> tuple[TimedPress, RunningJump] | None:
        """Returns how holding jump on the way down helps, unless it does not."""
        presses = (TimedPress(self.jump, self._after_last_top_s - early_s, 0) for early_s in (0, 3 * self.stage.tick_s))
        return self._best_of(
            {each: self.leap(self._every_jump, [each]) for each in presses}, self.leap(self._every_jump)
        )

    @cached_property
    def _at_a_ledge(self) -> tuple[Solids, RunningJump]:
        highest = self.leap(self._every_jump)
        ledge_m = highest.top_m + GRAB_HEIGHTS * highest.poses[0].height_m
        wall_z = self._take_off_z + highest.length_m / 4
        solids = [*FLOOR, box((-150, 150), (0, ledge_m), (wall_z, 150))]
        return solids, self.leap(self._every_jump, solids=solids)

    def help_at_a_wall(self, button: str) -> tuple[TimedPress, RunningJump] | None:
        """Returns how a button takes the player higher beside a ledge that is out of its reach, unless it does not."""
        solids, usual = self._at_a_ledge
        at_s = self._after_last_top_s if button == self.jump else self._after_last_top_s * 0.8
        for press in (TimedPress(button, at_s, every_s) for every_s in (REPEAT_S, 0)):
            leap = self.leap(self._every_jump, [press], solids=solids)
            if leap.top_m > usual.top_m + LOWEST_JUMP_M:
                return press, leap
        return None
