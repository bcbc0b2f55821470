"""Steps that wind about a vertical axis, starting on its -X side and heading along +Z."""

import math
from itertools import pairwise
from typing import NamedTuple

from gymgen.character.metrics.sizes import Sizes
from gymgen.world.geometry.solids import Plate, Point, Point2, Prism, Solid
from gymgen.world.kit.flight import Flight

QUARTER_DEG = 90
WIDEST_SEGMENT_DEG = 22.5


class Helix(NamedTuple):
    flight: Flight
    turn_deg: float
    cuts: int  # Segments to a step.
    inner: int  # Radii.
    outer: int
    axis: Point2  # As x and z.

    @classmethod
    def of(cls, sizes: Sizes, flight: Flight, *, width: int, turn_deg: float) -> "Helix":
        """With its footprint's least corner at the origin."""
        # Whole quarters have whole segments, so that the rim touches each side of the footprint.
        quarters = round(turn_deg / QUARTER_DEG) if turn_deg % QUARTER_DEG == 0 else 1
        cuts = math.ceil(turn_deg / WIDEST_SEGMENT_DEG / flight.steps)
        while cuts * flight.steps % quarters:
            cuts += 1
        # The inner edge is the steepest line up, so that is where the tread has its full depth.
        segment_rad = math.radians(turn_deg) / (cuts * flight.steps)
        outer = sizes.grid.whole(flight.tread / cuts / math.sin(segment_rad) + width)
        helix = cls(flight, turn_deg, cuts, outer - width, outer, (0, 0))
        rim = [helix.rim(outer, segment) for segment in range(helix.segments + 1)]
        return helix._replace(axis=(outer, 0.0 - min(z for _, z in rim)))

    @property
    def segments(self) -> int:
        return self.cuts * self.flight.steps

    def rim(self, radius: float, segment: int) -> Point2:
        x, z = self.axis
        angle = math.radians(self.turn_deg) * segment / self.segments
        return round(x - radius * math.cos(angle), 6), round(z + radius * math.sin(angle), 6)

    def _on_ramp(self, radius: float, segment: int) -> Point:
        x, z = self.rim(radius, segment)
        return x, round(self.flight.rise * segment / self.segments, 6), z

    def steps(self) -> list[Solid]:
        """Each is two risers thick, so there is headroom under them."""
        spokes = [(self.rim(self.inner, i), self.rim(self.outer, i)) for i in range(self.segments + 1)]
        wedges = tuple((*near, *reversed(far)) for near, far in pairwise(spokes))
        height = self.flight.height
        solids = list[Solid]()
        for step in range(self.flight.steps):
            cells = wedges[step * self.cuts : (step + 1) * self.cuts]
            solids.append(Prism.from_above(*cells, y=(height(max(0, step - 1)), height(step + 1))))
        return solids

    def ramp(self) -> list[Solid]:
        plates: list[Solid] = []
        spokes = ((self._on_ramp(self.inner, i), self._on_ramp(self.outer, i)) for i in range(self.segments + 1))
        for (a, b), (d, c) in pairwise(spokes):
            plates += (Plate(top, self.flight.height(1)) for top in ((a, b, c), (a, c, d)))
        return plates

    def column(self) -> Prism:
        """For three quarters of a turn. It is square in the fourth, to line the way in and the way out."""
        x, z = self.axis
        ring = [self.rim(self.inner, i) for i in range(self.segments + 1)]
        return Prism.from_above([*ring, (x - self.inner, z - self.inner)], y=(0, self.flight.rise))
