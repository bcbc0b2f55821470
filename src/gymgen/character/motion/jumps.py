"""Bounds on gaps and ledges: what a real controller surely clears, and what it never does.

A real body has width, lands on edges, steps up in mid-air and moves in ticks, so it beats the textbook arc by an
amount that depends on the physics library. `controllers.py` says by how much.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gymgen.character.motion.arc import Arc
from gymgen.character.motion.controllers import APEX_SHIFT, FLAT_HELP, Fit, Side, any_controller, named_controller
from gymgen.character.motion.technique import Aid, Leap, Technique
from gymgen.character.profile.schema import Profile

COYOTE_SAMPLES = 4
# The least time in which a person can be asked to press jump. The bounds of any controller leave more by themselves.
HUMAN_WINDOW_S = 0.08


def _aided(leap: Leap, aids: tuple[Aid, ...]) -> Leap:
    for aid in aids:
        leap = aid(leap)
    return leap


class _Heights(NamedTuple):
    """How high one technique goes, over its take-off."""

    sure_ledge_m: float
    lowest_top_m: float  # Of its sure arcs together.
    highest_sure_top_m: float  # Of the same arcs. A lower ceiling may be hit.
    highest_top_m: float  # Of all the arcs that it may have.


@dataclass(frozen=True)
class JumpBounds:
    profile: Profile

    @cached_property
    def _wide(self) -> Fit:
        return any_controller(self.profile)

    @cached_property
    def _narrow(self) -> Fit | None:
        return named_controller(self.profile)

    def _fit(self, technique: Technique, *, is_roofed: bool = False) -> Fit:
        return self._narrow if self._narrow and technique.is_fitted and not is_roofed else self._wide

    def _tick_error_m(self, arc: Arc) -> float:
        return arc.launch_mps / self.profile.tick_rate / 2

    def lowest_apex_m(self, arc: Arc) -> float:
        least, _ = APEX_SHIFT[self.profile.integrator]
        return max(0, arc.height_m + least * self._tick_error_m(arc))

    def highest_apex_m(self, arc: Arc) -> float:
        # Moving first peaks between two ticks of the shifted arc, up to g dt^2 / 8 higher.
        between_m = arc.gravity_mps2 / self.profile.tick_rate**2 / 8 if arc.launch_mps else 0
        _, most = APEX_SHIFT[self.profile.integrator]
        return arc.height_m + most * self._tick_error_m(arc) + between_m

    def _cautious_apex_m(self, arc: Arc) -> float:
        return max(0, min(self.lowest_apex_m(arc) - self._tick_error_m(arc), (1 - FLAT_HELP) * arc.height_m))

    @cached_property
    def _known_heights(self) -> dict[Technique, _Heights]:
        return {}

    def _heights(self, technique: Technique) -> _Heights:
        """Each bound asks for these several times, so they are worked out once."""
        if heights := self._known_heights.get(technique):
            return heights
        fit = self._fit(technique)
        sure_apex_m = self._cautious_apex_m if fit is self._wide else self.lowest_apex_m
        jumps_m = sum(map(sure_apex_m, technique.sure_arcs))
        highest_apexes_m = [self.highest_apex_m(arc) for arc in technique.most_arcs]
        heights = _Heights(
            sure_ledge_m=fit.sure.ledge_share * (jumps_m + fit.sure.ledge_m) + technique.sure_reach_m,
            lowest_top_m=sum(map(self.lowest_apex_m, technique.sure_arcs)),
            highest_sure_top_m=sum(highest_apexes_m[: len(technique.sure_arcs)]),
            highest_top_m=sum(highest_apexes_m),
        )
        return self._known_heights.setdefault(technique, heights)

    def ledge_sure_m(self, technique: Technique) -> float:
        return self._heights(technique).sure_ledge_m

    def _ledge_never_m(self, technique: Technique, side: Side) -> float:
        return side.ledge_share * (self._heights(technique).highest_top_m + side.ledge_m) + technique.most_reach_m

    def ledge_never_m(self, technique: Technique) -> float:
        return self._ledge_never_m(technique, self._fit(technique).never)

    def _bumps(self, technique: Technique, room_m: float) -> bool:
        return room_m < self._heights(technique).highest_sure_top_m

    def _bumped_gap_m(self, technique: Technique, *, rise_m: float, room_m: float) -> float:
        """The worst case under a ceiling: the head hits early and the jump ends there. No ability is counted on."""
        arc = technique.sure_arcs[0]
        ((overhang_m, _),) = self._wide.sure.grips
        bump_m = min(room_m, self.lowest_apex_m(arc))
        air_s = arc.rise_s(bump_m) + arc.fall_s(bump_m - rise_m) if bump_m >= rise_m else 0
        ticks = self._wide.sure.ticks - technique.presses
        return overhang_m + technique.sure_mps * max(0, air_s + ticks / self.profile.tick_rate)

    def _sure_delays_s(self, technique: Technique, rise_m: float) -> Iterator[float]:
        """When it may jump: at the edge, and at the end of coyote time if the landing is still in reach from there."""
        yield 0
        arc = technique.sure_arcs[0]
        coyote_s = self.profile.coyote_time
        can_be_late = coyote_s and arc.launch_mps and not technique.is_move
        if can_be_late and rise_m + arc.drop_m(coyote_s) <= self.ledge_sure_m(technique):
            yield coyote_s

    def _sure_gaps_m(self, technique: Technique, side: Side, rise_m: float) -> Iterator[float]:
        arcs = technique.sure_arcs
        top_m = self._heights(technique).lowest_top_m + technique.sure_reach_m
        for delay_s in self._sure_delays_s(technique, rise_m):
            for overhang_m, below_m in side.grips:
                drop_m = top_m + below_m - rise_m - arcs[0].drop_m(delay_s)
                if drop_m > -1e-9:
                    leap = _aided(Leap.of(arcs, drop_m=max(0, drop_m), mps=technique.sure_mps), technique.sure_aids)
                    air_s = delay_s + leap.time_s + (side.ticks - technique.presses) / self.profile.tick_rate
                    yield side.gap_share * (overhang_m + leap.mps * max(0, air_s) + leap.extra_m)

    @cached_property
    def _open_gaps_m(self) -> dict[tuple[Technique, float], float]:
        """The sure gaps under no ceiling that are known so far, by technique and rise. Each verdict asks thrice."""
        return {}

    def gap_sure_m(self, technique: Technique, *, rise_m: float = 0, room_m: float = math.inf) -> float:
        """With perfect timing. `room_m` is how far the head can surely rise before it meets a ceiling."""
        if rise_m > self.ledge_sure_m(technique) or room_m < max(rise_m, 0):
            return 0
        if self._bumps(technique, room_m):
            return self._bumped_gap_m(technique, rise_m=rise_m, room_m=room_m)
        if (technique, rise_m) not in self._open_gaps_m:
            gaps_m = self._sure_gaps_m(technique, self._fit(technique).sure, rise_m)
            self._open_gaps_m[technique, rise_m] = max(gaps_m, default=0)
        return self._open_gaps_m[technique, rise_m]

    def gap_playable_m(self, technique: Technique, *, rise_m: float = 0, room_m: float = math.inf) -> float:
        """The widest sure gap that also leaves a person time to press jump."""
        sure_m = self.gap_sure_m(technique, rise_m=rise_m, room_m=room_m)
        if self._fit(technique, is_roofed=self._bumps(technique, room_m)) is self._wide:
            return sure_m
        return max(0, sure_m - technique.ground_mps * HUMAN_WINDOW_S)

    def _never_delays(self, arc: Arc, fit: Fit) -> list[tuple[float, float]]:
        """How late it may jump, and how far it has then fallen. Some scripts hold gravity off for that time."""
        coyote_s = self.profile.coyote_time
        if fit is self._wide:
            return [(coyote_s, 0)]
        delays_s = {coyote_s * i / COYOTE_SAMPLES for i in range(COYOTE_SAMPLES + 1)}
        return [(delay_s, arc.drop_m(delay_s)) for delay_s in delays_s]

    def gap_never_m(self, technique: Technique, *, rise_m: float = 0, room_m: float = math.inf) -> float:
        """`room_m` is the most that the head could rise before it meets a ceiling."""
        body = self.profile
        arcs = technique.most_arcs
        top_m = self._heights(technique).highest_top_m
        fit = self._fit(technique, is_roofed=room_m < top_m + body.step_height + body.radius)
        side = fit.never
        if rise_m > self._ledge_never_m(technique, side):
            return -math.inf
        if math.isinf(technique.most_reach_m):
            return math.inf
        # The best case under a ceiling: the body slides along it until its launch is spent.
        cut_m = max(0, top_m - room_m) if len(arcs) == 1 else 0
        reach_m = technique.forward_radii * (body.radius + body.skin)
        gaps_m = []
        for delay_s, sunk_m in self._never_delays(arcs[0], fit):
            for overhang_m, below_m in side.grips:
                drop_m = max(0, top_m + below_m + technique.most_reach_m - rise_m - cut_m - sunk_m)
                leap = _aided(Leap.of(arcs, drop_m=drop_m, mps=technique.most_mps), technique.most_aids)
                air_s = delay_s + leap.time_s + (side.ticks + len(arcs) - 1) / body.tick_rate
                gaps_m.append(side.gap_share * (overhang_m + reach_m + leap.mps * air_s + leap.extra_m))
        return max(gaps_m)
