"""A new kind of link is one file and a line in a table. This file is such a kind, with its tests."""

import json
from pathlib import Path

import jsonschema
import pytest
from plans import build, link, open_room, plan_file
from support import manifest_in, run, run_json

from gymgen.world.plans.links.ascent import entrances_to_higher_room
from gymgen.world.plans.links.entrances import floor_at_entrance, opening_at, standing_depth
from gymgen.world.plans.links.kind import LinkKind
from gymgen.world.plans.links.table import LINK_KINDS
from gymgen.world.plans.proposal import Proposal


def kind_called(name, *, is_two_way):
    """Returns a kind of link that builds nothing, and has the game carry the player up or down the edge of a room."""

    def proposal_at(draft, link, entrance):
        lower, upper = link.lower_first
        upper_entrance = entrance.at_height(upper.y)
        foot = draft.frame_at_middle(entrance).point(0, 0, -standing_depth(draft))
        head = draft.frame_at_middle(upper_entrance).point(0, 0, standing_depth(draft))
        start, end = (foot, head) if link.start == lower else (head, foot)
        below = floor_at_entrance(draft, lower, entrance)
        on_top = floor_at_entrance(draft, upper, upper_entrance.reversed)
        return Proposal(
            openings=opening_at(draft, upper_entrance),
            connector=draft.connector(start, end, is_two_way=is_two_way),
            kept_clear=[below, on_top],
        )

    def place(draft, link):
        entrances = entrances_to_higher_room(draft, link)
        return draft.first_fit(proposal_at(draft, link, entrance) for entrance in entrances)

    return LinkKind(name, place=place, built_as="two marked ends", is_one_way=not is_two_way)


@pytest.fixture(autouse=True)
def _lines_in_the_table(monkeypatch):
    monkeypatch.setitem(LINK_KINDS, "rope", kind_called("rope", is_two_way=True))
    monkeypatch.setitem(LINK_KINDS, "pole", kind_called("pole", is_two_way=False))


def up_a_cliff(*links):
    """Writes a plan with these links, whose goal is in a room two storeys above the one beside it."""
    return plan_file({"foot": open_room(0, 0), "top": open_room(2, 0, storey=2, goal=True)}, links)


def tier_of_the_saved_mesh():
    """Returns the tier of the goal, as an audit of the built mesh alone finds it."""
    return run_json("audit", "out/levels/plan_collision.glb", "-p", "hero")["goals"][0]["tier"]


@pytest.mark.slow
def test_a_rope_reaches_the_manifest_the_sheet_and_both_audits():
    result = build(up_a_cliff(link("top", "foot", "rope")), "--format=map")
    manifest = manifest_in("out")
    (connector,) = manifest["levels"][0]["connectors"]

    assert result.exit_code == 0 and "top comfortable" in result.stdout
    assert (connector["id"], connector["start"][1], connector["end"][1]) == ("rope_top_foot", 6, 0)
    jsonschema.validate(manifest, json.loads(Path("out/manifest.schema.json").read_text("utf-8")))
    assert "two marked ends" in Path("out/sheet.html").read_text("utf-8")
    assert "link_rope_top_foot_top" in Path("out/levels/plan.map").read_text("utf-8")
    assert tier_of_the_saved_mesh() == "comfortable"
    assert run("diff", "out", "out").exit_code == 0


@pytest.mark.parametrize(("rooms", "tier"), [(("foot", "top"), "comfortable"), (("top", "foot"), "impossible")])
@pytest.mark.sweep
def test_a_link_that_goes_one_way_is_held_to_that_way(rooms, tier):
    result = build(up_a_cliff(link(*rooms, "pole")))

    assert result.exit_code == 0 and f"top {tier}" in result.stdout
    assert tier_of_the_saved_mesh() == tier
