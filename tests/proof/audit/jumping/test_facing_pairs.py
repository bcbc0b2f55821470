"""The search by clusters finds the same pairs as a comparison of every edge with every other."""

import itertools
import math

import numpy as np
import pytest

from gymgen.proof.audit.jumping.facing_pairs import facing_pairs
from gymgen.proof.audit.jumping.floor_edges import FloorEdges
from gymgen.proof.envelope import Envelope

# It jumps 3 m across to its highest ledge of 1 m, and a metre more for each metre lower, down to 9 m below.
ENVELOPE = Envelope(rises_m=np.array([0.99, -9.01]), gaps_m=np.array([3.0, 13.0]))


def range_m(rise_m):
    return -math.inf if rise_m > 1 else min(13, 4 - rise_m)


def scattered_edges(seed, count, width_m):
    rng = np.random.default_rng(seed)
    angles = rng.uniform(0, math.tau, count)
    lowest_y = rng.uniform(-10, 10, count)
    return FloorEdges(
        span=np.arange(count),
        patch=np.arange(count),
        lip=rng.uniform(-width_m / 2, width_m / 2, (count, 2)),
        outward=np.column_stack([np.cos(angles), np.sin(angles)]),
        outline=np.full(count, None),
        extent_m=rng.uniform(0, 1, count),
        lowest_y=lowest_y,
        highest_y=lowest_y + rng.uniform(0, 0.5, count),
    )


def pairs_one_by_one(edges, cosine):
    for source, target in itertools.permutations(range(len(edges)), 2):
        apart_m = math.dist(edges.lip[source], edges.lip[target])
        heading = (edges.lip[target] - edges.lip[source]) / apart_m
        is_facing = heading @ edges.outward[source] >= cosine and -heading @ edges.outward[target] >= cosine
        gap_m = apart_m - edges.extent_m[source] - edges.extent_m[target]
        if is_facing and gap_m <= range_m(edges.lowest_y[target] - edges.highest_y[source]):
            yield source, target


@pytest.mark.parametrize(("width_m", "cosine"), [(8, 0.2), (70, -0.35)], ids=["crowded", "spread out"])
def test_each_pair_in_range_is_found_once_and_no_other(width_m, cosine):
    edges = scattered_edges(width_m, 200, width_m)

    found = facing_pairs(edges, ENVELOPE, cosine=cosine, height_m=1.8)

    pairs = sorted(pair for each in found for pair in zip(each.source.tolist(), each.target.tolist(), strict=True))
    assert len(pairs) > 500
    assert pairs == list(pairs_one_by_one(edges, cosine))


def test_a_level_with_no_edges_has_no_pairs():
    assert not list(facing_pairs(scattered_edges(0, 0, 10), ENVELOPE, cosine=0, height_m=1.8))
