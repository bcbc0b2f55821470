"""The chart of the jump, from the side, with the take-off at the origin.

Its background shows the tier of a landing at every distance and height, from the cast's bounds. Over that go the
kit's three gaps, and the textbook arcs.
"""

import math
from collections.abc import Callable

from gymgen.character.metrics.cast import Cast, shared
from gymgen.character.metrics.sheet import Metrics
from gymgen.character.motion.arc import Arc
from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Band, Bound, Tier
from gymgen.core.units import Units
from gymgen.files.sheet.svg import LINE_PX, Drawing

# The most room that the chart takes. With more, it no longer fits the page's width, or shares a page with the tiers.
CHART_WIDTH_PX = 800
CHART_HEIGHT_PX = 330
# How far the chart reaches. At 1 or less, the last two leave no room to show what is impossible.
DEPTH_SHOWN = 0.6  # Below the take-off, as a share of the body's height, or of the sure ledge if that is more.
TAKE_OFF_RADII = 2.5  # Behind the take-off, in radii of the body.
HEIGHT_SHOWN = 1.15  # As a multiple of the highest ledge that may be climbed.
LENGTH_SHOWN = 1.06  # As a multiple of the widest gap that may be cleared.
ROOM_FOR_GAPS_PX = 52  # The least depth below the take-off. With less, the labels of the kit's gaps leave the chart.
MOST_TICKS = 12  # On the scale of distances.
LEAST_TICK_GAP_PX = 56  # With less, the scale's numbers run together.
LONGEST_NAME = 16  # Letters of a character's name on its arc. More would cover the arcs beside it.
# The straight lines that a curve is made of. Fewer show corners, and more make a build slower.
BAND_EDGE_SEGMENTS = 24
ARC_SEGMENTS = 32
JUST_UNDER_M = 1e-6  # Keeps the top of a band under its ledge's bound, past which there is no gap to draw.
# The bound at which each tier ends. Each band is painted over the one before it.
_OUTER_BOUNDS: dict[Tier, Bound] = {"uncertain": "never", "challenging": "sure", "comfortable": "comfortable"}


def _tick_interval_m(units: Units, length_m: float) -> float:
    """Returns a round length in the user's unit, of which about ten and at most `MOST_TICKS` make `length_m`."""
    unit_m = float(units.bare_size("length"))
    power_of_ten = 10 ** math.floor(math.log10(length_m / unit_m / 10))
    round_lengths_m = (unit_m * power_of_ten * digit for digit in (1, 2, 5, 10))
    return float(next(each for each in round_lengths_m if each * MOST_TICKS >= length_m))


def scale_along(drawing: Drawing, units: Units) -> None:
    """Adds a scale of distances from 0 under a drawing. Only the first tick after 0 names the unit."""
    length_m = drawing.x[1]
    bottom_m = drawing.y[0]
    crowded_length_m = MOST_TICKS * LEAST_TICK_GAP_PX / drawing.px_per_m
    interval_m = _tick_interval_m(units, max(length_m, crowded_length_m))
    for i in range(int(length_m / interval_m) + 1):
        x = i * interval_m
        drawing.line([(x, bottom_m), (x, bottom_m - 5 / drawing.px_per_m)], "mark")
        drawing.text((x, bottom_m), units.show(x) if i == 1 else units.number(x), shift_px=(0, 19))


def band_for_all(cast: Cast, band_of: Callable[[Mover], Band]) -> Band:
    """Returns a jump's band as the kit is sized: a route is for all who can jump, and a barrier stops everyone."""
    for_jumpers = shared(map(band_of, cast.jumpers or cast))
    for_everyone = shared(map(band_of, cast))
    return for_jumpers._replace(never=for_everyone.never)


def _gap_m(cast: Cast, bound: Bound, rise_m: float) -> float:
    """Returns the cast's bound on a gap that lands `rise_m` higher, shared among them as in `band_for_all`."""
    if bound == "never":
        return max(mover.gap_m(bound, rise_m=rise_m) for mover in cast)
    return min(mover.gap_m(bound, rise_m=rise_m) for mover in cast.jumpers or cast)


