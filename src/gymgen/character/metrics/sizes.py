"""The design sizes that pieces are made from. Each is a metric of the same name."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from gymgen.core.grid import Grid

GATES = ("gap_gate_", "ledge_gate_")


class Sizes(NamedTuple):
    """Lengths in fine-grid counts, slopes in degrees. None is a size that this character has no use for."""

    grid: Grid
    gap_comfortable: int | None
    gap_challenging: int | None
    gap_impossible: int | None
    ledge_comfortable: int | None
    ledge_challenging: int | None
    ledge_impossible: int | None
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
    gates: Mapping[str, int]  # By id, those that there are: `gap_gate_dash` and so on.

    @classmethod
    def names(cls) -> list[str]:
        return [name for name in cls._fields if name not in ("grid", "gates")]

    @classmethod
    def among(cls, values: Mapping[str, float | None]) -> dict[str, float | None]:
        """Those of some metrics' values that a kit is made from."""
        gates = {id: value for id, value in values.items() if value and id.startswith(GATES)}
        return {name: values[name] for name in cls.names()} | gates

    @classmethod
    def of(cls, grid: Grid, values: Mapping[str, float | None]) -> "Sizes":
        sizes: dict[str, Any] = cls.among(values)
        sizes |= {id: round(grid.counts(value)) for id, value in sizes.items() if value and not id.startswith("slope")}
        gates = {id: sizes.pop(id) for id in list(sizes) if id.startswith(GATES)}
        return cls(grid, **sizes, gates=gates)

    def gates_of(self, kind: str) -> dict[str, int]:
        """By the ability's part of the id."""
        return {id.removeprefix(f"{kind}_gate_"): size for id, size in self.gates.items() if id.startswith(kind)}

    @property
    def slab(self) -> int:
        """The thickness of a floor, which is the ceiling of the storey below."""
        return self.storey - self.ceiling_height
