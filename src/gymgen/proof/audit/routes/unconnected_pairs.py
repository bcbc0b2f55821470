"""Which connections would still be news, given the moves that are already known."""

from dataclasses import dataclass
from graphlib import TopologicalSorter

import numpy as np

from gymgen.proof.audit.arrays import Array, Flags
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.routes.graph import Network
from gymgen.world.geometry.mesh import Ints

MOST_LOOPS = 30_000  # The table of which leads to which grows as their square, and is 110 MB by then.


def _leads_to(count: int, sources: Ints, targets: Ints) -> Array:
    """A row of bits for each loop: those that it leads to, by any number of moves, and itself."""
    onward: dict[int, list[int]] = {loop: [] for loop in range(count)}
    for pair in np.unique((sources * count + targets)[sources != targets]).tolist():
        onward[pair // count].append(pair % count)
    rows = [0] * count
    for loop in TopologicalSorter(onward).static_order():
        rows[loop] = 1 << loop
        for other in onward[loop]:
            rows[loop] |= rows[other]
    width = count // 8 + 1
    return np.frombuffer(b"".join(row.to_bytes(width, "little") for row in rows), np.uint8).reshape(count, width)


@dataclass(frozen=True)
class Wanted:
    """In a loop of patches, each can be reached from the rest. Call it with spans."""

    _covering: Array
    _loops: Ints  # By patch.
    _count: int
    _leads_to: Array | None

    @classmethod
    def beyond(cls, network: Network, grade: Grade) -> "Wanted":
        loops = network.loops(grade)
        moves = network.moves[network.moves.grade <= grade]
        count = int(loops.max()) + 1
        covering = network.survey.patches.covering
        table = _leads_to(count, loops[moves.source], loops[moves.target]) if count <= MOST_LOOPS else None
        return cls(covering, loops, count, table)

    def loop_of(self, spans: Array) -> Ints:
        return self._loops.take(self._covering.take(spans))

    def __call__(self, source: Array, target: Array) -> Flags:
        here = self.loop_of(source)
        there = self.loop_of(target)
        if self._leads_to is None:
            return np.asarray(here != there)
        return np.asarray(self._leads_to.take(here * self._leads_to.shape[1] + (there >> 3)) >> (there & 7) & 1 == 0)

    def pairs(self, source: Array, target: Array) -> Ints:
        """A number for each two loops."""
        return self.loop_of(source) * self._count + self.loop_of(target)

    def groups(self, source: Array, target: Array) -> Ints:
        """A number for each patch and loop."""
        return np.asarray(self._covering[source].astype(np.int64) * self._count + self.loop_of(target))
