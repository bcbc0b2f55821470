"""Finding what the player did that a profile calls impossible.

It takes a `Motion`, the tallies of a gym's trials and a profile, and gives `Feat`s. Each check looks for one kind, and
reports it once, at its first or its worst, with a count. A new check is a function, and a name in `CHECKS`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.character.profile.schema import Profile
from gymgen.measure.events.bursts import bursts_above
from gymgen.measure.events.motion import Motion
from gymgen.measure.events.oddities import blinks, carries
from gymgen.measure.fitting.crouch import LOWEST_CROUCH_M
from gymgen.measure.fitting.gaits import SAME_GAIT_SHARE, gaits_of, held_speeds, steady_runs
from gymgen.measure.stretches import Flags, Stretches
from gymgen.measure.trials.lane import TrialTally
from gymgen.proof.envelope import Envelope
from gymgen.world.geometry.mesh import Floats, Ints

# How far past a limit the player must go, and how many ticks past coyote time a jump must be. Lower values report the
# errors of measuring, and higher ones let a false label stand.
SLACK_M = 0.03
SLACK_TICKS = 2
# The share of a profile's dash speed that bursts are compared with. A burst is a quarter faster than that, so it is
# about 6% faster than the dash. Too low reports the profile's own dash.
DASH_SHARE = 0.85


class Feat(NamedTuple):
    """Something that the player did, and that a profile calls impossible."""

    kind: str  # What was seen, such as "height" or "burst".
    at: Floats  # (3,) Where the feet were, in metres.
    t: float  # When, in seconds on its recording's own clock.
    message: str  # A sentence for the user, in the profile's unit.
    cause: str  # The likeliest reason, as its name in a profile's `unmodelled`.


class _Cause(NamedTuple):
    name: str  # As in a profile's `unmodelled`.
    question: str  # The end of a message, from its punctuation on.


@dataclass(frozen=True)
class _Comparison:
    """A motion and the profile that it is held against, with what several checks need of the two."""

    motion: Motion
    mover: Mover
    tallies: Sequence[TrialTally]  # Empty if no gym was given.

    @property
    def profile(self) -> Profile:
        return self.mover.profile

    @cached_property
    def extra_bursts(self) -> Stretches:
        """The bursts that are too fast for anything in the profile, and for any gait that was seen."""
        profile = self.profile
        allowed_mps = [technique.most_mps for technique in self.mover.techniques]
        allowed_mps += [gait.value for gait in held_speeds(self.motion)]
        if profile.glide and profile.glide.speed:
            allowed_mps.append(profile.glide.speed)
        if profile.wall_jump:
            allowed_mps.append(profile.wall_jump.out)
        if profile.dash:
            allowed_mps.append(DASH_SHARE * profile.dash.speed)
        return bursts_above(self.motion.track, max(allowed_mps, default=0))

    def length(self, length_m: float) -> str:
        """Returns a length in words, in the profile's unit."""
        return self.profile.notation.about(length_m)

    def speed(self, speed_mps: float) -> str:
        """Returns a speed in words, in the profile's unit."""
        return f"{self.length(speed_mps)}/s"

    def feat(self, kind: str, row: int, text: str, *, cause: str, count: int) -> Feat:
        """Returns a feat at a row of the track. Its message is the time, "you", the text, and any count above one."""
        track = self.motion.track
        message = f"{track.when(row)} you {text}"
        if count > 1:
            message += f" ({count} times in all)"
        return Feat(kind, track.feet[row], float(track.recorded_t[row]), message, cause)


def _likeliest_cause(play: _Comparison, flight: int) -> _Cause | None:
    """Returns what made a flight too long or too high, or None if nothing but the jump itself happened in it."""
    motion = play.motion
    track = motion.track

    def holds_any(steps: Ints) -> bool:
        return bool(motion.count_by_flight(steps)[flight])

    if holds_any(play.extra_bursts.end - 1):
        peak_mps = motion.flights.greatest(track.speed_mps)[flight]
        return _Cause("dash", f", with a burst of {play.speed(peak_mps)}: a dash?")
    if holds_any(motion.launches.steps[motion.is_wall_jump]):
        return _Cause("wall_jump", ": a wall jump, or a stronger one?")
    if holds_any(motion.launches.steps):
        return _Cause("air_jump", ": an air jump, or a stronger one?")
    if motion.steady.glide and holds_any(motion.steady.glide.steps.first):
        return _Cause("glide", ": a glide, or a slower one?")
    carried = carries(motion)
    rises_m = carried.totals(track.upward_mps * track.dt)
    if holds_any(carried.first[rises_m > SLACK_M]):
        return _Cause("climb", ": a mantle, or a climb?")
    if holds_any(carried.first):
        return _Cause("hover", ": a hover, or a wall run?")
    if motion.is_crouch_jump[flight]:
        return _Cause("crouch_jump", ": a crouch in mid-air, or a deeper one?")
    return None


