"""The pack's exporter and its window, run against a stand-in for the editor, and with the real gymgen."""

import json
from math import pi, sqrt
from pathlib import Path

import numpy as np
import pytest
import trimesh
from editors import HOSTILE, UNITY_PACK, Exported, box, gymgen_program, in_unity, tiers_in
from support import run, run_json

VECTORS = ("at", "turn", "scale", "center", "size")
PYRAMID = [(-1, 0, -1), (1, 0, -1), (1, 0, 1), (-1, 0, 1), (0, 3, 0)]
# Unity shows the side from which a triangle is clockwise, so this one looks up.
TRIANGLE = {"vertices": [(0, 0, 0), (0, 0, 2), (3, 0, 0)], "triangles": [0, 1, 2]}


def xyz(values):
    return dict(zip("xyz", values, strict=True))


def with_vectors(**values):
    return {key: xyz(value) if key in VECTORS else value for key, value in values.items()}


def part(type, **values):
    return with_vectors(type=type, **values)


def thing(name, *components, **values):
    return with_vectors(name=name, components=components, **values)


def cube(size=(1, 1, 1), **values):
    return part("BoxCollider", size=size, **values)


def mesh(vertices, triangles, **values):
    return part("MeshCollider", sharedMesh={"vertices": list(map(xyz, vertices)), "triangles": triangles}, **values)


def terrain(**values):
    return part("TerrainCollider", terrainData=with_vectors(**values))


def level(*more, name="Harbour"):
    """Its floor ends at an x of 10. The hero jumps 1.25 m high, and nowhere near 30 m far."""
    things = [
        thing("Floor", cube((20, 1, 6)), at=(0, -0.5, 0)),
        thing("Step", cube((2, 0.75, 2)), at=(6, 0.375, 0)),
        thing("Island", cube((4, 1, 4)), at=(42, -0.5, 0)),
        thing("Hero", part("CharacterController"), at=(-8, 0.9, 1)),
        thing("goal_step", at=(6, 0.75, 0)),
        thing("goal_island", at=(42, 0, 1)),
    ]
    return thing(name, below=[*things, *more])


def in_editor(scenes, *steps, settings=()):
    run("build", "--profile", "hero", "--engine", "unity", "--out", UNITY_PACK, *settings)
    Path("scenes.json").write_text(json.dumps(scenes), "utf-8")
    return in_unity(*steps, driver="SceneDriver")


EVERY_KIND = [
    thing("Turned", cube((4, 1, 2), center=(1, 0, 0)), at=(0, 0, 20), turn=(0, 90, 0), scale=(2, 1, 1)),
    thing("Diagonal", cube((2, 1, 2)), at=(0, 0, 30), turn=(0, 45, 0)),
    thing("Parent", at=(0, 0, 40), scale=(-2, 2, 2), below=[thing("Mirrored", cube(), at=(3, 0, 0))]),
    thing("Ball", part("SphereCollider", radius=0.5, center=(0, 1, 0)), at=(0, 0, 50), scale=(1, 2, -3)),
    thing("Log", part("CapsuleCollider", radius=0.5, height=3, direction=0), at=(0, 0, 60), scale=(2, 1, 1.5)),
    thing("Pyramid", mesh(PYRAMID, [], convex=True), at=(0, 0, 70)),
    thing("Sheet", mesh(**TRIANGLE), at=(0, 0, 80)),
    thing("MirroredSheet", mesh(**TRIANGLE), at=(0, 0, 90), scale=(-1, 1, 1)),
    thing("Emptied", mesh([], [], convex=True), part("MeshCollider")),
    thing(
        "Hill",
        terrain(size=(8, 10, 12), heightmapResolution=5, riseAlongX=0.2, holeX=3, holeZ=0, treeInstanceCount=1),
        at=(0, 1, 100),
        turn=(0, 30, 0),
    ),
    thing("Zone", cube(isTrigger=True), at=(0, 0, -10)),
    thing("Decor", cube(), at=(0, 0, -20), layer=9),
    thing("Included", cube(includeLayers={"value": 1}), at=(0, 0, -30), layer=9),
    thing("Excluded", cube(excludeLayers={"value": 1}), at=(0, 0, -40)),
    thing("Disabled", cube(enabled=False)),
    thing("Off", active=False, below=[thing("UnderOff", cube())]),
    thing("Note", cube(), tag="EditorOnly"),
    thing("Crate", cube(), part("Rigidbody"), at=(0, 0, -50)),
]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    scenes = [level(), thing("Added", below=EVERY_KIND), thing("Unloaded", active=False, below=[thing("Far", cube())])]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("unity"))
        (path,) = in_editor(scenes, "export")["looks"]
    return Exported(path)


