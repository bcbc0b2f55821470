"""The pack's exporter and its menu, run against a stand-in for the editor, and with the real gymgen."""

import itertools
import runpy
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import unreal_editor as ue
from editors import HOSTILE, Exported, box, gymgen_program, tiers_in
from support import run
from unreal_editor import Actor, Geometry, Object, Rotator, StaticMesh, Transform, Vector

from gymgen.files.engines import unreal as scripts

COMPLEX = ue.CollisionTraceFlag.CTF_USE_COMPLEX_AS_SIMPLE
OVERLAP = ue.CollisionResponseType.ECR_OVERLAP
PYRAMID = Geometry.hull_of([(-100, -100, 0), (100, -100, 0), (100, 100, 0), (-100, 100, 0), (0, 0, 300)])
CUBE = Geometry.hull_of(list(itertools.product((-50, 50), repeat=3)))


def block(x=100, y=100, z=100, *, center=(0, 0, 0), yaw=0, **values):
    element = Object(x=x, y=y, z=z, center=Vector(*center), rotation=Rotator(yaw=yaw))
    return ue.StaticMeshComponent(static_mesh=StaticMesh(CUBE, box_elems=[element]), **values)


def model(**values):
    return ue.StaticMeshComponent(static_mesh=StaticMesh(**values))


@pytest.fixture
def opened(monkeypatch):
    def open_level(*actors, **settings):
        editor = ue.Editor(Path.cwd(), actors, **settings)
        monkeypatch.setitem(sys.modules, "unreal", editor.unreal)
        return editor

    return open_level


@pytest.fixture
def export(opened):
    def export_level(*actors, **settings):
        opened(*actors, **settings)
        exporter = runpy.run_path(str(Path(scripts.__file__).with_name("gymgen_exporter.py")))
        return Exported(exporter["export_level"](Path.cwd()))

    return export_level


def test_a_meshs_simple_shapes_are_where_unreal_has_them_and_face_outward(export):
    log = Object(radius=50, length=200, center=Vector(), rotation=Rotator(pitch=90))
    copies = [Transform(Vector(1000, 0, 0)), Transform(Vector(2000, 0, 0), scale=Vector(1, 1, 3))]
    exported = export(
        Actor("Turned", block(400, 200, 100, center=(100, 0, 0)), turn=Rotator(yaw=90), scale=(2, 1, 1)),
        Actor("Inner", block(400, 200, 100, yaw=90), at=(0, 0, 500)),
        Actor("Mirrored", block(center=(300, 0, 0)), scale=(-2, 2, 2)),
        Actor("Ball", model(sphere_elems=[Object(radius=50, center=Vector(0, 0, 100))]), scale=(2, 2, 2)),
        Actor("Log", model(sphyl_elems=[log])),
        Actor("Copies", ue.InstancedStaticMeshComponent(static_mesh=block().static_mesh, instances=copies)),
    )

    assert exported.bounds("Turned") == box((-100, -200, -50), (100, 600, 50))
    assert exported.bounds("Inner") == box((-100, -200, 450), (100, 200, 550))
    assert exported.bounds("Mirrored") == box((-700, -100, -100), (-500, 100, 100))
    assert exported.bounds("Ball") == box((-100, -100, 100), (100, 100, 300))
    assert exported.bounds("Log") == box((-150, -50, -50), (150, 50, 50))
    assert exported.bounds("Copies") == box((950, -50, -150), (2050, 50, 150))
    assert [exported.volume(name) for name in ("Turned", "Mirrored", "Copies")] == pytest.approx([16e6, 8e6, 4e6])
    assert exported.axes.to_metres(np.array([100.0, 200, 300])) == pytest.approx([1, 3, 2])


def test_a_stretched_round_component_stays_round(export):
    exported = export(
        Actor("Box", ue.BoxComponent(extent=(10, 20, 30)), scale=(1, 2, 3)),
        Actor("Sphere", ue.SphereComponent(radius=50), at=(0, 0, 500), scale=(4, 2, 3)),
        Actor("Capsule", ue.CapsuleComponent(radius=30, half_height=90), turn=Rotator(pitch=90), scale=(1, 5, 2)),
    )

    assert exported.bounds("Box") == box((-10, -40, -90), (10, 40, 90))
    assert exported.bounds("Sphere") == box((-100, -100, 400), (100, 100, 600))
    assert exported.bounds("Capsule") == box((-180, -30, -30), (180, 30, 30))


