"""Which drops with no sure way back are worth a finding. The hero may or may not climb 1.5 m."""

import pytest
from levels import box, findings_of, floor, reported, slab, walls_round

YARD = {"Yard": slab((-6, 0)), "spawn": (-3, 0, 0)}


@pytest.mark.parametrize(("side_m", "is_walled", "count"), [(1, False, 0), (1, True, 1), (3, False, 1)])
def test_a_small_floor_counts_only_if_it_is_a_pit(side_m, is_walled, count):
    xs = (0, side_m)
    zs = (-side_m / 2, side_m / 2)
    walls = {"Walls": walls_round(xs, (-1.5, 0), zs)} if is_walled else {}

    assert len(findings_of(reported(YARD | {"Below": floor(xs, -1.5, zs)} | walls), "one_way")) == count


def test_a_small_pit_counts_though_it_has_a_rock_to_step_off():
    xs = (0, 1.4)
    zs = (-0.7, 0.7)
    pit = {"Below": floor(xs, -1.5, zs), "Walls": walls_round(xs, (-1.5, 0), zs)}

    assert len(findings_of(reported(YARD | pit | {"Rock": box((1.1, 1.4), (-1.5, -1.15), zs)}), "one_way")) == 1
