"""The gym's plan. The spawn is at the origin, and every station is approached along +Z.

The floor is one slab, so no run-up crosses a seam. The hub is in its middle, with rows of stations on both sides
and the speed lane across behind them. Its far edge is the take-off for every gap, and the pit lies beyond.
"""

from collections.abc import Iterable, Sequence

from gymgen.geometry.blocks import Blocks
from gymgen.geometry.solids import Box
from gymgen.pieces.piece import Piece
from gymgen.pieces.placement import Placement
from gymgen.stations import blocks, building, gaps, hub, inclines, passages, speed
from gymgen.stations.station import Site, Station

# The side of the hub that each family stands on, as the sign of x. Fixed, so that tuning moves little.
SIDES = {1: (blocks, inclines), -1: (passages, building)}
NARROWEST_SIDE = 14  # Lanes.


def _present(stations: Iterable[Station | None]) -> list[Station]:
    return [station for station in stations if station]


def _shelved(site: Site, stations: Sequence[Station], *, side: int, inner: int, room: int) -> list[Station]:
    """Rows that fill outward from the middle. Each station goes in the first row that has space."""
    rows: list[list[Station]] = []
    for station in stations:
        row = next((row for row in rows if sum(each.width + site.lane for each in row) + station.width <= room), None)
        if row is None:
            rows.append([station])
        else:
            row.append(station)
    placed, z = [], 0
    for row in rows:
        x, z = inner, z + max(station.front for station in row)
        for station in row:
            placed.append(station.moved((x if side > 0 else -x - station.width, 0, z)))
            x += station.width + site.lane
        z += max(station.depth for station in row) + site.lane
    return placed


def _pit_row(site: Site) -> list[Station]:
    """From left to right, with a way out at each end and in the middle."""
    jumps = _present(gaps.stations(site))
    if not jumps:
        return []
    left, middle, right = (gaps.way_out(site, f"way_out_{name}") for name in ("left", "middle", "right"))
    return [left, *reversed(jumps[:-1]), middle, jumps[-1], right]


def _ground(site: Site, *, x: tuple[int, int], near: int, edge: int, far: int) -> Station:
    sizes = site.sizes
    pit, wall, top = -site.pit_depth if far > edge else 0, sizes.wall_thickness, sizes.railing_height
    bottom, sides = pit - sizes.slab, ((x[0], x[0] + wall), (x[1] - wall, x[1]))
    fence = [Box(x, (0, top), (near, near + wall)), Box(x, (pit, top), (far - wall, far))]
    fence += (Box(side, (0, top), (near, edge)) for side in sides)
    pieces = {"ground_floor": Piece([Box(x, (bottom, 0), (near, edge))], material="floor")}
    if far > edge:
        fence += (Box(side, (pit, top), (edge, far)) for side in sides)
        pieces["pit_floor"] = Piece([Box(x, (bottom, pit), (edge, far))], material="pit")
    pieces["fence"] = Piece([Blocks.of(*fence)])
    return Station("ground", x[1] - x[0], -near, far, [Placement(id, piece) for id, piece in pieces.items()])


def gym_of(site: Site) -> tuple[Station, ...]:
    """Every station in its place, the ground first."""
    lane, whole = site.lane, site.grid.whole
    centre, pit_row = hub.station(site), _pit_row(site)
    inner = centre.width // 2 + lane
    pit_width = sum(station.width + lane for station in pit_row) - lane
    sides = {
        side: _present(each for family in families for each in family.stations(site))
        for side, families in SIDES.items()
    }
    widest = max(station.width for stations in sides.values() for station in stations)
    room = max(widest, NARROWEST_SIDE * lane, whole(pit_width / 2) - inner)
    placed = [
        each for side, stations in sides.items() for each in _shelved(site, stations, side=side, inner=inner, room=room)
    ]

    end = max(round(station.at[2]) + station.depth for station in placed)
    track = speed.station(site, room=2 * (inner + room))
    start = max(end, centre.depth) + lane
    edge = start + track.depth + max((station.front for station in pit_row), default=lane)
    placed[:0] = centre.moved((-centre.width // 2, 0, 0)), track.moved((-whole(track.width / 2), 0, start))

    x = whole(pit_width / 2)
    for station in pit_row:
        placed.append(station.moved((x - station.width, 0, edge)))
        x -= station.width + lane
    border = lane + whole(site.sizes.wall_thickness)
    low = min(round(station.at[0]) for station in placed) - border
    high = max(round(station.at[0]) + station.width for station in placed) + border
    far = edge + max((station.depth + border for station in pit_row), default=0)
    # There is room behind the spawn for a third-person camera.
    return _ground(site, x=(low, high), near=-border - 2 * lane, edge=edge, far=far), *placed
