"""`[gym]`, `[colors]`, `[camera]` and `[pieces]`: the gym and the kit as a studio wants them."""

import io
import itertools
import json
from pathlib import Path

import numpy as np
import pygltflib
import pytest
import shapely
from levels import audited
from PIL import Image
from support import SEEDS, SHIPPED, built, contents, manifest_in, placed_triangles, profile, refused, run

import gymgen
from gymgen.character.profile.schema import Colors
from gymgen.world.geometry.materials import MATERIALS

STUDIO = """
extends = "hero"
unit = "cm"
[kit]
door_width = 120
[pieces.wall_tall]
from = "wall"
height = "6 m"
[pieces.curve]
from = "stairs_spiral"
angle = 90
steps = 12
[gym]
stations = ["gaps", "gap_ruler", "camera"]
gap_ruler = { from = 200, to = 400, step = 25 }
[colors]
comfortable = "#33aa55"
mannequin = "#F00"
[camera]
distance = 400
height = 160
"""


def saved(text):
    Path("studio.toml").write_text(text, "utf-8")
    return "studio.toml"


def sizes_in(build, station):
    return [trial.obstacle.size for group in build.gym.groups if group.id == station for trial in group.trials]


def test_only_the_chosen_stations_are_built_with_the_studios_ruler():
    build = gymgen.build(gymgen.load_profile(saved(STUDIO)))

    assert {group.id for group in build.gym.groups if group.is_destination} == {"hub", "gaps", "gap_ruler", "camera"}
    assert sizes_in(build, "gap_ruler") == pytest.approx(np.arange(2, 4.01, 0.25))


@pytest.mark.parametrize("id", ["hub", *(group.id for group in built("ut2003").gym.groups if group.is_destination)][1:])
@pytest.mark.sweep
def test_any_one_station_makes_a_gym(id):
    gym = gymgen.build(profile("ut2003", **{"gym.stations": id})).gym

    twins = {"calibration_gaps"} if id == "calibration" else set()  # Its gaps are at the edge of the pit.
    assert {group.id for group in gym.groups if group.is_destination} == {"hub", id, *twins}


@pytest.mark.parametrize("source", SHIPPED + SEEDS)
@pytest.mark.sweep
def test_each_ruler_runs_from_a_sure_size_past_the_impossible_one(source):
    build = built(source)
    for station, kind in (("gap_ruler", "gap"), ("block_ruler", "ledge")):
        sizes = sizes_in(build, station)

        assert sizes[0] <= build.metrics[f"{kind}_sure"].value and sizes[-1] > build.metrics[f"{kind}_impossible"].value
        assert 4 <= len(sizes) <= 32


@pytest.mark.parametrize("source", ["hero", "kid", "godot", "half-life", *SEEDS[:3]])
def test_no_barred_landing_is_within_a_jump_of_one_that_can_be_reached(source):
    build = built(source)
    placed, metres = {each.id: each for each in build.gym.placements}, build.metrics.grid.metres
    tops = [
        (trial, shapely.MultiPoint(placed_triangles(placed[trial.id]).reshape(-1, 3)[:, ::2]).envelope)
        for trial in build.gym.trials
        if trial.obstacle.kind in ("gap", "ledge")
    ]
    pairs = [(a, b) for a, b in itertools.product(tops, tops) if a[0].verdict.tier != "impossible" == b[0].verdict.tier]

    assert pairs
    for (start, start_area), (end, end_area) in pairs:
        band = build.metrics.cast.lead.gap_band(rise_m=metres(end.goal[1] - start.goal[1]))
        assert metres(start_area.distance(end_area)) > band.never, (start.id, end.id)


@pytest.mark.slow
def test_the_audit_finds_no_way_onto_a_barred_landing():
    build = gymgen.build(profile("hero", **{"gym.stations": "ledges,gaps"}))
    grid, trials = build.metrics.grid, {trial.id: trial for trial in build.gym.trials}
    world = [
        placed_triangles(each, collision=True) * grid.fine_m for each in build.gym.placements if each.piece.is_solid
    ]
    ids = [f"{kind}_{tier}" for kind in ("gap", "ledge") for tier in ("comfortable", "impossible")]
    goals = audited(world, build.metrics.profile, (0, 0, 0), *(grid.point_m(trials[id].goal) for id in ids)).goals

    assert [goal.is_sure for goal in goals] == [True, False, True, False]


def test_the_camera_station_shows_a_boom_that_is_clear_under_each_ceiling():
    build = gymgen.build(gymgen.load_profile(saved(STUDIO)))
    placed, metres = {each.id: each for each in build.gym.placements}, build.metrics.grid.metres

    assert "camera" not in [group.id for group in built("hero").gym.groups]
    for id in ("camera_door", "camera_room", "camera_steep"):
        roof, *_ = placed[id].piece.hulls
        assert 0 < metres(roof.y[0] - placed[f"{id}_boom"].bounds[1][1]) < 0.4


def test_every_material_can_be_coloured():
    assert list(Colors.model_fields) == list(MATERIALS)


