"""However a recorder's rows fall on the game's ticks, the same character is measured."""

import numpy as np
import pytest
from measuring import WITH_AND_WITHOUT, assert_true_to, measured
from recordings import PLAIN, seen_by_frames, wander


@WITH_AND_WITHOUT
@pytest.mark.parametrize("frames", ["dropped", "jittered", "interpolated", "stuttering", "in millimetres"])
@pytest.mark.sweep
def test_uneven_frames_change_nothing(frames, columns):
    settings = PLAIN | {"integrator": "midpoint"} if frames == "jittered" else PLAIN
    rows = wander(settings, jitter=0.3 if frames == "jittered" else 0)
    if frames == "dropped":
        rows = rows[np.random.default_rng(0).random(len(rows)) < 0.7]
    elif frames in ("interpolated", "stuttering"):
        rows = seen_by_frames(rows, 144, is_interpolated=frames == "interpolated")

    found = measured(rows[:, :columns], digits=3 if frames == "in millimetres" else 5)

    assert_true_to(settings, found)
    assert found.get("tick_rate") == (None if frames in ("jittered", "interpolated") else 60)
