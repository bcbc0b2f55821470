"""Takes a pool of running games, and gives the tables of a profile's `[limits]`.

A pass is proof, but a failure is not. So each limit of a jump is held against what the fitted profile is sure of. If
it is less, it is searched for again, from every take-off. If it is still less, its never size is moved out to that.
"""

import itertools
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.technique import Technique
from gymgen.character.profile.played import JumpLimits
from gymgen.character.profile.schema import Profile
from gymgen.core.progress import Progress, part_of
from gymgen.proof.playtest.game.controls import GameControls
from gymgen.proof.playtest.game.pool import GamePool
from gymgen.proof.playtest.limits import LimitFinder, Way
from gymgen.proof.playtest.tactic import Approach

# The landings that are tried: above the take-off as shares of the highest ledge, and below it in body heights. They are
# closest where the gap changes fastest. With fewer, the band between two of them is wider.
RISES_OF_LEDGE = (0.93, 0.75, 0.45)
DROPS_HEIGHTS = (0.6, 1.5, 3.5, 8)
# A limit that is under this share of its prediction is searched for again. With more, the fit's own error causes that.
AS_PREDICTED_SHARE = 0.98
DECIMALS = 3
TOPS_SHARE = 1 / 3  # Of the time, for the level gaps and the ledges. It only paces the progress bar.
# How far from the hardest that was passed the sure size and the never size are. Engines differ by about this much
# from one approach to the next, and from one kind of collider to another.
OPENING_MARGIN_M = 0.01
STEP_MARGIN_SHARE = 0.1
SLOPE_MARGIN_DEG = 0.5
ASKEW_RATIO = 1.05  # A box that needs a door this many times its side is not square to it. With less, any box is.
RAMP_HEIGHTS = 2  # The rise of a slope that is tried. With less, a fast body coasts up one that it could not climb.


class WalkingLimits(NamedTuple):
    step_m: float  # What it walks up even from standing right before it, as it must on stairs.
    slope_deg: float
    sizes: dict[str, float]  # By their keys in `[limits]`.


def ways_of(controls: GameControls) -> list[Way]:
    """Returns the ways worth a row: with nothing, with each ability alone, with all but each, and with all."""
    best = controls.best_way
    with_air_jump = [Way("run", air_jump=True)] if best.air_jump else []
    alone = [*with_air_jump, *(Way("run", abilities=(each,)) for each in best.abilities)]
    all_but = [
        best._replace(abilities=tuple(other for other in best.abilities if other != each)) for each in best.abilities
    ]
    combined = (each for way in (best._replace(air_jump=False), *all_but, best) for each in way.at_each_gait)
    return list(dict.fromkeys([Way("run"), Way(best.gait), *alone, *combined]))


def _hardest_walks(finder: LimitFinder, kind: str, controls: GameControls) -> list[float]:
    """Returns the limit of something that is walked: from standing right before it, at a run, and at a sprint."""
    crouches = kind == "crouch"
    close = replace(finder, obstacles=replace(finder.obstacles, run_up_m=1.5 * finder.obstacles.radius_m))
    tries = [
        (finder, Approach("run", crouch=crouches)),
        *([(finder, Approach("sprint", crouch=crouches))] if controls.sprint else []),
    ]
    if kind == "step":
        return [each.step_m(approach) for each, approach in [(close, Approach()), *tries]]
    if kind == "slope":
        rise_m = RAMP_HEIGHTS * finder.obstacles.height_m
        return [each.slope_deg(approach, rise_m=rise_m) for each, approach in [(close, Approach()), *tries]]
    return [each.door_m(approach) if kind == "door" else each.ceiling_m(approach) for each, approach in tries]


def _allowing_for_any_heading(door_m: float, profile: Profile) -> list[float]:
    """Returns the widest and the narrowest door that a body may need, given the one that it needed at one heading.

    A box that does not turn with its travel may meet a door with its side or with its diagonal.
    """
    side_m = 2 * profile.radius
    is_askew = profile.shape == "box" and door_m > ASKEW_RATIO * (side_m + 2 * profile.skin)
    return [max(door_m, math.sqrt(2) * side_m), side_m] if is_askew else [door_m]


