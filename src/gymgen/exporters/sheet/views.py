"""The gym from above, and each piece from a corner."""

from typing import NamedTuple

from gymgen.exporters.sheet.svg import Drawing
from gymgen.geometry.solids import Face, Point, Point2, doubled_area
from gymgen.layout.build import Build
from gymgen.pieces.piece import Piece

PLAN_PX = (900, 640)
THUMBNAIL_PX = 64


def plan_drawing(build: Build) -> Drawing:
    """As the player at the spawn would hold it: +Z is up, so +X is to the left."""
    metres, ground = build.metrics.grid.metres, build.stations[0]
    (low_x, _, low_z), (high_x, _, high_z) = ground.placements[-1].piece.bounds
    scale = min(PLAN_PX[0] / metres(high_x - low_x), PLAN_PX[1] / metres(high_z - low_z))
    drawing = Drawing((-metres(high_x), -metres(low_x)), (metres(low_z), metres(high_z)), scale, (6, 76, 36, 6))
    for station in build.stations:
        for placement in ground.placements[:-1] if station is ground else station.placements:
            if placement.piece.is_solid and (placement.at[1] <= build.site.kit_sizes.slab or station.id != "building"):
                (ax, _, az), (bx, _, bz) = map(placement.point, placement.piece.bounds)
                x, z = (-metres(max(ax, bx)), -metres(min(ax, bx))), (metres(min(az, bz)), metres(max(az, bz)))
                drawing.box(x, z, f"{placement.piece.material} edged", title=placement.id)
        for patch in station.paint if station.id == "speed" else ():
            drawing.box((-metres(patch.x[1]), -metres(patch.x[0])), (metres(patch.z[0]), metres(patch.z[1])), "wall")
    for station in (each for each in build.stations[1:] if each.trials or each.id == "speed"):
        at = (-metres(station.at[0] + station.width / 2), metres(station.at[2]))
        drawing.text(at, station.id.replace("_", " "), shift_px=(0, 13), style="on-band small")
    size = 6 / scale
    drawing.polygon([(-size, -size), (0, size), (size, -size)], "body")
    drawing.text((0, 0), "spawn", shift_px=(0, -10), style="on-band small")
    drawing.width_mark(drawing.x, drawing.y[0], build.metrics.show(high_x - low_x))
    drawing.height_mark(drawing.x[1], drawing.y, build.metrics.show(high_z - low_z))
    return drawing


class _Part(NamedTuple):
    faces: list[Face]
    low: Point
    high: Point


def _is_behind(a: _Part, b: _Part) -> bool:
    """Seen from above, on the side of least x and z."""
    return a.low[0] >= b.high[0] or a.high[1] <= b.low[1] or a.low[2] >= b.high[2]


def _back_to_front(piece: Piece) -> list[_Part]:
    parts = []
    for faces in (part.faces() for solid in piece.solids for part in solid.convex_parts()):
        x, y, z = zip(*(point for face in faces[:2] for point in face.points), strict=True)  # The two ends.
        parts.append(_Part(faces, (min(x), min(y), min(z)), (max(x), max(y), max(z))))
    parts.sort(key=lambda part: part.high[1] - part.low[0] - part.low[2])
    ordered = []
    while parts:
        free = (a for a in parts if not any(_is_behind(b, a) and not _is_behind(a, b) for b in parts))
        ordered.append(next(free, parts[0]))
        parts.remove(ordered[-1])
    return ordered


def _projected(point: Point) -> Point2:
    x, y, z = point
    return (0.6 * z - 0.8 * x, 0.87 * y + 0.3 * x + 0.4 * z)


def _shade(face: Face) -> str:
    x, y, z = face.normal
    return "top" if y > 0.9 else "front" if abs(z) > abs(x) else "side"


def piece_drawing(piece: Piece) -> Drawing:
    shown = []
    for face in (face for part in _back_to_front(piece) for face in part.faces):
        if doubled_area([_projected(face.points[i]) for i in face.triangles[:3]]) > 0:
            shown.append((list(map(_projected, face.points)), _shade(face)))
    x, y = ((min(values), max(values)) for values in zip(*(point for ring, _ in shown for point in ring), strict=True))
    drawing = Drawing(x, y, THUMBNAIL_PX / max((x[1] - x[0]) / 1.3, y[1] - y[0]), (1, 1, 1, 1))
    for ring, shade in shown:
        drawing.polygon(ring, shade)
    return drawing
