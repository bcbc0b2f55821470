"""The sizes of a ruler: evenly spaced, and by default running past the impossible one."""

import math

from gymgen.character.profile.schema import Ruler
from gymgen.core.errors import refusal
from gymgen.world.gym.site import Site

MOST_LANES = 64
# By default.
STEP_M = 0.5
FEWEST_LANES = 4
USUAL_MOST_LANES = 24
ROUND_STEPS_M = [digit * 10.0**power for power in range(-2, 3) for digit in (1, 2, 5)]


def _default_step_m(span_m: float) -> float:
    """Half a metre, unless that gives too few lanes or too many."""
    suitable = [step for step in ROUND_STEPS_M if FEWEST_LANES - 1 <= span_m / step <= USUAL_MOST_LANES]
    return min(suitable or ROUND_STEPS_M[:1], key=lambda step: abs(math.log(step / STEP_M)))


def size_id(name: str, size_m: float) -> str:
    millimetres = round(size_m * 1000)
    return f"{name}_{millimetres}mm" if millimetres % 10 else f"{name}_{millimetres // 10}cm"


def ruler_sizes(site: Site, name: str, *, usual_m: tuple[float, float], impossible: int) -> dict[str, int]:
    """By id. `usual_m` is the range for a human, which a longer jump extends and a much shorter one replaces."""
    ruler: Ruler = getattr(site.metrics.profile.gym, name)
    usual_start_m, usual_end_m = usual_m
    barrier_m = site.grid.metres(impossible)
    end_m = ruler.to or max(barrier_m, ruler.start or 0)
    step_m = ruler.step or _default_step_m(end_m - (ruler.start or 0))
    is_usual = step_m == STEP_M and end_m >= usual_start_m + (FEWEST_LANES - 1) * STEP_M
    start_m = ruler.start or (usual_start_m if is_usual else min(step_m, end_m))
    if ruler.to:
        count = math.floor(round((end_m - start_m) / step_m, 6)) + 1
    else:
        count = math.floor(round((end_m - start_m) / step_m, 6)) + 2
        count = max(count, round((usual_end_m - start_m) / step_m) + 1 if is_usual else 0)
    if count > MOST_LANES:
        where = f"{site.metrics.profile.name}, gym.{name}"
        raise refusal(where, f"it would have {count:,} lanes, and the most is {MOST_LANES}", "make its step larger")
    sizes: dict[str, int] = {}
    for size_m in (start_m + i * step_m for i in range(count)):
        if (size := site.grid.nearest(size_m, 1)) not in sizes.values():
            sizes[size_id(name, size_m)] = size
    return sizes
