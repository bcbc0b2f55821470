"""A level while it is being laid out.

A `Draft` holds what every link needs to know (the character, the kit and the rooms), and the space that the accepted
proposals have claimed. Its main job is to say whether one more proposal fits.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from gymgen.character.metrics.cast import Cast
from gymgen.character.metrics.sheet import Metrics
from gymgen.character.metrics.sizes import Sizes
from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Obstacle
from gymgen.character.profile.abilities import owned, without
from gymgen.world.geometry.solids import Point
from gymgen.world.kit.catalogue import Kit
from gymgen.world.kit.piece import Piece
from gymgen.world.landmarks import Connector
from gymgen.world.level import Trial
from gymgen.world.plans.cells import CELLS_PER_MODULE, Column, Edge, Footprint, Line, PlanCell, Space
from gymgen.world.plans.faults import CrowdedOut
from gymgen.world.plans.floor_areas import FloorArea
from gymgen.world.plans.frames import LocalFrame
from gymgen.world.plans.heights import Heights, HeightsAt
from gymgen.world.plans.plan import PlanRoom
from gymgen.world.plans.proposal import Opening, Proposal
from gymgen.world.plans.room_map import RoomMap

EXTRA_PIECE_PREFIX = "plan_"  # It begins the id of each piece that is made only because a plan needs it.


@dataclass
class Draft:
    """The rooms of a level, and the space in and around them that is claimed so far."""

    metrics: Metrics
    kit: Kit
    sizes: Sizes  # What the kit was made to. A kit that is kept has other sizes than `metrics` would give.
    room_map: RoomMap
    # The rest gather what the accepted proposals have in their fields of the same names.
    openings: list[Opening] = field(default_factory=list)
    floor_cells: set[PlanCell] = field(default_factory=set)
    pierced: HeightsAt[Line] = field(default_factory=HeightsAt)
    taken_away: HeightsAt[Line] = field(default_factory=HeightsAt)  # The walls of the openings that are "open".
    _link_floors: HeightsAt[Column] = field(default_factory=HeightsAt)  # The slabs of `floor_cells`.
    _outdoors: HeightsAt[Column] = field(default_factory=HeightsAt)
    _open_air: HeightsAt[Column] = field(default_factory=HeightsAt)
    _occupied: dict[str, list[FloorArea]] = field(default_factory=lambda: defaultdict(list))  # By the room's id.
    _kept_clear: dict[str, list[FloorArea]] = field(default_factory=lambda: defaultdict(list))  # By the room's id.
    _extra_pieces: dict[str, Piece] = field(default_factory=dict)  # By id, without the prefix.

    def emptied(self, room_map: RoomMap | None = None) -> "Draft":
        """Returns a draft with nothing placed, in the same rooms unless others are given."""
        return Draft(self.metrics, self.kit, self.sizes, room_map or self.room_map)

    def lacking(self, abilities: Sequence[str]) -> "Draft":
        """Returns this draft for a cast that has not yet won some abilities. The two share all that is claimed."""
        if not abilities:
            return self
        cast = Cast(tuple(Mover(without(mover.profile, owned(mover.profile, abilities))) for mover in self.cast))
        return replace(self, metrics=replace(self.metrics, cast=cast))

    # From cells to the level's coordinates.

    @property
    def cell_size(self) -> int:
        """The length of a cell's side."""
        return self.sizes.module // CELLS_PER_MODULE

    def frame_at_start(self, edge: Edge) -> LocalFrame:
        """Returns the frame at the start of an edge, at floor height, facing as the edge does."""
        origin = (edge.x * self.cell_size, edge.y, edge.z * self.cell_size)
        return LocalFrame(origin, edge.turns)

    def frame_at_middle(self, edge: Edge) -> LocalFrame:
        """Returns the frame at the middle of an edge, at floor height, facing as the edge does."""
        return self.frame_at_start(edge).moved(edge.cells * self.cell_size // 2, 0, 0)

    def frame_at_corner(self, footprint: Footprint, y: int) -> LocalFrame:
        """Returns the unturned frame at the corner of a footprint that has the least x and z."""
        return self.frame_at_start(Edge(footprint.left, footprint.near, y, turns=0))

    def wall_margin(self, room: PlanRoom) -> int:
        """Returns how far in from a room's edge its walls, or the posts of its roof, may reach."""
        hall = self.room_map.hall_of(room)
        return self.sizes.wall_thickness if room.walls or room.roof or hall.walls or hall.roof else 0

    def area_of(self, room: PlanRoom, footprint: Footprint) -> FloorArea:
        """Returns the part of a room's floor that a footprint covers."""
        left, near, right, far = (cells * self.cell_size for cells in footprint)
        return FloorArea(room.id, (left, right), (near, far))

    def columns_over(self, area: FloorArea) -> list[Column]:
        """Returns the columns that are over any part of an area."""
        spans = (area.x, area.z)
        x, z = (range(math.floor(low / self.cell_size), math.ceil(high / self.cell_size)) for low, high in spans)
        return list(itertools.product(x, z))

    def floor_inside(self, room: PlanRoom) -> FloorArea:
        """Returns all of a room's floor that is inside its walls."""
        margin = self.wall_margin(room)
        left, near, right, far = (cells * self.cell_size for cells in room.footprint)
        return FloorArea(room.id, (left + margin, right - margin), (near + margin, far - margin))

    # The parts of a proposal, and of a message.

    @property
    def cast(self) -> Cast:
        return self.metrics.cast

    def show(self, length: float) -> str:
        """Returns a length as text in the user's units."""
        return self.metrics.show(length)

    def height_id(self, height: int) -> str:
        """Returns a height for a piece's id. It counts quarter storeys where it can, so that no retune changes it."""
        sizes = self.sizes
        for suffix, whole in (("q", height), ("q_to_slab", height + sizes.slab)):
            quarters = round(4 * whole / sizes.storey)
            if whole == quarters * sizes.storey // 4:
                return f"{quarters}{suffix}"
        return f"{sizes.grid.metres(height) * 1000:.1f}mm".replace(".0mm", "mm").replace(".", "_")

    def extra_piece(self, id: str, summary: str, make: Callable[[], Piece]) -> Piece:
        """Returns a piece that the kit lacks. It is made the first time that its id is asked for."""
        if id not in self._extra_pieces:
            self._extra_pieces[id] = replace(make(), id=EXTRA_PIECE_PREFIX + id, summary=summary)
        return self._extra_pieces[id]

    def trial(self, obstacle: Obstacle, start: Point, goal: Point) -> Trial:
        """Returns a trial of an obstacle, judged for the cast. It has no id yet."""
        return Trial("", obstacle, self.cast.judge(obstacle), start, goal)

    def connector(self, start: Point, end: Point, *, is_two_way: bool) -> Connector:
        """Returns a connector between two points of the level. It has no name yet."""
        grid = self.sizes.grid
        return Connector("", grid.point_m(start), grid.point_m(end), is_two_way)

    # Claiming space.

    def removed_from(self, line: Line) -> list[Heights]:
        """Returns the heights at which a link or an open side has taken a wall away altogether."""
        return [*self.taken_away[line], *self.room_map.open_sides[line]]

    def slabs_in(self, column: Column) -> list[Heights]:
        """Returns the heights of each floor and roof in a column, of rooms and of links."""
        return [*self.room_map.slabs_in(column), *self._link_floors[column]]

    def has_slab(self, column: Column, top: int) -> bool:
        return (top - self.sizes.slab, top) in self.slabs_in(column)

    def has_floor(self, column: Column, y: int) -> bool:
        return (*column, y) in self.floor_cells or self.room_map.has_floor(column, y)

    def outdoors_in(self, column: Column) -> list[Heights]:
        """Returns the heights of a column that links use outside the rooms."""
        return [*self._outdoors[column], *self._open_air[column]]

    def fits_outdoors(self, spaces: Sequence[Space]) -> bool:
        """Returns whether no link uses any of some spaces."""
        return not (self._outdoors.clashes_with(spaces) or self._open_air.clashes_with(spaces))

    def is_unoccupied(self, area: FloorArea) -> bool:
        """Returns whether nothing has been built on an area of floor."""
        return not any(map(area.clashes_with, self._occupied[area.room_id]))

    def is_kept_clear(self, area: FloorArea) -> bool:
        """Returns whether players need any of an area of floor to walk on."""
        return any(map(area.clashes_with, self._kept_clear[area.room_id]))

    def fits(self, proposal: Proposal) -> bool:
        """Returns whether a proposal clashes with none of those accepted. Floor that is kept clear can be shared."""
        return (
            all(map(self.is_unoccupied, (*proposal.occupied, *proposal.kept_clear)))
            and not any(map(self.is_kept_clear, proposal.occupied))
            and not self.pierced.clashes_with(proposal.pierced)
            and self.fits_outdoors(proposal.outdoors)
            and not self._outdoors.clashes_with(proposal.open_air)
            and self.floor_cells.isdisjoint(proposal.floor_cells)
        )

    def first_fit(self, proposals: Iterable[Proposal], *, away_from: Sequence[Point] = ()) -> Proposal:
        """Returns the first proposal that fits. Given points to keep away from, it tries the farthest ones first."""
        if away_from:
            proposals = sorted(proposals, key=lambda proposal: -_distance(proposal, away_from))
        first_choice = None
        for proposal in proposals:
            if self.fits(proposal):
                return proposal
            first_choice = first_choice or proposal
        raise CrowdedOut("every place for it is taken", first_choice=first_choice)

    def accept(self, proposal: Proposal) -> None:
        """Claims the space that a proposal needs."""
        for area in proposal.occupied:
            self._occupied[area.room_id].append(area)
        for area in proposal.kept_clear:
            self._kept_clear[area.room_id].append(area)
        self.openings += proposal.openings
        self.pierced.update(proposal.pierced)
        self.taken_away.update(wall for each in proposal.openings if each.kind == "open" for wall in each.panel.lines)
        self._outdoors.update(proposal.outdoors)
        self._open_air.update(proposal.open_air)
        self.floor_cells.update(proposal.floor_cells)
        self._link_floors.update(((x, z), (y - self.sizes.slab, y)) for x, z, y in proposal.floor_cells)


def _distance(proposal: Proposal, points: Sequence[Point]) -> float:
    """Returns how near a proposal's trials and pieces come to any of the points, as seen from above."""
    places = [trial.goal for trial in proposal.trials] or [placement.at for placement in proposal.placements]
    return min((math.dist(place[::2], point[::2]) for place in places for point in points), default=0)
