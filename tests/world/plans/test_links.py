"""Each link is as hard as it was asked to be, through any retune; or it is refused with the cure."""

import re

import pytest
from plans import build, follow_fixes, level_of, link, open_room, overlaps, plan_file, random_plan, room
from support import manifest_in, run_json

from gymgen.files.manifest.reading import read_manifest
from gymgen.files.manifest.saved_level import levels_in
from gymgen.proof.playtest.collision import saved_triangles
from gymgen.proof.playtest.physics import World
from gymgen.proof.playtest.verify import results

DASH = ("--set=dash.speed=24", "--set=dash.time=0.3")


def false_labels(folder):
    """Yields each trial whose label the Rapier character disproves, on the collision mesh as it was saved."""
    for level in levels_in(read_manifest(folder)):
        world = World(saved_triangles(folder, level)[0])
        yield from (
            (trial.id, each.fault) for trial in level.trials for each in results(world, level, trial) if each.fault
        )


def void(apart, **more):
    """Writes a plan of two open rooms, so many modules apart, that are joined by jumps."""
    return plan_file({"a": open_room(0, 0), "b": open_room(2 + apart, 0, goal=True)}, [link("a", "b", "jumps", **more)])


def cliff(storeys=1, lower=None, **more):
    """Writes a plan of two rooms side by side, of which the second is higher, that are joined by a climb."""
    rooms = {"a": lower or open_room(0, 0, 4, 4), "b": open_room(4, 1, storey=storeys, goal=True)}
    return plan_file(rooms, [link("a", "b", "climb", **more)])


def refusal(plan, *options, **keywords):
    """Returns the message with which a build of the plan is refused."""
    result = build(plan, *options, **keywords)
    assert result.exit_code == 2, result.output
    return result.stderr


@pytest.mark.parametrize("profile", ["hero", "kid", "platformer"])
@pytest.mark.slow
def test_every_label_of_the_shipped_plans_is_true(tmp_path, profile):
    result = build("castle", "--level=course", "--level=arena", "--level=tower", profile=profile)

    assert (result.exit_code, result.stdout.count("as its links say")) == (0, 4)
    assert list(false_labels(tmp_path / "out")) == []


@pytest.mark.parametrize(("seed", "profile"), [(4, "hero"), (5, "kid"), (8, "heavy"), (10, "hero"), (11, "godot")])
@pytest.mark.slow
def test_every_label_of_a_random_plan_is_true(tmp_path, seed, profile):
    rooms, links = random_plan(seed, is_closed=False)
    links = [each for each in links if each["by"] != "crouch" or profile != "godot"]
    level = level_of(plan_file(rooms, links), "--no-audit", profile=profile)

    assert {each["station"] for each in level["trials"]} == {each["id"] for each in level["links"]}
    assert overlaps(level) == set()
    assert list(false_labels(tmp_path / "out")) == []


@pytest.mark.parametrize("tier", ["comfortable", "challenging"])
@pytest.mark.parametrize("plan", [lambda **more: void(8, **more), cliff], ids=["jumps", "climb"])
@pytest.mark.slow
def test_a_weaker_character_gets_more_moves_of_the_same_tier_and_the_rebuild_says_so(tmp_path, plan, tier):
    before = level_of(plan(tier=tier))
    result = build(plan(tier=tier), "--set=jump_height=0.7", "--set=run_speed=4", "--set=sprint_speed=5")
    after = manifest_in("out")["levels"][0]
    (was,) = before["links"]
    (now,) = after["links"]

    assert (result.exit_code, before["rooms"]) == (0, after["rooms"])
    assert (was["tier"], now["tier"]) == (tier, tier) and was["moves"] < now["moves"] == len(after["trials"])
    assert re.search(rf"{was['id']} +{tier}, {was['moves']} x .* -> +{tier}, {now['moves']} x", result.stdout)
    assert {each["piece"] for each in before["placements"]} == {each["piece"] for each in after["placements"]}
    assert list(false_labels(tmp_path / "out")) == []


