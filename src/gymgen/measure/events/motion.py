"""A track, with all that has been found in it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gymgen.measure.events.arcs import Arcs, arcs_of
from gymgen.measure.events.bursts import bursts_of
from gymgen.measure.events.flights import AirLaunches, flights_of
from gymgen.measure.events.steady import Aloft, aloft_of
from gymgen.measure.reading.track import Track
from gymgen.measure.samples import Flags, Stretches
from gymgen.world.geometry.mesh import Floats, Ints

LEAST_AIR_JUMP_MPS = 1.5
LATEST_COYOTE_S = 0.5
JITTER_MPS = 0.07  # A body on a floor is pushed in and out of it by about a millimetre.


@dataclass(frozen=True)
class Motion:
    track: Track
    arcs: Arcs
    aloft: Aloft
    bursts: Stretches
    is_air: Flags  # By step.
    flights: Stretches
    _launches: AirLaunches

    @classmethod
    def of(cls, track: Track) -> "Motion":
        arcs = arcs_of(track)
        bursts = bursts_of(track)
        aloft = aloft_of(track, arcs)
        return cls(track, arcs, aloft, bursts, *flights_of(track, arcs, aloft, bursts))

    @cached_property
    def is_level_ground(self) -> Flags:
        """By step."""
        return ~self.is_air & (np.abs(self.track.rising) <= 2 * self.track.blur_mps + JITTER_MPS)

    def flight_at(self, steps: Ints) -> Ints:
        """The one that each step is in, or else the last before it."""
        return np.maximum(np.searchsorted(self.flights.first, steps, "right") - 1, 0)

    def per_flight(self, steps: Ints) -> Ints:
        """How many of some steps are in each."""
        steps = np.sort(steps)
        return np.searchsorted(steps, self.flights.end) - np.searchsorted(steps, self.flights.first)

    @cached_property
    def first_arcs(self) -> Arcs:
        """By flight."""
        return self.arcs.only(np.searchsorted(self.arcs.steps.end, self.flights.first + 1, "right"))

    @cached_property
    def is_jump(self) -> Flags:
        """By flight: it began upward."""
        early = Stretches(np.maximum(self.flights.first - 2, 0), self.flights.first + 1)
        return self.first_arcs.is_rising | (early.greatest(self.track.rising) > LEAST_AIR_JUMP_MPS)

    @cached_property
    def floor_y(self) -> Floats:
        """By flight: the level floor that it left, or NaN if it left a slope or was put in the air."""
        y = np.full(len(self.flights.first), np.nan)
        first = self.flights.first
        for back in (2, 1):
            steps = np.maximum(first - back, 0)
            y = np.where(self.is_level_ground[steps] & ~self.track.is_cut[first - 1], self.track.y[steps], y)
        return y

    @cached_property
    def peak_y(self) -> Floats:
        return Stretches(self.flights.first, self.flights.end + 1).greatest(self.track.y)

    @cached_property
    def launches(self) -> AirLaunches:
        """In the air, less the little bounces off edges."""
        first_t = self.track.t[self.arcs.steps.first[self._launches.arc]]
        kept = self.arcs.only(self._launches.arc).rising_at(first_t) > LEAST_AIR_JUMP_MPS
        arc, t, speed, is_kick = self._launches
        return AirLaunches(arc[kept], t[kept], speed[kept], is_kick[kept])

    @cached_property
    def launch_steps(self) -> Ints:
        return self.arcs.steps.first[self.launches.arc]

    @cached_property
    def late_s(self) -> Floats:
        """By launch: how long after a walk off an edge it came. NaN unless it was soon after, and the first."""
        flight = self.flight_at(self.launch_steps)
        fall = self.first_arcs.only(flight)
        late_s = self.launches.t - np.maximum(
            fall.apex_t, self.track.t[self.flights.first[flight]] - self.track.dt[self.flights.first[flight]]
        )
        is_first = np.diff(flight, prepend=-1) > 0
        return np.where(is_first & ~self.is_jump[flight] & (late_s <= LATEST_COYOTE_S), late_s, np.nan)

    @cached_property
    def is_plain(self) -> Flags:
        """By flight: one jump from a level floor, with nothing used in the air."""
        aided = [self.launch_steps, self.bursts.first, self.bursts.end - 1]
        aided += [self.aloft.glide.steps.first] if self.aloft.glide else []
        return np.asarray(self.is_jump & np.isfinite(self.floor_y) & (self.per_flight(np.concatenate(aided)) == 0))
