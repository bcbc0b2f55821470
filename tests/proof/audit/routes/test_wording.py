"""The words for sizes and limits."""

from scenes import ground, marker, scene_report

from gymgen.core.units import Units
from gymgen.proof.audit.routes.wording import floor_size_text


def test_a_small_floor_is_not_said_to_have_no_area():
    sizes = [floor_size_text(Units(), area_m2) for area_m2 in (0, 0.4, 1)]

    assert sizes == ["under 1 square m", "under 1 square m", "1 square m"]


def test_a_limit_says_what_it_is_the_limit_of():
    floors = [ground("Near", (-12, 0)), ground("Far", (6.8, 10))]
    (goal,) = scene_report([*floors, marker("spawn", -2, 0, 0), marker("goal", 9.5, 0, 0)]).goals

    assert "wide, and the widest sure gap to that height is 5." in goal.reason
