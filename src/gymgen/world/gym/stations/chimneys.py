"""Two facing walls for a wall jumper, on both sides of the widest that can be climbed. One walks in from the side."""

from collections.abc import Iterator

from gymgen.character.motion.abilities.wall_jump import COMFORTABLE_GAIN, SURE_GAIN
from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.solids import Box
from gymgen.world.gym.lanes import Lane, row
from gymgen.world.gym.site import Site
from gymgen.world.gym.station import Station
from gymgen.world.kit.piece import Piece

GAINS = {"comfortable": COMFORTABLE_GAIN, "challenging": SURE_GAIN}


def _chimney(site: Site, id: str, *, width: int, height: int) -> Lane:
    lane = site.lane
    grid = site.grid
    wall = site.sizes.wall_thickness
    far = wall + width
    # The near wall is the higher, so that the last kick is from it.
    near = Box((0, lane), (0, height + grid.at_least(2 * site.metrics.profile.height)), (0, wall))
    return Lane(
        id,
        Piece([near, Box((0, lane), (0, height), (far, far + 2 * lane))]),
        Obstacle("chimney", grid.metres(width), rise_m=grid.metres(height)),
        goal=(lane / 2, height, far + lane),
        start_z=wall + width / 2,
        sign=(0, min(height, site.sizes.door_height)),
        inner_sign_z=far,
        note=f"up {site.metrics.show(height)}",
        margin=lane,
    )


def _lanes(site: Site) -> Iterator[Lane]:
    lead = site.cast.lead
    grid = site.grid
    for tier in (*GAINS, "impossible"):
        if width_m := site.metrics[f"chimney_{tier}"].value:
            height = site.too_high
            if tier in GAINS:  # No higher than its kicks surely reach, where they are counted.
                height = grid.at_most(min(grid.metres(height), lead.chimney_climb_m(GAINS[tier])), 1)
            yield _chimney(site, f"chimney_{tier}", width=grid.nearest(width_m, 1), height=height)


def station(site: Site) -> Station | None:
    return row(site, "chimneys", "wall jumps", _lanes(site) if site.cast.lead.chimney_band else ())
