"""An audit to look at: a GLB to lay over the level, and a map from above."""

import io
import math
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from gymgen.character.motion.tiers import TIERS
from gymgen.checks.audit.findings import Finding, smallest_area_m2
from gymgen.checks.audit.links import Link
from gymgen.checks.audit.reach import Leg
from gymgen.checks.audit.report import Audit, Axes
from gymgen.files.formats.gltf_document import Looks, glb
from gymgen.files.formats.scene import Node
from gymgen.world.geometry.materials import Palette, palette_of
from gymgen.world.geometry.mesh import Floats, Ints, Mesh, facings
from gymgen.world.geometry.solids import QUAD

LONGEST_SIDE_PX = 1400
MARGIN_PX = 44
PAPER, INK, WALL = (250, 250, 250), (16, 18, 22), (60, 63, 70)
ARC_SEGMENTS = 8


def _palette(audit: Audit) -> Palette:
    return palette_of(audit.reach.mover.profile.colors)


def _mesh(material: str, triangles: Floats, axes: Axes) -> Mesh:
    positions = axes.to_file(triangles.reshape(-1, 3))
    normals = facings(positions.reshape(-1, 3, 3))
    lengths = np.linalg.norm(normals, axis=1, keepdims=True)
    normals = np.where(lengths > 0, normals / np.maximum(lengths, 1e-300), (0, 1, 0))
    corners = np.arange(len(positions))
    uv = triangles.reshape(-1, 3)[:, ::2]
    return Mesh(material, positions, corners // 3, normals, corners.reshape(-1, 3), uv, is_lightmapped=False)


def _split(quads: Floats) -> Floats:
    return quads[:, QUAD].reshape(-1, 3, 3)


def _surface(audit: Audit, which: Ints) -> Floats:
    """Cells in a row at one height make one strip, lifted clear of the floor."""
    spans = audit.reach.spans
    which = which[np.lexsort((spans.column[which], spans.top[which].round(3)))]
    starts = np.flatnonzero(
        np.r_[True, (np.diff(spans.column[which]) != 1) | (np.diff(spans.top[which].round(3)) != 0)]
    )
    first, last, half = (
        spans.points[which[starts]],
        spans.points[which[np.r_[starts[1:], len(which)] - 1]],
        spans.cell_m / 2,
    )
    quads = np.stack([first, last, last, first], axis=1) + half * np.array(
        [(-1, 0, -1), (-1, 0, 1), (1, 0, 1), (1, 0, -1)]
    )
    quads[:, :, 1] = spans.top[which[starts], None] + half / 2
    return _split(quads)


def _ribbon(move: Leg, width_m: float) -> Floats:
    share = np.linspace(0, 1, ARC_SEGMENTS + 1)[:, None]
    offset = move.end - move.start
    lift_m = 2 * width_m + share * (1 - share) * (abs(offset[1]) * 1.5 + np.hypot(offset[0], offset[2]) / 2)
    middle = move.start + share * offset + lift_m * (0, 1, 0)
    aside = np.cross(offset, (0, 1, 0))
    aside = aside / max(float(np.linalg.norm(aside)), 1e-9) * width_m * (1.1 - share)  # It narrows toward the landing.
    quads = np.stack([(middle - aside)[:-1], (middle + aside)[:-1], (middle + aside)[1:], (middle - aside)[1:]], axis=1)
    return _split(np.concatenate([quads, quads[:, ::-1]]))


def _drawn_links(audit: Audit) -> list[Leg]:
    """The easiest way onto each floor worth naming, and each goal's route. All of them would be a tangle."""
    reach, patches = audit.reach, audit.reach.sure.survey.patches
    is_large = patches.region_cells * patches.cell_m**2 >= smallest_area_m2(reach) / 4
    best: dict[int, Link] = {}

    def effort(link: Link) -> tuple[float, ...]:
        from_start_m = reach.searches[1].distances_m[reach.sure_patch[link.source]]
        way_there = 0 if reach.start is None else reach.tiers[link.source]
        return max(way_there, TIERS.index(link.verdict.tier)), from_start_m, link.gap_m + abs(link.rise_m)

    for link in sorted([*reach.sure.links, *reach.doubtful_links], key=effort):
        here, there = reach.sure_patch[[link.source, link.target]]
        is_used = reach.start is None or reach.tiers[link.source] <= 1
        if is_used and is_large[[here, there]].all() and patches.regions[here] != patches.regions[there]:
            best.setdefault(patches.regions[there], link)
    routes = (move for goal in audit.goals for move in goal.route if move.kind != "walk")
    return [*map(reach.leg_of, best.values()), *routes]


def overlay_glb(audit: Audit, axes: Axes) -> bytes:
    """In the level file's own units and axes, so that the two line up in an editor."""
    colours, links, width_m = audit.reach.shown_tiers, _drawn_links(audit), audit.reach.mover.profile.radius / 3

    def nodes() -> Iterator[Node]:
        yield Node("level", [_mesh("wall", audit.triangles, axes)], is_solid=True)
        for i, tier in enumerate(TIERS):
            if len(which := np.flatnonzero(colours == i)):
                yield Node(f"surfaces_{tier}", [_mesh(tier, _surface(audit, which), axes)])
            if ribbons := [_ribbon(move, width_m) for move in links if move.verdict.tier == tier]:
                yield Node(f"links_{tier}", [_mesh(tier, np.concatenate(ribbons), axes)])

    return glb("audit", list(nodes()), Looks(audit.reach.mover.profile.colors, cells=2))


def _floors_image(audit: Audit) -> Image.Image:
    """Where floors are stacked, the easiest to reach is shown. Higher is lighter."""
    spans, colours = audit.reach.spans, audit.reach.shown_tiers
    x, z = np.divmod(spans.column, spans.rows)
    shrink = math.ceil(max(x.max(), z.max()) / LONGEST_SIDE_PX)
    x, z = x // shrink, z // shrink
    pixels = np.full((z.max() + 3, x.max() + 3, 3), PAPER, np.uint8)
    pixels[z, x] = WALL
    shown = np.flatnonzero(colours >= 0)
    if len(shown):
        shown = shown[np.lexsort((spans.top[shown], -colours[shown]))]
        heights = spans.top[shown]
        light = 0.8 + 0.2 * (heights - heights.min() + 1e-6) / (np.ptp(heights) + 1e-6)
        pixels[z[shown], x[shown]] = (
            np.array([_palette(audit)[tier].srgb for tier in TIERS])[colours[shown]] * light[:, None]
        )
    zoom = max(1, LONGEST_SIDE_PX // max(pixels.shape))
    image = Image.fromarray(pixels.repeat(zoom, axis=0).repeat(zoom, axis=1))
    image.info["px_per_m"] = zoom / shrink / spans.cell_m
    return image


def map_png(audit: Audit, numbered: list[Finding]) -> bytes:
    """`numbered` are marked with their places in that list, counting from 1."""
    floors, origin = _floors_image(audit), audit.reach.spans.origin
    image = Image.new("RGB", (max(floors.width + 2 * MARGIN_PX, 620), floors.height + 2 * MARGIN_PX), PAPER)
    image.paste(floors, (MARGIN_PX, MARGIN_PX))
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(14)

    def px(point: Floats) -> tuple[float, float]:
        x, _, z = ((point - origin) * floors.info["px_per_m"] + MARGIN_PX).tolist()
        return x, z

    def badge(point: Floats, text: str, fill: tuple[int, int, int], radius: float = 10) -> None:
        x, y = px(point)
        draw.ellipse((x - radius, y - radius, x + radius, y + radius), fill, INK)
        draw.text((x, y), text, INK if sum(fill) > 200 else PAPER, font, "mm")

    routes = [move for goal in audit.goals for move in goal.route]
    for moves, width in ((_drawn_links(audit), 2), (routes, 5)):
        for move in moves:
            draw.line((px(move.start), px(move.end)), INK, width + 2)
            draw.line((px(move.start), px(move.end)), _palette(audit)[move.verdict.tier].srgb, width)
            badge(move.end, "", _palette(audit)[move.verdict.tier].srgb, width + 2)
    for number, finding in enumerate(numbered, 1):
        badge(finding.at, str(number), PAPER)
    for text, point in (("S", audit.reach.start), *(("G", goal.at) for goal in audit.goals)):
        if point is not None:
            badge(point, text, INK)
    for i, tier in enumerate(TIERS):
        left = MARGIN_PX + 135 * i
        draw.rectangle((left, 14, left + 16, 30), _palette(audit)[tier].srgb, INK)
        draw.text((left + 22, 22), tier, INK, font, "lm")
    note, data = PngImagePlugin.PngInfo(), io.BytesIO()
    note.add_text("Software", "gymgen")
    image.save(data, "PNG", pnginfo=note)
    return data.getvalue()
