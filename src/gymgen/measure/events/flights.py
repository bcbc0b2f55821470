"""Finding which steps are in the air, and joining them into flights: unbroken times off the ground.

It takes a track with its arcs, steady stretches and bursts, and gives `Airborne`. Those three are surely in the air.
The `grounded` column settles the other steps. Without it, a short gap between sure steps is in the air unless the feet
rest in it. A flight is then split wherever the body bounced off the ground: see `launches`.
"""

from typing import NamedTuple

import numpy as np

from gymgen.measure.events.arcs import Arcs
from gymgen.measure.events.launches import AirLaunches, launches_and_bounces
from gymgen.measure.events.steady import SteadyInAir
from gymgen.measure.events.tucks import Tucks, tucks_of
from gymgen.measure.reading.track import Track
from gymgen.measure.stretches import Flags, Stretches

# The longest gap between two arcs of one flight, with no `grounded` column. Too low splits a jump at its top, and too
# high joins two jumps across a moment on a slope.
LONGEST_GAP_IN_FLIGHT_S = 0.2
# The most steps of a jump that can come before a cut, and still be too few to make an arc of their own.
QUICK_TAP_STEPS = 4


class Airborne(NamedTuple):
    is_air: Flags  # (steps,) Whether the step is off the ground.
    flights: Stretches  # The unbroken stretches of those steps that hold an arc.
    launches: AirLaunches  # The jumps that were made in mid-air.
    tucks: Tucks  # The crouches that drew the feet up there.


def _quick_taps(track: Track, arcs: Arcs) -> Stretches:
    """Returns the few steps from a level floor to a rising arc that are faster than it, as before a cut."""
    arc_firsts = arcs.steps.first[arcs.is_rising]
    level_rows = np.r_[0, np.flatnonzero(track.is_level) + 1]
    lead_ins = Stretches(level_rows[np.searchsorted(level_rows, arc_firsts, "right") - 1], arc_firsts)
    lead_ins = lead_ins.only((lead_ins.lengths > 1) & (lead_ins.lengths <= QUICK_TAP_STEPS))
    only_rises = lead_ins.totals(track.upward_mps > 0) == lead_ins.lengths
    return lead_ins.only(only_rises & (track.upward_mps[lead_ins.end - 1] > track.upward_mps[lead_ins.end]))


def _is_surely_air(track: Track, arcs: Arcs, steady: SteadyInAir, bursts: Stretches) -> Flags:
    """Returns whether each step is in an arc, a held jump, a steady fall, or a burst that began in one of those."""
    is_sure = arcs.steps.mask(track.step_count) | steady.mask(track.step_count)
    if track.grounded is None:
        one_before = track.clamped(bursts.first - 1)
        two_before = track.clamped(bursts.first - 2)
        began_in_air = (is_sure[one_before] | is_sure[two_before]) & ~track.is_level[one_before]
        is_sure |= bursts.only(began_in_air).mask(track.step_count) | _quick_taps(track, arcs).mask(track.step_count)
    return is_sure


def _is_air(track: Track, is_surely_air: Flags) -> Flags:
    """Returns whether each step is surely in the air, or else shows no sign of a floor, as at the top of a jump."""
    if track.grounded is not None:
        touches_ground = track.grounded[1:] | track.grounded[:-1]
        return is_surely_air | ~(touches_ground | track.is_cut)

    # The top of a jump may be level for one step, but not for two.
    has_level_neighbour = np.r_[False, track.is_level[:-1]] | np.r_[track.is_level[1:], False]
    is_resting = track.is_level & has_level_neighbour
    gaps = Stretches.where(~is_surely_air)
    has_air_on_both_sides = (gaps.first > 0) & (gaps.end < track.step_count)
    is_brief = gaps.totals(np.where(track.growth_mps, 0, track.dt)) <= LONGEST_GAP_IN_FLIGHT_S  # A crouch fits no arc.
    is_unbroken = gaps.totals(is_resting | track.is_cut) == 0
    return is_surely_air | gaps.only(has_air_on_both_sides & is_brief & is_unbroken).mask(track.step_count)


def airborne(track: Track, arcs: Arcs, steady: SteadyInAir, bursts: Stretches) -> Airborne:
    """Returns when the body was off the ground. Where that cannot be told, it is taken to have touched down."""
    is_surely_air = _is_surely_air(track, arcs, steady, bursts)
    is_air = _is_air(track, is_surely_air)
    tucks = tucks_of(track, arcs, is_air)
    free_arcs = arcs.only(~tucks.steps.mask(track.step_count)[arcs.steps.middles])
    launches, bounce_steps = launches_and_bounces(track, free_arcs, is_air=is_air, is_surely_air=is_surely_air)
    is_air[bounce_steps] = False
    in_air = Stretches.where(is_air)
    holds_an_arc = in_air.totals(arcs.steps.mask(track.step_count)) > 1
    return Airborne(is_air, in_air.only(holds_an_arc), launches, tucks)
