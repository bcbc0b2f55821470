"""Plans with fences, ramps, things that carry the player, pickups, deadly floors and several starts."""

import itertools
import random
from pathlib import Path

import numpy as np
import pytest
from plans import airs, boxes_of, build, follow_fixes, level_of, link, open_room, overlaps, plan_file, random_plan, room
from support import manifest_in, run, run_json

DASH = ("--set=dash.speed=15", "--set=dash.time=0.25")
SIDES = ("north", "east", "south", "west")


def mesh_audit(*options):
    """What an audit of the built mesh alone finds."""
    return run_json("audit", "out/levels/plan_collision.glb", "-p", "hero", *options)


def goal_tiers(*options):
    return {goal["name"].removeprefix("goal_"): goal["tier"] for goal in mesh_audit(*options)["goals"]}


def top_of_solids_at(level, x, z):
    boxes, _ = boxes_of(level)
    is_over = (boxes[:, 0, ::2] < (x, z)).all(axis=1) & ((x, z) < boxes[:, 1, ::2]).all(axis=1)
    return boxes[is_over, 1, 1].max()


@pytest.mark.parametrize("top", [open_room(2, 0, storey=2), room(0, 0, storey=2)], ids=["beside", "over"])
@pytest.mark.parametrize("by", ["ladder", "lift"])
@pytest.mark.sweep
def test_a_ladder_or_a_lift_joins_two_floors_in_the_mesh_alone(by, top):
    rooms = {"foot": room(0, 0, height=2, roof=False), "top": top | {"goal": True}}
    level = level_of(plan_file(rooms, [link("top", "foot", by)]))
    (connector,) = level["connectors"]

    assert (connector["start"][1], connector["end"][1], connector["two_way"]) == (0, 6, True)
    assert {each["id"] for each in level["markers"]} == {f"link_{by}_top_foot_{end}" for end in ("bottom", "top")}
    assert not overlaps(level)
    assert goal_tiers() == {"top": "comfortable"}


@pytest.mark.parametrize("by", ["drop", "teleporter"])
@pytest.mark.parametrize(("start", "tier"), [("top", "comfortable"), ("foot", "impossible")])
@pytest.mark.sweep
def test_a_drop_or_a_teleporter_goes_one_way(by, start, tier):
    rooms = {"top": room(2, 0, storey=1), "foot": room(0, 0, height=2)}
    (goal,) = rooms.keys() - {start}
    rooms[start]["spawn"] = rooms[goal]["goal"] = True

    assert f"{goal} {tier}" in build(plan_file(rooms, [link("top", "foot", by)])).stdout
    assert goal_tiers() == {goal: tier}
    assert run("verify", "out").exit_code == 0


def test_a_room_with_no_way_out_is_warned_of_until_it_has_one():
    rooms = {"top": room(2, 0, storey=1), "cellar": room(0, 0, height=2), "end": room(2, 2, storey=1, goal=True)}
    links = [link("top", "end", "door"), link("top", "cellar", "drop")]

    assert "a player who gets to cellar cannot get back" in build(plan_file(rooms, links)).stderr
    assert "trap" not in build(plan_file(rooms, [*links, link("cellar", "top", "teleporter")])).stderr


@pytest.mark.parametrize(
    ("by", "storey", "width"), [("ramp", 1, 1), ("stairs", 2, None), ("stairs", 1, 1.5), ("ramp", 2, None)]
)
@pytest.mark.sweep
def test_a_ramp_or_a_flight_rises_any_storeys_at_the_width_that_is_asked_for(by, storey, width):
    rooms = {"low": room(0, 0, 5, 4, roof=False), "high": room(5, 0, 2, 4, storey=storey, goal=True)}
    level = level_of(plan_file(rooms, [link("high", "low", by, **({"width": width} if width else {}))]))
    (flight,) = (each for each in manifest_in("out")["pieces"] if each["id"].startswith(f"plan_{by}"))

    assert flight["max"][:2] == [4 * width - 0.5 if width else 2, 3 * storey]
    assert not overlaps(level)
    assert run("verify", "out").exit_code == 0


@pytest.mark.parametrize(("side", "height"), [("railing", 1), ("low", 1), ("none", 0), ("wall", 3)])
@pytest.mark.sweep
def test_a_named_side_beats_the_wall_of_the_taller_room_beside_it(side, height):
    rooms = {"hall": room(0, 0, height=3), "gallery": room(2, 0, storey=1, roof=False, walls={"west": side})}
    level = level_of(plan_file(rooms))
    boxes, _ = boxes_of(level)
    is_between = (boxes[:, 0, 0] < 8.1) & (boxes[:, 1, 0] > 7.9) & (boxes[:, 0, 2] < 3) & (boxes[:, 1, 2] > 3)
    on_its_floor = boxes[is_between & (boxes[:, 0, 1] == 3)]

    assert max(on_its_floor[:, 1, 1], default=3) - 3 == height
    assert not overlaps(level)


