"""A level that was made from a plan, as a floor plan of each storey.

A floor plan is what an architect would draw: the storey is cut through a little above its floor, and seen from above.
Each link is a line in the colour of its tier.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache

from gymgen.character.motion.tiers import TIERS
from gymgen.files.sheet.svg import LINE_PX, Drawing
from gymgen.world.geometry.solids import Point, Point2, Span
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement
from gymgen.world.level import Level, LevelLink, LevelRoom

# The most room that a storey takes. With more, two no longer fit side by side.
STOREY_WIDTH_PX = 400
STOREY_LENGTH_PX = 520
MOST_PX_TO_A_BODY = 30  # For the body's height. It keeps a small level from being drawn huge.
# The height of the cut, as a share of the body's. A higher one misses low openings, and a lower one cuts steps.
CUT_HEIGHT = 0.3
_WALL_IDS = ("wall", "doorway", "arch", "plan_")  # How the ids of walls start. A wall that is not cut is not drawn.


class _Layer(IntEnum):
    """What a collider is drawn as. Each layer is painted over the one before it."""

    BELOW_THE_CUT = 0
    CUT = 1


@lru_cache(maxsize=256)  # A plan places the same few pieces thousands of times.
def _colliders(piece: Piece) -> list[Piece]:
    """Returns each of a piece's convex colliders as a piece of its own, which can be placed and measured."""
    return [Piece([hull]) for hull in piece.hulls]


