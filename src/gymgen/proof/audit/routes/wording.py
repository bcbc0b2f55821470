"""Crossings, openings and areas in a designer's words and units, for routes and findings."""

from typing import NamedTuple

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


class HardWalk(NamedTuple):
    text: str  # What makes it hard, such as "a 0.4 m step".
    sure: str = ""  # The limit that it is past, such as "the highest sure step is 0.35 m", if it has just one.


def capitalised(text: str) -> str:
    """Returns a phrase that begins with an article as the start of a sentence. A user's name keeps its own case."""
    return text[0].upper() + text[1:] if text.startswith(("a ", "the ")) else text


def area_text(units: Units, area_m2: float) -> str:
    return f"{area_m2 / float(units.bare_size('length')) ** 2:,.0f} square {units.length}"


def floor_size_text(units: Units, area_m2: float) -> str:
    """Returns the area of one floor, which is never nothing, however small."""
    one_m2 = float(units.bare_size("length")) ** 2
    return area_text(units, area_m2) if area_m2 >= one_m2 else f"under {area_text(units, one_m2)}"


def opening_text(body: Body, width_m: float, grade: Grade) -> str:
    """Returns a narrow place in words.

    One that is too narrow and yet may be passed is a sill, or is narrow only at the knee or over the head. Its width
    would mislead, and is left out.
    """
    if grade is Grade.UNCERTAIN and width_m < body.openings.never:
        return "a squeeze past a wall or a low obstacle"
    return f"a {body.mover.profile.notation.about(width_m)} opening"


def sure_ceiling_text(body: Body) -> str:
    return f"the lowest sure ceiling is {body.mover.profile.notation.about(body.ceilings.sure)}"


def hard_walk(survey: Survey, spans: Ints, grade: Grade) -> HardWalk:
    """Returns what gives the walk between two neighbours its grade: a ceiling, a slope, an opening or a step."""
    columns = survey.columns
    body = survey.body
    about = body.mover.profile.notation.about
    if survey.ground.overhead[spans].max() >= grade:
        return HardWalk(f"a {about(columns.headroom_m(spans).min())} ceiling", sure_ceiling_text(body))

    gradient = float(columns.gradient[spans].max())
    if gradient > body.slopes.never:
        return HardWalk("a steep edge")
    if gradient > body.slopes.comfortable:
        slope = f"a {np.degrees(np.arctan(gradient)):.3g} degree slope"
        if grade is Grade.UNCERTAIN and gradient <= body.slopes.sure:
            return HardWalk(f"a bump or a squeeze on {slope}")  # The slope alone would be sure.
        return HardWalk(slope, f"the steepest sure slope is {body.mover.band('slope').sure:.3g} degrees")

    step_m = float(np.ptp(columns.top_y[spans]))
    if survey.clearance.grades[spans].max() >= grade and step_m <= body.steps.sure:
        width_m = float(survey.clearance.width_m[spans].min())
        sure = f"the narrowest sure opening is {about(body.openings.sure)}" if width_m >= body.openings.never else ""
        return HardWalk(opening_text(body, width_m, grade), sure)
    if Grade.of(body.mover.judge(Obstacle("step", step_m)).tier) >= grade:
        return HardWalk(f"a {about(step_m)} step", f"the highest sure step is {about(body.steps.sure)}")
    return HardWalk("a steep flight of stairs")


def _touch_text(units: Units, touch: Crossing) -> str:
    parts = ["a jump to touch it"]
    if touch.gap_m > SMALLEST_GAP_M:
        parts.append(f"{units.about(touch.gap_m)} out")
    if touch.rise_m > 0:
        parts.append(f"{units.about(touch.rise_m)} up")
    return ", ".join(parts)


def is_gap(mover: Mover, jump: Crossing) -> bool:
    """Returns whether a jump has a gap that the body could fall into."""
    return jump.gap_m > 2 * mover.profile.radius


def _jump_text(mover: Mover, jump: Crossing) -> str:
    units = mover.profile.notation
    gap = units.about(jump.gap_m)
    rise = units.about(abs(jump.rise_m))
    goes_up = jump.rise_m > 0
    if abs(jump.rise_m) < SMALLEST_RISE_M:
        return f"a {gap} gap" if jump.gap_m else "a squeeze or a hop past an obstacle"
    if is_gap(mover, jump):
        return f"a {gap} gap, {rise} {'up' if goes_up else 'down'}"
    return f"a {rise} {'ledge' if goes_up else 'drop'}"


def crossing_text(mover: Mover, crossing: Crossing, *, onto: str = "") -> str:
    """Returns a crossing in words, with what it needs, such as "a 3 m gap, 1 m up onto Crate (dash)"."""
    if crossing.kind == "walk":
        return crossing.about
    if crossing.zone:
        return f"a way by {crossing.about}"
    if crossing.is_connector:
        return f"the link {crossing.about}"
    text = _touch_text(mover.profile.notation, crossing) if crossing.is_touch else _jump_text(mover, crossing)
    if onto:
        text += f" onto {onto}"
    needs = mover.needs_of(crossing.verdict)
    return f"{text} ({' + '.join(needs)})" if needs else text
