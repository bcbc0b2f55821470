"""Crossings, openings and areas in a designer's words and units, for routes and findings."""

import numpy as np

from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Obstacle
from gymgen.core.units import Units
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.walking.body import Body
from gymgen.proof.audit.walking.survey import Survey
from gymgen.world.geometry.mesh import Ints

# A smaller gap or rise is not mentioned beside the other. Too low, and the grid's own error is put into words. Too
# high, and the words leave out what makes a jump hard.
SMALLEST_GAP_M = 0.3
SMALLEST_RISE_M = 0.05


def area_text(units: Units, area_m2: float) -> str:
    return f"{area_m2 / float(units.bare_size('length')) ** 2:,.0f} square {units.length}"


def opening_text(body: Body, width_m: float, grade: Grade) -> str:
    """Returns a narrow place in words.

    One that is too narrow and yet may be passed is a sill, or is narrow only at the knee or over the head. Its width
    would mislead, and is left out.
    """
    if grade is Grade.UNCERTAIN and width_m < body.openings.never:
        return "a squeeze past a wall or a low obstacle"
    return f"a {body.mover.profile.notation.about(width_m)} opening"


def hard_walk_text(survey: Survey, spans: Ints, grade: Grade) -> str:
    """Returns what gives the walk between two neighbours its grade: a ceiling, a slope, an opening or a step."""
    columns = survey.columns
    body = survey.body
    units = body.mover.profile.notation
    if survey.ground.overhead[spans].max() >= grade:
        return f"a {units.about(columns.headroom_m(spans).min())} ceiling"

    gradient = float(columns.gradient[spans].max())
    if gradient > body.slopes.never:
        return "a steep edge"
    if gradient > body.slopes.comfortable:
        return f"a {np.degrees(np.arctan(gradient)):.0f} degree slope"

    step_m = float(np.ptp(columns.top_y[spans]))
    if survey.clearance.grades[spans].max() >= grade and step_m <= body.steps.sure:
        return opening_text(body, float(survey.clearance.width_m[spans].min()), grade)
    if Grade.of(body.mover.judge(Obstacle("step", step_m)).tier) >= grade:
        return f"a {units.about(step_m)} step"
    return "steep stairs"


def _touch_text(units: Units, touch: Crossing) -> str:
    parts = ["a jump to touch it"]
    if touch.gap_m > SMALLEST_GAP_M:
        parts.append(f"{units.about(touch.gap_m)} out")
    if touch.rise_m > 0:
        parts.append(f"{units.about(touch.rise_m)} up")
    return ", ".join(parts)


def _jump_text(units: Units, jump: Crossing) -> str:
    gap = units.about(jump.gap_m)
    rise = units.about(abs(jump.rise_m))
    goes_up = jump.rise_m > 0
    if abs(jump.rise_m) < SMALLEST_RISE_M:
        return f"a {gap} gap" if jump.gap_m else "a squeeze or a hop past an obstacle"
    if jump.gap_m > SMALLEST_GAP_M:
        return f"a {gap} gap to {rise} {'higher' if goes_up else 'lower'}"
    return f"a {rise} {'ledge' if goes_up else 'drop'}"


def crossing_text(mover: Mover, crossing: Crossing) -> str:
    """Returns a crossing in words, with what it needs, such as "a 3 m gap to 1 m higher (dash)"."""
    if crossing.kind == "walk":
        return crossing.about
    if crossing.is_connector:
        return f"the link {crossing.about}"
    units = mover.profile.notation
    text = _touch_text(units, crossing) if crossing.is_touch else _jump_text(units, crossing)
    needs = mover.needs_of(crossing.verdict)
    return f"{text} ({' + '.join(needs)})" if needs else text