def _add_bands(drawing: Drawing, metrics: Metrics, ledge: Band) -> None:
    """Colours each place by the tier of a landing there, and labels the height at which each tier ends."""
    cast = metrics.cast.bounded
    bottom_m, chart_top_m = drawing.y
    is_endless = any(mover.climbs_without_end for mover in metrics.cast)
    drawing.box((0, drawing.x[1]), drawing.y, "uncertain" if is_endless else "impossible")
    for tier, bound in _OUTER_BOUNDS.items():
        top_m = min(chart_top_m, getattr(ledge, bound))
        height_m = top_m - JUST_UNDER_M - bottom_m
        rises_m = [bottom_m + height_m * i / BAND_EDGE_SEGMENTS for i in range(BAND_EDGE_SEGMENTS + 1)]
        edge = [(max(0, _gap_m(cast, bound, rise_m)), rise_m) for rise_m in rises_m]
        drawing.polygon([(0, bottom_m), *edge, (0, top_m)], tier)
        if not (is_endless and bound == "never"):
            drawing.text((0, top_m), metrics.units.about(top_m), shift_px=(-6, 4), anchor="end", yields=1)


def _add_kit_gaps(drawing: Drawing, metrics: Metrics) -> None:
    """Marks the width of each of the kit's gaps under the take-off, each on a line of its own."""
    for line, tier in enumerate(("comfortable", "challenging", "impossible")):
        gap_m = metrics[f"gap_{tier}"].value
        if gap_m:
            depth_px = 10 + line * LINE_PX
            drawing.line([(gap_m, 0), (gap_m, -depth_px / drawing.px_per_m)], "arc")
            label = metrics.units.show(gap_m)
            drawing.text((gap_m, 0), label, shift_px=(-4, depth_px + 4), anchor="end", style="on-band")


def _add_arc(drawing: Drawing, arc: Arc, speed_mps: float, name: str, style: str = "arc") -> None:
    times_s = [arc.air_time_s() * i / ARC_SEGMENTS for i in range(ARC_SEGMENTS + 1)]
    drawing.line([(speed_mps * time_s, arc.height_at_m(time_s)) for time_s in times_s], style)
    apex = (speed_mps * arc.apex_s, arc.height_m)
    drawing.text(apex, name, shift_px=(0, -6), anchor="start", style="on-band", yields=-1)


def _add_arcs(drawing: Drawing, cast: Cast) -> None:
    """Adds a lone character's jump at each gait and its short hop, or else each member's jump at a run."""
    for mover in cast.jumpers or ():
        profile = mover.profile
        speeds_mps = {gait: min(speed, profile.air_speed or speed) for gait, speed in profile.gaits.items()}
        if not cast.is_solo:
            _add_arc(drawing, mover.arc, speeds_mps["run"], f"{profile.name[:LONGEST_NAME]} runs")
            continue
        gait_by_speed = {speed: gait for gait, speed in speeds_mps.items()}  # Gaits of one speed share an arc.
        for speed_mps, gait in gait_by_speed.items():
            _add_arc(drawing, mover.arc, speed_mps, gait)
        if profile.jump_cut_gravity_multiplier > 1:
            gravity_mps2 = mover.arc.gravity_mps2 * profile.jump_cut_gravity_multiplier
            short_hop = mover.arc._replace(gravity_mps2=gravity_mps2, hold_s=0)
            _add_arc(drawing, short_hop, speeds_mps["run"], "short hop", "arc dashed")


def jump_drawing(metrics: Metrics) -> Drawing:
    cast = metrics.cast.bounded
    ledge = band_for_all(cast, lambda mover: mover.band("ledge"))
    bottom_m = -DEPTH_SHOWN * max(metrics.profile.height, ledge.sure)
    top_m = HEIGHT_SHOWN * ledge.never
    left_m = -TAKE_OFF_RADII * metrics.profile.radius
    right_m = LENGTH_SHOWN * _gap_m(cast, "never", bottom_m)
    px_per_m = min(CHART_WIDTH_PX / (right_m - left_m), CHART_HEIGHT_PX / (top_m - bottom_m))
    bottom_m = min(bottom_m, -ROOM_FOR_GAPS_PX / px_per_m)

    drawing = Drawing((left_m, right_m), (bottom_m, top_m), px_per_m, margin_px=(10, 60, 28, 56))
    _add_bands(drawing, metrics, ledge)
    drawing.box((left_m, 0), (bottom_m, 0), "solid")
    drawing.line([(0, 0), (right_m, 0)], "arc dashed")
    _add_kit_gaps(drawing, metrics)
    _add_arcs(drawing, cast)
    scale_along(drawing, metrics.units)
    return drawing
