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


@dataclass(frozen=True)
class Motion:
    track: Track
    arcs: Arcs  # The parabolas that the body followed in the air.
    steady: SteadyInAir  # Its held jumps, glides and falls at terminal speed.
    bursts: Stretches  # The steps of each sudden, brief speed, on the ground or off it.
    is_air: Flags  # (steps,) Whether the step is off the ground.
    flights: Stretches  # The steps of each unbroken time off the ground.
    launches: AirLaunches  # The jumps that were made in mid-air.

    @classmethod
    def of(cls, track: Track) -> "Motion":
        arcs = arcs_of(track)
        bursts = bursts_of(track)
        steady = steady_in_air(track, arcs)
        air = airborne(track, arcs, steady, bursts)
        return cls(track, arcs, steady, bursts, air.is_air, air.flights, air.launches)

    @cached_property
    def is_level_ground(self) -> Flags:
        """Whether each step is on a level floor."""
        return ~self.is_air & (np.abs(self.track.upward_mps) <= self.track.noise_mps + FLOOR_JITTER_MPS)

    @cached_property
    def is_standing(self) -> Flags:
        """Whether each row is on the ground, as it is unless the steps on both sides of it are in the air."""
        return np.asarray(~(np.r_[self.is_air, False] & np.r_[False, self.is_air]))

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
    def is_plain_jump(self) -> Flags:
        """Whether each flight is one jump from a level floor, with no launch, burst or glide in it."""
        ability_steps = [self.launches.steps, self.bursts.first, self.bursts.end - 1]
        if self.steady.glide:
            ability_steps.append(self.steady.glide.steps.first)
        has_no_ability = self.count_by_flight(np.concatenate(ability_steps)) == 0
        return np.asarray(self.is_jump & np.isfinite(self.floor_y) & has_no_ability)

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
