"""Every piece of the kit."""

from collections.abc import Mapping
from dataclasses import replace

from gymgen.character.metrics.sheet import Metrics
from gymgen.character.metrics.sizes import Sizes
from gymgen.core.errors import refusal
from gymgen.world.geometry.solids import NoVolume, Point, scaled
from gymgen.world.kit import (
    bends,
    corridors,
    fittings,
    floors,
    obstacles,
    openings,
    pits,
    railings,
    ramps,
    spiral,
    stairs,
    stairwells,
    walls,
)
from gymgen.world.kit.mannequin import mannequin
from gymgen.world.kit.piece import BadSize, Piece, Recipe

FAMILIES = (
    floors,
    walls,
    bends,
    openings,
    corridors,
    stairs,
    spiral,
    stairwells,
    ramps,
    obstacles,
    pits,
    fittings,
    railings,
)
Kit = Mapping[str, Piece]


def recipes(sizes: Sizes) -> dict[str, Recipe]:
    return {recipe.id: recipe for family in FAMILIES for recipe in family.recipes(sizes)}


def made(recipe: Recipe, sizes: Sizes, chosen: Mapping[str, float] | None = None) -> Piece:
    try:
        piece = recipe.make(sizes, **{**recipe.sizes, **(chosen or {})})
    except NoVolume:
        raise BadSize("sizes that leave each of its parts some thickness") from None
    return replace(piece, id=recipe.id, summary=recipe.summary)


def recounted(piece: Piece, factor: int) -> Piece:
    """On a fine grid `factor` times as fine."""
    if factor == 1:
        return piece

    def finer(point: Point) -> Point:
        x, y, z = point
        return factor * x, factor * y, factor * z

    return replace(
        piece,
        solids=[scaled(solid, factor) for solid in piece.solids],
        colliders=[scaled(solid, factor) for solid in piece.colliders],
        sockets=[socket._replace(at=finer(socket.at)) for socket in piece.sockets],
        waypoints=[finer(point) for point in piece.waypoints],
    )


def kit_of(metrics: Metrics, sizes: Sizes) -> Kit:
    """A kept kit's `sizes` may be on a coarser fine grid. It is made on that one, so that no detail rounds anew."""
    pieces = []
    for recipe in recipes(sizes).values():
        try:
            pieces.append(recounted(made(recipe, sizes), metrics.grid.cell // sizes.grid.cell))
        except BadSize as need:
            fix = "change the sizes that are typed there, or leave some of them out"
            raise refusal(f"{metrics.profile.name}, [kit]", f"{recipe.id} needs {need}", fix) from None
    pieces += (mannequin(metrics.profile, metrics.grid, crouched=crouched) for crouched in (False, True))
    return {piece.id: piece for piece in pieces}
