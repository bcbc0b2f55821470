"""The text of a `.map`, as editors and people save it."""

from pathlib import Path

import pytest
from scenes import brush, entity, map_file, shapes_in, volume_of
from support import refused

from gymgen.core.errors import GymgenError
from gymgen.files.meshes.level import read_level

BOX = ((0, 64), (0, 32), (0, 16))
TEXT = entity("worldspawn", brush(*BOX), message="Château d'été, à côté", wad="C:\\quake\\")
FORMS = {
    "valve": entity("worldspawn", brush(*BOX, placing="[ 1 0 0 -0.5 ] [ 0 -1 0 8 ] 0 1 1"), mapversion=220).encode(),
    "surface_flags": entity("worldspawn", brush(*BOX, "e1u1/ROCK", "0 0 0 1 1 0 0 0")).encode(),
    "quoted_texture": entity("worldspawn", brush(*BOX, '"rock"')).encode(),
    "escaped_quote": entity("worldspawn", brush(*BOX), message='a \\"} b\\" // c').encode(),
    "comments": TEXT.replace("1 1\n", "1 1 // (top) }\n").encode(),
    "one_line": entity("worldspawn", brush(*BOX)).replace("\n", " ").encode(),
    "tabs": TEXT.replace(" ", "\t").encode(),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "bom": TEXT.encode("utf-8-sig"),
    "utf16": TEXT.encode("utf-16"),
    "cp1252": TEXT.encode("cp1252"),
    "cp1251": entity("worldspawn", brush(*BOX), message="Замок на горе").encode("cp1251"),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_a_map_gives_the_same_brush(form):
    Path("level.map").write_bytes(FORMS[form])
    part = shapes_in("level.map")["rock brush"]

    assert part.bounds.tolist() == [[0, 0, 0], [64, 32, 16]]
    assert volume_of(part.triangles) == pytest.approx(64 * 32 * 16)


def test_a_texture_may_begin_with_a_brace():
    assert list(shapes_in(map_file(entity("worldspawn", brush(*BOX, "{fence"))))) == ["{fence brush"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (TEXT.replace("( 0 0 0 )", "( 0 nan 0 )", 1), "line 7: a point of this side is not three numbers"),
        (TEXT.replace("( 0 0 0 )", "( 0 0 )", 1), "line 7"),
        (TEXT + "}", "line 15"),
        (TEXT[:-2], "cut short"),
        (entity("worldspawn", "{\npatchDef2\n{\nrock\n( 3 3 0 0 0 )\n}\n}"), "no curved patches"),
        ("", "no solid"),
        ("\0\1\2 binary", "does not belong here"),
    ],
)
def test_a_damaged_map_is_refused_with_its_line(text, said):
    assert said in refused("audit", map_file(text), "--profile", "quake")


def test_a_map_that_is_cut_short_anywhere_is_refused():
    for length in range(1, len(TEXT) - 1, 7):
        with pytest.raises(GymgenError):
            read_level(map_file(TEXT[:length]))
