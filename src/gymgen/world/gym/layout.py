"""Where each station stands. The spawn is at the origin, and every station is approached along +Z.

The floor is one slab, so no run-up crosses a seam. The hub is in its middle, with rows of stations on both sides
and the speed lane across behind them. Its far edge is the take-off for every gap, and the pit lies beyond.
"""

from collections.abc import Iterable, Sequence

from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.solids import Box
from gymgen.world.gym.site import Site
from gymgen.world.gym.spacing import Direction, Landing, leap, shift_clear
from gymgen.world.gym.station import Station
from gymgen.world.gym.stations import hub, speed, ways_out
from gymgen.world.gym.table import SPEED, Place, chosen_ids, stations_at
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement
from gymgen.world.level import Group, Level

# In lanes.
SIDE_WIDTH = 24
BEHIND_SPAWN = 2  # Room for a third-person camera.


def _landings(stations: Iterable[Station]) -> list[Landing]:
    return [landing for station in stations for landing in station.landings]


def _next_to(site: Site, station: Station, row: Sequence[Station], *, outward: Direction, inner: int) -> Station:
    """After the last of a row, or `inner` off the middle; and further, if there would be a hop between them."""
    if outward == "+x":
        x = row[-1].x + row[-1].width + site.lane if row else inner
    else:
        x = (row[-1].x - site.lane if row else -inner) - station.width
    landings = [landing.moved((x - station.x, 0, 0)) for landing in station.landings]
    shift = shift_clear(site, landings, _landings(row), outward)
    return station.moved_to(x=x + shift if outward == "+x" else x - shift, z=0)


def _in_rows(site: Site, stations: Sequence[Station], *, outward: Direction, inner: int) -> list[list[Station]]:
    """Each station goes in the first row that has space."""
    room = max([SIDE_WIDTH * site.lane, *(station.width for station in stations)])
    rows: list[list[Station]] = []
    for station in stations:
        for row in rows:
            placed = _next_to(site, station, row, outward=outward, inner=inner)
            if max(abs(placed.x), abs(placed.x + placed.width)) <= inner + room:
                row.append(placed)
                break
        else:
            rows.append([_next_to(site, station, [], outward=outward, inner=inner)])
    return rows


def _behind(site: Site, row: Sequence[Station], before: Sequence[Station], *, z: int) -> list[Station]:
    """A row with its obstacles at `z`; or further back, if there would be a hop to or from those before it."""
    landings = [landing.moved((0, 0, z)) for landing in _landings(row)]
    z += shift_clear(site, landings, _landings(before), "+z")
    return [station.moved_to(x=station.x, z=z) for station in row]


def _side(site: Site, place: Place, centre: Station) -> list[Station]:
    """Rows that fill outward from the hub. The player's left is +X."""
    outward: Direction = "+x" if place == "left" else "-x"
    placed: list[Station] = []
    end = 0
    for row in _in_rows(site, stations_at(site, place), outward=outward, inner=centre.width // 2 + site.lane):
        placed += _behind(site, row, [centre, *placed], z=end + max(station.front for station in row))
        end = max(station.z + station.depth for station in placed) + site.lane
    return placed


def _pit_row(site: Site) -> list[Station]:
    """From left to right, with a way out at each end and before the last."""
    jumps = stations_at(site, "pit")
    if not jumps:
        return []
    *others, last = jumps
    left, middle, right = (ways_out.ramp(site, f"way_out_{name}") for name in ("left", "middle", "right"))
    row: list[Station] = []
    for station in (left, *others, middle, last, right) if others else (left, last, right):
        row.append(_next_to(site, station, row, outward="-x", inner=0))
    half = site.grid.whole(-row[-1].x / 2)
    return [station.moved_to(x=station.x + half, z=0) for station in row]


def _fence_lines(site: Site, stations: Sequence[Station]) -> tuple[int, int, int, int]:
    """The least and greatest x, and z. The fence's top can be walked, so it keeps clear of barred landings too."""
    wall = site.grid.whole(site.sizes.wall_thickness)
    whole = site.grid.whole
    border = site.lane + wall
    xs = [x for station in stations for x in (station.x - border, station.x + station.width + border)]
    zs = [-border - BEHIND_SPAWN * site.lane, *(station.z + station.depth + border for station in stations)]
    for landing in (each for each in _landings(stations) if each.is_barred):
        clear = leap(site, start_y=site.sizes.railing_height, end_y=landing.y) + wall
        for ends, (low, high) in ((xs, landing.x), (zs, landing.z)):
            ends += (-whole(clear - low), whole(high + clear))
    return min(xs), max(xs), min(zs), max(zs)


def _ground(site: Site, stations: Sequence[Station], *, edge: int | None) -> Group:
    """The floor, the pit beyond `edge` if there is one, and a fence round both."""
    wall = site.sizes.wall_thickness
    top = site.sizes.railing_height
    low, high, near, far = _fence_lines(site, stations)
    has_pit = edge is not None
    edge, pit = (far, 0) if edge is None else (edge, -site.pit_depth)
    bottom = pit - site.sizes.slab
    across = (low, high)
    sides = ((low, low + wall), (high - wall, high))

    floors = [Placement("ground_floor", Piece([Box(across, (bottom, 0), (near, edge))], material="floor"))]
    fence = [Box(across, (0, top), (near, near + wall)), Box(across, (pit, top), (far - wall, far))]
    fence += (Box(side, (0, top), (near, edge)) for side in sides)
    if has_pit:
        floors.append(Placement("pit_floor", Piece([Box(across, (bottom, pit), (edge, far))], material="pit")))
        fence += (Box(side, (pit, top), (edge, far)) for side in sides)
    return Group("ground", [*floors, Placement("fence", Piece([Blocks.of(*fence)]), is_mapped=False)])


def gym_of(site: Site) -> Level:
    centre = hub.station(site)
    centre = centre.moved_to(x=-centre.width // 2, z=0)
    sides = [*_side(site, "left", centre), *_side(site, "right", centre)]
    end = max(station.z + station.depth for station in (centre, *sides))

    tracks = []
    if SPEED in chosen_ids(site):
        track = speed.station(site, room=centre.width + 2 * (SIDE_WIDTH + 1) * site.lane)
        tracks.append(track.moved_to(x=-site.grid.whole(track.width / 2), z=end + site.lane))
        end += site.lane + track.depth

    pit_row = _pit_row(site)
    run_up = max((station.front for station in pit_row), default=0)
    pit_row = _behind(site, pit_row, [centre, *sides], z=end + run_up)

    stations = [centre, *tracks, *sides, *pit_row]
    ground = _ground(site, stations, edge=pit_row[0].z if pit_row else None)
    if pit_row:
        arrows = ways_out.arrows(site, [each for each in pit_row if not each.is_destination])
        ground = ground._replace(placements=[*ground.placements, *([arrows] if arrows.piece.solids else [])])
    return Level("gym", site.grid, site.cast, spawn=(0, 0, 0), groups=(ground, *(each.group() for each in stations)))
