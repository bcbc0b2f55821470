"""The list that an editor's button shows."""

import json
from pathlib import Path

import numpy as np
import pytest
from editors import HOSTILE, tiers_in
from support import run

from gymgen.jobs.audits import panel as job


def slab(name, at, size):
    x, y, z = size
    return {"name": name, "at": at, "colliders": [{"shape": 0, "matrix": [x, 0, 0, 0, y, 0, 0, 0, z, *at]}]}


# In centimetres, with z up. The hero jumps 125 high, and nowhere near 3,000 far.
SOLIDS = [
    slab("Floor", (0, 0, -50), (2000, 600, 100)),
    slab("Step", (600, 100, 37.5), (200, 200, 75)),
    slab("Island", (4200, 0, -50), (400, 400, 100)),
]
PLACES = {"spawn": (-800, 100, 0), "goal_step": (600, 100, 75), "goal_island": (4200, 100, 0)}


@pytest.fixture
def panel(hero_folder):
    def listed(places=PLACES, *, pack=hero_folder, exit_code=0, **fields):
        objects = [*SOLIDS, *({"name": name, "at": at} for name, at in places.items())]
        scene = {"gymscene": 1, "unit": 0.01, "up": "z", "is_left_handed": True, "shapes": [{"type": "box"}]}
        Path("level.gymscene").write_text(json.dumps(scene | {"objects": objects} | fields), "utf-8")
        result = run("panel", "level.gymscene", "--pack", pack, "--out", "out")
        assert result.exit_code == exit_code, result.output
        return json.loads(Path("out/panel.json").read_bytes())

    return listed


def texts(listed):
    return [row["text"] for row in listed["rows"]]


def add_project(*lines):
    Path("gymgen.toml").write_text("\n".join(["[[audit]]", *lines]), "utf-8")


def test_what_is_broken_comes_first_and_every_point_is_in_the_editors_own_axes(panel):
    listed = panel(warnings=["The trees are left out."])
    broken, *_, well = listed["rows"]
    route = np.reshape(well["strokes"], (-1, 3))

    assert "surely reaches 1 of 2 goals" in listed["headline"]
    assert tiers_in(texts(listed)) == {"goal_island": "impossible", "goal_step": "comfortable"}
    assert (broken["severity"], well["severity"]) == ("broken", "well")
    assert well["at"] == pytest.approx([600, 100, 75], abs=15)
    assert well["size"] == pytest.approx(3 * 180)
    assert len(well["strokes"]) % 6 == 0
    assert np.linalg.norm(route - PLACES["spawn"], axis=1).min() < 30
    assert route[:, 2].max() > 75
    assert "The trees are left out." in listed["warnings"]
    assert Path(listed["report"]).is_absolute() and Path(listed["report"]).is_file()


def test_the_projects_audit_gives_the_character_the_goals_and_the_forbidden_places(panel):
    add_project(
        'levels = ["*.gymscene"]',
        'profile = "hero"',
        'set = ["jump_height=0.15", "step_height=0.1"]',
        'to = ["goal_step"]',
        'forbid = ["Vault"]',
    )
    listed = panel(PLACES | {"Vault": (0, 0, 0)})

    assert tiers_in(texts(listed)) == {"goal_step": "impossible"}
    assert "forbidden: Vault" in listed["headline"]
    assert [row["severity"] for row in listed["rows"] if "Vault" in row["text"]] == ["broken"]


def test_a_level_that_the_project_does_not_name_need_not_have_its_goals(panel):
    add_project('levels = ["other/*.gymscene"]', 'profile = "hero"', 'to = ["Coin*", "goal_step"]')

    assert tiers_in(texts(panel())) == {"goal_step": "comfortable"}


def test_a_project_that_has_no_audit_leaves_the_packs_character(panel):
    Path("gymgen.toml").write_text("", "utf-8")

    assert "surely reaches 1 of 2 goals" in panel()["headline"]


@pytest.mark.parametrize(("kept", "advice"), [("goal_step", "a node called spawn"), ("spawn", "Call a node goal")])
def test_the_headline_says_how_to_add_a_start_or_a_goal_that_is_missing(panel, kept, advice):
    assert advice in panel({kept: PLACES[kept]})["headline"]


def test_the_headline_says_when_the_list_has_only_some_of_the_findings(panel):
    ledges = [slab(f"Ledge{i}", (2000 * i, 0, 62.5), (400, 400, 125)) for i in range(1, 9)]
    objects = [slab("Floor", (9000, 0, -50), (19000, 1200, 100)), *ledges, {"name": "spawn"}]
    listed = panel(objects=objects)

    assert "8 findings, not all listed here" in listed["headline"]
    assert 0 < len(listed["rows"]) < 8


def test_a_name_stays_text_and_a_long_list_keeps_what_is_broken(panel, monkeypatch):
    monkeypatch.setattr(job, "MOST_ROWS", 1)

    assert tiers_in(texts(panel(PLACES | {"goal_island": (0, 0, 0), HOSTILE: (4200, 0, 0)}))) == {HOSTILE: "impossible"}


@pytest.mark.parametrize(
    ("mistake", "said"),
    [({"gymscene": 99}, "upgrade gymgen"), ({"objects": []}, "no solid"), ({"pack": "nowhere"}, "nowhere")],
    ids=["newer", "empty", "no pack"],
)
def test_a_refusal_takes_the_place_of_the_last_list(panel, mistake, said):
    Path("out").mkdir()
    Path("out/panel.json").write_text('{"generator": "gymgen", "rows": [{}]}', "utf-8")
    listed = panel(exit_code=2, **mistake)

    assert said in listed["headline"] and "fix: " in listed["headline"]
    assert (listed["rows"], listed["report"], listed["warnings"]) == ([], "", [])
