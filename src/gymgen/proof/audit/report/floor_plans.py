"""The level from above, whole or a storey at a time, with each floor in the colour of its tier."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from gymgen.proof.audit.arrays import Array
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.routes.result import Audit
from gymgen.proof.audit.surface.columns import VOID
from gymgen.world.geometry.materials import Palette, palette_of
from gymgen.world.geometry.mesh import Floats, Ints

LONGEST_SIDE_PX = 1600
MOST_STOREYS = 10
LEAST_OVERLAP = 4  # Square body heights of one floor over another, for them to be two storeys.
WALL = (60, 63, 70)
ROOF = (150, 154, 162)
LOWEST_LIGHT = 0.8
EDGE_LIGHT = 0.6
BELOW_ALPHA = 50  # Of the storeys under the one that is shown.


@dataclass(frozen=True)
class FloorPlans:
    audit: Audit

    @cached_property
    def palette(self) -> Palette:
        return palette_of(self.audit.reach.mover.profile.colors)

    @cached_property
    def _frame(self) -> tuple[Ints, int, Ints]:
        """The first cell, the cells to a pixel, and the size in pixels."""
        columns = self.audit.reach.columns
        some = slice(min(1, len(columns) - 1), None)
        first, last = (np.array([end(columns.x[some]), end(columns.z[some])], np.int64) for end in (np.min, np.max))
        shrink = math.ceil(((last - first).max() + 1) / LONGEST_SIDE_PX)
        return first, shrink, (last - first) // shrink + 1

    @property
    def corner_m(self) -> Floats:
        return self.audit.reach.columns.tiling.in_metres(self._frame[0].astype(np.float64))

    @property
    def size_m(self) -> Floats:
        _, shrink, size_px = self._frame
        return size_px.astype(np.float64) * shrink * self.audit.reach.survey.cell_m

    @cached_property
    def cuts_m(self) -> list[float]:
        """The heights between storeys. Each parts as much stacked floor as it can, just under the upper one."""
        reach = self.audit.reach
        spans = self.audit.reach.shown_spans
        columns = reach.columns
        body = reach.survey.body
        cuts_m = list[float]()
        is_stacked = (columns.x[spans[1:]] == columns.x[spans[:-1]]) & (columns.z[spans[1:]] == columns.z[spans[:-1]])
        lower = columns.top[spans[:-1][is_stacked]]
        upper = columns.top[spans[1:][is_stacked]]
        while len(lower) and len(cuts_m) < MOST_STOREYS - 1:
            heights = np.unique(np.floor(upper / body.radius_m - 0.5)) * body.radius_m
            parted = np.searchsorted(np.sort(lower), heights) - np.searchsorted(np.sort(upper), heights)
            parted[(np.abs(heights[:, None] - cuts_m) < body.height_m).any(axis=1)] = 0
            if parted.max() * columns.cell_m**2 < LEAST_OVERLAP * body.height_m**2:
                break
            cuts_m.append(float(heights[parted.argmax()]))
            is_left = (lower >= cuts_m[-1]) | (upper < cuts_m[-1])
            lower = lower[is_left]
            upper = upper[is_left]
        return sorted(cuts_m)

    def storey_at(self, y: float) -> int:
        return int(np.searchsorted(self.cuts_m, y, "right"))

    @cached_property
    def storeys(self) -> list[Ints]:
        """The floors of each."""
        spans = self.audit.reach.shown_spans
        storey = np.searchsorted(self.cuts_m, self.audit.reach.columns.top[spans], "right")
        return [spans[storey == i] for i in range(len(self.cuts_m) + 1)]

    def _pixels(self, spans: Array) -> Ints:
        columns = self.audit.reach.columns
        first, shrink, size_px = self._frame
        return np.asarray(
            (columns.z[spans] - first[1]) // shrink * size_px[0] + (columns.x[spans] - first[0]) // shrink
        )

    def _painted(self, floors: Ints, walls: Array) -> Array:
        """(height, width, 4). The highest floor shows, though not a roof over a room, and higher is lighter."""
        reach = self.audit.reach
        width, height = self._frame[2].tolist()
        pixels = np.zeros((width * height, 4), np.uint8)
        covering = reach.survey.patches.covering
        pixels[self._pixels(walls)] = (*WALL, 255)
        is_aside = self.audit.finder.is_aside[covering[floors]]
        seen = np.zeros(width * height, np.int64)
        for some in (floors[is_aside], floors[~is_aside]):  # Within a column, spans are in order of height.
            seen[self._pixels(some)] = some

        where = np.flatnonzero(seen)
        colours = np.array([self.palette[grade.tier].srgb for grade in Grade], np.float32)[reach.grades]
        colours[self.audit.finder.is_aside & ~reach.has_route] = ROOF
        lit = colours.take(covering[seen[where]], axis=0) * self._light(seen, where)[:, None]
        pixels[where] = np.c_[lit.astype(np.uint8), np.full(len(where), 255, np.uint8)]
        return pixels.reshape(height, width, 4)

    def _light(self, seen: Ints, where: Ints) -> Floats:
        """Of the pixels that show a floor: higher is lighter, and the edge of a drop is dark."""
        columns = self.audit.reach.columns
        body = self.audit.reach.survey.body
        width = int(self._frame[2][0])
        tops = columns.top[seen[where]]
        depths_m = tops.max(initial=-np.inf) - tops
        light = 1 - (1 - LOWEST_LIGHT) * depths_m / depths_m.max(initial=body.height_m)
        most_m = body.steps.sure + 1.5 * self.size_m[0] / width
        for back in (1, width):
            before = seen[np.maximum(where - back, 0)]
            light[(before != VOID) & (np.abs(tops - columns.top[before]) > most_m)] = EDGE_LIGHT
        return np.asarray(light)

    @cached_property
    def whole(self) -> Image.Image:
        reach = self.audit.reach
        return Image.fromarray(self._painted(reach.shown_spans, np.arange(1, len(reach.columns))))

    def storey(self, rank: int) -> Image.Image:
        columns = self.audit.reach.columns
        floors = self.storeys[rank]
        lowest_m = columns.top[floors].min(initial=np.inf)
        highest_m = columns.top[floors].max(initial=-np.inf)
        pixels = self._painted(floors, np.flatnonzero((columns.top >= lowest_m) & (columns.bottom <= highest_m + 1)))
        for below in self.storeys[:rank]:
            flat = pixels.reshape(-1, 4)
            where = self._pixels(below)
            flat[where[flat[where, 3] == 0]] = (*ROOF, BELOW_ALPHA)
        return Image.fromarray(pixels)
