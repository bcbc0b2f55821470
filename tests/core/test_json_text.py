import json

import pytest

from gymgen.core.json_text import compact_json


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (1e-4, "0.0001"),
        (-9.75e-5, "-0.0000975"),
        (1e-5, "0.00001"),
        (9e-6, "9e-6"),
        (1.5e-9, "1.5e-9"),
        (1e-10, "1e-10"),
    ],
)
def test_a_small_number_keeps_its_value_and_its_released_spelling(number, text):
    assert compact_json([number]) == f"[{text}]"
    assert float(text) == number


def test_text_that_looks_like_a_small_number_is_left_alone():
    value = {'room "1e-05\\': [3e-6, "2e-07"]}

    assert json.loads(compact_json(value)) == value