def test_each_collider_is_where_unity_has_it_and_faces_outward(exported):
    assert exported.bounds("Turned") == box((-1, -0.5, 14), (1, 0.5, 22)), "a positive yaw takes +X to -Z"
    assert exported.bounds("Diagonal") == box((-sqrt(2), -0.5, 30 - sqrt(2)), (sqrt(2), 0.5, 30 + sqrt(2)))
    assert exported.bounds("Mirrored") == box((-7, -1, 39), (-5, 1, 41))
    assert exported.bounds("Ball") == box((-1.5, 0.5, 48.5), (1.5, 3.5, 51.5))
    assert exported.bounds("Log") == box((-3, -0.75, 59.25), (3, 0.75, 60.75))
    assert exported.bounds("MirroredSheet") == box((-3, 0, 90), (0, 0, 92))
    assert [exported.volume(name) for name in ("Turned", "Mirrored", "Pyramid")] == pytest.approx([16, 8, 4])
    assert exported.volume("Ball") == pytest.approx(4 / 3 * pi * 1.5**3, rel=0.1)
    assert [exported.area_facing(name, 1) for name in ("Sheet", "MirroredSheet")] == pytest.approx([3, 3])


def test_a_terrain_has_its_slope_and_its_hole_and_takes_no_turn(exported):
    middles = exported.triangles("Hill").mean(axis=1)

    assert exported.bounds("Hill") == box((0, 1, 100), (8, 3, 112))
    assert middles[:, 1] == pytest.approx(1 + middles[:, 0] / 4)
    assert exported.area_facing("Hill", 1) == pytest.approx(8 * 12 - 2 * 3)
    assert not ((middles[:, 0] > 6) & (middles[:, 2] < 103)).any()
    assert exported.warnings == ["The trees of the terrain Hill are left out."]


def test_only_what_the_player_collides_with_is_solid(exported):
    passed = ("Zone", "Decor", "Excluded", "Disabled", "UnderOff", "Note", "Far", "Crate", "Hero", "Emptied")

    assert [name for name in ("Floor", "Included", *passed) if exported.is_solid(name)] == ["Floor", "Included"]
    assert exported.bounds("Zone") == box((-0.5, -0.5, -10.5), (0.5, 0.5, -9.5))
    assert exported.motions("Crate") == {"LOOSE"}
    assert exported.starts == [pytest.approx([-8, 0.9, 1])]


@pytest.mark.slow
def test_the_tagged_player_is_the_start_and_only_the_games_own_scripts_move_things():
    def script(path):
        return part("MonoBehaviour", path=path, text="void Update() {\n transform.position += way;\n}")

    things = [
        thing("Rig", part("Rigidbody"), tag="Player", at=(2, 1, 0), below=[thing("Body", cube())]),
        thing("Lift", cube(), part("Rigidbody", isKinematic=True)),
        thing("Animated", part("Animator"), below=[thing("Arm", cube())]),
        thing("Scripted", cube(), script("Assets/Mover.cs")),
        thing("Modelled", cube(), script("Packages/com.unity.probuilder/Mesh.cs")),
        thing("Pond", cube(isTrigger=True), layer=4),
    ]
    exported = Exported(*in_editor([level(*things)], "export")["looks"])
    motions = {name: exported.motions(name) for name in ("Lift", "Arm", "Scripted", "Modelled", "Pond")}

    assert exported.starts == [[2, 1, 0]]
    assert not exported.is_solid("Body") and not exported.is_solid("Hero")
    assert [name for name, each in motions.items() if each == {"WANDERS"}] == ["Lift", "Arm", "Scripted"]
    assert (motions["Modelled"], motions["Pond"]) == ({"NONE"}, {"HOLDS_UP"})


