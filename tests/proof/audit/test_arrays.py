from dataclasses import dataclass

import numpy as np
import pytest

from gymgen.proof.audit.arrays import CHUNK_ROWS, Records, distinct, rows_where


@dataclass(frozen=True, eq=False)
class Points(Records):
    number: np.ndarray
    xz: np.ndarray


def points(first, last):
    numbers = np.arange(first, last)
    return Points(numbers, np.column_stack([numbers / 2, -numbers]))


@pytest.mark.parametrize("likely_rows", [0, 38, 39, 500])
def test_no_row_is_lost_or_added_however_wrong_the_guess_at_their_number(likely_rows):
    table = points(0, 1).followed_by([points(1, 4), points(4, 4), points(4, 40)], likely_rows=likely_rows)

    assert table.number.tolist() == list(range(40))
    assert table.xz.tolist() == [[number / 2, -number] for number in range(40)]


@pytest.mark.parametrize("count", [0, CHUNK_ROWS, CHUNK_ROWS + 1])
def test_rows_are_found_in_every_chunk(count):
    numbers = np.arange(count)

    assert rows_where(count, lambda rows: numbers[rows] % 1000 == 0).tolist() == list(range(0, count, 1000))


@pytest.mark.parametrize("values", [[], [3, -1, 3, 0, -1], [0.5, 0.25, 0.5]])
def test_distinct_values_come_once_each_and_in_order(values):
    assert distinct(np.array(values)).tolist() == sorted(set(values))
