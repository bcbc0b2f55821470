"""The single answer to "which tier is this move?"."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from gymgen.character.motion import walking
from gymgen.character.motion.abilities import wall_jump
from gymgen.character.motion.arc import Arc
from gymgen.character.motion.jumps import JumpBounds
from gymgen.character.motion.played_jumps import PlayedJumps
from gymgen.character.motion.technique import Technique
from gymgen.character.motion.techniques import techniques
from gymgen.character.motion.tiers import (
    BOUNDS,
    EPSILON,
    Band,
    Bound,
    Obstacle,
    ObstacleKind,
    Verdict,
    needs_words,
    tier_words,
)
from gymgen.character.profile.played import Limits
from gymgen.character.profile.schema import Measured, Profile

# A manifest rounds each speed by less than this. With no allowance, a run that was rounded up would read as a sprint.
SPEED_ROUNDING_MPS = 1e-6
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
        return PlayedJumps(self.profile) if self.profile.limits.jumps else JumpBounds(self.profile)

    @cached_property
    def estimate(self) -> "Mover":
        """The same character without the designer's measurements."""
        if not any(value is not None for _, value in self.profile.measured):
            return self
        return Mover(self.profile.model_copy(update={"measured": Measured.model_construct()}))

    @cached_property
    def unplayed(self) -> "Mover":
        """The same character without the limits that were found by playing its game."""
        if self.profile.limits == Limits.model_construct():
            return self
        return Mover(self.profile.model_copy(update={"limits": Limits.model_construct()}))

    @property
    def uncounted(self) -> list[str]:
        """The ways of moving that no label allows for."""
        return [name for name in self.profile.unmodelled if name not in self.profile.limits.counted]

    @cached_property
    def in_any_controller(self) -> "Mover":
        return (
            self if self.profile.controller == "any" else Mover(self.profile.model_copy(update={"controller": "any"}))
        )

    @property
    def climbs_without_end(self) -> bool:
        return self.profile.limits.climbs_walls or math.isinf(wall_jump.kicks_on_one_wall(self.profile))

    @property
    def use_of_walls(self) -> str:
        """The name of what it does on a wall to get higher, or "" if it does nothing."""
        if self.profile.limits.climbs_walls:
            return "wall climbs"
        return "wall jumps" if self.profile.wall_jump else ""

    @cached_property
    def bounded(self) -> "Mover":
        """The same character with no endless climb: something to size a gym or a chart by. It keeps one wall jump."""
        if not self.climbs_without_end:
            return self
        profile = self.profile
        changes = {
            "wall_jump": profile.wall_jump and profile.wall_jump.model_copy(update={"count": 1}),
            "limits": profile.limits.model_copy(update={"climbs_walls": False}),
        }
        return Mover(profile.model_copy(update=changes))

    @cached_property
    def abilities(self) -> dict[str, tuple[Technique, ...]]:
        """By name, the techniques that use one ability alone, slowest first."""
        names = dict.fromkeys(need for technique in self.techniques for need in technique.needs)
        return {name: tuple(each for each in self.techniques if each.needs == (name,)) for name in names}

    @property
    def can_jump(self) -> bool:
        return self.profile.jump_velocity is not None

    @property
    def top_speed_mps(self) -> float:
        return max(technique.ground_mps for technique in self.techniques)

    @property
    def run_up_m(self) -> float:
        """The distance from standing to top speed."""
        even_start_m = self.top_speed_mps**2 * self.profile.accel_time / self.profile.run_speed / 2
        return max(even_start_m, self.profile.limits.run_up or 0)

    @property
    def stopping_m(self) -> float:
        return self.top_speed_mps**2 * self.profile.decel_time / self.profile.run_speed / 2

    @property
    def free_jump_ceiling_m(self) -> float:
        """The lowest ceiling that a plain jump surely does not touch."""
        return self.band("ceiling").sure + self.jumps.highest_apex_m(self.techniques[0].most_arcs[0])

    def needs_of(self, verdict: Verdict) -> tuple[str, ...]:
        """Returns the names of all that a passable label takes: a sprint, if a run is too slow, and its abilities."""
        profile = self.profile
        is_move = any(move.name in verdict.needs for move in profile.moves)  # Its speed is its own.
        boost = profile.speed_boost if "speed_boost" in verdict.needs else None
        outruns_a_run = verdict.speed_mps > profile.run_speed * (boost or 1) + SPEED_ROUNDING_MPS
        sprints = verdict.passable and outruns_a_run and not is_move
        return ("sprint", *verdict.needs) if sprints else verdict.needs

    def means_of(self, verdict: Verdict) -> str:
        """Returns in words the abilities that a label rests on, or those that it leaves out. It may be empty."""
        if verdict.tier == "impossible" and self.uncounted:
            return f"but for {' or '.join(self.uncounted)}".replace("_", " ")
        return needs_words(self.needs_of(verdict))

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
        never_m = math.inf if self.profile.limits.climbs_walls else never_m
        plain_m = ledges_m[0]
        walked_m = bands["step"].sure if self.can_jump else 0
        # However weak the jump, it is easy up to the height that the controller is meant to walk over.
        easy_m = max(self.profile.rules.ledge_comfort * plain_m, min(plain_m, self.profile.step_height), walked_m)
        bands["ledge"] = Band(easy_m, max(*ledges_m, walked_m), never_m)
        level = (0, math.inf)  # No rise, and no ceiling.
        easy_gap_m = self._comfortable_gap_m(self.techniques[0], *level)
        bands["gap"] = Band(easy_gap_m, self._estimated_sure_gap_m(*level), self._estimated_never_gap_m(*level))
        return {kind: self._calibrated(kind, band) for kind, band in bands.items()}

    def band(self, kind: ObstacleKind) -> Band:
        """The band of a level gap in open air, of a ceiling for a standing body, and so on."""
        return self._bands[kind]

    @cached_property
    def crouch_band(self) -> Band | None:
        return walking.ceiling_band(self.profile, crouched=True) if self.profile.crouch_height else None

    def _sure_gap_m(self, technique: Technique, rise_m: float, ceiling_m: float) -> float:
        room_m = ceiling_m - self.band("ceiling").sure if ceiling_m < math.inf else math.inf
        return self.jumps.gap_playable_m(technique, rise_m=rise_m, room_m=room_m)

    def _comfortable_gap_m(self, technique: Technique, rise_m: float, ceiling_m: float) -> float:
        rules = self.profile.rules
        is_low = ceiling_m < math.inf and ceiling_m < self.free_jump_ceiling_m - EPSILON
        if is_low or (rise_m > 0 and rise_m > self._comfortable_ledge_m(technique) + EPSILON):
            return 0
        if technique.needs and ceiling_m < math.inf:
            return 0
        sure_m = self.jumps.gap_sure_m(technique, rise_m=rise_m)
        window_m = max(technique.sure_mps, technique.ground_mps if technique.needs else 0) * rules.jump_window
        return max(0, min(rules.gap_comfort * sure_m, sure_m - window_m))

    def _comfortable_ledge_m(self, technique: Technique) -> float:
        if not technique.needs:
            return self.band("ledge").comfortable
        return self.profile.rules.ledge_comfort * self.jumps.ledge_sure_m(technique)

    def _estimated_sure_gap_m(self, rise_m: float, ceiling_m: float) -> float:
        return max(self._sure_gap_m(technique, rise_m, ceiling_m) for technique in self.techniques)

    def _estimated_never_gap_m(self, rise_m: float, ceiling_m: float) -> float:
        if self.profile.limits.climbs_walls:
            return math.inf
        room_m = max(0, ceiling_m - (self.profile.crouch_height or self.profile.height))
        return max(self.jumps.gap_never_m(each, rise_m=rise_m, room_m=room_m) for each in self.techniques)

    def _trusted_share(self, rise_m: float) -> float:
        """Of an estimated gap. A measurement on the level says little about other jumps, so it never lengthens them."""
        if rise_m > self.band("ledge").sure + EPSILON:
            return 0
        estimated_m = self.estimate.band("gap").sure
        return min(1, self.band("gap").sure / estimated_m) if estimated_m else 1

    def _never_gap_m(self, rise_m: float, ceiling_m: float) -> float:
        level_m = self.band("gap").never
        estimated_m = self.estimate.band("gap").never
        stretch = level_m / estimated_m if level_m > estimated_m else 1
        never_m = self._estimated_never_gap_m(rise_m, ceiling_m) * stretch
        is_reached_only_as_measured = never_m < 0 and rise_m <= self.band("ledge").never
        return level_m if is_reached_only_as_measured else never_m

    @cached_property
    def _gap_bounds_m(self) -> dict[tuple[Bound, float, float], float]:
        """Laying out a gym asks for the same few many times. The level gap's are its band, with any measurement."""
        return {(bound, 0, math.inf): getattr(self.band("gap"), bound) for bound in BOUNDS}

    def gap_m(self, bound: Bound, *, rise_m: float = 0, ceiling_m: float = math.inf) -> float:
        """One bound of `gap_band`."""
        key = (bound, rise_m, ceiling_m)
        if key in self._gap_bounds_m:
            return self._gap_bounds_m[key]
        if bound == "never":
            gap_m = self._never_gap_m(rise_m, ceiling_m)
        elif bound == "sure":
            gap_m = self._estimated_sure_gap_m(rise_m, ceiling_m) * self._trusted_share(rise_m)
        else:
            gap_m = self._comfortable_gap_m(self.techniques[0], rise_m, ceiling_m) * self._trusted_share(rise_m)
        return self._gap_bounds_m.setdefault(key, gap_m)

    def gap_band(self, *, rise_m: float = 0, ceiling_m: float = math.inf) -> Band:
        comfortable, sure, never = (self.gap_m(bound, rise_m=rise_m, ceiling_m=ceiling_m) for bound in BOUNDS)
        return Band(comfortable, sure, never)

    def _measured_share(self, kind: ObstacleKind) -> float:
        return min(1, self.band(kind).sure / (self.estimate.band(kind).sure or 1))

    def reach_m(self, kind: ObstacleKind, technique: Technique) -> float:
        """The widest level gap, or the highest ledge, that one technique surely clears."""
        reach_m = self.jumps.ledge_sure_m(technique) if kind == "ledge" else self.jumps.gap_playable_m(technique)
        return reach_m * self._measured_share(kind)

    def _is_routine(self, technique: Technique) -> bool:
        """One ability at a time, and no faster than a run."""
        return len(technique.needs) <= 1 and technique.ground_mps <= self.profile.run_speed

    def band_with(self, kind: ObstacleKind, name: str | None) -> Band:
        """Of a level gap or a ledge, for one ability alone, or for a plain jump."""
        own = self.abilities[name] if name else [each for each in self.techniques if not each.needs]
        whole = self.band(kind)
        if not name:
            return Band(
                whole.comfortable, max(whole.comfortable, *(self.reach_m(kind, each) for each in own)), whole.never
            )
        easy_m = self._easy_m(Obstacle(kind, 0), own[0])
        return Band(easy_m, max(self.reach_m(kind, each) for each in own), whole.never)

    def gap_band_with(self, name: str | None, *, rise_m: float) -> Band:
        """Returns the band of a gap that may rise or fall, for one ability alone, or for a plain jump."""
        if not rise_m:
            return self.band_with("gap", name)
        own = self.abilities[name] if name else [each for each in self.techniques if not each.needs]
        whole = self.gap_band(rise_m=rise_m)
        easy_m = self._easy_m(Obstacle("gap", 0, rise_m), own[0]) if name else whole.comfortable
        sure_m = max(self._sure_gap_m(each, rise_m, math.inf) for each in own) * self._trusted_share(rise_m)
        return Band(easy_m, sure_m, whole.never)

    def _easy_m(self, obstacle: Obstacle, technique: Technique) -> float:
        """The largest such obstacle that an ability makes comfortable."""
        if not self._is_routine(technique):
            return 0
        if obstacle.kind == "ledge":
            return self._comfortable_ledge_m(technique) * self._measured_share("ledge")
        return self._comfortable_gap_m(technique, obstacle.rise_m, obstacle.ceiling_m) * self._measured_share("gap")

    def _jump_verdict(
        self, obstacle: Obstacle, band: Band, size_m: float, reach_m: Callable[[Technique], float]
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
        technique = next((each for each in enough if obstacle.using and each.needs == obstacle.using), enough[0])
        if technique.needs:
            tier = "comfortable" if size_m <= self._easy_m(obstacle, technique) + EPSILON else "challenging"
        return Verdict(tier, technique.sure_mps, technique.needs)

    @cached_property
    def chimney_band(self) -> Band | None:
        """Of the width between two walls that are too high to get up by either alone."""
        profile = self.profile
        if not profile.wall_jump:
            return None
        unaided = (each for each in self.techniques if "wall_jump" not in each.needs)
        never_m = max(self.jumps.gap_never_m(wall_jump.kicking_off(each, profile)) for each in unaided)
        comfortable_m, sure_m = (
            wall_jump.sure_width_m(profile, gain) for gain in (wall_jump.COMFORTABLE_GAIN, wall_jump.SURE_GAIN)
        )
        return Band(comfortable_m, sure_m, math.inf if self.climbs_without_end else never_m)

    def chimney_climb_m(self, gain: float) -> float:
        """The highest chimney that is sure, where each kick gains that share of its height."""
        return self.in_any_controller.jumps.ledge_sure_m(self.techniques[0]) + wall_jump.sure_climb_m(
            self.profile, gain
        )

    def _chimney_verdict(self, chimney: Obstacle) -> Verdict:
        band = self.chimney_band
        height_m = chimney.rise_m
        speed_mps = self.profile.run_speed
        tier = band.tier(chimney.size) if band else "impossible"
        if tier == "impossible":  # Then it is only a ledge.
            return self._verdict(Obstacle("ledge", height_m))
        gains = {"comfortable": wall_jump.COMFORTABLE_GAIN, "challenging": wall_jump.SURE_GAIN}
        has_room = chimney.size >= self.band("corridor").sure
        if tier in gains and has_room and height_m <= self.chimney_climb_m(gains[tier]) + EPSILON:
            return Verdict(tier, speed_mps, ("wall_jump",))
        return Verdict("uncertain", self.top_speed_mps)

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
        return crouched._replace(needs=("crouch",)) if crouched.passable else crouched

    def _stairs_verdict(self, stairs: Obstacle) -> Verdict:
        if stairs.ramped:
            return self._walking_verdict(self.band("slope"), math.degrees(math.atan2(stairs.size, stairs.span_m)))
        verdict = self._walking_verdict(self.band("step"), stairs.size)
        # On a tread shorter than the body, a controller meets the next riser before it has finished with this one.
        is_cramped = stairs.span_m < walking.body_width_m(self.profile) - EPSILON
        return verdict._replace(tier="uncertain") if verdict.passable and is_cramped else verdict

    def _verdict(self, obstacle: Obstacle) -> Verdict:
        match obstacle.kind:
            case "gap" | "headroom":
                rise_m = obstacle.rise_m
                ceiling_m = obstacle.ceiling_m
                width_m = obstacle.size if obstacle.kind == "gap" else obstacle.span_m
                band = self.gap_band(rise_m=rise_m, ceiling_m=ceiling_m)
                return self._jump_verdict(
                    obstacle, band, width_m, lambda each: self._sure_gap_m(each, rise_m, ceiling_m)
                )
            case "chimney":
                return self._chimney_verdict(obstacle)
            case "ledge" if self.can_jump and obstacle.size <= min(
                self.band("step").sure, self.band("ledge").comfortable
            ):
                return Verdict("comfortable", self.techniques[0].sure_mps)
            case "ledge":
                return self._jump_verdict(obstacle, self.band("ledge"), obstacle.size, self.jumps.ledge_sure_m)
            case "ceiling":
                return self._ceiling_verdict(obstacle.size)
            case "stairs":
                return self._stairs_verdict(obstacle)
            case _:
                return self._walking_verdict(self.band(obstacle.kind), obstacle.size)

    def judge(self, obstacle: Obstacle) -> Verdict:
        """The tier of an obstacle that has a full run-up, and how to get past it."""
        verdict = self._verdict(obstacle)
        if self.in_any_controller is not self and verdict.tier != "uncertain":
            anywhere = self.in_any_controller.judge(obstacle)
            verdict = verdict._replace(by_controller=anywhere._replace(measured=False) != verdict)
        if self.unplayed is not self:  # Another controller need not manage it even at the same speed.
            return verdict._replace(measured=verdict.tier != "uncertain" and self.unplayed.judge(obstacle) != verdict)
        if self.estimate is self:
            return verdict
        estimated = self.estimate.judge(obstacle)
        is_backed = verdict.tier in (estimated.tier, "uncertain") or (verdict.passable and estimated.passable)
        return verdict._replace(measured=not is_backed)

    def label_of(self, obstacle: Obstacle) -> str:
        """Returns its tier with all that it takes, such as "challenging + sprint + dash"."""
        verdict = self.judge(obstacle)
        return " + ".join((tier_words(obstacle.kind, verdict.tier), *self.needs_of(verdict)))
