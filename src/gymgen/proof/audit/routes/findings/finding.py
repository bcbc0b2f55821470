"""One place to go and look at, and how findings are ranked and merged."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np

from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.surface.columns import VOID
from gymgen.world.geometry.mesh import Floats

# These are words of the JSON, in the order in which they are listed.
FindingKind = Literal[
    "lost_route",
    "new_skip",
    "trap",
    "one_way",
    "uncertain_jump",
    "uncertain_ledge",
    "uncertain_walk",
    "way_round",
    "narrow",
    "low",
    "unreachable",
]
FINDING_KINDS: tuple[FindingKind, ...] = get_args(FindingKind)


POINTS_OF_AN_ARC = 13
# A move is drawn as an arc, which arches by a quarter of its rise times this, and of its length times the next.
ARCH_FOR_RISE = 1.5
ARCH_FOR_LENGTH = 0.5


class ShownMove(NamedTuple):
    """A jump, a drop or a trip that is to be shown, whether or not it can be made."""

    start: Floats  # (3,)
    end: Floats

    @classmethod
    def of(cls, crossing: Crossing) -> "ShownMove":
        return cls(crossing.start, crossing.end)

    @property
    def line(self) -> Floats:
        """The (n, 3) points of an arc from its start to its end. It is no real flight."""
        share = np.linspace(0, 1, POINTS_OF_AN_ARC)
        dx, dy, dz = self.end - self.start
        points = np.linspace(self.start, self.end, POINTS_OF_AN_ARC)
        points[:, 1] += share * (1 - share) * (abs(dy) * ARCH_FOR_RISE + math.hypot(dx, dz) * ARCH_FOR_LENGTH)
        return points


class Reason(NamedTuple):
    """Why a place is not surely reached."""

    text: str
    move: ShownMove | None = None  # The one that the text is about.


@dataclass(frozen=True, eq=False)
class Finding:
    kind: FindingKind
    at: Floats  # (3,)
    message: str
    weight: float  # What it is ranked by. As a rule that is the area at stake, in square metres.
    meshes: tuple[str, ...] = ()  # The names of those that it is on.
    is_roof: bool = False  # It is about a roof or the top of a wall, so it ranks below the rest.
    span: int = VOID  # For a trap or a drop, where the player comes down.
    move: ShownMove | None = None  # The one that it is about.


def ranked_and_merged(findings: Iterable[Finding], *, within_m: float) -> list[Finding]:
    """Returns the findings by rank, without any that is near a higher one of its own kind."""
    kept = []
    kept_places: dict[FindingKind, list[Floats]] = defaultdict(list)
    for finding in sorted(findings, key=lambda each: (each.is_roof, -each.weight)):
        if all(math.dist(finding.at, place) > within_m for place in kept_places[finding.kind]):
            kept.append(finding)
            kept_places[finding.kind].append(finding.at)
    return kept
