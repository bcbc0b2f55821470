"""Finding what was seen, but too seldom or too unclearly to give a value.

It takes a `Motion` and the values that were fitted, and gives words for each such key: what was seen, and how to settle
it. To call these never shown would be false, and would hide a sign of an ability.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from gymgen.character.profile.schema import Profile
from gymgen.measure.events.motion import Motion
from gymgen.measure.fitting.full_jump import full_jump_of
from gymgen.measure.fitting.gaits import GAIT_KEYS, SAME_GAIT_SHARE, steady_runs
from gymgen.measure.fitting.settings import stated_value
from gymgen.measure.fitting.taps import taps_of
from gymgen.measure.fitting.value import MeasuredValue
from gymgen.world.geometry.mesh import Ints


def _signs(motion: Motion) -> Iterator[tuple[str, Ints, str]]:
    """Yields each key with the rows that hint at it, and the words for those. `{when}` is the time of the first."""
    starts = motion.flights.first
    launches = motion.launches.steps
    resized_rows = np.flatnonzero(motion.is_air & (motion.track.growth_mps != 0))
    words = "the body changed height in mid-air {when}; if every jump does that, delete the body_height column"
    yield "jump_height", resized_rows, words
    yield "jump_height", starts[motion.is_jump], "you jumped {when}, but never to the top from level ground; do that"
    if jump := full_jump_of(motion):
        words = "a jump stopped short {when}, by a tap or a ceiling; tap jump a few times in the open"
        yield "jump_cut_gravity_multiplier", starts[taps_of(motion, jump).flights], words
    late_rows = np.r_[launches[motion.is_late_jump], starts[np.isfinite(motion.barely_late_s)]]
    words = "you jumped late {when}, perhaps by an air jump; do it twice, and use any air jumps afterwards"
    yield "coyote_time", np.sort(late_rows), words
    words = "you jumped at an edge or a slope {when}, but not clearly off the ground; jump later, if that works"
    yield "coyote_time", starts[motion.is_from_an_edge], words
    yield "air_jumps", launches[motion.is_air_jump], "you jumped in mid-air {when}; use every air jump, in two jumps"
    yield "dash.speed", motion.bursts.first, "there was a burst of speed {when}; if it was a dash, dash twice"
    words = "the body was lower {when}, but not on the ground; stand still, and hold crouch"
    yield "crouch_height", np.flatnonzero(motion.is_crouched), words
    words = "the feet were drawn up {when}, as by a crouch; copy its height from the character's controller"
    yield "crouch_height", np.sort(motion.tucks.steps.first), words
    words = "the feet were drawn up {when}; if that was a crouch, jump and crouch in mid-air twice"
    yield "crouch_lift", np.sort(motion.tucks.steps.first), words


def _faster_runs(motion: Motion, values: Mapping[str, MeasuredValue], stated: Profile | None) -> Ints:
    """Returns the first row of each steady run that is faster than every gait, measured or stated."""
    gaits_mps = [float(values[key].value) for key in GAIT_KEYS if key in values]
    if not gaits_mps:
        return np.zeros(0, int)
    if stated:
        gaits_mps += [stated.sprint_speed or stated.run_speed, stated.dash.speed if stated.dash else 0]
    runs = steady_runs(motion)
    return runs.first[motion.track.means(runs, motion.track.speed_mps) > (1 + SAME_GAIT_SHARE) * max(gaits_mps)]


def unsettled_values(motion: Motion, values: Mapping[str, MeasuredValue], stated: Profile | None) -> dict[str, str]:
    """Returns, by key, what was seen of each value that is neither fitted nor stated, and how to settle it."""
    unsettled: dict[str, str] = {}
    for key, rows, words in _signs(motion):
        if len(rows) and key not in values and not stated_value(stated, key):
            unsettled.setdefault(key, words.format(when=motion.track.when(rows[0])))
    faster_rows = _faster_runs(motion, values, stated)
    if len(faster_rows):
        when = motion.track.when(faster_rows[0])
        unsettled["sprint_speed"] = f"you ran faster than any gait {when}, but briefly; hold that speed for two seconds"
    return unsettled
