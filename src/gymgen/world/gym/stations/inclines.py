"""Slopes on both sides of the limit, and stairs with and without a ramp collider."""

import math
from collections.abc import Iterator

from gymgen.world.geometry.solids import Prism
from gymgen.world.gym.lanes import Lane, row
from gymgen.world.gym.site import Site
from gymgen.world.gym.station import Station
from gymgen.world.kit import ramps, stairs
from gymgen.world.kit.flight import Flight, under
from gymgen.world.kit.piece import Piece

REAL_STEPS = 4


def _slope(site: Site, id: str, angle: float, *, is_barrier: bool = False) -> Lane:
    sizes = site.sizes
    # High enough that the angle decides, and not a step or a hop onto the top.
    rise = site.grid.whole(max(sizes.cover_half, site.too_high if is_barrier else sizes.step_impossible))
    piece = ramps.ramp(sizes, rise=rise, width=site.lane, angle=angle, is_barrier=is_barrier, top=site.lane)
    return Lane(id, piece, piece.obstacles[0], goal=(site.lane / 2, rise, piece.far_corner.z - site.lane / 2))


def _slopes(site: Site) -> Iterator[Lane]:
    sizes = site.design
    yield _slope(site, "slope_gentle", sizes.slope_comfortable / 2)
    yield _slope(site, "slope_comfortable", sizes.slope_comfortable)
    yield _slope(site, "slope_challenging", sizes.slope_challenging)
    if sizes.slope_impossible:
        yield _slope(site, "slope_limit", max(site.metrics.profile.max_slope, sizes.slope_challenging), is_barrier=True)
        yield _slope(site, "slope_impossible", sizes.slope_impossible, is_barrier=True)


def _stairs(site: Site, id: str, flight: Flight, *, ramped: bool) -> Lane:
    length = site.grid.whole(flight.run + site.lane)
    colliders = [Prism.from_side(*under(flight.ramp(length)), x=(0, site.lane))] if ramped else []
    return Lane(
        id,
        Piece([stairs.steps(flight, width=site.lane, length=length)], colliders=colliders),
        flight.obstacle(site.sizes, ramped=ramped),
        goal=(site.lane / 2, flight.rise, length - site.lane / 2),
        note="ramp collider" if ramped else "real steps",
    )


def _flights(site: Site) -> Iterator[Lane]:
    design = site.design
    grid = site.grid
    steps = max(2, design.half_storey // design.riser)
    usual = Flight(steps * design.riser, steps, design.tread, site.sizes.stair_width)
    yield _stairs(site, "stairs_comfortable", usual, ramped=True)
    tread = grid.at_least(grid.metres(design.riser) / math.tan(math.radians(design.slope_challenging)), 1)
    yield _stairs(site, "stairs_steep", usual._replace(tread=tread), ramped=True)
    for id, riser in (("stairs_stepped", design.step_comfortable), ("stairs_impossible", design.step_impossible)):
        if riser:
            flight = Flight(REAL_STEPS * riser, REAL_STEPS, grid.whole(site.sizes.body_width), landing=0)
            yield _stairs(site, id, flight, ramped=False)


def slopes(site: Site) -> Station | None:
    return row(site, "slopes", "slopes", _slopes(site))


def flights(site: Site) -> Station | None:
    return row(site, "stairs", "stairs", _flights(site))
