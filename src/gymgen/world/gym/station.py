"""A station while the gym is laid out: what stands in it, what it claims, and the ground that it takes."""

from collections.abc import Sequence
from typing import NamedTuple

from gymgen.world.geometry.lettering import Label
from gymgen.world.geometry.solids import Point
from gymgen.world.gym.spacing import Landing
from gymgen.world.kit.placement import Placement, added
from gymgen.world.level import Group, Paint, Trial


class Station(NamedTuple):
    """Its obstacles begin at z = 0. It needs clear ground for `front` before that, and is `depth` long after.

    What stands in it is measured from its own corner. Only its landings move with it, to keep others clear.
    """

    id: str
    width: int
    front: int
    depth: int
    placements: Sequence[Placement] = ()
    trials: Sequence[Trial] = ()
    labels: Sequence[Label] = ()
    paint: Sequence[Paint] = ()
    landings: Sequence[Landing] = ()
    x: int = 0
    z: int = 0
    is_destination: bool = True
    has_caption: bool = True
    start_line: Point | None = None  # From its corner, for one that is run across the gym, toward -X.

    def moved_to(self, *, x: int, z: int) -> "Station":
        by = (x - self.x, 0, z - self.z)
        return self._replace(x=x, z=z, landings=[each.moved(by) for each in self.landings])

    def group(self) -> Group:
        """Where it stands."""
        by = (self.x, 0, self.z)
        middle = self.x + self.width / 2
        return Group(
            self.id,
            [each.moved(by) for each in self.placements],
            [each.moved(by) for each in self.trials],
            [each.moved(by) for each in self.labels],
            [each.moved(by) for each in self.paint],
            viewpoint=added(self.start_line, by) if self.start_line else (middle, 0, self.z - self.front),
            facing="-x" if self.start_line else "+z",
            is_destination=self.is_destination,
            caption_at=(middle, 0, self.z) if self.has_caption else None,
        )
