"""A jump that keeps its launch speed while the button is held. It is part of the plain jump, and so needs no name."""

from gymgen.character.motion.arc import Arc
from gymgen.character.profile.schema import Profile


def arcs(profile: Profile) -> tuple[Arc, Arc]:
    """The sure jump and the highest. A script's timer may count the launch's own tick, or run one over."""
    arc = Arc.of(profile)
    tick_s = 1 / profile.tick_rate
    if not arc.hold_s:
        return arc, arc
    return arc._replace(hold_s=max(0, arc.hold_s - tick_s)), arc._replace(hold_s=arc.hold_s + tick_s)
