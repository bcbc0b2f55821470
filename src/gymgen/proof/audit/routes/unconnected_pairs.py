"""Which jumps would connect something new, given the walks and crossings that are already known.

A jump adds nothing if there is already a route from its take-off to its landing. That is asked of millions of jumps, so
the answers are tabled. The graph is first shrunk to its *strong components*: the sets of patches that can all be
reached from each other. Those have no cycles among them, so one pass from the dead ends backward finds all that each
leads to. The table keeps that as one bit for each two components.
"""

from dataclasses import dataclass
from graphlib import TopologicalSorter

import numpy as np

from gymgen.proof.audit.arrays import Array, Flags, distinct
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.routes.graph import PatchGraph
from gymgen.world.geometry.mesh import Ints

# The most components that are tabled. The table grows as their square, and is 110 MB by then. With more there is no
# table, so every jump between two components is followed, which is slower.
MOST_TABLED_COMPONENTS = 30_000


def _reachability_table(count: int, sources: Ints, targets: Ints) -> Array:
    """Returns a row of bytes for each node of a graph with no cycles, with a bit set for each node that it leads to.

    A node leads to itself. The bit of node `n` is bit `n % 8` of byte `n // 8`.
    """
    successors: dict[int, list[int]] = {node: [] for node in range(count)}
    distinct_pairs = distinct((sources * count + targets)[sources != targets])
    for pair in distinct_pairs.tolist():
        source, target = divmod(pair, count)
        successors[source].append(target)

    # Each row is built as one Python integer. The sorter yields a node only after all its successors.
    rows = [0] * count
    for node in TopologicalSorter(successors).static_order():
        rows[node] = 1 << node
        for successor in successors[node]:
            rows[node] |= rows[successor]

    row_bytes = count // 8 + 1
    table = b"".join(row.to_bytes(row_bytes, "little") for row in rows)
    return np.frombuffer(table, np.uint8).reshape(count, row_bytes)


@dataclass(frozen=True, eq=False)
class UnconnectedPairs:
    """The pairs of spans with no route from the first to the second."""

    _patch_of_span: Array
    _component_of_patch: Ints
    _component_count: int
    _reachability: Array | None  # As `_reachability_table` gives it, unless there are too many components.

    @classmethod
    def of(cls, graph: PatchGraph, grade: Grade) -> "UnconnectedPairs":
        """Returns the pairs that the graph does not connect by routes of that grade or easier."""
        component = graph.strong_components(grade)
        count = int(component.max()) + 1
        reachability = None
        if count <= MOST_TABLED_COMPONENTS:
            transitions = graph.transitions_up_to(grade)
            reachability = _reachability_table(count, component[transitions.source], component[transitions.target])
        return cls(graph.survey.patches.covering, component, count, reachability)

    def _components(self, spans: Array) -> Ints:
        return self._component_of_patch.take(self._patch_of_span.take(spans))

    def includes(self, source: Array, target: Array) -> Flags:
        """Returns whether each source span has no route to its target span."""
        leaves = self._components(source)
        enters = self._components(target)
        if self._reachability is None:
            return np.asarray(leaves != enters)
        # Shifting and masking are `// 8` and `% 8`, and several times quicker.
        byte_index = enters >> 3
        bit_index = enters & 7
        row_bytes = self._reachability.shape[1]
        byte = self._reachability.take(leaves * row_bytes + byte_index)
        has_route = (byte >> bit_index) & 1
        return np.asarray(has_route == 0)

    def by_components(self, source: Array, target: Array) -> Ints:
        """Returns a grouping of jumps by the component that each leaves, and the component that it enters."""
        return self._components(source) * self._component_count + self._components(target)

    def by_patch_and_component(self, source: Array, target: Array) -> Ints:
        """Returns a grouping of jumps by the patch that each leaves, and the component that it enters."""
        leaves = self._patch_of_span[source].astype(np.int64)
        return np.asarray(leaves * self._component_count + self._components(target))
