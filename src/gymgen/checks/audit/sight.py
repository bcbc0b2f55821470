"""Whether any flight at all could follow a line, given the walls and ceilings along it. It errs toward yes."""

import numpy as np

from gymgen.checks.audit.candidates import Envelope, Lines
from gymgen.checks.audit.floors import Limits
from gymgen.checks.audit.spans import Flags, Slot, Spans
from gymgen.world.geometry.mesh import Floats, Ints


def _is_pinched(spans: Spans, x: Floats, z: Floats, across: Floats, low: Floats, high: Floats, width_m: float) -> Flags:
    """Whether there are walls on both sides, too close together, for the whole range of heights that is left."""
    walls, asking = np.full((2, len(x)), -1), np.arange(len(x))
    for wall, side in zip(walls, (-1, 1), strict=True):
        distances_m = side * np.arange(spans.cell_m, width_m, spans.cell_m)[:, None]
        columns = spans.column_at(
            x[asking] + across[asking, 0] * distances_m, z[asking] + across[asking, 1] * distances_m
        )
        slot = spans.slot(columns.ravel(), np.tile(low[asking], len(distances_m)))
        is_wall = slot.floor.reshape(columns.shape) >= high[asking]
        nearest = slot.span.reshape(columns.shape)[is_wall.argmax(axis=0), np.arange(len(asking))]
        asking, nearest = asking[is_wall.any(axis=0)], nearest[is_wall.any(axis=0)]
        wall[asking] = nearest
    a, b = walls
    is_pinched: Flags = (b >= 0) & (np.hypot(spans.x[a] - spans.x[b], spans.z[a] - spans.z[b]) < width_m)
    return is_pinched


def flown(
    spans: Spans,
    lines: Lines,
    envelope: Envelope,
    limits: Limits,
    slack_m: Floats,
    *,
    keeps_high: bool = False,
    width_m: float = 0,
) -> tuple[Flags, Flags]:
    """Follows the range of heights that the feet could be at, from column to column.

    Returns which lines arrive, and which went under something that they might have gone over.
    """
    lengths_m, start = lines.lengths_m(spans), spans.points[lines.source]
    heading = lines.headings(spans)
    take_off, landing = spans.top[lines.source], spans.top[lines.target]
    body_m = limits.headroom_m - 2 * spans.cell_m
    arrived, live = np.zeros(len(lines), bool), np.arange(len(lines))
    low, high = take_off, take_off + np.minimum(envelope.rises_m[0], spans.headroom[lines.source] - body_m)
    had_choice, cap = np.zeros(len(lines), bool), np.full(len(lines), np.inf)
    distance_m = 0.0
    while len(live):
        distance_m += spans.cell_m
        along_m = np.minimum(distance_m, lengths_m[live])
        x, z = start[live, 0] + heading[live, 0] * along_m, start[live, 2] + heading[live, 1] * along_m
        column: Ints = spans.column_at(x, z)
        most = np.minimum(cap, take_off[live] + envelope.rise_m(along_m - slack_m[live]) + spans.cell_m)
        high = np.minimum(high, most)
        probe = high if keeps_high else np.clip(landing[live], low, high)
        span, floor, ceiling = spans.slot(column, probe + 1e-3)
        for attempt in range(3):  # Failing the space at that height: the one above, then the ones below.
            retry = np.flatnonzero(np.maximum(floor, low) > np.minimum(ceiling - body_m, high))
            if not len(retry):
                break
            if attempt == 0:
                retry = retry[np.isfinite(ceiling[retry])]
                other = spans.slot(column[retry], ceiling[retry] + 1e-3)
                is_open = np.maximum(other.floor, low[retry]) <= np.minimum(other.ceiling - body_m, high[retry])
                retry, other = retry[is_open], Slot(*(each[is_open] for each in other))
            else:
                retry = retry[span[retry] >= 0]
                other = spans.slot(column[retry], spans.bottom[span[retry]] - 1e-3)
            span[retry], floor[retry], ceiling[retry] = other
        is_open = np.maximum(floor, low) <= np.minimum(ceiling - body_m, high)
        had_choice[live[ceiling <= high]] = True
        low, high = floor, np.minimum(ceiling - body_m, most)
        # Once forced below its take-off it is falling, and does not come back up.
        cap = np.where(high < take_off[live], np.minimum(cap, high + envelope.recovery_m), cap)
        if width_m:
            reachable = np.maximum(low, np.minimum(take_off[live], landing[live]) - envelope.recovery_m)
            is_open &= ~_is_pinched(
                spans, x, z, heading[live][:, ::-1] * (1, -1), reachable + limits.widest_to_m, high, width_m
            )
        is_there = along_m >= lengths_m[live]
        arrived[live[is_open & is_there & (span == lines.target[live])]] = True
        going = is_open & ~is_there & (cap >= landing[live] - 2 * spans.cell_m)
        live, low, high, cap = live[going], low[going], high[going], cap[going]
    return arrived, had_choice


def could_fly(
    spans: Spans, lines: Lines, envelope: Envelope, limits: Limits, slack_m: Floats, *, width_m: float = 0
) -> Flags:
    """`slack_m` is how much longer each line is than its jump. Walls less than `width_m` apart stop it."""
    flies, had_choice = flown(spans, lines, envelope, limits, slack_m, width_m=width_m)
    rest = np.flatnonzero(~flies & had_choice)
    flies[rest] = flown(spans, lines[rest], envelope, limits, slack_m[rest], keeps_high=True, width_m=width_m)[0]
    return flies
