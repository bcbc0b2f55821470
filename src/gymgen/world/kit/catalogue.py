"""Every piece of the kit."""

from collections.abc import Mapping
from dataclasses import replace

from gymgen.character.metrics.sheet import Metrics
from gymgen.character.metrics.sizes import Sizes
from gymgen.world.geometry.solids import scaled
from gymgen.world.kit import corridors, fittings, floors, obstacles, openings, ramps, spiral, stairs, walls
from gymgen.world.kit.mannequin import mannequin
from gymgen.world.kit.piece import Piece, Recipe

FAMILIES = (floors, walls, openings, corridors, stairs, spiral, ramps, obstacles, fittings)
Kit = Mapping[str, Piece]


def recipes(sizes: Sizes) -> dict[str, Recipe]:
    return {recipe.id: recipe for family in FAMILIES for recipe in family.recipes(sizes)}


def made(recipe: Recipe, sizes: Sizes, chosen: Mapping[str, float] | None = None) -> Piece:
    return replace(recipe.make(sizes, **{**recipe.sizes, **(chosen or {})}), id=recipe.id, summary=recipe.summary)


def _recounted(piece: Piece, factor: int) -> Piece:
    return replace(
        piece,
        solids=[scaled(solid, factor) for solid in piece.solids],
        colliders=[scaled(solid, factor) for solid in piece.colliders],
        sockets=[
            each._replace(at=(factor * each.at[0], factor * each.at[1], factor * each.at[2])) for each in piece.sockets
        ],
    )


def kit_of(metrics: Metrics, sizes: Sizes) -> Kit:
    """A kept kit's `sizes` may be on a coarser fine grid. It is made on that one, so that no detail rounds anew."""
    pieces = [made(recipe, sizes) for recipe in recipes(sizes).values()]
    if (factor := metrics.grid.cell // sizes.grid.cell) > 1:
        pieces = [_recounted(piece, factor) for piece in pieces]
    pieces += (mannequin(metrics.profile, metrics.grid, crouched=crouched) for crouched in (False, True))
    return {piece.id: piece for piece in pieces}
