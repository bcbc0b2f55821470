"""The straight line of a jump that is to be measured, and the sizes by which a line is followed over the grid."""

from dataclasses import dataclass

from gymgen.proof.audit.arrays import Array, Records
from gymgen.proof.audit.surface.columns import Columns
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints

# Between samples along a line. Over 0.707, a line can pass through a diagonal wall unseen. Less is only slower.
STRIDE_CELLS = 0.7
# How far a floor's cells may go on past its real edge: a cell's diagonal. With less, run-ups begin in the air. With
# more, small floors have no run-up.
OVERREACH_CELLS = 1.5
# Floors that differ by no more are level, to a run or a jump. Too low, and uneven paving ends a run-up. Too high, and a
# kerb does not.
LARGEST_BUMP_M = 3 * FLAT_M


@dataclass(frozen=True, eq=False)
class JumpLines(Records):
    """Jumps to be measured: from the edge of one floor, along a heading, to the edge of another."""

    connection: Ints  # Lines with the same number join the same two floors, so only the easiest is wanted.
    source: Array  # The span at the take-off.
    target: Array  # The span at the landing.
    take_off: Floats  # (n, 2)
    heading: Floats  # (n, 2), of length 1.
    gap_m: Floats  # It is 0 for a ledge that is climbed from its foot, or dropped from onto that.

    def xz_at(self, along_m: Floats) -> Floats:
        """Returns the point of each line that is some way past its take-off, or before it if that is negative."""
        return self.take_off + self.heading * along_m[:, None]

    def take_off_y(self, columns: Columns) -> Floats:
        """Returns the lowest that the feet may be at each take-off, which on a slope is under the span's top."""
        return columns.top_y[self.source] - columns.tilt_m(self.source)
