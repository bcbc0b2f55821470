"""The body beside the things that it has to fit. All share one scale."""

from collections.abc import Iterator
from typing import NamedTuple

from gymgen.character.metrics.rules.openings import CROUCHED
from gymgen.character.metrics.sheet import Metrics
from gymgen.files.sheet.svg import Drawing

STOREY_PX = 130
STEPS_SHOWN = 4


class _Sections(NamedTuple):
    metrics: Metrics

    def size(self, id: str) -> float:
        return self.metrics[id].value or 0

    def show(self, length_m: float) -> str:
        return self.metrics.units.show(length_m)

    def sheet(self, width_m: float) -> Drawing:
        drawing = Drawing((0, width_m), (0, self.size("storey")), STOREY_PX / self.size("storey"))
        drawing.line([(0, 0), (width_m, 0)], "ground")
        return drawing

    def body(self, drawing: Drawing, middle_m: float, *, crouched: bool = False) -> float:
        profile = self.metrics.profile
        height_m = (profile.crouch_height or CROUCHED * profile.height) if crouched else profile.height
        corner_m = profile.radius if profile.shape == "capsule" else 0
        drawing.box((middle_m - profile.radius, middle_m + profile.radius), (0, height_m), "body", corner_m=corner_m)
        return height_m

    def figure(self, *, crouched: bool) -> Drawing:
        width_m = 2 * self.metrics.profile.radius
        drawing = self.sheet(width_m)
        height_m = self.body(drawing, width_m / 2, crouched=crouched)
        drawing.width_mark((0, width_m), 0, self.show(width_m))
        drawing.height_mark(width_m, (0, height_m), self.show(height_m))
        return drawing

    def opening(self, width_m: float, height_m: float, *, crouched: bool = False) -> Drawing:
        wall_m = self.size("wall_thickness")
        top_m = self.size("storey")
        drawing = self.sheet(width_m + 2 * wall_m)
        inner = wall_m + width_m
        outer = width_m + 2 * wall_m
        frame = [
            (0, 0),
            (0, top_m),
            (outer, top_m),
            (outer, 0),
            (inner, 0),
            (inner, height_m),
            (wall_m, height_m),
            (wall_m, 0),
        ]
        drawing.polygon(frame, "solid")
        self.body(drawing, outer / 2, crouched=crouched)
        drawing.width_mark((wall_m, inner), 0, self.show(width_m))
        drawing.height_mark(outer, (0, height_m), self.show(height_m))
        return drawing

    def stairs(self) -> Drawing:
        riser_m = self.size("riser")
        tread_m = self.size("tread")
        radius_m = self.metrics.profile.radius
        start_m = 2.2 * radius_m
        end_m = 2.2 * radius_m + STEPS_SHOWN * tread_m
        drawing = self.sheet(end_m)
        corners = [(start_m + (i + far) * tread_m, (i + 1) * riser_m) for i in range(STEPS_SHOWN) for far in (0, 1)]
        drawing.polygon([(start_m, 0), *corners, (end_m, 0)], "solid")
        drawing.line([(start_m, 0), corners[-1]], "mark dashed")
        self.body(drawing, radius_m)
        drawing.width_mark((end_m - tread_m, end_m), 0, self.show(tread_m))
        drawing.height_mark(end_m, ((STEPS_SHOWN - 1) * riser_m, STEPS_SHOWN * riser_m), self.show(riser_m))
        return drawing

    def cover(self, height_m: float, *, crouched: bool) -> Drawing:
        radius_m = self.metrics.profile.radius
        drawing = self.sheet(3.6 * radius_m)
        drawing.box((2.3 * radius_m, 3.6 * radius_m), (0, height_m), "solid")
        self.body(drawing, radius_m, crouched=crouched)
        drawing.height_mark(3.6 * radius_m, (0, height_m), self.show(height_m))
        return drawing


def sections(metrics: Metrics) -> Iterator[tuple[str, Drawing]]:
    draw = _Sections(metrics)
    yield "Standing", draw.figure(crouched=False)
    if metrics.profile.crouch_height:
        yield "Crouched", draw.figure(crouched=True)
    yield "Door", draw.opening(draw.size("door_width"), draw.size("door_height"))
    yield "Corridor", draw.opening(draw.size("corridor_width"), draw.size("ceiling_height"))
    if draw.size("crouch_ceiling"):
        yield "Crouch tunnel", draw.opening(draw.size("corridor_width"), draw.size("crouch_ceiling"), crouched=True)
    yield f"Stairs: {metrics.sizes.storey // metrics.sizes.riser} risers a storey", draw.stairs()
    yield "Half cover", draw.cover(draw.size("cover_half"), crouched=True)
    yield "Full cover", draw.cover(draw.size("cover_full"), crouched=False)
