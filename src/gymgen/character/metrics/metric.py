"""One row of the metrics sheet."""

from dataclasses import dataclass

from gymgen.core.units import Kind


@dataclass(frozen=True)
class Metric:
    """A figure in metres, seconds or degrees. `value` is `raw` after snapping, and None where it does not apply."""

    id: str
    group: str
    value: float | None
    raw: float | None
    rule: str
    kind: Kind = "length"
    on_fine_grid: bool = False  # The user's grid was too coarse to hold it.
    measured: bool = False
    is_left_out: bool = False  # Not even the fine grid holds it.


def figure(id: str, group: str, value: float | None, rule: str, kind: Kind = "length") -> Metric:
    """A metric that is not snapped."""
    return Metric(id, group, value, value, rule, kind)
