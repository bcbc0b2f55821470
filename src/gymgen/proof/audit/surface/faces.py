"""The level's triangles, indexed so that sizes can be measured on them exactly.

`Faces` answers two questions, each for many places at once: what outline does the level have within a box, and what
are the highest floor and the lowest ceiling over a strip? An R-tree of the triangles' bounds finds the few that
matter, and those are clipped to the box or the strip.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from gymgen.proof.audit.arrays import Array, Flags, Records, chunks, highest_by, lowest_by
from gymgen.proof.audit.surface.clipping import ALMOST_ZERO, clip_to_range, heights_over_unit_square, level_cuts
from gymgen.proof.audit.vectors import leftward, with_heights, xz_of
from gymgen.world.geometry.mesh import Floats, Ints, facings

NO_FLOOR = 100.0  # The gradient given to a face that is upright or looks down. It must be over any walkable slope's.
HAIR_M = 1e-3  # The size of a strip that stands for a line or a point. A strip of no size would divide by zero.
INSIDE_BOX_M = 1e-9  # How far inside a box's top and bottom it is cut, so that float error does not lose the cut.
# Boxes or strips in one query. Each meets many triangles, so more take much memory, and fewer take more calls.
QUERIES_AT_ONCE = 2000


def gradients_of(triangles: Floats) -> Floats:
    """Returns each triangle's rise over its run, or NO_FLOOR if it does not look up."""
    x, y, z = facings(triangles).T
    gradients = np.hypot(x, z) / np.maximum(y, ALMOST_ZERO)
    return np.where(y > 0, np.minimum(gradients, NO_FLOOR), NO_FLOOR)


@dataclass(frozen=True, eq=False)
class Boxes(Records):
    """Boxes along the axes."""

    low: Floats  # (n, 3): the least corner.
    high: Floats  # (n, 3): the greatest corner.

    @classmethod
    def around(cls, xz: Floats, half_width_m: float, *, bottom_y: Floats, top_y: Floats) -> "Boxes":
        return cls(with_heights(xz - half_width_m, bottom_y), with_heights(xz + half_width_m, top_y))

    def footprints(self) -> Array:
        """Returns the boxes seen from above, as shapely's rectangles."""
        return np.asarray(shapely.box(self.low[:, 0], self.low[:, 2], self.high[:, 0], self.high[:, 2]))


@dataclass(frozen=True, eq=False)
class Strips(Records):
    """Rectangles seen from above, each given by its middle line."""

    start: Floats  # (n, 2)
    heading: Floats  # (n, 2), of length 1.
    length_m: Floats


