"""Plans whose floors are at any height, and whose openings and corridors have any width."""

import random

import pytest
from plans import airs, boxes_of, build, level_of, link, mended, open_room, overlaps, plan_file, random_plan, room
from support import manifest_in, run


@pytest.mark.parametrize(
    ("written", "floor_m", "top_m"),
    [
        ({"storey": 0.25, "height": 1.5}, 0.75, 5.25),
        ({"storey": -1.75}, -5.25, -2.25),
        ({"floor": "-1.5 m", "height": 0.25, "roof": False}, -1.5, -0.75),
        ({"floor": "131 cm"}, 1.3125, 4.3125),
        ({"floor": 2}, 2, 5),
    ],
)
@pytest.mark.sweep
def test_a_floor_is_where_the_plan_says_to_the_nearest_line_of_the_fine_grid(written, floor_m, top_m):
    level = level_of(plan_file({"a": room(0, 0, **written)}))
    boxes, _ = boxes_of(level)

    assert (level["spawn"]["at"][1], boxes[:, 1, 1].max()) == (floor_m, top_m)


@pytest.mark.parametrize(("floor", "fits"), [("3 m", True), ("3.1875 m", False), ("3.25 m", True), ("2.9375 m", False)])
def test_a_floor_is_either_the_roof_of_the_room_below_or_clear_of_it(floor, fits):
    result = build(plan_file({"a": room(0, 0), "b": room(0, 0, floor=floor)}))

    assert result.exit_code == (0 if fits else 2)


@pytest.mark.parametrize("by", ["stairs", "ramp", "ladder", "lift", "climb"])
@pytest.mark.parametrize("high", [{"storey": 0.5}, {"floor": "0.3 m"}, {"floor": "4.1 m", "height": 3}], ids=str)
@pytest.mark.sweep
def test_a_link_rises_by_any_height_and_both_rooms_stay_sealed(high, by):
    rooms = {"low": room(0, 0, 5, 3, height=2.5), "high": room(5, 0, 2, 3, goal=True, **high)}
    level = level_of(plan_file(rooms, [link("high", "low", by)]))
    air_of, outdoors = airs(level)

    assert air_of["low"] == air_of["high"] != outdoors
    assert not overlaps(level)
    assert run("verify", "out").exit_code == 0


@pytest.mark.parametrize(("by", "width"), [("stairs", None), ("ramp", 1.5), ("stairs", 0.5)])
@pytest.mark.sweep
def test_a_flight_goes_on_as_a_corridor_to_a_room_that_is_across_a_gap(by, width):
    rooms = {"low": room(0, 0, 3, 3, height=2), "high": room(4.5, 0, 3, 3, storey=0.5, goal=True)}
    level = level_of(plan_file(rooms, [link("low", "high", by, **({"width": width} if width else {}))]))
    air_of, outdoors = airs(level)

    assert air_of["low"] == air_of["high"] != outdoors
    assert not overlaps(level)
    assert run("verify", "out").exit_code == 0


@pytest.mark.slow
def test_no_change_of_storey_or_grid_renames_a_piece_of_a_plan_in_quarters():
    def ids(*options):
        return {each["piece"] for each in level_of("arena", "--no-audit", *options)["placements"]}

    assert ids() == ids("--set=kit.storey=4") == ids("--grid=0.1m")


def test_a_start_under_a_roof_that_is_too_low_is_refused():
    assert "write height = 1" in build(plan_file({"a": room(0, 0, height=0.75)})).stderr


@pytest.mark.parametrize(("by", "height", "width"), [("stairs", 1.5, None), ("ramp", 1, None), ("stairs", 1, 1)])
@pytest.mark.sweep
def test_a_flight_goes_up_through_a_hatch_to_the_room_over_it(by, height, width):
    rooms = {"low": room(0, 0, 4, 3, height=height), "high": room(0, 0, 4, 3, storey=height, goal=True)}
    level = level_of(plan_file(rooms, [link("low", "high", by, **({"width": width} if width else {}))]))
    air_of, outdoors = airs(level)

    assert outdoors not in air_of.values()
    assert not overlaps(level)
    assert run("verify", "out").exit_code == 0


@pytest.mark.parametrize("width", [1.5, 0.5, 2])
@pytest.mark.parametrize("by", ["corridor", "door", "arch", "open"])
@pytest.mark.sweep
def test_an_opening_or_a_corridor_is_as_wide_as_is_asked_less_its_walls(by, width):
    far = room(6, 6, 3, 3, goal=True) if by == "corridor" else room(3, 0, 3, 3, goal=True)
    level = level_of(plan_file({"a": room(0, 0, 3, 3, height=2), "b": far}, [link("a", "b", by, width=width)]))
    air_of, outdoors = airs(level)
    boxes, _ = boxes_of(level)
    start, goal = level["trials"][0]["start"], level["trials"][0]["goal"]
    along, across = (0, 2) if start[0] != goal[0] else (2, 0)
    in_the_wall = (
        (boxes[:, 0, along] < 11.9) & (boxes[:, 1, along] > 11.9) & (boxes[:, 0, 1] < 1) & (boxes[:, 1, 1] > 1)
    )
    lows, highs = boxes[in_the_wall, :, across].T

    assert lows[lows > start[across]].min() - highs[highs < start[across]].max() == 4 * width - 0.5 * (by != "open")
    assert air_of["a"] == air_of["b"] != outdoors
    assert not overlaps(level)


def test_nothing_starts_under_a_platform_that_is_too_low_to_stand_under():
    rooms = {"hall": room(0, 0, 3, 3, height=2), "dais": open_room(1, 1, 1, 1, inside="hall", storey=0.25)}
    x, _, z = level_of(plan_file(rooms))["spawn"]["at"]

    assert not (4 <= x <= 8 and 4 <= z <= 8)


def uneven_plan(seed):
    """A closed building, in which each room that is reached by a rise is at some odd height."""
    rng = random.Random(seed)
    rooms, links = random_plan(seed, is_closed=True, count=7)
    for each in rooms.values():
        each["height"] += rng.choice([0, 0, 0.25, 0.5, 0.75])
    for each in links:
        start, end = (rooms[each[key]] for key in ("from", "to"))
        if start["at"] == end["at"]:
            end["storey"] = start["storey"] + start["height"]
        elif each["by"] in ("door", "arch", "stairs", "climb") and rng.random() < 0.7:
            end["storey"] = start["storey"] + rng.choice([-0.75, -0.25, 0.25, 0.5, 1.25])
            each |= {"by": rng.choice(["stairs", "ramp", "ladder", "lift"]), "tier": "comfortable"}
        else:
            end["storey"] = start["storey"]
        if each["by"] not in ("climb", "ladder", "lift") and rng.random() < 0.3:
            each["width"] = rng.choice([1, 1.5])
    return rooms, links


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.sweep
def test_a_random_uneven_building_has_no_crack_and_no_overlap_once_its_fixes_are_followed(seed):
    profile = ["hero", "kid", "heavy"][seed % 3]
    plan = plan_file(*uneven_plan(seed))
    said = mended(plan, profile=profile)
    level = level_of(plan, "--no-audit", profile=profile)
    air_of, outdoors = airs(level)

    assert overlaps(level) == set()
    assert outdoors not in air_of.values() or "roof = false" in said or "jumps" in said
    assert {each["piece"] for each in level["placements"]} <= {each["id"] for each in manifest_in("out")["pieces"]}
    assert run("verify", "out").exit_code == 0
