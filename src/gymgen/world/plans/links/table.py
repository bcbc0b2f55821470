"""Every kind of link, in the order in which they are placed. Those that a retune resizes come last."""

from gymgen.world.plans.links import carried, climb, corridor, drop, flights, jumps, openings, stairs

_KINDS = (
    openings.OPEN,
    openings.ARCH,
    openings.DOOR,
    openings.CROUCH,
    openings.WINDOW,
    stairs.STAIRS,
    flights.RAMP,
    corridor.CORRIDOR,
    carried.LADDER,
    carried.LIFT,
    drop.DROP,
    carried.TELEPORTER,
    climb.CLIMB,
    jumps.JUMPS,
)
LINK_KINDS = {kind.name: kind for kind in _KINDS}
