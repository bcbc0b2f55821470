"""A two-storey building, put together from the kit by its sockets, so that the designer can walk the kit too."""

from collections.abc import Iterator, Sequence

from gymgen.geometry.solids import Point
from gymgen.motion.tiers import Obstacle
from gymgen.pieces import ramps
from gymgen.pieces.kit import Kit
from gymgen.pieces.placement import Placement, added, joined
from gymgen.stations.lanes import caption, plaque, titled
from gymgen.stations.station import Site, Station, Trial


def _strip(kit: Kit, id: str, first: Placement, count: int) -> list[Placement]:
    tiles = [first]
    for i in range(2, count + 1):
        tiles.append(joined(f"{id}_{i}", kit["floor"], "back", to=tiles[-1].socket("front")))
    return tiles


def _walls(kit: Kit, id: str, at: Point, sides: Sequence[Sequence[str]]) -> list[Placement]:
    """A ring from the corner at `at`, with the given pieces along its front, +X side, back and -X side."""
    ring = [Placement(f"{id}_1", kit["wall_corner"], at)]
    for name in [name for side in sides for name in (*side, "wall_corner")][:-1]:
        ring.append(joined(f"{id}_{len(ring) + 1}", kit[name], "left", to=ring[-1].socket("right")))
    return ring


def stations(site: Site) -> Iterator[Station]:
    kit, sizes = site.kit, site.kit_sizes
    module, body = sizes.module, site.sizes.body_width
    tiles = round(kit["floor_stairwell"].bounds[1][2] / module)
    # It stands on its own floors, which would flicker against the gym's if they were level with it.
    ramp = ramps.ramp(sizes, rise=sizes.slab, width=sizes.stair_width, angle=min(20, site.sizes.slope_comfortable))
    entrance = Placement("building_ramp", ramp, (module - sizes.stair_width // 2, 0, 0))
    porch = joined("building_porch", kit["corridor_straight_half"], "back", to=entrance.socket("top"))
    corner = joined("", kit["doorway"], "outside", to=porch.socket("front")).point((-module // 2, 0, 0))

    first = Placement("building_floor_a_1", kit["floor"], corner)
    second = joined("building_floor_b_1", kit["floor"], "left", to=first.socket("right"))
    side, back = ["window"] * (tiles - 1), ["wall"] * (tiles - 1)
    lower = _walls(kit, "building_wall", corner, (["doorway"], side, ["arch"], back))

    well = Placement("building_stairwell", kit["floor_stairwell"], added(corner, (0, sizes.storey, 0)))
    stairs = joined("building_stairs", kit["stairs_straight"], "top", to=well.socket("stairs"))
    landing = Placement("building_upper_floor_1", kit["floor"], well.point((module, 0, 0)))
    placements = [
        entrance,
        porch,
        *_strip(kit, "building_floor_a", first, tiles),
        *_strip(kit, "building_floor_b", second, tiles),
        *lower,
        stairs,
        well,
        *_strip(kit, "building_upper_floor", landing, tiles),
        *_walls(kit, "building_upper_wall", well.at, (["window"], side, ["window"], side)),
        Placement(
            "building_railing",
            kit["railing_half"],
            added(stairs.at, (sizes.stair_width, sizes.storey, module // 2)),
            turns=1,
        ),
        Placement("building_ceiling", kit["ceiling"], landing.point((0, 0, (tiles - 1) * module))),
    ]

    def trial(id: str, obstacle: Obstacle, start: Point, goal: Point) -> Trial:
        return Trial(id, obstacle, site.cast.judge(obstacle), start, goal)

    door, foot, head = lower[1].socket("outside").at, stairs.socket("bottom").at, stairs.socket("top").at
    clear = min(body, sizes.body_width) * 0.6
    trials = [
        trial(
            "building_door",
            kit["doorway"].obstacles[0],
            added(door, (0, 0, -module / 4)),
            added(door, (0, 0, sizes.wall_thickness + clear)),
        ),
        trial(
            "building_stairs",
            kit["stairs_straight"].obstacles[0],
            added(foot, (0, 0, -clear)),
            added(head, (0, 0, clear)),
        ),
    ]
    paint, labels = zip(
        *(
            plaque(
                site,
                caption(site, each.obstacle, each.verdicts, each.id.partition("_")[2]),
                each.verdicts[0].tier,
                middle=x,
            )
            for each, x in zip(trials, (module + site.lane / 2, module - site.lane / 2), strict=True)
        ),
        strict=True,
    )
    depth = site.grid.whole(corner[2] + tiles * module)
    yield titled(site, Station("building", 2 * module, 0, depth, placements, trials, labels, paint), "the kit")
