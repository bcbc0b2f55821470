"""The jump: its launch, its gravity up and down, and what letting go of the button does."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gymgen.character.motion.controllers import launch_gain_mps
from gymgen.character.profile.schema import Integrator, Profile
from gymgen.measure.events.motion import Motion
from gymgen.measure.samples import Cluster, Flags, Value, clusters, greatest_repeated, usual
from gymgen.world.geometry.mesh import Floats

SAME_GRAVITY = 0.02
ROUND_MPS = 0.0015  # How near a speed must be to one decimal place, to be the number that was typed.
LEAST_FALL = 0.2  # Of a jump's height.
DRAGGED = 1.08  # Times as much speed is lost in the first half of a rise as in the second.
MISFIT = 0.025  # A jump that is this much higher or longer than its parabola is not one.


class SeenJump(NamedTuple):
    """As the parabola that the feet follow."""

    launch_mps: float
    gravity: float
    hold_s: float
    samples: int
    is_fitted: bool = False

    @property
    def height_m(self) -> float:
        return self.launch_mps * self.hold_s + self.launch_mps**2 / (2 * self.gravity)


def _gravity_up(motion: Motion, is_launch: Flags) -> Cluster | None:
    """Letting go makes it stronger, so it is the weakest that is common at a launch."""
    first = motion.first_arcs.only(is_launch)
    found = clusters(first.gravity, within=SAME_GRAVITY, weights=motion.track.seconds(first.steps))
    return min(
        (each for each in found if each.weight >= found[0].weight / 4), key=lambda each: each.value, default=None
    )


def _parabola(motion: Motion) -> SeenJump | None:
    is_launch = motion.first_arcs.is_rising & np.isfinite(motion.floor_y)
    if not (gravity := _gravity_up(motion, is_launch)):
        return None
    flights = np.flatnonzero(is_launch)[gravity.members]
    first = motion.first_arcs.only(flights)
    heights_m = first.apex_y - motion.floor_y[flights]
    seconds = motion.track.seconds(first.steps)
    if held := motion.aloft.held:
        highest = greatest_repeated(heights_m, within=0.01)
        hold_s = (
            (highest.value if highest else heights_m.max()) - held.speed_mps**2 / (2 * gravity.value)
        ) / held.speed_mps
        return SeenJump(held.speed_mps, gravity.value, max(0, float(hold_s)), len(held.steps.first))
    launch = usual(first.rising_through(motion.floor_y[flights]), within=0.01, weights=seconds)
    return launch and SeenJump(launch.value, gravity.value, 0, launch.size)


def _highest_jumps(motion: Motion, jump: SeenJump) -> Flags:
    """By flight: the plain ones that were held to the top. One that ends at its top may be a mantle."""
    comes_down = motion.peak_y - motion.track.y[motion.flights.end] > LEAST_FALL * (motion.peak_y - motion.floor_y)
    heights_m = np.where(motion.is_plain & comes_down, motion.peak_y - motion.floor_y, 0)
    launches_mps = motion.first_arcs.rising_through(motion.floor_y)
    is_alike = np.abs(launches_mps / jump.launch_mps - 1) < 0.03 if not jump.hold_s else True
    top = greatest_repeated(heights_m * is_alike, within=0.01)
    least_m = 0.97 * max(jump.height_m, top.value if top else 0)
    return np.asarray((heights_m > least_m) & (heights_m < least_m * 1.07))


def _apex_t(motion: Motion, flights: Flags) -> Floats:
    row, flight = motion.flights.only(flights).members()
    at_peak = motion.track.y[row] >= motion.peak_y[flights][flight] - 1e-3
    return np.bincount(flight, motion.track.t[row] * at_peak) / np.maximum(np.bincount(flight, at_peak), 1)


def _is_dragged(motion: Motion, flights: Flags) -> bool:
    track = motion.track
    first, end = motion.first_arcs.only(flights).steps
    steps = np.array([first, (first + end) // 2, end - 1])[:, end - first > 5]
    if not steps.size:
        return False
    early, late = -np.diff(track.rising[steps], axis=0) / np.diff(track.t[steps] + track.dt[steps] / 2, axis=0)
    return bool(np.median(early / late) > DRAGGED)


def jump_of(motion: Motion) -> SeenJump | None:
    """None unless some jump was held to its top. One that floats there, or is dragged, gets a fitted parabola."""
    if not (jump := _parabola(motion)) or not (is_full := _highest_jumps(motion, jump)).any():
        return None
    height_m = float(np.median((motion.peak_y - motion.floor_y)[is_full]))
    if jump.hold_s or (height_m < (1 + MISFIT) * jump.height_m and not _is_dragged(motion, is_full)):
        return jump
    first = motion.first_arcs.only(is_full)
    launch_t = first.apex_t - first.rising_through(motion.floor_y[is_full]) / first.gravity
    rise_s = float(np.median(_apex_t(motion, is_full) - launch_t))
    return SeenJump(2 * height_m / rise_s, 2 * height_m / rise_s**2, 0, int(is_full.sum()), is_fitted=True)


def integrator_of(motion: Motion, jump: SeenJump, known: Profile | None) -> Integrator:
    """All three can give the same positions, with launch speeds half a tick of gravity apart, and so the same labels.

    This is the one that makes the launch a round number, as a designer would have typed, or else the profile's own.
    """
    if not motion.track.tick_s:
        return "any"
    if jump.hold_s:  # A hold lasts whole ticks, so a half that is left over is the integrator's.
        return "move-first" if abs(jump.hold_s / motion.track.tick_s % 1 - 0.5) < 0.25 else "midpoint"
    if jump.is_fitted:
        return "midpoint"
    stated = known.integrator if known else "any"

    def looks_typed(integrator: Integrator) -> bool:
        launch_mps = typed_mps(motion, jump, jump.launch_mps, integrator)
        stated_mps = (known.jump_velocity or 0) if known and integrator == stated else 0
        return min(abs(launch_mps - round(launch_mps, 1)), abs(launch_mps - stated_mps)) < ROUND_MPS

    likeliest: Integrator = "midpoint" if stated == "any" else stated
    choices: tuple[Integrator, ...] = (likeliest, "midpoint", "move-first", "gravity-first")
    return next(filter(looks_typed, choices), likeliest)


def typed_mps(motion: Motion, jump: SeenJump, launch_mps: float, integrator: Integrator) -> float:
    """The launch speed with which an integrator follows a parabola."""
    return launch_mps - launch_gain_mps(integrator, gravity_mps2=jump.gravity, tick_s=motion.track.tick_s or 0)


def _fall(motion: Motion, jump: SeenJump) -> Iterator[Value]:
    track = motion.track
    falls = motion.arcs.only(~motion.arcs.is_rising)
    if not (gravity := usual(falls.gravity, within=SAME_GRAVITY, weights=track.seconds(falls.steps) ** 2)):
        return
    value = Value("fall_gravity_multiplier", gravity.value / jump.gravity, gravity.size, "falls")
    if jump.is_fitted:
        is_full = _highest_jumps(motion, jump)
        last = motion.flights.end[is_full]
        drops_m = motion.peak_y[is_full] - track.y[last]
        falls_s = track.t[last] - _apex_t(motion, is_full)
        if (is_whole := drops_m > jump.height_m / 2).any():
            share = np.median(2 * drops_m[is_whole] / falls_s[is_whole] ** 2) / jump.gravity
            value = Value(value.key, float(share), int(is_whole.sum()), "falls", "fitted")
    yield value._replace(value=1.0) if abs(float(value.value) - 1) < 0.005 else value


def _cut(motion: Motion, jump: SeenJump) -> Iterator[Value]:
    """Only where letting go strengthens gravity. A cut of the speed itself has no setting, and changes no label."""
    arcs = motion.arcs
    rises = arcs.only(arcs.is_rising & (arcs.gravity > 1.15 * jump.gravity) & (arcs.steps.end - arcs.steps.first > 3))
    cut = usual(rises.gravity, within=SAME_GRAVITY, weights=motion.track.seconds(rises.steps))
    if cut and cut.size >= 2 and not jump.is_fitted:
        yield Value("jump_cut_gravity_multiplier", cut.value / jump.gravity, cut.size, "short hops")


def jump_values(motion: Motion, jump: SeenJump, integrator: Integrator) -> Iterator[Value]:
    launch_mps = jump.launch_mps if jump.hold_s else typed_mps(motion, jump, jump.launch_mps, integrator)
    settings = {"jump_height": launch_mps**2 / (2 * jump.gravity), "jump_velocity": launch_mps, "gravity": jump.gravity}
    if jump.hold_s:
        tick_s = motion.track.tick_s
        settings["jump_hold_time"] = math.floor(jump.hold_s / tick_s + 0.25) * tick_s if tick_s else jump.hold_s
    for key, value in settings.items():
        yield Value(key, value, jump.samples, "jumps", "fitted" if jump.is_fitted else "measured")
    yield from _fall(motion, jump)
    yield from _cut(motion, jump)
    if motion.track.tick_s:
        yield Value("integrator", integrator, jump.samples, "jumps", "fitted")
