"""Recordings as people really save them."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from recordings import PLAIN, csv_text, saved, wander
from support import refused, run, run_json

from gymgen.files import recording
from gymgen.files.recording import read_recording


@cache
def play():
    return wander(PLAIN, seconds=30)


def read(text, encoding="utf-8"):
    Path("play.csv").write_bytes(text.encode(encoding))
    found = read_recording(Path("play.csv"))
    return np.c_[found.t, found.feet, found.grounded].tolist(), found.body


def european(text):
    return "\n".join(
        line.replace(",", ";").replace(".", ",") + ";;;;" * line.startswith("#") for line in text.split("\n")
    )


SAVES = {
    "semicolons and decimal commas": european,
    "quoted decimal commas": lambda text: re.sub(r"(-?\d+)\.(\d+)(?=,)", r'"\1,\2"', text),
    "a title and blank rows": lambda text: "My best run,,,,\n,,,,\n" + text + ",,,,\n,,,,\n",
    "Excel's separator line": lambda text: "sep=;\n" + european(text),
    "capitals and words": lambda text: text.upper().replace(",1\n", ",TRUE\n").replace(",0\n", ",FALSE\n"),
    "tabs and Windows line ends": lambda text: text.replace(",", "\t").replace("\n", "\r\n"),
    "every cell quoted": lambda text: re.sub(r"[^,\n]+", r'"\g<0>"', text),
    "spaces, and units in the header": lambda text: text.replace("t,x", "Time (s),x").replace(",", ", "),
    "no last line end": str.rstrip,
    "a comment among the rows": lambda text: text + "# the end\n",
}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("save", SAVES)
def test_a_spreadsheets_copy_reads_like_the_clean_one(save, encoding):
    text = csv_text(play()[:200])

    assert read(SAVES[save](text), encoding) == read(text)


@pytest.mark.parametrize("lost", range(2, 30, 3))
@pytest.mark.parametrize("padding", ["", "\0" * 500])
def test_a_crash_loses_only_the_last_line(lost, padding):
    text = csv_text(play()[:50])

    assert read(text[:-lost] + padding)[0] == read(text)[0][:-1]


def in_unreals_frame(rows):
    return rows[:, [0, 1, 3, 2, 4]] * (1, 100, 100, 100, 1)


def test_another_unit_and_up_axis_give_the_same_values():
    preamble = ("# height = 180", "# radius = 30", "# unit = cm", "# up = z")

    def values(path):
        return {each["key"]: each["value"] for each in run_json("measure", path)["values"]}

    assert values(saved(in_unreals_frame(play()), digits=3, preamble=preamble)) == pytest.approx(values(saved(play())))


@pytest.mark.parametrize(
    ("change", "preamble", "words"),
    [
        (in_unreals_frame, ("# up = z",), "# unit = cm"),
        (in_unreals_frame, ("# unit = cm",), "# up = z"),
        (lambda rows: rows, ("# up = z",), "# up = y"),
        (lambda rows: rows, ("# unit = cm",), "if it is in metres"),
        (lambda rows: rows * (1, 1, -1, 1, 1), (), "points down"),
        (lambda rows: rows * (1000, 1, 1, 1, 1), (), "not milliseconds"),
        (lambda rows: rows[::-1], (), "t does not go up"),
        (lambda rows: rows[:2], (), "fewer than three rows"),
        (lambda rows: rows, ("# unit = furlong",), "line 1: there is no length unit"),
        (lambda rows: rows, ("# height = tall",), "line 1: 'tall' is not a number"),
        (lambda rows: rows, ("# height = 180", "# radius = 30"), "height"),
    ],
)
def test_a_mistake_is_named(change, preamble, words):
    assert words in refused("measure", saved(change(play()), preamble=preamble))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no line names"),
        ("t,x,y,z", "three rows"),
        ("t,x,y,z\n0,0,0,0\n1,0,#REF!,0\n2,0,0,0\n", "line 3"),
        ("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ],
)
def test_a_file_that_is_no_recording_is_refused(text, words):
    Path("play.csv").write_text(text, "utf-8")

    assert words in refused("measure", "play.csv")


def spoiled(rows, count, cell="nan"):
    """Saves the rows, with this cell as the x of `count` of them. The first is on line 11."""
    lines = csv_text(rows).split("\n")
    for index in range(10, 10 + 7 * count, 7):
        t, _, rest = lines[index].split(",", 2)
        lines[index] = f"{t},{cell},{rest}"
    Path("play.csv").write_text("\n".join(lines), "utf-8")
    return Path("play.csv")


@pytest.mark.parametrize("cell", ["nan", "-nan(ind)", "Infinity", "", "#NUM!", "1e30"])
def test_a_row_with_no_number_costs_that_row_with_a_warning(cell):
    path = spoiled(play(), 1, cell)

    result = run("measure", path)

    assert read_recording(path).feet == pytest.approx(np.delete(play(), 7, axis=0)[:, 1:4], abs=1e-5)
    assert result.exit_code == 0 and "gravity = 22 " in result.stdout
    assert "warning: Line 11 of play.csv was skipped" in result.stderr


def test_one_row_in_twenty_may_be_skipped_and_no_more():
    assert len(read_recording(spoiled(play()[:200], 10)).t) == 190
    assert re.search("line 11: .*the 11 lines like it", refused("measure", spoiled(play()[:200], 11)), re.S)


@pytest.mark.parametrize("name", ["body_height", "Body Height (cm)", "bodyHeight"])
def test_the_bodys_height_is_read_in_the_files_unit(name):
    Path("play.csv").write_text(f"# unit = cm\n{name},t,x,y,z\n180,0,0,0,0\n180,1,0,0,0\n90,2,0,0,0\n", "utf-8")

    found = read_recording(Path("play.csv"))

    assert (found.body_height_m.tolist(), found.grounded) == ([1.8, 1.8, 0.9], None)


@pytest.mark.parametrize("extra", [0, 1])
def test_a_file_may_be_as_large_as_the_limit_and_no_larger(extra, monkeypatch):
    path = saved(play())
    monkeypatch.setattr(recording, "LARGEST_FILE_BYTES", path.stat().st_size - extra)

    assert "limit" in refused("measure", path) if extra else run_json("measure", path)["values"]
