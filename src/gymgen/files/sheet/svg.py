"""A drawing to scale. Lengths are in metres with y up; text keeps its size whatever the scale."""

from collections.abc import Iterable
from html import escape

from gymgen.world.geometry.solids import Point2, Span

TICK_PX = 4
LETTER_PX, LINE_PX = 8, 15  # At least what a letter and a line take, in any usual font.


class Drawing:
    def __init__(
        self, x: Span, y: Span, px_per_m: float, margin_px: tuple[int, int, int, int] = (26, 76, 40, 14)
    ) -> None:
        """The margins are top, right, bottom and left: room for dimensions."""
        self.x = x
        self.y = y
        self.px_per_m = px_per_m
        self.margin_px = margin_px
        self._origin_px = self._px((0, 0))
        self._parts: list[str] = []
        self._written: list[tuple[float, float, float]] = []  # Each text's left, right and baseline.

    def _px(self, point: Point2) -> Point2:
        top, _, _, left = self.margin_px
        return left + (point[0] - self.x[0]) * self.px_per_m, top + (self.y[1] - point[1]) * self.px_per_m

    def _points(self, points: Iterable[Point2]) -> str:
        left, top = self._origin_px
        scale = self.px_per_m
        return " ".join([f"{left + x * scale:.1f},{top - y * scale:.1f}" for x, y in points])

    def polygon(self, points: Iterable[Point2], style: str) -> None:
        self._parts.append(f'<polygon class="{style}" points="{self._points(points)}"/>')

    def line(self, points: Iterable[Point2], style: str) -> None:
        self._parts.append(f'<polyline class="{style}" points="{self._points(points)}"/>')

    def box(self, x: Span, y: Span, style: str, *, corner_m: float = 0, title: str = "") -> None:
        left, top = self._px((x[0], y[1]))
        k = self.px_per_m
        size = f'x="{left:.1f}" y="{top:.1f}" width="{(x[1] - x[0]) * k:.1f}" height="{(y[1] - y[0]) * k:.1f}"'
        tip = f"<title>{escape(title)}</title>" if title else ""
        self._parts.append(f'<rect class="{style}" {size} rx="{corner_m * k:.1f}">{tip}</rect>')

    def text(
        self,
        at: Point2,
        text: str,
        *,
        shift_px: Point2 = (0, 0),
        anchor: str = "middle",
        style: str = "",
        yields: int = 0,
    ) -> None:
        """With `yields`, it moves down (1) or up (-1) until it is clear of what has been written."""
        x, y = (a + b for a, b in zip(self._px(at), shift_px, strict=True))
        width = LETTER_PX * len(text)
        left = x - width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
        while yields and any(a < left + width and left < b and abs(y - line) < LINE_PX for a, b, line in self._written):
            y += yields
        self._written.append((left, left + width, y))
        self._parts.append(
            f'<text class="{style}" x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'
        )

    def width_mark(self, x: Span, y: float, text: str, *, down_px: float = 12) -> None:
        tick = TICK_PX / self.px_per_m
        y = y - down_px / self.px_per_m
        self.line(
            [(x[0], y - tick), (x[0], y + tick), (x[0], y), (x[1], y), (x[1], y + tick), (x[1], y - tick)], "mark"
        )
        self.text(((x[0] + x[1]) / 2, y), text, shift_px=(0, 16 if down_px > 0 else -7))

    def height_mark(self, x: float, y: Span, text: str) -> None:
        tick = TICK_PX / self.px_per_m
        x += 2.5 * tick
        self.line(
            [(x - tick, y[0]), (x + tick, y[0]), (x, y[0]), (x, y[1]), (x + tick, y[1]), (x - tick, y[1])], "mark"
        )
        self.text((x, (y[0] + y[1]) / 2), text, shift_px=(7, 4), anchor="start")

    def svg(self, description: str) -> str:
        top, right, bottom, left = self.margin_px
        width = round((self.x[1] - self.x[0]) * self.px_per_m) + left + right
        height = round((self.y[1] - self.y[0]) * self.px_per_m) + top + bottom
        opening = f'<svg viewBox="0 0 {width} {height}" width="{width}" role="img" aria-label="{escape(description)}">'
        return f"{opening}{''.join(self._parts)}</svg>"
