"""How a body meets an edge: in any controller, and in each that has been measured alone.

`docs/tiers.md` sets out the formulas and how they were tested.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from gymgen.character.profile.schema import Integrator, Profile

FLAT_OVERHANG = 1.5  # Of the 2 radii by which a flat foot can overhang the two edges.
FLAT_HELP = 0.03  # Of the jump: Half-Life's published ledges are this far from its arithmetic.
# The least and the most that ticks move the apex, in units of launch speed x tick / 2.
APEX_SHIFT = {"any": (-1, 1), "gravity-first": (-1, -1), "midpoint": (0, 0), "move-first": (1, 1)}


class Grip(NamedTuple):
    """One way of leaving one edge and gaining the other."""

    overhang_m: float  # How much of the gap the body's middle need not cross.
    below_m: float  # How far the feet may end up below where they would be if it were a point.


class Side(NamedTuple):
    """The sure side of a controller's bounds, or the never side."""

    grips: tuple[Grip, ...]
    ticks: float  # Added to the time in the air.
    gap_share: float  # Of what the formula gives: the worst that was measured, and a margin.
    ledge_m: float  # Added to the apex.
    ledge_share: float


class Fit(NamedTuple):
    sure: Side
    never: Side
    step_m: tuple[float, float] | None = None  # Sure and never, where the controller has its own.


def any_controller(profile: Profile) -> Fit:
    """A tick may be lost or gained at the take-off, and one at the landing."""
    is_capsule = profile.shape == "capsule"
    overhang = math.sin(math.radians(profile.max_slope)) if is_capsule else FLAT_OVERHANG
    rounding_m = profile.radius if is_capsule else FLAT_HELP * (profile.jump_height or 0)
    help_m = rounding_m + profile.skin + (profile.step_height if profile.air_step else 0)
    widths = 2 * math.sqrt(2) if profile.shape == "box" else 2  # A box may meet the edges corner first.
    return Fit(
        Side((Grip(profile.radius * overhang, 0),), ticks=-2, gap_share=1, ledge_m=0, ledge_share=1),
        Side(
            (Grip(widths * (profile.radius + profile.skin), help_m),),
            ticks=2,
            gap_share=1,
            ledge_m=help_m,
            ledge_share=1,
        ),
    )


def _godot(profile: Profile) -> Fit | None:
    """`move_and_slide` stands a capsule on an edge while their contact is no steeper than its slope limit."""
    radius = profile.radius
    limit = math.radians(profile.max_slope)
    ride_m = radius * (1 - math.cos(limit))
    least, most = APEX_SHIFT[profile.integrator]

    def leaving_at(share: float) -> Grip:
        angle = share * limit
        return Grip(radius * (math.sin(angle) + math.sin(limit)), ride_m - radius * (1 - math.cos(angle)))

    return Fit(
        Side(
            (leaving_at(1), leaving_at(0)), ticks=least / 2 - 1, gap_share=0.985, ledge_m=0.9 * ride_m, ledge_share=0.99
        ),
        Side(
            tuple(leaving_at(i / 4) for i in range(5)),
            ticks=most / 2,
            gap_share=1.025,
            ledge_m=1.15 * ride_m,
            ledge_share=1.025,
        ),
        step_m=(0.9 * ride_m, 1.3 * ride_m + 0.01),
    )


def _physx(profile: Profile) -> Fit | None:
    """With constrained climbing. It was measured only with a step, which also acts in mid-air."""
    step_m = profile.step_height
    skin_m = profile.skin
    outer_m = profile.radius + profile.skin
    if not (step_m and profile.air_step):
        return None
    ledge_m = skin_m + max(step_m, (step_m + outer_m) / 2)
    _, most = APEX_SHIFT[profile.integrator]
    usual = Grip(1.5 * outer_m, step_m)
    return Fit(
        Side((usual,), ticks=-1, gap_share=0.94, ledge_m=ledge_m, ledge_share=0.95),
        Side((usual, Grip(outer_m, ledge_m)), ticks=(most + 1) / 2, gap_share=1.02, ledge_m=ledge_m, ledge_share=1.035),
        step_m=(step_m + skin_m - 0.015, step_m + skin_m + 0.015),
    )


_FITS: dict[str, Callable[[Profile], Fit | None]] = {"godot": _godot, "physx": _physx}
NAMED = tuple(_FITS)


def named_controller(profile: Profile) -> Fit | None:
    """None where no controller is named, or this body is not of the kind that it was measured with."""
    fit = _FITS.get(profile.controller)
    return fit(profile) if fit and profile.shape == "capsule" else None


def launch_gain_mps(integrator: Integrator, *, gravity_mps2: float, tick_s: float) -> float:
    """How much faster than its typed launch speed the parabola that an integrator follows begins."""
    return sum(APEX_SHIFT[integrator]) / 4 * gravity_mps2 * tick_s