@pytest.mark.parametrize(
    ("plan", "options", "name"),
    [
        (lambda: void(6, needs="dash"), DASH, "dash"),
        (lambda: cliff(needs="air_jump"), ("--set=air_jumps=1",), "air_jump"),
    ],
)
@pytest.mark.slow
def test_a_gate_is_sure_with_its_ability_and_impossible_without(tmp_path, plan, options, name):
    level = level_of(plan(), *options)
    audit = ("audit", "out/levels/plan_collision.glb", "-p", "hero", *options)
    tiers = [run_json(*audit, *more)["goals"][0]["tier"] for more in ((), ("--without", name))]

    assert (level["links"][0]["needs"], tiers) == (name, [level["links"][0]["tier"], "impossible"])
    assert list(false_labels(tmp_path / "out")) == []


def test_a_gate_that_the_character_cannot_have_is_refused_unless_the_plan_says_otherwise():
    weak = ("--set=dash.speed=9", "--set=dash.time=0.05")

    assert "hero has no dash" in refusal(void(6, needs="dash"))
    assert "impossible without dash, and only" in refusal(void(6, needs="dash"), *weak)
    assert "no ability called 'dahs'" in refusal(void(6, needs="dahs", otherwise="impossible"))
    (built,) = level_of(void(6, needs="dash", otherwise="impossible"))["links"]
    assert (built["tier"], built["needs"]) == ("impossible", None)


@pytest.mark.parametrize(("tier", "apart"), [("impossible", 1), ("challenging", 0.5), ("comfortable", 0)])
@pytest.mark.sweep
def test_rooms_that_are_too_near_are_refused_with_a_cure_that_is_just_enough(tier, apart):
    x = float(re.search(r"in \[rooms.b\], write at = \[(\S+), 0\]", refusal(void(apart, tier=tier)))[1])

    assert level_of(void(x - 2, tier=tier))["links"][0]["tier"] == tier
    assert "apart" in refusal(void(x - 2.5, tier=tier))


def test_an_impossible_jump_is_refused_with_its_numbers():
    assert "an impossible jump needs 7.75 m, and these rooms are 4 m apart" in refusal(void(1, tier="impossible"))


def test_an_impossible_climb_needs_the_height_and_is_then_only_a_way_down(tmp_path):
    assert "in [rooms.b], write storey = 2" in refusal(cliff(tier="impossible"), "--set=jump_height=3")
    assert build(cliff(2, tier="impossible"), "--set=jump_height=3").exit_code == 0
    assert list(false_labels(tmp_path / "out")) == []


def test_a_room_that_is_too_small_to_climb_in_is_refused_with_a_size_that_will_do():
    def plan(depth):
        rooms = {"a": room(-depth, 0, depth, 1, roof=False), "b": open_room(0, 0, 1, 1, storey=1, goal=True)}
        return plan_file(rooms, [link("a", "b", "climb")])

    said = refusal(plan(1))

    assert "which 'a' lacks" in said and "size = " in said
    assert build(follow_fixes(plan(1), said)).exit_code == 0
    assert "the roof of 'a'" in refusal(cliff(lower=room(0, 0, 4, 4)))


@pytest.mark.parametrize(
    "lower", [room(0, 0, 4, 4, height=3), room(0, 0, 4, 4, roof=False), room(0, 0, 4, 4, height=3, walls=False)]
)
@pytest.mark.parametrize(("by", "storey"), [("stairs", 1), ("climb", 1), ("climb", 2)])
@pytest.mark.slow
def test_a_higher_room_beside_is_reached_whatever_wall_is_between(tmp_path, lower, by, storey):
    level = level_of(plan_file({"a": lower, "b": room(4, 1, storey=storey, goal=True)}, [link("a", "b", by)]))

    assert overlaps(level) == set()
    assert list(false_labels(tmp_path / "out")) == []


@pytest.mark.parametrize("size", [(1, 2), (2, 2)])
@pytest.mark.sweep
def test_a_stair_tower_stacks_its_flights(tmp_path, size):
    rooms = {f"s{i}": room(0, 0, *size, storey=i, goal=i == 3) for i in range(4)}

    assert build(plan_file(rooms, [link(f"s{i}", f"s{i + 1}", "stairs") for i in range(3)])).exit_code == 0
    assert list(false_labels(tmp_path / "out")) == []


