"""What the audit asks about a character, in the form that it asks."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Band
from gymgen.checks.audit.grades import Grades, graded, is_sure
from gymgen.world.geometry.mesh import Floats

FLAT_M = 0.01  # Floors that differ by less are one floor.
SEAM_RADII = 1 / 15  # A step this low is a seam between meshes. The columns do not tell it from a slope.
STEEPEST_DEG = 88
ENVELOPE_SAMPLES = 64


def _gradient(degrees: float) -> float:
    return math.tan(math.radians(min(degrees, STEEPEST_DEG)))


@dataclass(frozen=True)
class Envelope:
    """How far the character gets at each rise. It is for choosing what to measure, and never decides a tier."""

    rises_m: Floats  # Descending.
    gaps_m: Floats

    @classmethod
    def of(cls, mover: Mover, bound: Literal["sure", "never"], *, deepest_m: float) -> "Envelope":
        top_m = getattr(mover.band("ledge"), bound)
        rises_m = top_m - 1e-6 - np.linspace(0, math.sqrt(top_m + deepest_m + 1), ENVELOPE_SAMPLES) ** 2
        gaps_m = [max(0, getattr(mover.gap_band(rise_m=rise_m), bound)) for rise_m in rises_m.tolist()]
        # Each rise gets the range of the next one down, so that the line between two samples is never short.
        return cls(rises_m, np.maximum.accumulate([*gaps_m[1:], gaps_m[-1]]) + np.arange(len(gaps_m)) * 1e-9)

    def gap_m(self, rise_m: Floats | float) -> Floats:
        return np.asarray(np.interp(-np.asarray(rise_m), -self.rises_m - FLAT_M, self.gaps_m, left=-np.inf))

    def rise_m(self, gap_m: Floats) -> Floats:
        return np.interp(gap_m, self.gaps_m, self.rises_m + FLAT_M, right=-np.inf)


@dataclass(frozen=True)
class Body:
    mover: Mover
    deepest_m: float  # The longest fall in the level.

    @property
    def radius_m(self) -> float:
        return self.mover.profile.radius

    @property
    def height_m(self) -> float:
        return self.mover.profile.height

    @cached_property
    def steps(self) -> Band:
        """One who can jump takes any sure step easily, since it is also a low ledge."""
        band = self.mover.band("step")
        easy_m = min(band.sure, self.mover.band("ledge").comfortable) if self.mover.can_jump else 0
        least_m = SEAM_RADII * self.radius_m
        return Band(max(least_m, band.comfortable, easy_m), max(least_m, band.sure), max(least_m, band.never))

    @cached_property
    def slopes(self) -> Band:
        """As gradients."""
        band = self.mover.band("slope")
        return Band(_gradient(band.comfortable), _gradient(band.sure), _gradient(band.never))

    @property
    def openings(self) -> Band:
        return self.mover.band("door")

    @property
    def standing_m(self) -> float:
        """The lowest ceiling that it surely stands under."""
        return self.mover.band("ceiling").sure

    @property
    def ceilings(self) -> Band:
        """At its lowest, crouched if it can."""
        return self.mover.crouch_band or self.mover.band("ceiling")

    def under(self, headroom_m: Floats, *, generous_m: Floats) -> Grades:
        """As on the sheet, it crouches only where it must."""
        standing = graded(self.mover.band("ceiling"), headroom_m, generous=generous_m)
        return np.where(is_sure(standing), standing, graded(self.ceilings, headroom_m, generous=generous_m))

    @property
    def widest_to_m(self) -> float:
        """The height up to which it has its full width, however it crouches."""
        rounding_m = self.radius_m if self.mover.profile.shape == "capsule" else 0
        return max(self.ceilings.never - rounding_m, self.ceilings.never / 2)

    @cached_property
    def recovery_m(self) -> float:
        """How far it can come back up after being forced below its take-off."""
        mover = self.mover
        return max(self.steps.never, mover.band("ledge").never - mover.jumps.highest_apex_m(mover.arc))

    @cached_property
    def surely(self) -> Envelope:
        return Envelope.of(self.mover, "sure", deepest_m=self.deepest_m)

    @cached_property
    def at_most(self) -> Envelope:
        return Envelope.of(self.mover, "never", deepest_m=self.deepest_m)
