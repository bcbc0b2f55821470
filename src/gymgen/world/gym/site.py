"""What every station is built from."""

from dataclasses import dataclass
from functools import cached_property

from gymgen.character.metrics.cast import Cast
from gymgen.character.metrics.gates import Gate, gates
from gymgen.character.metrics.sheet import Metrics
from gymgen.character.metrics.sizes import Sizes
from gymgen.core.grid import Grid
from gymgen.world.kit.catalogue import Kit

LOWER_LANDING = 0.55  # Body heights: 1 m for a human.


@dataclass(frozen=True)
class Site:
    metrics: Metrics
    kit: Kit
    kit_sizes: Sizes  # What `kit` was made to.

    @property
    def sizes(self) -> Sizes:
        """For all that is not on trial. A typed size that stopped the character there would make a label false."""
        return self.metrics.untyped_sizes

    @property
    def design(self) -> Sizes:
        """The sizes that are on trial, as typed."""
        return self.metrics.sizes

    @property
    def grid(self) -> Grid:
        return self.metrics.grid

    @property
    def cast(self) -> Cast:
        return self.metrics.cast

    @cached_property
    def gates(self) -> tuple[Gate, ...]:
        return tuple(gates(self.cast, self.grid))

    @cached_property
    def lane(self) -> int:
        """The width of a test lane, and of the aisle between stations."""
        return self.grid.whole(self.sizes.corridor_tight)

    @cached_property
    def slot(self) -> int:
        """The least space between lanes: too narrow to get stuck in."""
        radius_m = min(mover.profile.radius for mover in self.cast)
        return self.grid.at_most(radius_m) or max(1, self.grid.at_most(radius_m, 1))

    @cached_property
    def drop(self) -> int:
        """How far below the take-off the lower landings are."""
        return self.grid.nearest(LOWER_LANDING * self.metrics.profile.height)

    @property
    def too_high(self) -> int:
        """A height that stops everyone; or anyone who kicks a wall only once, where some have no limit."""
        return self.sizes.ledge_impossible or self.sizes.storey

    @cached_property
    def pit_depth(self) -> int:
        """A pit from which the lowest landing could be climbed would be a way across."""
        return self.grid.whole(self.drop + self.too_high)
