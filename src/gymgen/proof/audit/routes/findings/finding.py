"""One place to go and look at, and how findings are ranked and merged."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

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


@dataclass(frozen=True, eq=False)
class Finding:
    kind: FindingKind
    at: Floats  # (3,)
    message: str
    weight: float  # What it is ranked by. As a rule that is the area at stake, in square metres.
    meshes: tuple[str, ...] = ()  # The names of those that it is on.
    is_roof: bool = False  # It is about a roof or the top of a wall, so it ranks below the rest.
    span: int = VOID  # For a trap or a drop, where the player comes down.


def ranked_and_merged(findings: Iterable[Finding], *, within_m: float) -> list[Finding]:
    """Returns the findings by rank, without any that is near a higher one of its own kind."""
    kept = []
    kept_places: dict[FindingKind, list[Floats]] = defaultdict(list)
    for finding in sorted(findings, key=lambda each: (each.is_roof, -each.weight)):
        if all(math.dist(finding.at, place) > within_m for place in kept_places[finding.kind]):
            kept.append(finding)
            kept_places[finding.kind].append(finding.at)
    return kept
