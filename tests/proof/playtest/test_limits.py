"""The search for limits, with the Rapier character as its player."""

import math
import random

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from support import profile

pytest.importorskip("rapier3d", reason="Rapier has no build for this platform")

from gymgen.proof.playtest.character import Character
from gymgen.proof.playtest.limits import LimitFinder, Way, hardest_passed
from gymgen.proof.playtest.obstacles import Obstacles
from gymgen.proof.playtest.physics import World
from gymgen.proof.playtest.tactic import Approach

BOX = {"shape": "box", "height": 1.8, "radius": 0.3, "skin": 0.01, "run_speed": 6, "integrator": "midpoint"}


def finder_for(**settings):
    """A box jumps 1.6 m high, and is 0.8 s in the air."""
    character = profile(**BOX, jump_velocity=8, gravity=20, **settings)

    def among(solids):
        return Character(World(np.concatenate([each[ConvexHull(each).simplices] for each in solids])), character)

    return LimitFinder(among, Obstacles(1.8, 0.3, run_up_m=3), rising_s=0.4, late_s=character.coyote_time)


@pytest.mark.parametrize("seed", range(20))
def test_a_limit_is_a_size_that_was_passed_wherever_the_guess_is(seed):
    rng = random.Random(seed)
    limit = rng.uniform(0.1, 30)
    found = hardest_passed(
        lambda size: size <= limit, guess=rng.uniform(0, 50), step=0.1, finest=0.01, within=(0.1, 40)
    )

    assert limit - 0.01 <= found <= limit


@pytest.mark.parametrize(("passes", "found"), [(True, 9), (False, None)])
def test_a_search_ends_at_the_ends_of_its_range(passes, found):
    assert hardest_passed(lambda _: passes, guess=3, step=1, finest=0.1, within=(1, 9)) == found


@pytest.mark.parametrize(
    ("settings", "rise", "air_s"),
    [
        ({}, 0, 0.8),
        ({}, -3, 0.4 + math.sqrt(2 * 4.6 / 20)),
        ({}, 1, 0.4 + math.sqrt(2 * 0.6 / 20)),
        ({"air_jumps": 1}, 0, 1.6),
    ],
)
def test_a_gap_is_the_flight_and_the_bodys_width(settings, rise, air_s):
    way = Way("run", air_jump="air_jumps" in settings)

    assert finder_for(**settings).gap_m(way, rise) == pytest.approx(6 * air_s + 0.6, abs=0.2)


@pytest.mark.parametrize("air_jumps", [0, 1])
def test_a_ledge_is_as_high_as_the_jumps(air_jumps):
    found = finder_for(air_jumps=air_jumps).ledge_m(Way("run", air_jump=bool(air_jumps)))

    assert found == pytest.approx(1.6 * (1 + air_jumps), abs=0.04)


def test_a_wall_is_climbed_only_if_it_is_well_above_the_ledge_that_was_found():
    finder = finder_for()

    assert not finder.climbs_walls(Way("run"), 1.6)
    assert finder.climbs_walls(Way("run"), 1.2)


def test_what_is_walked_is_found_from_the_body():
    finder = finder_for(step_height=0.4, crouch_height=1.1)

    assert finder.step_m(Approach()) == pytest.approx(0.4, abs=0.03)
    assert finder.door_m(Approach()) == pytest.approx(0.6, abs=0.03)
    assert finder.ceiling_m(Approach()) == pytest.approx(1.8, abs=0.03)
    assert finder.ceiling_m(Approach(crouch=True)) == pytest.approx(1.1, abs=0.03)
