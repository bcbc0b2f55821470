"""The design sizes that pieces are made from. Each is a metric of the same name."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from gymgen.core.grid import Grid


@dataclass(frozen=True)
class Sizes:
    """Lengths in fine-grid counts, slopes in degrees. None is a size that this character has no use for."""

    grid: Grid
    gap_comfortable: int | None
    gap_challenging: int | None
    gap_impossible: int | None
    ledge_comfortable: int | None
    ledge_challenging: int | None
    ledge_impossible: int
    step_comfortable: int | None
    step_challenging: int | None
    step_impossible: int
    slope_comfortable: float
    slope_challenging: float
    slope_impossible: float | None
    approach: int
    body_width: int
    door_width: int
    door_height: int
    corridor_tight: int
    corridor_width: int
    corridor_wide: int
    crouch_ceiling: int | None
    jump_headroom: int | None
    cover_half: int
    cover_full: int
    railing_height: int
    wall_thickness: int
    module: int
    ceiling_height: int
    storey: int
    riser: int
    riser_limit: int
    tread: int
    stair_width: int
    half_storey: int
    pit_length: int | None
    pit_depth: int | None

    @classmethod
    def names(cls) -> list[str]:
        return [field.name for field in fields(cls)[1:]]

    @classmethod
    def of(cls, grid: Grid, values: Mapping[str, float | None]) -> "Sizes":
        sizes: dict[str, Any] = {name: values[name] for name in cls.names()}
        lengths = {name: value for name, value in sizes.items() if value is not None and not name.startswith("slope")}
        return cls(grid, **sizes | {name: round(grid.counts(value)) for name, value in lengths.items()})

    @property
    def slab(self) -> int:
        """The thickness of a floor, which is the ceiling of the storey below."""
        return self.storey - self.ceiling_height