@pytest.mark.parametrize("by", ["stairs", "ramp", "ladder", "lift", "climb"])
@pytest.mark.parametrize(
    "gallery",
    [
        room(0, 0, 5, 1, storey=1, roof=False, walls={"south": "railing"}),
        open_room(1.5, 0.5, 2, 1, storey=1),
        room(0, 0, 3, 1, storey=2),
    ],
    ids=["along a wall", "in the air", "walled, under the roof"],
)
@pytest.mark.sweep
def test_a_gallery_is_reached_from_the_floor_of_its_hall_which_stays_sealed(gallery, by):
    rooms = {"Gallery": gallery | {"inside": "hall", "goal": True}, "hall": room(0, 0, 5, 6, height=3, spawn=True)}
    level = level_of(plan_file(rooms, [link("hall", "gallery", by)]))
    air_of, outdoors = airs(level)

    assert air_of["gallery"] == air_of["hall"] != outdoors
    assert not overlaps(level)
    assert run("verify", "out").exit_code == 0


def test_a_fence_has_a_gap_only_where_a_link_goes_through():
    rooms = {"pen": room(0, 0, 3, 3, roof=False, walls=dict.fromkeys(SIDES, "railing")), "out": open_room(3, 1, 2, 1)}
    level = level_of(plan_file(rooms, [link("pen", "out", "arch")]))

    assert [top_of_solids_at(level, 11.97, z) for z in (1, 3, 5, 7, 9, 11)] == [1, 1, 0, 0, 1, 1]
    assert top_of_solids_at(level, 5, 0.03) == 1
    assert not overlaps(level)


def course(*, gives):
    rooms = {
        name: open_room(8 * number, 0, goal=bool(number)) for number, name in enumerate(("start", "shrine", "vault"))
    }
    rooms[gives]["gives"] = "dash"
    return plan_file(
        rooms, [link("start", "shrine", "jumps", tier="challenging"), link("shrine", "vault", "jumps", needs="dash")]
    )


@pytest.mark.slow
def test_the_links_before_a_pickup_are_sized_without_it():
    strong = ("--set=dash.speed=25", "--set=dash.time=0.3")  # It makes any plain jump easy.
    level = level_of(course(gives="shrine"), *strong)
    goals = {goal["name"]: goal for goal in mesh_audit(*strong)["goals"]}

    assert level["trials"][0]["needs"] == [] and level["links"][0]["tier"] == "challenging"
    assert "dash" not in goals["goal_shrine"]["needs"] and "dash" in goals["goal_vault"]["needs"]
    assert level_of(course(gives="start"), *strong)["trials"][0]["needs"] == ["dash"]


@pytest.mark.slow
def test_a_pickup_behind_its_own_gate_fails_the_build():
    result = build(course(gives="vault"), *DASH)

    assert result.exit_code == 1 and "vault is impossible" in result.stdout


@pytest.mark.parametrize(("is_deadly", "tier"), [(True, "impossible"), (False, "comfortable")])
@pytest.mark.slow
def test_a_deadly_floor_is_no_way_across(is_deadly, tier):
    rooms = {
        "near": open_room(0, 0),
        "lava": open_room(2, 0, 4, 2, deadly=is_deadly),
        "far": open_room(6, 0, goal=True),
    }
    build(plan_file(rooms))

    assert goal_tiers() == {"far": tier}


def test_several_starts_are_marked_and_timed():
    rooms = {"a": room(0, 0, spawn="Red"), "mid": room(2, 0, goal=True), "b": room(4, 0, 6, 2, spawn="blue")}
    result = build(plan_file(rooms, [link("a", "mid", "arch"), link("b", "mid", "arch")]))
    (level,) = manifest_in("out")["levels"]
    places = {each["id"]: each["at"] for each in level["markers"]}
    seconds = {line.split()[0]: float(line.split()[1]) for line in result.stdout.splitlines() if line.endswith(" s")}

    assert places == {"spawn_red": level["spawn"]["at"], "spawn_blue": [28, 0, 4]}
    assert seconds["blue"] - seconds["red"] == pytest.approx(8 / 5.5, abs=0.3)
    assert f"{seconds['blue']} s" in Path("out/sheet.html").read_text("utf-8")


