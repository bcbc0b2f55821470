"""Pairs of places between which a jump might go: near enough, and with no wall in the way."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from gymgen.audit.floors import SIDES, Floors
from gymgen.audit.patches import Patches
from gymgen.audit.spans import Flags, Spans, least_of
from gymgen.geometry.mesh import Floats, Ints
from gymgen.motion.mover import Mover

LATTICE_CELLS = 14  # Between samples. Their ends are then slid together, so this does not limit accuracy.
SOURCES_AT_ONCE = 1500
FARTHEST_JUMP = 3  # Times the level one. Longer falls are followed only as far as this.
ROUNDS = (3, 9, 27, 81, 243)  # How many lines are tried for each pair of places, until one works.


@dataclass(frozen=True)
class Envelope:
    """The most that the character could do, from the never bounds."""

    rises_m: Floats  # Descending.
    gaps_m: Floats
    recovery_m: float  # How far it can come back up after being forced below its take-off.

    @classmethod
    def of(cls, mover: Mover, *, deepest_m: float) -> "Envelope":
        top_m = mover.band("ledge").never
        rises_m = top_m - 1e-6 - np.linspace(0, math.sqrt(top_m + deepest_m + 1), 96) ** 2
        gaps_m = np.maximum.accumulate([max(0, mover.gap_band(rise_m=rise_m).never) for rise_m in rises_m.tolist()])
        recovery_m = max(mover.band("step").never, top_m - mover.jumps.highest_apex_m(mover.arc))
        return cls(
            rises_m,
            np.minimum(gaps_m, FARTHEST_JUMP * max(gaps_m[0], mover.band("gap").never, 2 * mover.profile.height)),
            recovery_m,
        )

    def gap_m(self, rise_m: Floats) -> Floats:
        return np.interp(-rise_m, -self.rises_m, self.gaps_m, left=-np.inf)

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

    def rises_m(self, spans: Spans) -> Floats:
        """The least that the cells allow."""
        return 2 * spans.points[self.target, 1] - spans.top[self.target] - spans.top[self.source]


def _samples(spans: Spans, patch: Ints, among: Flags) -> Ints:
    """One for each patch in each square of the lattice, near the square's middle."""
    which = np.flatnonzero(among)
    x, z = np.divmod(spans.column[which], spans.rows)
    square = np.unique(x // LATTICE_CELLS * spans.rows + z // LATTICE_CELLS, return_inverse=True)[1]
    off_centre = np.hypot(x % LATTICE_CELLS - LATTICE_CELLS / 2, z % LATTICE_CELLS - LATTICE_CELLS / 2)
    return which[least_of(square * (patch.max() + 1) + patch[which], off_centre)]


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


def candidate_lines(spans: Spans, patches: Patches, landing: Ints, envelope: Envelope) -> Iterator[Lines]:
    """In batches that share no key. `landing` is the patch that landing on each span leads to."""
    sources, targets = _samples(spans, patches.of_span, patches.of_span >= 0), _samples(spans, landing, landing >= 0)
    if not len(sources):
        return
    sources = sources[np.argsort(patches.of_span[sources], kind="stable")]
    slack_m, count = 2 * LATTICE_CELLS * spans.cell_m, len(patches)
    tree, lowest_m = cKDTree(spans.points[targets][:, ::2]), spans.top[targets].min()
    cuts = np.searchsorted(patches.of_span[sources], patches.of_span[sources[::SOURCES_AT_ONCE]][1:])
    for some in filter(len, np.split(sources, cuts)):
        reach_m = float(envelope.gap_m(np.minimum(0, lowest_m - spans.top[some])).max()) + slack_m
        near = cKDTree(spans.points[some][:, ::2]).sparse_distance_matrix(tree, reach_m, output_type="ndarray")
        source, target = some[near["i"]], targets[near["j"]]
        kept = (
            near["v"]
            <= envelope.gap_m(
                spans.top[target] - spans.top[source] - 2 * spans.cell_m * np.minimum(spans.gradient[target], 2)
            )
            + slack_m
        )
        source, target = source[kept], target[kept]
        a, b = patches.of_span[source], landing[target]
        is_near = (
            patches.near_keys[np.minimum(np.searchsorted(patches.near_keys, a * count + b), len(patches.near_keys) - 1)]
            == a * count + b
        )
        # One way into another region is enough. Within a region, each shortcut is its own.
        where = np.where(patches.regions[a] == patches.regions[b], count + b, patches.regions[b])
        yield Lines(source, target, a * 2 * count + where)[~is_near]


def slid_together(spans: Spans, floors: Floors, patches: Patches, lines: Lines) -> Lines:
    """Both ends walked toward each other for up to a square of the lattice."""
    ends, plan = [lines.source.copy(), lines.target.copy()], spans.points[:, ::2]
    for _ in range(2 * LATTICE_CELLS):
        for own, other in (ends, ends[::-1]):
            options = np.vstack([own, floors.neighbours[:, own]])
            is_open = (
                (options >= 0)
                & (patches.of_span[options] >= 0)
                & (np.abs(spans.top[options] - spans.top[own]) <= 1.5 * spans.cell_m)
            )
            is_open &= patches.regions[patches.of_span[options]] == patches.regions[patches.of_span[own]]
            distances = np.where(is_open, ((plan[options] - plan[other]) ** 2).sum(axis=2), np.inf)
            own[:] = options[distances.argmin(axis=0), np.arange(len(own))]
    return Lines(ends[0], ends[1], lines.key)


def in_rounds(lines: Lines, ease: Floats, solved: set[int], rounds: tuple[int, ...] = ROUNDS) -> Iterator[Lines]:
    """The easiest few lines of each key, then more of each key that the caller has not added to `solved`."""
    lines = lines[np.lexsort((ease, lines.key))]
    starts = np.flatnonzero(np.diff(lines.key, prepend=-1))
    rank = np.arange(len(lines)) - np.repeat(starts, np.diff(starts, append=len(lines)))
    for first, last in zip((0, *rounds), rounds, strict=False):
        some = lines[(rank >= first) & (rank < last) & ~np.isin(lines.key, list(solved))]
        if len(some):
            yield some
