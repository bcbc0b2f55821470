"""The trips by ladders, lifts, pads and teleporters, as crossings between the floors under their two ends."""

from collections.abc import Iterator, Sequence

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Tier, Verdict
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.surface.columns import VOID
from gymgen.proof.audit.walking.survey import Survey
from gymgen.world.landmarks import Connector


def _tier_of_entering(mover: Mover, over_floor_m: float) -> Tier:
    """Returns the tier of getting to an entrance at that height. One above the head takes a jump."""
    over_head_m = over_floor_m - mover.profile.height
    if over_head_m <= 0:
        return "comfortable"
    if mover.can_jump and over_head_m <= mover.jumps.lowest_apex_m(mover.arc):
        return "challenging"
    return "uncertain"


def connector_crossings(survey: Survey, connectors: Sequence[Connector]) -> Iterator[Crossing]:
    """Yields a crossing for each direction of each connector, unless it has an end where this body cannot stand."""
    mover = survey.body.mover
    for connector in connectors:
        for entrance, way_out in connector.trips:
            source = survey.landing(np.array(entrance))
            target = survey.landing(np.array(way_out))
            if VOID in (source, target):
                continue
            start, end = survey.columns.points(np.array([source, target]))
            verdict = Verdict(_tier_of_entering(mover, float(entrance[1] - start[1])), mover.profile.run_speed)
            rise_m = float(end[1] - start[1])
            yield Crossing("link", start, end, source, target, verdict, rise_m=rise_m, about=connector.name)
