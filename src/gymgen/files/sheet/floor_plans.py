"""A level that was made from a plan, storey by storey, with each link in the colour of its tier."""

from collections.abc import Iterator
from functools import lru_cache

from gymgen.character.motion.tiers import TIERS
from gymgen.files.sheet.svg import Drawing
from gymgen.world.geometry.solids import Point, Point2, Span
from gymgen.world.kit.piece import Piece
from gymgen.world.level import Level, LevelLink, LevelRoom

LARGEST_PX = (400, 520)
MOST_PX_TO_A_BODY = 30
CUT = 0.3  # Of the body's height: below the top of any opening.
_WALLS = ("wall", "doorway", "arch", "plan_")  # How their ids start. The tops of those below are not drawn.
_LOW, _TIERED, _CUT = range(3)  # In the order in which they are drawn.


@lru_cache(maxsize=256)
def _parts(piece: Piece) -> list[Piece]:
    return [Piece([hull]) for hull in piece.hulls]


class _FloorPlan:
    """As the plan is written and an editor's top view shows it: +X is to the right, so +Z is down."""

    def __init__(self, level: Level) -> None:
        self.level = level
        metres = level.grid.metres
        low, high = level.bounds
        fit = min(most / metres(size) for most, size in zip(LARGEST_PX, level.extent, strict=True))
        scale = min(fit, MOST_PX_TO_A_BODY / level.cast.lead.profile.height)
        self.drawing = Drawing(*self._spans(low, high), scale, margin_px=(6, 76, 36, 6))

    def _spot(self, point: Point) -> Point2:
        x, _, z = self.level.grid.point_m(point)
        return x, -z

    def _spans(self, low: Point, high: Point) -> tuple[Span, Span]:
        left, top = self._spot(low)
        right, bottom = self._spot(high)
        return (left, right), (bottom, top)

    def _box(self, low: Point, high: Point, style: str, title: str = "") -> None:
        self.drawing.box(*self._spans(low, high), style, title=title)

    def rooms(self, storey: int) -> list[LevelRoom]:
        """Those of other storeys are outlined, to place it by."""
        for room in self.level.rooms:
            style = "floor" if room.storeys[0] == storey else "void" if storey in room.storeys else "outline"
            self._box(room.low, room.high, style, room.name)
        return [room for room in self.level.rooms if storey in room.storeys]

    def pieces(self, floor: float, *, cut: float) -> None:
        """What stands on this floor or is part of it; and over that, each collider that the cut goes through."""
        boxes = []
        for placement in (each for each in self.level.placements if each.is_mapped and each.piece.material != "floor"):
            (_, bottom, _), (_, top, _) = placement.bounds
            for part in _parts(placement.piece) if bottom <= cut and top >= floor else ():
                low, high = placement._replace(piece=part).bounds
                if placement.piece.material in TIERS:
                    boxes.append((_TIERED, low, high, f"{placement.piece.material} edged"))
                elif low[1] <= cut < high[1] and not placement.piece.id.startswith("stair"):
                    boxes.append((_CUT, low, high, "cut"))
                elif low[1] <= cut and floor <= high[1] and not placement.piece.id.startswith(_WALLS):
                    boxes.append((_LOW, low, high, "wall edged"))
        for _, low, high, style in sorted(boxes):
            self._box(low, high, style)

    def link(self, link: LevelLink) -> None:
        path = [self._spot(point) for point in link.path]
        self.drawing.line(path, "route-edge")
        self.drawing.line(path, f"route route-{link.tier}")
        if link.needs:
            ax, ay = path[0]
            bx, by = path[-1]
            self.drawing.text(((ax + bx) / 2, (ay + by) / 2), f"needs {link.needs}", style="haloed small")

    def name(self, room: LevelRoom) -> None:
        """In a corner, since links meet a room in the middle of its sides."""
        (left, _), (_, top) = self._spans(room.low, room.high)
        for line, text in enumerate((room.name, *["(spawn)"] * room.is_spawn, *["(goal)"] * room.is_goal)):
            self.drawing.text((left, top), text, shift_px=(4, 12 + 11 * line), anchor="start", style="haloed small")


def floor_plans(level: Level) -> Iterator[tuple[str, Drawing]]:
    """One for each storey that has a floor, lowest first."""
    units = level.cast.lead.profile.notation
    for storey, floor in sorted({room.storeys[0]: room.low[1] for room in level.rooms}.items()):
        plan = _FloorPlan(level)
        rooms = plan.rooms(storey)
        plan.pieces(floor, cut=floor + level.grid.counts(CUT * level.cast.lead.profile.height))
        for link in level.links:
            if floor in (link.path[0][1], link.path[-1][1]):
                plan.link(link)
        for room in (each for each in rooms if each.storeys[0] == storey):
            plan.name(room)
        drawing = plan.drawing
        width_m, length_m = map(level.grid.metres, level.extent)
        drawing.width_mark(drawing.x, drawing.y[0], f"x: {units.show(width_m)}")
        drawing.height_mark(drawing.x[1], drawing.y, f"z: {units.show(length_m)}")
        yield f"Storey {storey}", drawing
