"""Fine rulers through each uncertain band, on which `gymgen measure` finds where this game's own limit is."""

import math

from gymgen.character.motion.tiers import ObstacleKind
from gymgen.world.gym.lanes import row
from gymgen.world.gym.rulers import size_id
from gymgen.world.gym.site import Site
from gymgen.world.gym.station import Station
from gymgen.world.gym.stations import blocks, gaps, passages

MOST_LANES = 5
CLOSEST = 0.04  # As a share of the size. Players cannot tell nearer ones apart.


def _sizes(site: Site, kind: ObstacleKind) -> dict[str, int]:
    """By id. The other stations have the sizes at both ends of the band."""
    band = site.cast.lead.band(kind)
    grid = site.grid
    low_m, high_m = sorted((band.sure, band.never))
    if low_m <= 0 or math.isinf(high_m):
        return {}
    count = min(MOST_LANES, math.ceil(math.log(high_m / low_m) / CLOSEST))
    sizes = {grid.nearest(low_m * (high_m / low_m) ** ((i + 1) / (count + 1)), 1) for i in range(count)}
    inside = (size for size in sorted(sizes) if band.tier(grid.metres(size)) == "uncertain")
    return {size_id(f"calibration_{kind}", grid.metres(size)): size for size in inside}


def on_the_floor(site: Site) -> Station | None:
    lanes = [
        *passages.ceiling_lanes(site, _sizes(site, "ceiling")),
        *passages.door_lanes(site, _sizes(site, "door")),
        *blocks.block_lanes(site, "step", _sizes(site, "step")),
        *blocks.block_lanes(site, "ledge", _sizes(site, "ledge") if site.cast.lead.can_jump else {}),
    ]
    return row(site, "calibration", "calibration", (lane._replace(note=lane.obstacle.kind) for lane in lanes))


def over_the_pit(site: Site) -> Station | None:
    widths = _sizes(site, "gap") if site.cast.lead.can_jump else {}
    return row(site, "calibration_gaps", "calibration", gaps.pier_lanes(site, widths))