def meshed_actors():
    rock = StaticMesh(drawn=CUBE, hull=PYRAMID)
    return {
        "Road": Actor("Road", ue.SplineMeshComponent(static_mesh=rock, bent=CUBE), scale=(5, 1, 1)),
        "Rock": Actor("Rock", ue.StaticMeshComponent(static_mesh=rock), scale=(-1, 1, 1)),
        "Cave": Actor("Cave", model(drawn=CUBE, hull=PYRAMID, flag=COMPLEX)),
        "Barrier": ue.Volume("Barrier", ue.PrimitiveComponent(hull=PYRAMID)),
        "Grid": Actor("Grid", ue.DynamicMeshComponent(drawn=CUBE, hull=PYRAMID, collision_type=COMPLEX)),
    }


@pytest.mark.parametrize(
    ("settings", "volumes_m3"),
    [
        ({}, [5, 4, 1, 4, 1]),
        ({"complexity": COMPLEX}, [5, 1, 1, 4, 1]),
    ],
    ids=["usual", "complex by default"],
)
def test_hulls_volumes_and_bent_meshes_have_the_collision_that_a_pawn_meets(export, settings, volumes_m3):
    actors = meshed_actors()
    exported = export(*actors.values(), **settings)

    assert [exported.volume(name) / 1e6 for name in actors] == pytest.approx(volumes_m3)


def test_without_geometry_script_a_warning_names_each_thing_that_is_guessed(export):
    exported = export(*meshed_actors().values(), ue.Brush("OldWall"), has_plugin=False)

    assert [exported.volume(name) / 1e6 for name in ("Rock", "Cave", "Barrier")] == pytest.approx([1, 1, 12])
    assert [each.rpartition(": ")[2] for each in exported.warnings] == ["Road.", "Rock.", "Barrier, Grid.", "OldWall."]


def test_a_landscape_has_its_slope_and_its_hole(export):
    def height_at(x, y):
        return None if x > 5250 and y < 1050 else 100 + x / 10

    ground = ue.LandscapeHeightfieldCollisionComponent(bounds=[(0, 0, 100), (6300, 12600, 730)], height_at=height_at)
    exported = export(Actor("Hill", ground))
    x, y, z = exported.triangles("Hill").mean(axis=1).T

    assert exported.bounds("Hill") == box((0, 0, 100), (6300, 12600, 730), within=0.1)
    assert z == pytest.approx(100 + x / 10, abs=0.1)
    assert not ((x > 5300) & (y < 1000)).any()
    assert exported.area_facing("Hill", 2) == pytest.approx(6300 * 12600 - 1050 * 1050, rel=0.005)


def test_only_what_blocks_a_pawn_is_solid_whether_or_not_it_is_loaded(export):
    unloaded = Actor("Unloaded", block(), is_loaded=False)
    bare = block()
    bare.static_mesh.body_setup = None
    actors = [
        Actor("Wall", block(enabled=ue.CollisionEnabled.QUERY_ONLY)),
        unloaded,
        Actor("Zone", block(response=OVERLAP)),
        Actor("Bush", block(response=ue.CollisionResponseType.ECR_IGNORE)),
        Actor("Debris", block(enabled=ue.CollisionEnabled.PHYSICS_ONLY)),
        Actor("Off", block(), has_collision=False),
        Actor("Note", block(), is_editor_only_actor=True),
        Actor("Preview", block(is_editor_only=True)),
        Actor("Bare", bare, ue.StaticMeshComponent(static_mesh=None)),
        Actor("Crate", block(body_instance=Object(simulate_physics=True))),
        ue.Pawn("Guard", block()),
        ue.PlayerStart("Here", block(), at=(1, 2, 92)),
    ]
    exported = export(*actors)

    assert [each.label for each in actors if exported.is_solid(each.label)] == ["Wall", "Unloaded"]
    assert not unloaded.is_loaded
    assert exported.starts == [[1, 2, 92]]


