"""Why a goal is not sure, in a sentence or two that name the thing to fix."""

import numpy as np

from gymgen.core.errors import listing
from gymgen.proof.audit.grades import Grade
from gymgen.proof.audit.routes.findings.barriers import Barriers
from gymgen.proof.audit.routes.findings.finding import Reason, ShownMove
from gymgen.proof.audit.routes.findings.limits import limit_text
from gymgen.proof.audit.routes.goals import Goal
from gymgen.proof.audit.surface.columns import VOID


def _why_it_has_no_route(barriers: Barriers, goal: Goal) -> Reason:
    inspection = barriers.inspection
    reach = inspection.reach
    if goal.span == VOID:
        return Reason("It has no floor under it, and no jump comes near it.")
    patch = reach.patch_at(goal.span)
    is_roofed = np.isfinite(reach.columns.ceiling_y[goal.span])
    if not reach.is_real_floor[patch] and is_roofed and reach.columns.is_deadly[goal.span + 1]:
        return Reason(f"It is under {inspection.name_at(goal.span + 1) or 'something'}, which is deadly.")
    if not reach.is_real_floor[patch]:
        return Reason("It is inside a solid.")
    if not reach.has_route[patch]:
        barrier = barriers.before(reach.graph.leading_to(patch))
        return barrier if barrier.text else Reason("No opening or jump that the body fits leads there.")

    over_floor_m = goal.landmark.low_m[1] - reach.columns.top_y[goal.span]
    highest_m = reach.body.ledges.never + reach.body.height_m
    if over_floor_m <= highest_m:
        return Reason("Something solid is between it and the floor under it.")
    about = reach.units.about
    floor = inspection.name_at(goal.span) or "its floor"
    return Reason(f"It is {about(over_floor_m)} above {floor}, and nothing over {about(highest_m)} can be touched.")


def reason_for(barriers: Barriers, goal: Goal) -> Reason:
    """Returns why a goal is uncertain or impossible, with no text if it is sure."""
    if goal.is_sure:
        return Reason("")
    if not goal.legs:
        means = listing(barriers.inspection.reach.unsearched_means)
        why = _why_it_has_no_route(barriers, goal)
        return why._replace(text=f"{why.text} It may be reached by {means}.") if means else why
    # A crossing is measured against the character as it is on that leg, before any later pickup.
    for leg in goal.legs:
        for crossing in leg.crossings:
            if crossing.grade is Grade.UNCERTAIN:
                return Reason(limit_text(barriers.inspection.of(leg.reach), crossing), ShownMove.of(crossing))
    in_the_air = listing([leg.landmark.name for leg in goal.legs[:-1] if leg.touch])
    return Reason(f"It takes {in_the_air}, which is won in mid-air, with no sure place to land.")
