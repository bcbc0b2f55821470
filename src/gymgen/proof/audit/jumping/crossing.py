"""A move between two patches that is not a walk, and one step of a route."""

from dataclasses import dataclass
from typing import Literal

from gymgen.character.motion.tiers import Obstacle, Verdict
from gymgen.proof.audit.grades import Grade
from gymgen.world.geometry.mesh import Floats

# A `link` was declared by the designer. A `walk` is a squeeze, step or slope that is not comfortable.
Kind = Literal["jump", "drop", "mantle", "link", "walk"]


@dataclass(frozen=True, eq=False)
class Crossing:
    kind: Kind
    start: Floats  # Before the run-up.
    end: Floats
    source: int  # Spans.
    target: int
    verdict: Verdict
    gap_m: float = 0
    rise_m: float = 0
    about: str = ""  # A declared link's name, or what makes a walk hard.

    @property
    def grade(self) -> Grade:
        return Grade.of(self.verdict.tier)

    @property
    def obstacle(self) -> Obstacle:
        """As the sheet would size it."""
        is_ledge = self.gap_m == 0 and self.rise_m > 0
        return Obstacle("ledge", self.rise_m) if is_ledge else Obstacle("gap", self.gap_m, self.rise_m)

    @property
    def effort(self) -> tuple[Grade, int, float]:
        """For comparing two."""
        return self.grade, len(self.verdict.needs), self.gap_m + 3 * max(0, self.rise_m)
