"""Play that no setting describes is named, and does not spoil what is measured beside it."""

from pathlib import Path

import numpy as np
import pytest
from measuring import WITH_AND_WITHOUT, flat
from recordings import one_after_another, saved, scripted, wander
from support import run, run_json

TRUE = {"run_speed": 5.0, "jump_velocity": 8.0, "gravity": 20.0, "tick_rate": 60}
DT = 1 / 60


def path_of(*legs, start=(0, 0, 0)):
    """Each leg is its seconds, a function from time to the velocity across and up, and whether it is on the ground."""
    rows = []
    at = np.array(start, float)
    for seconds, velocity, is_grounded in legs:
        for tick in range(round(seconds / DT)):
            across, up = velocity((tick + 0.5) * DT)
            at = at + np.array([across, up, 0]) * DT
            rows.append((0, *at, is_grounded))
    return np.array(rows)


RUN = (1, lambda _: (5, 0), True)
RISE = (0.4, lambda t: (5, 8 - 20 * t), False)
FALL = (0.4, lambda t: (5, -20 * t), False)
MANTLE = path_of(RUN, RISE, (0.4, lambda _: (0, 2), False), RUN)


def measured_with(odd, *, lines="", columns=5):
    """Measures ordinary play with four of the odd path, against the true profile and any further lines of it.

    Returns the values by key, the names in `unmodelled`, and the exit code.
    """
    takes = [wander(TRUE, seconds=60, floor=flat), *[odd] * 4]
    text = "".join(f"{key} = {value}\n" for key, value in TRUE.items())
    Path("true.toml").write_text(f"height = 1.8\nradius = 0.3\n{text}{lines}", "utf-8")
    arguments = ("measure", saved(one_after_another(takes)[:, :columns]), "--profile", "true.toml")
    report = run_json(*arguments)
    return {each["key"]: each for each in report["values"]}, report["unmodelled"], run(*arguments).exit_code


@WITH_AND_WITHOUT
def test_a_mantle_is_named_and_is_no_part_of_the_jump(columns):
    values, unmodelled, code = measured_with(MANTLE, columns=columns)

    assert (values["gravity"]["value"], values["gravity"]["basis"]) == (pytest.approx(20, rel=0.01), "measured")
    assert (unmodelled, code) == (["climb"], 1)


@pytest.mark.parametrize("lines", ["mantle_reach = 1.5", 'unmodelled = ["climb"]'])
def test_what_the_profile_allows_or_admits_is_no_finding(lines):
    assert measured_with(MANTLE, lines=lines)[2] == 0


@pytest.mark.parametrize(
    ("name", "leg"), [("hover", (0.8, lambda _: (5, 0), False)), ("blink", (DT, lambda _: (4 / DT, 0), False))]
)
def test_a_hover_and_a_blink_are_named(name, leg):
    assert measured_with(path_of(RUN, RISE, leg, FALL, RUN))[1] == [name]


@pytest.mark.parametrize(
    ("speed", "seconds", "lines"),
    [(2.5, 6, "crouch_height = 1\ncrouch_speed = 2.5"), (12, 0.9, "[dash]\nspeed = 12\ntime = 0.9")],
    ids=["crouch", "long dash"],
)
@pytest.mark.sweep
def test_a_speed_that_the_profile_has_for_something_else_is_no_gait(speed, seconds, lines):
    values, _, code = measured_with(path_of(RUN, (seconds, lambda _: (speed, 0), True), RUN), lines=lines)

    assert ([key for key in values if key.endswith("_speed")], values["run_speed"]["value"]) == (["run_speed"], 5)
    assert code == 0


@pytest.mark.parametrize(("drag", "basis"), [(0, "measured"), (1, "fitted")])
def test_a_jump_under_drag_is_only_fitted(drag, basis):
    def plan(body, t):
        body.velocity[1] *= 1 - drag * DT
        return (5, 0), {"jump": t % 2 > 1}

    rows = one_after_another([scripted(TRUE, flat, (0, 0, 0), plan, seconds=30)])

    assert {each["key"]: each["basis"] for each in run_json("measure", saved(rows))["values"]}["gravity"] == basis


@WITH_AND_WITHOUT
def test_a_kick_back_off_a_wall_is_a_wall_jump_and_no_air_jump(columns):
    dip = (0.1, lambda t: (5, -20 * t), False)
    kick = (0.45, lambda t: (-5, 9 - 20 * t), False)
    down = (0.6, lambda t: (-5, -20 * t), False)

    values, unmodelled, _ = measured_with(path_of(RUN, RISE, dip, kick, down, RUN), columns=columns)

    assert unmodelled == ["wall_jump"]
    assert "air_jumps" not in values
