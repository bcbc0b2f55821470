"""A track, with all that has been found in it.

`Motion.of` takes a track and runs the finders of this folder. Its properties then answer what fitting and checking both
ask: which flights were jumps, from what floor and how high, and what kind each launch in mid-air was.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gymgen.measure.clusters import heaviest_cluster
from gymgen.measure.events.arcs import Arcs, arcs_of
from gymgen.measure.events.bursts import bursts_of
from gymgen.measure.events.flights import airborne
from gymgen.measure.events.launches import SLOWEST_LAUNCH_MPS, AirLaunches
from gymgen.measure.events.steady import SteadyInAir, steady_in_air
from gymgen.measure.events.tucks import Tucks
from gymgen.measure.reading.track import Track
from gymgen.measure.stretches import Flags, Stretches
from gymgen.world.geometry.mesh import Floats, Ints

# The latest after leaving an edge that a jump may be coyote time. Too low takes a late jump for an air jump, and too
# high does the reverse.
LONGEST_COYOTE_S = 0.5
# A body on a floor is pushed in and out of it by about a millimetre a tick. Too low breaks level ground into scraps,
# and too high takes gentle slopes for it.
FLOOR_JITTER_MPS = 0.07
# The shares within which straight air jumps agree in launch speed, and within which a kick is as fast as they are. Too
# low takes an air jump with a sharp turn for a wall jump, and too high does the reverse.
SAME_AIR_JUMP_SHARE = 0.02
KICK_LIKE_AIR_JUMP_SHARE = 0.04
# The standing height is the greatest that was kept for this long in all. Too low takes a brief stretch for it.
LEAST_UPRIGHT_S = 0.5
# The body is crouched when it is under this share of that. Too high takes an animated collider's bobbing for a crouch.
CROUCHED_SHARE = 0.95
# A jump is from an edge if the feet sank, and were on level ground this recently. A round foot rolls off for that long.
ROLLING_OFF_S = 0.25


@dataclass(frozen=True)
class Motion:
    track: Track
    arcs: Arcs  # The parabolas that the body followed in the air.
    steady: SteadyInAir  # Its held jumps, glides and falls at terminal speed.
    bursts: Stretches  # The steps of each sudden, brief speed, on the ground or off it.
    is_air: Flags  # (steps,) Whether the step is off the ground.
    flights: Stretches  # The steps of each unbroken time off the ground.
    launches: AirLaunches  # The jumps that were made in mid-air.
    tucks: Tucks  # The crouches that drew the feet up there.

    @classmethod
    def of(cls, track: Track) -> "Motion":
        arcs = arcs_of(track)
        bursts = bursts_of(track)
        steady = steady_in_air(track, arcs)
        air = airborne(track, arcs, steady, bursts)
        return cls(track, arcs, steady, bursts, air.is_air, air.flights, air.launches, air.tucks)

    @cached_property
    def is_level_ground(self) -> Flags:
        """Whether each step is on a level floor."""
        return ~self.is_air & (np.abs(self.track.upward_mps) <= self.track.noise_mps + FLOOR_JITTER_MPS)

    @cached_property
    def is_standing(self) -> Flags:
        """Whether each row is on the ground, as it is unless the steps on both sides of it are in the air."""
        return np.asarray(~(np.r_[self.is_air, False] & np.r_[False, self.is_air]))

    @cached_property
    def standing_height_m(self) -> float | None:
        """How tall the body is when upright, or None if its height was not recorded for long enough."""
        if self.track.body_height_m is None:
            return None
        heights_m = np.where(self.is_air | self.track.is_cut, np.nan, self.track.body_height_m[1:])
        tallest_first = np.argsort(-heights_m)[: np.isfinite(heights_m).sum()]
        is_long_enough = self.track.dt[tallest_first].cumsum() >= LEAST_UPRIGHT_S
        return float(heights_m[tallest_first[is_long_enough.argmax()]]) if is_long_enough.any() else None

    @cached_property
    def is_crouched(self) -> Flags:
        """Whether the body is known to be crouched at the end of each step."""
        if self.track.body_height_m is None or not self.standing_height_m:
            return np.zeros(self.track.step_count, bool)
        return self.track.body_height_m[1:] < CROUCHED_SHARE * self.standing_height_m

    def flight_at(self, steps: Ints) -> Ints:
        """Returns the index of the flight that each step is in, or else of the last flight before it."""
        return np.maximum(np.searchsorted(self.flights.first, steps, "right") - 1, 0)

    def count_by_flight(self, steps: Ints) -> Ints:
        """Returns how many of these steps are in each flight."""
        steps = np.sort(steps)
        return np.searchsorted(steps, self.flights.end) - np.searchsorted(steps, self.flights.first)

    @cached_property
    def first_arcs(self) -> Arcs:
        """The first arc of each flight."""
        return self.arcs.only(np.searchsorted(self.arcs.steps.end, self.flights.first + 1, "right"))

    @cached_property
    def is_jump(self) -> Flags:
        """Whether each flight began upward. A hop may be too brief to make a rising arc, so its first steps count."""
        take_offs = Stretches(self.track.clamped(self.flights.first - 2), self.flights.first + 1)
        return self.first_arcs.is_rising | (take_offs.greatest(self.track.upward_mps) > SLOWEST_LAUNCH_MPS)

    @cached_property
    def floor_y(self) -> Floats:
        """The height of the level floor that each flight left. NaN if it left a slope, or began with a respawn."""
        floor_y = np.full(self.flights.size, np.nan)
        follows_a_cut = self.track.is_cut[self.flights.first - 1]
        for steps_back in (2, 1):  # The step just before may hold part of the take-off. If it is level, it is used.
            steps = self.track.clamped(self.flights.first - steps_back)
            floor_y = np.where(self.is_level_ground[steps] & ~follows_a_cut, self.track.y[steps], floor_y)
        return floor_y

    @cached_property
    def peak_y(self) -> Floats:
        """The height of each flight's highest row."""
        return self.flights.one_longer().greatest(self.track.y)

    @cached_property
    def has_an_ability(self) -> Flags:
        """Whether each flight has a launch, a burst or a glide in it."""
        ability_steps = [self.launches.steps, self.bursts.first, self.bursts.end - 1]
        if self.steady.glide:
            ability_steps.append(self.steady.glide.steps.first)
        return self.count_by_flight(np.concatenate(ability_steps)) > 0

    @cached_property
    def is_lone_jump(self) -> Flags:
        """Whether each flight is one jump from a level floor, with no launch, burst or glide in it."""
        is_off_a_floor = np.isfinite(self.floor_y) & np.isnan(self.barely_late_s)
        return np.asarray(self.is_jump & is_off_a_floor & ~self.has_an_ability)

    @cached_property
    def is_crouch_jump(self) -> Flags:
        """Whether the body crouched in each flight, as its height or a tuck shows."""
        is_crouching = self.is_crouched & (self.track.growth_mps < 0)
        from_take_off = Stretches(self.track.clamped(self.flights.first - 1), self.flights.end)
        return (from_take_off.totals(is_crouching) > 0) | (self.count_by_flight(self.tucks.steps.first) > 0)

    @cached_property
    def is_plain_jump(self) -> Flags:
        """Whether each flight is a lone jump with no crouch in it."""
        return self.is_lone_jump & ~self.is_crouch_jump

    @cached_property
    def is_from_an_edge(self) -> Flags:
        """Whether each flight is a jump that began just after the feet sank from a level floor."""
        track = self.track
        take_offs = self.first_arcs.steps.first
        level_rows = np.r_[0, np.flatnonzero(self.is_level_ground) + 1]
        edges = level_rows[np.searchsorted(level_rows, take_offs, "right") - 1]
        sinking = Stretches(edges, take_offs)
        is_soon = track.seconds(sinking) <= ROLLING_OFF_S
        has_sunk = sinking.totals(track.upward_mps < -track.noise_mps) > 0
        is_unbroken = sinking.totals(track.is_cut) == 0
        return np.asarray(self.first_arcs.is_rising & is_soon & has_sunk & is_unbroken)

    @cached_property
    def barely_late_s(self) -> Floats:
        """How late each flight's jump was, if it came off an edge too soon for the fall to make an arc. Else NaN.

        Only the `grounded` column tells that from a jump at the top of a slope.
        """
        track = self.track
        if track.is_written_in_air is None:
            return np.full(self.flights.size, np.nan)
        take_offs = self.first_arcs.steps.first
        falls = Stretches(np.minimum(self.flights.first, take_offs), take_offs)
        is_falling = track.is_written_in_air & (track.upward_mps < -track.noise_mps)
        is_unbroken = falls.totals(~track.is_written_in_air) == 0
        late_s = falls.totals(np.where(is_falling, track.dt, 0))
        return np.where(self.is_from_an_edge & is_unbroken & (late_s > 0), late_s, np.nan)

    @cached_property
    def late_s(self) -> Floats:
        """How long after a walk off an edge each launch came. NaN unless it was its flight's first, and came soon."""
        flights = self.flight_at(self.launches.steps)
        first_steps = self.flights.first[flights]
        # A fall from an edge begins at its parabola's apex, and no more than a step before the flight is first seen.
        earliest_t = self.track.t[first_steps] - self.track.dt[first_steps]
        edge_t = np.maximum(self.first_arcs.apex_t[flights], earliest_t)
        late_s = self.launches.t - edge_t
        is_first = np.diff(flights, prepend=-1) > 0
        return np.where(is_first & ~self.is_jump[flights] & (late_s <= LONGEST_COYOTE_S), late_s, np.nan)

    @cached_property
    def is_late_jump(self) -> Flags:
        """Whether each launch may be a jump in coyote time."""
        return np.isfinite(self.late_s)

    @cached_property
    def is_air_jump(self) -> Flags:
        """Whether each launch is an air jump: it is not late, and it is straight or as fast as the straight ones."""
        is_straight = ~self.is_late_jump & ~self.launches.is_kick
        straight = heaviest_cluster(np.nan_to_num(self.launches.upward_mps[is_straight]), within=SAME_AIR_JUMP_SHARE)
        if not straight:
            return is_straight
        is_as_fast = np.abs(self.launches.upward_mps / straight.value - 1) < KICK_LIKE_AIR_JUMP_SHARE
        return is_straight | (is_as_fast & ~self.is_late_jump)

    @cached_property
    def is_wall_jump(self) -> Flags:
        """Whether each launch is a kick off a wall, as it is if it is neither a late jump nor an air jump."""
        return ~self.is_air_jump & ~self.is_late_jump
