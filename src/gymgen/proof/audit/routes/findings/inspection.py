"""What every search for findings asks: which floors are cut off or are roofs, and their sizes and names."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gymgen.files.meshes.parts import NO_NAME
from gymgen.proof.audit.arrays import Flags
from gymgen.proof.audit.grades import is_sure
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.findings.areas import sizes_m2
from gymgen.proof.audit.routes.findings.roofs import roofs_and_wall_tops
from gymgen.proof.audit.routes.findings.sealed import outside_of_sealed_level
from gymgen.proof.audit.routes.goals import Goal
from gymgen.proof.audit.routes.progression import Progression
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.routes.wording import crossing_text, floor_size_text
from gymgen.proof.audit.scene import Scene
from gymgen.world.geometry.mesh import Floats, Ints

MOST_MESHES = 3  # That a finding names. With more, its line in the terminal is too long to read.


@dataclass(frozen=True, eq=False)
class Inspection:
    """One character's reach, together with the scene whose meshes the findings name."""

    reach: Reach
    scene: Scene
    progression: Progression | None = None  # There is none with no start.
    from_other_starts: Sequence[Progression] = ()

    def of(self, reach: Reach) -> "Inspection":
        """Returns the inspection of one chapter's reach. It is kept, so that it works each thing out only once."""
        if reach is self.reach:
            return self
        return self._of_other_chapters.setdefault(reach, Inspection(reach, self.scene, self.progression))

    @cached_property
    def _of_other_chapters(self) -> dict[Reach, "Inspection"]:
        return {}

    @cached_property
    def goals(self) -> list[Goal]:
        return [self.progression.goal(each) for each in self.scene.landmarks.goals] if self.progression else []

    @cached_property
    def forbidden(self) -> list[Goal]:
        """The easiest way to each forbidden place, from any start."""
        starts = [self.progression, *self.from_other_starts] if self.progression else []
        ways = ([start.goal(place) for start in starts] for place in self.scene.landmarks.forbidden)
        return [min(each, key=lambda way: way.grade) for each in ways if each]

    @cached_property
    def is_cut_off(self) -> Flags:
        """By patch, whether no route leads there from the start.

        With no start, it is whether none leads there from any other floor, and the largest floor is let off.
        """
        reach = self.reach
        if reach.has_start:
            return ~reach.has_route
        component = reach.possible_components
        leaves = component[reach.graph.transitions.source]
        enters = component[reach.graph.transitions.target]
        is_on_a_room = self.scene.faces.is_outside_of_a_room[reach.columns.face[reach.patches.middles]]
        largest = np.bincount(component, np.where(reach.is_real_floor & ~is_on_a_room, reach.patches.cells, 0)).argmax()
        return ~np.isin(component, [*enters[enters != leaves], largest])

    @cached_property
    def is_outside(self) -> Flags:
        """By patch, whether it is outside a sealed level, where no player will ever be."""
        return outside_of_sealed_level(self.reach)

    @cached_property
    def is_roof(self) -> Flags:
        """By patch, whether it is a roof or the top of a wall, with no sure way up."""
        is_uncertain = self.reach.has_route & ~is_sure(self.reach.grades)
        is_cut_off_roof = roofs_and_wall_tops(self.reach, self.scene, self.is_cut_off)
        # The top of a sealed level would hide all of it on the map.
        is_cut_off_roof |= self.is_outside & np.isinf(self.reach.columns.ceiling_y[self.reach.patches.middles])
        return is_cut_off_roof | roofs_and_wall_tops(self.reach, self.scene, is_uncertain)

    @cached_property
    def component_m2(self) -> Floats:
        """By patch, the area of all that the player can surely go to from there, and come back from."""
        component = self.reach.sure_components
        return sizes_m2(self.reach, component)[component]

    def name_at(self, span: int) -> str:
        """Returns the name of the mesh at the top of a span, or "" if it has none, or the level is all one mesh."""
        name = self.scene.meshes[self.scene.mesh_of[self.reach.columns.face[span]]]
        return name if name != NO_NAME and len(self.scene.meshes) > 1 else ""

    @cached_property
    def names_by_patch(self) -> dict[int, list[str]]:
        """The names of the meshes that each patch lies on."""
        meshes = self.scene.meshes
        covering = self.reach.patches.covering.astype(np.int64)
        pairs = np.unique(covering * len(meshes) + self.scene.mesh_of[self.reach.columns.face])
        names = defaultdict(list)
        for patch, mesh in (divmod(pair, len(meshes)) for pair in pairs.tolist()):
            if meshes[mesh] != NO_NAME:
                names[patch].append(meshes[mesh])
        return names

    def name_entered_by(self, crossing: Crossing) -> str:
        """Returns the name of the mesh that a crossing comes down on, unless it began on that one."""
        name = self.name_at(crossing.target)
        return name if name != self.name_at(crossing.source) else ""

    def crossing_text(self, crossing: Crossing) -> str:
        """Returns a crossing in words, such as "a 3 m gap, 1 m up onto Crate (dash)"."""
        return crossing_text(self.reach.mover, crossing, onto=self.name_entered_by(crossing))

    def floor_text(self, span: int, size_m2: float, *, is_roof: bool = False) -> str:
        """Returns an area of floor in words, such as "Balcony (12 square m)"."""
        size = floor_size_text(self.reach.units, size_m2)
        if name := self.name_at(span):
            return f"{name} ({size} of roof or wall top)" if is_roof else f"{name} ({size})"
        return f"a roof or wall top of {size}" if is_roof else f"a floor of {size}"

    def meshes_at(self, *spans: int | Ints) -> tuple[str, ...]:
        """Returns the names of the first few meshes that the tops of some spans are on, in the order given."""
        names = (name for each in spans for name in self.scene.names_at(self.reach.columns.face[each]))
        return tuple(dict.fromkeys(name for name in names if name != NO_NAME))[:MOST_MESHES]

    def meshes_joined_by(self, crossing: Crossing) -> tuple[str, ...]:
        return self.meshes_at(crossing.source, crossing.target)
