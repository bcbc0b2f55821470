"""Where the player starts: what the colours mean, and three things for checking an import's scale and axes."""

from collections.abc import Iterator

from gymgen.character.motion.tiers import MEANINGS
from gymgen.world.geometry.lettering import FLOOR, WALL, Label, spelt
from gymgen.world.geometry.solids import Box, Prism
from gymgen.world.gym.lanes import LETTER, MARGIN, TITLE
from gymgen.world.gym.site import Site
from gymgen.world.gym.spacing import Landing
from gymgen.world.gym.station import Station
from gymgen.world.kit.mannequin import footprint
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement
from gymgen.world.level import Paint

LANES = 4  # The hub's width.
# Lopsided, so that a mirrored or turned import is plain to see. In lane widths.
AXIS_LENGTHS = {"x": 0.45, "y": 0.7, "z": 1.0}


def _axis_marker(site: Site, *, x: float, z: float) -> Iterator[tuple[Placement, Label]]:
    bar = 0.05 * site.lane
    letter = 0.8 * LETTER * site.lane
    for axis, lanes in AXIS_LENGTHS.items():
        length = lanes * site.lane
        neck = length - 3 * bar
        shaft = [(bar, 0), (neck, 0), (neck, bar), (bar, bar)]
        head = [(neck, -bar), (length, bar / 2), (neck, 2 * bar)]
        across = [[(b, a) for a, b in cell] for cell in (shaft, head)]
        arrow, at = {
            "x": (Prism.from_above(shaft, head, y=(0, bar)), (x + length - bar, 0, z - 2 * bar)),
            "y": (Prism.from_front(*across, z=(0, bar)), (x, length + 1.3 * letter, z)),
            "z": (Prism.from_above(*across, y=(0, bar)), (x - 5 * bar, 0, z + length)),
        }[axis]
        piece = Piece([arrow], material=f"axis_{axis}", is_solid=False)
        yield (
            Placement(f"axis_{axis}", piece, (x, 0, z)),
            Label((f"+{axis}",), at, letter, site.lane, WALL if axis == "y" else FLOOR),
        )


def station(site: Site) -> Station:
    """The spawn is at the middle of its front edge."""
    lane = site.lane
    grid = site.grid
    profile = site.metrics.profile
    side = footprint(profile, grid)
    cube = grid.counts(1)
    width = grid.whole(max(LANES * lane, 2 * (cube + side) + lane), cells=2)
    middle = width // 2
    legend = 2 * lane
    stand = 3 * lane
    labels = [
        Label(
            (spelt(profile.name) or "gym", f"grid {site.metrics.show(grid.cell)}"),
            (middle, 0, 1.4 * lane),
            TITLE * lane,
            width,
        )
    ]
    paint = []
    for i, (tier, meaning) in enumerate(MEANINGS.items()):
        left = middle + (2 - i) * lane
        paint.append(Paint(tier, (left - lane, left), (legend - 0.45 * lane, legend)))
        labels.append(
            Label(
                (tier, meaning), (left - lane / 2, 0, legend - 0.1 * lane), 0.7 * LETTER * lane, (1 - 2 * MARGIN) * lane
            )
        )

    # Where the grid cannot hold a metre, the cube is a prop, so that every solid stays on the grid.
    unit = Piece([Box((0, cube), (0, cube), (0, cube))], is_solid=grid.holds(1, 1))
    corner = width - grid.whole(cube)
    placements = [
        Placement("unit_cube", unit, (corner, 0, stand)),
        Placement("hub_mannequin", site.kit["mannequin"], (corner, 0, stand + side), turns=2),
    ]
    labels.append(Label(("1 m",), (corner + cube / 2, 0.65 * cube, stand), 0.3 * cube, cube, axes=WALL))
    height = site.metrics.units.show(profile.height)
    labels.append(Label((height,), (corner - side / 2, 0, stand - MARGIN * lane), 0.6 * LETTER * lane, lane))
    for placement, label in _axis_marker(site, x=lane / 2, z=stand):
        placements.append(placement)
        labels.append(label)
    return Station(
        "hub",
        width,
        0,
        stand + grid.whole(max(cube, lane)),
        placements,
        labels=labels,
        paint=paint,
        landings=[Landing.on(placements[0])],
        has_caption=False,
    )