def walking_limits(pool: GamePool, controls: GameControls, profile: Profile, progress: Progress) -> WalkingLimits:
    kinds = ["step", "slope", "door", "ceiling", *(["crouch"] if controls.crouch else [])]
    found = dict(zip(kinds, pool.map(partial(_hardest_walks, controls=controls), kinds, progress), strict=True))
    steps_m = found.pop("step")
    slopes_deg = found.pop("slope")
    at_a_run_m, *at_a_sprint_m = found["door"]
    found["door"] = [*_allowing_for_any_heading(at_a_run_m, profile), *at_a_sprint_m]
    sizes = {
        "step_sure": (1 - STEP_MARGIN_SHARE) * min(steps_m),
        "step_never": (1 + STEP_MARGIN_SHARE) * max(steps_m) + OPENING_MARGIN_M,
        "slope_sure": max(0, min(slopes_deg) - SLOPE_MARGIN_DEG),
        "slope_never": max(slopes_deg) + 2 * SLOPE_MARGIN_DEG,
    }
    for kind, openings_m in found.items():
        if math.isfinite(openings_m[0]):
            sizes |= {
                f"{kind}_sure": openings_m[0] + OPENING_MARGIN_M,
                f"{kind}_never": max(0, min(openings_m) - OPENING_MARGIN_M),
            }
    return WalkingLimits(min(steps_m), min(slopes_deg), {key: round(size, DECIMALS) for key, size in sizes.items()})


def _speed_of(way: Way, mover: Mover) -> float:
    return (way.gait == "sprint" and mover.profile.sprint_speed) or mover.profile.run_speed


def _technique_for(way: Way, mover: Mover) -> Technique:
    """Returns the fitted profile's nearest to a way. It lacks whatever no setting explains."""
    speed_mps = _speed_of(way, mover)
    alike = (each for each in mover.techniques if each.ground_mps == speed_mps and {*each.needs} <= {*way.needs})
    return max(alike, key=lambda each: len(each.needs))


class _Top(NamedTuple):
    """A way's level gap and its highest ledge, each with how many times more its prediction is, if it is more."""

    gap_m: float
    gap_doubt: float
    ledge_m: float
    ledge_doubt: float
    climbs_walls: bool


def _held_against(predicted: float, search: Callable[[bool], float]) -> tuple[float, float]:
    """Returns a limit and its doubt. The search is told whether to be thorough."""
    found = search(False)
    if found < AS_PREDICTED_SHARE * predicted:
        found = max(found, search(True))
    return found, predicted / found if 0 < found < AS_PREDICTED_SHARE * predicted else 1


def _top_of(finder: LimitFinder, way: Way, mover: Mover) -> _Top:
    technique = _technique_for(way, mover)

    def gap_m(is_thorough: bool) -> float:
        return finder.gap_m(way, 0, is_thorough=is_thorough) or 0

    gap = _held_against(mover.jumps.gap_sure_m(technique), gap_m)

    def ledge_m(is_thorough: bool) -> float:
        return finder.ledge_m(way, is_thorough=is_thorough)

    predicted_m = mover.jumps.ledge_sure_m(technique)
    found_m, doubt = _held_against(predicted_m, ledge_m)
    if math.isinf(found_m):
        return _Top(*gap, predicted_m, 1, climbs_walls=True)
    return _Top(*gap, found_m, doubt, climbs_walls=finder.climbs_walls(way, found_m * doubt))


def _row_of(way: Way, top: _Top, gaps_m: dict[float, float], mover: Mover) -> JumpLimits:
    """`gaps_m` has the widest gap at each rise."""
    rises_m = sorted(gaps_m, reverse=True)
    # A jump that reaches a landing also reaches a lower one as far off, even if the search did not find it again.
    widths_m = itertools.accumulate((round(gaps_m[rise_m], DECIMALS) for rise_m in rises_m), max)
    return JumpLimits(
        needs=way.needs,
        speed=_speed_of(way, mover),
        ledge=round(top.ledge_m, DECIMALS),
        rises=tuple(rises_m),
        gaps=tuple(widths_m),
        gap_doubt=round(top.gap_doubt, DECIMALS),
        ledge_doubt=round(top.ledge_doubt, DECIMALS),
    )


def jump_limits(
    pool: GamePool, controls: GameControls, mover: Mover, progress: Progress
) -> tuple[list[JumpLimits], bool]:
    """Returns a row for each way, and whether the player climbs walls. `mover` is the fitted profile."""
    ways = ways_of(controls)
    found_tops = pool.map(partial(_top_of, mover=mover), ways, part_of(progress, 0, TOPS_SHARE))
    tops = dict(zip(ways, found_tops, strict=True))

    drops_m = [-heights * mover.profile.height for heights in DROPS_HEIGHTS]
    jobs = [
        (way, round(rise_m, DECIMALS))
        for way in ways
        for rise_m in (*(share * tops[way].ledge_m for share in RISES_OF_LEDGE), *drops_m)
    ]
    found_gaps = pool.map(lambda finder, job: finder.gap_m(*job), jobs, part_of(progress, TOPS_SHARE, 1))
    gaps_m = {way: {0.0: tops[way].gap_m} for way in ways}
    for (way, rise_m), gap_m in zip(jobs, found_gaps, strict=True):
        if gap_m:
            gaps_m[way][rise_m] = gap_m

    rows = [_row_of(way, tops[way], gaps_m[way], mover) for way in ways if len(gaps_m[way]) > 1]
    return rows, any(top.climbs_walls for top in found_tops)
