"""Following the fixes of a refusal, to the letter, gives a plan that builds."""

import pytest
from plans import build, follow_fixes, link, open_room, plan_file, random_plan, room

PROFILES = ["hero", "kid", "heavy", "ut2003"]


def refusal_that_its_fixes_mend(plan, **keywords):
    """Returns the refusal of a plan, after checking that the plan builds once its fixes are followed."""
    refused = build(plan, "--no-audit", **keywords)
    assert refused.exit_code == 2
    mended = build(follow_fixes(plan, refused.stderr), "--no-audit", **keywords)
    assert mended.exit_code == 0, refused.stderr + mended.stderr
    return refused.stderr


@pytest.mark.parametrize("seeds", [range(first, first + 4) for first in range(0, 16, 4)], ids=str)
@pytest.mark.slow
def test_the_fixes_of_a_random_plan_work(seeds):
    refusals = []
    for seed, profile in zip(seeds, PROFILES, strict=True):
        rooms, links = random_plan(seed, is_closed=False, count=6)
        # A room over one that has an ascent, and a link between any two rooms, are what most often goes wrong.
        links.append(link("r1", f"r{2 + seed % 4}", ["door", "stairs", "climb", "jumps", "corridor"][seed % 5]))
        plan = plan_file(rooms, links)
        if build(plan, "--no-audit", profile=profile).exit_code:
            refusals.append(refusal_that_its_fixes_mend(plan, profile=profile))

    assert any(", write " in each for each in refusals)


@pytest.mark.parametrize("by", ["stairs", "climb"])
@pytest.mark.sweep
def test_a_room_overhead_is_named_and_the_room_under_it_is_not_called_too_small(by):
    rooms = {
        "hall": room(0, 0, 4, 4, roof=False),
        "loft": room(0, 0, 4, 4, storey=1),
        "end": room(4, 0, 2, 4, storey=1),
    }
    said = refusal_that_its_fixes_mend(plan_file(rooms, [link("hall", "end", by)]))

    assert "is under 'loft'" in said and "lacks" not in said


def test_a_room_that_is_both_roofed_and_too_small_gets_both_edits():
    rooms = {"a": room(0, 0, 1, 1), "b": open_room(1, 0, 1, 1, storey=1)}
    said = refusal_that_its_fixes_mend(plan_file(rooms, [link("a", "b", "climb", tier="challenging")]))

    assert "; and in [rooms.a], write " in said


def test_a_fix_does_not_move_a_room_away_from_its_other_links():
    rooms = {"a": room(0, 0), "b": room(2.5, 0), "c": room(4.5, 0), "d": room(-2, 0)}
    links = [link("a", "b", "door"), link("b", "c", "door"), link("d", "a", "door")]

    assert "size = [2.5, 2]" in refusal_that_its_fixes_mend(plan_file(rooms, links))


def test_rooms_that_are_far_apart_are_offered_another_kind_of_link():
    plan = plan_file({"a": room(0, 0), "b": room(30, 30)}, [link("a", "b", "door")])

    assert 'write by = "corridor"' in refusal_that_its_fixes_mend(plan)


@pytest.mark.slow
def test_a_barrier_is_never_swapped_for_a_way_through():
    plan = plan_file({"a": room(0, 0), "b": room(30, 30)}, [link("a", "b", "window")])

    assert "take it out" in refusal_that_its_fixes_mend(plan)


def test_a_piece_under_a_low_roof_is_not_told_to_raise_it_into_the_room_above():
    rooms = {"a": room(0, 0), "b": room(0, 0, storey=1)}
    said = refusal_that_its_fixes_mend(plan_file(rooms, pieces=[{"id": "wall_storey", "room": "a", "at": [0, 1]}]))

    assert "height = " not in said.partition("; and")[0]


@pytest.mark.parametrize("inner", [room(1.5, 0), room(0.5, 0.5, 1, 1), room(-1, -1, 4, 4)], ids=["edge", "in", "round"])
def test_rooms_that_overlap_are_parted_by_their_fix_however_they_overlap(inner):
    plan = plan_file({"a": room(0, 0), "b": inner}, [link("a", "b", "door")])

    assert "overlaps 'a'" in refusal_that_its_fixes_mend(plan)


def test_a_room_that_overlaps_between_two_others_is_cut_back():
    rooms = {"a": room(0, 0), "c": room(4, 0), "b": room(1.5, 0, 2.5, 2)}
    said = refusal_that_its_fixes_mend(plan_file(rooms, [link("a", "b", "door"), link("b", "c", "door")]))

    assert "in [rooms.b], write at = [2, 0] and size = [2, 2]" in said
