"""A character's sizes and limits, in the form that the audit asks for them."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Band
from gymgen.proof.audit.arrays import Flags
from gymgen.proof.audit.grades import ROUNDING_M, Grades, graded, is_sure
from gymgen.proof.envelope import Envelope
from gymgen.world.geometry.mesh import Floats

# A step this low is a seam between meshes, which any character walks over. Too low, and one that cannot step is stopped
# by the grid's own error on slopes. Too high, and it climbs real kerbs.
SEAM_RADII = 1 / 15
STEEPEST_DEG = 88  # Slope limits are held to this, so that their gradients stay under a wall's, which is NO_FLOOR.


def _gradient(degrees: float) -> float:
    return math.tan(math.radians(min(degrees, STEEPEST_DEG)))


@dataclass(frozen=True, eq=False)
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
        """The heights of steps. One who can jump takes any sure step in comfort, if it is also a comfortable ledge."""
        band = self.mover.band("step")
        hop_m = min(band.sure, self.mover.band("ledge").comfortable) if self.mover.can_jump else 0
        seam_m = SEAM_RADII * self.radius_m
        return Band(max(seam_m, band.comfortable, hop_m), max(seam_m, band.sure), max(seam_m, band.never))

    @cached_property
    def slopes(self) -> Band:
        """The gradients of slopes, as rise over run."""
        band = self.mover.band("slope")
        return Band(_gradient(band.comfortable), _gradient(band.sure), _gradient(band.never))

    @property
    def ledges(self) -> Band:
        """The heights of ledges that are jumped or mantled onto."""
        return self.mover.band("ledge")

    @property
    def openings(self) -> Band:
        """The widths of openings between walls."""
        return self.mover.band("door")

    @property
    def ceilings(self) -> Band:
        """The heights of ceilings, for the body at its lowest: crouched, if it can crouch."""
        return self.mover.crouch_band or self.mover.band("ceiling")

    @property
    def standing_m(self) -> float:
        """The lowest ceiling that it surely stands under."""
        return self.mover.band("ceiling").sure

    @property
    def shoulder_m(self) -> float:
        """The height up to which it has its full width, however it crouches."""
        rounding_m = self.radius_m if self.mover.profile.shape == "capsule" else 0
        return max(self.ceilings.never - rounding_m, self.ceilings.never / 2)

    @cached_property
    def recovery_m(self) -> float:
        """How far it can come back up once it is falling: by a step, or by whatever it has besides a plain jump."""
        plain_jump_m = self.mover.jumps.highest_apex_m(self.mover.arc)
        return max(self.steps.never, self.ledges.never - plain_jump_m)

    @property
    def sure_fall_m(self) -> float:
        """The highest drop that it surely survives."""
        return (self.mover.profile.fall_limit or math.inf) + ROUNDING_M

    @property
    def possible_fall_m(self) -> float:
        """The highest drop that it might survive. In many games, a move in mid-air starts a fall afresh."""
        profile = self.mover.profile
        may_break_a_fall = profile.air_jumps or profile.dash or profile.glide or profile.wall_jump
        return math.inf if may_break_a_fall else self.sure_fall_m

    def must_crouch(self, headroom_m: Floats) -> Flags:
        """Returns which ceilings it crouches under, if it can crouch."""
        return (headroom_m < self.standing_m - ROUNDING_M) & (self.mover.crouch_band is not None)

    @cached_property
    def sure_range(self) -> Envelope:
        """How far it surely jumps, at each rise."""
        return Envelope.of(self.mover, "sure", deepest_m=self.deepest_m)

    @cached_property
    def possible_range(self) -> Envelope:
        """How far it could possibly jump, at each rise."""
        return Envelope.of(self.mover, "never", deepest_m=self.deepest_m)

    def headroom_grades(self, headroom_m: Floats, *, generous_m: Floats) -> Grades:
        """Returns the grade of passing under each ceiling. As on the sheet, the body crouches only where it must."""
        standing = graded(self.mover.band("ceiling"), headroom_m, generous=generous_m)
        crouched = graded(self.ceilings, headroom_m, generous=generous_m)
        return np.where(is_sure(standing), standing, crouched)
