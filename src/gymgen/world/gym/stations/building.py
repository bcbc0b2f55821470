"""A two-storey building, put together from the kit by its sockets, so that the designer can walk the kit too."""

from collections.abc import Sequence

from gymgen.character.motion.tiers import Obstacle
from gymgen.world.geometry.solids import Point
from gymgen.world.gym.lanes import caption, plaque, titled
from gymgen.world.gym.site import Site
from gymgen.world.gym.station import Station
from gymgen.world.kit import ramps
from gymgen.world.kit.catalogue import Kit
from gymgen.world.kit.placement import Placement, added, joined
from gymgen.world.level import Trial

ENTRANCE_DEG = 20
CLEARANCE = 0.6  # Body widths between the end of a trial and what it tests.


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


def _storeys(site: Site, corner: Point) -> list[Placement]:
    """Two modules wide, and as long as the stairwell, with the stairs on its -X side."""
    kit = site.kit
    sizes = site.kit_sizes
    module = site.kit_sizes.module
    tiles = _length_in_modules(site)
    windows = ["window"] * (tiles - 1)
    walls = ["wall"] * (tiles - 1)

    first = Placement("building_floor_a_1", kit["floor"], corner)
    second = joined("building_floor_b_1", kit["floor"], "left", to=first.socket("right"))
    well = Placement("building_stairwell", kit["floor_stairwell"], added(corner, (0, sizes.storey, 0)))
    stairs = joined("building_stairs", kit["stairs_straight"], "top", to=well.socket("stairs"))
    lower = [
        *_strip(kit, "building_floor_a", first, tiles),
        *_strip(kit, "building_floor_b", second, tiles),
        *_walls(kit, "building_wall", corner, (["doorway"], windows, ["arch"], walls)),
        stairs,
    ]

    landing = Placement("building_upper_floor_1", kit["floor"], well.point((module, 0, 0)))
    beside_stairs = added(stairs.at, (sizes.stair_width, sizes.storey, module // 2))
    upper = [
        well,
        *_strip(kit, "building_upper_floor", landing, tiles),
        *_walls(kit, "building_upper_wall", well.at, (["window"], windows, ["window"], windows)),
        Placement("building_railing", kit["railing_half"], beside_stairs, turns=1),
        Placement("building_ceiling", kit["ceiling"], landing.point((0, 0, (tiles - 1) * module))),
    ]
    return [*lower, *(each._replace(is_mapped=False) for each in upper)]


def _length_in_modules(site: Site) -> int:
    return round(site.kit["floor_stairwell"].far_corner.z / site.kit_sizes.module)


def _trials(site: Site, placements: Sequence[Placement]) -> list[Trial]:
    sizes = site.kit_sizes
    by_piece = {each.piece.id: each for each in placements}
    doorway = by_piece["doorway"]
    stairs = by_piece["stairs_straight"]
    clear = CLEARANCE * min(site.sizes.body_width, sizes.body_width)

    door = doorway.socket("outside").at
    outside = added(door, (0, 0, -sizes.module / 4))
    inside = added(door, (0, 0, sizes.wall_thickness + clear))
    below = added(stairs.socket("bottom").at, (0, 0, -clear))
    above = added(stairs.socket("top").at, (0, 0, clear))
    door_width, door_height = doorway.piece.obstacles
    flight, stair_width = stairs.piece.obstacles
    room = Obstacle("ceiling", sizes.grid.metres(sizes.ceiling_height))
    landing = Obstacle("corridor", sizes.grid.metres(sizes.door_width))

    def passes(*obstacles: Obstacle) -> bool:
        return all(verdict.passable and not verdict.needs for each in obstacles for verdict in site.cast.judge(each))

    # A trial claims one size, so there is none where a typed or kept size on its way would decide it instead.
    trials = []
    if passes(door_height, *by_piece["corridor_straight_half"].piece.obstacles):
        trials.append(Trial("building_door", door_width, site.cast.judge(door_width), outside, inside))
    if passes(stair_width, room, landing):
        trials.append(Trial("building_stairs", flight, site.cast.judge(flight), below, above))
    return trials


def station(site: Site) -> Station:
    kit = site.kit
    sizes = site.kit_sizes
    module = site.kit_sizes.module
    # It stands on its own floors, which would flicker against the gym's if they were level with it.
    angle = min(ENTRANCE_DEG, site.sizes.slope_comfortable)
    ramp = ramps.ramp(sizes, rise=sizes.slab, width=sizes.stair_width, angle=angle)
    entrance = Placement("building_ramp", ramp, (module - sizes.stair_width // 2, 0, 0))
    porch = joined("building_porch", kit["corridor_straight_half"], "back", to=entrance.socket("top"))
    corner = joined("", kit["doorway"], "outside", to=porch.socket("front")).point((-module // 2, 0, 0))
    placements = [entrance, porch, *_storeys(site, corner)]
    trials = _trials(site, placements)

    paint = []
    labels = []
    for trial, middle in zip(trials, (module + site.lane / 2, module - site.lane / 2), strict=False):
        lines = caption(site, trial.obstacle, trial.verdicts, trial.id.removeprefix("building_"))
        patch, label = plaque(site, lines, trial.verdict.tier, middle=middle)
        paint.append(patch)
        labels.append(label)
    _, _, front_wall = corner
    depth = site.grid.whole(front_wall + _length_in_modules(site) * module)
    return titled(site, Station("building", 2 * module, 0, depth, placements, trials, labels, paint), "the kit")
