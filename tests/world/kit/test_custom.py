import json
from pathlib import Path

import numpy as np
import pytest
import trimesh
from support import built, profile, refused, run, solid_mesh

import gymgen
from gymgen.world.kit.catalogue import recipes
from gymgen.world.kit.custom import custom_piece


@pytest.mark.parametrize("rise", [0.5, 2.5, 2.3125, 7])
def test_one_off_stairs_have_equal_legal_risers(rise):
    result = run("piece", "stairs_straight", "--profile", "hero", "--size", f"rise={rise}m", "--out", "out")
    levels = np.unique(trimesh.load_mesh("out/stairs_straight.glb").vertices[:, 1].round(5))
    risers = np.diff(levels)

    assert levels[-1] == rise
    assert risers == pytest.approx(risers[0], abs=1e-4)
    assert 0.1 < risers[0] < 0.35
    assert json.loads(Path("out/stairs_straight.json").read_text("utf-8"))["tier"] == "comfortable"
    assert ("off the 0.25 m grid" in result.stderr) is (rise == 2.3125)


@pytest.mark.parametrize(
    ("id", "size", "limit"),
    [
        ("doorway", "width=0.5", "door_sure"),
        ("doorway", "height=1.5", "ceiling_sure"),
        ("gap_comfortable", "gap=7", "gap_sure"),
        ("ramp", "angle=60", "slope_sure"),
        ("wall_unclimbable", "height=1.5", "ledge_never"),
    ],
)
def test_a_size_that_does_not_suit_the_character_names_the_limit(id, size, limit):
    assert limit in run("piece", id, "--profile", "hero", "--size", size).stderr
    assert not run("piece", id, "--profile", "hero").stderr


def test_two_sizes_of_one_piece_do_not_overwrite_each_other():
    for rise in ("1m", "2m"):
        run("piece", "ramp", "--profile", "hero", "--size", f"rise={rise}")

    assert len(list(Path("output").rglob("ramp.glb"))) == 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["stair"], "did you mean"),
        (["ramp", "--size", "hight=1"], "rise, width"),
        (["doorway", "--size", "width=9"], "length greater"),
    ],
)
def test_a_wrong_piece_or_size_is_explained(arguments, words):
    assert words in refused("piece", *arguments, "--profile", "hero")


def test_every_size_of_every_piece_is_built_or_refused_at_both_extremes():
    metrics, made = built("hero").metrics, 0
    for id, recipe in recipes(metrics.sizes).items():
        for key in recipe.sizes:
            for value in ("1", "89") if key == "angle" else ("0.0625", "0.1875", "12"):
                try:
                    piece = custom_piece(metrics, id, {key: value}).piece
                except gymgen.GymgenError as error:
                    assert "needs" in str(error)
                    continue
                made += 1
                assert np.ptp(piece.bounds, axis=0).min() > 0

    assert made > 300


def flight(id, **sizes):
    """The heights of its steps, and its far corner, in metres."""
    metrics = gymgen.get_metrics(profile("hero"))
    custom = custom_piece(metrics, id, {key: str(value) for key, value in sizes.items()})
    tops = {face.points[0][1] for face in custom.piece.faces if face.normal[1] > 0.99}
    return sorted(map(metrics.grid.metres, tops)), metrics.grid.point_m(custom.piece.far_corner), custom


@pytest.mark.parametrize("id", ["stairs_straight", "stairs_l", "stairs_u", "stairs_spiral", "stairwell_u"])
@pytest.mark.parametrize(("sizes", "count"), [({"steps": 13}, 13), ({"riser": 0.2}, 15), ({"riser": 0.17}, 18)])
def test_stairs_are_sized_by_their_step_count_or_their_riser(id, sizes, count):
    tops, _, custom = flight(id, **sizes)

    assert tops == pytest.approx([3 * (i + 1) / count for i in range(count)], abs=1e-5)
    assert any("does not divide" in each for each in custom.warnings) == (sizes.get("riser") == 0.17)


def test_a_riser_and_a_count_give_the_rise_and_a_length_gives_the_tread():
    assert flight("stairs_straight", riser=0.15, steps=10)[1][1] == 1.5
    assert [flight("stairs_straight", length=length)[1][2] for length in (4, 8)] == [4, 8]
    assert "impossible" in " ".join(flight("stairs_straight", length=2)[2].warnings)
    assert "only one" in refused(
        "piece", "stairs_l", "-p", "hero", "--size=rise=2", "--size=riser=0.2", "--size=steps=4"
    )


@pytest.mark.parametrize(("angle", "facing"), [(90, "+x"), (180, "-z"), (360, "+z"), (450, "+x"), (135, None)])
@pytest.mark.slow
def test_a_spiral_turns_by_its_angle(angle, facing):
    tops, _, custom = flight("stairs_spiral", angle=angle, rise=4.5)
    piece = custom.piece

    assert tops[-1] == 4.5 and piece.bounds[0] == (0, 0, 0)
    assert [socket.facing for socket in piece.sockets] == list(filter(None, ["-z", facing]))
    assert all(solid_mesh(solid.faces()).is_watertight for solid in piece.solids)


def test_a_pit_that_can_be_climbed_out_of_or_has_no_run_up_is_warned_about():
    assert flight("pit_impossible", depth=2)[2].warnings == ()
    assert "no barrier: a 0.5 m ledge" in " ".join(flight("pit_impossible", depth=0.5)[2].warnings)
    assert "its run-up is 0.125 m" in " ".join(flight("pit_challenging", length=6)[2].warnings)
