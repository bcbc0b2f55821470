"""Takes the lengths of a path's legs and its rise, and gives ways of crossing them in jumps, the best first.

One jump is as hard as the plan asks, and is level where it can be, so that it is as hard in both directions. The others
are comfortable, and share the rest of the rise evenly. They are the widest, and so the fewest, that can carry it.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from gymgen.character.motion.tiers import Bound
from gymgen.world.plans.links.sizing import ObstacleSizer

# The hard jump is tried with the whole rise divided by each of these. With fewer, more short paths are refused.
SHARES_OF_THE_RISE = (6, 4, 3, 2, 1)


class Hop(NamedTuple):
    """One jump."""

    gap: int
    rise: int
    is_hard: bool = False


Legs = list[list[Hop]]  # The jumps of each leg.


@dataclass(frozen=True)
class HopChooser:
    sizer: ObstacleSizer
    lengths: Sequence[float]  # Of each leg, between the platforms at its two ends.
    rise: int  # Of the whole path. It is negative if the path falls.
    platform: int  # The least length of one.
    bound: Bound = "comfortable"  # What the jumps other than the hard one must be within.
    is_two_way: bool = True  # Whether a falling jump must also be within that going back up.

    def _is_survived(self, rise: int) -> bool:
        """Returns whether a jump ends within everyone's `fall_limit`, which games measure from the top of the jump."""
        draft = self.sizer.draft
        limited = [mover for mover in draft.cast.bounded if mover.profile.fall_limit]
        drop_m = draft.sizes.grid.metres(-rise)
        return rise >= 0 or all(drop_m + each.band("ledge").never <= (each.profile.fall_limit or 0) for each in limited)

    def _widest_gap(self, rise: int) -> int:
        """Returns the widest gap on the grid that every jumper manages with this rise, with no ability."""
        draft = self.sizer.draft
        if not self._is_survived(rise):
            return 0
        rise_m = draft.sizes.grid.metres(abs(rise) if self.is_two_way else max(0, rise))
        bands = (mover.gap_band_with(None, rise_m=rise_m) for mover in draft.cast.jumpers or draft.cast)
        return draft.sizes.grid.at_most(min(getattr(band, self.bound) for band in bands))

    def _gaps_in(self, length: float, gap: int, hard: Hop | None) -> list[int]:
        """Returns the gaps that fill a leg, besides the hard one if that is in it."""
        if hard:
            return [gap] * int((length - hard.gap) // (gap + self.platform))
        return [min(gap, math.floor(length))] * max(1, int((length + self.platform) // (gap + self.platform)))

    def _around(self, hard: Hop | None, hard_leg: int) -> Legs | None:
        """Returns the fewest easy jumps that go with a hard one at the start of a leg, or None if none are enough."""
        sizes = self.sizer.draft.sizes
        rise = self.rise - (hard.rise if hard else 0)
        hard_by_leg = [hard if leg == hard_leg else None for leg in range(len(self.lengths))]
        for widest in range(self._widest_gap(0), sizes.body_width - 1, -sizes.grid.cell):
            gaps = [self._gaps_in(length, widest, each) for length, each in zip(self.lengths, hard_by_leg, strict=True)]
            count = sum(map(len, gaps))
            if rise and not count:
                continue
            heights = [rise * number // max(1, count) for number in range(count + 1)]
            rises = [after - before for before, after in itertools.pairwise(heights)]
            if count and max(itertools.chain(*gaps)) > self._widest_gap(max(rises, key=abs)):
                continue
            next_rise = iter(rises)
            legs = [[Hop(gap, next(next_rise)) for gap in leg] for leg in gaps]
            if hard:
                legs[hard_leg].insert(0, hard)
            return legs
        return None

    def _hard_hops(self) -> Iterator[tuple[Hop, int]]:
        """Yields each hard jump that fits in a leg, with the number of that leg."""
        grid = self.sizer.draft.sizes.grid
        for rise in dict.fromkeys((0, *(int(self.rise / share) for share in SHARES_OF_THE_RISE))):
            sizer = replace(self.sizer, rise_m=grid.metres(rise))
            for leg, length in enumerate(self.lengths):
                if self._is_survived(rise) and (gap := sizer.size(most=length)):
                    yield Hop(gap, rise, is_hard=True), leg

    def choices(self) -> Iterator[Legs]:
        if self.sizer.too_easy_m <= 0:
            yield from filter(None, [self._around(None, 0)])
        else:
            yield from filter(None, itertools.starmap(self._around, self._hard_hops()))
