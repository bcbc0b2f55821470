"""A piece at sizes of the user's choosing: a one-off, or one of the profile's own."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from gymgen.character.metrics.sheet import Metrics
from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Obstacle, measure_of
from gymgen.character.profile.fields import key_of
from gymgen.character.profile.own_pieces import piece_id, read_size, size_kind
from gymgen.core.errors import BadValue, GymgenError, Option, Problem, quoted, suggestion
from gymgen.core.units import Kind
from gymgen.world.kit.catalogue import Kit, made, recipes, recounted
from gymgen.world.kit.mannequin import mannequin
from gymgen.world.kit.piece import BadSize, Piece, Recipe

LARGEST = 25  # Times the module: a flight of stairs any higher has thousands of steps.
UNSNAPPED = ("riser", "tread")  # Rounding these would add up over a flight.


class BuiltSize(NamedTuple):
    key: str
    value: float  # Metres or degrees, or a count.
    kind: Kind


class Custom(NamedTuple):
    piece: Piece
    sizes: tuple[BuiltSize, ...]  # Every size that could be chosen.
    warnings: tuple[str, ...]


def _limit(mover: Mover, obstacle: Obstacle) -> str:
    """The bound that decides an obstacle, by its name on the metrics sheet."""
    kind = obstacle.kind
    if kind == "stairs":
        kind = "slope" if obstacle.ramped else "step"
    label: str = "door" if kind == "corridor" else kind
    band = mover.band(kind)
    if kind == "ceiling" and mover.crouch_band:
        label = "crouch"
        band = mover.crouch_band
    sure, never = (mover.profile.notation.show(value, measure_of(kind)) for value in (band.sure, band.never))
    return f"{label}_sure is {sure}, and {label}_never is {never}"


def _misfits(metrics: Metrics, piece: Piece, recipe: Recipe) -> Iterator[str]:
    if piece.run_up_m < (needed_m := metrics["approach"].raw or 0):
        short, needed = map(metrics.units.show, (piece.run_up_m, needed_m))
        yield f"{piece.id}: its run-up is {short}, and the jump needs {needed}, so join a floor to its start."
    ways_round = [piece.way_round] if piece.way_round and recipe.is_barrier else []
    for obstacle in (*piece.obstacles, *ways_round):
        size = metrics.units.show(obstacle.size, obstacle.measure)
        for mover, verdict in zip(metrics.cast, metrics.cast.judge(obstacle), strict=True):
            tier = f"a {size} {obstacle.kind} is {verdict.tier} for {mover.profile.name}"
            if recipe.is_barrier and verdict.tier != "impossible":
                yield f"{piece.id} is no barrier: {tier} ({_limit(mover, obstacle)})."
            elif not recipe.is_barrier and not verdict.passable:
                yield f"{piece.id}: {tier} ({_limit(mover, obstacle)})."
            elif verdict.needs == ("crouch",) and recipe.id != "crouch_tunnel":
                sure = mover.profile.notation.show(mover.band("ceiling").sure)
                yield f"{piece.id}: {mover.profile.name} must crouch under {size} (ceiling_sure is {sure})."


def _recipe(metrics: Metrics, sizes: Sizes, id: str) -> Recipe:
    known = recipes(sizes)
    for crouched in (False, True):
        figure = mannequin(metrics.profile, sizes.grid, crouched=crouched)
        known[figure.id] = Recipe(figure.id, figure.summary, lambda _, figure=figure: figure)
    if id not in known:
        fix = suggestion(id, known, "see docs/kit.md for the pieces")
        raise BadValue(f"this character's kit has no piece called {quoted(id)}", fix)
    return known[id]


def _in_counts(metrics: Metrics, sizes: Sizes, key: str, value: float) -> float:
    if size_kind(key) != "length":
        return value
    grid = sizes.grid
    show = metrics.units.show
    least_m = grid.fine_m
    most_m = grid.metres(LARGEST * sizes.module)
    least_m = 0 if key in UNSNAPPED else least_m
    if not least_m - 1e-9 <= value <= most_m:
        limits = f"{metrics.units.number(least_m)} to {show(most_m)}"
        raise BadValue(f"{key} {show(value)} is outside the range {limits}", f"give a value from {limits}")
    return grid.counts(value) if key in UNSNAPPED else grid.nearest(value, 1)


def _chosen(metrics: Metrics, sizes: Sizes, recipe: Recipe, wanted: Mapping[str, float]) -> dict[str, float]:
    keys = (*recipe.sizes, *recipe.optional)
    for key in wanted.keys() - set(keys):
        known = f"its sizes are {', '.join(keys)}" if keys else "it has none: change [kit] instead"
        raise BadValue(f"{recipe.id} has no size called {quoted(key)}", known)
    chosen = {key: _in_counts(metrics, sizes, key, value) for key, value in wanted.items()}
    if "riser" in chosen and "steps" in chosen:
        if "rise" in chosen or "rise" not in keys:
            raise BadValue(
                f"{recipe.id} has its rise, so riser and steps decide each other", "give only one of those two"
            )
        chosen["rise"] = round(chosen["riser"] * chosen["steps"], 6)
    return chosen


def _built_size(sizes: Sizes, key: str, size: float) -> BuiltSize:
    kind = size_kind(key)
    return BuiltSize(key, sizes.grid.metres(size) if kind == "length" else size, kind)


def _departures(
    metrics: Metrics, piece: Piece, built: Mapping[str, float], wanted: Mapping[str, float]
) -> Iterator[str]:
    show = metrics.units.show
    for key, value in wanted.items():
        if abs(built[key] - value) > 1e-6:
            why = "does not divide the rise" if key == "riser" else "is off the fine grid"
            yield f"{key} {show(value)} {why}, so it is built as {show(built[key])}."
    if any(value % metrics.grid.cell for socket in piece.sockets for value in socket.at):
        yield f"Its sockets are off the {metrics.show(metrics.grid.cell)} grid, so what joins there will be too."


def _custom(metrics: Metrics, sizes: Sizes, id: str, *, source: str, wanted: Mapping[str, float]) -> Custom:
    """`wanted` is in metres and degrees. Raises `BadValue`."""
    recipe = _recipe(metrics, sizes, source)
    chosen = _chosen(metrics, sizes, recipe, wanted)
    try:
        piece = replace(recounted(made(recipe, sizes, chosen), metrics.grid.cell // sizes.grid.cell), id=id)
    except BadSize as need:
        usual = (_built_size(sizes, key, size) for key, size in recipe.sizes.items())
        listed = ", ".join(f"{each.key}={metrics.units.show(each.value, each.kind)}" for each in usual)
        raise BadValue(f"{recipe.id} needs {need}", f"start from the kit's own: {listed}") from None
    built = {key: _built_size(sizes, key, size) for key, size in {**recipe.sizes, **chosen}.items()}
    if "riser" in built:
        flight, *_ = piece.obstacles
        built["riser"] = built["riser"]._replace(value=flight.size)
    departures = _departures(metrics, piece, {key: each.value for key, each in built.items()}, wanted)
    return Custom(piece, tuple(built.values()), (*departures, *_misfits(metrics, piece, recipe)))


def _source_of(metrics: Metrics, id: str) -> tuple[str, dict[str, float]]:
    """Returns the kit's piece that one is made like, and its sizes if it is one of the profile's own."""
    own = next((each for each in metrics.profile.pieces if each.id == id), None)
    return (own.source, {size.id: size.value for size in own.sizes}) if own else (id, {})


def resized(metrics: Metrics, sizes: Sizes, id: str, written: Mapping[str, object]) -> Piece:
    """Returns a piece at the sizes that a plan gives it. Raises `BadValue`."""
    source, wanted = _source_of(metrics, id)
    wanted |= {key: read_size(key, value, metrics.units) for key, value in written.items()}
    return _custom(metrics, sizes, id, source=source, wanted=wanted).piece


def custom_piece(metrics: Metrics, id: str, texts: Mapping[str, str]) -> Custom:
    """A piece of the kit, or one of the profile's own, at the sizes that the user typed."""
    id = piece_id(id)
    source, wanted = _source_of(metrics, id)
    try:
        _recipe(metrics, metrics.sizes, source)
    except BadValue as error:
        raise error.at("piece") from None
    for key, text in texts.items():
        try:
            wanted[key_of(key)] = read_size(key_of(key), text, metrics.units)
        except BadValue as error:
            raise error.at(Option("size", key_of(key))) from None
    try:
        return _custom(metrics, metrics.sizes, id, source=source, wanted=wanted)
    except BadValue as error:
        raise error.at(Option("size")) from None


def own_pieces(metrics: Metrics, sizes: Sizes, kit: Kit) -> list[Custom]:
    """Those of the profile's `[pieces]`."""
    customs = []
    problems = []
    for own in metrics.profile.pieces:
        try:
            if own.id in kit:
                raise BadValue("the kit already has a piece with this id", "give it another, or size that one in [kit]")
            custom = _custom(
                metrics, sizes, own.id, source=own.source, wanted={each.id: each.value for each in own.sizes}
            )
            summary = f"The studio's own, made like `{own.source}`"
            warnings = tuple(f"pieces.{own.id}: {text.removeprefix(f'{own.id}: ')}" for text in custom.warnings)
            customs.append(Custom(replace(custom.piece, summary=summary), custom.sizes, warnings))
        except BadValue as error:
            problems.append(Problem(f"{metrics.profile.name}, pieces.{own.id}", error.what, error.fix))
    if problems:
        raise GymgenError(*problems)
    return customs
