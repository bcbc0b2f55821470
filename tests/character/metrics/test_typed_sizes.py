"""`[kit]`: sizes are built as typed, the rest are fitted around them, and all are judged."""

import random
import re

import pytest
from support import SEEDS, SHIPPED, built, profile, refused, run

import gymgen
from gymgen.character.metrics.sizes import Sizes
from gymgen.character.profile.schema import KitSettings

LENGTHS = [id for id in KitSettings.model_fields if id != "locked" and not id.startswith("slope")]


def sheet(source="hero", grid=None, **typed):
    settings = {f"kit.{id}": value for id, value in typed.items()} | ({"grid": grid} if grid else {})
    return gymgen.get_metrics(profile(source, **settings))


def test_every_design_size_can_be_typed():
    assert {*Sizes.names(), "floor_thickness", "locked"} == set(KitSettings.model_fields)


@pytest.mark.parametrize("id", LENGTHS)
@pytest.mark.sweep
def test_any_one_size_is_built_as_typed_to_the_centimetre(id):
    typed = round(sheet()[id].value + 0.03, 2)
    build = gymgen.build(profile("hero", **{f"kit.{id}": typed}))

    assert build.metrics[id].value == typed
    assert (typed / build.metrics.grid.fine_m) == pytest.approx(round(typed / build.metrics.grid.fine_m))


def test_a_studios_sizes_are_measured_in_its_pieces():
    typed = {
        "door_width": 120,
        "door_height": 240,
        "corridor_width": 300,
        "riser": 20,
        "tread": 30,
        "module": 400,
        "storey": 400,
    }
    build = gymgen.build(
        profile("unreal-third-person", grid="50uu", **{f"kit.{id}": value for id, value in typed.items()})
    )
    metres = build.metrics.grid.metres
    left, right, lintel = build.kit["doorway"].hulls
    steps = sorted({metres(y) for face in build.kit["stairs_straight"].faces for _, y, _ in face.points})
    _, one_side, other_side = build.kit["corridor_straight_wide"].hulls

    assert [metres(right.x[0] - left.x[1]), metres(lintel.y[0]), metres(right.x[1])] == [1.2, 2.4, 4]
    assert steps == pytest.approx([0.2 * i for i in range(21)])
    assert 3 < metres(other_side.x[0] - one_side.x[1]) < 4
    assert not [each for each in build.warnings if each.startswith("Your")]


def test_typing_a_door_changes_no_wall_floor_stair_or_module():
    plain, typed = sheet(), sheet(door_width=0.91)
    structure = (
        "wall_thickness",
        "floor_thickness",
        "storey",
        "module",
        "ledge_comfortable",
        "cover_half",
        "riser",
        "tread",
        "step_comfortable",
    )

    assert [typed[id].value for id in structure] == [plain[id].value for id in structure]


@pytest.mark.parametrize(
    ("id", "size", "said"),
    [
        ("door_width", 0.65, "Your 0.65 m door is uncertain; 0.66 m is sure."),
        ("door_width", 0.5, "Your 0.5 m door is impossible; 0.66 m is sure."),
        ("door_height", 1.9, "Your 1.9 m door height is uncertain; 1.96 m is sure."),
        ("storey", 2, "Your 1.75 m ceiling is impossible; 1.96 m is sure."),
        ("ledge_impossible", 1.5, "Your 1.5 m ledge_impossible is uncertain; 1.98 m is impossible."),
        ("gap_comfortable", 4, "Your 4 m gap_comfortable is challenging; 2.63 m is comfortable."),
        ("tread", 0.125, "stair pitch is impossible"),
        ("cover_full", 1.5, "may not hide a standing body"),
        ("module", 4.25, "half modules are off the 0.25 m grid"),
    ],
)
def test_a_size_that_does_not_work_is_judged_and_the_advised_one_is_not(id, size, said):
    warnings = " ".join(sheet(**{id: size}).warnings)
    advised = re.search(r"; ([\d.]+) m is (sure|impossible|comfortable)", said)

    assert said in warnings
    if advised and id != "storey":
        assert not [each for each in sheet(**{id: advised[1]}).warnings if each.startswith("Your")]


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        (["storey=4", "riser=0.18"], "make the storey 3.96 m"),
        (["storey=4", "ceiling_height=3", "floor_thickness=0.5"], "do not add up"),
        (["module=2", "door_width=2"], "door_width (2 m) does not fit in module (2 m)"),
        (["ceiling_height=2.4", "door_height=2.4"], "door_height (2.4 m) does not fit"),
        (["module=1", "wall_thickness=0.25"], "more than four times"),
        (["pit_length=8"], "make it 16 m or more"),
        (["door_width=0.912345"], "type a rounder size"),
    ],
)
def test_sizes_that_contradict_each_other_are_refused(settings, said):
    assert said in refused("build", "--profile", "hero", *(f"--set=kit.{each}" for each in settings))


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.sweep
def test_any_typed_sizes_are_built_as_typed_or_refused(seed):
    rng = random.Random(seed)
    source, spread = rng.choice(["hero", "kid", "godot", "bare"]), rng.choice([1.3, 1.3, 5])
    usual = sheet(source)
    typed = {
        id: max(0.01, round((usual[id].value or 1) * spread ** rng.uniform(-1, 1), 2)) for id in rng.sample(LENGTHS, 4)
    }
    try:
        build = gymgen.build(profile(source, **{f"kit.{id}": value for id, value in typed.items()}))
    except gymgen.GymgenError as error:
        assert "kit" in str(error)
    else:
        assert {id: build.metrics[id].value for id in typed} == typed
        assert all(piece.faces for piece in build.kit.values())


