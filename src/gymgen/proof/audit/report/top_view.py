"""The level from above, whole or a storey at a time, with each floor in the colour of its tier.

It takes an audit's floor map, and gives images with a pixel for each cell, or for each few cells of a large level.
Each pixel shows its highest floor, though a floor wins over the roof above it. Higher floors are lighter, and the edge
of a drop is dark. Any other solid is a wall, or is deadly.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from gymgen.proof.audit.arrays import Array, Flags
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.report.storeys import Storeys
from gymgen.proof.audit.routes.floor_map import FloorMap
from gymgen.proof.audit.routes.result import Audit
from gymgen.proof.audit.surface.columns import VOID, Columns
from gymgen.world.geometry.materials import Palette, palette_of
from gymgen.world.geometry.mesh import Floats, Ints

LONGEST_SIDE_PX = 1600  # With more, the page is many megabytes. With fewer, the doors of a large level vanish.
WALL_RGB = (60, 63, 70)
ROOF_RGB = (150, 154, 162)
DEADLY_RGB = (140, 20, 30)
OPAQUE = 255
BELOW_ALPHA = 50  # Of the storeys under the one that is shown. Much higher, and they look like its own floor.
# The brightness of the lowest floor and of the edge of a drop, from 0 to 1. Too dark, and a tier's colour is lost.
LOWEST_LIGHT = 0.8
EDGE_LIGHT = 0.6
# The gradient between two pixels, over and above a step, that makes an edge. Too low, and slopes are drawn dark.
EDGE_GRADIENT = 1.5
# The images have a palette, which makes them several times quicker to save. These are its first entries.
EMPTY, WALL, DEADLY, STOREY_BELOW, FIRST_FLOOR_COLOUR = range(5)
# Then come this many shades of each grade's colour, and of a roof's. A palette has room for no more.
SHADES = 50
ROOF_HUE = len(Grade)
WALLS_OVER_FLOOR_M = 1  # How far over a storey's floors its walls may begin. Too high, and its ceiling is one.
# The share of a storey's floor that counts for that. The highest is left out, since it is the stairs to the next.
MAIN_FLOOR_SHARE = 0.9


@dataclass(frozen=True, eq=False)
class TopView:
    floor_map: FloorMap
    palette: Palette
    first_cell: Ints  # The x and z of the cell at the image's top left.
    cells_a_pixel: int  # Along each side.
    width_px: int
    height_px: int

    @classmethod
    def of(cls, audit: Audit) -> "TopView":
        floor_map = audit.floor_map
        columns = floor_map.columns
        # VOID has no real place, and is left out unless it is the only span.
        spans = slice(min(VOID + 1, len(columns) - 1), None)
        first_cell = np.array([columns.x[spans].min(), columns.z[spans].min()], np.int64)
        last_cell = np.array([columns.x[spans].max(), columns.z[spans].max()], np.int64)
        cells_a_pixel = math.ceil(((last_cell - first_cell).max() + 1) / LONGEST_SIDE_PX)
        width_px, height_px = ((last_cell - first_cell) // cells_a_pixel + 1).tolist()
        return cls(floor_map, palette_of(audit.profile.colors), first_cell, cells_a_pixel, width_px, height_px)

    @property
    def _columns(self) -> Columns:
        return self.floor_map.columns

    @property
    def corner_m(self) -> Floats:
        """The x and z of the image's top left corner."""
        return self._columns.tiling.in_metres(self.first_cell.astype(np.float64))

    @property
    def size_m(self) -> Floats:
        """The x and z that the image covers."""
        return np.array([self.width_px, self.height_px], np.float64) * self.cells_a_pixel * self._columns.cell_m

    @cached_property
    def storeys(self) -> Storeys:
        return Storeys.of(self.floor_map)

    @cached_property
    def whole_image(self) -> Image.Image:
        floors = np.flatnonzero(self.floor_map.is_floor)
        return self._image(self._painted(floors, is_wall=np.isfinite(self._columns.top_y)))

    def storey_image(self, storey: int) -> Image.Image:
        """Returns one storey with its own walls, over a faint view of the storeys under it."""
        columns = self._columns
        floors = self.storeys.floors[storey]
        lowest_y = columns.top_y[floors].min(initial=np.inf)
        highest_y = self._floor_y(storey, MAIN_FLOOR_SHARE)
        is_inside_a_solid = columns.is_under_upward_face & ~self.floor_map.is_floor  # A thick wall's spans are hollow.
        reaches_up = (columns.top_y >= lowest_y) | (is_inside_a_solid & (columns.ceiling_y >= lowest_y))
        colours = self._painted(floors, is_wall=reaches_up & (columns.bottom_y <= highest_y + WALLS_OVER_FLOOR_M))
        for floors_below in self.storeys.floors[:storey]:
            colours[self._has_any(floors_below) & (colours == EMPTY)] = STOREY_BELOW
        return self._image(colours)

    def _floor_y(self, storey: int, share: float) -> float:
        """Returns the height that a share of a storey's floor is at or under. Roofs count only if it has no other."""
        spans = self.storeys.floors[storey]
        floors = spans[~self.floor_map.is_roof[spans]]
        return float(np.quantile(self._columns.top_y[floors if len(floors) else spans], share))

    def storey_y(self, storey: int) -> float:
        """Returns the median height of a storey's floors."""
        return self._floor_y(storey, 0.5)

    @cached_property
    def _palette_rgba(self) -> bytes:
        hues = np.array([*(self.palette[grade.tier].srgb for grade in Grade), ROOF_RGB])
        shades = (hues[:, None] * np.linspace(EDGE_LIGHT, 1, SHADES)[:, None]).reshape(-1, 3)
        plain = [(0, 0, 0, 0), (*WALL_RGB, OPAQUE), (*DEADLY_RGB, OPAQUE), (*ROOF_RGB, BELOW_ALPHA)]
        return np.array([*plain, *((*rgb, OPAQUE) for rgb in shades.tolist())]).astype(np.uint8).tobytes()

    def _image(self, colours: Array) -> Image.Image:
        image = Image.fromarray(colours.reshape(self.height_px, self.width_px))
        image.putpalette(self._palette_rgba, "RGBA")
        return image

    @cached_property
    def _pixel_of_span(self) -> Array:
        """By span, its pixel, counting along each row in turn."""
        first_x, first_z = self.first_cell.tolist()
        across = (self._columns.x - first_x) // self.cells_a_pixel
        down = (self._columns.z - first_z) // self.cells_a_pixel
        return np.asarray(down * self.width_px + across)

    def _has_any(self, spans: Array) -> Flags:
        """Returns, by pixel, whether any of some spans is in it."""
        has_any = np.zeros(self.width_px * self.height_px, bool)
        has_any[self._pixel_of_span[spans]] = True
        return has_any

    def _painted(self, floors: Ints, *, is_wall: Flags) -> Array:
        """Returns, by pixel, the palette's entry for some spans of floor that are painted over some spans of wall."""
        floor_map = self.floor_map
        colours = np.full(self.width_px * self.height_px, EMPTY, np.uint8)
        colours[self._pixel_of_span[is_wall]] = WALL
        colours[self._pixel_of_span[is_wall & self._columns.is_deadly]] = DEADLY

        # The last span to be written to a pixel wins, and the spans of a column are in order of height.
        span_of_pixel = np.full(len(colours), VOID, np.int64)
        is_lid = floor_map.is_lid[floors]
        for layer in (floors[is_lid], floors[~is_lid]):
            span_of_pixel[self._pixel_of_span[layer]] = layer

        pixels = np.flatnonzero(span_of_pixel != VOID)
        spans = span_of_pixel[pixels]
        hue = np.where(floor_map.is_roof[spans] & ~floor_map.has_route[spans], ROOF_HUE, floor_map.grades[spans])
        shade = np.rint((self._light(span_of_pixel, pixels) - EDGE_LIGHT) / (1 - EDGE_LIGHT) * (SHADES - 1))
        colours[pixels] = FIRST_FLOOR_COLOUR + hue.astype(np.int64) * SHADES + shade
        return colours

    def _light(self, span_of_pixel: Ints, pixels: Ints) -> Floats:
        """Returns the brightness of each of some pixels that show a floor."""
        body = self.floor_map.body
        top_y = self._columns.top_y
        floor_y = top_y[span_of_pixel[pixels]]
        depth_m = floor_y.max(initial=-np.inf) - floor_y
        light = 1 - (1 - LOWEST_LIGHT) * depth_m / depth_m.max(initial=body.height_m)

        edge_m = body.steps.sure + EDGE_GRADIENT * self.size_m[0] / self.width_px
        for to_left_or_up in (1, self.width_px):
            neighbour = span_of_pixel[np.maximum(pixels - to_left_or_up, 0)]
            light[(neighbour != VOID) & (np.abs(floor_y - top_y[neighbour]) > edge_m)] = EDGE_LIGHT
        return np.asarray(light)
