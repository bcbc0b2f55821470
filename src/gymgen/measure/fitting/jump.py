"""Fitting the jump's values: its launch, its gravity up and down, and what letting go of the button does.

It takes a `Motion` and its `FullJump`, and gives `MeasuredValue`s. A game steps its jump tick by tick, so the launch
speed typed in it is up to half a tick of gravity from the parabola's. Which way depends on its integrator, which
positions cannot show. Each of the three gives the same labels, so the one that gives the likeliest number is chosen.
"""

import math
from collections.abc import Iterator

import numpy as np

from gymgen.character.motion.controllers import launch_gain_mps
from gymgen.character.profile.schema import Integrator, Profile
from gymgen.measure.clusters import heaviest_cluster
from gymgen.measure.events.motion import Motion
from gymgen.measure.fitting.full_jump import SAME_GRAVITY_SHARE, FullJump, is_full_jump, peak_t
from gymgen.measure.fitting.taps import taps_of
from gymgen.measure.fitting.value import MeasuredBasis, MeasuredValue

# How near a speed must be to one decimal place, to be the number that was typed. Too low misses it by rounding, and too
# high finds one by chance.
TYPED_WITHIN_MPS = 0.0015
# A multiplier of gravity that is this near to 1 is 1. Too low reports rounding as a setting.
NO_MULTIPLIER_SHARE = 0.005
# A rise was cut short if its gravity is this many times the jump's, over this many steps. Lower values take rounding
# for a cut, and higher ones miss a gentle or a quick one.
WEAKEST_CUT_RATIO = 1.15
FEWEST_CUT_STEPS = 4
# The strongest cut that a profile can hold.
STRONGEST_CUT_RATIO = 20


def typed_mps(launch_mps: float, jump: FullJump, integrator: Integrator, tick_s: float | None) -> float:
    """Returns the launch speed to type in a game, for its integrator to follow a parabola with this launch speed."""
    return launch_mps - launch_gain_mps(integrator, gravity_mps2=jump.gravity_mps2, tick_s=tick_s or 0)


def likeliest_integrator(jump: FullJump, tick_s: float | None, stated: Profile | None) -> Integrator:
    """Returns the integrator that makes the launch speed a round number or the stated one, else the stated one."""
    if not tick_s:
        return "any"
    if jump.hold_s:  # A hold lasts whole ticks, so a half that is left over is the integrator's.
        spare_ticks = jump.hold_s / tick_s % 1
        return "move-first" if 0.25 < spare_ticks < 0.75 else "midpoint"
    if jump.is_fitted:
        return "midpoint"

    default: Integrator = stated.integrator if stated and stated.integrator != "any" else "midpoint"
    choices: tuple[Integrator, ...] = (default, "midpoint", "move-first", "gravity-first")
    for integrator in choices:
        launch_mps = typed_mps(jump.launch_mps, jump, integrator, tick_s)
        likely_mps = [round(launch_mps, 1)]
        if stated and stated.jump_velocity and integrator == stated.integrator:
            likely_mps.append(stated.jump_velocity)
        if any(abs(launch_mps - each) < TYPED_WITHIN_MPS for each in likely_mps):
            return integrator
    return default


def _fall_multiplier_by_time(motion: Motion, jump: FullJump) -> MeasuredValue | None:
    """Returns the multiplier that gives the full jumps their real time from the top, if any fell at least half way."""
    is_full = is_full_jump(motion, jump)
    last_rows = motion.flights.end[is_full]
    falls_m = motion.peak_y[is_full] - motion.track.y[last_rows]
    falls_s = motion.track.t[last_rows] - peak_t(motion, is_full)
    is_long = falls_m > jump.height_m / 2
    if not is_long.any():
        return None
    gravity_mps2 = float(np.median(2 * falls_m[is_long] / falls_s[is_long] ** 2))
    multiplier = gravity_mps2 / jump.gravity_mps2
    return MeasuredValue("fall_gravity_multiplier", multiplier, int(is_long.sum()), "falls", "fitted")


