"""Finding the full jump: the parabola that the feet follow when the button is held to the top.

It takes a `Motion`, and gives a `FullJump`. Gravity and launch speed come from the first arcs of jumps off level
floors, sorted by launch speed. The parabola is then checked against how high the highest plain jumps really went, with
crouch jumps set aside. A jump that floats at its top, or has drag, is no parabola, and is given the one that has its
real height and its real time to the top.
"""

from typing import NamedTuple

import numpy as np

from gymgen.measure.clusters import Cluster, clusters, greatest_repeated
from gymgen.measure.events.arcs import Arcs
from gymgen.measure.events.motion import Motion
from gymgen.measure.reading.track import Track
from gymgen.measure.stretches import Flags, Stretches
from gymgen.world.geometry.mesh import Floats, Ints

# The shares within which jumps agree in gravity, and in launch speed or height. Too low splits one jump into several
# by rounding, and too high mixes in another kind of jump.
SAME_GRAVITY_SHARE = 0.02
SAME_JUMP_SHARE = 0.01
# A gravity is common if it lasts this share as long as the most common. Too low takes an accident for the jump's
# gravity, and too high takes a tapped jump's when most jumps are tapped.
COMMON_GRAVITY_SHARE = 0.25
# A launch that is seen twice, and is within this factor of the usual one, is the same jump, as when a run adds to
# it. Too low understates the jump, and too high takes a jump pad for it.
BEST_LAUNCH_RATIO = 1.25
# A jump was cut before its first arc if it left the floor this many times as fast as that arc says. Too low is met by
# rounding.
CUT_AT_ONCE_RATIO = 1.15
# A jump must come down by this share of its height. Too low counts a mantle as part of it.
LEAST_FALL_SHARE = 0.2
# A full jump is launched within this share of the usual speed. It reaches this share of the best height, and less than
# this many times that. A wider range takes in jump pads and early releases, and a narrower one loses jumps to rounding.
SAME_LAUNCH_SHARE = 0.03
FULL_HEIGHT_SHARE = 0.97
FULL_HEIGHT_RANGE = 1.07
# Rows within this much of a flight's highest are its top. Too high widens the top of a jump that lands near it.
AT_PEAK_M = 1e-3
# A jump is no parabola if it goes this share higher than its first arc says, or if it loses this many times as much
# speed early in its rise as late. Lower values call rounding a misfit, and higher ones understate a floaty jump.
FLOATS_HIGHER_SHARE = 0.025
DRAG_RATIO = 1.08
# A rise must have this many steps to be tested for drag. With fewer, its two halves differ by rounding alone.
FEWEST_DRAG_STEPS = 6


class FullJump(NamedTuple):
    launch_mps: float  # The parabola's upward speed at the floor. The speed typed in the game may differ a little.
    gravity_mps2: float  # On the way up.
    hold_s: float  # How long the launch speed is kept before gravity acts. It is 0 for most jumps.
    samples: int  # How many jumps it was taken from.
    rising_gravity_mps2: float  # The gravity early in the real rise. It is `gravity_mps2` unless the jump is fitted.
    is_fitted: bool = False  # Whether the real path is no parabola, and this only has its height and time.
    is_best_of_several: bool = False  # Whether other jumps are launched more slowly, again and again.

    @property
    def height_m(self) -> float:
        return self.launch_mps * self.hold_s + self.launch_mps**2 / (2 * self.gravity_mps2)


def _rising_gravity(track: Track, rises: Arcs) -> Cluster | None:
    """Returns the weakest gravity that is common among the rises, since letting go of the button makes it stronger."""
    gravities = clusters(rises.gravity_mps2, within=SAME_GRAVITY_SHARE, weights=track.seconds(rises.steps))
    common = [gravity for gravity in gravities if gravity.weight >= COMMON_GRAVITY_SHARE * gravities[0].weight]
    return min(common, key=lambda gravity: gravity.value, default=None)


def _rises_off_level_floors(motion: Motion) -> Ints:
    """Returns the flights whose first arc shows their launch, with no cut and no crouch before it."""
    track = motion.track
    rises = motion.first_arcs
    take_offs = Stretches(track.clamped(motion.flights.first - 2), rises.steps.first + 1)
    is_cut = take_offs.greatest(track.upward_mps) > CUT_AT_ONCE_RATIO * rises.launch_mps_from(motion.floor_y)
    has_crouched = take_offs.totals(track.growth_mps != 0) > 0
    return np.flatnonzero(rises.is_rising & np.isfinite(motion.floor_y) & ~is_cut & ~has_crouched)


def _launches_of_the_jump(launches: list[Cluster]) -> list[Cluster]:
    """Returns the usual launch, which is the first, and the repeated ones that are near it but not the same."""
    usual = launches[0]

    def is_a_variant(other: Cluster) -> bool:
        ratio = max(other.value, usual.value) / min(other.value, usual.value)
        return other.size > 1 and 1 + SAME_LAUNCH_SHARE < ratio <= BEST_LAUNCH_RATIO

    return [usual, *filter(is_a_variant, launches)]