def _too_far(play: _Comparison) -> Iterator[Feat]:
    """Yields the flight that got furthest past the profile's range. Every row is tried, at its own height."""
    motion = play.motion
    track = motion.track
    if not motion.flights.size or play.mover.climbs_without_end:
        return
    rows, flights = motion.flights.one_longer().members()
    take_offs = motion.flights.first[flights]
    rises_m = track.y[rows] - track.y[take_offs]
    distances_m = track.distance_m(take_offs, rows)

    envelope = Envelope.of(play.mover, "never", deepest_m=-rises_m.min())
    highest_m = envelope.rises_m[0]  # A row above this is for `_too_high` to report.
    most_m = envelope.gap_m(np.minimum(rises_m, highest_m))
    excess_m = distances_m - most_m
    count = len(np.unique(flights[excess_m > SLACK_M]))
    if count:
        worst = int(excess_m.argmax())
        cause = _likeliest_cause(play, int(flights[worst])) or _Cause("long_jump", ": a faster or a longer jump?")
        text = f"crossed {play.length(distances_m[worst])}, where {play.length(most_m[worst])} is the most"
        yield play.feat("range", int(take_offs[worst]), text + cause.question, cause=cause.name, count=count)


def _too_high(play: _Comparison) -> Iterator[Feat]:
    """Yields the flight that rose furthest past the ledge that the profile can never reach."""
    motion = play.motion
    most_m = play.mover.band("ledge").never
    rises_m = motion.peak_y - np.fmin(motion.floor_y, motion.track.y[motion.flights.first])
    count = int((rises_m > most_m + SLACK_M).sum())
    if count:
        worst = int(rises_m.argmax())
        cause = _likeliest_cause(play, worst) or _Cause("launch", ": a higher jump, or a jump pad?")
        text = f"rose {play.length(rises_m[worst])}, where {play.length(most_m)} is the most{cause.question}"
        yield play.feat("height", int(motion.flights.first[worst]), text, cause=cause.name, count=count)


def _too_fast(play: _Comparison) -> Iterator[Feat]:
    """Yields the fastest gait, if it is above the profile's top speed."""
    top_mps = play.mover.top_speed_mps
    gaits = gaits_of(play.motion, play.profile)
    if gaits and gaits[-1].value > (1 + SAME_GAIT_SHARE) * top_mps:
        fastest = gaits[-1]
        row = int(steady_runs(play.motion).first[fastest.members].min())
        text = f"ran at {play.speed(fastest.value)}, and the profile's top speed is {play.speed(top_mps)}: a sprint?"
        yield play.feat("speed", row, text, cause="speed_boost", count=fastest.size)


def _bursts(play: _Comparison) -> Iterator[Feat]:
    """Yields the longest burst that is too fast for the profile."""
    track = play.motion.track
    bursts = play.extra_bursts
    if bursts.size:
        lengths_m = track.distance_m(bursts.first, bursts.end)
        worst = int(lengths_m.argmax())
        peak_mps = bursts.greatest(track.speed_mps)[worst]
        text = f"crossed {play.length(lengths_m[worst])} with a burst of {play.speed(peak_mps)}: a dash?"
        yield play.feat("burst", int(bursts.first[worst]), text, cause="dash", count=bursts.size)


def _is_extra_launch(motion: Motion, profile: Profile) -> Flags:
    """Returns whether each launch needs an air jump, in a flight that needs more of those than the profile has."""
    if profile.wall_jump:
        needs_air_jump = motion.is_air_jump
    else:
        is_in_coyote_time = motion.late_s <= profile.coyote_time + SLACK_TICKS / profile.tick_rate
        needs_air_jump = ~is_in_coyote_time
    needed_by_flight = motion.count_by_flight(motion.launches.steps[needs_air_jump])
    is_extra = needs_air_jump & (needed_by_flight[motion.flight_at(motion.launches.steps)] > profile.air_jumps)
    # With no `grounded` column, one alone may be a bounce off a floor that was never stood on.
    if motion.track.grounded is None and is_extra.sum() == 1:
        return np.zeros_like(is_extra)
    return np.asarray(is_extra)