def _fall_multiplier(motion: Motion, jump: FullJump) -> Iterator[MeasuredValue]:
    """Yields how many times stronger gravity is on the way down. Long falls show it best, so they count for most."""
    falls = motion.arcs.only(~motion.arcs.is_rising)
    weights = motion.track.seconds(falls.steps) ** 2
    gravity = heaviest_cluster(falls.gravity_mps2, within=SAME_GRAVITY_SHARE, weights=weights)
    if not gravity:
        return
    multiplier = MeasuredValue("fall_gravity_multiplier", gravity.value / jump.gravity_mps2, gravity.size, "falls")
    if jump.is_fitted:
        multiplier = _fall_multiplier_by_time(motion, jump) or multiplier
    if abs(float(multiplier.value) - 1) < NO_MULTIPLIER_SHARE:
        multiplier = multiplier._replace(value=1.0)
    yield multiplier


def _cut_multiplier_by_height(motion: Motion, jump: FullJump) -> Iterator[MeasuredValue]:
    """Yields the multiplier that gives the tapped jumps their real heights, if two rose on after the release."""
    ratios = taps_of(motion, jump).cut_ratio
    ratios = ratios[np.isfinite(ratios)]
    if len(ratios) >= 2:
        ratio = min(float(np.median(ratios)), STRONGEST_CUT_RATIO)
        ratio = ratio if ratio > WEAKEST_CUT_RATIO else 1.0
        yield MeasuredValue("jump_cut_gravity_multiplier", ratio, len(ratios), "short hops", "fitted")


def _cut_multiplier(motion: Motion, jump: FullJump) -> Iterator[MeasuredValue]:
    """Yields how many times stronger gravity is once the button is let go.

    A game may instead cut the speed itself. A profile cannot say that, so it gets the gravity that does as much.
    """
    arcs = motion.arcs
    is_stronger = arcs.gravity_mps2 > WEAKEST_CUT_RATIO * jump.gravity_mps2
    rises = arcs.only(arcs.is_rising & is_stronger & (arcs.steps.lengths >= FEWEST_CUT_STEPS))
    cut = heaviest_cluster(rises.gravity_mps2, within=SAME_GRAVITY_SHARE, weights=motion.track.seconds(rises.steps))
    if cut and cut.size >= 2 and not jump.is_fitted:
        yield MeasuredValue("jump_cut_gravity_multiplier", cut.value / jump.gravity_mps2, cut.size, "short hops")
    else:
        yield from _cut_multiplier_by_height(motion, jump)


def jump_values(motion: Motion, jump: FullJump, integrator: Integrator) -> Iterator[MeasuredValue]:
    """Yields the jump's values, as a game with this integrator would have them typed."""
    tick_s = motion.track.tick_s
    # No gravity acts during a hold, so its speed is the typed one under any integrator.
    launch_mps = jump.launch_mps if jump.hold_s else typed_mps(jump.launch_mps, jump, integrator, tick_s)
    basis: MeasuredBasis = "fitted" if jump.is_fitted else "measured"
    launch_basis: MeasuredBasis = "fitted" if jump.is_best_of_several else basis
    yield MeasuredValue("jump_height", launch_mps**2 / (2 * jump.gravity_mps2), jump.samples, "jumps", launch_basis)
    yield MeasuredValue("jump_velocity", launch_mps, jump.samples, "jumps", launch_basis)
    yield MeasuredValue("gravity", jump.gravity_mps2, jump.samples, "jumps", basis)
    if jump.hold_s:
        # In whole ticks. Up to three quarters of one that is left over is the integrator's, or rounding.
        hold_s = math.floor(jump.hold_s / tick_s + 0.25) * tick_s if tick_s else jump.hold_s
        yield MeasuredValue("jump_hold_time", hold_s, jump.samples, "jumps", basis)
    yield from _fall_multiplier(motion, jump)
    yield from _cut_multiplier(motion, jump)
    if tick_s:
        yield MeasuredValue("integrator", integrator, jump.samples, "jumps", "fitted")