def _parabola(motion: Motion) -> FullJump | None:
    """Returns the jump that the first arcs of jumps off level floors agree on, or None if there are none."""
    flights = _rises_off_level_floors(motion)
    gravity = _rising_gravity(motion.track, motion.first_arcs.only(flights))
    if not gravity:
        return None
    flights = flights[gravity.members]
    rises = motion.first_arcs.only(flights)
    floor_y = motion.floor_y[flights]

    if hold := motion.steady.hold:
        # The hold accounts for all of the highest jump that its launch speed does not.
        heights_m = rises.apex_y - floor_y
        highest = greatest_repeated(heights_m, within=SAME_JUMP_SHARE)
        height_m = highest.value if highest else float(heights_m.max())
        held_m = height_m - hold.speed_mps**2 / (2 * gravity.value)
        return FullJump(hold.speed_mps, gravity.value, max(0, held_m / hold.speed_mps), hold.steps.size, gravity.value)

    seconds = motion.track.seconds(rises.steps)
    launches = clusters(rises.launch_mps_from(floor_y), within=SAME_JUMP_SHARE, weights=seconds)
    if not launches:
        return None
    variants = _launches_of_the_jump(launches)
    best = max(variants, key=lambda each: each.value)
    return FullJump(best.value, gravity.value, 0, best.size, gravity.value, is_best_of_several=len(variants) > 1)


def lone_jump_heights_m(motion: Motion) -> Floats:
    """Returns how high each flight went if it was a lone jump that came down again, and else 0."""
    heights_m = motion.peak_y - motion.floor_y
    falls_m = motion.peak_y - motion.track.y[motion.flights.end]
    return np.where(motion.is_lone_jump & (falls_m > LEAST_FALL_SHARE * heights_m), heights_m, 0)


def is_full_jump(motion: Motion, jump: FullJump) -> Flags:
    """Returns whether each flight is a plain jump that was held to its top, and came down again."""
    heights_m = np.where(motion.is_plain_jump, lone_jump_heights_m(motion), 0)

    # The first arc of a held jump begins above the floor, so it does not show the launch speed.
    like_heights_m = heights_m
    if not jump.hold_s:
        launches_mps = motion.first_arcs.launch_mps_from(motion.floor_y)
        like_heights_m = np.where(np.abs(launches_mps / jump.launch_mps - 1) < SAME_LAUNCH_SHARE, heights_m, 0)
    highest = greatest_repeated(like_heights_m, within=SAME_JUMP_SHARE)
    least_m = FULL_HEIGHT_SHARE * max(jump.height_m, highest.value if highest else 0)
    return np.asarray((heights_m > least_m) & (heights_m < least_m * FULL_HEIGHT_RANGE))


def peak_t(motion: Motion, is_chosen: Flags) -> Floats:
    """Returns when each chosen flight peaked: the mean time of its highest rows."""
    rows, flights = motion.flights.only(is_chosen).members()
    is_at_peak = motion.track.y[rows] >= motion.peak_y[is_chosen][flights] - AT_PEAK_M
    total_t = np.bincount(flights, np.where(is_at_peak, motion.track.t[rows], 0))
    return total_t / np.maximum(np.bincount(flights, is_at_peak), 1)


def _has_drag(track: Track, rises: Arcs) -> bool:
    """Returns whether the rises usually lose speed faster in their first half than in their second."""
    stretches = rises.steps.only(rises.steps.lengths >= FEWEST_DRAG_STEPS)
    if not stretches.size:
        return False
    steps = np.array([stretches.first, stretches.middles, stretches.end - 1])
    middle_t = track.t[steps] + track.dt[steps] / 2
    early_mps2, late_mps2 = -np.diff(track.upward_mps[steps], axis=0) / np.diff(middle_t, axis=0)
    return bool(np.median(early_mps2 / late_mps2) > DRAG_RATIO)


def full_jump_of(motion: Motion) -> FullJump | None:
    """Returns the character's full jump, or None unless some jump was held to its top."""
    jump = _parabola(motion)
    if not jump:
        return None
    is_full = is_full_jump(motion, jump)
    if not is_full.any():  # A player who always crouches shows the jump in its first arc, if it went as high as that.
        crouched_m = lone_jump_heights_m(motion)[motion.is_crouch_jump]
        return jump if (crouched_m > FULL_HEIGHT_SHARE * jump.height_m).any() else None
    rises = motion.first_arcs.only(is_full)
    floor_y = motion.floor_y[is_full]
    height_m = float(np.median(motion.peak_y[is_full] - floor_y))
    floats_higher = height_m >= (1 + FLOATS_HIGHER_SHARE) * jump.height_m
    if jump.hold_s or not (floats_higher or _has_drag(motion.track, rises)):
        return jump

    launch_t = rises.apex_t - rises.launch_mps_from(floor_y) / rises.gravity_mps2
    rise_s = float(np.median(peak_t(motion, is_full) - launch_t))
    return FullJump(
        launch_mps=2 * height_m / rise_s,
        gravity_mps2=2 * height_m / rise_s**2,
        hold_s=0,
        samples=rises.size,
        rising_gravity_mps2=jump.gravity_mps2,
        is_fitted=True,
    )
