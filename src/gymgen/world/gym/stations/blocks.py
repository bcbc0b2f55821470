"""Steps to walk up, ledges to jump onto, the ruler blocks, and cover."""

from gymgen.character.motion.tiers import Obstacle, ObstacleKind
from gymgen.world.geometry.solids import Box
from gymgen.world.gym.lanes import Lane, ability_limits, design_sizes, row
from gymgen.world.gym.rulers import ruler_sizes
from gymgen.world.gym.site import Site
from gymgen.world.gym.station import Station
from gymgen.world.kit.mannequin import footprint
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement

RULER_M = (0.5, 2)


def _block(site: Site, id: str, kind: ObstacleKind, height: int, *, using: tuple[str, ...] = ()) -> Lane:
    piece = Piece([Box((0, site.lane), (0, height), (0, site.lane))])
    obstacle = Obstacle(kind, site.grid.metres(height), using=using)
    return Lane(id, piece, obstacle, goal=(site.lane / 2, height, site.lane / 2), sign=(0, height))


def _climb(site: Site) -> ObstacleKind:
    return "ledge" if site.cast.jumpers or site.metrics.profile.mantle_reach else "step"


def block_lanes(site: Site, kind: ObstacleKind, heights: dict[str, int]) -> list[Lane]:
    return [_block(site, id, kind, height) for id, height in heights.items()]


def steps(site: Site) -> Station | None:
    return row(site, "steps", "steps", block_lanes(site, "step", design_sizes(site, "step")))


def ledges(site: Site) -> Station | None:
    heights = design_sizes(site, "ledge") if _climb(site) == "ledge" else {}
    return row(site, "ledges", "ledges", block_lanes(site, "ledge", heights))


def ruler(site: Site) -> Station | None:
    heights = ruler_sizes(site, "block_ruler", usual_m=RULER_M, impossible=site.too_high)
    return row(site, "block_ruler", "ruler blocks", block_lanes(site, _climb(site), heights))


def abilities(site: Site) -> Station | None:
    lanes = (
        _block(site, id, "ledge", height, using=needs)._replace(note=note)
        for id, height, needs, note in ability_limits(site, "ledge")
    )
    return row(site, "ability_ledges", "abilities", lanes)


def cover(site: Site) -> Station | None:
    side = footprint(site.metrics.profile, site.grid)
    lanes = []
    for name, figure in (("half", "mannequin_crouched"), ("full", "mannequin")):
        lane = _block(site, f"cover_{name}", _climb(site), getattr(site.design, f"cover_{name}"))
        beside = Placement(f"cover_{name}_mannequin", site.kit[figure], (site.lane + side, 0, side), turns=2)
        lanes.append(lane._replace(props=[beside], note=f"{name} cover", margin=side))
    return row(site, "cover", "cover", lanes)
