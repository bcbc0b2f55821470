"""Claims that hold for every station of every gym."""

import numpy as np
import pytest
import shapely
from support import SEEDS, built, heights_at, placed_triangles, profile

import gymgen

NUDGE = 1e-6
every_gym = pytest.mark.parametrize("source", ["hero", "heavy", "kid", "godot", "ut2003", "bare", *SEEDS])


def solids(build):
    return [each for station in build.gym.groups for each in station.placements if each.piece.is_solid]


def open_ground(build, *, level):
    """Where the body's middle can be on a flat floor at `level`, seen from above."""
    character, grid = build.metrics.profile, build.metrics.grid
    floors, walls = [], []
    for placement in solids(build):
        for hull in placement.piece.hulls:
            corners = np.array([placement.point(point) for face in hull.faces() for point in face.points])
            plan, low, high = shapely.MultiPoint(corners[:, ::2]).convex_hull, corners[:, 1].min(), corners[:, 1].max()
            if high == level:
                floors.append(plan)
            elif high > level and low < level + grid.counts(character.height):
                walls.append(plan)
    blocked = shapely.union_all(walls).buffer(grid.counts(character.radius + character.skin))
    return shapely.get_parts(shapely.union_all(floors).difference(blocked))


@every_gym
@pytest.mark.sweep
def test_every_trial_starts_within_a_walk_of_the_spawn(source):
    build = built(source)
    (home,) = (area for area in open_ground(build, level=0) if area.contains(shapely.Point(0, 0)))

    for trial in build.gym.trials:
        assert trial.id.startswith("building") or home.intersects(shapely.Point(trial.start[::2])), trial.id
    for group in build.gym.groups:
        assert not group.viewpoint or home.intersects(shapely.Point(group.viewpoint[::2])), group.id


@every_gym
def test_the_pit_is_no_way_across_and_has_a_way_out(source):
    build = built(source)
    jumps = [trial for trial in build.gym.trials if trial.obstacle.kind in ("gap", "headroom")]
    if source == "bare":
        assert not jumps and not any(trial.obstacle.jump for trial in build.gym.trials)
        return
    grid, ramps = build.metrics.grid, [each for each in solids(build) if each.id.startswith("way_out")]
    feet = [shapely.Point(ramp.socket("bottom").at[::2]).buffer(ramp.piece.far_corner.x / 2) for ramp in ramps]
    bottom, edge = ramps[0].socket("bottom").at[1], ramps[0].socket("top").at

    assert edge[1] == 0
    assert all(grid.metres(trial.goal[1] - bottom) > build.metrics["ledge_never"].value for trial in jumps)
    assert all(any(area.intersects(foot) for foot in feet) for area in open_ground(build, level=bottom))


@every_gym
@pytest.mark.slow
def test_each_gap_and_height_is_built_as_stated(source):
    build = built(source)
    grid, world = build.metrics.grid, np.concatenate([placed_triangles(each) for each in solids(build)])
    for trial in build.gym.trials:
        (x, y, z), size = trial.start, grid.counts(trial.obstacle.size)
        near = world[(world[:, :, 0].min(axis=1) <= x) & (world[:, :, 0].max(axis=1) >= x)]
        line = [heights_at(near, x, along + 0.5) for along in range(int(z), int(trial.goal[2]))]
        if trial.obstacle.kind == "gap":
            assert sum(floors[-1] < min(y, trial.goal[1]) - NUDGE for floors, _ in line) == size, trial.id
        elif trial.obstacle.kind in ("ledge", "step"):
            assert line[-1][0][-1] - line[0][0][-1] == pytest.approx(size), trial.id
        elif trial.obstacle.kind in ("ceiling", "headroom"):
            assert min(roof for _, roofs in line for roof in roofs if roof > NUDGE) == pytest.approx(size), trial.id


@every_gym
def test_no_two_solids_overlap_and_the_buildings_walls_meet(source):
    build = built(source)
    boxes = [
        (placement.id, np.array([placement.point(point) for face in hull.faces() for point in face.points]))
        for placement in solids(build)
        for hull in placement.piece.hulls
    ]
    ids = np.array([id for id, _ in boxes])
    low, high = (np.array([pick(corners, axis=0) for _, corners in boxes]) for pick in (np.min, np.max))
    overlaps = (np.minimum(high[:, None], high) - np.maximum(low[:, None], low) > NUDGE).all(axis=2) & (
        ids[:, None] != ids
    )
    walls = [each for each in solids(build) if each.id.startswith("building_wall")]

    assert not overlaps.any(), ids[overlaps.any(axis=0)]
    assert walls[-1].socket("right").at == walls[0].socket("left").at


def test_each_trial_is_lettered_with_its_size_and_tier():
    for station in built("hero").gym.groups:
        captions = {label.lines[:2] for label in station.labels}
        for trial in station.trials:
            size = (
                f"{trial.obstacle.size:.1f} deg".replace(".0", "")
                if trial.obstacle.kind == "slope"
                else f"{trial.obstacle.size:g} m"
            )
            assert captions & {(size, trial.verdict.tier), (size, f"{trial.verdict.tier} on foot")}


@pytest.mark.parametrize(
    ("setting", "lane"),
    [
        ({"mantle_reach": 1}, "ledge_mantle"),
        ({"air_jumps": 1}, "gap_air_jump"),
        ({"crouch_lift": 0.4}, "ledge_crouch_jump"),
        ({"speed_boost": 1.5}, "gap_speed_boost"),
        ({"moves": [{"name": "Side Step", "speed": 6, "jump_velocity": 3}]}, "gap_move_side_step"),
    ],
)
@pytest.mark.sweep
def test_an_ability_has_a_lane_only_when_the_profile_has_it(setting, lane):
    trials = {trial.id: trial for trial in gymgen.build(profile("hero", **setting)).gym.trials}

    assert len(trials[lane].verdicts[0].needs) == 1
    assert lane not in {trial.id for trial in built("hero").gym.trials}


def test_the_unreal_tournament_gym_shows_its_slope_bands_and_minds_its_world():
    slopes = {trial.id: trial.obstacle.size for trial in built("unreal-tournament").gym.trials}

    assert 19 < slopes["slope_comfortable"] <= 20 < slopes["slope_challenging"] < 35 < slopes["slope_impossible"]
    assert not any("world ends" in each for each in built("unreal-tournament").warnings)
    assert any(
        "world ends" in each
        for each in built("unreal-tournament", run_speed=4000, accel_time=10, speed_boost=3).warnings
    )
