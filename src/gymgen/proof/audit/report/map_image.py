"""`map.png`: the whole level from above, with the routes and the findings that the terminal lists."""

import io

from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from gymgen.character.motion.tiers import TIERS
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.report.floor_plans import FloorPlans
from gymgen.proof.audit.routes.findings import Finding
from gymgen.proof.audit.routes.route_lines import Stretch
from gymgen.world.geometry.mesh import Floats

LONGEST_SIDE_PX = 1400
MARGIN_PX = 44
KEY_PX = 135
PAPER = (250, 250, 250)
INK = (16, 18, 22)


def png(image: Image.Image) -> bytes:
    note = PngImagePlugin.PngInfo()
    data = io.BytesIO()
    note.add_text("Software", "gymgen")
    image.save(data, "PNG", pnginfo=note, compress_level=1)
    return data.getvalue()


def map_image(
    plans: FloorPlans, routes: list[list[Stretch]], links: list[Crossing], numbered: list[Finding]
) -> Image.Image:
    """`numbered` are marked with their places in that list, counting from 1."""
    zoom = max(1, LONGEST_SIDE_PX // max(plans.whole.size))
    floors = plans.whole.resize((plans.whole.width * zoom, plans.whole.height * zoom), Image.Resampling.NEAREST)
    width = max(floors.width, KEY_PX * len(TIERS)) + 2 * MARGIN_PX
    image = Image.new("RGB", (width, floors.height + 2 * MARGIN_PX), PAPER)
    image.paste(floors, (MARGIN_PX, MARGIN_PX), floors)
    draw = ImageDraw.Draw(image)
    font = ImageFont.load_default(14)
    reach = plans.audit.reach

    def px(point: Floats) -> tuple[float, float]:
        x, z = ((point[::2] - plans.corner_m) * floors.width / plans.size_m[0] + MARGIN_PX).tolist()
        return x, z

    def badge(point: Floats, text: str, fill: tuple[int, int, int], radius: float = 10) -> None:
        x, y = px(point)
        draw.ellipse((x - radius, y - radius, x + radius, y + radius), fill, INK)
        draw.text((x, y), text, INK if sum(fill) > 200 else PAPER, font, "mm")

    def line(points: list[Floats], colour: tuple[int, int, int], thickness: int) -> None:
        draw.line(list(map(px, points)), INK, thickness + 2, "curve")
        draw.line(list(map(px, points)), colour, thickness, "curve")

    for link in links:
        line([link.start, link.end], plans.palette[link.verdict.tier].srgb, 1)
        badge(link.end, "", plans.palette[link.verdict.tier].srgb, 3)
    for points, leg in (stretch for route in routes for stretch in route):
        line(list(points), plans.palette[leg.verdict.tier].srgb if leg else PAPER, 5 if leg else 3)
    for number, finding in enumerate(numbered, 1):
        badge(finding.at, str(number), PAPER)
    for goal in plans.audit.goals:
        badge(goal.at, "G", INK)
    if reach.has_start:
        badge(reach.columns.point(reach.start), "S", INK)
    for i, tier in enumerate(TIERS):
        left = MARGIN_PX + KEY_PX * i
        draw.rectangle((left, 14, left + 16, 30), plans.palette[tier].srgb, INK)
        draw.text((left + 22, 22), tier, INK, font, "lm")
    return image
