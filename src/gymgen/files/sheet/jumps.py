"""The jump from the side: the tier of a landing at every distance and height, under the textbook arcs."""

import math
from collections.abc import Callable

from gymgen.character.metrics.cast import Cast, shared
from gymgen.character.metrics.sheet import Metrics
from gymgen.character.motion.arc import Arc
from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Band, Bound, Tier
from gymgen.core.units import Units
from gymgen.files.sheet.svg import Drawing

LARGEST_PX = (800, 330)
ROOM_FOR_GAPS_PX = 52  # Under the take-off, for the kit's three sizes.
TICKS = 12
LEAST_TICK_PX = 56
LONGEST_NAME = 16
LEVELS = 24
ARC_POINTS = 32
_OUTER_EDGES: dict[Tier, Bound] = {"uncertain": "never", "challenging": "sure", "comfortable": "comfortable"}


def _tick_m(units: Units, length_m: float) -> float:
    """A round interval in the user's unit, of which about ten fit."""
    unit_m = float(units.bare_size("length"))
    power = 10 ** math.floor(math.log10(length_m / unit_m / 10))
    return float(unit_m * power * next(step for step in (1, 2, 5, 10) if step * power * unit_m * TICKS >= length_m))


def scale_along(drawing: Drawing, units: Units) -> None:
    """Distances from 0, under the drawing."""
    tick_m = _tick_m(units, max(drawing.x[1], TICKS * LEAST_TICK_PX / drawing.px_per_m))
    bottom_m, _ = drawing.y
    for i in range(int(drawing.x[1] / tick_m) + 1):
        x = i * tick_m
        drawing.line([(x, bottom_m), (x, bottom_m - 5 / drawing.px_per_m)], "mark")
        drawing.text((x, bottom_m), units.show(x) if i == 1 else units.number(x), shift_px=(0, 19))


def band_for_all(cast: Cast, band_of: Callable[[Mover], Band]) -> Band:
    """As the kit's sizes are made: a route is for those who can jump, and a barrier stops everyone."""
    return shared(map(band_of, cast.jumpers or cast))._replace(never=shared(map(band_of, cast)).never)


def _gap_m(cast: Cast, bound: Bound, rise_m: float) -> float:
    """One bound of `band_for_all`."""
    if bound == "never":
        return max(mover.gap_m(bound, rise_m=rise_m) for mover in cast)
    return min(mover.gap_m(bound, rise_m=rise_m) for mover in cast.jumpers or cast)


def _bands(drawing: Drawing, metrics: Metrics, ledge: Band) -> None:
    cast = metrics.cast.bounded
    low_m, high_m = drawing.y
    is_endless = any(mover.climbs_without_end for mover in metrics.cast)
    drawing.box((0, drawing.x[1]), drawing.y, "uncertain" if is_endless else "impossible")
    for tier, bound in _OUTER_EDGES.items():
        top_m = min(high_m, getattr(ledge, bound))
        rises = [low_m + (top_m - 1e-6 - low_m) * i / LEVELS for i in range(LEVELS + 1)]
        edge = [(max(0, _gap_m(cast, bound, rise_m)), rise_m) for rise_m in rises]
        drawing.polygon([(0, low_m), *edge, (0, top_m)], tier)
        if not (is_endless and bound == "never"):
            drawing.text((0, top_m), metrics.units.about(top_m), shift_px=(-6, 4), anchor="end", yields=1)


def _arc(drawing: Drawing, arc: Arc, speed_mps: float, name: str, style: str = "arc") -> None:
    times_s = [arc.air_time_s() * i / ARC_POINTS for i in range(ARC_POINTS + 1)]
    drawing.line([(speed_mps * time_s, arc.height_at_m(time_s)) for time_s in times_s], style)
    drawing.text(
        (speed_mps * arc.apex_s, arc.height_m), name, shift_px=(0, -6), anchor="start", style="on-band", yields=-1
    )


def _arcs(drawing: Drawing, cast: Cast) -> None:
    """One character's gaits; or each member's run."""
    for mover in cast.jumpers or ():
        profile = mover.profile
        speeds = {gait: min(speed, profile.air_speed or speed) for gait, speed in profile.gaits.items()}
        if not cast.is_solo:
            _arc(drawing, mover.arc, speeds["run"], f"{profile.name[:LONGEST_NAME]} runs")
            continue
        for speed_mps, gait in {speed: gait for gait, speed in speeds.items()}.items():
            _arc(drawing, mover.arc, speed_mps, gait)
        if (stronger := profile.jump_cut_gravity_multiplier) > 1:
            cut = mover.arc._replace(gravity_mps2=mover.arc.gravity_mps2 * stronger, hold_s=0)
            _arc(drawing, cut, speeds["run"], "short hop", "arc dashed")


def jump_drawing(metrics: Metrics) -> Drawing:
    cast = metrics.cast.bounded
    profile = metrics.profile
    ledge = band_for_all(cast, lambda mover: mover.band("ledge"))
    y = (-0.6 * max(profile.height, ledge.sure), 1.15 * ledge.never)
    x = (-2.5 * profile.radius, 1.06 * _gap_m(cast, "never", y[0]))
    scale = min(LARGEST_PX[0] / (x[1] - x[0]), LARGEST_PX[1] / (y[1] - y[0]))
    y = (min(y[0], -ROOM_FOR_GAPS_PX / scale), y[1])
    drawing = Drawing(x, y, scale, margin_px=(10, 60, 28, 56))
    _bands(drawing, metrics, ledge)
    drawing.box((x[0], 0), (y[0], 0), "solid")
    drawing.line([(0, 0), (x[1], 0)], "arc dashed")
    for i, tier in enumerate(("comfortable", "challenging", "impossible")):
        if gap_m := metrics[f"gap_{tier}"].value:
            drawing.line([(gap_m, 0), (gap_m, -(10 + 15 * i) / scale)], "arc")
            drawing.text(
                (gap_m, 0), metrics.units.show(gap_m), shift_px=(-4, 14 + 15 * i), anchor="end", style="on-band"
            )
    _arcs(drawing, cast)
    scale_along(drawing, metrics.units)
    return drawing
