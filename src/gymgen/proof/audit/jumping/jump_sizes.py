"""A straight jump's real gap, rise, ceiling and run-up, and the tier that the sheet gives those sizes."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Obstacle, Verdict
from gymgen.proof.audit.arrays import Array, Flags, Records, leading, leftward
from gymgen.proof.audit.grades import ROUNDING_M, is_sure
from gymgen.proof.audit.surface.columns import VOID
from gymgen.proof.audit.surface.faces import Strips, in_space
from gymgen.proof.audit.walking.survey import Survey
from gymgen.proof.envelope import FLAT_M
from gymgen.world.geometry.mesh import Floats, Ints

STRIDE_CELLS = 0.7  # Between samples along a line: less than any wall's thickness in cells.
OVERREACH_CELLS = 1.5  # How far a floor's cells may go on past its real edge.
RUN_UP_S = 0.3  # At top speed, after reaching it.
FOOT_RADII = 0.7  # Half the side of the square that fits in the body.
BUMP_RADII = 0.2
ASIDE_CELLS = (-1.7, -0.85, 0.85, 1.7)  # Where a run-up is searched for bumps: across the body, which is 4 wide.
FOOTHOLD_RADII = 0.15  # Half the width of the narrowest floor that is sure.
SPEED_STEPS = 10  # A short run-up's speed is rounded down to one of these, so that most movers are already made.
NOT_SURE = Verdict("uncertain", 0)


@dataclass(frozen=True)
class Lines(Records):
    """Jumps to be measured: from the edge of one floor, along a heading, to the edge of another."""

    key: Ints  # Lines with one key make the same connection.
    source: Array  # Spans at those edges.
    target: Array
    take_off: Floats  # (n, 2)
    heading: Floats
    gap_m: Floats


@dataclass(frozen=True)
class Runways(Records):
    """The unbroken floor along a line from a point, as far as the body fits on it."""

    first_m: Floats  # To where it first fits. Infinite if it never does.
    last_m: Floats  # To the last place that is surely floor.
    end: Floats  # (n, 3): that place.
    span: Array  # Where it first fits.


class JumpSizes(NamedTuple):
    gap_m: float
    rise_m: float
    ceiling_m: float  # Above the take-off.
    run_up_m: float
    is_narrow_landing: bool = False


def runways(
    survey: Survey, spans: Array, origin: Floats, heading: Floats, *, length_m: float, is_run_on: bool = False
) -> Runways:
    """`spans` are at the origins. One that `is_run_on` also ends at any bump that would slow the body."""
    columns = survey.columns
    stride_m = STRIDE_CELLS * survey.cell_m
    each = np.arange(len(spans))
    path = np.zeros((math.ceil(length_m / stride_m) + 1, len(spans)), np.int32)
    path[0] = spans
    live = each
    sides = [leftward(heading) * way * survey.cell_m for way in ASIDE_CELLS] if is_run_on else []
    for i in range(1, len(path)):
        before = path[i - 1, live]
        plan = origin[live] + heading[live] * i * stride_m
        span = columns.at(plan, columns.top[before] + 2 * survey.cell_m).span
        most_m = np.maximum(columns.lean_m(span), columns.lean_m(before)) + 3 * FLAT_M
        goes_on = is_sure(survey.ground.footing[span]) & (np.abs(columns.top[span] - columns.top[before]) <= most_m)
        for aside in sides:
            beside = columns.at(plan + aside[live], columns.top[before] + survey.body.radius_m * 2).floor
            goes_on &= beside <= columns.top[span] + 3 * columns.lean_m(span) + BUMP_RADII * survey.body.radius_m
        live = live[goes_on]
        path[i, live] = span[goes_on]

    fits = survey.fits(path)
    rank = np.arange(len(path))[:, None]
    first = np.minimum(leading(~fits), len(path) - 1)
    last_fit = leading(fits | (rank < first)) - 1
    floor_count = leading(path != VOID)
    last_floor = np.where(floor_count < len(path), floor_count - 1 - OVERREACH_CELLS / STRIDE_CELLS, np.inf)
    last = np.maximum(np.minimum(last_fit, last_floor), 0.2)
    heights = columns.points(path[np.maximum(np.round(last).astype(np.int64), 0), each])[:, 1]
    return Runways(
        first_m=np.where(fits.any(axis=0), first * stride_m, np.inf),
        last_m=last * stride_m,
        end=in_space(origin + heading * (last * stride_m)[:, None], heights),
        span=path[first, each],
    )


def run_ups(survey: Survey, lines: Lines) -> Runways:
    mover = survey.body.mover
    length_m = (
        mover.run_up_m + max(RUN_UP_S, mover.profile.rules.jump_window) * mover.top_speed_mps + survey.body.radius_m
    )
    return runways(survey, lines.source, lines.take_off, -lines.heading, length_m=length_m, is_run_on=True)


def take_off_heights(survey: Survey, lines: Lines) -> Floats:
    return survey.columns.top[lines.source] - survey.columns.lean_m(lines.source)


def over_the_way(
    survey: Survey, lines: Lines, *, lead_m: Floats, past_m: Floats, landing: Floats
) -> tuple[Floats, Floats]:
    """The highest thing to be cleared, and the lowest ceiling, from `lead_m` before the edge to `past_m` after the gap.

    Both are measured across the body's whole width.
    """
    body = survey.body
    take_off = take_off_heights(survey, lines)
    higher = np.maximum(take_off, landing)
    # Ground beside the edge is cleared by any jump.
    clear_m = np.minimum(1.5 * body.radius_m, np.maximum(lines.gap_m, 0) + past_m / 2)
    ends_m = [(-lead_m, clear_m), (clear_m, lines.gap_m + past_m)]
    strips = [
        Strips(lines.take_off + lines.heading * a[:, None], lines.heading, np.maximum(b - a, 1e-3)) for a, b in ends_m
    ]
    floors, ceilings = survey.columns.faces.floors_and_ceilings(
        Strips.joined(strips),
        half_width_m=body.openings.sure / 2 - FLAT_M,
        below=np.tile(np.minimum(take_off, landing), 2),
        middle=np.tile(higher + body.height_m / 2, 2),
        above=np.tile(take_off + body.mover.band("ledge").never + body.standing_m, 2),
    )
    at_edge, beyond = floors.reshape(2, -1)
    ground_m = 3 * FLAT_M + 5 * survey.columns.lean_m(lines.source)
    highest = np.maximum(beyond, np.where(at_edge > take_off + ground_m, at_edge, -np.inf))
    return np.maximum(highest, landing), ceilings.reshape(2, -1).min(axis=0)


def is_open_above(survey: Survey, feet: Floats, heading: Floats, *, up_to: Floats) -> Flags:
    """Whether a body can come down onto each place, from a height. Its circle is tried as a square and a cross."""
    body = survey.body
    faces = survey.columns.faces
    top = np.maximum(up_to, feet[:, 1]) + body.height_m / 2
    most = feet[:, 1] + body.steps.sure + body.radius_m * body.slopes.sure

    def is_clear(among: Ints, along: Floats, *, half_length_m: float, half_width_m: float) -> Flags:
        strips = Strips(feet[among, ::2] - along * half_length_m, along, np.full(len(among), 2 * half_length_m))
        floor, _ = faces.floors_and_ceilings(
            strips, half_width_m=half_width_m, below=most[among], middle=top[among], above=top[among]
        )
        return floor <= most[among]

    half_m = FOOT_RADII * body.radius_m
    whole_m = body.openings.sure / 2 - FLAT_M
    is_open = is_clear(np.arange(len(feet)), heading, half_length_m=half_m, half_width_m=half_m)
    falls = np.flatnonzero(is_open & (up_to > most))
    for along in (heading[falls], leftward(heading[falls])):
        is_open[falls] &= is_clear(falls, along, half_length_m=whole_m, half_width_m=FLAT_M)
    return is_open


def floor_heights(survey: Survey, feet: Floats, heading: Floats) -> Floats:
    """Of the triangles under each place. Infinitely low unless there is floor a little to both sides of it.

    Cells go on past a floor's real edge, so by them alone a line could run beside it, over nothing.
    """
    aside = leftward(heading) * FOOTHOLD_RADII * survey.body.radius_m
    margin_m = 2 * survey.cell_m
    plan = np.concatenate([feet[:, ::2] + aside, feet[:, ::2] - aside])
    y = np.tile(feet[:, 1], 2)
    dots = Strips(plan, np.tile(heading, (2, 1)), np.full(len(plan), 1e-3))
    floors, _ = survey.columns.faces.floors_and_ceilings(
        dots, half_width_m=1e-3, below=y - margin_m, middle=y + margin_m, above=y + margin_m
    )
    return np.asarray(np.where(floors >= y - margin_m, floors, -np.inf).reshape(2, -1).mean(axis=0))


@lru_cache(maxsize=64)
def _held_to(mover: Mover, speed_mps: float) -> Mover:
    """The character as a short run-up leaves it."""
    profile = mover.profile
    sprint_mps = profile.sprint_speed and min(profile.sprint_speed, speed_mps)
    changes = {"run_speed": min(profile.run_speed, speed_mps), "sprint_speed": sprint_mps, "speed_boost": None}
    return Mover(profile.model_copy(update=changes))


def _obstacle(mover: Mover, sizes: JumpSizes) -> Obstacle:
    gap_m = max(0, sizes.gap_m - ROUNDING_M)
    rise_m = sizes.rise_m - math.copysign(ROUNDING_M, sizes.rise_m)
    rise_m = 0 if abs(sizes.rise_m) <= ROUNDING_M else rise_m
    if rise_m > 0 and gap_m <= mover.profile.radius:  # The body is against the ledge before it has left the floor.
        return Obstacle("ledge", rise_m)
    if math.isinf(sizes.ceiling_m):
        return Obstacle("gap", gap_m, rise_m)
    return Obstacle("headroom", sizes.ceiling_m + ROUNDING_M, rise_m, gap_m)


def jump_verdict(mover: Mover, sizes: JumpSizes) -> Verdict:
    profile = mover.profile
    obstacle = _obstacle(mover, sizes)
    room_m = sizes.ceiling_m + ROUNDING_M - mover.band("ceiling").sure
    if room_m < max(0, sizes.rise_m) or sizes.rise_m - ROUNDING_M > mover.band("ledge").sure:
        return NOT_SURE
    if sizes.run_up_m < mover.run_up_m:
        share = math.floor(SPEED_STEPS * math.sqrt(sizes.run_up_m / mover.run_up_m)) / SPEED_STEPS
        mover = _held_to(mover, mover.top_speed_mps * max(share, 1 / SPEED_STEPS))
    verdict = mover.judge(obstacle)
    is_hurried = sizes.gap_m > 2 * profile.radius and sizes.run_up_m < profile.rules.jump_window * verdict.speed_mps
    if verdict.passable and (is_hurried or sizes.is_narrow_landing):
        return verdict._replace(tier="challenging")
    return verdict


def drop_verdict(mover: Mover, sizes: JumpSizes) -> Verdict:
    """Of walking off an edge."""
    verdict = mover.judge(Obstacle("ceiling", min(sizes.ceiling_m + ROUNDING_M, 1e6)))
    return verdict._replace(tier="challenging") if verdict.passable and sizes.is_narrow_landing else verdict
