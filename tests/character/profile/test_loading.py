import itertools
import json
from pathlib import Path

import pytest
from support import SHIPPED, profile, refused, run

import gymgen

KEYS = {"height": 1.7, "radius": 0.32, "step_height": 0.3, "run_speed": 5, "jump_height": 1.1, "gravity": 20}
CLEAN = "".join(f"{key} = {value}\n" for key, value in KEYS.items())
JUMP = {"jump_height": 2, "time_to_apex": 0.5, "jump_velocity": 8, "gravity": 16}


def saved(content, name="mine.toml"):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        ("# h\xe9ro\n" + CLEAN).encode("cp1252"),
        b"\xef\xbb\xbf" + ("# caf\xe9\n" + CLEAN).encode("cp1252"),
        ("# \u30d7\u30ec\u30a4\u30e4\u30fc\u3002\n" + CLEAN).encode("cp932"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("step_height", "Step-Height").replace("run_speed", "runSpeed"),
        CLEAN.replace("1.7", "\u201c170 cm\u201d").replace(" = ", "\xa0=\xa0"),
        CLEAN.replace("20", "-20"),
        json.dumps(KEYS),
    ],
    ids=[
        "bom-crlf",
        "utf16",
        "utf16-unmarked",
        "ansi",
        "bom-ansi",
        "japanese",
        "cr",
        "key-styles",
        "word-processor",
        "downward",
        "json",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(content):
    clean = gymgen.load_profile(saved(CLEAN))

    assert gymgen.load_profile(saved(content)) == clean


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [("mine.json", json.dumps(KEYS), "allows no comment"), ("mine.toml", CLEAN, "height = 1.8")],
)
def test_a_syntax_error_gets_advice_for_the_files_own_format(name, content, advice):
    with pytest.raises(gymgen.GymgenError, match=advice):
        gymgen.load_profile(saved("// exported\n" + content, name))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CLEAN.replace("jump_height", "jump_hieght"), "did you mean 'jump_height'"),
        (CLEAN.replace("0.32", "32 cm"), "line 2"),
        (CLEAN.replace("1.7", "170"), 'unit = "cm"'),
        (CLEAN.replace("step_height = 0.3", "step_height = 30"), '"30 cm"'),
        ('unit = "cm"\n' + CLEAN, 'unit = "m"'),
        (CLEAN + "coyote_time = 120", '"120 ms"'),
        (CLEAN + "[rules]\ncoyote_time = 0.1", "above the first [table]"),
        (CLEAN + "module = 4", "under [kit]"),
        (CLEAN + "stepHeight = 0.2", "set twice"),
        ('{"height": 1, "height": 2}', "set twice"),
        (CLEAN + "jump_velocity = 12", "keep any two"),
        (CLEAN.replace("gravity = 20", ""), "alone does not make a jump"),
        (CLEAN + "sprint_speed = 1.5", "not a multiplier"),
        (CLEAN + 'extends = "mine.toml"', "loop"),
        (CLEAN + '[[moves]]\nname = "mantle"\nspeed = 9', "already in use"),
        (CLEAN + "[[moves]]\nspeed = 9", "'moves.name' is missing"),
        (CLEAN + "#" * 256 * 1024, "larger than the limit"),
        ("a = " + "[" * 5000, "nested"),
        ("a" + ".a" * 50_000 + " = 1", "nested"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) and "\n" not in value else "",
)
def test_a_mistake_is_explained_and_nothing_is_written(content, words):
    message = refused("build", "--profile", saved(content))

    assert words in message
    assert "mine.toml" in message
    assert not Path("output").exists()


def test_every_problem_in_a_file_is_reported_at_once():
    message = refused("metrics", "--profile", saved('hieght = 2\nradius = "big"\nrun_speed = true\n'))

    assert all(words in message for words in ("'hieght'", "'height' is missing", "'big'", "'true'"))


@pytest.mark.parametrize(
    ("key", "inside", "outside"), [("radius", 0.9, 0.901), ("max_slope", 89, 89.1), ("step_height", 1.79, 1.8)]
)
def test_a_limit_holds_on_both_sides(key, inside, outside):
    assert getattr(profile(**{key: inside}), key) == inside
    with pytest.raises(gymgen.GymgenError, match=key):
        profile(**{key: outside})


@pytest.mark.parametrize("keys", [keys for count in (2, 3, 4) for keys in itertools.combinations(JUMP, count)])
def test_any_two_jump_values_give_the_other_two(keys):
    loaded = profile(**{key: JUMP[key] for key in keys})

    assert {key: getattr(loaded, key) for key in JUMP} == pytest.approx(JUMP)


@pytest.mark.parametrize(
    ("source", "setting", "held"),
    [
        ("hero", {"jump_height": 1.5}, "time_to_apex"),
        ("hero", {"gravity": 30}, "jump_height"),
        ("godot", {"jump_height": 1.5}, "gravity"),
        ("godot", {"gravity": 30}, "jump_velocity"),
    ],
)
def test_one_changed_jump_value_holds_one_that_the_parent_states(source, setting, held):
    ((key, value),) = setting.items()

    assert getattr(profile(source, **setting), held) == pytest.approx(getattr(profile(source), held))
    assert f"With {held}" in run("metrics", "--profile", source, "--set", f"{key}={value}").stderr


def test_defaults_are_neutral_and_a_jump_can_be_taken_away():
    bare = profile()

    assert (bare.step_height, bare.coyote_time, bare.jump_height, bare.crouch_height) == (0, 0, None, None)
    assert profile("hero", jump_height=0).gravity is None


def test_each_file_keeps_its_own_unit_and_its_own_name():
    saved('name = "Base"\nextends = "hero"\nunit = "cm"\nheight = 150\n[kit]\nmodule = 400', "team/base.toml")
    child = gymgen.load_profile(saved("extends = 'base'\nradius = 25\n[kit]\nstorey = 300", "team/child.toml"))

    assert (child.name, child.height, child.radius, child.run_speed) == ("child", 1.5, 0.25, 5.5)
    assert (child.kit.module, child.kit.storey) == (4, 3)


def test_a_local_profile_wins_and_may_extend_the_shipped_one_of_its_name():
    saved('extends = "hero"\nheight = 2', "kits/hero.toml")

    assert (profile("hero").height, profile("hero").radius) == (2, 0.3)


def test_a_studio_unit_is_read_and_printed():
    path = saved('unit = "tile"\nheight = 4\nradius = 0.5\nrun_speed = "10 tile/s"\n[units]\ntile = "50 cm"')

    assert gymgen.load_profile(path).run_speed == 5
    assert "4 tile" in run("metrics", "--profile", path).stdout


def test_a_chain_may_be_sixteen_files_long_and_no_longer():
    saved(CLEAN, "p1.toml")
    for i in range(2, 18):
        saved(f'extends = "p{i - 1}"', f"p{i}.toml")

    assert gymgen.load_profile("p16.toml").height == 1.7
    assert "more than 16" in refused("metrics", "--profile", "p17.toml")


@pytest.mark.parametrize("source", SHIPPED)
def test_init_copies_a_profile_whole(source):
    run("init", "copy", "--from", source)

    def values(name):
        text = profile(name).model_dump_json(exclude={"name"})
        return json.loads(text, parse_float=lambda number: round(float(number), 6))

    assert values("copy") == values(source)
    assert "is there already" in refused("init", "copy")
