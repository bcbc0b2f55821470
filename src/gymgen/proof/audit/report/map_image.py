"""`map.png`: the whole level from above, with the routes, and the findings that the terminal lists."""

import io
import itertools
import math
from collections.abc import Iterable

from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from gymgen.character.motion.tiers import TIERS, Tier
from gymgen.proof.audit.report.top_view import TopView
from gymgen.proof.audit.routes.result import Audit
from gymgen.proof.audit.vectors import xz_of
from gymgen.world.geometry.mesh import Floats

Rgb = tuple[int, int, int]
PAPER = (250, 250, 250)
INK = (16, 18, 22)

# These sizes are in pixels, and change only the look.
ENLARGED_TO_PX = 1400  # A small level is enlarged by a whole factor, up to this length.
MARGIN_PX = 44  # It holds the key.
FONT_PX = 14
KEY_ENTRY_PX = 135  # It holds a swatch and the longest tier's name.
SWATCH_PX = 16
SWATCH_TO_NAME_PX = 6
BADGE_RADIUS_PX = 10
BADGE_PX = 2 * BADGE_RADIUS_PX + 2
BADGE_OFFSETS = sorted(itertools.product(range(-2, 3), repeat=2), key=lambda offset: math.hypot(*offset))  # In badges.
DOT_RADIUS_PX = 3
ENTRANCE_PX = 1
WALK_PX = 3
CROSSING_PX = 5
CASING_PX = 1  # The dark border on each side of a line.


def png(image: Image.Image) -> bytes:
    """Returns an image as a PNG file, marked as gymgen's so that a later audit may replace it."""
    note = PngImagePlugin.PngInfo()
    note.add_text("Software", "gymgen")
    data = io.BytesIO()
    image.save(data, "PNG", pnginfo=note, compress_level=1)
    return data.getvalue()


class _Canvas:
    """The enlarged top view with a margin round it, to draw on in the level's own coordinates."""

    def __init__(self, view: TopView) -> None:
        zoom = max(1, ENLARGED_TO_PX // max(view.width_px, view.height_px))
        from_above = view.whole_image.convert("RGBA")
        on_paper = Image.new("RGB", from_above.size, PAPER)
        on_paper.paste(from_above, mask=from_above)
        floors = on_paper.resize((view.width_px * zoom, view.height_px * zoom), Image.Resampling.NEAREST)
        width_px = max(floors.width, KEY_ENTRY_PX * len(TIERS)) + 2 * MARGIN_PX
        self.image = Image.new("RGB", (width_px, floors.height + 2 * MARGIN_PX), PAPER)
        self.image.paste(floors, (MARGIN_PX, MARGIN_PX))
        self._view = view
        self._floors_width_px = floors.width
        self._draw = ImageDraw.Draw(self.image)
        self._badges: list[tuple[float, float]] = []  # The middle of each that is drawn.
        self._font = ImageFont.load_default(FONT_PX)

    def colour_of(self, tier: Tier) -> Rgb:
        return self._view.palette[tier].srgb

    def _pixel(self, point: Floats) -> tuple[float, float]:
        from_corner_m = xz_of(point) - self._view.corner_m
        x, y = (from_corner_m * self._floors_width_px / self._view.size_m[0] + MARGIN_PX).tolist()
        return x, y

    def disc(self, point: Floats, fill: Rgb, radius_px: float) -> None:
        x, y = self._pixel(point)
        self._draw.ellipse((x - radius_px, y - radius_px, x + radius_px, y + radius_px), fill, INK)

    def badge(self, point: Floats, text: str, *, fill: Rgb, ink: Rgb) -> None:
        """Draws a disc with some text in it. If an earlier one is there, it goes beside that, on a leader."""
        x, y = self._pixel(point)
        tried = ((x + right * BADGE_PX, y + down * BADGE_PX) for right, down in BADGE_OFFSETS)
        is_free = (each for each in tried if all(math.dist(each, other) >= BADGE_PX - 1 for other in self._badges))
        middle = next(is_free, (x, y))
        self._badges.append(middle)
        self._draw.line([(x, y), middle], INK, 2 * CASING_PX)
        self._draw.circle(middle, BADGE_RADIUS_PX, fill, INK)
        self._draw.text(middle, text, ink, self._font, anchor="mm")

    def line(self, points: Iterable[Floats], colour: Rgb, width_px: int) -> None:
        pixels = [self._pixel(point) for point in points]
        self._draw.line(pixels, INK, width_px + 2 * CASING_PX, joint="curve")
        self._draw.line(pixels, colour, width_px, joint="curve")

    def key(self) -> None:
        """Draws each tier's colour and name along the top margin."""
        middle = MARGIN_PX // 2
        for i, tier in enumerate(TIERS):
            left = MARGIN_PX + KEY_ENTRY_PX * i
            right = left + SWATCH_PX
            swatch = (left, middle - SWATCH_PX // 2, right, middle + SWATCH_PX // 2)
            self._draw.rectangle(swatch, self.colour_of(tier), INK)
            self._draw.text((right + SWATCH_TO_NAME_PX, middle), tier, INK, self._font, anchor="lm")


def map_image(audit: Audit, view: TopView) -> Image.Image:
    canvas = _Canvas(view)
    for entrance in audit.entrances:  # Each is the easiest jump or drop onto one floor.
        colour = canvas.colour_of(entrance.verdict.tier)
        canvas.line([entrance.start, entrance.end], colour, ENTRANCE_PX)
        canvas.disc(entrance.end, colour, DOT_RADIUS_PX)
    for (points, crossing), _ in audit.route_lines:
        if crossing:
            canvas.line(points, canvas.colour_of(crossing.verdict.tier), CROSSING_PX)
        else:
            canvas.line(points, PAPER, WALK_PX)
    for number, finding in enumerate(audit.listed, 1):
        canvas.badge(finding.at, str(number), fill=PAPER, ink=INK)
    for goal in audit.goals:
        canvas.badge(goal.at, "G", fill=INK, ink=PAPER)
    for place in audit.forbidden:
        canvas.badge(place.at, "X", fill=INK, ink=PAPER)
    for pickup in audit.pickups:
        canvas.badge(pickup.place.at_m, "P", fill=INK, ink=PAPER)
    if audit.has_start:
        canvas.badge(audit.start_cell_middle, "S", fill=INK, ink=PAPER)
    canvas.key()
    return canvas.image