def test_a_corridor_goes_round_a_room_in_its_way(tmp_path):
    rooms = {"a": room(0, 0, 1, 1), "wall": room(2, -2, 1, 5), "b": room(4, 0, 1, 1, goal=True)}
    level = level_of(plan_file(rooms, [link("a", "b", "corridor")]))

    assert len(level["trials"]) == 3 and overlaps(level) == set()
    assert list(false_labels(tmp_path / "out")) == []


@pytest.mark.parametrize(("z", "expected"), [(0, 2), (1.5, 6), (99, 14)])
def test_a_link_goes_as_near_to_its_position_as_it_fits(z, expected):
    level = level_of(plan_file({"a": room(0, 0, 2, 4), "b": room(2, 0, 2, 4)}, [link("a", "b", "door", at=[2, z])]))

    assert level["trials"][0]["start"][2] == expected


def test_a_door_keeps_clear_of_a_piece_and_is_refused_where_it_cannot():
    def plan(length):
        rooms = {"a": room(0, 0, 2, length), "b": room(2, 0, 2, length, goal=True)}
        return plan_file(rooms, [link("a", "b", "door")], [{"id": "cube", "room": "a", "at": [2, length / 2 - 0.1]}])

    assert abs(level_of(plan(3))["trials"][0]["start"][2] - 6) >= 2
    assert "is taken: the best one by piece 1" in refusal(plan(0.5))


def test_a_door_that_is_typed_too_narrow_is_refused():
    plan = plan_file({"a": room(0, 0), "b": room(2, 0)}, [link("a", "b", "door")])

    assert "its door, at 0.5 m, is impossible" in refusal(plan, "--set=kit.door_width=0.5")
    assert "cannot crouch" in refusal(
        plan_file({"a": room(0, 0), "b": room(2, 0)}, [link("a", "b", "crouch")]), profile="godot"
    )


@pytest.mark.parametrize("crossing", ["corridor", "jumps"])
@pytest.mark.parametrize("rising", ["stairs", "climb"])
@pytest.mark.sweep
def test_nothing_is_built_through_what_rises_out_of_an_open_yard(rising, crossing):
    rooms = {"yard": open_room(0, 0, 4, 3), "top": room(4, 1, 1, 1, storey=1)}
    rooms |= {"north": room(3, -3, 1, 1, storey=1), "south": room(3, 5, 1, 1, storey=1)}
    result = build(plan_file(rooms, [link("yard", "top", rising), link("north", "south", crossing)]))

    if crossing == "jumps":  # They cannot bend.
        assert "every place for it is taken" in result.stderr
    else:
        assert overlaps(manifest_in("out")["levels"][0]) == set()


def test_a_drop_under_another_room_and_a_jump_for_one_who_cannot_are_refused():
    rooms = {"a": room(0, 0, roof=False), "b": room(2, 0, storey=1), "lid": room(0, 0, storey=1)}

    assert "is under 'lid'" in refusal(plan_file(rooms, [link("a", "b", "climb", tier="impossible")]))
    assert "cannot jump" in refusal(void(3, tier="challenging"), "--set=jump_height=0")


def test_a_gate_is_one_gate_however_it_is_spelt():
    assert level_of(void(6, needs="Air Jump"), "--set=air_jumps=1")["links"][0]["needs"] == "air_jump"


@pytest.mark.slow
def test_a_corridor_crosses_the_whole_extent_and_one_to_a_walled_in_room_is_refused():
    far = {"a": room(-240, -240), "b": room(240, 240)}
    ring = {"w": room(238, 238, 2, 6), "e": room(242, 238, 2, 6), "n": room(240, 238), "s": room(240, 242)}

    assert level_of(plan_file(far, [link("a", "b", "corridor")]))["links"][0]["moves"] == 2
    assert "no free ground" in refusal(plan_file(far | ring, [link("a", "b", "corridor")]))


def test_what_was_probably_not_meant_is_warned_of():
    rooms = {"a": room(0, 0), "b": room(2, 0), "lost": room(9, 9)}
    pieces = [{"id": id, "room": "a", "at": [0.2, 0.2]} for id in ("cube", "pillar")]
    warnings = build(plan_file(rooms, [link("a", "b", "door", at=[30, 30])], pieces)).stderr

    assert all(each in warnings for each in ("no link leads to lost", "outside both rooms", "cube and pillar overlap"))
