"""Steps to walk up, ledges to jump onto, the fixed ruler blocks, and cover."""

from collections.abc import Iterator
from dataclasses import replace

from gymgen.character.motion.tiers import Obstacle, ObstacleKind
from gymgen.world.geometry.solids import Box
from gymgen.world.gym.lanes import Lane, ability_limits, design_sizes, row
from gymgen.world.gym.site import Site
from gymgen.world.gym.station import Station
from gymgen.world.kit.mannequin import footprint
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement

RULER_CM = (50, 100, 150, 200)


def _block(site: Site, id: str, kind: ObstacleKind, height: int, *, using: tuple[str, ...] = ()) -> Lane:
    piece = Piece([Box((0, site.lane), (0, height), (0, site.lane))])
    obstacle = Obstacle(kind, site.grid.metres(height), using=using)
    return Lane(id, piece, obstacle, goal=(site.lane / 2, height, site.lane / 2), sign=(0, height))


def _cover(site: Site, kind: ObstacleKind) -> Iterator[Lane]:
    side = footprint(site.metrics.profile, site.grid)
    for name, figure in (("half", "mannequin_crouched"), ("full", "mannequin")):
        lane = _block(site, f"cover_{name}", kind, getattr(site.sizes, f"cover_{name}"))
        beside = Placement(f"cover_{name}_mannequin", site.kit[figure], (site.lane + side, 0, side), turns=2)
        yield replace(lane, props=[beside], note=f"{name} cover", margin=side)


def stations(site: Site) -> Iterator[Station | None]:
    climb: ObstacleKind = "ledge" if site.cast.jumpers or site.metrics.profile.mantle_reach else "step"
    yield row(
        site, "steps", "steps", (_block(site, id, "step", size) for id, size in design_sizes(site, "step").items())
    )
    ledges = design_sizes(site, "ledge") if climb == "ledge" else {}
    yield row(site, "ledges", "ledges", (_block(site, id, "ledge", size) for id, size in ledges.items()))
    rulers = (_block(site, f"block_ruler_{cm}cm", climb, site.grid.nearest(cm / 100, 1)) for cm in RULER_CM)
    yield row(site, "block_ruler", "ruler blocks", rulers)
    abilities = (_block(site, id, "ledge", size, using=needs) for id, size, needs in ability_limits(site, "ledge"))
    yield row(site, "ability_ledges", "abilities", abilities)
    yield row(site, "cover", "cover", _cover(site, climb))
