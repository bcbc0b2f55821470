"""Bounds on gaps and ledges: what every real controller surely clears, and what none ever does.

A real body has width, lands on edges, steps up in mid-air and moves in ticks, so it beats the textbook arc by an
amount that depends on the physics library. `docs/tiers.md` sets out the formulas and how they were tested.
"""

import math
from dataclasses import dataclass

from gymgen.character.motion.arc import Arc
from gymgen.character.motion.technique import Technique
from gymgen.character.profile.schema import Profile

TIMING_TICKS = 2  # One tick may be lost or gained at the take-off edge, and one at the landing.
APEX_SHARE = 0.03  # Half-Life's published ledges fall this far short of its arithmetic.
FLAT_OVERHANG = 1.5  # Of the 2 radii by which a flat foot can overhang the two edges.
SURE_MANTLE = 0.95  # Games look for the ledge with a trace that is seldom exact.
# The least and the most that ticks move the apex, in units of launch speed x tick / 2.
APEX_SHIFT = {"any": (-1, 1), "gravity-first": (-1, -1), "midpoint": (0, 0), "move-first": (1, 1)}


@dataclass(frozen=True)
class JumpBounds:
    profile: Profile

    def _tick_error_m(self, arc: Arc) -> float:
        return arc.launch_mps / self.profile.tick_rate / 2

    def lowest_apex_m(self, arc: Arc) -> float:
        return max(0, arc.height_m + APEX_SHIFT[self.profile.integrator][0] * self._tick_error_m(arc))

    def highest_apex_m(self, arc: Arc) -> float:
        # Moving first peaks between two ticks of the shifted arc, up to g dt^2 / 8 higher.
        between_m = arc.gravity_mps2 / self.profile.tick_rate**2 / 8 if arc.launch_mps else 0
        return arc.height_m + APEX_SHIFT[self.profile.integrator][1] * self._tick_error_m(arc) + between_m

    def _edge_help_m(self, technique: Technique) -> float:
        """How far the feet can be below an edge, and the body still get onto it."""
        body = self.profile
        rounding_m = body.radius if body.shape == "capsule" else APEX_SHARE * technique.arcs[0].height_m
        step_m = body.step_height if body.air_step else 0
        return rounding_m + body.skin + step_m + technique.lift_m + technique.mantle_m

    def ledge_sure_m(self, technique: Technique) -> float:
        jumps_m = sum(
            max(0, min(self.lowest_apex_m(arc) - self._tick_error_m(arc), (1 - APEX_SHARE) * arc.height_m))
            for arc in technique.arcs
        )
        return jumps_m + technique.lift_m + SURE_MANTLE * technique.mantle_m

    def ledge_never_m(self, technique: Technique) -> float:
        return sum(map(self.highest_apex_m, technique.arcs)) + self._edge_help_m(technique)

    @staticmethod
    def _air_s(arcs: tuple[Arc, ...], drop_m: float) -> float:
        """The longest flight that falls `drop_m` in all. Falls speed up, so it is best shared equally."""
        return sum(arc.apex_s + arc.fall_s(drop_m / len(arcs)) for arc in arcs)

    def gap_sure_m(self, technique: Technique, *, rise_m: float = 0, room_m: float = math.inf) -> float:
        """`room_m` is how far the head can surely rise before it meets a ceiling."""
        body, arcs = self.profile, technique.arcs
        if rise_m > self.ledge_sure_m(technique) or room_m < max(rise_m, 0):
            return 0
        if room_m < sum(map(self.highest_apex_m, arcs)):
            # The worst case: the head hits early and the jump ends there. No ability is counted on.
            bump_m = min(room_m, self.lowest_apex_m(arcs[0]))
            air_s = arcs[0].rise_s(bump_m) + arcs[0].fall_s(bump_m - rise_m) if bump_m >= rise_m else 0
        else:
            help_m = technique.lift_m + SURE_MANTLE * technique.mantle_m
            drop_m = sum(map(self.lowest_apex_m, arcs)) + help_m - rise_m
            air_s = self._air_s(arcs, drop_m)
            coyote_s = body.coyote_time if arcs[0].launch_mps and not technique.is_move else 0
            if rise_m + (sunk_m := arcs[0].drop_m(coyote_s)) <= self.ledge_sure_m(technique):
                air_s = max(air_s, coyote_s + self._air_s(arcs, drop_m - sunk_m))
        overhang = math.sin(math.radians(body.max_slope)) if body.shape == "capsule" else FLAT_OVERHANG
        lost_s = (TIMING_TICKS + len(arcs) - 1 + bool(technique.mantle_m)) / body.tick_rate
        return body.radius * overhang + technique.sure_mps * max(0, air_s - lost_s)

    def gap_never_m(self, technique: Technique, *, rise_m: float = 0, room_m: float = math.inf) -> float:
        """`room_m` is the most that the head could rise before it meets a ceiling."""
        body, arcs = self.profile, technique.arcs
        drop_m = self.ledge_never_m(technique) - rise_m
        if drop_m < 0:
            return -math.inf
        if len(arcs) == 1:
            # The best case: the body slides along the ceiling until its launch is spent.
            drop_m = max(0, drop_m - max(0, self.highest_apex_m(arcs[0]) - room_m))
        # A box may meet the edges corner first, and a mantle reaches forward.
        widths = (2 * math.sqrt(2) if body.shape == "box" else 2) + bool(technique.mantle_m)
        air_s = body.coyote_time + self._air_s(arcs, drop_m) + (TIMING_TICKS + len(arcs) - 1) / body.tick_rate
        return widths * (body.radius + body.skin) + technique.most_mps * air_s
