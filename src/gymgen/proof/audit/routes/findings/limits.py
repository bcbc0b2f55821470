"""Why a crossing is not sure, as a sentence with the thing's name, its size and the character's limit."""

import numpy as np

from gymgen.proof.audit.grades import is_sure
from gymgen.proof.audit.jumping.crossing import Crossing
from gymgen.proof.audit.routes.findings.inspection import Inspection
from gymgen.proof.audit.routes.reach import Reach
from gymgen.proof.audit.routes.walk_lines import is_unbroken, spans_under_line
from gymgen.proof.audit.routes.wording import (
    SMALLEST_RISE_M,
    capitalised,
    crossing_text,
    hard_walk,
    is_gap,
    sure_ceiling_text,
)


def is_uncertain_by_size(reach: Reach, crossing: Crossing) -> bool:
    """Returns whether a crossing's sizes alone make it uncertain, whatever room there is round it."""
    if crossing.zone:
        return False
    return crossing.kind == "walk" or not reach.mover.judge(crossing.obstacle).passable


def ledge_clause(inspection: Inspection, foot: int, top: int, rise_m: float) -> str:
    """Returns a clause such as "Crate is 1.25 m high". Where one mesh has both floors, its name alone would mislead."""
    rise = inspection.reach.units.about(rise_m)
    name = inspection.name_at(top)
    if name and name != inspection.name_at(foot):
        return f"{name} is {rise} high"
    return f"A ledge of {name} is {rise} high" if name else f"A ledge is {rise} high"


def gap_clause(inspection: Inspection, source: int, target: int, *, gap_m: float, rise_m: float) -> str:
    """Returns a clause such as "The gap from Deck to Boat is 6 m wide and 1 m up"."""
    about = inspection.reach.units.about
    here = inspection.name_at(source)
    there = inspection.name_at(target)
    gap = f"The gap from {here} to {there}" if here and there and here != there else "A gap"
    if abs(rise_m) < SMALLEST_RISE_M:
        return f"{gap} is {about(gap_m)} wide"
    return f"{gap} is {about(gap_m)} wide and {about(abs(rise_m))} {'up' if rise_m > 0 else 'down'}"


def low_passage_text(inspection: Inspection, source: int, target: int) -> str:
    """Returns a sentence on a ceiling that is too low over the unbroken floor between two spans, or ""."""
    reach = inspection.reach
    about = reach.units.about
    spans = spans_under_line(reach.survey, source, target)
    if not is_unbroken(reach.survey, spans) or is_sure(reach.survey.ground.overhead[spans]).all():
        return ""
    headroom_m = reach.columns.headroom_m(spans)
    under = f" under {name}" if (name := inspection.name_at(int(spans[headroom_m.argmin()]) + 1)) else ""
    return f"A passage{under} is {about(headroom_m.min())} high, and {sure_ceiling_text(reach.body)}."


def _walk_text(inspection: Inspection, crossing: Crossing) -> str:
    spans = np.array([crossing.source, crossing.target])
    walk = hard_walk(inspection.reach.survey, spans, crossing.grade)
    name = inspection.name_at(spans[inspection.reach.columns.top_y[spans].argmax()])
    subject = f"There is {walk.text} at {name}" if name else f"There is {walk.text}"
    return f"{subject}, and {walk.sure}." if walk.sure else f"{subject}, which only some engines get past."


def limit_text(inspection: Inspection, crossing: Crossing) -> str:
    """Returns why a crossing is uncertain, as in "Crate is 1.25 m high, and the highest sure ledge is 1.13 m."."""
    reach = inspection.reach
    body = reach.body
    about = reach.units.about
    move = capitalised(inspection.crossing_text(crossing))
    if crossing.kind == "walk":
        return _walk_text(inspection, crossing)
    if crossing.zone:
        return f"{crossing.zone.name} {crossing.zone.doubt}, and what that allows is not known."
    if crossing.is_connector:
        return f"{move} begins too far above its floor for a plain jump, or ends in danger."
    if crossing.is_touch:
        return f"It takes {crossing_text(reach.mover, crossing)}, which only some engines can make."
    if low := low_passage_text(inspection, crossing.source, crossing.target):
        return low
    if not is_uncertain_by_size(reach, crossing):
        if body.ledges.never - crossing.rise_m > body.sure_fall_m:
            return f"{move} may be a fall of more than {about(body.sure_fall_m)}, which is the most that is survived."
        return f"{move} is within the limit, but its run-up, landing or headroom is too tight to be sure of."
    if crossing.rise_m > body.ledges.sure:
        ledge = ledge_clause(inspection, crossing.source, crossing.target, crossing.rise_m)
        across = f", across a {about(crossing.gap_m)} gap" if is_gap(reach.mover, crossing) else ""
        return f"{ledge}{across}, and the highest sure ledge is {about(body.ledges.sure)}."
    gap = gap_clause(inspection, crossing.source, crossing.target, gap_m=crossing.gap_m, rise_m=crossing.rise_m)
    widest_m = max(0, reach.mover.gap_m("sure", rise_m=crossing.rise_m))
    return f"{gap}, and the widest sure gap to that height is {about(widest_m)}."
