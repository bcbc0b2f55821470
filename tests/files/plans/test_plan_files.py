"""Reading a plan, and what a build does with its level."""

import itertools
import json
import re
from pathlib import Path

import jsonschema
import pytest
import trimesh
from plans import build, grid_of_rooms, level_of, link, plan_file, room
from support import contents, manifest_in, refused, run, run_json

from gymgen.files.meshes.level import read_level

TWO_ROOMS = {"a": room(0, 0), "b": room(2, 0, goal=True)}
ONE_ROOM = "[rooms.a]\nat = [0, 0]\nsize = [2, 2]\nspawn = true\n"


def refusal(text):
    """Returns the message with which a plan of this text is refused."""
    Path("plan.toml").write_text(text, "utf-8")
    return refused("build", "-p", "hero", "--level", "plan.toml", "--out", "out")


def test_all_of_a_plans_mistakes_come_at_once_and_nothing_is_written():
    rooms = TWO_ROOMS | {"c": room(1, 1), "d": room(9, 0, 2.2), "e": room(5, 0, hieght=2), "far": room(0, 9)}
    links = [link("a", "cellra", "door"), link("a", "b", "dor"), link("a", "far", "door"), link("a", "b", "stairs")]
    result = build(plan_file(rooms, links, [{"id": "cover_hlaf", "room": "a", "at": [1, 1]}]))

    assert result.exit_code == 2 and not Path("out").exists()
    for words in ("overlaps 'a'", "half modules", "'height'", "'cellra'", "'door'?", "7 modules apart", "one storey"):
        assert words in result.stderr
    assert "'cover_half'?" in result.stderr


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("height = 1.8", "not a plan"),
        ("[[rooms]]\nat = [0, 0]", "[rooms.NAME]"),
        (ONE_ROOM.replace("true", "false"), "no room is the start"),
        (ONE_ROOM + ONE_ROOM.replace("rooms.a", "rooms.b").replace("[0, 0]", "[2, 0]"), "each have a spawn"),
        (ONE_ROOM + ONE_ROOM.replace("rooms.a", "rooms.A"), "two rooms have this name"),
        (ONE_ROOM.replace("[2, 2]", '["8 m", 2]'), "has a unit"),
        (ONE_ROOM.replace("[2, 2]", "[2, 2, 2]"), "not two numbers"),
        (ONE_ROOM.replace("[2, 2]", "[nan, 0]"), "not a number"),
        (ONE_ROOM.replace("[0, 0]", "[251, 0]"), "from -250 to 250"),
        (ONE_ROOM.replace("[2, 2]", "[101, 100]"), "limit is 10,000"),
        (ONE_ROOM + '[[links]]\nfrom = "a"\nto = "a"\nby = "door"', "to itself"),
        (ONE_ROOM + '[[links]]\nfrom = "a"\nby = "door"\ntier = "challenging"', "has no 'tier'"),
        (ONE_ROOM + '[[pieces]]\nid = "cube"\nroom = "a"\nat = [3, 0]', "outside 'a'"),
        (ONE_ROOM + '[[pieces]]\nid = "cube"\nroom = "a"\nat = [1, 0]\nturn = 450', "out of range"),
        (ONE_ROOM + '[[pieces]]\nid = "platform"\nroom = "a"\nat = [1, 0]', "hangs below"),
        (ONE_ROOM + '[[pieces]]\nid = "wall_storey"\nroom = "a"\nat = [0, 1]', "through the roof"),
        (ONE_ROOM + "[link]", "did you mean 'links'"),
    ],
)
def test_a_mistake_is_named(text, words):
    assert words in refusal(text)


def test_the_limit_on_rooms_is_the_one_that_is_stated():
    rooms, links = grid_of_rooms(25, 20)

    assert "limit is 500" in build(plan_file(rooms | {"more": room(-9, 0)})).stderr
    assert len(level_of(plan_file(rooms, links))["rooms"]) == 500


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_plan_reads_alike_however_it_is_saved_or_spelt(encoding):
    clean = level_of(plan_file({"great_hall": room(0, 0), "cafe": room(2, 0)}, [link("great_hall", "cafe", "door")]))
    text = Path("plan.toml").read_text("utf-8").replace("rooms.great_hall", 'Rooms."Great Hall"')
    text = text.replace("rooms.cafe", 'Rooms."Caf\u00e9"').replace('"door"', '"Door"').replace("size", "Size")
    Path("plan.toml").write_bytes(text.replace("\n", "\r\n").encode(encoding))

    level = level_of("plan.toml")

    assert [each.pop("name") for each in level["rooms"]] == ["Great Hall", "Caf\u00e9"]
    assert [each.pop("name") for each in clean["rooms"]] == ["great_hall", "cafe"]
    assert level == clean


def in_a_row(names, *, spelt=str):
    """Writes a plan with a row of rooms, joined by doors whose `from` and `to` have each name as `spelt` gives it."""
    rooms = {json.dumps(name): room(2 * i, 0, goal=True) for i, name in enumerate(names)}
    return plan_file(rooms, [link(spelt(one), spelt(other), "door") for one, other in itertools.pairwise(names)])


