"""What a link or a piece offers to a draft: one place where it could go, with all that it would build there."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from gymgen.character.motion.tiers import Tier
from gymgen.world.kit.placement import Placement
from gymgen.world.landmarks import Connector
from gymgen.world.level import Trial
from gymgen.world.plans.cells import Line, Panel, PlanCell, Space
from gymgen.world.plans.floor_areas import FloorArea
from gymgen.world.plans.heights import Heights
from gymgen.world.plans.platforms import Platforms
from gymgen.world.plans.resizable import ResizableBoxes

# What a link does to a wall. "open" takes the wall away, and each of the others begins the id of a piece of wall.
OpeningKind = Literal["open", "arch", "doorway", "crawlway", "window_barred"]


class Opening(NamedTuple):
    """What a link does to one stretch of wall."""

    panel: Panel  # It is a storey high, unless the wall is taken away.
    kind: OpeningKind
    is_wide: bool = False  # It is as wide as its stretch allows, and not as wide as the kit's.


class Proposal(NamedTuple):
    """One possible place for a link or a piece: what would be built there, and the space that it would need."""

    # What it builds.
    trials: Sequence[Trial] = ()  # The moves by which a player passes it, in order.
    placements: Sequence[Placement] = ()  # Its pieces, whose placements have no ids yet.
    resizable: ResizableBoxes | Platforms | None = None  # What it has that is sized for the character.
    openings: Sequence[Opening] = ()
    floor_cells: Sequence[PlanCell] = ()  # Cells whose floor is in its own pieces, so that the shell lays none.
    roof_cells: Sequence[PlanCell] = ()  # Cells that it wants a roof a storey over.
    connector: Connector | None = None  # Its two ends, if the game must carry the player between them.

    # The space that it needs.
    occupied: Sequence[FloorArea] = ()  # Floor that it stands on, where nothing else can be built and nobody can walk.
    kept_clear: Sequence[FloorArea] = ()  # Floor that players walk on to use it, where nothing else can be built.
    outdoors: Sequence[Space] = ()  # Space in no room, which no other link may use.
    open_air: Sequence[Space] = ()  # Space where no other link may build, though it may be jumped through.

    # What the designer is told.
    needs: str = ""  # The ability that it is impossible without.
    way_back: Tier | None = None  # The tier of its jumps from its second room to its first, if that may differ.
    note: str = ""  # How it differs from what the plan asked for.

    @property
    def pierced(self) -> list[tuple[Line, Heights]]:
        """The walls that its openings are in."""
        return [wall for opening in self.openings for wall in opening.panel.lines]
