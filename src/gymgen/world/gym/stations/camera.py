"""The third-person boom under each of the kit's ceilings, as far up as it is clear, and its orbit on the ground."""

import math
from collections.abc import Iterator

from gymgen.character.metrics.boom import Boom
from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.lettering import Label
from gymgen.world.geometry.solids import Box, Prism
from gymgen.world.gym.lanes import LETTER, plaque, titled
from gymgen.world.gym.site import Site
from gymgen.world.gym.station import Station
from gymgen.world.kit.mannequin import footprint
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement

STEEP_DEG = 60  # About as far down as games let a player look.
ROD = 0.02  # Body heights.
ORBIT_SIDES = 48


def _boom(site: Site, boom: Boom, pitch_deg: float) -> Piece:
    """From its pivot over the origin, back along -Z, with a box for the camera."""
    counts = site.grid.counts
    pitch = math.radians(pitch_deg)
    pivot = counts(boom.pivot_m)
    rod = counts(ROD * site.metrics.profile.height)
    probe = counts(boom.probe_m) / 2
    z = -counts(boom.length_m) * math.cos(pitch)
    y = pivot + counts(boom.length_m) * math.sin(pitch)
    arm = Prism.from_side([(0, pivot), (z, y), (z, y + rod), (0, pivot + rod)], x=(-rod / 2, rod / 2))
    camera = Box((-probe, probe), (y - probe, y + probe), (z - probe, z + probe))
    return Piece([arm, camera], material="mannequin", is_solid=False)


def _orbit(site: Site, boom: Boom) -> Piece:
    outer = site.grid.counts(boom.length_m + boom.probe_m)
    line = site.grid.counts(ROD * site.metrics.profile.height)
    angles = [math.tau * side / ORBIT_SIDES for side in range(ORBIT_SIDES + 1)]

    def ring(radius: float) -> list[tuple[float, float]]:
        return [(round(radius * math.cos(angle), 6), round(radius * math.sin(angle), 6)) for angle in angles]

    far = ring(outer)
    near = ring(outer - line)
    cells = [(near[i], far[i], far[i + 1], near[i + 1]) for i in range(ORBIT_SIDES)]
    return Piece([Prism.from_above(*cells, y=(0, line))], material="mannequin", is_solid=False)


def _posed(site: Site, boom: Boom, id: str, *, x: float, z: float, pitch_deg: float) -> Iterator[Placement]:
    half = footprint(site.metrics.profile, site.grid) / 2
    yield Placement(f"{id}_mannequin", site.kit["mannequin"], (x - half, 0, z - half))
    yield Placement(f"{id}_boom", _boom(site, boom, pitch_deg), (x, 0, z))


def _bay(site: Site, boom: Boom, id: str, ceiling: int) -> Station:
    """A roof on posts, long enough to walk the whole boom under."""
    post = site.sizes.wall_thickness
    width = 2 * site.lane
    length = site.grid.whole(site.grid.counts(boom.length_m) + 2 * site.lane)
    corners = [(x, z) for x in (0, width - post) for z in (0, length - post)]
    posts = [Box((x, x + post), (0, ceiling), (z, z + post)) for x, z in corners]
    shelter = Piece([Blocks.of(Box((0, width), (ceiling, ceiling + post), (0, length)), *posts)])

    clear_deg = math.floor(round(boom.clear_deg(site.grid.metres(ceiling)), 6))
    verdict = ("boom clear to", f"{clear_deg} deg down") if clear_deg >= 0 else ("boom not clear",)
    patch, label = plaque(site, (site.metrics.show(ceiling), *verdict), "wall", middle=width / 2)
    figure = _posed(site, boom, id, x=width / 2, z=length - site.lane, pitch_deg=max(0, min(clear_deg, STEEP_DEG)))
    return Station(id, width, 0, length, [Placement(id, shelter), *figure], labels=[label], paint=[patch])


def _in_the_open(site: Site, boom: Boom) -> Station:
    across_m = 2 * (boom.length_m + boom.probe_m)
    side = site.grid.at_least(across_m, 2 * site.grid.cell)
    middle = side // 2
    lines = (site.metrics.units.show(across_m), "room to orbit")
    label = Label(lines, (middle, 0, middle / 2), LETTER * site.lane, middle)
    figure = _posed(site, boom, "camera_open", x=middle, z=middle, pitch_deg=boom.pitch_deg)
    orbit = Placement("camera_orbit", _orbit(site, boom), (middle, 0, middle))
    return Station("camera_open", side, 0, side, [orbit, *figure], labels=[label])


def station(site: Site) -> Station | None:
    boom = Boom.of(site.metrics.profile)
    if not boom:
        return None
    ceilings = {
        "camera_steep": site.grid.at_least(boom.ceiling_m(STEEP_DEG)),
        "camera_room": site.design.ceiling_height,
        "camera_door": site.design.door_height,
    }
    parts = []
    x = 0
    for part in (_in_the_open(site, boom), *(_bay(site, boom, id, height) for id, height in ceilings.items())):
        parts.append(part.moved_to(x=x, z=0))
        x += part.width + site.lane
    groups = [part.group() for part in parts]
    whole = Station(
        "camera",
        width=x - site.lane,
        front=0,
        depth=max(part.depth for part in parts),
        placements=[each for group in groups for each in group.placements],
        labels=[each for group in groups for each in group.labels],
        paint=[each for group in groups for each in group.paint],
    )
    return titled(site, whole, "camera")
