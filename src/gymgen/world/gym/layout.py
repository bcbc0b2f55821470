"""Where each station stands. The spawn is at the origin, and every station is approached along +Z.

The floor is one slab, so no run-up crosses a seam. The hub is in its middle, with rows of stations on both sides
and the speed lane across behind them. Its far edge is the take-off for every gap, and the pit lies beyond.
"""

from collections.abc import Iterable, Sequence

from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.solids import Box
from gymgen.world.gym.site import Site
from gymgen.world.gym.station import Station
from gymgen.world.gym.stations import blocks, building, gaps, hub, inclines, passages, speed
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement
from gymgen.world.level import Group, Level

LEFT, RIGHT = 1, -1  # The sign of x on each side of a player at the spawn.
# The table of stations: the side of the hub that each file's stand on. Fixed, so that tuning moves little.
SIDES = {LEFT: (blocks, inclines), RIGHT: (passages, building)}
# In lanes.
NARROWEST_SIDE = 14
BEHIND_SPAWN = 2  # Room for a third-person camera.


def _present(stations: Iterable[Station | None]) -> list[Station]:
    return [station for station in stations if station]


def _row_width(site: Site, row: Sequence[Station]) -> int:
    return sum(station.width + site.lane for station in row) - site.lane


def _in_rows(site: Site, stations: Sequence[Station], *, room: int) -> list[list[Station]]:
    """Each station goes in the first row that has space."""
    rows: list[list[Station]] = []
    for station in stations:
        with_space = [row for row in rows if _row_width(site, [*row, station]) <= room]
        if with_space:
            with_space[0].append(station)
        else:
            rows.append([station])
    return rows


def _shelved(site: Site, stations: Sequence[Station], *, side: int, inner: int, room: int) -> list[Station]:
    """Rows that fill outward, from `inner` off the middle."""
    placed, z = [], 0
    for row in _in_rows(site, stations, room=room):
        z += max(station.front for station in row)
        outward = inner
        for station in row:
            x = outward if side == LEFT else -outward - station.width
            placed.append(station.moved_to(x=x, z=z))
            outward += station.width + site.lane
        z += max(station.depth for station in row) + site.lane
    return placed


def _pit_row(site: Site) -> list[Station]:
    """From left to right, with a way out at each end and in the middle."""
    jumps = _present(gaps.stations(site))
    if not jumps:
        return []
    *others, last = jumps
    left, middle, right = (gaps.way_out(site, f"way_out_{name}") for name in ("left", "middle", "right"))
    return [left, *reversed(others), middle, last, right]


def _along_edge(site: Site, row: Sequence[Station], *, edge: int) -> list[Station]:
    placed = []
    left = site.grid.whole(_row_width(site, row) / 2)
    for station in row:
        placed.append(station.moved_to(x=left - station.width, z=edge))
        left -= station.width + site.lane
    return placed


def _ground(site: Site, stations: Sequence[Station], *, edge: int) -> Group:
    """The floor up to `edge`, the pit under whatever reaches past it, and a fence round both."""
    wall, top = site.sizes.wall_thickness, site.sizes.railing_height
    border = site.lane + site.grid.whole(wall)
    low = min(station.x for station in stations) - border
    high = max(station.x + station.width for station in stations) + border
    near = -border - BEHIND_SPAWN * site.lane
    end = max(station.z + station.depth for station in stations)
    has_pit = end > edge
    far, pit = (end + border, -site.pit_depth) if has_pit else (edge, 0)
    bottom = pit - site.sizes.slab
    across, sides = (low, high), ((low, low + wall), (high - wall, high))

    floors = [Placement("ground_floor", Piece([Box(across, (bottom, 0), (near, edge))], material="floor"))]
    fence = [Box(across, (0, top), (near, near + wall)), Box(across, (pit, top), (far - wall, far))]
    fence += (Box(side, (0, top), (near, edge)) for side in sides)
    if has_pit:
        floors.append(Placement("pit_floor", Piece([Box(across, (bottom, pit), (edge, far))], material="pit")))
        fence += (Box(side, (pit, top), (edge, far)) for side in sides)
    return Group("ground", [*floors, Placement("fence", Piece([Blocks.of(*fence)]), is_mapped=False)])


def gym_of(site: Site) -> Level:
    lane, whole = site.lane, site.grid.whole
    centre, pit_row = hub.station(site), _pit_row(site)
    sides = {
        side: _present(station for family in families for station in family.stations(site))
        for side, families in SIDES.items()
    }

    inner = centre.width // 2 + lane
    widest = max(station.width for stations in sides.values() for station in stations)
    room = max(widest, NARROWEST_SIDE * lane, whole(_row_width(site, pit_row) / 2) - inner)
    beside_hub = [centre.moved_to(x=-centre.width // 2, z=0)]
    for side, stations in sides.items():
        beside_hub += _shelved(site, stations, side=side, inner=inner, room=room)

    track = speed.station(site, room=2 * (inner + room))
    behind_rows = max(station.z + station.depth for station in beside_hub) + lane
    track = track.moved_to(x=-whole(track.width / 2), z=behind_rows)
    run_up = max((station.front for station in pit_row), default=lane)
    edge = track.z + track.depth + run_up

    centre, *in_rows = beside_hub
    stations = [centre, track, *in_rows, *_along_edge(site, pit_row, edge=edge)]
    groups = (_ground(site, stations, edge=edge), *(station.group() for station in stations))
    return Level("gym", site.grid, site.cast, spawn=(0, 0, 0), groups=groups)
