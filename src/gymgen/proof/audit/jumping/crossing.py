"""A way from one patch to another that is not a comfortable walk. A route is a list of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from gymgen.character.motion.tiers import Obstacle, Verdict
from gymgen.proof.audit.grades import Grade
from gymgen.world.geometry.mesh import Floats, Ints
from gymgen.world.landmarks import UncertainZone

# These are words of the JSON. A `link` is a trip by a connector. A `walk` is a hard squeeze, step, slope or stair.
CrossingKind = Literal["jump", "drop", "mantle", "link", "walk"]
# How many metres of gap are as hard as one of rise. It orders crossings of one tier, so it only changes which is shown.
GAP_FOR_RISE = 3


class Effort(NamedTuple):
    """How hard a crossing is. The easier of two compares as the less."""

    grade: Grade
    abilities: int  # How many it needs.
    size_m: float  # Its gap and its rise together.


@dataclass(frozen=True, eq=False)
class Crossing:
    kind: CrossingKind
    start: Floats  # (3,): where the run-up begins.
    end: Floats  # (3,): where the feet come down.
    source: int  # The span that it leaves.
    target: int  # The span that it leads to.
    verdict: Verdict
    gap_m: float = 0  # From edge to edge, seen from above.
    rise_m: float = 0  # Negative for a way down.
    about: str = ""  # A connector's name, or what makes a walk hard.
    is_touch: bool = False  # It is a jump to touch a goal in the air, and leads to no other floor.
    zone: UncertainZone | None = None  # The one that it goes through, if it is only a guess at what that allows.

    @property
    def grade(self) -> Grade:
        return Grade.of(self.verdict.tier)

    @property
    def is_connector(self) -> bool:
        return self.kind == "link"

    @property
    def is_on_the_spot(self) -> bool:
        """Whether it is a hard walk that is known only by one place, as all but a flight of stairs are."""
        return self.kind == "walk" and not self.rise_m

    @property
    def obstacle(self) -> Obstacle:
        """The ledge or the gap that the sheet would take it for."""
        is_ledge = self.gap_m == 0 and self.rise_m > 0
        return Obstacle("ledge", self.rise_m) if is_ledge else Obstacle("gap", self.gap_m, self.rise_m)

    @property
    def effort(self) -> Effort:
        return Effort(self.grade, len(self.verdict.needs), self.gap_m + GAP_FOR_RISE * max(0, self.rise_m))


def spans_joined_by(crossings: Sequence[Crossing]) -> Ints:
    """Returns (n, 2): the source and the target of each crossing."""
    return np.array([[each.source for each in crossings], [each.target for each in crossings]], np.int64).T
