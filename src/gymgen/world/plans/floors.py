"""Takes a plan as it was read, and gives it with the height of every floor settled for one kit."""

from fractions import Fraction

from gymgen.character.metrics.sizes import Sizes
from gymgen.core.errors import BadValue, GymgenError, Problem, quoted
from gymgen.core.units import Units
from gymgen.world.plans.plan import HIGHEST_STOREY, Plan, PlanRoom


def _storey_of(floor: str, units: Units, sizes: Sizes) -> Fraction:
    """Returns the storey of the height on the fine grid that is nearest to a length."""
    storey = Fraction(round(sizes.grid.counts(float(units.parse(floor, "length")))), sizes.storey)
    if abs(storey) > HIGHEST_STOREY:
        limit = units.show(sizes.grid.metres(HIGHEST_STOREY * sizes.storey))
        raise BadValue(f"{quoted(floor)} is out of range", f"keep it within {limit} of 0")
    return storey


def with_heights(plan: Plan, units: Units, sizes: Sizes) -> Plan:
    """Raises with all of the plan's mistakes if any `floor` is not a length in the profile's units."""
    rooms: list[PlanRoom] = []
    problems = []
    for room in plan.rooms:
        try:
            storey = _storey_of(room.floor, units, sizes) if room.floor else room.storey
        except BadValue as error:
            problems.append(Problem(plan.where_is(room), f"'floor': {error.what}", error.fix))
        else:
            rooms.append(room._replace(storey=storey, storey_height=sizes.storey))
    if problems:
        raise GymgenError(*plan.problems, *problems)
    return plan.with_rooms(*rooms)
