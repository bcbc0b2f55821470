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
    y = (0, top)
    z = (0, depth)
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
    design = site.design
    heights = _limits(site, "ceiling", site.cast.band("ceiling"))
    if crouched := [mover.crouch_band for mover in site.cast if mover.crouch_band]:
        lowest = shared(mover.crouch_band or mover.band("ceiling") for mover in site.cast)
        heights |= {id: size for id, size in _limits(site, "ceiling", lowest).items() if id.endswith("impossible")}
        heights["ceiling_crouch_lowest"] = site.grid.at_least(shared(crouched).sure, 1)
    if design.crouch_ceiling:
        heights["ceiling_crouch"] = design.crouch_ceiling
    heights |= {"ceiling_comfortable": design.door_height, "ceiling_room": design.ceiling_height}
    return heights | gate_sizes(site, "ceiling")


def _by_width(site: Site, kind: ObstacleKind, widths: dict[str, int], *, depth: int) -> Iterator[Lane]:
    for id, width in ascending(widths).items():
        yield _passage(site, id, kind, width=width, height=site.sizes.door_height, depth=depth)


def door_lanes(site: Site, widths: dict[str, int]) -> Iterator[Lane]:
    return _by_width(site, "door", widths, depth=site.sizes.wall_thickness)


def ceiling_lanes(site: Site, heights: dict[str, int]) -> Iterator[Lane]:
    for id, height in ascending(heights).items():
        yield _passage(site, id, "ceiling", width=site.sizes.corridor_tight, height=height, depth=site.lane)


def doors(site: Site) -> Station | None:
    widths = _limits(site, "door", site.cast.band("door")) | gate_sizes(site, "door")
    widths |= {"door_comfortable": site.design.door_width, "door_double": 2 * site.design.door_width}
    return row(site, "doors", "doors", door_lanes(site, widths))


def corridors(site: Site) -> Station | None:
    design = site.design
    widths = _limits(site, "corridor", site.cast.band("corridor"))
    widths |= {"corridor_tight": design.corridor_tight, "corridor_comfortable": design.corridor_width}
    widths |= {"corridor_wide": design.corridor_wide}
    return row(site, "corridors", "corridors", _by_width(site, "corridor", widths, depth=site.sizes.module))


def ceilings(site: Site) -> Station | None:
    return row(site, "ceilings", "ceilings", ceiling_lanes(site, _ceilings(site)))
