"""Building a plan's level and auditing it, until no short cut is left that gymgen itself could close."""

from collections.abc import Sequence
from typing import NamedTuple

from gymgen.core.errors import GymgenError
from gymgen.proof.audit.intent import Departure, departures
from gymgen.world.build import Build
from gymgen.world.level import Level
from gymgen.world.plans.layout import Planned, planned
from gymgen.world.plans.plan import Plan
from gymgen.world.plans.precautions import precautions

# Each precaution costs one more audit of the level. With fewer, a short cut that takes several to close stays open.
MOST_PRECAUTIONS = 6


class Audited(NamedTuple):
    plan: Plan  # With the precautions that were taken.
    planned: Planned
    departures: Sequence[Departure] = ()
    why_not: str = ""  # Why it could not be audited.

    @property
    def level(self) -> Level:
        return self.planned.level

    @property
    def failures(self) -> list[Departure]:
        return [each for each in self.departures if each.is_certain]


def _audited(plan: Plan, layout: Planned) -> Audited:
    try:
        return Audited(plan, layout, list(departures(layout.level)))
    except GymgenError as error:
        return Audited(plan, layout, why_not=error.problems[0].what)


def _with_one_more_precaution(latest: Audited, build: Build) -> Audited | None:
    for short_cut in (each for failure in latest.failures for each in failure.short_cuts):
        for plan in precautions(latest.plan, latest.level, short_cut):
            try:
                layout = planned(plan, build.metrics, build.kit, build.kit_sizes)
            except GymgenError:  # Moving one link has crowded out another.
                continue
            return _audited(plan, layout)
    return None


def audited(plan: Plan, layout: Planned, build: Build) -> Audited:
    """Returns the level with the fewest goals that are not as its links say, and of those, the fewest precautions."""
    tries = [_audited(plan, layout)]
    while len(tries) <= MOST_PRECAUTIONS and (latest := _with_one_more_precaution(tries[-1], build)):
        if latest.why_not:
            break
        tries.append(latest)
    return min(tries, key=lambda each: len(each.failures))
