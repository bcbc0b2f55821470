"""A build holds each goal of a plan to what its links say."""

from pathlib import Path

import pytest
from plans import build, link, open_room, overlaps, plan_file, room
from support import manifest_in, run_json

DASH = ("--set=dash.speed=24", "--set=dash.time=0.3")


def yards(*pieces):
    rooms = {"yard": room(0, 0, 3, 3, roof=False), "vault": room(3, 0, 2, 3, roof=False, goal=True)}
    return plan_file(rooms, [link("yard", "vault", "window")], pieces)


def block(id, x, up=0):
    return {"id": id, "room": "yard", "at": [x, 0.1], "up": up}


STEPS = [block("block_challenging", 1.4), block("cover_full", 2), block("cover_full", 2.45)]


def test_a_block_that_lets_the_player_over_a_wall_is_reported_with_the_route():
    assert build(yards()).exit_code == 0

    result = build(yards(*STEPS))
    assert result.exit_code == 1
    assert "vault is challenging, and its links say impossible" in result.stdout
    assert "1 m ledge" in result.stdout and "from a piece in yard to vault, over the top of" in result.stdout
    assert b"cover_full" in Path("out/levels/plan.glb").read_bytes(), "it is written, to be looked at"
    assert [build(yards(*STEPS), *more).exit_code for more in (["--check"], ["--no-audit"])] == [1, 0]


@pytest.mark.parametrize(("has_stone", "code"), [(False, 0), (True, 1)])
def test_a_way_round_a_gate_is_found_without_the_ability(has_stone, code):
    rooms = {"a": open_room(0, 0), "b": open_room(4.5, 0, goal=True)}
    rooms |= {"stone": open_room(3, 2, 0.5, 1)} if has_stone else {}
    result = build(plan_file(rooms, [link("a", "b", "jumps", needs="dash")]), *DASH)

    assert (result.exit_code, "without dash, b is" in result.stdout) == (code, has_stone)


def test_a_piece_that_bars_the_way_makes_a_goal_harder():
    rooms = {"a": room(0, 0, 1, 1), "b": room(1, 0, 3, 1), "c": room(4, 0, 1, 1, goal=True)}
    bars = [{"id": "wall_half", "room": "b", "at": [1.5 + i / 16, i], "turn": 90} for i in (0, 1)]
    result = build(plan_file(rooms, [link("a", "b", "door"), link("b", "c", "door")], bars))

    assert result.exit_code == 1 and "c is impossible, and its links say comfortable" in result.stdout


def test_a_hard_climb_is_easy_downward():
    rooms = {"top": open_room(4, 1, storey=1), "foot": open_room(0, 0, 4, 4, goal=True)}

    assert "foot comfortable" in build(plan_file(rooms, [link("top", "foot", "climb", tier="challenging")])).stdout


def two_climbs(yard, **hard):
    rooms = {
        "yard": yard,
        "easy": open_room(0, -2, 3, 2, storey=1),
        "hard": open_room(4, 0.5, 3, 2, storey=1, goal=True),
    }
    return plan_file(rooms, [link("yard", "easy", "climb"), link("yard", "hard", "climb", tier="challenging", **hard)])


def over_a_corridor():
    """The corridor's roof is level with both terraces, and joins the roofs that they are beside."""
    rooms = {
        "a": room(0, 0),
        "b": room(5, 0),
        "yard": open_room(-3, 0, 3, 3),
        "near": open_room(-3, -2, 5, 2, storey=1),
    }
    rooms |= {"court": open_room(7, 0, 3, 3), "far": open_room(6, -2, 4, 2, storey=1, goal=True)}
    links = [link("a", "b", "corridor"), link("a", "yard", "door"), link("b", "court", "door")]
    links += [link("yard", "near", "climb"), link("court", "far", "climb", tier="challenging")]
    return plan_file(rooms, links)


def side_by_side_climbs(**at):
    rooms = {"yard": open_room(0, 0, 6, 1.5), "easy": open_room(0, -2, 6, 2, storey=1)}
    rooms["hard"] = open_room(0, 1.5, 6, 2, storey=1, goal=True)
    return plan_file(
        rooms, [link("yard", "easy", "climb", **at), link("yard", "hard", "climb", tier="challenging", **at)]
    )


@pytest.mark.parametrize(
    ("plan", "parapet"),
    [
        (lambda: two_climbs(room(0, 0, 4, 2, roof=False)), "the walls of yard"),
        (over_a_corridor, "the corridor from a to b"),
        (side_by_side_climbs, None),
    ],
    ids=["walls", "corridor", "blocks"],
)
@pytest.mark.slow
def test_what_gymgen_builds_for_one_link_opens_no_short_cut_past_another(plan, parapet):
    def tier_of_saved_mesh():
        return run_json("audit", "out/levels/plan_collision.glb", "-p", "hero")["goals"][0]["tier"]

    build(plan(), "--no-audit")
    assert tier_of_saved_mesh() == "comfortable"

    result = build(plan())
    assert (result.exit_code, tier_of_saved_mesh()) == (0, "challenging")
    assert f"parapet on {parapet}" in result.stderr if parapet else "parapet" not in result.stderr
    assert overlaps(manifest_in("out")["levels"][0]) == set()


def test_a_short_cut_that_gymgen_cannot_close_names_the_links_that_make_it():
    result = build(side_by_side_climbs(at=[3, 1]))

    assert result.exit_code == 1
    assert "from the link from yard to easy (by climb) to the link from yard to hard (by climb)" in result.stdout
