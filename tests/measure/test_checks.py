"""`measure` with a profile and a gym, and the profile and page that it writes."""

import tomllib
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from recordings import PLAIN, one_after_another, saved, scripted, wander
from support import manifest_in, refused, run, run_json

import gymgen

BODY = {"height": 1.8, "radius": 0.3}


def stated(name="stated.toml", **changes):
    lines = (f"{key} = {value!r}" for key, value in (BODY | PLAIN | changes).items() if value is not None)
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("\n".join(lines), "utf-8")
    return name


@cache
def plain_play():
    return wander(PLAIN, seconds=90)


@pytest.mark.parametrize("columns", [5, 4])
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
def test_what_the_profile_calls_impossible_is_reported_with_its_cause(change, kind, words, columns):
    arguments = ("measure", saved(wander(PLAIN | change, seconds=90)[:, :columns]), "--profile", stated())

    result, kinds = run(*arguments), [each["kind"] for each in run_json(*arguments)["findings"]]

    assert result.exit_code == bool(kind) and words in result.stderr
    assert kind in kinds if kind else kinds == []


def test_a_finding_says_when_and_where():
    def plan(_body, t):
        return (5.2, 0), {"dash": 41 <= t < 41.01}

    rows = scripted(PLAIN | {"dash": {"speed": 22, "time": 0.2}}, lambda *_: 0, (0, 0, 0), plan, seconds=45)

    (finding,) = run_json("measure", saved(one_after_another([rows])), "--profile", stated())["findings"]

    assert finding["message"].startswith("at 41 s you crossed 4.4 m")
    assert finding["at"] == pytest.approx([41 * 5.2, 0, 0], abs=1)


def test_the_profile_builds_and_counts_the_samples_behind_each_value():
    assert run("measure", saved(plain_play()), "--out", "kits/mine.toml").exit_code == 0
    text, profile = Path("kits/mine.toml").read_text("utf-8"), gymgen.load_profile("mine")

    assert (profile.height, profile.run_speed, profile.jump_velocity) == (1.8, 5.2, 8)
    assert all("from" in line for line in text.splitlines() if line[:1].isalpha())
    assert "MISSING: if it has any" in text
    assert run("build", "--profile", "mine").exit_code == 0
    assert "already" in refused("measure", "play.csv", "--out", "kits/mine.toml")


def test_stdout_is_the_profile_alone():
    assert tomllib.loads(run("measure", saved(plain_play()), "--profile", stated()).stdout)["run_speed"] == 5.2


def test_the_rest_comes_from_the_profile_in_its_own_unit_and_disagreements_are_listed():
    in_cm = {"height": 180, "radius": 30, "run_speed": 600, "sprint_speed": 790, "jump_velocity": 800, "gravity": 2200}
    old = stated("old/stated.toml", unit="cm", coyote_time=0.1, crouch_height=100, **in_cm)

    result = run("measure", saved(plain_play()), "--profile", old, "--out", "new/mine.toml")
    profile = gymgen.load_profile("new/mine.toml")

    assert (profile.unit, profile.run_speed, profile.coyote_time, profile.crouch_height) == ("cm", 5.2, 0.1, 1)
    assert ["run_speed", "600", "520"] in [line.split() for line in result.stdout.splitlines()]
    assert [each["key"] for each in run_json("measure", "play.csv", "-p", old)["disagreements"]] == ["run_speed"]


def test_what_the_values_do_not_explain_goes_into_unmodelled():
    pad = scripted(
        PLAIN | {"jump_velocity": 15}, lambda *_: 0, (0, 0, 0), lambda _, t: ((3, 0), {"jump": t > 1}), seconds=4
    )

    result = run("measure", saved(one_after_another([plain_play(), pad])), "--out", "mine.toml")

    assert gymgen.load_profile("mine.toml").unmodelled == ("launch",)
    assert gymgen.load_profile("mine.toml").jump_velocity == 8 and "a jump pad?" in result.stderr


def test_several_recordings_are_one_and_a_folder_gives_its_newest():
    Path("takes").mkdir()
    for name, speed in (("takes/1.csv", 5.2), ("takes/2.csv", 7.9)):
        saved(
            one_after_another([scripted(PLAIN, lambda *_: 0, (0, 0, 0), lambda *_, v=speed: ((v, 0), {}), seconds=3)]),
            name,
        )

    def speeds(*paths):
        return [each["value"] for each in run_json("measure", *paths)["values"] if each["key"].endswith("speed")]

    assert (speeds("takes/1.csv", "takes/2.csv"), speeds("takes")) == ([5.2, 7.9], [7.9])