@pytest.mark.parametrize(
    "settings", [["door_height=1.5", "corridor_tight=0.4", "approach=0.5"], ["storey=1.75", "ledge_impossible=1"]]
)
@pytest.mark.slow
def test_no_typed_size_makes_a_label_of_the_gym_false(settings):
    pytest.importorskip("rapier3d", reason="Rapier has no build for this platform")
    run("build", "--profile", "hero", "--format", "glb", "--out", "out", *(f"--set=kit.{each}" for each in settings))

    assert run("verify", "out").exit_code == 0


@pytest.mark.parametrize("source", SHIPPED)
@pytest.mark.parametrize("coarser", [1, 2, 4])
@pytest.mark.sweep
def test_each_preset_has_sizes_that_a_designer_would_use_on_coarser_grids_too(source, coarser):
    metrics = sheet(source, grid=f"{profile(source).grid * coarser} m")
    body, size = metrics.profile, {row.id: row.value for row in metrics}

    assert size["door_height"] <= 1.55 * body.height and size["door_width"] <= 2 * 2 * (body.radius + body.skin)
    assert size["module"] <= 8 * size["door_width"] / 1.5
    assert body.step_height - 1e-6 <= size["ledge_comfortable"] <= 0.85 * size["ledge_challenging"]
    assert size["ledge_comfortable"] >= 0.65 * metrics["ledge_comfortable"].raw


def test_a_grid_of_sixty_inches_has_a_human_door():
    assert sheet(grid="60in")["door_height"].value == pytest.approx(90 * 0.0254)


@pytest.mark.parametrize("source", ["hero", "kid", "heavy", "unreal-third-person", "half-life", *SEEDS])
@pytest.mark.sweep
def test_the_module_the_storey_and_the_walls_follow_the_body_alone(source):
    rng, usual = random.Random(source), profile(source)
    structures = set()
    for _ in range(30):
        jump = {"jump_height": f"{usual.jump_height * rng.uniform(0.3, 4)} m", "air_jumps": rng.randrange(2)}
        speed = {
            "run_speed": f"{usual.run_speed * rng.uniform(0.7, 2)} m/s",
            "sprint_speed": "none",
            "walk_speed": "none",
        }
        metrics = gymgen.get_metrics(profile(source, **jump, **speed))
        structures.add(
            tuple(metrics[id].value for id in ("module", "storey", "wall_thickness", "ceiling_height", "door_width"))
        )

    assert len(structures) == 1


def test_rooms_that_are_too_low_for_the_jump_are_warned_about_only_if_their_height_was_typed():
    typed = {"kit.ceiling_height": 2.75}

    assert built("hero", jump_height=1.8, **typed).warnings == built("hero", jump_height=2).warnings == ()
    assert "hits the ceiling" in " ".join(built("hero", jump_height=2, **typed).warnings)


def test_a_boom_raises_ceilings_and_leaves_doors_alone():
    plain, boom = sheet(), gymgen.get_metrics(profile("hero", **{"camera.distance": 6, "camera.height": 1.6}))

    assert 1.6 + 6 * 0.342 < boom["ceiling_height"].value < 1.6 + 6 * 0.342 + 1.25
    assert [boom[id].value for id in ("door_width", "door_height", "module")] == [
        plain[id].value for id in ("door_width", "door_height", "module")
    ]
