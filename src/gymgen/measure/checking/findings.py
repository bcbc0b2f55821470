"""What the player did that a profile says it cannot, with the likeliest cause."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.measure.events.bursts import faster_than
from gymgen.measure.events.motion import Motion
from gymgen.measure.events.oddities import blinks, carries
from gymgen.measure.fitting.abilities import is_air_jump
from gymgen.measure.fitting.gaits import SAME_SPEED, gaits_of, speeds_of, steady_runs
from gymgen.measure.samples import Flags, Stretches
from gymgen.proof.envelope import Envelope
from gymgen.world.geometry.mesh import Floats, Ints

SLACK_M = 0.03
LATE_TICKS = 2


class Excess(NamedTuple):
    kind: str
    at: Floats
    t: float  # In its recording.
    message: str
    cause: str  # As a name in `unmodelled`.


class Judge(NamedTuple):
    motion: Motion
    mover: Mover

    def _length(self, length_m: float) -> str:
        return self.mover.profile.notation.about(length_m)

    def _speed(self, speed_mps: float) -> str:
        return f"{self._length(speed_mps)}/s"

    def finding(self, kind: str, row: int, text: str, *, cause: str, count: int) -> Excess:
        track = self.motion.track
        again = f" ({count} times in all)" if count > 1 else ""
        return Excess(kind, track.feet[row], float(track.own_t[row]), f"{track.when(row)} you {text}{again}", cause)

    def _fastest_mps(self) -> float:
        profile = self.mover.profile
        glide_mps = (profile.glide and profile.glide.speed) or 0
        kick_mps = profile.wall_jump.out if profile.wall_jump else 0
        return max(glide_mps, kick_mps, *(each.most_mps for each in self.mover.techniques))

    def speed(self) -> Iterator[Excess]:
        top_mps = self.mover.top_speed_mps
        gaits = gaits_of(self.motion, self.mover.profile)
        for gait in [each for each in gaits if each.value > (1 + SAME_SPEED) * top_mps][-1:]:
            row = int(steady_runs(self.motion).first[gait.members].min())
            text = f"ran at {self._speed(gait.value)}, and the profile's top speed is {self._speed(top_mps)}: a sprint?"
            yield self.finding("speed", row, text, cause="speed_boost", count=gait.size)

    def _bursts(self) -> Stretches:
        """Those that are too fast for the profile, other than a gait."""
        dash = self.mover.profile.dash
        gaits = (each.value for each in speeds_of(self.motion))
        return faster_than(self.motion.track, max(self._fastest_mps(), 0.85 * dash.speed if dash else 0, *gaits))

    def bursts(self) -> Iterator[Excess]:
        track = self.motion.track
        bursts = self._bursts()
        if len(lengths_m := track.apart_m(bursts.first, bursts.end)):
            worst = int(lengths_m.argmax())
            peaks = bursts.greatest(track.speed)
            text = f"crossed {self._length(lengths_m[worst])} with a burst of {self._speed(peaks[worst])}: a dash?"
            yield self.finding("burst", int(bursts.first[worst]), text, cause="dash", count=len(lengths_m))

    def _extra_launches(self) -> Flags:
        """By launch: of a flight that has more than the profile allows."""
        motion = self.motion
        profile = self.mover.profile
        is_late = motion.late_s <= profile.coyote_time + LATE_TICKS / profile.tick_rate
        is_counted = ~is_late if not profile.wall_jump else is_air_jump(motion)
        counts = motion.per_flight(motion.launch_steps[is_counted])
        is_extra = is_counted & (counts[motion.flight_at(motion.launch_steps)] > profile.air_jumps)
        # With no word of the ground, one may be a bounce off a floor that was never stood on.
        return np.asarray(is_extra & (motion.track.grounded is not None or is_extra.sum() > 1))

    def launches(self) -> Iterator[Excess]:
        motion = self.motion
        if not len(motion.launch_steps):
            return
        is_extra = self._extra_launches()
        is_free = is_air_jump(motion)
        is_late = np.isfinite(motion.late_s)
        kinds = {
            "air_jump": (is_free, "jumped again in mid-air: an air jump?"),
            "wall_jump": (~is_free & ~is_late, "were thrown up and sideways in mid-air: a wall jump?"),
            "coyote_time": (is_late & ~(is_extra & is_free).any(), "jumped after walking off an edge: coyote time?"),
        }
        for kind, (is_such, text) in kinds.items():
            if len(steps := motion.launch_steps[is_extra & is_such]):
                yield self.finding(kind, int(steps[0]), text, cause=kind, count=len(steps))

    def glide(self) -> Iterator[Excess]:
        glide = self.motion.aloft.glide
        profile = self.mover.profile
        if glide and not profile.glide:
            text = f"fell at a steady {self._speed(glide.speed_mps)}: a glide?"
            yield self.finding("glide", int(glide.steps.first[0]), text, cause="glide", count=len(glide.steps.first))

    def _cause(self, flight: int, otherwise: tuple[str, str]) -> tuple[str, str]:
        """A name for it, and the words."""
        motion = self.motion
        bursts = self._bursts()

        def has(steps: Ints) -> bool:
            return bool(motion.per_flight(steps)[flight])

        if has(bursts.end - 1):
            peak_mps = motion.flights.only(np.array([flight])).greatest(motion.track.speed)[0]
            return "dash", f", with a burst of {self._speed(peak_mps)}: a dash?"
        if has(motion.launch_steps[~is_air_jump(motion) & np.isnan(motion.late_s)]):
            return "wall_jump", ": a wall jump, or a stronger one?"
        if has(motion.launch_steps):
            return "air_jump", ": an air jump, or a stronger one?"
        if motion.aloft.glide and has(motion.aloft.glide.steps.first):
            return "glide", ": a glide, or a slower one?"
        carried = carries(motion)
        if has(carried.first[carried.totals(motion.track.rising * motion.track.dt) > SLACK_M]):
            return "climb", ": a mantle, or a climb?"
        if has(carried.first):
            return "hover", ": a hover, or a wall run?"
        return otherwise

    def heights(self) -> Iterator[Excess]:
        motion = self.motion
        never_m = self.mover.band("ledge").never
        rises_m = motion.peak_y - np.fmin(motion.floor_y, motion.track.y[motion.flights.first])
        if count := int((rises_m > never_m + SLACK_M).sum()):
            worst = int(rises_m.argmax())
            cause, why = self._cause(worst, ("launch", ": a higher jump, or a jump pad?"))
            text = f"rose {self._length(rises_m[worst])}, where {self._length(never_m)} is the most{why}"
            yield self.finding("height", int(motion.flights.first[worst]), text, cause=cause, count=count)

    def ranges(self) -> Iterator[Excess]:
        motion = self.motion
        track = self.motion.track
        row, flight = Stretches(motion.flights.first, motion.flights.end + 1).members()
        if not len(row) or self.mover.climbs_without_end:
            return
        start = motion.flights.first[flight]
        rises_m = track.y[row] - track.y[start]
        gaps_m = track.apart_m(start, row)
        envelope = Envelope.of(self.mover, "never", deepest_m=-rises_m.min())
        most_m = envelope.gap_m(np.minimum(rises_m, envelope.rises_m[0]))
        if (excess_m := gaps_m - most_m).max() > SLACK_M:
            worst = int(excess_m.argmax())
            count = len(np.unique(flight[excess_m > SLACK_M]))
            cause, why = self._cause(int(flight[worst]), ("long_jump", ": a faster or a longer jump?"))
            text = f"crossed {self._length(gaps_m[worst])}, where {self._length(most_m[worst])} is the most{why}"
            yield self.finding("range", int(start[worst]), text, cause=cause, count=count)

    def carried(self) -> Iterator[Excess]:
        track = self.motion.track
        steps = carries(self.motion)
        rises_m = track.y[steps.end] - track.y[steps.first]
        is_climb = rises_m > SLACK_M
        is_odd = (rises_m > self.mover.band("ledge").never) | (not self.mover.profile.mantle_reach)
        if len(rows := steps.first[is_climb & is_odd]):
            text = f"rose {self._length(rises_m[is_odd].max())} with no jump or slope: a mantle, a ladder or a lift?"
            yield self.finding("climb", int(rows[0]), text, cause="climb", count=len(rows))
        if len(rows := steps.first[~is_climb & is_odd]):
            text = "hung in the air: a hover, a wall run or a ledge grab?"
            yield self.finding("hover", int(rows[0]), text, cause="hover", count=len(rows))

    def blinked(self) -> Iterator[Excess]:
        if len(steps := blinks(self.motion)) > 1:
            length_m = self.motion.track.apart_m(steps, steps + 1).max()
            text = f"moved {self._length(length_m)} at once, in mid-air: a blink?"
            yield self.finding("blink", int(steps[0]), text, cause="blink", count=len(steps))

    def findings(self) -> list[Excess]:
        kinds = (
            self.ranges,
            self.heights,
            self.speed,
            self.bursts,
            self.launches,
            self.glide,
            self.carried,
            self.blinked,
        )
        return [finding for kind in kinds for finding in kind()]
