"""The characters who share one kit. Routes fit the biggest body and the weakest jump; barriers stop the strongest."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Band, Obstacle, ObstacleKind, Verdict
from gymgen.character.profile.schema import Profile


def shared(bands: Iterable[Band]) -> Band:
    """The band whose sure side holds for everyone, and whose never side does too."""
    bands = list(bands)
    easiest, hardest = (max, min) if bands[0].is_opening else (min, max)
    return Band(
        comfortable=easiest(band.comfortable for band in bands),
        sure=easiest(band.sure for band in bands),
        never=hardest(band.never for band in bands),
        is_opening=bands[0].is_opening,
    )


@dataclass(frozen=True)
class Cast:
    movers: tuple[Mover, ...]  # The main profile first.

    def __iter__(self) -> Iterator[Mover]:
        return iter(self.movers)

    @property
    def lead(self) -> Mover:
        return self.movers[0]

    @property
    def is_solo(self) -> bool:
        return len(self.movers) == 1

    @property
    def jumpers(self) -> "Cast | None":
        """Jump routes are sized for those who can jump at all."""
        movers = tuple(mover for mover in self if mover.can_jump)
        return Cast(movers) if movers else None

    @property
    def bounded(self) -> "Cast":
        return Cast(tuple(mover.bounded for mover in self))

    def most(self, value: Callable[[Profile], float]) -> float:
        return max(value(mover.profile) for mover in self)

    def band(self, kind: ObstacleKind) -> Band:
        return shared(mover.band(kind) for mover in self)

    def judge(self, obstacle: Obstacle) -> tuple[Verdict, ...]:
        return tuple(mover.judge(obstacle) for mover in self)
