"""Doors, corridors and ceilings, from too small to generous."""

from collections.abc import Iterator

from gymgen.geometry.blocks import Blocks
from gymgen.geometry.solids import Box
from gymgen.metrics.cast import shared
from gymgen.motion.tiers import Band, Obstacle, ObstacleKind
from gymgen.pieces.piece import Piece
from gymgen.stations.lanes import Lane, ascending, gate_sizes, row
from gymgen.stations.station import Site, Station


def _passage(site: Site, id: str, kind: ObstacleKind, *, width: int, height: int, depth: int) -> Lane:
    sizes = site.sizes
    outer = max(site.lane, site.grid.whole(width + 2 * sizes.wall_thickness))
    left = (outer - width) // 2
    # Above the opening is a board for the label, which is also too high to step onto.
    top = max(sizes.storey, height + site.lane // 2, sizes.step_impossible)
    y, z = (0, top), (0, depth)
    roof = Box((left, left + width), (height, top), (0, sizes.wall_thickness) if kind == "corridor" else z)
    piece = Piece([Blocks.of(Box((0, left), y, z), Box((left + width, outer), y, z), roof)])
    obstacle = Obstacle(kind, site.grid.metres(height if kind == "ceiling" else width))
    sign = (height, min(top, height + site.lane * 0.6))
    return Lane(id, piece, obstacle, goal=(left + width / 2, 0, depth + sizes.body_width), sign=sign)


def _limits(site: Site, name: str, band: Band) -> dict[str, int]:
    """The largest opening that stops everyone, and the smallest that lets everyone through."""
    sizes = {
        f"{name}_impossible": site.grid.below(band.never, 1),
        f"{name}_challenging": site.grid.at_least(band.sure, 1),
    }
    return {id: size for id, size in sizes.items() if size > 0}


def _ceilings(site: Site) -> dict[str, int]:
    sizes = site.sizes
    heights = _limits(site, "ceiling", site.cast.band("ceiling"))
    if sizes.crouch_ceiling:
        lowest = shared(mover.crouch_band or mover.band("ceiling") for mover in site.cast)
        crouched = shared(mover.crouch_band for mover in site.cast if mover.crouch_band)
        heights |= {id: size for id, size in _limits(site, "ceiling", lowest).items() if id.endswith("impossible")}
        heights |= {
            "ceiling_crouch_lowest": site.grid.at_least(crouched.sure, 1),
            "ceiling_crouch": sizes.crouch_ceiling,
        }
    heights |= {"ceiling_comfortable": sizes.door_height, "ceiling_room": sizes.ceiling_height}
    return heights | gate_sizes(site, "ceiling")


def stations(site: Site) -> Iterator[Station | None]:
    sizes = site.sizes
    doors = _limits(site, "door", site.cast.band("door")) | gate_sizes(site, "door")
    doors |= {"door_comfortable": sizes.door_width, "door_double": 2 * sizes.door_width}
    corridors = _limits(site, "corridor", site.cast.band("corridor"))
    corridors |= {"corridor_tight": sizes.corridor_tight, "corridor_comfortable": sizes.corridor_width}
    corridors |= {"corridor_wide": sizes.corridor_wide}
    rows: dict[ObstacleKind, tuple[dict[str, int], int]] = {
        "door": (doors, sizes.wall_thickness),
        "corridor": (corridors, sizes.module),
        "ceiling": (_ceilings(site), site.lane),
    }
    for kind, (openings, depth) in rows.items():
        lanes = (
            _passage(site, id, kind, width=sizes.corridor_tight, height=size, depth=depth)
            if kind == "ceiling"
            else _passage(site, id, kind, width=size, height=sizes.door_height, depth=depth)
            for id, size in ascending(openings).items()
        )
        yield row(site, f"{kind}s", f"{kind}s", lanes)
