"""Rooms are closed, and nothing is built twice."""

import pytest
from plans import airs, build, level_of, link, open_room, overlaps, plan_file, random_plan, room
from support import manifest_in

PROFILES = ["hero", "kid", "heavy", "parkour", "ut2003", "hero"]
REFUSED = {0, 7}  # The seeds of random plans whose links do not all fit.


@pytest.mark.parametrize("seed", [seed for seed in range(24) if seed not in REFUSED])
@pytest.mark.sweep
def test_a_random_building_has_no_crack_and_no_overlap_and_only_links_join_its_rooms(seed):
    rooms, links = random_plan(seed, is_closed=True)
    level = level_of(plan_file(rooms, links), "--no-audit", profile=PROFILES[seed % 6])
    by_room, outdoors = airs(level)

    assert overlaps(level) == set()
    assert outdoors not in by_room.values()
    assert all(by_room[each["from"]] == by_room[each["to"]] for each in links if each["by"] != "window")
    assert {each["piece"] for each in level["placements"]} <= {each["id"] for each in manifest_in("out")["pieces"]}


@pytest.mark.parametrize(("change", "leaks"), [({}, False), ({"roof": False}, True), ({"walls": False}, True)])
@pytest.mark.sweep
def test_the_test_of_closure_sees_a_leak(change, leaks):
    by_room, outdoors = airs(level_of(plan_file({"a": room(0, 0, **change)})))

    assert (by_room["a"] == outdoors) == leaks


@pytest.mark.parametrize(("by", "is_joined"), [(None, False), ("window", False), ("door", True), ("open", True)])
@pytest.mark.sweep
def test_a_shared_wall_is_built_once_and_only_a_way_through_opens_it(by, is_joined):
    links = [link("a", "b", by)] if by else []
    level = level_of(plan_file({"a": room(0, 0, 1, 1), "b": room(1, 0, 1, 1)}, links))
    by_room, _ = airs(level)
    walls = [each for each in level["placements"] if each["piece"] not in ("floor", "ceiling", "wall_post")]

    assert (by_room["a"] == by_room["b"]) == is_joined
    assert len(walls) == (6 if by == "open" else 7)


def test_a_room_on_half_modules_is_where_the_plan_says_whatever_the_tuning():
    plan = plan_file({"a": room(-1.5, 0.5, 2.5, 1, storey=-1, height=2)})
    boxes = [level_of(plan, *more)["rooms"] for more in ((), ("--set=jump_height=3", "--set=run_speed=7"))]

    assert boxes == [[{"id": "a", "name": "a", "min": [-6, -3, 2], "max": [4, 3, 6]}]] * 2


def test_a_piece_is_put_by_its_pivot_and_moved_out_of_a_wall():
    pieces = [
        {"id": "cube", "room": "a", "at": at, "turn": turn} for at, turn in (([1, 1], 90), ([0, 0], 0), ([2, 1], 0))
    ]
    result = build(plan_file({"a": room(1, 0), "b": open_room(9, 0)}, pieces=pieces))
    level = manifest_in("out")["levels"][0]

    placed = [(each["at"], each["yaw"]) for each in level["placements"] if each["piece"] == "cube"]
    assert placed == [([8, 0, 4], 90), ([4.25, 0, 0.25], 0), ([10.75, 0, 4], 0)]
    assert result.stderr.count("moved in") == 1
    assert level["spawn"]["at"] != [8, 0, 4] and overlaps(level) == set()
