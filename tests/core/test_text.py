"""Every kind of text file that gymgen reads, saved in many scripts and code pages."""

import random
import re
import tomllib
from pathlib import Path

import pytest
from game_projects import LEGS, assert_sure, asset, behaviour, godot_scene, imported, prefab, unreal_class
from plans import level_of, link, plan_file, room
from recordings import PLAIN, csv_text, wander
from support import manifest_in, refused, run

import gymgen
from gymgen.core.text import decoded
from gymgen.files.meshes.level import read_level
from gymgen.files.recording import read_recording


def letters(first, last):
    return "".join(map(chr, range(first, last + 1)))


ALPHABETS = {
    "cp1252": letters(0xC0, 0xFF) + "°€…",
    "cp850": "äöüßéèçñ",
    "mac-roman": "äöüßéèçñÅ",
    "cp1250": "ąćęłńśźżřůčšžťŤő",
    "cp1251": letters(0x410, 0x44F),
    "cp866": letters(0x410, 0x44F),
    "cp1253": letters(0x3B1, 0x3C9),
    "cp1255": letters(0x5D0, 0x5EA),
    "cp1256": letters(0x627, 0x63A),
    "cp874": letters(0xE01, 0xE2E),
    "cp932": letters(0x30A1, 0x30F3) + "表能予十勇者高",
    "gb18030": letters(0x4E00, 0x9FA5),
    "cp950": "功許蓋大廳跳躍高度",
    "cp949": letters(0xAC00, 0xD7A3),
}
# The second byte of each is a backslash.
AWKWARD_ENDINGS = {"cp932": "表", "gb18030": "乗", "cp950": "功"}
each_code_page = pytest.mark.parametrize("code_page", ALPHABETS)


def words(code_page, count):
    rng = random.Random(code_page)
    return ["".join(rng.choices(ALPHABETS[code_page], k=rng.randint(1, 8))) for _ in range(count)]


def comment(path, mark, code_page, *, before=r"^ *(?=\S)"):
    """Saves the file again in `code_page`, with a comment above each line that `before` matches."""
    remark = words(code_page, 1)[0] + AWKWARD_ENDINGS.get(code_page, "")
    text = re.sub(before, rf"\g<0>{mark} {remark}\n\g<0>", Path(path).read_text("utf-8"), flags=re.MULTILINE)
    Path(path).write_bytes(text.replace("\n", "\r\n").encode(code_page))


@each_code_page
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.sweep
def test_a_short_name_in_any_script_reads_back_from_unicode(code_page, encoding):
    texts = [f'extends = "hero"\nname = "{name}"\n' for name in words(code_page, 100)]

    assert [text for text in texts if decoded(text.encode(encoding)) != text] == []


@pytest.mark.parametrize(
    "text",
    ["", 'name = "ÉÈÀ"', '# -*- coding: cp1252 -*-\nname = "é"', "ID3 é", "é\\\nb", "a\x01", "x" * 300_000 + "é"],
    ids=["empty", "capitals", "false declaration", "signature", "continued line", "control", "late letter"],
)
def test_nothing_in_valid_utf_8_makes_it_read_as_anything_else(text):
    assert decoded(text.encode()) == text


@each_code_page
def test_no_comment_in_a_code_page_stops_toml(code_page):
    for remark in words(code_page, 100):
        text = f'# {remark}\nextends = "hero"  # {remark}\nrun_speed = 4.5  # {remark}'

        assert tomllib.loads(decoded(text.encode(code_page))) == {"extends": "hero", "run_speed": 4.5}, remark


@pytest.mark.parametrize(
    ("name", "code_page"), [("Müller", "cp1252"), ("ジャンプ", "cp932"), ("герой", "cp1251"), ("주인공", "cp949")]
)
def test_a_name_in_a_common_code_page_is_read(name, code_page):
    Path("p.toml").write_bytes(f'extends = "hero"\nname = "{name}"\n'.encode(code_page))

    assert gymgen.load_profile("p.toml").name == name


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"\xff\xfea\0=", bytes(range(256))])
def test_what_is_not_text_or_is_cut_inside_a_letter_is_refused_by_name(data):
    Path("p.toml").write_bytes(data)

    assert "p.toml" in refused("metrics", "--profile", "p.toml")


@pytest.mark.parametrize("code_page", ["cp1250", "cp932", "cp950"])
@pytest.mark.sweep
def test_comments_change_nothing_in_a_project_file_its_profile_or_its_plan(code_page):
    Path("p.toml").write_text('extends = "hero"\nrun_speed = 4.5\n', "utf-8")
    Path("gymgen.toml").write_text('[[build]]\nprofile = "p.toml"\nlevels = ["plan.toml"]\nout = "mine"\n', "utf-8")
    plan = plan_file({"hall": room(0, 0), "yard": room(2, 0)}, [link("hall", "yard", "door")])
    rooms = level_of(plan)["rooms"]
    for path in ("p.toml", "gymgen.toml", plan):
        comment(path, "#", code_page)
    run("build", "--no-audit")

    assert manifest_in("mine")["profile"]["run_speed"] == 4.5
    assert manifest_in("mine")["levels"][0]["rooms"] == rooms


@each_code_page
def test_comments_change_nothing_in_an_obj(code_page):
    Path("level.obj").write_text("v 0 0 0\nv 0 0 1.5\nv 2 0 0\nf 1 2 3\n", "utf-8")
    comment("level.obj", "#", code_page)

    assert read_level(Path("level.obj")).triangles.tolist() == [[[0, 0, 0], [0, 0, 1.5], [2, 0, 0]]]


@each_code_page
def test_comments_change_nothing_in_a_recording(code_page):
    path = Path("play.csv")
    path.write_text(csv_text(wander(PLAIN, seconds=2)), "utf-8")
    clean = read_recording(path)
    comment(path, "#", code_page)

    assert read_recording(path).feet.tolist() == clean.feet.tolist()


@each_code_page
def test_comments_change_nothing_in_a_unity_character(code_page):
    script = asset("Legs.cs", LEGS)
    path = prefab(behaviour(speed=5.5))
    comment(script, "//", code_page)
    comment(path, "#", code_page, before="^(?=  )")

    assert_sure(imported(path), run_speed=5.5, jump_height=1, radius=0.4)


@each_code_page
def test_comments_change_nothing_in_an_unreal_character(code_page):
    path = unreal_class("AHero", "\nGetCharacterMovement()->MaxWalkSpeed = Pace;", members="float Pace = 450;")
    comment(path, "//", code_page)
    comment(path.with_suffix(".h"), "//", code_page)

    assert_sure(imported("."), run_speed=4.5)


@each_code_page
def test_comments_change_nothing_in_a_godot_character(code_page):
    pytest.importorskip("tree_sitter_gdscript", reason="GDScript's parser has no build for this platform")
    path = godot_scene(saved="speed = 5.5")
    (script,) = Path().rglob("*.gd")
    comment(script, "#", code_page)
    comment(path, ";", code_page, before=r"(?<=\n)(?=.)")

    assert_sure(imported(path), run_speed=5.5, jump_velocity=6, radius=0.4)
