"""Running every fitter.

It takes a `Motion`, however it was come by, and gives each value that it shows, by its key in a profile.
"""

from collections.abc import Iterator, Mapping

from gymgen.character.profile.schema import Profile
from gymgen.measure.events.motion import Motion
from gymgen.measure.fitting.abilities import fall_values, launch_values
from gymgen.measure.fitting.crouch import crouch_lift, crouch_values
from gymgen.measure.fitting.dash import dash_values
from gymgen.measure.fitting.full_jump import full_jump_of
from gymgen.measure.fitting.jump import jump_values, likeliest_integrator
from gymgen.measure.fitting.settings import stated_value
from gymgen.measure.fitting.speeds import speed_values
from gymgen.measure.fitting.value import MeasuredValue

# The significant figures that a value keeps. With more, 5.2 is written as 5.20003. With fewer, jumps change height.
FIGURES = 4


def _motion_values(motion: Motion, stated: Profile | None, height_m: float | None) -> Iterator[MeasuredValue]:
    track = motion.track
    yield from crouch_values(motion, height_m)
    yield from speed_values(motion, stated)
    if jump := full_jump_of(motion):
        integrator = likeliest_integrator(jump, track.tick_s, stated)
        yield from jump_values(motion, jump, integrator)
        yield from launch_values(motion, jump, integrator)
        yield from crouch_lift(motion, jump, height_m or (stated.height if stated else None))
    yield from dash_values(motion)
    yield from fall_values(motion)
    if track.tick_s:
        yield MeasuredValue("tick_rate", 1 / track.tick_s, len(track.t), "rows")


def _is_already_allowed(measured: MeasuredValue, stated: Profile | None) -> bool:
    """Returns whether a value may fall short of the character's limit, and the stated profile allows as much."""
    allowed = stated_value(stated, measured.key)
    if not isinstance(allowed, int | float):
        return False
    if measured.key == "crouch_height":
        return measured.basis == "fitted" and float(measured.value) >= allowed
    return measured.basis == "at least" and float(measured.value) <= allowed


def _rounded(measured: MeasuredValue) -> MeasuredValue:
    if not isinstance(measured.value, float):
        return measured
    return measured._replace(value=float(f"{measured.value:.{FIGURES}g}"))


def fit_values(
    motion: Motion, *, body: Mapping[str, float | str | bool], stated: Profile | None
) -> dict[str, MeasuredValue]:
    """Returns the values that were shown, by key.

    `body` holds those that were read from the character, such as its height. `stated` is a profile that is thought to
    describe it, which settles what positions leave open, such as which gait is the run.
    """
    values = [MeasuredValue(key, value, 1, "the body", "read") for key, value in body.items()]
    values += _motion_values(motion, stated, float(body["height"]) if "height" in body else None)
    return {each.key: _rounded(each) for each in values if not _is_already_allowed(each, stated)}
