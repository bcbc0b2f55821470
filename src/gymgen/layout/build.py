"""Everything that one run makes, before it is turned into files."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from gymgen.layout.gym import gym_of
from gymgen.layout.showroom import showroom_of
from gymgen.metrics.sheet import Metrics
from gymgen.metrics.sizes import Sizes
from gymgen.pieces.kit import Kit, kit_of
from gymgen.stations.station import Site, Station, Trial


@dataclass(frozen=True)
class Build:
    """A gym and its kit, in memory. Make one with `gymgen.build`, and save it with `gymgen.write`."""

    site: Site
    stations: tuple[Station, ...]

    @property
    def metrics(self) -> Metrics:
        return self.site.metrics

    @property
    def kit(self) -> Kit:
        return self.site.kit

    @cached_property
    def showroom(self) -> Station:
        return showroom_of(self.site)

    @property
    def trials(self) -> list[Trial]:
        return [trial for station in self.stations for trial in station.trials]

    @property
    def extent(self) -> tuple[int, int]:
        """The gym's width and length."""
        ground = self.stations[0]
        return ground.width, ground.front + ground.depth

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self.metrics.warnings, *self._world_warnings())

    def _world_warnings(self) -> Iterator[str]:
        metrics = self.metrics
        limit_m, size = metrics.profile.rules.world_size, max(self.extent)
        if limit_m and metrics.grid.metres(size) > limit_m:
            yield (
                f"The gym is {metrics.show(size)} long, and this engine's world ends at {metrics.units.show(limit_m)} "
                "(rules.world_size). Lower the character's speed or jump, or import the gym one station at a time."
            )


def build_of(metrics: Metrics, kit_sizes: Sizes | None = None) -> Build:
    sizes = kit_sizes or metrics.sizes
    site = Site(metrics, kit_of(metrics, sizes), sizes)
    return Build(site, gym_of(site))
