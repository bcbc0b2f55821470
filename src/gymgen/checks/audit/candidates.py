"""Pairs of places between which a jump might go: near enough, and with no wall in the way."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from gymgen.character.motion.mover import Mover
from gymgen.checks.audit.floors import FLAT_M, SIDES, Floors
from gymgen.checks.audit.patches import TILE_CELLS, Patches
from gymgen.checks.audit.spans import Flags, Spans, least_of, ranges
from gymgen.world.geometry.mesh import Floats, Ints

LATTICE_CELLS = 14  # Between samples. Their ends are then slid together, so this does not limit accuracy.
ELBOW_ROOM_CELLS = 3  # A line that starts any nearer to a wall is likely to graze it.
SWINGS = (-0.55, -0.25, 0.25, 0.55)  # Tangents of the angles by which a short line may be off square to its edge.
SOURCES_AT_ONCE = 2500
BATCH_CELLS = 256
FARTHEST_JUMP = 3  # Times the level one. Longer falls are followed only as far as this.
ROUNDS = (6, 36, 144)  # How many lines are tried for each pair of places, until one works.


@dataclass(frozen=True)
class Envelope:
    """How far the character gets at each rise, by its sure or its never bounds."""

    rises_m: Floats  # Descending.
    gaps_m: Floats
    recovery_m: float  # How far it can come back up after being forced below its take-off.

    @classmethod
    def of(cls, mover: Mover, bound: str, *, deepest_m: float) -> "Envelope":
        top_m = getattr(mover.band("ledge"), bound)
        rises_m = top_m - 1e-6 - np.linspace(0, math.sqrt(top_m + deepest_m + 1), 96) ** 2
        gaps_m = np.maximum.accumulate(
            [max(0, getattr(mover.gap_band(rise_m=rise_m), bound)) for rise_m in rises_m.tolist()]
        )
        recovery_m = max(mover.band("step").never, top_m - mover.jumps.highest_apex_m(mover.arc))
        return cls(
            rises_m,
            np.minimum(gaps_m, FARTHEST_JUMP * max(gaps_m[0], mover.band("gap").never, 2 * mover.profile.height)),
            recovery_m,
        )

    def gap_m(self, rise_m: Floats | float) -> Floats:
        return np.asarray(np.interp(-np.asarray(rise_m), -self.rises_m, self.gaps_m, left=-np.inf))

    def rise_m(self, gap_m: Floats) -> Floats:
        return np.interp(gap_m, self.gaps_m + np.arange(len(self.gaps_m)) * 1e-9, self.rises_m)


@dataclass(frozen=True)
class Lines:
    source: Ints  # Spans.
    target: Ints
    key: Ints  # Lines with one key make the same connection.

    def __len__(self) -> int:
        return len(self.key)

    def __getitem__(self, which: Ints | Flags) -> "Lines":
        return Lines(self.source[which], self.target[which], self.key[which])

    def offsets(self, spans: Spans) -> Floats:
        offsets: Floats = spans.points[self.target] - spans.points[self.source]
        return offsets

    def lengths_m(self, spans: Spans) -> Floats:
        lengths_m: Floats = np.hypot(*self.offsets(spans)[:, ::2].T)
        return lengths_m

    def headings(self, spans: Spans) -> Floats:
        headings: Floats = self.offsets(spans)[:, ::2] / np.maximum(self.lengths_m(spans), 1e-9)[:, None]
        return headings

    def rises_m(self, spans: Spans) -> Floats:
        """The least that the cells allow."""
        rises_m: Floats = 2 * spans.points[self.target, 1] - spans.top[self.target] - spans.top[self.source]
        return rises_m


def _samples(spans: Spans, floors: Floors, patch: Ints, is_rim: Flags) -> Ints:
    """One for each patch in each square of the lattice: on a rim if it has one, clear of walls, and near the middle."""
    which = np.flatnonzero(patch >= 0)
    x, z = np.divmod(spans.column[which], spans.rows)
    square = x // LATTICE_CELLS * spans.rows + z // LATTICE_CELLS
    off_centre = np.hypot(x % LATTICE_CELLS - LATTICE_CELLS / 2, z % LATTICE_CELLS - LATTICE_CELLS / 2)
    room = np.clip((floors.clearance_m[which] - floors.limits.clearance_m) / spans.cell_m, 0, ELBOW_ROOM_CELLS)
    costs = off_centre / LATTICE_CELLS - room + (ELBOW_ROOM_CELLS + 1) * ~is_rim[which]
    return which[least_of(square * (patch.max() + 1) + patch[which], costs)]


def slid_to(spans: Spans, floors: Floors, patches: Patches) -> Ints:
    """For each span, the patch that a body put there ends on: its own, or the one at the foot of a steep slope."""
    below = np.arange(len(spans))
    steep = np.flatnonzero(
        (patches.of_span < 0)
        & (spans.headroom > floors.limits.headroom_m)
        & (spans.gradient > floors.limits.gradient)
        & (spans.gradient < 20)
    )
    for side in SIDES:
        other = spans.slot(spans.column[steep] + side[0] * spans.rows + side[1], spans.top[steep]).span
        is_lower = (other >= 0) & (spans.top[other] < spans.top[below[steep]])
        below[steep[is_lower]] = other[is_lower]
    for _ in range(12):
        below = below[below]
    return patches.of_span[below]


def _in_range(spans: Spans, sources: Ints, targets: Ints, envelope: Envelope) -> tuple[Ints, Ints]:
    """Each pair whose target is within a jump. Targets go by bands of height, since the range depends on the drop."""
    slack_m, found = 2 * LATTICE_CELLS * spans.cell_m, [(sources[:0], targets[:0])]
    plan, top = spans.points[:, ::2], spans.top
    if len(sources):
        tree, farthest_m = cKDTree(plan[sources]), envelope.gaps_m[-1] + slack_m
        targets = targets[
            ((plan[targets] > tree.mins - farthest_m) & (plan[targets] < tree.maxes + farthest_m)).all(axis=1)
        ]
        bands = top[targets] // (2 * slack_m)
        for some in (targets[bands == band] for band in np.unique(bands)):
            reach_m = float(envelope.gap_m(top[some].min() - top[sources].max() - 4 * spans.cell_m)) + slack_m
            near = tree.sparse_distance_matrix(cKDTree(plan[some]), max(0, reach_m), output_type="ndarray")
            source, target = sources[near["i"]], some[near["j"]]
            lowest = top[target] - 2 * spans.cell_m * np.minimum(spans.gradient[target], 2)
            kept = near["v"] <= envelope.gap_m(lowest - top[source]) + slack_m
            found.append((source[kept], target[kept]))
    return np.concatenate([source for source, _ in found]), np.concatenate([target for _, target in found])


def candidate_lines(
    spans: Spans, floors: Floors, patches: Patches, landing: Ints, envelope: Envelope
) -> Iterator[tuple[Lines, float]]:
    """In batches, each with the share that is done. `landing` is the patch that landing on each span leads to."""
    count, region = len(patches), patches.region_of_span
    is_rim = (np.append(region, -1)[floors.neighbours] != region).any(axis=0) | (region < 0)
    sources, targets = (_samples(spans, floors, each, is_rim) for each in (patches.of_span, landing))
    x, z = np.divmod(spans.column[sources], spans.rows)
    sources = sources[np.argsort(x // BATCH_CELLS * spans.rows + z // BATCH_CELLS, kind="stable")]
    for first in range(0, len(sources), SOURCES_AT_ONCE):
        some = sources[first : first + SOURCES_AT_ONCE]
        # Leaving a floor starts at its rim, unless it is to go up; and landing is at a rim, unless it is from above.
        from_rim = _in_range(spans, some[is_rim[some]], targets, envelope)
        from_inside = _in_range(spans, some[~is_rim[some]], targets[is_rim[targets]], envelope)
        source, target = np.hstack([from_rim, from_inside])
        rise_m = spans.top[target] - spans.top[source]
        kept = (is_rim[source] | (rise_m > FLAT_M)) & (is_rim[target] | (rise_m < -FLAT_M))
        kept &= is_rim[source] | (region[source] != patches.regions[landing[target]])
        source, target = source[kept], target[kept]
        a, b = patches.of_span[source], landing[target]
        is_near = (
            patches.near_keys[np.minimum(np.searchsorted(patches.near_keys, a * count + b), len(patches.near_keys) - 1)]
            == a * count + b
        )
        # Between two large floors each place to cross is its own, since it may be a shortcut. Otherwise one will do.
        is_each = np.minimum(patches.region_cells[a], patches.region_cells[b]) > TILE_CELLS**2
        here = np.where(is_each, count + a, patches.regions[a])
        there = np.where(patches.regions[a] == patches.regions[b], count + b, patches.regions[b])
        yield Lines(source, target, here * 2 * count + there)[~is_near], (first + len(some)) / len(sources)


def slid_together(spans: Spans, floors: Floors, patches: Patches, lines: Lines) -> Lines:
    """Both ends walked toward each other for up to a square of the lattice."""
    ends, (x, _, z) = [lines.source.copy(), lines.target.copy()], spans.points.T
    region, moving = patches.region_of_span, np.arange(len(lines))
    for _ in range(2 * LATTICE_CELLS):
        has_moved = np.zeros(len(moving), bool)
        for end, other_end in (ends, ends[::-1]):
            own, other = end[moving], other_end[moving]
            options = np.vstack([own, floors.neighbours[:, own]])
            is_open = (options >= 0) & (region[options] == region[own])
            is_open &= np.abs(spans.top[options] - spans.top[own]) <= 1.5 * spans.cell_m
            best = np.where(is_open, (x[options] - x[other]) ** 2 + (z[options] - z[other]) ** 2, np.inf).argmin(axis=0)
            end[moving], has_moved = options[best, np.arange(len(own))], has_moved | (best > 0)
        moving = moving[has_moved]
    return Lines(ends[0], ends[1], lines.key)


def swung(spans: Spans, patches: Patches, lines: Lines) -> Lines:
    """Each line turned a little to either side, where it then ends on the same floor."""
    copies = lines[np.tile(np.arange(len(lines)), len(SWINGS))]
    (x, _, z), (dx, _, dz) = spans.points[copies.source].T, copies.offsets(spans).T
    aside = np.repeat(SWINGS, len(lines))
    column = spans.column_at(x + dx - aside * dz, z + dz + aside * dx)
    target = spans.slot(column, spans.top[copies.target] + 2 * spans.cell_m).span
    is_same = (target >= 0) & (patches.region_of_span[target] == patches.region_of_span[copies.target])
    return Lines(copies.source, target, copies.key)[is_same]


def in_rounds(lines: Lines, ease: Floats, rounds: tuple[int, ...] = ROUNDS) -> Iterator[Lines]:
    """The easiest few lines of each key, then more and more of each. The caller drops those that it has solved."""
    lines = lines[np.lexsort((ease, lines.key))]
    starts = np.flatnonzero(np.diff(lines.key, prepend=-1))
    _, rank = ranges(np.diff(starts, append=len(lines)))
    for first, last in zip((0, *rounds), rounds, strict=False):
        yield lines[(rank >= first) & (rank < last)]
