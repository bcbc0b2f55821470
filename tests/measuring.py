"""What the tests of `measure` share: play to measure, a profile to check, and what counts as a true result."""

from functools import cache
from pathlib import Path

import pytest
from recordings import PLAIN, saved, scripted, wander
from support import run_json

BODY = {"height": 1.8, "radius": 0.3}
# The share within which each of these values must be recovered.
SHARES = {"run_speed": 0.02, "sprint_speed": 0.02, "gravity": 0.03, "fall_gravity_multiplier": 0.03}
ABILITIES = {"air_jumps", "dash.speed", "glide.fall_speed", "jump_hold_time", "coyote_time", "terminal_fall_speed"}
# Runs a test with the `grounded` column, and without it.
WITH_AND_WITHOUT = pytest.mark.parametrize("columns", [5, 4], ids=["grounded", "no grounded"])


def flat(_x, _z):
    """A floor whose height is 0 everywhere."""
    return 0


@cache
def plain_play():
    return wander(PLAIN, seconds=90)


def stated(name="stated.toml", **changes):
    """Writes the plain character's profile, with some changes, and returns its path."""
    lines = (f"{key} = {value!r}" for key, value in (BODY | PLAIN | changes).items() if value is not None)
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("\n".join(lines), "utf-8")
    return name


def measured(rows, **options):
    """Returns each value that `measure` finds in the rows by its key, and its whole JSON under "report"."""
    report = run_json("measure", saved(rows, **options))
    return {each["key"]: each["value"] for each in report["values"]} | {"report": report}


def basis_of(found, key):
    return next(each["basis"] for each in found["report"]["values"] if each["key"] == key)


def jump_counts(found):
    """Returns how many jumps of each kind were reported."""
    return {each["kind"]: each["count"] for each in found["report"]["jumps"]}


def apex_m(settings):
    """Returns how high a held jump goes when it is stepped tick by tick."""

    def plan(_body, t):
        return (0, 0), {"jump": t > 0.1}

    return scripted(settings, flat, (0, 0, 0), plan, seconds=3)[:, 2].max()


def stated_apex_m(found):
    """Returns how high a character with the measured values would jump."""
    return apex_m(found | {"tick_rate": found.get("tick_rate", 60), "run_speed": 1})


def assert_true_to(settings, found, *, abilities=()):
    """Asserts that the measured values are the character's own, with these abilities and no other."""
    for key, share in SHARES.items():
        assert found[key] == pytest.approx(settings[key], rel=share), key
    assert stated_apex_m(found) == pytest.approx(apex_m(settings), rel=0.02)
    assert found.keys() & ABILITIES == set(abilities)
    assert found["report"]["unmodelled"] == []
