"""A cast's metrics on a grid: the choice of the fine grid, and the finished sheet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from gymgen.character.metrics import figures
from gymgen.character.metrics.cast import Cast
from gymgen.character.metrics.design import GENTLEST_RAMP_DEG, design_sizes
from gymgen.character.metrics.metric import Metric
from gymgen.character.metrics.sizes import Sizes
from gymgen.character.metrics.snapping import TooCoarse
from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import ObstacleKind, measure_of
from gymgen.character.profile.schema import GRID, Profile, exact
from gymgen.core.errors import GymgenError, Option, refusal
from gymgen.core.grid import Grid, subdivisions
from gymgen.core.units import Units

FINE_ENOUGH = 1 / 24  # Of the body's height: about a third of a riser.
RULER_STEP_M = 0.5
LARGEST_CAST = 8
FINE_FOR_ANYONE_M = Fraction(1, 8)
SURELY_ENGINE_UNITS = 4  # Nobody snaps to this many metres.
FAR_OUTSIDE = 0.1  # How far past a bound a measurement must be to earn a warning.
_MEASURED_KINDS: tuple[ObstacleKind, ...] = ("gap", "ledge", "step", "slope", "door", "ceiling")


@dataclass(frozen=True)
class Metrics:
    """The metrics sheet. Index it by id, as in `metrics["door_width"].value`, or iterate over it."""

    cast: Cast
    grid: Grid
    rows: tuple[Metric, ...]

    def __iter__(self) -> Iterator[Metric]:
        return iter(self.rows)

    def __getitem__(self, id: str) -> Metric:
        return {row.id: row for row in self.rows}[id]

    @property
    def profile(self) -> Profile:
        return self.cast.lead.profile

    @property
    def units(self) -> Units:
        return self.profile.notation

    @cached_property
    def sizes(self) -> Sizes:
        return Sizes.of(self.grid, {row.id: row.value for row in self.rows})

    def show(self, counts: float) -> str:
        return self.units.show(self.grid.metres(counts))

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(_warnings(self))


def _warnings(metrics: Metrics) -> Iterator[str]:
    if names := [row.id for row in metrics if row.on_fine_grid]:
        size, fine = metrics.show(metrics.grid.cell), metrics.show(1)
        yield f"The {size} grid is too coarse for {', '.join(names)}: built on the {fine} fine grid instead."
    if names := [row.id for row in metrics if row.is_left_out]:
        yield (
            f"The gym and the kit leave out {', '.join(names)}, since the {metrics.show(1)} fine grid has no size in "
            "that tier. A finer grid brings it back."
        )
    for mover in metrics.cast:
        name, show = mover.profile.name, mover.profile.notation.show
        if mover.band("slope").sure < GENTLEST_RAMP_DEG:
            yield (
                f"{name} may not climb even the gentlest ramp ({GENTLEST_RAMP_DEG:g} deg), so stairs and the way out "
                "of the pit may stop it. Raise max_slope, or raise a tiny step_height or make it 0."
            )
        for kind in _MEASURED_KINDS:
            found, band = mover.measurement(kind), mover.estimate.band(kind)
            if found is None:
                continue
            sign = -1 if band.is_opening else 1
            text = f"{name}: measured.{kind} is {show(found, measure_of(kind))}"
            if sign * (found - band.never) > FAR_OUTSIDE * band.never:
                yield (
                    f"{text}, well past what this profile allows. Is an ability missing from it, such as a sprint, "
                    "a crouch, a mantle or a double jump?"
                )
            elif not band.is_opening and band.sure - found > FAR_OUTSIDE * band.sure:
                yield f"{text}, well short of what this profile gives. Does it list an ability that the game lacks?"


def _fine_grids(cast: Cast, size_m: Fraction, holding: int) -> list[Grid]:
    """The coarsest that is fine enough comes first, and of those, one that holds the metric rulers."""
    if holding:
        return [Grid(size_m, cell) for cell in range(holding, 17, holding)]
    target_m = FINE_ENOUGH * min(mover.profile.height for mover in cast)
    grids = [Grid(size_m, cell) for cell in subdivisions(size_m)]
    enough = [grid for grid in grids if grid.fine_m <= target_m] or grids[-1:]
    return sorted(enough, key=lambda grid: not grid.holds(RULER_STEP_M, 1))


def snapped(cast: Cast, size_m: Fraction, holding: int = 0) -> tuple[Grid, list[Metric]]:
    """Raises `TooCoarse` where no fine grid under `size_m` holds every size."""
    *firsts, last = _fine_grids(cast, size_m, holding)
    for grid in firsts:
        try:
            return grid, design_sizes(cast, grid, is_last_resort=False)
        except TooCoarse:
            continue
    return last, design_sizes(cast, last, is_last_resort=True)


def _finer_grid_m(cast: Cast, size_m: Fraction) -> Fraction | None:
    """The coarsest of its halvings that is worth suggesting."""
    while (size_m := size_m / 2) >= GRID.low:
        try:
            _, rows = snapped(cast, size_m)
        except (TooCoarse, GymgenError):
            continue
        if size_m <= FINE_FOR_ANYONE_M or not any(row.on_fine_grid for row in rows):
            return size_m
    return None


def _too_coarse(cast: Cast, size_m: Fraction, error: TooCoarse) -> GymgenError:
    units = cast.lead.profile.notation
    what = f"{units.show(float(size_m))} is too coarse: even a sixteenth of it cannot hold {error.id}"
    options = []
    if error.is_typed:
        fix = f"give {error.id} a size that the grid divides"
    else:
        fix = "use a finer grid"
        if finer_m := _finer_grid_m(cast, size_m):
            finer = f"{float(finer_m / units.lengths[units.length]):.10g}{units.length}"
            options.append(Option("grid", finer))
    if units.length == "m" and size_m >= SURELY_ENGINE_UNITS:
        fix = f"a bare number is in metres, so for engine units write {float(size_m):g}uu; or {fix}"
    return refusal("grid", what, fix, *options)


def cast_of(profile: Profile, others: Sequence[Profile] = ()) -> Cast:
    names = [each.name for each in (profile, *others)]
    if len(names) > LARGEST_CAST:
        raise refusal(
            Option("cast"), f"a cast has at most {LARGEST_CAST} characters", "keep the biggest, weakest and strongest"
        )
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise refusal(
            Option("cast"), f"two characters are called '{twice}'", "list each once, or give one another name"
        )
    return Cast(tuple(map(Mover, (profile, *others))))


def metrics_of(profile: Profile, others: Sequence[Profile] = (), *, holding: int = 0) -> Metrics:
    """`holding` is an earlier kit's fine counts to a cell, where the fine grid must hold that kit too."""
    cast, size_m = cast_of(profile, others), exact(profile.grid)
    try:
        grid, sizes = snapped(cast, size_m, holding)
    except TooCoarse as error:
        raise _too_coarse(cast, size_m, error) from None
    lead = cast.lead
    return Metrics(cast, grid, (*figures.textbook(lead), *figures.bounds(lead), *sizes, *figures.engine_settings(lead)))
