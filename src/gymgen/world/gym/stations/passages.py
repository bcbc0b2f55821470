"""Doors, corridors and ceilings, from too small to generous."""

from collections.abc import Iterator

from gymgen.character.metrics.cast import shared
from gymgen.character.motion.tiers import Band, Obstacle, ObstacleKind
from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.solids import Box
from gymgen.world.gym.lanes import Lane, ascending, gate_sizes, row
from gymgen.world.gym.site import Site
from gymgen.world.gym.station import Station
from gymgen.world.kit.piece import Piece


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

    def by_width(kind: ObstacleKind, widths: dict[str, int], *, depth: int) -> Iterator[Lane]:
        for id, width in ascending(widths).items():
            yield _passage(site, id, kind, width=width, height=sizes.door_height, depth=depth)

    ceilings = (
        _passage(site, id, "ceiling", width=sizes.corridor_tight, height=height, depth=site.lane)
        for id, height in ascending(_ceilings(site)).items()
    )
    yield row(site, "doors", "doors", by_width("door", doors, depth=sizes.wall_thickness))
    yield row(site, "corridors", "corridors", by_width("corridor", corridors, depth=sizes.module))
    yield row(site, "ceilings", "ceilings", ceilings)