def test_rooms_may_be_named_in_any_script_and_their_ids_stay_plain():
    names = ["大厅", "大庭", "Кухня", "Зал 1", "Сад 1", "قاعة", "<b>", "★"]
    result = build(in_a_row(names, spelt=str.upper))
    rooms = manifest_in("out")["levels"][0]["rooms"]
    ids = [each["id"] for each in rooms]
    sheet = Path("out/sheet.html").read_text("utf-8")

    assert result.exit_code == 0 and "Кухня comfortable" in result.stdout
    assert [each["name"] for each in rooms] == names
    assert len(set(ids)) == len(names) and all(re.fullmatch("[a-z][a-z0-9_]*", id) for id in ids)
    assert ids[2:4] == ["kukhnya", "n1"], "a name with a digit keeps the id that it has always had"
    assert "大厅" in sheet and "&lt;b&gt;" in sheet and "<b> to" not in sheet


def test_a_misspelt_name_in_another_script_is_not_taken_for_the_room_with_its_digit():
    plan = plan_file({'"Зал 1"': room(0, 0), '"Кухня 2"': room(2, 0)}, [link("Зал 1", "Кухна 2", "door")])

    assert "no room called 'Кухна 2'\n  fix: did you mean 'Кухня 2'?" in build(plan).stderr


def test_a_room_whose_id_is_taken_by_a_new_one_is_named():
    build(in_a_row(["Зал 1"]), "--no-audit")

    assert "the id of Зал 1 was n1" in build(in_a_row(["Сад 1", "Зал 1"]), "--no-audit").stderr


@pytest.mark.parametrize("letter", ["a", "я"])
def test_the_limit_on_a_name_is_the_one_that_is_stated(letter):
    assert build(in_a_row([letter * 32]), "--no-audit").exit_code == 0
    assert "from 1 to 32" in build(in_a_row([letter * 33])).stderr


def test_a_level_is_in_every_format_with_its_markers_and_goes_when_its_plan_does():
    plan = plan_file(
        {"start": room(0, 0), "goal": room(2, 0, goal=True)}, [link("start", "goal", "door")], name="My Keep.toml"
    )
    build(plan, "--format=obj", "--format=gltf", "--format=map")
    files = contents("out")

    jsonschema.validate(manifest_in("out"), json.loads(files["manifest.schema.json"]))
    for name in ("my_keep.glb", "my_keep_collision.glb", "my_keep.gltf"):
        markers = read_level(Path("out/levels", name)).markers
        assert [each.name for each in (markers.spawns[0], *markers.goals)] == ["spawn", "goal_goal"]
    assert trimesh.load("out/levels/my_keep.obj").bounds.tolist() == [[0, -0.25, 0], [16, 3, 8]]
    assert b'"targetname" "goal_goal"' in files["levels/my_keep.map"] and b"Storey 0" in files["sheet.html"]
    assert "my_keep/door_start_goal_1" in [each["id"] for each in run_json("verify", "out")["trials"]]

    assert "no longer has the level my_keep" in run("build", "-p", "hero", "--out", "out").stderr
    assert not Path("out/levels").exists()


def test_two_plans_cannot_share_their_files():
    Path("other").mkdir()

    assert "same files" in build(plan_file(TWO_ROOMS), "--level", plan_file(TWO_ROOMS, name="other/plan.toml")).stderr


@pytest.mark.slow
def test_a_body_that_moves_the_rooms_is_told_the_lines_that_hold_them():
    before = level_of(plan_file(TWO_ROOMS, [link("a", "b", "door")]))
    smaller = ("--set=height=1.3", "--set=radius=0.2")
    lines = build("plan.toml", *smaller).stderr.partition("[kit]")[2].split("\n")
    held = level_of("plan.toml", *smaller, *(f"--set=kit.{line.strip()}" for line in lines if "=" in line))

    assert manifest_in("out")["levels"][0]["rooms"] == held["rooms"] == before["rooms"]
    assert "[kit]" not in build("plan.toml", "--set=jump_height=1", "--keep-kit").stderr


def test_diff_lists_the_links_that_changed():
    build("course", "--no-audit", out="old")
    build("course", "--no-audit", "--set=air_jumps=1", out="new")
    report = run_json("diff", "old", "new")

    assert report["levels"] == [{"id": "course", "change": "changed"}]
    assert [(each["id"], each["new"]["needs"]) for each in report["links"]] == [("jumps_peak_prize", "air_jump")]
    assert run("diff", "new", "new").exit_code == 0


@pytest.mark.slow
def test_init_starts_from_a_shipped_plan_and_a_bare_build_makes_it():
    run("init", "mine", "--level", "course", "--project")
    result = run("build", "--no-audit")

    assert Path("levels/course.toml").exists() and Path("output/mine/levels/course.glb").exists()
    assert result.exit_code == 0 and run("build", "--check").exit_code == 0
    assert "did you mean 'castle'" in refused("init", "other", "--level", "castel")
    assert not Path("kits/other.toml").exists()
