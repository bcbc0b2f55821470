"""Finding how coarsely a recording's numbers were rounded, and undoing that or refusing it.

It takes a `Recording`, and gives the rounding of its positions and the true time of each row. Gravity is a second
difference, so rounding that looks harmless puts it far out. Rounded times can be restored if the rows are evenly
spaced. Rounded positions cannot.
"""

from typing import NamedTuple

import numpy as np

from gymgen.core.errors import refusal
from gymgen.core.units import Units
from gymgen.files.recording import Recording
from gymgen.measure.stretches import Stretches
from gymgen.world.geometry.mesh import Floats, Ints

# The sizes of a last decimal place, in a file's own unit, coarsest first.
PLACES = (1, 0.1, 0.01, 1e-3, 1e-4)
# With fewer different values than this, all may be round by chance, and positions are taken to have four decimals.
FEWEST_VALUES = 20
USUAL_ROUNDING_M = 1e-4
# The rounding of positions that have five decimals or more. An engine's 32-bit floats are no finer across a level.
FINEST_ROUNDING_M = 2e-5
# Positions that are rounded more coarsely are refused. Any higher leaves a short jump too few rows that can be trusted.
COARSEST_ROUNDING_M = 1.5e-3
# Rounding makes a smooth path waver, by up to this many last places in its third difference. Numbers were rounded, and
# are not round by nature, if that happens on this share of the moving steps. Too low refuses 5 m/s at 50 Hz.
WAVER_PLACES = 4
WAVERING_SHARE = 0.2
# Times whose last place is the first size or larger are restored. Those that cannot be are refused, though with a place
# under the second size they may yet be put on the game's ticks.
RESTORED_PLACE_S = 1e-3
HIDES_TICKS_S = 0.01
# Rows that are further apart have a pause between them. Too low cuts a jump at a dropped frame, and too high takes a
# pause for slow motion.
LONGEST_STEP_S = 0.25
# Evenly spaced times are within half a last place of a straight line, and the line itself is a little out.
EVEN_WITHIN_PLACES = 0.6
# Times are true if the distance moved usually gives them to this share of their last place. Rounded ones are out by
# nearly half of it.
TRUE_WITHIN_PLACES = 0.15


class Times(NamedTuple):
    t: Floats  # (rows,) Seconds.
    rounding_s: float  # The last place of times that are coarsely rounded and could not be restored, or else 0.


def _is_round(values: Floats, place: float) -> bool:
    counts = values / place
    return bool(np.abs(counts - np.round(counts)).max() < 1e-4)


def _wavers(values: Floats, place: float) -> bool:
    """Returns whether a coordinate moves in the uneven way that rounding to this place gives a smooth path."""
    counts = np.round(values / place)
    is_moving = np.diff(counts)[1:-1] != 0
    wavers = np.abs(np.diff(counts, 3))[is_moving]
    is_slight = (wavers > 0) & (wavers <= WAVER_PLACES)
    return len(wavers) >= FEWEST_VALUES and bool(is_slight.mean() > WAVERING_SHARE)


def _refuse_coarse_positions(recording: Recording, places_m: list[float]) -> None:
    for place_m in places_m:
        if any(_is_round(axis, place_m) and _wavers(axis, place_m) for axis in recording.feet.T):
            what = f"its positions are rounded to {place_m * 1000:.3g} mm, which is too coarse to show gravity or speed"
            fix = "write x, y and z with five decimals, or use the recorder's own file, and not a spreadsheet's copy"
            raise refusal(recording.path, what, fix)


def position_rounding_m(recording: Recording) -> float:
    """Returns the size of the last decimal place of the positions. A recording that is too coarse is refused."""
    unit_m = float(Units(recording.unit).bare_size("length"))
    places_m = [place * unit_m for place in PLACES]
    _refuse_coarse_positions(recording, [each for each in places_m if each > COARSEST_ROUNDING_M])

    varied_axes = [axis for axis in recording.feet.T if len(np.unique(axis)) >= FEWEST_VALUES]
    if not varied_axes:
        return USUAL_ROUNDING_M
    for place_m in places_m:
        is_possible = FINEST_ROUNDING_M < place_m <= COARSEST_ROUNDING_M
        if is_possible and all(_is_round(axis, place_m) for axis in varied_axes):
            return place_m
    return FINEST_ROUNDING_M


def _evenly_spaced_t(t: Floats, row_numbers: Ints, place_s: float) -> Floats | None:
    """Returns the times that evenly spaced rows had before they were rounded, or None if no even spacing fits."""
    steps_s = np.diff(t)
    is_play = (steps_s >= 0) & (steps_s <= LONGEST_STEP_S)
    rows, takes = Stretches.linked(is_play).members()
    if not len(rows):
        return None

    # The takes, which are the rows between two pauses, each have a straight line, and all have the same slope.
    sizes = np.bincount(takes)
    middle_t = (np.bincount(takes, t[rows]) / sizes)[takes]
    from_middle = row_numbers[rows] - (np.bincount(takes, row_numbers[rows]) / sizes)[takes]
    spacing_s = (from_middle * (t[rows] - middle_t)).sum() / (from_middle**2).sum()
    even_t = t.copy()
    even_t[rows] = middle_t + spacing_s * from_middle
    return even_t if np.abs(even_t - t).max() <= EVEN_WITHIN_PLACES * place_s else None


def _times_match_the_motion(recording: Recording, place_s: float) -> bool:
    """Returns whether the body goes further in the longer steps, as it does if their times are round but true."""
    steps_s = np.diff(recording.t)
    lengths_m = np.linalg.norm(np.diff(recording.feet[:, ::2], axis=0), axis=1)
    is_moving = (lengths_m > 0) & (steps_s >= 0)
    is_unlike_the_next = np.abs(np.diff(steps_s)) > place_s / 2
    steps = np.flatnonzero(is_moving[:-1] & is_moving[1:] & is_unlike_the_next)
    if not len(steps):
        return not (is_unlike_the_next & (np.diff(recording.feet[1:, 1]) != 0)).any()
    expected_s = steps_s[steps] * lengths_m[steps + 1] / lengths_m[steps]
    return bool(np.median(np.abs(steps_s[steps + 1] - expected_s)) < TRUE_WITHIN_PLACES * place_s)


def true_times(recording: Recording) -> Times:
    """Returns the time of each row, with any coarse rounding undone if that can be."""
    t = recording.t
    place_s = next((place for place in PLACES if _is_round(t, place)), 0)
    if place_s < RESTORED_PLACE_S:
        return Times(t, 0)
    row_numbers = np.arange(len(t)) if recording.row_numbers is None else recording.row_numbers
    even_t = _evenly_spaced_t(t, row_numbers, place_s)
    if even_t is not None:
        return Times(even_t, 0)
    return Times(t, 0 if _times_match_the_motion(recording, place_s) else place_s)


def refuse_rounded_times(recording: Recording, times: Times, tick_s: float | None) -> None:
    """Raises a `GymgenError` if the times are still rounded, unless they were fine enough to show the game's tick."""
    if times.rounding_s >= (HIDES_TICKS_S if tick_s else RESTORED_PLACE_S):
        what = f"its times are rounded to {times.rounding_s:g} s and are unevenly spaced, which hides gravity and speed"
        fix = "write t in seconds with five decimals, or use the recorder's own file, and not a spreadsheet's copy"
        raise refusal(recording.path, what, fix)
