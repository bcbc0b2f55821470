"""One piece at a size of the user's choosing."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from gymgen.character.metrics.sheet import Metrics
from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Obstacle, measure_of
from gymgen.character.profile.fields import Quantity, key_of
from gymgen.core.errors import BadValue, Option, quoted, refusal, suggestion
from gymgen.core.units import Kind
from gymgen.world.kit.catalogue import made, recipes
from gymgen.world.kit.mannequin import mannequin
from gymgen.world.kit.piece import BadSize, Piece, Recipe

LARGEST = 25  # Times the module: a flight of stairs any higher has thousands of steps.


class BuiltSize(NamedTuple):
    key: str
    value: float  # Metres or degrees.
    kind: Kind


@dataclass(frozen=True)
class Custom:
    piece: Piece
    sizes: tuple[BuiltSize, ...]  # Every size that could be chosen.
    warnings: tuple[str, ...]


def _shown(metrics: Metrics, key: str, size: float) -> str:
    return metrics.units.show(size, "angle") if key == "angle" else metrics.show(size)


def _chosen(metrics: Metrics, recipe: Recipe, wanted: Mapping[str, str], warnings: list[str]) -> dict[str, float]:
    grid, chosen = metrics.grid, {}
    for text, value in wanted.items():
        key = key_of(text)
        if key not in recipe.sizes:
            known = f"its sizes are {', '.join(recipe.sizes)}" if recipe.sizes else "it has none: change [kit] instead"
            raise refusal(Option("size"), f"{recipe.id} has no size called {quoted(text)}", known)
        reader = (
            Quantity("angle", 1, 89)
            if key == "angle"
            else Quantity("length", grid.fine_m, grid.metres(LARGEST * metrics.sizes.module))
        )
        try:
            size = reader.read(value, metrics.units)
        except BadValue as error:
            raise error.at(Option("size", key)) from None
        chosen[key] = size if key == "angle" else grid.nearest(size, 1)
        if key != "angle" and not grid.holds(size, 1):
            warnings.append(
                f"{key} {metrics.units.show(size)} is off the fine grid, so it is built as {metrics.show(chosen[key])}."
            )
    return chosen


def _limit(mover: Mover, obstacle: Obstacle) -> str:
    """The bound that decides an obstacle, by its name on the metrics sheet."""
    kind = obstacle.kind
    if kind == "stairs":
        kind = "slope" if obstacle.ramped else "step"
    label: str = "door" if kind == "corridor" else kind
    band = mover.band(kind)
    if kind == "ceiling" and mover.crouch_band:
        label, band = "crouch", mover.crouch_band
    sure, never = (mover.profile.notation.show(value, measure_of(kind)) for value in (band.sure, band.never))
    return f"{label}_sure is {sure}, and {label}_never is {never}"


def misfits(metrics: Metrics, piece: Piece, *, is_barrier: bool) -> Iterator[str]:
    for obstacle in piece.obstacles:
        size = metrics.units.show(obstacle.size, obstacle.measure)
        for mover, verdict in zip(metrics.cast, metrics.cast.judge(obstacle), strict=True):
            tier = f"a {size} {obstacle.kind} is {verdict.tier} for {mover.profile.name}"
            if is_barrier and verdict.tier != "impossible":
                yield f"{piece.id} is no barrier: {tier} ({_limit(mover, obstacle)})."
            elif not is_barrier and not verdict.passable:
                yield f"{piece.id}: {tier} ({_limit(mover, obstacle)})."
            elif verdict.needs == ("crouch",) and piece.id != "crouch_tunnel":
                sure = mover.profile.notation.show(mover.band("ceiling").sure)
                yield f"{piece.id}: {mover.profile.name} must crouch under {size} (ceiling_sure is {sure})."


def custom_piece(metrics: Metrics, id: str, wanted: Mapping[str, str]) -> Custom:
    known = recipes(metrics.sizes)
    figures = {each.id: each for each in (mannequin(metrics.profile, metrics.grid, crouched=c) for c in (False, True))}
    known |= {id: Recipe(id, each.summary, lambda _, each=each: each) for id, each in figures.items()}
    recipe = known.get(id.lower().replace("-", "_"))
    if not recipe:
        fix = suggestion(id, known, "see docs/kit.md for the pieces")
        raise refusal("piece", f"this character's kit has no piece called {quoted(id)}", fix)
    warnings: list[str] = []
    chosen = _chosen(metrics, recipe, wanted, warnings)
    try:
        piece = made(recipe, metrics.sizes, chosen)
    except BadSize as need:
        usual = ", ".join(f"{key}={_shown(metrics, key, size)}" for key, size in recipe.sizes.items())
        raise refusal(Option("size"), f"{recipe.id} needs {need}", f"start from the kit's own: {usual}") from None
    if any(value % metrics.grid.cell for socket in piece.sockets for value in socket.at):
        warnings.append(
            f"Its sockets are off the {metrics.show(metrics.grid.cell)} grid, so what joins there will be too."
        )
    warnings += misfits(metrics, piece, is_barrier=recipe.is_barrier)
    sizes = tuple(
        BuiltSize(key, size, "angle") if key == "angle" else BuiltSize(key, metrics.grid.metres(size), "length")
        for key, size in {**recipe.sizes, **chosen}.items()
    )
    return Custom(piece, sizes, tuple(warnings))
