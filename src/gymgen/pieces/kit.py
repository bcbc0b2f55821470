"""Every piece of the kit."""

from collections.abc import Mapping
from dataclasses import replace

from gymgen.metrics.sheet import Metrics
from gymgen.metrics.sizes import Sizes
from gymgen.pieces import corridors, fittings, floors, obstacles, openings, ramps, spiral, stairs, walls
from gymgen.pieces.mannequin import mannequin
from gymgen.pieces.piece import Piece, Recipe

FAMILIES = (floors, walls, openings, corridors, stairs, spiral, ramps, obstacles, fittings)
Kit = Mapping[str, Piece]


def recipes(sizes: Sizes) -> dict[str, Recipe]:
    return {recipe.id: recipe for family in FAMILIES for recipe in family.recipes(sizes)}


def made(recipe: Recipe, sizes: Sizes, chosen: Mapping[str, float] | None = None) -> Piece:
    return replace(recipe.make(sizes, **{**recipe.sizes, **(chosen or {})}), id=recipe.id, summary=recipe.summary)


def kit_of(metrics: Metrics, sizes: Sizes) -> Kit:
    pieces = [made(recipe, sizes) for recipe in recipes(sizes).values()]
    pieces += (mannequin(metrics.profile, sizes.grid, crouched=crouched) for crouched in (False, True))
    return {piece.id: piece for piece in pieces}
