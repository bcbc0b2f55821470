"""What `measure` reports when the player does what the given profile calls impossible."""

import pytest
from measuring import WITH_AND_WITHOUT, flat, stated
from recordings import PLAIN, one_after_another, saved, scripted, wander
from support import run, run_json


@WITH_AND_WITHOUT
@pytest.mark.parametrize(
    ("change", "kind", "words"),
    [
        ({}, None, "Nothing was done"),
        ({"air_jumps": 1}, "air_jump", "an air jump?"),
        ({"dash": {"speed": 22, "time": 0.2}}, "burst", "with a burst of 22 m/s: a dash?"),
        ({"glide": {"fall_speed": 2}}, "glide", "a steady 2 m/s: a glide?"),
        ({"sprint_speed": 8.5}, "speed", "ran at 8.5 m/s"),
        ({"jump_velocity": 10}, "height", "a higher jump"),
        ({"fall_gravity_multiplier": 0.2}, "range", "a longer jump?"),
    ],
)
@pytest.mark.sweep
def test_what_the_profile_calls_impossible_is_reported_with_its_cause(change, kind, words, columns):
    arguments = ("measure", saved(wander(PLAIN | change, seconds=90)[:, :columns]), "--profile", stated())

    result = run(*arguments)
    kinds = [each["kind"] for each in run_json(*arguments)["findings"]]

    assert result.exit_code == bool(kind) and words in result.stderr
    assert kind in kinds if kind else kinds == []


def test_a_finding_says_when_and_where():
    def plan(_body, t):
        return (5.2, 0), {"dash": 41 <= t < 41.01}

    rows = scripted(PLAIN | {"dash": {"speed": 22, "time": 0.2}}, flat, (0, 0, 0), plan, seconds=45)

    (finding,) = run_json("measure", saved(one_after_another([rows])), "--profile", stated())["findings"]

    assert finding["message"].startswith("at 41 s you crossed 4.4 m")
    assert finding["at"] == pytest.approx([41 * 5.2, 0, 0], abs=1)