class _FloorPlan:
    """The drawing of one storey. As in the plan's file and an editor's top view, +X is to the right and +Z is down.

    Its methods take points and heights in counts of the level's grid.
    """

    def __init__(self, level: Level) -> None:
        self.level = level
        width_m, length_m = map(level.grid.metres, level.extent)
        body_m = level.cast.lead.profile.height
        px_per_m = min(STOREY_WIDTH_PX / width_m, STOREY_LENGTH_PX / length_m, MOST_PX_TO_A_BODY / body_m)
        self.drawing = Drawing(*self._spans(*level.bounds), px_per_m, margin_px=(6, 76, 36, 6))

    def _on_plan(self, point: Point) -> Point2:
        x, _, z = self.level.grid.point_m(point)
        return x, -z

    def _spans(self, low: Point, high: Point) -> tuple[Span, Span]:
        """Returns what the box between two corners covers, across the drawing and up it."""
        left, top = self._on_plan(low)
        right, bottom = self._on_plan(high)
        return (left, right), (bottom, top)

    def add_room(self, room: LevelRoom, storey: int) -> None:
        """Fills a room that is on this storey or rises through it. Any other is outlined, to place the storey by."""
        if room.storeys[0] == storey:
            style = "impossible" if room.is_deadly else "floor"
        elif storey in room.storeys:
            style = "void"
        else:
            style = "outline"
        self.drawing.box(*self._spans(room.low, room.high), style, title=room.name)

    def _floor_at(self, placement: Placement, rooms: Sequence[LevelRoom]) -> float:
        """Returns the height of the highest of some rooms' floors that a placement is on, or else of the lowest."""
        low, high = placement.bounds
        reach = self.level.grid.counts(self.level.cast.lead.profile.radius)  # A wall may be its neighbour's.
        around = (
            room.low[1]
            for room in rooms
            if all(room.low[axis] - reach <= (low[axis] + high[axis]) / 2 <= room.high[axis] + reach for axis in (0, 2))
        )
        return max(around, default=min(room.low[1] for room in rooms))

    def add_platforms(self, link: LevelLink) -> None:
        """Draws a link's platforms or blocks in the colour of their tier."""
        (group,) = (group for group in self.level.groups if group.id == link.id)
        for placement in (each for each in group.placements if each.piece.material in TIERS):
            for hull in placement.piece.hulls:
                top = max(hull.faces(), key=lambda face: face.normal[1])
                outline = [self._on_plan(placement.point(point)) for point in top.points]
                self.drawing.polygon(outline, f"{placement.piece.material} edged")

    def add_pieces(self, rooms: Sequence[LevelRoom]) -> None:
        """Draws the colliders of every piece that has a part between the cut and the floor of one of some rooms."""
        floors = {room.low[1] for room in rooms}
        cut_height = self.level.grid.counts(CUT_HEIGHT * self.level.cast.lead.profile.height)
        boxes = []
        for placement in self.level.placements:
            piece = placement.piece
            if not placement.is_mapped or piece.material == "floor" or piece.material in TIERS:
                continue
            floor = self._floor_at(placement, rooms) if len(floors) > 1 else min(floors)
            cut = floor + cut_height
            (_, bottom, _), (_, top, _) = placement.bounds
            if bottom > cut or top < floor:
                continue
            for collider in _colliders(piece):
                low, high = placement._replace(piece=collider).bounds
                if low[1] <= cut < high[1] and not piece.id.startswith("stair"):
                    boxes.append((_Layer.CUT, low, high, "cut"))
                elif low[1] <= cut and floor <= high[1] and not piece.id.startswith(_WALL_IDS):
                    boxes.append((_Layer.BELOW_THE_CUT, low, high, "wall edged"))
        for _, low, high, style in sorted(boxes):
            self.drawing.box(*self._spans(low, high), style)

    def add_link(self, link: LevelLink) -> None:
        path = [self._on_plan(point) for point in link.path]
        self.drawing.line(path, "route-edge")
        self.drawing.line(path, f"route route-{link.tier}")
        if link.needs:
            start_x, start_y = path[0]
            end_x, end_y = path[-1]
            middle = ((start_x + end_x) / 2, (start_y + end_y) / 2)
            self.drawing.text(middle, f"needs {link.needs}", style="haloed small", yields=1)

    def add_name(self, room: LevelRoom, *, shows_height: bool) -> None:
        """Writes a room's name in its corner, since links meet a room in the middle of its sides."""
        lines = [room.name]
        if shows_height:
            lines.append(f"at {self.level.cast.lead.profile.notation.about(self.level.grid.metres(room.low[1]))}")
        if room.is_spawn:
            lines.append("(spawn)")
        if room.is_goal:
            lines.append("(goal)")
        corner = self._on_plan(room.low)
        # Where rooms are drawn too small for their names, a name that gave way any farther would be on another room.
        half_length_px = self.level.grid.metres(room.high[2] - room.low[2]) * self.drawing.px_per_m / 2
        within_px = len(lines) * LINE_PX + half_length_px
        for text in lines:
            self.drawing.text(
                corner, text, shift_px=(4, 12), anchor="start", style="haloed small", yields=1, within_px=within_px
            )

    def add_dimensions(self) -> None:
        drawing = self.drawing
        units = self.level.cast.lead.profile.notation
        width_m, length_m = map(self.level.grid.metres, self.level.extent)
        drawing.width_mark(drawing.x, drawing.y[0], f"x: {units.show(width_m)}")
        drawing.height_mark(drawing.x[1], drawing.y, f"z: {units.show(length_m)}")


def floor_plans(level: Level) -> Iterator[tuple[str, Drawing]]:
    """Yields a title and a drawing for each storey that has a floor, lowest first. A half level joins the nearest."""
    for storey in sorted({room.storeys[0] for room in level.rooms}):
        rooms = [room for room in level.rooms if room.storeys[0] == storey]
        floors = {room.low[1] for room in rooms}
        links = [link for link in level.links if floors & {link.path[0][1], link.path[-1][1]}]
        plan = _FloorPlan(level)
        for room in level.rooms:
            plan.add_room(room, storey)
        for link in links:
            plan.add_platforms(link)
        plan.add_pieces(rooms)
        for link in links:
            plan.add_link(link)
        for room in rooms:
            plan.add_name(room, shows_height=len(floors) > 1)
        plan.add_dimensions()
        yield f"Storey {storey}", plan.drawing
