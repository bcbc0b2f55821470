import random
from decimal import Decimal
from fractions import Fraction

import pytest

from gymgen.core.errors import BadValue
from gymgen.core.grid import Grid, is_base_2
from gymgen.core.text import slug
from gymgen.core.units import Units


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("180 cm", "length", 1.8),
        ("1,8", "length", 1.8),
        ("0,250 m", "length", 0.25),
        ("1/4m", "length", 0.25),
        ("6 Feet", "length", 1.8288),
        ("16ut", "length", 0.3048),
        ("70 ut-across", "length", 1),
        ("300 smash64", "length", 1),
        ("500 cm/s", "speed", 5),
        ("2.2 smash/frame", "speed", 13.2),
        ("0.23 smash/frame^2", "acceleration", 82.8),
        ("\N{MINUS SIGN}9.8\N{NO-BREAK SPACE}m/s\N{SUPERSCRIPT TWO}", "acceleration", -9.8),
        ("6 frames", "time", 0.1),
        ("16384uru", "angle", 90),
        ("45\N{DEGREE SIGN}", "angle", 45),
        ("50%", "ratio", 0.5),
    ],
)
def test_a_quantity_is_read_as_people_write_it(text, kind, expected):
    assert float(Units().parse(text, kind)) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text", ["1,200", "nan", "inf", True, "", "1.2.3", "1e999", "3 s", "3 parsec", [1], "1 2", "1/0"]
)
def test_an_ambiguous_or_wrong_length_is_refused(text):
    with pytest.raises(BadValue):
        Units().parse(text, "length")


@pytest.mark.parametrize(("unit", "metres"), [("m", 0.01), ("cm", 0.01), ("ut", 0.01905), ("hu", 0.01905)])
def test_uu_is_the_classic_unit_only_in_a_classic_profile(unit, metres):
    assert float(Units(unit).parse("1uu", "length")) == metres


def test_rounding_agrees_with_exact_decimal_arithmetic():
    rng = random.Random(1)
    for _ in range(2000):
        size = Decimal(rng.choice(["0.05", "0.1", "0.16", "0.25", "0.3048"]))
        length = size * rng.randrange(1, 400) + Decimal(rng.choice(["0", "0", "0.0001", "-0.0001"]))
        grid, (whole, rest) = Grid(Fraction(size), 2), divmod(length, size)

        assert grid.at_most(float(length)) == 2 * whole
        assert grid.at_least(float(length)) == 2 * (whole + bool(rest))
        assert grid.beyond(float(length)) == 2 * (whole + 1)
        assert grid.below(float(length)) == 2 * (whole - (not rest))


@pytest.mark.parametrize(
    ("size", "expected"), [("0.25", True), ("0.16", True), ("0.3048", True), ("0.1", False), ("0.3", False)]
)
def test_a_grid_is_base_2_if_it_is_so_in_a_usual_unit(size, expected):
    assert is_base_2(Fraction(size)) is expected


@pytest.mark.parametrize(
    ("name", "safe"), [("../../etc", "etc"), ("CON", "con_"), ("a:b*c. ", "a_b_c"), ("..", "profile")]
)
def test_a_name_is_made_safe_for_a_path(name, safe):
    assert slug(name) == safe
