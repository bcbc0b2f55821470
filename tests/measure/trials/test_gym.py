"""`measure` with a gym: the trials that were passed and failed, and the limits that they show."""

import numpy as np
import pytest
from measuring import plain_play, stated
from recordings import PLAIN, one_after_another, saved, scripted
from support import manifest_in, refused, run, run_json

import gymgen


class Gym:
    """A gym built for the plain character, whose lanes are played by a body with no width."""

    def __init__(self, **changes):
        run("build", "--profile", stated(step_height=0.3, **changes), "--out", "gym", "--format", "glb")
        manifest = manifest_in("gym")
        self.trials = {each["id"]: each for each in manifest["trials"]}
        boxes = [(each, box) for each in manifest["placements"] for box in each["colliders"] if box["shape"] == "box"]
        self.boxes = np.array([[np.add(box[end], each["at"]) for end in ("min", "max")] for each, box in boxes])
        self.faces = {each["id"]: box["min"][2] + each["at"][2] for each, box in boxes}

    def floor(self, x, z):
        """Returns the height of the highest box at a place."""
        is_over = ((self.boxes[:, 0, ::2] <= (x, z)) & (self.boxes[:, 1, ::2] >= (x, z))).all(axis=1)
        return self.boxes[is_over, 1, 1].max()

    def ids(self, start):
        """Returns the ids of the trials that start with this text."""
        return [id for id in self.trials if id.startswith(start)]

    def attempt(self, id, settings, *, early_m=0, speed=7.9):
        """Returns rows of one try at a trial. Any jump is made `early_m` before the best place for it."""
        trial = self.trials[id]
        jump_z = self.faces[id] - (trial["size"] + 0.14 if trial["kind"] == "gap" else 1.5) - early_m

        def plan(body, _t):
            is_there = body.is_grounded and body.at[2] > trial["goal"][2]
            return (0, 0 if is_there else speed), {"jump": trial["jump"] and body.at[2] >= jump_z}

        return scripted(settings, self.floor, trial["start"], plan, seconds=2.6)

    def report(self, takes, flip=1):
        """Returns each trial's result, the measured limits, and the whole JSON. A `flip` of -1 turns the gym round."""
        rows = one_after_another(takes) * (1, flip, 1, flip, 1)
        report = run_json("measure", saved(rows), "--profile", "stated.toml", "--gym", "gym")
        limits = {each["key"]: each["value"] for each in report["values"] if each["key"].startswith("measured.")}
        return {each["id"]: each["result"] for each in report["trials"]}, limits, report


@pytest.mark.parametrize("flip", [1, -1], ids=["as built", "turned round"])
@pytest.mark.sweep
def test_trials_are_passed_failed_or_not_tried(flip):
    gym = Gym()
    ids = ["gap_comfortable", "gap_impossible", "ledge_comfortable", "ledge_impossible", "step_impossible"]

    results, _, report = gym.report([gym.attempt(id, PLAIN) for id in ids], flip)

    assert [results.pop(id) for id in ids] == ["passed", "failed", "passed", "failed", "failed"]
    assert set(results.values()) == {"not tried"} and report["findings"] == []


@pytest.mark.parametrize(("step_m", "early_m"), [(0.42, 0), (0.36, 1.5)])
@pytest.mark.slow
def test_a_limit_is_filled_in_only_between_a_pass_and_an_honest_failure(step_m, early_m):
    gym = Gym()
    real = PLAIN | {"step_height": step_m}
    steps = gym.ids("calibration_step")
    gaps = [*gym.ids("calibration_gap"), "gap_challenging"]
    takes = [gym.attempt(id, real, speed=3) for id in steps]
    takes += [gym.attempt(id, real, early_m=early_m) for id in 2 * gaps]

    results, limits, _ = gym.report(takes)
    run("measure", "play.csv", "--profile", "stated.toml", "--gym", "gym", "--out", "mine.toml")
    never = {each.id: each.value for each in gymgen.get_metrics(gymgen.load_profile("mine.toml"))}

    assert limits["measured.step"] == max(size for id in steps if (size := gym.trials[id]["size"]) <= step_m)
    assert never["step_sure"] <= step_m < never["step_never"]
    passed = [gym.trials[id]["size"] for id in gaps if results[id] == "passed"]
    assert "failed" in {results[id] for id in gaps}
    assert limits.get("measured.gap") == (None if early_m else max(passed))


def test_passing_an_impossible_trial_is_a_finding():
    gym = Gym()

    *_, report = gym.report([gym.attempt("step_impossible", PLAIN | {"step_height": 1}, speed=3)])

    assert [each["kind"] for each in report["findings"]] == ["trial"]


def test_a_recording_from_somewhere_else_is_refused():
    Gym()

    assert "not on this gym's floors" in refused(
        "measure", saved(plain_play() + np.array([0, 0, 7, 0, 0])), "--gym", "gym"
    )


@pytest.mark.parametrize("source", ["hero", "kid", "quake"])
@pytest.mark.sweep
def test_the_calibration_station_has_only_uncertain_sizes_and_brings_its_gaps(source):
    run("build", "--profile", source, "--set", "gym.stations=calibration", "--out", "gym", "--format", "glb")
    trials = [each for each in manifest_in("gym")["trials"] if each["station"].startswith("calibration")]

    assert {each["tier"] for each in trials if "crouch" not in each["needs"]} == {"uncertain"}
    assert {"gap", "ledge"} <= {each["kind"] for each in trials}
