"""What a link or a piece offers to a draft: one place where it could go, with all that it would build there."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from gymgen.world.kit.placement import Placement
from gymgen.world.landmarks import Connector
from gymgen.world.level import Trial
from gymgen.world.plans.cells import Edge, PlanCell
from gymgen.world.plans.floor_areas import FloorArea
from gymgen.world.plans.resizable import ResizableBoxes

# What a link does to a wall. "open" takes the wall away, and each of the others begins the id of a piece of wall.
OpeningKind = Literal["open", "arch", "doorway", "crawlway", "window_barred"]


class Proposal(NamedTuple):
    """One possible place for a link or a piece: what would be built there, and the space that it would need."""

    # What it builds.
    trials: Sequence[Trial] = ()  # The moves by which a player passes it, in order.
    placements: Sequence[Placement] = ()  # Its pieces, whose placements have no ids yet.
    resizable: ResizableBoxes | None = None  # Its boxes that are sized for the character.
    openings: Mapping[Edge, OpeningKind] = {}  # By the stretch of wall that each is in.
    floor_cells: Sequence[PlanCell] = ()  # Cells whose floor is in its own pieces, so that the shell lays none.
    roof_cells: Sequence[PlanCell] = ()  # Cells that it wants a roof over.
    connector: Connector | None = None  # Its two ends, if the game must carry the player between them.

    # The space that it needs.
    occupied: Sequence[FloorArea] = ()  # Floor that it stands on, where nothing else can be built and nobody can walk.
    kept_clear: Sequence[FloorArea] = ()  # Floor that players walk on to use it, where nothing else can be built.
    outdoor_cells: Sequence[PlanCell] = ()  # Cells of no room, which it fills or which a player jumps through.

    # What the designer is told.
    needs: str = ""  # The ability that it is impossible without.
    note: str = ""  # How it differs from what the plan asked for.

    @property
    def pierced_walls(self) -> list[Edge]:
        """The walls that its openings are in, each one cell long."""
        return [wall for stretch in self.openings for wall in stretch.parts()]