def _launches(play: _Comparison) -> Iterator[Feat]:
    """Yields the first air jump, wall jump and late jump that the profile does not allow."""
    motion = play.motion
    if not len(motion.launches.steps):
        return
    is_extra = _is_extra_launch(motion, play.profile)
    kinds = [
        ("air_jump", motion.is_air_jump, "jumped again in mid-air: an air jump?"),
        ("wall_jump", motion.is_wall_jump, "were thrown up and sideways in mid-air: a wall jump?"),
    ]
    if not (is_extra & motion.is_air_jump).any():  # An extra air jump would explain the late jumps too.
        kinds.append(("coyote_time", motion.is_late_jump, "jumped after walking off an edge: coyote time?"))
    for kind, is_of_kind, text in kinds:
        steps = motion.launches.steps[is_extra & is_of_kind]
        if len(steps):
            yield play.feat(kind, int(steps[0]), text, cause=kind, count=len(steps))


def _glides(play: _Comparison) -> Iterator[Feat]:
    """Yields the first glide, if the profile has none."""
    glide = play.motion.steady.glide
    if glide and not play.profile.glide:
        text = f"fell at a steady {play.speed(glide.speed_mps)}: a glide?"
        yield play.feat("glide", int(glide.steps.first[0]), text, cause="glide", count=glide.steps.size)


def _climbs_and_hovers(play: _Comparison) -> Iterator[Feat]:
    """Yields the first carry that rose, and the first that did not. A mantle explains any within its reach."""
    track = play.motion.track
    carried = carries(play.motion)
    rises_m = track.y[carried.end] - track.y[carried.first]
    if play.profile.mantle_reach:
        is_past_reach = rises_m > play.mover.band("ledge").never
        carried = carried.only(is_past_reach)
        rises_m = rises_m[is_past_reach]

    climbs = carried.only(rises_m > SLACK_M)
    if climbs.size:
        text = f"rose {play.length(rises_m.max())} with no jump or slope: a mantle, a ladder or a lift?"
        yield play.feat("climb", int(climbs.first[0]), text, cause="climb", count=climbs.size)
    hovers = carried.only(rises_m <= SLACK_M)
    if hovers.size:
        text = "hung in the air: a hover, a wall run or a ledge grab?"
        yield play.feat("hover", int(hovers.first[0]), text, cause="hover", count=hovers.size)


def _blinks(play: _Comparison) -> Iterator[Feat]:
    """Yields the first blink, if there were two or more. One alone may be a respawn."""
    steps = blinks(play.motion)
    if len(steps) > 1:
        length_m = play.motion.track.distance_m(steps, steps + 1).max()
        text = f"moved {play.length(length_m)} at once: a blink, or a dash of one tick?"
        yield play.feat("blink", int(steps[0]), text, cause="blink", count=len(steps))


def _crouches(play: _Comparison) -> Iterator[Feat]:
    """Yields the lowest crouch on the ground, if it is lower than the profile's body can get."""
    motion = play.motion
    if motion.track.body_height_m is None:
        return
    least_m = play.profile.crouch_height or play.profile.height
    heights_m = motion.track.body_height_m[1:]
    is_too_low = motion.is_crouched & ~motion.is_air & (heights_m >= LOWEST_CROUCH_M) & (heights_m < least_m - SLACK_M)
    if is_too_low.any():
        step = int(np.where(is_too_low, heights_m, np.inf).argmin())
        text = f"were {play.length(heights_m[step])} tall, where {play.length(least_m)} is the least: a crouch?"
        yield play.feat("crouch", step, text, cause="crouch", count=Stretches.where(is_too_low).size)


def _barriers_passed(play: _Comparison) -> Iterator[Feat]:
    """Yields each passed trial that the profile calls impossible. The gym's own labels may be from an older one."""
    for tally in play.tallies:
        obstacle = tally.trial.obstacle
        if tally.passed_rows and play.mover.judge(obstacle).tier == "impossible":
            size = play.profile.notation.show(obstacle.size, obstacle.measure)
            text = f"passed {tally.trial.id}, though the profile calls a {size} {obstacle.kind} impossible"
            yield play.feat("trial", tally.passed_rows[0], text, cause=obstacle.kind, count=tally.passes)


# In the order in which their feats are reported.
CHECKS = (
    _too_far,
    _too_high,
    _too_fast,
    _bursts,
    _launches,
    _glides,
    _climbs_and_hovers,
    _blinks,
    _crouches,
    _barriers_passed,
)


def feats_beyond(profile: Profile, motion: Motion, tallies: Sequence[TrialTally]) -> list[Feat]:
    """Returns what the player did that the profile calls impossible, whether or not its `unmodelled` admits it."""
    play = _Comparison(motion, Mover(profile), tallies)
    return [feat for check in CHECKS for feat in check(play)]