@dataclass(frozen=True, eq=False)
class Faces:
    """The solid and the deadly triangles. A *face* is an index into them."""

    triangles: Floats  # (n, 3 corners, 3 axes)
    is_deadly: Flags
    is_outside_of_a_room: Flags  # It is the back that was given to a room which was modelled facing inward.

    @cached_property
    def deadly(self) -> "Faces | None":
        """The deadly faces alone, if there are any."""
        rows = np.flatnonzero(self.is_deadly)
        return Faces(self.triangles[rows], self.is_deadly[rows], self.is_outside_of_a_room[rows]) if len(rows) else None

    @cached_property
    def gradients(self) -> Floats:
        return gradients_of(self.triangles)

    @cached_property
    def looks_down(self) -> Flags:
        return gradients_of(self.triangles[:, ::-1]) < NO_FLOOR

    @cached_property
    def may_be_a_lid(self) -> Flags:
        """Whether it looks up, so that what is right under it may be the inside of a solid."""
        return (self.gradients < NO_FLOOR) & ~self.is_outside_of_a_room & ~self.is_deadly

    @cached_property
    def bounds(self) -> Boxes:
        return Boxes(self.triangles.min(axis=1), self.triangles.max(axis=1))

    @cached_property
    def _by_axis(self) -> Floats:
        """The triangles as (3 axes, 3 corners, n), the layout in which clipping is quickest."""
        return np.ascontiguousarray(self.triangles.transpose(2, 1, 0))

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(self.bounds.footprints())

    def near(self, boxes: Boxes) -> tuple[Ints, Ints]:
        """Returns the box and the face of every pair in which the face's bounds meet the box."""
        box, face = self._tree.query(boxes.footprints())
        reaches_up_to_box = self.bounds.high[:, 1][face] >= boxes.low[:, 1][box]
        reaches_down_to_box = self.bounds.low[:, 1][face] <= boxes.high[:, 1][box]
        meeting = np.flatnonzero(reaches_up_to_box & reaches_down_to_box)
        return box.take(meeting), face.take(meeting)

    def outlines(self, boxes: Boxes, *, steepest: float = NO_FLOOR) -> Array:
        """Returns the edges of what is in each box, seen from above, as shapely's lines. An empty box gets None.

        Faces with a gradient over `steepest` are left out.
        """
        outlines = np.full(len(boxes), None)
        for chunk in chunks(len(boxes), QUERIES_AT_ONCE):
            box, segments = self._segments_in(boxes[chunk], steepest)
            if len(box):
                shapely.multilinestrings(np.asarray(shapely.linestrings(segments)), indices=box, out=outlines[chunk])
        return outlines

    def _segments_near(self, boxes: Boxes, steepest: float) -> tuple[Ints, Floats]:
        """Returns the edges of the faces near each box, and the cuts that its top and bottom make through them.

        The first array has the box of each segment, and the second its (2, 3) ends.
        """
        box, face = self.near(boxes)
        is_gentle = self.gradients[face] <= steepest
        box = box[is_gentle]
        triangles = self.triangles[face[is_gentle]]
        owners = [box, box, box]
        segments = [triangles[:, edge] for edge in ([0, 1], [1, 2], [2, 0])]
        for y in (boxes.low[box, 1] + INSIDE_BOX_M, boxes.high[box, 1] - INSIDE_BOX_M):
            is_cut, cuts = level_cuts(triangles, y)
            owners.append(box[is_cut])
            segments.append(cuts)
        return np.concatenate(owners), np.concatenate(segments)

    def _segments_in(self, boxes: Boxes, steepest: float) -> tuple[Ints, Floats]:
        """Returns the box and the (2, 2) ends, seen from above, of each segment of an outline, in order of box."""
        box, segments = self._segments_near(boxes, steepest)
        starts, ends = segments.transpose(1, 0, 2)
        enter, leave = clip_to_range(starts, ends, boxes.low[box], boxes.high[box])
        # A segment is inside its box from when it has entered on every axis until it leaves on any.
        shares = np.stack([enter.max(axis=1), leave.min(axis=1)], axis=1)
        inside = np.flatnonzero(shares[:, 0] <= shares[:, 1])
        inside = inside[np.argsort(box[inside], kind="stable")]
        clipped = starts[inside, None] + shares[inside, :, None] * (ends - starts)[inside, None]
        return box[inside], xz_of(clipped)

    def floors_and_ceilings(
        self, strips: Strips, *, half_width_m: float, from_y: Floats, split_y: Floats, to_y: Floats
    ) -> tuple[Floats, Floats]:
        """Returns the height of the highest floor and of the lowest ceiling over each strip.

        Only faces that reach between `from_y` and `to_y` count. One that begins under `split_y` is a floor, however
        high it goes on, and any other is a ceiling. A missing floor is infinitely low, and a missing ceiling high.
        """
        floors_y = []
        ceilings_y = []
        for chunk in chunks(len(strips), QUERIES_AT_ONCE):
            strip, low_y, high_y = self._heights_over(strips[chunk], half_width_m, from_y[chunk], to_y[chunk])
            is_floor = low_y < split_y[chunk][strip]
            count = chunk.stop - chunk.start
            floors_y.append(highest_by(strip[is_floor], high_y[is_floor], count))
            ceilings_y.append(lowest_by(strip[~is_floor], low_y[~is_floor], count))
        return np.concatenate(floors_y), np.concatenate(ceilings_y)

    def height_range(self, xz: Floats, half_width_m: float) -> tuple[Floats, Floats]:
        """Returns the lowest and the highest point of all the faces over a square round each point."""
        along_x = np.tile([1.0, 0], (len(xz), 1))
        squares = Strips(xz - along_x * half_width_m, along_x, np.full(len(xz), 2 * half_width_m))
        endless = np.full(len(xz), np.inf)
        square, low_y, high_y = self._heights_over(squares, half_width_m, -endless, endless)
        return lowest_by(square, low_y, len(xz)), highest_by(square, high_y, len(xz))

    def _heights_over(
        self, strips: Strips, half_width_m: float, from_y: Floats, to_y: Floats
    ) -> tuple[Ints, Floats, Floats]:
        """Returns a row for each face over each strip: the strip, and the face's lowest and highest y there."""
        along = strips.heading * strips.length_m[:, None]
        across = leftward(strips.heading) * 2 * half_width_m
        origin = strips.start - across / 2
        corners = np.stack([origin, origin + along, origin + across, origin + along + across])
        bounds = Boxes(with_heights(corners.min(axis=0), from_y), with_heights(corners.max(axis=0), to_y))
        strip, face = self.near(bounds)

        # Each triangle goes into coordinates in which its strip is the unit square.
        x, y, z = self._by_axis.take(face, axis=2)
        x = x - origin[:, 0].take(strip)
        z = z - origin[:, 1].take(strip)

        def shares_of(side: Floats) -> Floats:
            per_x, per_z = (side / (side**2).sum(axis=1, keepdims=True)).T.take(strip, axis=1)
            return np.asarray(x * per_x + z * per_z)

        lengthwise = shares_of(along)
        crosswise = shares_of(across)
        may_be_over = (lengthwise.max(axis=0) >= 0) & (lengthwise.min(axis=0) <= 1)
        may_be_over &= (crosswise.max(axis=0) >= 0) & (crosswise.min(axis=0) <= 1)
        over = np.flatnonzero(may_be_over)
        low_y, high_y = heights_over_unit_square(np.stack([lengthwise, y, crosswise], axis=1).take(over, axis=2))
        return strip[over], low_y, high_y


def nearest_on(outlines: Array, xz: Floats) -> Floats:
    """Returns the point of each outline that is nearest to its own point, or that point itself if it has no outline."""
    lines = shapely.shortest_line(outlines, shapely.points(xz))
    nearest = xz.copy()
    nearest[~shapely.is_missing(lines)] = shapely.get_coordinates(lines)[::2]  # The first end of each line.
    return nearest
