"""A drawing to scale, as SVG for a page.

A caller gives lengths in metres, with y up. They are kept as shapes in pixels, with y down, which the template
`drawing.svg` writes out. Text keeps its size whatever the scale. A `style` is a list of the page's CSS classes.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup

from gymgen.core.pages import rendered
from gymgen.world.geometry.solids import Point2, Span

# The room that a letter and a line of text take, at least, in any usual font. With less, labels that give way still
# overlap; with more, they move needlessly far from what they name.
LETTER_PX = 8
LINE_PX = 15
SMALL_TEXT = 0.87  # The share of both that text in the style "small" takes.
TICK_PX = 4  # Half the length of the stroke at each end of a dimension line.
HEIGHT_MARK_GAP_PX = 10  # From a thing to the dimension line beside it. Under a tick, the two would touch.
_SHARE_LEFT_OF_ANCHOR = {"start": 0, "middle": 0.5, "end": 1}  # Of a text's width, for each SVG `text-anchor`.


class _Path(NamedTuple):
    tag: str  # "polygon" or "polyline".
    style: str
    points: str  # Pairs of x and y, as SVG lists them.


class _Rectangle(NamedTuple):
    style: str
    x: float  # Of its left side.
    y: float  # Of its top.
    width: float
    height: float
    corner: float  # The radius of its corners.
    title: str  # Shown under the pointer, unless it is empty.
    tag: str = "rect"


class _Text(NamedTuple):
    style: str
    x: float  # Of its anchor.
    y: float  # Of its baseline.
    anchor: str
    text: str
    tag: str = "text"


class _TextExtent(NamedTuple):
    """The room that a line of text takes, in pixels."""

    left: float
    right: float
    baseline: float
    line_px: float

    def moved_clear_of(self, others: Iterable["_TextExtent"], direction: int) -> "_TextExtent":
        """Returns it moved down (1) or up (-1), by as little as leaves it clear of some others."""
        in_its_column = (other for other in others if other.left < self.right and self.left < other.right)
        baseline = self.baseline
        for other in sorted(in_its_column, key=lambda each: direction * each.baseline):
            spacing_px = max(self.line_px, other.line_px)
            if abs(baseline - other.baseline) < spacing_px:
                baseline = other.baseline + direction * spacing_px
        return self._replace(baseline=baseline)


def _tenths(pixels: float) -> float:
    """Rounds to a tenth of a pixel. Finer figures cannot be seen, and would double the size of a page."""
    return round(float(pixels), 1)


class Drawing:
    """A picture of the area `x` by `y`. Each shape is painted over those that were added before it."""

    def __init__(
        self, x: Span, y: Span, px_per_m: float, margin_px: tuple[int, int, int, int] = (26, 76, 40, 14)
    ) -> None:
        """The margins are top, right, bottom and left. They make room for dimensions."""
        self.x = x
        self.y = y
        self.px_per_m = px_per_m
        self.margin_px = margin_px
        self._shapes: list[_Path | _Rectangle | _Text] = []
        self._text_extents: list[_TextExtent] = []

    def _px(self, point: Point2) -> Point2:
        """Returns where a point in metres falls, in pixels from the top left corner."""
        x, y = point
        top, _, _, left = self.margin_px
        return left + (x - self.x[0]) * self.px_per_m, top + (self.y[1] - y) * self.px_per_m

    def _add_path(self, tag: str, points: Iterable[Point2], style: str) -> None:
        pairs = [f"{x:.1f},{y:.1f}" for x, y in map(self._px, points)]
        self._shapes.append(_Path(tag, style, " ".join(pairs)))

    def polygon(self, points: Iterable[Point2], style: str) -> None:
        self._add_path("polygon", points, style)

    def line(self, points: Iterable[Point2], style: str) -> None:
        self._add_path("polyline", points, style)

    def box(self, x: Span, y: Span, style: str, *, corner_m: float = 0, title: str = "") -> None:
        """Adds a rectangle, whose corners are rounded to `corner_m`. Its `title` shows under the pointer."""
        left, top = self._px((x[0], y[1]))
        rectangle = _Rectangle(
            style,
            x=_tenths(left),
            y=_tenths(top),
            width=_tenths((x[1] - x[0]) * self.px_per_m),
            height=_tenths((y[1] - y[0]) * self.px_per_m),
            corner=_tenths(corner_m * self.px_per_m),
            title=title,
        )
        self._shapes.append(rectangle)

    def text(
        self,
        at: Point2,
        text: str,
        *,
        shift_px: Point2 = (0, 0),
        anchor: str = "middle",
        style: str = "",
        yields: int = 0,
        within_px: float = math.inf,
    ) -> None:
        """Adds a line of text, `shift_px` to the right of and below `at`.

        With `yields`, it gives way: it moves down (1) or up (-1) until it is clear of all earlier text. It is left out
        if that would take it farther than `within_px`.
        """
        x, y = self._px(at)
        x += shift_px[0]
        y += shift_px[1]
        scale = SMALL_TEXT if "small" in style.split() else 1
        width = scale * LETTER_PX * len(text)
        left = x - width * _SHARE_LEFT_OF_ANCHOR[anchor]
        extent = _TextExtent(left, left + width, baseline=y, line_px=scale * LINE_PX)
        if yields:
            extent = extent.moved_clear_of(self._text_extents, yields)
        if abs(extent.baseline - y) > within_px:
            return
        self._text_extents.append(extent)
        self._shapes.append(_Text(style, _tenths(x), _tenths(extent.baseline), anchor, text))

    def width_mark(self, x: Span, y: float, text: str, *, down_px: float = 12) -> None:
        """Adds a level dimension line across `x`, `down_px` below `y`, with its text on the side away from `y`."""
        left, right = x
        tick = TICK_PX / self.px_per_m
        y -= down_px / self.px_per_m
        left_end = [(left, y - tick), (left, y + tick), (left, y)]
        right_end = [(right, y), (right, y + tick), (right, y - tick)]
        self.line([*left_end, *right_end], "mark")
        self.text(((left + right) / 2, y), text, shift_px=(0, 16 if down_px > 0 else -7))

    def height_mark(self, x: float, y: Span, text: str) -> None:
        """Adds an upright dimension line along `y`, and its text, to the right of `x`."""
        bottom, top = y
        tick = TICK_PX / self.px_per_m
        x += HEIGHT_MARK_GAP_PX / self.px_per_m
        bottom_end = [(x - tick, bottom), (x + tick, bottom), (x, bottom)]
        top_end = [(x, top), (x + tick, top), (x - tick, top)]
        self.line([*bottom_end, *top_end], "mark")
        self.text((x, (bottom + top) / 2), text, shift_px=(7, 4), anchor="start")

    def svg(self, description: str) -> Markup:
        """Returns the `<svg>` element, with all its text escaped. `description` is what a screen reader says of it."""
        top, right, bottom, left = self.margin_px
        width = round((self.x[1] - self.x[0]) * self.px_per_m) + left + right
        height = round((self.y[1] - self.y[0]) * self.px_per_m) + top + bottom
        return Markup(
            rendered(
                "files/sheet/drawing.svg", width=width, height=height, description=description, shapes=self._shapes
            )
        )
