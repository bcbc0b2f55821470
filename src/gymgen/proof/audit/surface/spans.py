"""Merging the fragments that triangles leave in each column into spans of solid.

Fragments that overlap or touch become one span. So do the underside of a solid and its top, since nothing gets in
between those. Tiles are independent, so a few are done at a time, on all cores.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from gymgen.proof.audit.arrays import CHUNK_ROWS, Array, Flags, Records, chunks_by_weight, highest_by, on_all_cores
from gymgen.proof.audit.surface.faces import HAIR_M, NO_FLOOR, Boxes, Faces
from gymgen.proof.audit.surface.raster import Fragments, fragments_of
from gymgen.proof.audit.surface.tiles import Tiling, TrianglesByTile
from gymgen.world.geometry.mesh import Floats, Ints

# Fragments of one column with less air between them are merged. Too low, and cracks between meshes are floors. Too
# high, and a floor takes its slope from a face that is buried under it.
TOUCHING_CELLS = 1 / 8


@dataclass(frozen=True, eq=False)
class Spans(Records):
    """Vertical stretches of solid, each in one cell, in order of column and height."""

    column: Array  # As `column_number` gives it.
    bottom_y: Floats
    top_y: Floats
    ceiling_y: Floats  # The bottom of the span over it, or infinity.
    face: Array  # The gentlest one at its top, unless a deadly one is there.
    wall_point_in_cell: Array  # (n, 2): a point that is really on its tallest face, as x and z from the cell's corner.
    is_under_upward_face: Flags  # The span over it has one, under any hollow that was filled. A solid's lid does.


def _void_span() -> Spans:
    """Returns the row of no span. Its bottom is above every point and its top below, so no point is in it or on it."""
    return Spans(
        column=np.zeros(1, np.int32),
        bottom_y=np.full(1, np.inf),
        top_y=np.full(1, -np.inf),
        ceiling_y=np.full(1, np.inf),
        face=np.zeros(1, np.int32),
        wall_point_in_cell=np.zeros((1, 2), np.float32),
        is_under_upward_face=np.zeros(1, bool),
    )


def _has_any(group: Ints, holds: Flags) -> Flags:
    """Returns, for each group, whether something holds of any of its fragments. The groups ascend from 0."""
    has_any = np.zeros(group[-1] + 1, bool)
    has_any[group.compress(holds)] = True
    return has_any


def _greatest_of_groups(group: Ints, values: Floats, count: int) -> Ints:
    """Returns the indices of the values that are the greatest in their groups, with all that tie."""
    return np.flatnonzero(values == highest_by(group, values, count)[group])


def _are_lids(fragments: Fragments, faces: Faces, firsts: Ints, group: Ints) -> Flags:
    """Returns, for each group of touching fragments, whether the air under it is the hollow inside of a solid.

    That is so where all of the group below looks down, and all of its own looks up.
    """
    looks_up = ~_has_any(group, faces.gradients[fragments.face] >= NO_FLOOR)
    looks_down = ~_has_any(group, ~faces.looks_down[fragments.face])
    column = fragments.column[firsts]
    return np.append(False, looks_down[:-1] & looks_up[1:] & (column[1:] == column[:-1]))


def _top_faces(fragments: Fragments, faces: Faces, span: Ints, top_y: Floats, touching_m: float) -> Array:
    """Returns `Spans.face`. `span` has the span of each fragment, and `top_y` the top of each span."""
    under_top_m = top_y[span] - fragments.top_y
    at_top = np.flatnonzero(under_top_m <= touching_m)
    face = fragments.face[at_top]
    span = span[at_top]
    preference = -faces.gradients[face]
    if faces.deadly:
        preference[faces.is_deadly[face] & (under_top_m[at_top] <= HAIR_M)] += 2 * NO_FLOOR
    preferred = _greatest_of_groups(span, preference, len(top_y))
    top_faces = np.empty(len(top_y), np.int32)
    top_faces[span[preferred]] = face[preferred]
    return top_faces


def _wall_points(fragments: Fragments, span: Ints, count: int) -> Array:
    """Returns `Spans.wall_point_in_cell`, which is the middle of the cell for a span with no steep face."""
    steep = np.flatnonzero(fragments.is_steep)
    height_m = (fragments.top_y[steep] - fragments.bottom_y[steep]).astype(np.float32)
    tallest = steep[_greatest_of_groups(span[steep], height_m.astype(float), count)]
    points = np.full((count, 2), 0.5, np.float32)  # With fewer bits, a 34 unit opening may be called 34.1.
    points[span[tallest]] = fragments.point_in_cell.take(tallest, axis=0)
    return points


def _merged(fragments: Fragments, faces: Faces, touching_m: float) -> Spans:
    """Returns the spans of some fragments, of which there must be at least one."""
    # Each column is lifted clear of the one before, so that one sort and one sweep serve them all.
    lift_m = (fragments.column - fragments.column.min()) * (fragments.top_y.max() - fragments.bottom_y.min() + 1)
    order = np.argsort(lift_m + fragments.bottom_y, kind="stable")
    fragments = fragments[order]
    lift_m = lift_m[order]

    # A new group begins at each fragment that has air between it and all that came before.
    highest_so_far_y = np.maximum.accumulate(lift_m + fragments.top_y)
    begins_group = np.r_[True, (lift_m + fragments.bottom_y)[1:] > highest_so_far_y[:-1] + touching_m]
    first_of_group = np.flatnonzero(begins_group)
    group = begins_group.astype(np.int64).cumsum() - 1
    # Each group is a span, unless it is the lid of the one before.
    is_lid = _are_lids(fragments, faces, first_of_group, group)
    firsts = first_of_group.compress(~is_lid)
    span = ((~is_lid).astype(np.int64).cumsum() - 1)[group]

    column = fragments.column[firsts]
    bottom_y = fragments.bottom_y[firsts]
    top_y = highest_by(span, fragments.top_y, len(firsts))
    has_span_above = np.r_[column[1:] == column[:-1], False]
    has_upward_face = _has_any(group, faces.may_be_a_lid[fragments.face]).compress(~is_lid)
    return Spans(
        column=column,
        bottom_y=bottom_y,
        top_y=top_y,
        ceiling_y=np.where(has_span_above, np.roll(bottom_y, -1), np.inf),
        face=_top_faces(fragments, faces, span, top_y, touching_m),
        wall_point_in_cell=_wall_points(fragments, span, len(firsts)),
        is_under_upward_face=has_span_above & np.roll(has_upward_face, -1),
    )


def spans_of(
    faces: Faces,
    tiling: Tiling,
    by_tile: TrianglesByTile,
    tile_numbers: Ints,
    box: Boxes,
    progress: Callable[[float], None],
) -> Spans:
    """Returns the spans of all the tiles, after a first row that stands for no span.

    `tile_numbers` has the number of the tile of each entry of `by_tile`. They begin at 1 and ascend.
    """
    touching_m = TOUCHING_CELLS * tiling.cell_m
    first_entry_of_tile = np.searchsorted(tile_numbers, np.arange(1, tile_numbers[-1] + 2))
    cells_a_tile = tiling.cells_touched(faces, by_tile.face)[by_tile.face] / np.bincount(by_tile.face)[by_tile.face]
    likely_fragments = np.bincount(tile_numbers - 1, cells_a_tile)
    batches = [
        slice(first_entry_of_tile[tiles.start], first_entry_of_tile[tiles.stop])
        for tiles in chunks_by_weight(likely_fragments, CHUNK_ROWS)
    ]

    def spans_in(entries: slice) -> Spans:
        fragments = fragments_of(faces, tiling, by_tile[entries], tile_numbers[entries], box)
        return _merged(fragments, faces, touching_m) if len(fragments) else _void_span()[:0]

    def each_batch() -> Iterator[Spans]:
        for entries, spans in zip(batches, on_all_cores(spans_in, batches), strict=True):
            yield spans
            progress(entries.stop / len(by_tile))

    return _void_span().followed_by(each_batch(), likely_rows=int(likely_fragments.sum()))
