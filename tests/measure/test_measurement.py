"""`measure` from end to end, on several recordings and on nonsense."""

from pathlib import Path

import numpy as np
import pytest
from measuring import flat, plain_play
from recordings import PLAIN, one_after_another, saved, scripted
from support import run, run_json


def test_several_recordings_are_one_and_a_folder_gives_its_newest():
    Path("takes").mkdir()
    for name, speed in (("takes/1.csv", 5.2), ("takes/2.csv", 7.9)):
        rows = scripted(PLAIN, flat, (0, 0, 0), lambda *_, speed=speed: ((speed, 0), {}), seconds=3)
        saved(one_after_another([rows]), name)

    def speeds(*paths):
        return [each["value"] for each in run_json("measure", *paths)["values"] if each["key"].endswith("speed")]

    assert (speeds("takes/1.csv", "takes/2.csv"), speeds("takes")) == ([5.2, 7.9], [7.9])


@pytest.mark.parametrize("seed", range(20))
def test_noise_is_measured_or_refused_and_never_crashes(seed):
    rng = np.random.default_rng(seed)
    count = rng.choice([3, 5, 40, 400])
    steps = rng.normal(0, rng.choice([0.001, 0.05, 2]), (count, 3)) * (rng.random((count, 3)) < rng.random())
    rows = np.c_[np.cumsum(rng.choice([1 / 60, 1 / 60, 1 / 30], count)), steps.cumsum(axis=0), rng.random(count) < 0.5]

    assert run("measure", saved(rows[:, : rng.choice([4, 5])]), "--profile", "hero").exit_code in (0, 1, 2)


@pytest.mark.parametrize(
    ("title", "has_project", "ending"),
    [
        ("# gymgen recording of Player", True, "--game Game"),
        ("# gymgen recording of Player", False, "--game FOLDER"),
        ("# gymgen recording", False, None),
    ],
)
def test_a_recording_of_a_godot_game_ends_by_naming_the_better_way(title, has_project, ending):
    Path("Game/gymgen-recordings").mkdir(parents=True)
    if has_project:
        Path("Game/project.godot").touch()
    saved(plain_play()[:600], "Game/gymgen-recordings/play.csv", preamble=(title,))

    output = run("measure", "Game/gymgen-recordings", "--out", "mine.toml").output

    assert output.endswith(f"gymgen measure {ending}\n") if ending else "--game" not in output
