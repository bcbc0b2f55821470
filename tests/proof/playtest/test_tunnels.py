"""A box fits a tunnel that is only a little higher than it is, in the bounds, in the audit and in Rapier."""

import numpy as np
import pytest
from levels import audited, box, floor
from support import SEEDS, profile

pytest.importorskip("rapier3d", reason="Rapier has no build for this platform")

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Verdict
from gymgen.proof.playtest.physics import World
from gymgen.proof.playtest.search import finished, trying
from gymgen.proof.playtest.verify import course_for

START = (-2, 0, 0)
GOAL = (5, 0, 0)


def tunnel(height_m):
    return [floor((-4, 7)), box((0, 3), (height_m, 9), (-9, 9))]


def walks_through(character, height_m):
    walk = Verdict("challenging", character.run_speed)
    course = course_for(World(np.concatenate(tunnel(height_m))), character, walk, START, GOAL)
    return finished(trying(course, walk, jump=False)).run.reached


@pytest.mark.parametrize("skin", [0, 0.02, 0.08])
@pytest.mark.parametrize("source", SEEDS)
def test_a_box_walks_through_its_lowest_sure_tunnel_and_not_through_its_highest_impossible_one(source, skin):
    character = profile(source, shape="box", skin=skin)
    band = Mover(character).band("ceiling")

    assert walks_through(character, band.sure)
    assert not walks_through(character, band.never)


@pytest.mark.parametrize(("over_head_m", "tier"), [(0.03, "challenging"), (0.01, "uncertain"), (-0.03, "impossible")])
def test_the_audit_is_sure_of_a_tunnel_just_higher_than_a_box(over_head_m, tier):
    character = profile(shape="box", skin=0)

    audit = audited(tunnel(character.height + over_head_m), character, START, GOAL)

    assert audit.goals[0].tier == tier
