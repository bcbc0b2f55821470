"""A label names all that its lane takes, and says where a jump may beat it, wherever the label is shown."""

import json
import re
from pathlib import Path

import pytest
from levels import audited, floor
from support import built, manifest_in, profile, run

import gymgen
from gymgen.play.places import trial_words
from gymgen.world.geometry.lettering import FLOOR, WALL

DODGE = {"name": "dodge", "speed": 12, "jump_velocity": 5}
WALKED = ("step", "slope", "stairs")


def plaques(build):
    """Returns the lines on the ground before each trial of the gym that has a lane of its own."""
    return {
        trial.id: label.lines
        for group in build.gym.groups
        for trial in group.trials
        for label in group.labels
        if label.axes == FLOOR and label.at[0] == trial.start[0] and len(label.lines) > 1
    }


def verify_rows(build, *ids):
    pytest.importorskip("rapier3d", reason="Rapier has no build for this platform")
    gymgen.write(build, "out", formats=["glb"])
    manifest = manifest_in("out")
    manifest["trials"] = [trial for trial in manifest["trials"] if trial["id"] in ids]
    Path("out/manifest.json").write_text(json.dumps(manifest), "utf-8")
    return {line.split()[0]: line for line in run("verify", "out", "--details").stdout.splitlines() if line.strip()}


@pytest.mark.parametrize(
    "settings",
    [{"air_jumps": 1}, {"mantle_reach": 1}, {"speed_boost": 1.3}, {"moves": [DODGE]}, {"air_jumps": 1, "air_speed": 5}],
    ids=["air_jump", "mantle", "boost", "move", "slow_in_the_air"],
)
@pytest.mark.sweep
def test_a_gap_says_sprint_just_when_it_is_not_sure_without_one(settings):
    build = gymgen.build(profile("hero", **settings))
    runner = gymgen.get_metrics(profile("hero", sprint_speed="none", **settings)).cast.lead
    lines = plaques(build)
    gaps = [trial for trial in build.gym.trials if trial.obstacle.kind == "gap" and trial.verdict.passable]

    assert len(gaps) > 8
    for trial in gaps:
        at_a_run = runner.judge(trial.obstacle._replace(using=trial.verdict.needs))
        takes_a_sprint = not at_a_run.passable or at_a_run.needs != trial.verdict.needs
        for words in (" ".join(lines[trial.id]), trial_words(build.gym, trial)):
            assert ("sprint" in words) == takes_a_sprint, trial.id
            assert all(need.replace("_", " ") in words for need in trial.verdict.needs)


@pytest.mark.slow
def test_verify_and_the_sheet_name_the_sprint_beside_the_ability():
    rows = verify_rows(built("hero", air_jumps=1), "gap_air_jump", "gap_comfortable_air_jump")
    sheet = Path("out/sheet.html").read_text("utf-8")
    (ability_row,) = re.findall(r"<tr><td[^>]*>air_jump</td>.*", sheet)
    comfortable, challenging = re.findall(r">([\d.]+ m[^<]*)<", ability_row)[:2]

    assert rows["gap_air_jump"].endswith("sprint + air_jump")
    assert "sprint" not in rows["gap_comfortable_air_jump"]
    assert challenging.endswith("at a sprint") and "sprint" not in comfortable
    assert "with air_jump alone, at a sprint" in sheet
    assert [trial["needs"] for trial in manifest_in("out")["trials"]] == [["air_jump"], ["air_jump"]]


@pytest.mark.parametrize(("gap_m", "words"), [(6.5, "(air_jump)"), (9, "(sprint + air_jump)")])
def test_an_audit_names_the_sprint_beside_the_ability(gap_m, words):
    parts = [floor((-12, 0)), floor((gap_m, gap_m + 6))]
    audit = audited(parts, profile("hero", air_jumps=1), (-11, 0, 0), (gap_m + 3, 0, 0))

    assert audit.crossing_text(audit.goals[0].hardest).endswith(words)


def test_only_an_impossible_step_slope_or_stair_says_on_foot():
    build = built("hero")
    lines = plaques(build)
    trials = [trial for trial in build.gym.trials if trial.id in lines]
    walked = {trial.id for trial in trials if trial.obstacle.kind in WALKED and trial.verdict.tier == "impossible"}
    fronts = [label.lines for group in build.gym.groups for label in group.labels if label.axes == WALL]

    assert walked >= {"step_impossible", "slope_impossible", "stairs_impossible"}
    assert {id for id, each in lines.items() if "impossible on foot" in each} == walked
    assert {trial.id for trial in trials if "on foot" in trial_words(build.gym, trial)} == walked
    assert (lines["step_impossible"][0], "impossible on foot") in fronts


@pytest.mark.slow
def test_verify_the_sheet_and_the_summary_say_on_foot():
    rows = verify_rows(built("hero"), "step_impossible", "ledge_impossible")
    summary = run("build", "--profile", "hero", "--format", "glb").stdout
    sheet = Path("out/sheet.html").read_text("utf-8")

    assert "impossible on foot" in rows["step_impossible"] and "on foot" not in rows["ledge_impossible"]
    assert [line.split()[0] for line in summary.splitlines() if "on foot" in line] == ["step", "slope"]
    assert re.findall(r"<th>(\w+)</th>(?:<td[^<]*</td>){3}<td[^<]*on foot", sheet) == ["Step", "Slope"]


def test_a_custom_piece_that_is_too_steep_says_on_foot():
    assert "impossible on foot" in run("piece", "ramp_unwalkable", "--profile", "hero").stdout


def test_each_member_of_a_cast_is_told_the_same():
    lines = plaques(gymgen.build(profile("kid"), cast=[profile("hero", air_jumps=1)]))

    assert "hero: impossible on foot" in lines["step_impossible"]
    assert any("hero: challenging + sprint + air jump" in each for each in lines.values())
