"""The gap or the ledge that makes a link as hard as it was asked to be."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Obstacle, ObstacleKind, Tier
from gymgen.character.profile.abilities import without
from gymgen.core.errors import BadValue, listing
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.plan import PlanLink


@dataclass(frozen=True)
class Challenge:
    draft: Draft
    kind: ObstacleKind
    tier: Tier | None  # A gate may be of either sure tier.
    needs: str = ""
    note: str = ""

    @classmethod
    def of(cls, draft: Draft, link: PlanLink, kind: ObstacleKind) -> "Challenge":
        asked = cls(draft, kind, link.tier or (None if link.needs else "comfortable"), link.needs)
        without(draft.metrics.profile, [link.needs] * bool(link.needs))  # A misspelt one is never passed over.
        try:
            asked.check()
        except BadValue as error:
            if not (link.needs and link.otherwise):
                raise
            asked = cls(draft, kind, link.otherwise, note=f"{error.what}, so it is {link.otherwise} and no gate")
            asked.check()
        return asked

    def obstacle(self, size: float) -> Obstacle:
        return Obstacle(self.kind, self.draft.sizes.grid.metres(size))

    @cached_property
    def _bands(self) -> list[tuple[float, float]]:
        """What is comfortable and what is sure: with a plain jump, and then with each ability alone."""
        lead = self.draft.cast.lead
        return [lead.band_with(self.kind, name)[:2] for name in (None, *lead.abilities)]

    @cached_property
    def floor_m(self) -> float:
        """It must be more than this."""
        cast = self.draft.cast
        if self.tier == "impossible":
            return cast.band(self.kind).never
        # What any one ability makes easy is no challenge.
        easy_m = max(comfortable for comfortable, _ in self._bands) if self.tier == "challenging" else 0
        lesser = (Mover(without(each.profile, [self.needs] * (each is cast.lead))) for each in cast if self.needs)
        return max([easy_m, *(each.band(self.kind).never for each in lesser)])

    def _suits(self, size: int) -> bool:
        cast, obstacle = self.draft.cast, self.obstacle(size)
        if obstacle.size <= self.floor_m or not (verdict := cast.lead.judge(obstacle)).passable:
            return False
        is_for_all = self.needs or all(mover.judge(obstacle).passable for mover in cast.jumpers or ())
        return bool(is_for_all) and self.tier in (None, verdict.tier)

    def _candidates(self, most_m: float) -> Iterator[int]:
        """A gate is as small as it can be. Any other is as large, with as few abilities as will do."""
        grid, cast = self.draft.sizes.grid, self.draft.cast
        if self.needs:
            least = (grid.beyond(self.floor_m, step) for step in (grid.cell, 1) if math.isfinite(self.floor_m))
            yield from (size for size in least if grid.metres(size) <= most_m)
            return
        shared = (cast.jumpers or cast).band(self.kind)
        limits_m = [*sorted(sure for _, sure in self._bands), shared.sure]
        for limit_m in (
            [shared.comfortable, *(easy for easy, _ in self._bands)] if self.tier == "comfortable" else limits_m
        ):
            yield from (grid.at_most(min(limit_m, shared.sure, most_m), step) for step in (grid.cell, 1))

    def size(self, most: float = math.inf) -> int | None:
        return next(filter(self._suits, self._candidates(most * self.draft.sizes.grid.fine_m)), None)

    @property
    def least(self) -> int:
        return self.draft.sizes.grid.beyond(self.floor_m)

    @property
    def words(self) -> str:
        noun = "jump" if self.kind == "gap" else self.kind
        return (
            f"a {noun} that needs {self.needs}"
            if self.needs
            else f"a{'n' * (self.tier == 'impossible')} {self.tier} {noun}"
        )

    def check(self) -> None:
        """That the character has such a size at all."""
        lead, units = self.draft.cast.lead, self.draft.metrics.units
        name, fallback = lead.profile.name, 'or say what to build instead, as in otherwise = "challenging"'
        if self.needs and without(lead.profile, [self.needs]) == lead.profile:
            raise BadValue(f"{name} has no {self.needs}", f"give it to the profile, take away 'needs', {fallback}")
        if math.isinf(self.floor_m):
            raise BadValue(
                f"{name} can climb a wall without end, so no {self.kind} is impossible", "limit its wall_jump"
            )
        if self.tier == "impossible" or self.size():
            return
        if not self.needs:
            others = "" if self.draft.cast.is_solo else ", and also sure for the rest of the cast"
            raise BadValue(f"no {self.kind} is {self.tier} for {name}{others}", "use another tier, or another link")
        if replace(self, tier=None).size():
            raise BadValue(f"for {name}, {self.words} cannot be {self.tier}", "leave 'tier' out")
        what = (
            f"{name} has no such gate: a {self.kind} must be over {units.about(self.floor_m)} to be "
            f"impossible without {self.needs}, and only {units.about(lead.band(self.kind).sure)} is sure with it"
        )
        gates = [each for each in lead.abilities if replace(self, tier=None, needs=each).size()]
        choices = f"gate it by {listing(gates)}, " if gates else ""
        raise BadValue(what, f"{choices}strengthen {self.needs} until that much is sure, {fallback}")