def test_what_moves_kills_or_holds_water_is_marked(export):
    movable = ue.ComponentMobility.MOVABLE
    exported = export(
        Actor("Lift", block(mobility=movable), blueprint=ue.BlueprintGeneratedClass()),
        Actor("Spinner", block(mobility=movable), ue.MovementComponent()),
        Actor("Lit", block(mobility=movable), tags=["coins"], folder="Town/Docks"),
        ue.PhysicsVolume("Sea", block(response=OVERLAP), water_volume=True),
        ue.KillZVolume("Pit", block(response=OVERLAP)),
    )
    groups = {part.names[0]: part.groups for part in exported.parts if part.groups}

    assert [exported.motions(name) for name in ("Lift", "Spinner", "Lit")] == [{"WANDERS"}, {"WANDERS"}, {"NONE"}]
    assert groups == {"Lit": ("coins", "Town", "Docks"), "Sea": ("water",), "Pit": ("deadly",)}


def harbour():
    """Its floor ends at an x of 10 m. The hero jumps 1.25 m high, and nowhere near 30 m far."""
    return [
        Actor("Floor", block(2000, 600, 100), at=(0, 0, -50)),
        Actor("Step", block(200, 200, 75), at=(600, 0, 37.5)),
        Actor("Island", block(400, 400, 100), at=(4200, 0, -50)),
        ue.PlayerStart("Here", at=(-800, 100, 92)),
        Actor("goal_step", at=(600, 0, 75)),
        Actor("goal_island", at=(4200, 100, 0)),
        Actor(HOSTILE),
    ]


def run_script(folder, program):
    Path("Saved").mkdir(exist_ok=True)
    Path("Saved/gymgen-program.txt").write_text(f'"{program}"\n', "utf-8-sig")
    runpy.run_path(str(Path(folder, "gymgen_audit.py")), run_name="__main__")


def wait_for(editor):
    while editor.tickers:
        time.sleep(0.02)
        editor.tickers[0](0.02)


@pytest.mark.slow
def test_the_menu_lists_the_goals_and_a_line_is_gone_to_and_drawn(opened):
    editor = opened(*harbour())
    run("build", "--profile", "hero", "--engine", "unreal", "--out", "pack")
    run_script("pack", gymgen_program())
    run_script("pack", gymgen_program())
    wait_for(editor)
    editor.choose("goal_<b>")
    editor.choose("goal_island")
    editor.choose("Open the Report")
    looks_at = [editor.camera.transform_location(Vector(x, 0, 0)) for x in range(0, 10000, 20)]

    assert editor.told[0] == "The last audit is still running."
    assert "surely reaches 2 of 3 goals" in editor.told[1]
    assert tiers_in(editor.labels) == {"goal_island": "impossible", "goal_step": "comfortable", HOSTILE: "comfortable"}
    assert editor.labels.count("Audit This Level") == 1
    assert not any("import os" in each.command for each in editor.entries)
    assert np.linalg.norm(np.reshape(editor.lines, (-1, 3)) - (4200, 100, 0), axis=1).min() < 50
    assert any(1000 < x <= 4200 and abs(z) < 20 for x, _, z in looks_at)
    assert editor.opened == [Path("Saved/gymgen/report.html").resolve().as_uri()]


@pytest.mark.parametrize("program", ["nowhere/gymgen", "./broken", sys.executable], ids=["none", "broken", "other"])
def test_a_gymgen_that_is_missing_or_does_not_finish_is_asked_for(opened, program):
    editor = opened(*harbour())
    Path("broken").write_text("This is no program.", "utf-8")
    Path("broken").chmod(0o755)
    run_script(Path(scripts.__file__).parent, program)
    wait_for(editor)

    (told,) = editor.told
    assert "'which gymgen'" in told and str(Path.cwd() / "Saved" / "gymgen-program.txt") in told


def test_nothing_is_exported_during_play(opened):
    editor = opened(*harbour())
    editor.is_playing = True
    run_script(Path(scripts.__file__).parent, gymgen_program())

    assert editor.told == ["Stop playing, and then audit again."]
    assert not Path("gymgen-scenes").exists()
