"""Everything that one run makes, before it is turned into files."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from gymgen.core.grid import Grid
from gymgen.layout.gym import gym_of
from gymgen.layout.showroom import showroom_of
from gymgen.metrics.sheet import Metrics
from gymgen.metrics.sizes import Sizes
from gymgen.motion.tiers import Tier
from gymgen.pieces.kit import Kit, kit_of
from gymgen.stations.station import Site, Station, Trial


@dataclass(frozen=True)
class Kept:
    """A kit that was made for an earlier profile: the sizes that it was made to, and each piece's tier then."""

    cell: int  # Fine counts to a cell of the grid.
    sizes: Mapping[str, float | None]
    tiers: Mapping[str, Tier]


@dataclass(frozen=True)
class Build:
    """A gym and its kit, in memory. Make one with `gymgen.build`, and save it with `gymgen.write`."""

    site: Site
    stations: tuple[Station, ...]
    kept: Kept | None = None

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
        return (*self.metrics.warnings, *self._world_warnings(), *self._kept_warnings())

    def _kept_warnings(self) -> Iterator[str]:
        for id, made_for in self.kept.tiers.items() if self.kept else ():
            if id in self.kit and (tier := self.kit[id].tier(self.metrics.cast.lead)) != made_for:
                yield f"The kept piece {id} was made {made_for}, and is now {tier}."

    def _world_warnings(self) -> Iterator[str]:
        metrics = self.metrics
        limit_m, size = metrics.profile.rules.world_size, max(self.extent)
        if limit_m and metrics.grid.metres(size) > limit_m:
            yield (
                f"The gym is {metrics.show(size)} long, and this engine's world ends at {metrics.units.show(limit_m)} "
                "(rules.world_size). Lower the character's speed or jump, or import the gym one station at a time."
            )


def build_of(metrics: Metrics, kept: Kept | None = None) -> Build:
    if kept:
        kit = kit_of(metrics, Sizes.of(Grid(metrics.grid.size_m, kept.cell), kept.sizes))
        site = Site(metrics, kit, Sizes.of(metrics.grid, kept.sizes))
    else:
        site = Site(metrics, kit_of(metrics, metrics.sizes), metrics.sizes)
    return Build(site, gym_of(site), kept)