@pytest.mark.slow
def test_a_colour_is_in_every_file_that_shows_it():
    run("build", "--profile", saved(STUDIO), "--out", "out", *(f"--format={each}" for each in ("glb", "obj", "map")))
    files, gym = contents("out"), pygltflib.GLTF2().load("out/gym.glb")
    mannequin = next(each for each in gym.materials if each.name == "gym_mannequin")

    for name in ("gym_comfortable", "map_comfortable"):
        assert Image.open(io.BytesIO(files[f"textures/{name}.png"])).convert("RGB").getpixel((9, 9)) == (
            0x33,
            0xAA,
            0x55,
        )
    assert files["textures/gym_comfortable.png"] in files["gym.glb"] and b"#33aa55" in files["sheet.html"]
    assert mannequin.pbrMetallicRoughness.baseColorFactor == [1, 0, 0, 1]
    assert b"gym_mannequin\nKd 1.0000 0.0000 0.0000" in files["gym.mtl"]
    assert {"id": "gym_comfortable", "srgb": [0x33, 0xAA, 0x55], "grid": True} in manifest_in("out")["materials"]


@pytest.mark.slow
def test_a_godot_material_follows_the_profile_until_the_user_changes_it():
    build, material = (
        ("build", "--profile", "godot", "--engine", "godot", "--out", "out"),
        Path("out/materials/gym_mannequin.tres"),
    )
    run(*build)
    run(*build, "--set", "colors.mannequin=ff0000")
    followed = material.read_bytes()
    material.write_bytes(mine := followed.replace(b"1.0000, 0.0000, 0.0000", b"0.5, 0.5, 0"))
    run(*build)

    assert mine != followed and material.read_bytes() == mine


@pytest.mark.parametrize(
    "choice", [[], *(["--engine", each] for each in ("unity", "unreal", "godot", "blender"))], ids=str
)
@pytest.mark.slow
def test_a_studios_piece_is_in_every_pack(choice):
    run("build", "--profile", saved(STUDIO), "--out", "out", *choice)
    piece = next(each for each in manifest_in("out")["pieces"] if each["id"] == "wall_tall")

    assert piece["max"] == [4, 6, 0.25]
    assert b"wall_tall" in Path("out", piece["files"][0]).read_bytes()


def test_the_new_tables_outlast_init_a_manifest_and_inheritance():
    studio = gymgen.load_profile(saved(STUDIO)).model_dump(exclude={"name"})
    run("init", "copy", "--from", "studio.toml")
    run("build", "--profile", "studio.toml", "--out", "out", "--format", "glb")
    Path("listed.json").write_text(json.dumps(manifest_in("out")["profile"] | {"unit": "m"}), "utf-8")
    Path("child.toml").write_text(
        'extends = "studio"\ncamera = "none"\npieces.curve = "none"\npieces.wall_tall.length = 200', "utf-8"
    )
    child = gymgen.load_profile("child.toml")

    assert gymgen.load_profile("copy").model_dump(exclude={"name"}) == studio
    assert gymgen.load_profile("listed.json").model_dump(exclude={"name"}) == studio | {"unit": "m"}
    assert child.camera.distance is None
    assert [(piece.id, [size.value for size in piece.sizes]) for piece in child.pieces] == [("wall_tall", [6, 2])]


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ('[gym]\nstations = ["gapz"]', "did you mean 'gaps'?"),
        ("[gym]\nstations = 3", "not a list"),
        ("[gym]\ngap_ruler = 3", "write gym.gap_ruler.from"),
        ("[gym]\ngap_ruler = { from = 9, to = 2 }", "runs backwards"),
        ("[gym]\ngap_ruler = { from = 1, to = 7.4, step = 0.1 }", "65 lanes"),
        ("[gym]\nblock_ruler = { step = 0 }", "outside the range"),
        ("[gym]\nblock_ruler = { form = 1 }", "did you mean 'from'?"),
        ('[colors]\ncomfortable = "green"', "not a colour"),
        ("[colors]\ncomfortable = #33aa55", "put a colour in quotes"),
        ('[colors]\ncomfy = "#333"', "colors.comfy"),
        ("[camera]\nheight = 1.6", "no distance"),
        ("[camera]\ndistance = 400", 'write "400 cm"'),
        ("[pieces.tall]\nheight = 6", "does not say what it is made from"),
        ("[pieces.tall]", "does not say what it is made from"),
        ('[pieces.tall]\nfrom = "wal"', "did you mean 'wall'?"),
        ('[pieces.tall]\nfrom = "wall"\nrise = 2', "its sizes are length, height"),
        ('[pieces.tall]\nfrom = "wall"\nheight = "high"', "pieces.tall.height"),
        ('[pieces.tall]\nfrom = "doorway"\nwidth = 9', "a length greater than"),
        ('[pieces.wall]\nfrom = "wall"', "already has a piece"),
        ('[pieces."../up"]\nfrom = "wall"', "cannot be a piece's id"),
        ('[pieces.con]\nfrom = "wall"', "Windows reserves"),
        ('[[pieces]]\nfrom = "wall"', "write [pieces.wall_tall]"),
        ("[kit]\ndoor_widht = 1", "did you mean 'door_width'?"),
    ],
)
def test_a_mistake_in_a_table_is_named_and_nothing_is_written(lines, said):
    assert said in refused("build", "--profile", saved(f'extends = "hero"\n{lines}\n'))
    assert not Path("output").exists()
