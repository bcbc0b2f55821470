"""Takes a link's `tier`, `needs` and `otherwise`, and gives the size of gap or ledge that is as hard as they ask.

A few likely sizes are taken from the character's bands and put on the grid. Each is judged again, since rounding can
change its tier, and the first that is right is used.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial

from gymgen.character.metrics.cast import Cast, shared
from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Band, Obstacle, ObstacleKind, Tier
from gymgen.character.profile.abilities import ability_called, without
from gymgen.core.errors import BadValue, listing
from gymgen.world.plans.draft import Draft
from gymgen.world.plans.faults import DoesNotFit
from gymgen.world.plans.plan import PlanLink

_OR_OTHERWISE = 'or say what to build instead, as in otherwise = "challenging"'


@lru_cache(maxsize=16)  # A mover remembers its bounds, and a path asks for the same ones many times.
def _lacking(mover: Mover, ability: str) -> Mover:
    return Mover(without(mover.profile, [ability]))


@dataclass(frozen=True)
class ObstacleSizer:
    """Finds the size of a gap or a ledge that has a given tier, or that is a gate for a given ability."""

    draft: Draft
    kind: ObstacleKind  # "gap" or "ledge".
    tier: Tier | None  # It is None for a gate that may be either comfortable or challenging.
    needs: str = ""  # The ability that the obstacle must be impossible without.
    note: str = ""  # Why the link's `otherwise` is built in place of its gate, if it is.
    rise_m: float = 0  # Of a gap's landing above its take-off.

    @classmethod
    def for_link(cls, draft: Draft, link: PlanLink, kind: ObstacleKind) -> "ObstacleSizer":
        """Returns the sizer for what a link asks, or else for its `otherwise`. It raises if neither has any size."""
        needs = ability_called(draft.metrics.profile, link.needs) if link.needs else ""
        default_tier: Tier | None = None if needs else "comfortable"
        sizer = cls(draft, kind, link.tier or default_tier, needs)
        try:
            sizer._require_some_size()
        except BadValue as error:
            if not (link.needs and link.otherwise):
                raise
            sizer = cls(draft, kind, link.otherwise, note=f"{error.what}, so it is {link.otherwise} and no gate")
            sizer._require_some_size()
        return sizer

    def size(self, most: float = math.inf) -> int | None:
        """Returns the best size that is no more than `most`, or None if no such size is as hard as was asked."""
        most_m = most * self.draft.sizes.grid.fine_m
        likely_sizes = self._gate_sizes(most_m) if self.needs else self._tier_sizes(most_m)
        return next(filter(self._is_right, likely_sizes), None)

    def obstacle(self, size: float) -> Obstacle:
        return Obstacle(self.kind, self.draft.sizes.grid.metres(size), self.rise_m)

    @cached_property
    def too_easy_m(self) -> float:
        """The largest size that is easier than was asked. It is 0 for a comfortable obstacle that is no gate."""
        if self.tier == "impossible":
            return self._band_of(self.draft.cast).never
        limits_m = [0.0]
        if self.tier == "challenging":  # What any one ability makes easy is no challenge.
            limits_m += (comfortable_m for comfortable_m, _ in self._limits_by_ability_m)
        if self.needs:
            lead, *others = self.draft.cast
            limits_m.append(self._band_of(Cast((_lacking(lead, self.needs), *others))).never)
        return max(limits_m)

    def too_easy_with_m(self, rise_m: float) -> float:
        """Returns the widest gap with some other rise that is easier than was asked."""
        return replace(self, rise_m=rise_m).too_easy_m

    def too_near(self, *, needed: int, apart: int) -> DoesNotFit:
        """Returns the error that the rooms are too near for even one jump as hard as was asked."""
        show = self.draft.show
        return DoesNotFit(f"{self.description} needs {show(needed)}, and these rooms are {show(apart)} apart")

    def _band_of(self, cast: Cast) -> Band:
        return shared(mover.gap_band(rise_m=self.rise_m) for mover in cast) if self.rise_m else cast.band(self.kind)

    @property
    def least_size(self) -> int:
        """The smallest size on the grid that is not too easy."""
        return max(self.draft.sizes.grid.beyond(self.too_easy_m), self._least_that_counts)

    @property
    def description(self) -> str:
        """What was asked for, in words for a message, such as "a challenging jump"."""
        noun = "jump" if self.kind == "gap" else self.kind
        if self.needs:
            return f"a {noun} that needs {self.needs}"
        article = "an" if self.tier == "impossible" else "a"
        return f"{article} {self.tier} {noun}"

    @cached_property
    def _limits_by_ability_m(self) -> list[tuple[float, float]]:
        """The lead's largest comfortable size and largest sure one: with a plain jump, then with each ability alone."""
        lead = self.draft.cast.lead
        band_with = (
            partial(lead.gap_band_with, rise_m=self.rise_m) if self.rise_m else partial(lead.band_with, self.kind)
        )
        bands = map(band_with, (None, *lead.abilities))
        return [(band.comfortable, band.sure) for band in bands]

    @property
    def _least_that_counts(self) -> int:
        """The smallest size that is an obstacle at all. A gap that is narrower than the body is walked over."""
        return self.draft.sizes.body_width if self.kind == "gap" else 1

    def _is_right(self, size: int) -> bool:
        """Returns whether a size is as hard as was asked, and can be passed by all who are meant to pass it."""
        cast = self.draft.cast
        obstacle = self.obstacle(size)
        if size < self._least_that_counts or obstacle.size <= self.too_easy_m:
            return False
        must_pass = [cast.lead] if self.needs else [cast.lead, *(cast.jumpers or ())]
        if not all(mover.judge(obstacle).passable for mover in must_pass):
            return False
        return self.tier is None or self.tier == cast.lead.judge(obstacle).tier

    def _gate_sizes(self, most_m: float) -> Iterator[int]:
        """Yields the smallest size that is not too easy: on the coarse grid, and then on the fine one."""
        if not math.isfinite(self.too_easy_m):
            return
        grid = self.draft.sizes.grid
        for step in (grid.cell, 1):
            size = grid.beyond(self.too_easy_m, step)
            if grid.metres(size) <= most_m:
                yield size

    def _tier_sizes(self, most_m: float) -> Iterator[int]:
        """Yields the largest sizes of the tier, the least demanding first, each on the coarse grid and the fine one."""
        grid = self.draft.sizes.grid
        cast = self.draft.cast
        for_everyone = self._band_of(cast.jumpers or cast)
        comfortable_m, sure_m = zip(*self._limits_by_ability_m, strict=True)
        limits_m = [for_everyone.comfortable, *comfortable_m] if self.tier == "comfortable" else sorted(sure_m)
        for limit_m in limits_m:
            for step in (grid.cell, 1):
                yield grid.at_most(min(limit_m, for_everyone.sure, most_m), step)

    def _require_some_size(self) -> None:
        """Refuses what no size would give for this character, however much space the rooms had."""
        lead = self.draft.cast.lead
        name = lead.profile.name
        if self.needs and without(lead.profile, [self.needs]) == lead.profile:
            raise BadValue(f"{name} has no {self.needs}", f"give it to the profile, take away 'needs', {_OR_OTHERWISE}")
        if not (lead.can_jump or lead.profile.mantle_reach or self.tier == "impossible"):
            raise BadValue(f"{name} cannot jump", "use a corridor or stairs")
        if math.isinf(self.too_easy_m):
            what = f"{name} can climb a wall without end, so no {self.kind} is impossible"
            raise BadValue(what, "limit its wall_jump" if lead.profile.wall_jump else "choose another tier")
        if self.tier == "impossible" or self.size():
            return
        if self.needs:
            raise self._no_such_gate()
        others = "" if self.draft.cast.is_solo else ", and also sure for the rest of the cast"
        raise BadValue(f"no {self.kind} is {self.tier} for {name}{others}", "use another tier, or another link")

    def _no_such_gate(self) -> BadValue:
        """Returns the error that says why no size makes this gate, and which other abilities would make one."""
        lead = self.draft.cast.lead
        name = lead.profile.name
        if replace(self, tier=None).size():
            return BadValue(f"for {name}, {self.description} cannot be {self.tier}", "leave 'tier' out")
        units = self.draft.metrics.units
        what = (
            f"{name} has no such gate: a {self.kind} must be over {units.about(self.too_easy_m)} to be "
            f"impossible without {self.needs}, and only {units.about(lead.band(self.kind).sure)} is sure with it"
        )
        other_gates = [ability for ability in lead.abilities if replace(self, tier=None, needs=ability).size()]
        choices = f"gate it by {listing(other_gates)}, " if other_gates else ""
        return BadValue(what, f"{choices}strengthen {self.needs} until that much is sure, {_OR_OTHERWISE}")