def test_a_start_that_is_cut_off_from_a_goal_is_warned_of():
    rooms = {"a": room(0, 0, spawn="red"), "mid": room(2, 0, goal=True), "b": room(4, 0, spawn="blue")}

    assert "who starts in b cannot get to mid" in build(plan_file(rooms, [link("a", "mid", "arch")])).stderr


@pytest.mark.parametrize("turn", [30, 120, -45])
@pytest.mark.sweep
def test_a_piece_has_any_turn_and_any_size(turn):
    size = {"width": "2 m", "height": "75 cm", "length": 1}
    level = level_of(
        plan_file(
            {"hall": room(0, 0, 4, 4)},
            pieces=[{"id": "cube", "room": "hall", "at": [1, 1], "turn": turn, "size": size}],
        )
    )
    (cube,) = (each for each in level["placements"] if "cube" in each["id"])
    points = np.reshape(cube["colliders"][0]["points"], (-1, 3))
    rest = np.radians(turn - cube["yaw"])

    unturned = points @ np.array([[np.cos(rest), 0, np.sin(rest)], [0, 1, 0], [-np.sin(rest), 0, np.cos(rest)]])
    assert [*unturned.min(axis=0), *unturned.max(axis=0)] == pytest.approx([0, 0, 0, 2, 0.75, 1], abs=1e-4)


@pytest.mark.parametrize(
    ("in_room", "in_link", "words"),
    [
        ({"walls": {"up": "low"}}, {}, "north"),
        ({"walls": {"west": "fence"}}, {}, "railing"),
        ({"walls": {"west": "none"}}, {}, "that side of the room has no wall"),
        ({"inside": "a"}, {}, "it is not a gallery inside 'a'"),
        ({"inside": "nowhere"}, {}, "there is no room called 'nowhere'"),
        ({"gives": "dash"}, {}, "hero has no dash to win"),
        ({"deadly": True, "goal": True}, {}, "cannot have 'goal'"),
        ({"spawn": "red"}, {}, "give each a name of its own"),
        ({}, {"by": "lift", "width": 1}, "a link by lift has no 'width'"),
        ({}, {"via": [[1, 1]]}, "a link by door has no 'via'"),
        ({}, {"by": "jumps", "via": [1, 1]}, "is not a list of points"),
        ({}, {"by": "jumps", "via": [[1, 1]] * 33}, "the limit is 32"),
        ({"storey": 0.3}, {}, "write 0.25 or 0.5"),
        ({"storey": 1, "floor": "3 m"}, {}, "both say how high it is"),
        ({"floor": "2 s"}, {}, "measures time, not length"),
        ({"floor": "151 m"}, {}, "keep it within 150 m of 0"),
        ({"floor": "1.3 m"}, {}, 'in [rooms.b], write floor = "0 m"'),
        (
            {"inside": "a", "at": [0, 0], "size": [1, 1], "storey": -1},
            {"by": "lift"},
            "storey = 0.25; and in [rooms.a]",
        ),
        ({"height": 0.5}, {}, "'b' has less than a storey under its roof"),
        ({}, {"by": "arch", "width": 3}, "its rooms share 2 modules"),
        ({}, {"by": "drop"}, "a drop goes down"),
        ({}, {"by": "ladder"}, "are on one storey"),
    ],
)
def test_a_mistake_is_refused_by_name(in_room, in_link, words):
    result = build(
        plan_file({"a": room(0, 0, spawn=True), "b": room(2, 0) | in_room}, [link("a", "b", "door") | in_link])
    )

    assert result.exit_code == 2 and words in result.stderr


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.sweep
def test_a_random_plan_builds_with_no_overlap_and_true_trials_once_its_fixes_are_followed(seed):
    rng = random.Random(seed)
    rooms, links = random_plan(seed, is_closed=False, count=6)
    for each in links:
        if each["by"] in ("stairs", "climb"):
            each |= {"by": rng.choice(["ladder", "lift", "ramp"]), "tier": "comfortable"}
        elif each["by"] in ("door", "crouch", "window"):
            each["by"] = rng.choice(["arch", "teleporter"])
    for each, side in itertools.product(rooms.values(), SIDES):
        if each.get("walls", True) and rng.random() < 0.3:
            each["walls"] = (each["walls"] if isinstance(each.get("walls"), dict) else {}) | {
                side: rng.choice(["railing", "low", "none"])
            }
    plan = plan_file(rooms, links)
    if (first := build(plan, "--no-audit")).exit_code:
        plan = follow_fixes(plan, first.stderr)

    assert not overlaps(level_of(plan, "--no-audit"))
    assert run("verify", "out").exit_code == 0
    assert [line for line in build(plan).stdout.splitlines() if "is impossible, and its links say" in line] == []