@pytest.mark.slow
def test_an_open_prefab_is_exported_alone_under_its_own_name():
    (path,) = in_editor([level()], "prefab:Step", "export")["looks"]

    assert Path(path) == Path("gymgen-scenes/Step.gymscene").resolve()
    assert {each.names[0] for each in Exported(path).parts} == {"Step"}


@pytest.mark.slow
def test_a_level_that_is_one_mesh_collider_has_the_tiers_of_its_model():
    run("build", "--profile", "hero", "--level", "course", "--no-audit", "--out", "plain")
    model = trimesh.load("plain/levels/course_collision.glb").to_geometry()
    (plan,) = json.loads(Path("plain/manifest.json").read_bytes())["levels"]
    mirror = np.array([-1, 1, 1])  # Unity's importers negate x, and wind each face again.
    things = [
        thing("Course", mesh((model.vertices * mirror).tolist(), model.faces[:, ::-1].ravel().tolist())),
        thing("Spawn", tag="Respawn", at=(plan["spawn"]["at"] * mirror).tolist()),
        *(thing(goal["id"], at=(goal["at"] * mirror).tolist()) for goal in plan["goals"]),
    ]
    (path,) = in_editor([thing("Course", below=things)], "export")["looks"]

    def tiers(level):
        return {goal["name"]: goal["tier"] for goal in run_json("audit", level, "--profile", "hero")["goals"]}

    assert tiers(path) == tiers("plain/levels/course_collision.glb") != {}


@pytest.mark.slow
def test_a_click_lists_the_goals_and_a_row_is_framed_and_drawn():
    scene = level(thing(HOSTILE, at=(0, 0, 0)), name='a" --out "b')
    steps = [f'path:"{gymgen_program()}"', "menu", "look", "wait", "look"]
    steps += ["press:goal_island", "press:Open the report", "look", "press:Audit", "reload", "look"]
    running, listed, gone_to, stopped = in_editor([scene], *steps)["looks"]
    drawn = np.array([list(each.values()) for each in gone_to["drawn"]])

    assert running["shown"] == ["Auditing..."]
    assert "surely reaches 2 of 3 goals" in listed["shown"][0]
    assert tiers_in(listed["shown"]) == {
        "goal_island": "impossible",
        "goal_step": "comfortable",
        HOSTILE: "comfortable",
    }
    assert listed["drawn"] == []
    assert 10 < gone_to["framed"]["center"]["x"] <= 42
    assert np.linalg.norm(drawn - (42, 0, 1), axis=1).min() < 0.5
    assert gone_to["areHandlesAsFound"]
    assert gone_to["opened"] == Path("Library/gymgen/report.html").resolve().as_uri()
    assert (stopped["shown"], stopped["drawn"]) == (["The audit was stopped."], [])


@pytest.mark.slow
def test_play_mode_is_refused_and_a_missing_gymgen_is_asked_for():
    steps = ["play", "menu", "look", "play", "path:nowhere/gymgen", "menu", "look", f"type:{gymgen_program()}"]
    seen = in_editor([level()], *steps, "press:Audit", "wait", "look", settings=["--set", 'name=Zoë "#1" %g'])
    playing, missing, found = (each["shown"] for each in seen["looks"])

    assert playing == ["Stop playing, and then audit again."]
    assert "'which gymgen'" in missing[0] and missing[1] == "The path of gymgen"
    assert "surely reaches 1 of 2 goals" in found[0]
    assert seen["menuItem"] == "Tools/gymgen/Audit for Zoe 1 g"
