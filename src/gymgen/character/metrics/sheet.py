"""A cast's metrics on a grid: the finished sheet."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from gymgen.character.metrics import figures
from gymgen.character.metrics.cast import Cast
from gymgen.character.metrics.cautions import cautions
from gymgen.character.metrics.fine_grid import snapped, untyped
from gymgen.character.metrics.metric import Metric
from gymgen.character.metrics.sizes import Sizes
from gymgen.character.metrics.snapping import TooCoarse
from gymgen.character.motion.mover import Mover
from gymgen.character.profile.schema import GRID, Profile, exact
from gymgen.core.errors import GymgenError, Option, refusal
from gymgen.core.grid import Grid
from gymgen.core.units import Units

LARGEST_CAST = 8
FINE_FOR_ANYONE_M = Fraction(1, 8)
SURELY_ENGINE_UNITS = 4  # Nobody snaps to this many metres.


@dataclass(frozen=True)
class Metrics:
    """The metrics sheet. Index it by id, as in `metrics["door_width"].value`, or iterate over it."""

    cast: Cast
    grid: Grid
    rows: tuple[Metric, ...]
    untyped_sizes: Sizes  # What the rules give with nothing in [kit], and with a limit to every climb.

    def __iter__(self) -> Iterator[Metric]:
        return iter(self.rows)

    def __getitem__(self, id: str) -> Metric:
        return self._by_id[id]

    @cached_property
    def _by_id(self) -> dict[str, Metric]:
        return {row.id: row for row in self.rows}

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

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        return tuple(cautions(self.cast, self.grid, {row.id: row for row in self.rows}))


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
    if error.is_typed:
        what = f"no fine grid under {units.show(float(size_m))} holds it, with the other sizes that are typed"
        nearest = units.show(
            round(cast.lead.profile.kit.sizes[error.id] / size_m * 4) * float(size_m) / 4 or float(size_m)
        )
        return refusal(f"{cast.lead.profile.name}, kit.{error.id}", what, f"type a rounder size, such as {nearest}")
    what = f"{units.show(float(size_m))} is too coarse: even a sixteenth of it cannot hold {error.id}"
    fix = "use a finer grid"
    options = []
    if finer_m := _finer_grid_m(cast, size_m):
        options.append(Option("grid", f"{units.exactly(float(finer_m))}{units.length}"))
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


def metrics_of(profile: Profile, others: Sequence[Profile] = (), *, holding: int = 1) -> Metrics:
    """`holding` is an earlier kit's fine counts to a cell, where the fine grid must hold that kit too."""
    cast = cast_of(profile, others)
    size_m = exact(profile.grid)
    try:
        snap, sizes = snapped(cast, size_m)
        is_usable = not (snap.typed or any(mover.climbs_without_end for mover in cast))
        by_rule = {row.id: row.value for row in sizes} if is_usable else untyped(cast.bounded, snap)
    except TooCoarse as error:
        raise _too_coarse(cast, size_m, error) from None
    lead = cast.lead
    rows = (
        *figures.textbook(lead),
        *figures.bounds(lead),
        *sizes,
        *figures.ladder_clearances(sizes),
        *figures.engine_settings(lead),
    )
    grid = Grid(size_m, math.lcm(snap.grid.cell, holding))
    return Metrics(cast, grid, rows, Sizes.of(grid, by_rule))
