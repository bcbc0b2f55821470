"""The gap or the ledge that makes a link as hard as it was asked to be."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Obstacle, ObstacleKind, Tier
from gymgen.character.profile.abilities import ability_called, without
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
        needs = ability_called(draft.metrics.profile, link.needs) if link.needs else ""
        asked = cls(draft, kind, link.tier or (None if needs else "comfortable"), needs)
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
    def too_easy_m(self) -> float:
        """A size must be more than this."""
        cast = self.draft.cast
        bounds_m = [0.0]
        if self.tier == "impossible":
            return cast.band(self.kind).never
        if self.tier == "challenging":  # What any one ability makes easy is no challenge.
            bounds_m += (comfortable for comfortable, _ in self._bands)
        if self.needs:
            stopped = (Mover(without(cast.lead.profile, [self.needs])), *cast.movers[1:])
            bounds_m += (mover.band(self.kind).never for mover in stopped)
        return max(bounds_m)

    @property
    def _least_real(self) -> int:
        """A gap that is narrower than the body is walked over."""
        return self.draft.sizes.body_width if self.kind == "gap" else 1

    def _suits(self, size: int) -> bool:
        cast = self.draft.cast
        obstacle = self.obstacle(size)
        if size < self._least_real or obstacle.size <= self.too_easy_m:
            return False
        passers = [cast.lead] if self.needs else [cast.lead, *(cast.jumpers or ())]
        return all(mover.judge(obstacle).passable for mover in passers) and self.tier in (
            None,
            cast.lead.judge(obstacle).tier,
        )

    def _candidates(self, most_m: float) -> Iterator[int]:
        """A gate is as small as it can be. Any other is as large, with as few abilities as will do."""
        grid = self.draft.sizes.grid
        cast = self.draft.cast
        if self.needs:
            least = (grid.beyond(self.too_easy_m, step) for step in (grid.cell, 1) if math.isfinite(self.too_easy_m))
            yield from (size for size in least if grid.metres(size) <= most_m)
            return
        shared = (cast.jumpers or cast).band(self.kind)
        easy_m, sure_m = zip(*self._bands, strict=True)
        for limit_m in (shared.comfortable, *easy_m) if self.tier == "comfortable" else sorted(sure_m):
            yield from (grid.at_most(min(limit_m, shared.sure, most_m), step) for step in (grid.cell, 1))

    def size(self, most: float = math.inf) -> int | None:
        return next(filter(self._suits, self._candidates(most * self.draft.sizes.grid.fine_m)), None)

    @property
    def least(self) -> int:
        return max(self.draft.sizes.grid.beyond(self.too_easy_m), self._least_real)

    @property
    def words(self) -> str:
        noun = "jump" if self.kind == "gap" else self.kind
        article = "an" if self.tier == "impossible" else "a"
        return f"a {noun} that needs {self.needs}" if self.needs else f"{article} {self.tier} {noun}"

    def check(self) -> None:
        """That the character has such a size at all."""
        lead = self.draft.cast.lead
        units = self.draft.metrics.units
        name = lead.profile.name
        fallback = 'or say what to build instead, as in otherwise = "challenging"'
        if self.needs and without(lead.profile, [self.needs]) == lead.profile:
            raise BadValue(f"{name} has no {self.needs}", f"give it to the profile, take away 'needs', {fallback}")
        if not (lead.can_jump or lead.profile.mantle_reach or self.tier == "impossible"):
            raise BadValue(f"{name} cannot jump", "use a corridor or stairs")
        if math.isinf(self.too_easy_m):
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
            f"{name} has no such gate: a {self.kind} must be over {units.about(self.too_easy_m)} to be "
            f"impossible without {self.needs}, and only {units.about(lead.band(self.kind).sure)} is sure with it"
        )
        gates = [each for each in lead.abilities if replace(self, tier=None, needs=each).size()]
        choices = f"gate it by {listing(gates)}, " if gates else ""
        raise BadValue(what, f"{choices}strengthen {self.needs} until that much is sure, {fallback}")
