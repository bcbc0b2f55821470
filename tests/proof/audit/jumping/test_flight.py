"""Flights are followed a stretch at a time, and where the stretches end makes no difference."""

import pytest
from levels import box, reported, slab

from gymgen.proof.audit.jumping import flight

WIDE = (-30, 30)


@pytest.mark.parametrize("strides", [1, 7, 1000])
@pytest.mark.parametrize(
    ("heights", "tier"),
    [((-30, 0.5), "uncertain"), ((-30, 6), "impossible"), ((1.5, 30), "uncertain"), ((-3, 30), "impossible")],
    ids=["a low wall", "a high wall", "a high lintel", "a low lintel"],
)
def test_a_barrier_in_an_uncertain_gap_blocks_it_only_if_no_flight_gets_past(monkeypatch, strides, heights, tier):
    monkeypatch.setattr(flight, "STRIDES_A_STRETCH", 0)
    monkeypatch.setattr(flight, "FEWEST_STRIDES", strides)
    banks = {"Near": slab((-5, 0)), "spawn": (-4, 0, 0), "Far": slab((6.3, 9)), "goal": (8, 0, 0)}

    (goal,) = reported(banks | {"Barrier": box((5.2, 5.22), heights, WIDE)}).goals

    assert goal.tier == tier
