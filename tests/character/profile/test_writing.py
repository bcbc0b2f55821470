"""Users' text comes back from each writer of profiles as it went in. The reader is Python's own tomllib."""

import random
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from recordings import PLAIN, one_after_another, saved, scripted
from support import profile, run

import gymgen
from gymgen.character.importers import linked
from gymgen.character.importers.reading import ImportedCharacter
from gymgen.character.importers.values import Clue, FoundValue
from gymgen.character.profile.schema import Move, OwnUnit
from gymgen.character.profile.template import template
from gymgen.character.profile.writing import ProfileWriter, toml_number
from gymgen.files.recording import read_recording
from gymgen.measure.measurement import measure
from gymgen.measure.reporting.profile_text import profile_text

AWKWARD = [
    *("🙂", "👩‍🚀", "é", "跳", '"', "'", '"""', "\\", "\\u0041", "\n", "\r\n", "\r", "\N{LINE SEPARATOR}", "\x85"),
    *("\0", "\t", "\b", "\x1b", "\x7f", "#", " ", ".", "=", "]", "name", "\nstray = 1\n"),
]


def awkward_names(count=40):
    """Returns each awkward piece alone, and then seeded mixtures of them."""
    rng = random.Random(0)
    return AWKWARD + ["".join(rng.choices(AWKWARD, k=rng.randint(2, 8))) for _ in range(count)]


def test_text_stays_text_in_keys_values_headers_and_comments():
    for name in awkward_names(300):
        writer = ProfileWriter()
        writer.heading(name)
        writer.table(name, commented_out=True)
        writer.setting(name, name, remark=name, commented_out=True)
        writer.blank_setting(name, remark=name)
        writer.table("outer", name)
        writer.setting(name, [name], remark=name)

        assert tomllib.loads(writer.text()) == {"outer": {name: {name: [name]}}}


def test_remarks_line_up_and_numbers_keep_their_digits():
    writer = ProfileWriter()
    writer.setting("height", toml_number("2"), remark="tall")
    writer.setting("air_step", True, remark="rare", commented_out=True)

    assert writer.text().splitlines() == [
        "height = 2                          # tall",
        "# air_step = true                   # rare",
    ]


def test_names_come_back_from_a_template():
    for name in awkward_names():
        named = {
            "unit": name,
            "units": (OwnUnit.model_construct(name=name, size=0.5),),
            "moves": (Move.model_construct(name=name),),
            "unmodelled": (name,),
        }
        original = profile("bare")
        renamed = type(original).model_construct(**(dict(original) | named))

        written = tomllib.loads(template(renamed, header=name, jump_keys=()))

        assert (written["unit"], written["units"]) == (name, {name: "0.5 m"})
        assert (written["moves"], written["unmodelled"]) == ([{"name": name}], [name])
        assert "stray" not in written


def test_names_come_back_from_an_import():
    for name in awkward_names():
        file = Path(name.replace("\0", "") or "player")
        values = {"shape": FoundValue(0, file, 1, remark=name, word=name)}
        imported = ImportedCharacter(name, file, values, (), ("height",), (name,), {name: Clue(file, 1, name)})

        assert tomllib.loads(linked.profile_text(imported)) == {"shape": name, "unmodelled": [name]}


def test_names_come_back_from_a_measurement():
    rows = scripted(PLAIN, lambda *_: 0, (0, 0, 0), lambda *_: ((5.2, 0), {}), seconds=2)
    recording = read_recording(saved(one_after_another([rows])))
    expected = tomllib.loads(profile_text(measure([recording]), parent=None))
    for name in awkward_names():
        measurement = measure([recording._replace(path=Path(f"take{name}.csv"))])

        assert tomllib.loads(profile_text(measurement, parent=name)) == expected | {"extends": name}


def test_a_profile_with_emoji_is_copied_by_init_and_loads_again():
    Path("old.toml").write_text('extends = "hero"\nunmodelled = ["🪝"]\n[[moves]]\nname = "🤸"\nspeed = 9\n', "utf-8")

    assert run("init", "new", "--from", "old.toml").exit_code == 0
    copy = gymgen.load_profile("new")
    assert (copy.unmodelled, copy.moves[0].name) == (("🪝",), "🤸")


@pytest.mark.slow
def test_a_build_does_not_load_tomlkit():
    script = """
import sys
import gymgen
import gymgen.character.importers.linked
gymgen.write(gymgen.build(gymgen.load_profile("hero")), "out")
assert "tomlkit" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
