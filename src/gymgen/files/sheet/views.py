"""Drawings of solids: a level from above, and a thumbnail of a piece from a corner.

A thumbnail uses the painter's algorithm. The piece is cut into convex parts, and the faces that look toward the viewer
are painted part by part, from the back to the front.
"""

from typing import NamedTuple

import numpy as np

from gymgen.files.sheet.svg import Drawing
from gymgen.world.geometry.solids import Face, Point, Point2, Span
from gymgen.world.kit.piece import Piece
from gymgen.world.level import Level

# The most room that a level takes. With more, it no longer fits the page's width, or one screen.
LEVEL_WIDTH_PX = 900
LEVEL_HEIGHT_PX = 640
SPAWN_PX = 6  # Half the width of the arrow that marks the spawn.
THUMBNAIL_HEIGHT_PX = 64  # The most that a piece takes. With more, the kit needs another printed page.
THUMBNAIL_ASPECT = 1.3  # The most width that a piece takes, over that height.
# A thumbnail is seen from above, on the side of least x and z. These are the viewer's axes, in the piece's.
_RIGHT = (-0.8, 0.0, 0.6)
_UP = (0.3, 0.87, 0.4)
_TOWARD_VIEWER = (-0.522, 0.5, -0.696)
EDGE_ON = 1e-9  # A face whose normal points no more than this toward the viewer is not seen.
LEAST_TOP_NORMAL_Y = 0.9  # A face that is this level is shaded as a top. With less, a ramp merges with its landing.


def drawing_from_above(level: Level) -> Drawing:
    """Returns a map as the player at the spawn would hold it: +Z is up, so +X is to the left."""
    metres = level.grid.metres

    def across(low_x: float, high_x: float) -> Span:
        return -metres(high_x), -metres(low_x)

    def along(low_z: float, high_z: float) -> Span:
        return metres(low_z), metres(high_z)

    def on_map(point: Point) -> Point2:
        x, _, z = point
        return -metres(x), metres(z)

    (low_x, _, low_z), (high_x, _, high_z) = level.bounds
    width_m, length_m = map(metres, level.extent)
    px_per_m = min(LEVEL_WIDTH_PX / width_m, LEVEL_HEIGHT_PX / length_m)
    drawing = Drawing(across(low_x, high_x), along(low_z, high_z), px_per_m, margin_px=(6, 76, 36, 6))
    for group in level.groups:
        for placement in group.placements:
            if placement.piece.is_solid and placement.is_mapped:
                (left, _, near), (right, _, far) = placement.bounds
                style = f"{placement.piece.material} edged"
                drawing.box(across(left, right), along(near, far), style, title=placement.id)
        for patch in group.paint:
            if patch.is_mapped:
                drawing.box(across(*patch.x), along(*patch.z), patch.material)
    _mark_spawn(drawing, on_map(level.spawn))
    for group in level.groups:
        if group.caption_at:
            caption = group.id.replace("_", " ")
            drawing.text(on_map(group.caption_at), caption, shift_px=(0, 13), style="on-band small", yields=1)

    units = level.cast.lead.profile.notation
    drawing.width_mark(drawing.x, drawing.y[0], units.show(width_m))
    drawing.height_mark(drawing.x[1], drawing.y, units.show(length_m))
    return drawing


def _mark_spawn(drawing: Drawing, at: Point2) -> None:
    """Adds an arrow that points up the drawing, the way that the player starts facing."""
    x, y = at
    half = SPAWN_PX / drawing.px_per_m
    drawing.polygon([(x - half, y - half), (x, y + half), (x + half, y - half)], "body")
    drawing.text(at, "spawn", shift_px=(0, -10), style="on-band small")


class _ConvexPart(NamedTuple):
    faces: list[Face]
    low: Point  # The least corner of its bounding box, in counts of the fine grid.
    high: Point  # The greatest.

    @property
    def nearness(self) -> float:
        """Returns roughly how near to the viewer its box's nearest corner is."""
        return self.high[1] - self.low[0] - self.low[2]


def _convex_parts(piece: Piece) -> list[_ConvexPart]:
    parts = []
    for solid in piece.solids:
        for part in solid.convex_parts():
            x, y, z = part.coordinates()
            parts.append(_ConvexPart(part.faces(), (min(x), min(y), min(z)), (max(x), max(y), max(z))))
    return parts


def _parts_behind(parts: list[_ConvexPart]) -> list[set[int]]:
    """Returns, for each part, the indices of the parts that it may hide, which must be painted before it."""
    low_x, low_y, low_z = np.array([part.low for part in parts]).T
    high_x, high_y, high_z = np.array([part.high for part in parts]).T
    # Row i and column j: along some axis, all of part j is further from the viewer than part i.
    is_further = (low_x >= high_x[:, None]) | (high_y <= low_y[:, None]) | (low_z >= high_z[:, None])
    # Two parts that are each further along some axis cannot overlap in the picture.
    is_behind = is_further & ~is_further.T
    return [set(np.flatnonzero(row).tolist()) for row in is_behind]


def _back_to_front(piece: Piece) -> list[_ConvexPart]:
    """Returns a piece's convex parts, each after all that it may hide. In a cycle, the furthest goes first."""
    parts = sorted(_convex_parts(piece), key=lambda part: part.nearness)
    behind = _parts_behind(parts)
    waiting = list(range(len(parts)))
    painted = set[int]()
    ordered = []
    while waiting:
        ready = next((i for i in waiting if behind[i] <= painted), waiting[0])
        waiting.remove(ready)
        painted.add(ready)
        ordered.append(parts[ready])
    return ordered


def _dot(a: Point, b: Point) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _shade(normal: Point) -> str:
    """Returns the CSS class that shades a face with this normal."""
    x, y, z = normal
    if y > LEAST_TOP_NORMAL_Y:
        return "top"
    return "front" if abs(z) > abs(x) else "side"


def piece_drawing(piece: Piece) -> Drawing:
    """Returns a thumbnail of a piece, scaled to fit one cell of the sheet's kit."""
    faces = [face for part in _back_to_front(piece) for face in part.faces]
    seen = [face for face in faces if _dot(face.normal, _TOWARD_VIEWER) > EDGE_ON]
    outlines = [[(_dot(point, _RIGHT), _dot(point, _UP)) for point in face.points] for face in seen]

    xs = [x for outline in outlines for x, _ in outline]
    ys = [y for outline in outlines for _, y in outline]
    width = max(xs) - min(xs)
    height = max(ys) - min(ys)
    scale = THUMBNAIL_HEIGHT_PX / max(width / THUMBNAIL_ASPECT, height)
    drawing = Drawing((min(xs), max(xs)), (min(ys), max(ys)), scale, margin_px=(1, 1, 1, 1))
    for face, outline in zip(seen, outlines, strict=True):
        drawing.polygon(outline, _shade(face.normal))
    return drawing
