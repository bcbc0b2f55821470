"""Claims that hold for every piece of every kit."""

import itertools
import math

import numpy as np
import pytest
from support import SEEDS, SHIPPED, built, heights_at, placed_triangles, solid_mesh

from gymgen.world.kit.placement import Placement, joined

every_kit = pytest.mark.parametrize("source", SHIPPED + SEEDS)
STEP = {"+x": (1, 0, 0), "-x": (-1, 0, 0), "+z": (0, 0, 1), "-z": (0, 0, -1)}
CURVED = ("arch", "arch_storey", "stairs_spiral", "stairwell_spiral", "pillar_round")
CURVED += ("cylinder", "wall_curved", "floor_curved")
NUDGE = 1e-3  # Fine-grid counts.


@pytest.mark.parametrize("source", ["hero", "godot", "unreal-tournament", *SEEDS[:3]])
@pytest.mark.slow
def test_each_piece_is_closed_and_its_convex_hulls_fill_it(source):
    for piece in built(source).kit.values():
        shells = [solid_mesh(solid.faces()) for solid in piece.solids]
        hulls = [solid_mesh(hull.faces()) for hull in piece.hulls]

        assert all(shell.is_watertight and shell.volume > 0 for shell in shells), piece.id
        assert all(hull.is_convex for hull in hulls), piece.id
        if piece.is_solid and not piece.colliders:
            assert sum(hull.volume for hull in hulls) >= sum(shell.volume for shell in shells) * (1 - 1e-9), piece.id
            assert np.allclose(np.min([hull.bounds[0] for hull in hulls], axis=0), piece.bounds[0]), piece.id


@every_kit
def test_one_pivot_rule_covers_every_piece_and_sockets_are_on_the_grid(source):
    build = built(source)
    cell = build.metrics.grid.cell
    for piece in build.kit.values():
        assert all(value % cell == 0 for socket in piece.sockets for value in socket.at), piece.id
        assert piece.curved is (piece.id in CURVED or not piece.is_solid), piece.id
        if piece.is_solid:
            assert piece.bounds[0][::2] == (0, 0), piece.id
        if piece.curved and piece.is_solid:
            assert piece.bounds[1][0] % cell == 0, piece.id


def test_tuning_the_jump_renames_nothing_and_resizes_no_architecture():
    before, after = built("hero").kit, built("hero", jump_height=2, run_speed=7).kit
    resized = {id.partition("_")[0] for id in before if before[id].bounds != after[id].bounds}

    assert list(before) == list(after)
    assert resized <= {"block", "gap", "pit", "platform", "wall", "ramp"}
    assert all(before[id].bounds == after[id].bounds for id in ("wall", "ramp", "doorway", "stairs_straight"))


def assert_flush(placement, other, socket):
    """Just before the join there is floor of one piece alone; just after it, of the other, and at the same height."""
    step = np.array(STEP[socket.facing]) * NUDGE
    for point, owner, stranger in ((socket.at - step, placement, other), (socket.at + step, other, placement)):
        floors, _ = heights_at(placed_triangles(owner, collision=True), point[0], point[2])
        assert np.abs(floors - socket.at[1]).min() < 0.01, (owner.id, "crack")
        floors, _ = heights_at(placed_triangles(stranger, collision=True), point[0], point[2])
        assert not (np.abs(floors - socket.at[1]) < 0.01).any(), (stranger.id, "overlap")


@every_kit
@pytest.mark.parametrize("width", ["", "_tight", "_wide"])
@pytest.mark.sweep
def test_a_ring_of_corridors_closes_exactly(source, width):
    kit = built(source).kit
    long = ["straight_half", "straight_quarter", "straight_quarter"] if not width else ["straight"]
    names = ["corner", *long, "tee", "straight", "corner", "straight", "cross"]
    ring = [Placement("first", kit[f"corridor_straight{width}"])]
    ends = [ring[0].socket("front")]
    for name in names:
        ring.append(joined(name, kit[f"corridor_{name}{width}"], "back", to=ends[-1]))
        ends.append(ring[-1].socket("front" if name.startswith("straight") else "right"))

    assert ends[-1].at == ring[0].socket("back").at
    for placement, other, socket in zip(ring, ring[1:] + ring[:1], ends, strict=True):
        assert_flush(placement, other, socket)


