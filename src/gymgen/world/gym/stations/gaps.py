"""Jumps from the edge of the gym's floor to piers that stand in the pit.

Each row runs from its narrowest gap to its widest, so whoever falls in can always walk out along the wide end.
"""

import math
from collections.abc import Mapping

from gymgen.character.metrics.cast import Cast, shared
from gymgen.character.metrics.snapping import tier_size
from gymgen.character.motion.tiers import Obstacle, Tier
from gymgen.world.geometry.blocks import Blocks
from gymgen.world.geometry.solids import Box
from gymgen.world.gym.lanes import DESIGN_TIERS, Lane, ability_limits, ascending, design_sizes, row
from gymgen.world.gym.rulers import ruler_sizes
from gymgen.world.gym.site import Site
from gymgen.world.gym.station import Station
from gymgen.world.gym.stations.arc import jump_arc
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement

RULER_M = (2, 8)
PIER_LENGTH = 1.5  # Lanes, at the least. The goal is half way along that.
HIGHER_LANDING = 0.6  # Of the comfortable ledge.


def _far_end(site: Site, widths: Mapping[str, int], rise: int = 0) -> int:
    """Where a row's piers end: past its widest gap, and past where a plain jump at a run can come down."""
    rise_m = site.grid.metres(rise)
    longest_m = max(mover.jumps.gap_never_m(mover.techniques[0], rise_m=rise_m) for mover in site.cast)
    return site.grid.whole(max(*widths.values(), site.grid.counts(max(0, longest_m))) + PIER_LENGTH * site.lane)


def _pier(site: Site, id: str, width: int, *, end: int, rise: int = 0, using: tuple[str, ...] = ()) -> Lane:
    direction = "up" if rise > 0 else "down"
    return Lane(
        id,
        Piece([Box((0, site.lane), (-site.pit_depth, rise), (width, end))]),
        Obstacle("gap", site.grid.metres(width), rise_m=site.grid.metres(rise), using=using),
        goal=(site.lane / 2, rise, width + PIER_LENGTH / 2 * site.lane),
        sign=(rise - site.lane, rise),
        sign_z=width,
        note=f"{direction} {site.metrics.show(abs(rise))}" if rise else "",
    )


def pier_lanes(site: Site, widths: dict[str, int], rise: int = 0) -> list[Lane]:
    return [
        _pier(site, id, size, end=_far_end(site, widths, rise), rise=rise) for id, size in ascending(widths).items()
    ]


def _width_in(site: Site, jumpers: Cast, tier: Tier, *, rise_m: float = 0, ceiling_m: float = math.inf) -> int | None:
    """A route is for those who can jump, but a barrier must stop everyone."""
    who = site.cast if tier == "impossible" else jumpers
    return tier_size(site.grid, shared(mover.gap_band(rise_m=rise_m, ceiling_m=ceiling_m) for mover in who), tier)


def _off_level(site: Site, jumpers: Cast, name: str, rise: int) -> list[Lane]:
    widths = {}
    for tier in DESIGN_TIERS:
        if width := _width_in(site, jumpers, tier, rise_m=site.grid.metres(rise)):
            widths[f"gap_{name}_{tier}"] = width
    return pier_lanes(site, widths, rise)


def _roofed(site: Site, id: str, width: int, *, ceiling: int, end: int) -> Lane:
    """The roof stands on posts outside the lane, and covers the whole jump from take-off to landing."""
    post = site.sizes.wall_thickness
    near = -site.grid.whole(site.sizes.approach / 2)
    outer = site.grid.whole(site.lane + 2 * post)
    top = ceiling + post
    # The roof would be a way across, so the board on its front is too high to climb.
    sign = max(top, ceiling + site.lane // 2)
    board = max(sign, site.too_high)
    posts = [
        Box(x, (0, ceiling), (z, z + post)) for x in ((0, post), (outer - post, outer)) for z in (near, end - post)
    ]
    roof = Box((0, outer), (ceiling, top), (near, end)), Box((0, outer), (ceiling, board), (near, near + post))
    return Lane(
        id,
        Piece([Blocks.of(Box((0, outer), (-site.pit_depth, 0), (width, end)), *roof, *posts)]),
        Obstacle("headroom", site.grid.metres(ceiling), span_m=site.grid.metres(width)),
        goal=(outer / 2, 0, width + PIER_LENGTH / 2 * site.lane),
        sign=(ceiling, sign),
        sign_z=near,
        note=f"gap {site.metrics.show(width)}",
    )


def _headroom(site: Site, jumpers: Cast) -> list[Lane]:
    sizes = site.sizes
    grid = site.grid
    free = sizes.jump_headroom or sizes.ceiling_height
    low = max(sizes.door_height, min(sizes.ceiling_height, grid.middle(sizes.door_height + free)))
    widths = {}
    ceilings = {}
    for tier, ceiling in zip(DESIGN_TIERS, (free, low, sizes.door_height), strict=True):
        if width := _width_in(site, jumpers, tier, ceiling_m=grid.metres(ceiling)):
            widths[f"headroom_{tier}"] = width
            ceilings[f"headroom_{tier}"] = ceiling
    return [
        _roofed(site, id, width, ceiling=ceilings[id], end=_far_end(site, widths))
        for id, width in ascending(widths).items()
    ]


def level(site: Site) -> Station | None:
    lanes = pier_lanes(site, design_sizes(site, "gap"))
    if lanes and site.cast.lead.can_jump:
        lanes[0] = lanes[0]._replace(props=[Placement("jump_arc", jump_arc(site))])
    return row(site, "gaps", "gaps", lanes)


def abilities(site: Site) -> Station | None:
    limits = ability_limits(site, "gap")
    widths = {limit.id: limit.size for limit in limits}
    lanes = (
        _pier(site, id, width, end=_far_end(site, widths), using=needs)._replace(note=note)
        for id, width, needs, note in limits
    )
    return row(site, "ability_gaps", "abilities", lanes)


def up(site: Site) -> Station | None:
    ledge = site.sizes.ledge_comfortable
    jumpers = site.cast.jumpers
    if not (ledge and jumpers):
        return None
    rise = min(ledge, site.grid.nearest(HIGHER_LANDING * site.grid.metres(ledge)))
    return row(site, "gaps_up", "gaps up", _off_level(site, jumpers, "up", rise))


def down(site: Site) -> Station | None:
    jumpers = site.cast.jumpers
    return row(site, "gaps_down", "gaps down", _off_level(site, jumpers, "down", -site.drop) if jumpers else ())


def headroom(site: Site) -> Station | None:
    jumpers = site.cast.jumpers
    return row(site, "headroom", "headroom", _headroom(site, jumpers) if jumpers else ())


def ruler(site: Site) -> Station | None:
    impossible = site.sizes.gap_impossible
    widths = ruler_sizes(site, "gap_ruler", usual_m=RULER_M, impossible=impossible) if impossible else {}
    return row(site, "gap_ruler", "ruler gaps", pier_lanes(site, widths))
