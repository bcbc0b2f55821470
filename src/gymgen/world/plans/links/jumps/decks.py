"""Takes the corners of a path and the jumps of each leg, and gives the outline and the height of every platform.

Each platform is convex, and has an edge square to the path on each side. So every jump is from one edge straight to
the next, whatever the path's direction, and its gap is exact. Points are x and z, in counts of the fine grid.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from gymgen.world.geometry.solids import Point2, Span
from gymgen.world.plans.links.jumps.hops import Hop, Legs
from gymgen.world.plans.platforms import Deck

DECIMALS = 6  # Of a count. It keeps float error from taking a platform off the grid.


class Ray(NamedTuple):
    """A point, and a direction from it."""

    origin: Point2
    direction: Point2  # Of length 1.

    @classmethod
    def towards(cls, origin: Point2, target: Point2) -> "Ray":
        length = math.dist(origin, target) or 1
        return cls(origin, ((target[0] - origin[0]) / length, (target[1] - origin[1]) / length))

    def point(self, ahead: float, aside: float = 0) -> Point2:
        x, z = self.origin
        along_x, along_z = self.direction
        return round(x + ahead * along_x + aside * along_z, DECIMALS), round(
            z + ahead * along_z - aside * along_x, DECIMALS
        )

    def strip(self, ahead: Span, width: float) -> shapely.Polygon:
        """Returns the rectangle along the ray between two distances."""
        near, far = ahead
        half = width / 2
        return shapely.Polygon(
            [self.point(near, -half), self.point(near, half), self.point(far, half), self.point(far, -half)]
        )


class PathCorner(NamedTuple):
    """A point where one leg ends and the next begins, or where the path meets a room."""

    at: Point2
    reach: float  # How far its platform goes from there along each leg. At a room's edge, it may be 0.
    door: Point2 | None = None  # The middle of the room's entrance, if the platform turns the path toward that.


class PlacedHop(NamedTuple):
    """A jump in its place."""

    hop: Hop
    ray: Ray  # From the edge that it takes off at.
    y: int  # Of that edge.
    run_up: float  # The length of platform before that edge.


class Causeway(NamedTuple):
    """A path's platforms and jumps. Jump number n goes from platform n to the next."""

    decks: list[Deck]  # The first or the last is empty where the jump is from a room's own floor.
    jumps: list[PlacedHop]


def leg_lengths(corners: Sequence[PathCorner]) -> list[float]:
    """Returns the length of each leg that is left between the platforms at its ends."""
    pairs = itertools.pairwise(corners)
    return [round(math.dist(one.at, other.at) - one.reach - other.reach, DECIMALS) for one, other in pairs]


def _hull(*shapes: BaseGeometry) -> BaseGeometry:
    return shapely.simplify(shapely.convex_hull(shapely.GeometryCollection(shapes)), 10**-3)


def _corner_outline(corner: PathCorner, neighbours: Sequence[Point2], width: int) -> BaseGeometry:
    """Returns a platform that has a whole run-up toward each of its neighbours, or a pier if it has only one."""
    if not corner.reach:
        return shapely.Polygon()
    rays = [Ray.towards(corner.at, point) for point in (*neighbours, *filter(None, [corner.door]))]
    if len(rays) == 1:
        return rays[0].strip((0, corner.reach), width)
    both_ways = (-corner.reach, corner.reach)
    whole = _hull(*(ray.strip(both_ways, width) for ray in rays))
    within_reach = (ray.strip(both_ways, 4 * corner.reach + width) for ray in rays)
    return _hull(shapely.intersection_all([whole, *within_reach]))


def _platform_spans(hops: Sequence[Hop], *, start: float, length: float, platform: int, cell: int) -> Iterator[Span]:
    """Yields, for each jump of a leg, the span of the platform before it. The first only lengthens the corner's."""
    slack = length - sum(hop.gap for hop in hops) - (len(hops) - 1) * platform
    share = slack / len(hops) // cell * cell
    near = start
    far = start + slack - (len(hops) - 1) * share
    for hop in hops:
        yield near, far
        near = far + hop.gap
        far = near + platform + share


def causeway_of(corners: Sequence[PathCorner], legs: Legs, *, y: int, width: int, platform: int, cell: int) -> Causeway:
    """`y` is the height of the first corner, and `cell` is the grid that the platforms' lengths keep to."""

    def outline_at(number: int) -> BaseGeometry:
        neighbours = [corners[each].at for each in (number - 1, number + 1) if 0 <= each < len(corners)]
        return _corner_outline(corners[number], neighbours, width)

    decks = []
    jumps = []
    for number, (hops, length) in enumerate(zip(legs, leg_lengths(corners), strict=True)):
        corner = corners[number]
        ray = Ray.towards(corner.at, corners[number + 1].at)
        spans = _platform_spans(hops, start=corner.reach, length=length, platform=platform, cell=cell)
        for index, (hop, (near, far)) in enumerate(zip(hops, spans, strict=True)):
            outline: BaseGeometry = ray.strip((near, far), width) if far - near > 10**-3 else shapely.Polygon()
            if index == 0:
                outline = _hull(outline_at(number), outline)
                near = -corner.reach if number or corner.door else 0
            decks.append(Deck(outline, y))
            jumps.append(PlacedHop(hop, ray._replace(origin=ray.point(far)), y, run_up=far - near))
            y += hop.rise
    return Causeway([*decks, Deck(outline_at(len(legs)), y)], jumps)