def walking_line(piece):
    """Points along the middle of the stairs, found from their sockets and footprint alone."""
    (x0, _, _), (x1, _, z1), (_, _, length) = piece.socket("bottom").at, piece.socket("top").at, piece.bounds[1]
    if piece.id == "stairs_spiral":
        middle, angles = length / 2, np.linspace(0.001, 1.5 * math.pi, 200)
        arc = np.stack([middle - (middle - x0) * np.cos(angles), middle + (middle - x0) * np.sin(angles)], axis=1)
        return np.concatenate([arc, np.linspace(arc[-1], (x1 + NUDGE, z1), 20)])
    turn = {"stairs_l": [(x0, z1)], "stairs_u": [(x0, length - x0), (x1, length - x0)]}.get(piece.id, [])
    end = np.array((x1, z1)) - np.array(STEP[piece.socket("top").facing][::2]) * NUDGE
    return np.concatenate([np.linspace(a, b, 80) for a, b in itertools.pairwise([(x0, NUDGE), *turn, end])])


@every_kit
@pytest.mark.parametrize("id", ["stairs_straight", "stairs_l", "stairs_u", "stairs_spiral"])
@pytest.mark.sweep
def test_stairs_climb_smoothly_to_the_storey_above_with_headroom(source, id):
    build = built(source)
    character, grid, stairs = build.metrics.profile, build.metrics.grid, Placement(id, build.kit[id])
    above = joined(
        "above",
        build.kit["floor_stairwell" if id == "stairs_straight" else "floor"],
        "stairs" if id == "stairs_straight" else "back",
        to=stairs.socket("top"),
    )
    own, line = placed_triangles(stairs, collision=True), walking_line(stairs.piece)
    both = np.concatenate([own, placed_triangles(above)])
    heights = np.array([heights_at(own, x, z)[0][-1] for x, z in line])
    strides = np.linalg.norm(np.diff(line, axis=0), axis=1)

    assert above.at[1] == build.metrics.sizes.storey
    assert heights[0] < 0.1
    assert (np.abs(np.diff(heights)) <= strides * math.tan(math.radians(character.max_slope)) + 1e-6).all()
    for (x, z), height in zip(line[::5], heights[::5], strict=True):
        roofs = heights_at(both, x, z)[1]
        assert not ((roofs > height + NUDGE) & (roofs < height + grid.counts(character.height))).any()
    assert_flush(stairs, above, stairs.socket("top"))


@pytest.mark.parametrize(("source", "grid"), [("hero", "0.25m"), ("hero", "1m"), ("unreal-third-person", "50uu")])
@pytest.mark.parametrize("storey", ["none", "450 cm"])
def test_two_half_flights_or_ramps_make_a_storey(source, grid, storey):
    build = built(source, grid=grid, **{"kit.storey": storey})

    for id in ("stairs_half", "ramp", "ramp_gentle", "ramp_steep"):
        assert 2 * build.kit[id].socket("top").at[1] == build.kit["wall_storey"].far_corner.y, id


@every_kit
@pytest.mark.parametrize("tier", ["comfortable", "challenging", "impossible"])
@pytest.mark.sweep
def test_a_pit_has_its_gap_a_run_up_and_a_floor_too_deep_to_climb_from(source, tier):
    build = built(source)
    metrics, pit = build.metrics, build.kit[f"pit_{tier}"]
    triangles, length = placed_triangles(Placement("pit", pit)), round(pit.far_corner.z)
    floors = np.array([heights_at(triangles, 1.3, z + 0.5)[0][-1] for z in range(length)])

    assert metrics.grid.metres((floors < 0).sum()) == metrics[f"gap_{tier}"].value
    assert metrics.grid.metres(-floors.min()) > metrics["ledge_never"].value
    assert metrics.grid.metres((floors < 0).argmax()) >= metrics["run_up"].value and floors[-1] == 0
    assert length % metrics.sizes.module == 0 and length >= 4 * metrics.sizes.module


def test_a_retune_moves_neither_end_of_a_pit_until_the_widest_gap_does_not_fit():
    def lengths(**settings):
        kit = built("hero", **settings).kit
        return {
            kit[f"pit_{tier}"].socket("front").at[2] / kit["floor"].far_corner.z
            for tier in ("comfortable", "impossible")
        }

    assert lengths() == lengths(jump_height=0.8) == lengths(sprint_speed=9) == {4}
    assert lengths(sprint_speed=14) == {6}
    assert lengths(sprint_speed=14, **{"kit.pit_length": 16}) == {4}
