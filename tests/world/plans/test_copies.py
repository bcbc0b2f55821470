"""A copy of a level keeps where each piece is, and takes each piece's new mesh. A retune must leave it whole."""

import pytest
from plans import build, copy_after, level_of, link, open_room, plan_file, random_plan, room, solids
from support import manifest_in

WEAKER = ("--set=jump_height=0.8", "--set=run_speed=4", "--set=sprint_speed=5")


def test_a_copy_of_the_course_is_the_retuned_course():
    before = level_of("course", "--no-audit")
    result = build("course", "--no-audit", *WEAKER)
    manifest = manifest_in("out")

    assert solids(copy_after(before, manifest)) == solids(manifest["levels"][0]) != solids(before)
    assert "edited a copy" not in result.stderr


@pytest.mark.slow
def test_no_retune_moves_the_origin_of_a_links_own_piece_in_a_random_plan():
    compared = 0
    for seed in (4, 5, 8, 9, 10, 11, 12, 13):
        plan = plan_file(*random_plan(seed, is_closed=False))
        if any(build(plan, "--no-audit", *more, out=out).exit_code for out, more in (("a", ()), ("b", WEAKER))):
            continue
        was, now = (
            {each["piece"]: (each["at"], each["yaw"]) for each in manifest_in(out)["levels"][0]["placements"]}
            for out in "ab"
        )
        for id in (each for each in was.keys() & now.keys() if each.endswith("_set")):
            assert was[id] == now[id], (seed, id)
            compared += 1

    assert compared >= 5


@pytest.mark.parametrize("turn", range(4))
@pytest.mark.sweep
def test_blocks_that_must_turn_to_fit_are_still_right_in_a_copy(turn):
    top = [open_room(2, 0.5, 1, 1), open_room(0.5, 2, 1, 1), open_room(-1, 0.5, 1, 1), open_room(0.5, -1, 1, 1)][turn]
    plan = plan_file({"a": open_room(0, 0), "b": top | {"storey": 1}}, [link("a", "b", "climb")])
    before = level_of(plan, "--no-audit", "--set=jump_height=2.5")
    after = level_of(plan, "--no-audit")

    assert solids(copy_after(before, manifest_in("out"))) == solids(after) != solids(before)


def test_a_retune_that_a_copy_cannot_follow_says_which_pieces_to_change():
    plan = plan_file({"a": open_room(0, 0, 3, 3), "b": open_room(3.5, 0, 3, 3)}, [link("a", "b", "jumps")])

    assert "jumps_a_b_platforms" not in {each["id"] for each in level_of(plan, "--no-audit")["placements"]}
    assert "come or gone: jumps_a_b_platforms" in build(plan, "--no-audit", *WEAKER).stderr


def test_an_edit_of_the_plan_alone_is_no_surprise():
    rooms = {"a": room(0, 0, 2, 4), "b": room(2, 0, 2, 4)}
    build(plan_file(rooms, [link("a", "b", "door")]))

    assert "edited a copy" not in build(plan_file(rooms, [link("a", "b", "arch")])).stderr
