"""A level from above, and each piece from a corner."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from gymgen.files.sheet.svg import Drawing
from gymgen.world.geometry.solids import Face, Point, Point2, Span
from gymgen.world.kit.piece import Piece
from gymgen.world.level import Level

LEVEL_WIDTH_PX = 900
LEVEL_HEIGHT_PX = 640
SPAWN_PX = 6
THUMBNAIL_PX = 64
TOWARD = (-0.522, 0.5, -0.696)  # The viewer of a thumbnail: the direction that `_projected` flattens.


def drawing_from_above(level: Level) -> Drawing:
    """As the player at the spawn would hold it: +Z is up, so +X is to the left."""
    metres = level.grid.metres
    show = level.cast.lead.profile.notation.show

    def across(low: float, high: float) -> Span:
        return -metres(high), -metres(low)

    def along(low: float, high: float) -> Span:
        return metres(low), metres(high)

    def spot(point: Point) -> Point2:
        x, _, z = point
        return -metres(x), metres(z)

    (low_x, _, low_z), (high_x, _, high_z) = level.bounds
    width_m, length_m = map(metres, level.extent)
    scale = min(LEVEL_WIDTH_PX / width_m, LEVEL_HEIGHT_PX / length_m)
    drawing = Drawing(across(low_x, high_x), along(low_z, high_z), scale, margin_px=(6, 76, 36, 6))
    for group in level.groups:
        for placement in (each for each in group.placements if each.piece.is_solid and each.is_mapped):
            (left, _, near), (right, _, far) = placement.bounds
            drawing.box(across(left, right), along(near, far), f"{placement.piece.material} edged", title=placement.id)
        for patch in (each for each in group.paint if each.is_mapped):
            drawing.box(across(*patch.x), along(*patch.z), patch.material)
    for group in level.groups:
        if group.caption_at:
            drawing.text(spot(group.caption_at), group.id.replace("_", " "), shift_px=(0, 13), style="on-band small")

    x, z = spot(level.spawn)
    size = SPAWN_PX / scale
    drawing.polygon([(x - size, z - size), (x, z + size), (x + size, z - size)], "body")
    drawing.text((x, z), "spawn", shift_px=(0, -10), style="on-band small")
    drawing.width_mark(drawing.x, metres(low_z), show(width_m))
    drawing.height_mark(-metres(low_x), drawing.y, show(length_m))
    return drawing


class _Part(NamedTuple):
    faces: list[Face]
    low: Point
    high: Point


def _behind(parts: list[_Part]) -> list[set[int]]:
    """For each part, those that it may hide, seen from above on the side of least x and z."""
    if len(parts) == 1:
        return [set()]
    low = np.array([part.low for part in parts]).T
    high = np.array([part.high for part in parts]).T
    hides = (low[0] >= high[0, :, None]) | (high[1] <= low[1, :, None]) | (low[2] >= high[2, :, None])
    return [{i for i, is_hidden in enumerate(row) if is_hidden} for row in (hides & ~hides.T).tolist()]


def _back_to_front(piece: Piece) -> list[_Part]:
    parts = []
    for part in (part for solid in piece.solids for part in solid.convex_parts()):
        x, y, z = part.coordinates()
        parts.append(_Part(part.faces(), (min(x), min(y), min(z)), (max(x), max(y), max(z))))
    parts.sort(key=lambda part: part.high[1] - part.low[0] - part.low[2])
    ordered = []
    behind = _behind(parts)
    waiting = list(range(len(parts)))
    drawn = set[int]()
    while waiting:
        first = next((i for i in waiting if behind[i] <= drawn), waiting[0])
        ordered.append(parts[first])
        waiting.remove(first)
        drawn.add(first)
    return ordered


def _projected(face: Face) -> list[Point2]:
    return [(0.6 * z - 0.8 * x, 0.87 * y + 0.3 * x + 0.4 * z) for x, y, z in face.points]


def _shade(normal: Point) -> str:
    x, y, z = normal
    if y > 0.9:
        return "top"
    return "front" if abs(z) > abs(x) else "side"


def piece_drawing(piece: Piece) -> Drawing:
    shown = []
    for face in (face for part in _back_to_front(piece) for face in part.faces):
        normal = face.normal
        if normal[0] * TOWARD[0] + normal[1] * TOWARD[1] + normal[2] * TOWARD[2] > 1e-9:
            shown.append((_projected(face), _shade(normal)))
    corners = chain.from_iterable(ring for ring, _ in shown)
    x, y = ((min(values), max(values)) for values in zip(*corners, strict=True))
    drawing = Drawing(x, y, THUMBNAIL_PX / max((x[1] - x[0]) / 1.3, y[1] - y[0]), (1, 1, 1, 1))
    for ring, shade in shown:
        drawing.polygon(ring, shade)
    return drawing