def test_the_page_draws_each_jump_under_the_predicted_arc(page):
    run("measure", saved(plain_play(), "a&b.csv"), "--profile", stated(jump_velocity=7), "--page", "jumps.html")
    page.goto(Path("jumps.html").resolve().as_uri())

    def tops(figure, style):
        return [each.bounding_box()["y"] for each in page.locator("svg").nth(figure).locator(style).all()]

    assert page.locator("h1").text_content() == "Jumps in a&b.csv"
    assert min(tops(0, ".played")) < min(tops(0, ".predicted")) - 10
    assert min(tops(1, ".played")) == pytest.approx(min(tops(1, ".predicted")), abs=6)


class Gym:
    """Its lanes, played by a body with no width."""

    def __init__(self, **changes):
        run("build", "--profile", stated(step_height=0.3, **changes), "--out", "gym", "--format", "glb")
        manifest = manifest_in("gym")
        self.trials = {each["id"]: each for each in manifest["trials"]}
        boxes = [(each, box) for each in manifest["placements"] for box in each["colliders"] if box["shape"] == "box"]
        self.boxes = np.array([[np.add(box[end], each["at"]) for end in ("min", "max")] for each, box in boxes])
        self.faces = {each["id"]: box["min"][2] + each["at"][2] for each, box in boxes}

    def floor(self, x, z):
        is_over = ((self.boxes[:, 0, ::2] <= (x, z)) & (self.boxes[:, 1, ::2] >= (x, z))).all(axis=1)
        return self.boxes[is_over, 1, 1].max()

    def ids(self, start):
        return [id for id in self.trials if id.startswith(start)]

    def attempt(self, id, settings, *, early_m=0, speed=7.9):
        trial = self.trials[id]
        jump_z = self.faces[id] - (trial["size"] + 0.14 if trial["kind"] == "gap" else 1.5) - early_m

        def plan(body, _t):
            is_there = body.is_grounded and body.at[2] > trial["goal"][2]
            return (0, 0 if is_there else speed), {"jump": trial["jump"] and body.at[2] >= jump_z}

        return scripted(settings, self.floor, trial["start"], plan, seconds=2.6)

    def report(self, takes, flip=1):
        rows = one_after_another(takes) * (1, flip, 1, flip, 1)
        report = run_json("measure", saved(rows), "--profile", "stated.toml", "--gym", "gym")
        measured = {each["key"]: each["value"] for each in report["values"] if each["key"].startswith("measured.")}
        return {each["id"]: each["result"] for each in report["trials"]}, measured, report


@pytest.mark.parametrize("flip", [1, -1], ids=["as built", "turned round"])
def test_trials_are_passed_failed_or_not_tried(flip):
    gym, ids = Gym(), ["gap_comfortable", "gap_impossible", "ledge_comfortable", "ledge_impossible", "step_impossible"]

    results, _, report = gym.report([gym.attempt(id, PLAIN) for id in ids], flip)

    assert [results.pop(id) for id in ids] == ["passed", "failed", "passed", "failed", "failed"]
    assert set(results.values()) == {"not tried"} and report["findings"] == []


@pytest.mark.parametrize(("step_m", "early_m"), [(0.42, 0), (0.36, 1.5)])
def test_a_limit_is_filled_in_only_between_a_pass_and_an_honest_failure(step_m, early_m):
    gym = Gym()
    real = PLAIN | {"step_height": step_m}
    steps, gaps = gym.ids("calibration_step"), [*gym.ids("calibration_gap"), "gap_challenging"]
    takes = [gym.attempt(id, real, speed=3) for id in steps] + [
        gym.attempt(id, real, early_m=early_m) for id in 2 * gaps
    ]

    results, measured, _ = gym.report(takes)
    run("measure", "play.csv", "--profile", "stated.toml", "--gym", "gym", "--out", "mine.toml")
    never = {each.id: each.value for each in gymgen.get_metrics(gymgen.load_profile("mine.toml"))}

    assert measured["measured.step"] == max(size for id in steps if (size := gym.trials[id]["size"]) <= step_m)
    assert never["step_sure"] <= step_m < never["step_never"]
    passed = [gym.trials[id]["size"] for id in gaps if results[id] == "passed"]
    assert "failed" in {results[id] for id in gaps}
    assert measured.get("measured.gap") == (None if early_m else max(passed))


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
def test_the_calibration_station_has_only_uncertain_sizes_and_brings_its_gaps(source):
    run("build", "--profile", source, "--set", "gym.stations=calibration", "--out", "gym", "--format", "glb")
    trials = [each for each in manifest_in("gym")["trials"] if each["station"].startswith("calibration")]

    assert {each["tier"] for each in trials if "crouch" not in each["needs"]} == {"uncertain"}
    assert {"gap", "ledge"} <= {each["kind"] for each in trials}
