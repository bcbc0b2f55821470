"""Counting the jumps of each kind, so that a user can see which were fitted and which were set aside.

It takes a `Motion`, and gives `JumpKind`s. Every jump is of exactly one kind.
"""

from typing import NamedTuple

import numpy as np

from gymgen.measure.events.motion import Motion
from gymgen.measure.fitting.full_jump import full_jump_of, is_full_jump, lone_jump_heights_m
from gymgen.measure.fitting.taps import taps_of
from gymgen.measure.stretches import Flags


class JumpKind(NamedTuple):
    name: str  # Such as "full" or "tapped".
    jumps: int  # How many there were.
    lowest_m: float  # The least that one of them rose above its take-off.
    highest_m: float  # The most.


def _plain_kinds(motion: Motion) -> dict[str, Flags]:
    """Returns the flights of each kind of jump that used no ability, by comparing them with the full jump."""
    jump = full_jump_of(motion)
    if not jump:
        return {}
    heights_m = lone_jump_heights_m(motion)
    return {
        "full": is_full_jump(motion, jump),
        "tapped": np.isin(np.arange(motion.flights.size), taps_of(motion, jump).flights),
        "higher": motion.is_plain_jump & (heights_m > jump.height_m),
        "lower": motion.is_plain_jump & (heights_m > 0),
    }


def _flights_by_kind(motion: Motion) -> dict[str, Flags]:
    """Returns whether each flight could be of each kind. It is of the first that it could be."""
    launch_steps = motion.launches.steps
    is_late = motion.count_by_flight(launch_steps[motion.is_late_jump]) > 0
    return _plain_kinds(motion) | {
        "late": is_late | np.isfinite(motion.barely_late_s),
        "air jump": motion.count_by_flight(launch_steps[motion.is_air_jump]) > 0,
        "wall jump": motion.count_by_flight(launch_steps[motion.is_wall_jump]) > 0,
        "dash or glide": motion.is_jump & motion.has_an_ability,
        "crouch": motion.is_jump & motion.is_crouch_jump,
        "from a slope or an edge": motion.is_jump & np.isnan(motion.floor_y),
        "other": motion.is_jump,
    }


def jump_kinds(motion: Motion) -> list[JumpKind]:
    """Returns each kind of jump that was made."""
    take_off_y = np.where(np.isnan(motion.floor_y), motion.track.y[motion.flights.first], motion.floor_y)
    heights_m = motion.peak_y - take_off_y
    is_sorted = np.zeros(motion.flights.size, bool)
    kinds = []
    for name, could_be in _flights_by_kind(motion).items():
        own_m = heights_m[could_be & ~is_sorted].round(2)
        is_sorted |= could_be
        if len(own_m):
            kinds.append(JumpKind(name, len(own_m), float(own_m.min()), float(own_m.max())))
    return kinds
