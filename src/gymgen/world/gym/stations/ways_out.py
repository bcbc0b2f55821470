"""The ramps from the pit's floor back up to the take-off side, and what shows them to whoever falls in."""

from collections.abc import Sequence

from gymgen.world.geometry.lettering import WALL, Label
from gymgen.world.geometry.solids import Box, Prism
from gymgen.world.gym.lanes import LETTER, TITLE
from gymgen.world.gym.site import Site
from gymgen.world.gym.spacing import Landing
from gymgen.world.gym.station import Station
from gymgen.world.kit import ramps
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement

ARROW_ROWS = (0.2, 0.95)  # Of the impossible gap.
# In lanes.
ARROW_PITCH = 3
ARROW_LENGTH = 0.6
POST_WIDTH = 0.12


def ramp(site: Site, id: str) -> Station:
    """The sign over its foot stands higher than the piers."""
    lane = site.lane
    floor = -site.pit_depth
    piece = ramps.ramp(site.sizes, rise=site.pit_depth, width=lane, angle=site.sizes.slope_comfortable)
    length = round(piece.far_corner.z)
    thick = POST_WIDTH * lane
    placement = Placement(f"{id}_ramp", piece, (lane, floor, length), turns=2)
    posts = [Box((x, x + thick), (floor, 2 * lane), (length, length + thick)) for x in (0, lane - thick)]
    board = Box((-lane / 2, 1.5 * lane), (2 * lane, 2.6 * lane), (length, length + thick))
    sign = Placement(f"{id}_posts", Piece([*posts, board], material="mannequin", is_solid=False))
    labels = [
        Label(("way out",), (lane / 2, 0, -LETTER * lane), LETTER * lane, lane),
        Label(("way out",), (lane / 2, 2.5 * lane, length), TITLE * lane, 1.8 * lane, axes=WALL),
    ]
    return Station(
        id,
        lane,
        lane,
        length,
        [placement, sign],
        labels=labels,
        landings=[Landing.on(placement)],
        is_destination=False,
        has_caption=False,
    )


def arrows(site: Site, ways: Sequence[Station]) -> Placement:
    """In rows across the pit's floor, as far out as one may fall. Each points at the nearest ramp."""
    lane = site.lane
    middles = [each.x + each.width / 2 for each in ways]
    edge = ways[0].z
    half = ARROW_LENGTH * lane / 2
    shapes = []
    y = (-site.pit_depth + lane / 100, -site.pit_depth + lane / 30)  # Clear of the undersides of the piers.
    rows = [edge + share * (site.sizes.gap_impossible or lane) for share in ARROW_ROWS]
    for x in range(round(min(middles)), round(max(middles)), ARROW_PITCH * lane):
        way = min((middle - x for middle in middles), key=abs)
        tip = half if way > 0 else -half
        for z in rows if abs(way) > lane else ():
            shapes.append(Prism.from_above([(x + tip, z), (x - tip, z - half / 2), (x - tip, z + half / 2)], y=y))
    return Placement("pit_arrows", Piece(shapes, material="mannequin", is_solid=False), is_mapped=False)
