"""The single answer to "which tier is this move?"."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from gymgen.character.motion import walking
from gymgen.character.motion.arc import Arc
from gymgen.character.motion.jumps import JumpBounds
from gymgen.character.motion.technique import Technique
from gymgen.character.motion.techniques import techniques
from gymgen.character.motion.tiers import EPSILON, Band, Obstacle, ObstacleKind, Verdict
from gymgen.character.profile.schema import Measured, Profile

_WALKING_BANDS: dict[str, Callable[[Profile], Band]] = {
    "step": walking.step_band,
    "slope": walking.slope_band,
    "door": walking.door_band,
    "corridor": walking.corridor_band,
    "ceiling": walking.ceiling_band,
}


@dataclass(frozen=True)
class Mover:
    profile: Profile

    @cached_property
    def arc(self) -> Arc:
        return Arc.of(self.profile)

    @cached_property
    def techniques(self) -> tuple[Technique, ...]:
        return techniques(self.profile)

    @cached_property
    def jumps(self) -> JumpBounds:
        return JumpBounds(self.profile)

    @cached_property
    def estimate(self) -> "Mover":
        """The same character without the designer's measurements."""
        if not any(value is not None for _, value in self.profile.measured):
            return self
        return Mover(self.profile.model_copy(update={"measured": Measured.model_construct()}))

    @property
    def can_jump(self) -> bool:
        return self.profile.jump_velocity is not None

    @property
    def top_speed_mps(self) -> float:
        return max(technique.ground_mps for technique in self.techniques)

    @property
    def run_up_m(self) -> float:
        """The distance from standing to top speed."""
        return self.top_speed_mps**2 * self.profile.accel_time / self.profile.run_speed / 2

    @property
    def stopping_m(self) -> float:
        return self.top_speed_mps**2 * self.profile.decel_time / self.profile.run_speed / 2

    @property
    def free_jump_ceiling_m(self) -> float:
        """The lowest ceiling that a plain jump surely does not touch."""
        return self.band("ceiling").sure + self.jumps.highest_apex_m(self.arc)

    def measurement(self, kind: str) -> float | None:
        found: float | None = getattr(self.profile.measured, "door" if kind == "corridor" else kind, None)
        return found

    def _calibrated(self, kind: str, band: Band) -> Band:
        found = self.measurement(kind)
        if found is None:
            return band
        margin = max(self.profile.rules.measured_margin * found, walking.OPENING_MARGIN_M)
        # The estimated barrier still stands where it is the nearer one, unless the measurement has beaten it.
        if band.tier(found) != "impossible":
            margin = min(margin, abs(band.never - found))
        if band.is_opening:
            return Band(max(band.comfortable, found + margin), found, found - margin, is_opening=True)
        # A weaker character than estimated gets smaller comfortable sizes too. A stronger one keeps them.
        share = min(1, found / band.sure) if band.sure > 0 else 1
        return Band(band.comfortable * share, found, found + margin)

    @cached_property
    def _bands(self) -> dict[str, Band]:
        ledges_m = [self.jumps.ledge_sure_m(technique) for technique in self.techniques]
        bands = {kind: band(self.profile) for kind, band in _WALKING_BANDS.items()}
        never_m = max(bands["step"].never, *map(self.jumps.ledge_never_m, self.techniques))
        plain_m, walked_m = ledges_m[0], bands["step"].sure if self.can_jump else 0
        # However weak the jump, it is easy up to the height that the controller is meant to walk over.
        easy_m = max(self.profile.rules.ledge_comfort * plain_m, min(plain_m, self.profile.step_height), walked_m)
        bands["ledge"] = Band(easy_m, max(*ledges_m, walked_m), never_m)
        bands["gap"] = self._estimated_gap_band(0, math.inf)
        return {kind: self._calibrated(kind, band) for kind, band in bands.items()}

    def band(self, kind: ObstacleKind) -> Band:
        """The band of a level gap in open air, of a ceiling for a standing body, and so on."""
        return self._bands[kind]

    @cached_property
    def crouch_band(self) -> Band | None:
        return walking.ceiling_band(self.profile, crouched=True) if self.profile.crouch_height else None

    def _sure_gap_m(self, technique: Technique, rise_m: float, ceiling_m: float) -> float:
        room_m = ceiling_m - self.band("ceiling").sure if ceiling_m < math.inf else math.inf
        return self.jumps.gap_sure_m(technique, rise_m=rise_m, room_m=room_m)

    def _estimated_gap_band(self, rise_m: float, ceiling_m: float) -> Band:
        profile, run = self.profile, self.techniques[0]
        sure_m = [self._sure_gap_m(technique, rise_m, ceiling_m) for technique in self.techniques]
        room_m = max(0, ceiling_m - (profile.crouch_height or profile.height))
        never_m = max(self.jumps.gap_never_m(each, rise_m=rise_m, room_m=room_m) for each in self.techniques)
        comfortable_m = min(profile.rules.gap_comfort * sure_m[0], sure_m[0] - run.sure_mps * profile.rules.jump_window)
        if ceiling_m < math.inf and ceiling_m < self.free_jump_ceiling_m - EPSILON:
            comfortable_m = 0
        if rise_m > 0 and rise_m > self.band("ledge").comfortable + EPSILON:
            comfortable_m = 0
        return Band(max(0, comfortable_m), max(sure_m), never_m)

    def gap_band(self, *, rise_m: float = 0, ceiling_m: float = math.inf) -> Band:
        level = self.band("gap")
        if rise_m == 0 and ceiling_m == math.inf:
            return level
        band, estimated = self._estimated_gap_band(rise_m, ceiling_m), self.estimate.band("gap")
        # A measurement on the level says little about other jumps, so it only ever widens their uncertain band.
        weaker = min(1, level.sure / estimated.sure) if estimated.sure else 1
        weaker = weaker if rise_m <= self.band("ledge").sure + EPSILON else 0
        never_m = band.never * max(1, level.never / estimated.never)
        if never_m < 0 <= self.band("ledge").never - rise_m:
            never_m = level.never
        return Band(band.comfortable * weaker, band.sure * weaker, never_m)

    def reach_m(self, kind: ObstacleKind, technique: Technique) -> float:
        """The widest level gap, or the highest ledge, that one technique surely clears."""
        reach_m = self.jumps.ledge_sure_m(technique) if kind == "ledge" else self.jumps.gap_sure_m(technique)
        return reach_m * min(1, self.band(kind).sure / (self.estimate.band(kind).sure or 1))

    def _jump_verdict(
        self, band: Band, size_m: float, reach_m: Callable[[Technique], float], using: tuple[str, ...]
    ) -> Verdict:
        tier = band.tier(size_m)
        reaches_m = [reach_m(technique) for technique in self.techniques]
        best_m = max(reaches_m)
        if tier in ("uncertain", "impossible"):
            technique = self.techniques[reaches_m.index(best_m)]
            return Verdict(tier, max(self.top_speed_mps, technique.sure_mps))
        # The simplest technique that will do. A measurement stretches or shrinks them all alike.
        wanted_m = min(best_m, max(size_m, size_m * best_m / (band.sure or 1)))
        enough = [each for each, m in zip(self.techniques, reaches_m, strict=True) if m >= wanted_m - EPSILON]
        technique = next((each for each in enough if using and each.needs == using), enough[0])
        return Verdict("challenging" if technique.needs else tier, technique.sure_mps, technique.needs)

    def _walking_verdict(self, band: Band, size: float, *, speed_mps: float | None = None) -> Verdict:
        tier = band.tier(size)
        return Verdict(tier, self.top_speed_mps if tier == "impossible" else speed_mps or self.profile.run_speed)

    def _ceiling_verdict(self, height_m: float) -> Verdict:
        profile = self.profile
        standing = self._walking_verdict(self.band("ceiling"), height_m)
        if standing.passable or not self.crouch_band:
            return standing
        speed_mps = min(profile.run_speed, profile.crouch_speed or profile.walk_speed or math.inf)
        crouched = self._walking_verdict(self.crouch_band, height_m, speed_mps=speed_mps)
        return replace(crouched, needs=("crouch",)) if crouched.passable else crouched

    def _stairs_verdict(self, stairs: Obstacle) -> Verdict:
        if stairs.ramped:
            return self._walking_verdict(self.band("slope"), math.degrees(math.atan2(stairs.size, stairs.span_m)))
        verdict = self._walking_verdict(self.band("step"), stairs.size)
        # On a tread shorter than the body, a controller meets the next riser before it has finished with this one.
        is_cramped = stairs.span_m < walking.body_width_m(self.profile) - EPSILON
        return replace(verdict, tier="uncertain") if verdict.passable and is_cramped else verdict

    def _verdict(self, obstacle: Obstacle) -> Verdict:
        match obstacle.kind:
            case "gap" | "headroom":
                rise_m = obstacle.rise_m
                width_m, ceiling_m = (
                    (obstacle.size, math.inf) if obstacle.kind == "gap" else (obstacle.span_m, obstacle.size)
                )
                band = self.gap_band(rise_m=rise_m, ceiling_m=ceiling_m)
                return self._jump_verdict(
                    band, width_m, lambda each: self._sure_gap_m(each, rise_m, ceiling_m), obstacle.using
                )
            case "ledge" if self.can_jump and obstacle.size <= min(
                self.band("step").sure, self.band("ledge").comfortable
            ):
                return Verdict("comfortable", self.techniques[0].sure_mps)
            case "ledge":
                return self._jump_verdict(self.band("ledge"), obstacle.size, self.jumps.ledge_sure_m, obstacle.using)
            case "ceiling":
                return self._ceiling_verdict(obstacle.size)
            case "stairs":
                return self._stairs_verdict(obstacle)
            case _:
                return self._walking_verdict(self.band(obstacle.kind), obstacle.size)

    def judge(self, obstacle: Obstacle) -> Verdict:
        """The tier of an obstacle that has a full run-up, and how to get past it."""
        verdict = self._verdict(obstacle)
        if self.estimate is self:
            return verdict
        estimated = self.estimate.judge(obstacle)
        is_backed = verdict.tier in (estimated.tier, "uncertain") or (verdict.passable and estimated.passable)
        return replace(verdict, measured=not is_backed)
