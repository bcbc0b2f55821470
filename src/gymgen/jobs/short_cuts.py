"""Building a plan's level and auditing it, until no short cut is left that gymgen itself could close."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gymgen.core.errors import GymgenError, listing
from gymgen.proof.audit.intent import Departure, checked
from gymgen.world.build import Build
from gymgen.world.level import Level
from gymgen.world.plans.layout import Layout, layout_of
from gymgen.world.plans.precautions import precautions

# Each precaution costs one more audit of the level. With fewer, a short cut that takes several to close stays open.
MOST_PRECAUTIONS = 6


class AuditedLevel(NamedTuple):
    layout: Layout  # Its plan has the precautions that were taken.
    departures: Sequence[Departure] = ()
    why_not: str = ""  # Why it could not be audited.
    traps: Sequence[str] = ()  # Where each is, in words.

    @property
    def level(self) -> Level:
        return self.layout.level

    @property
    def failures(self) -> list[Departure]:
        return [each for each in self.departures if each.is_certain]

    @property
    def parapet_notes(self) -> list[str]:
        plan = self.layout.plan
        names = self.level.room_names
        built = {placement.id for placement in self.level.placements}
        corridors = (link for link in self.level.links if f"{link.id}_parapet" in built)
        places = [f"the walls of {room.name}" for room in self.level.rooms if f"{room.group}_parapet" in built]
        places += (f"the corridor from {names[link.start]} to {names[link.end]}" for link in corridors)
        why = "since the top would be a short cut past another link"
        return [f"{plan.id} has a parapet on {place}, {why}." for place in places]

    @property
    def trap_warnings(self) -> list[str]:
        """A sentence on each trap, and on each start that is cut off from a goal which the first start reaches."""
        level = self.level
        names = level.room_names
        warnings = [f"{level.id} has a trap: a player who gets to {place} cannot get back." for place in self.traps]
        from_first = next(iter(level.times_s.values()), {})
        for start, times_s in level.times_s.items():
            if cut_off := [names[goal] for goal, s in times_s.items() if s is None and from_first[goal] is not None]:
                warnings.append(
                    f"In {level.id}, a player who starts in {names[start]} cannot get to {listing(cut_off)}."
                )
        return warnings

    @property
    def skipped_text(self) -> str:
        return f"{self.level.id} was not audited: {self.why_not}."

    def departure_text(self, departure: Departure) -> str:
        how = f"without {departure.lacking}, " if departure.lacking else ""
        room = self.level.room_names[departure.room]
        return f"{self.level.id}: {how}{room} is {departure.goal.tier}, and its links say {departure.meant}."

    @property
    def warnings(self) -> list[str]:
        """All that the audit has to say, as sentences."""
        found = [self.skipped_text] if self.why_not else map(self.departure_text, self.departures)
        return [*self.parapet_notes, *self.trap_warnings, *found]


def _audited_once(layout: Layout) -> AuditedLevel:
    if not layout.level.landmarks.goals:
        return AuditedLevel(layout)
    try:
        departures, traps, times_s = checked(layout.level)
    except GymgenError as error:
        return AuditedLevel(layout, why_not=error.problems[0].what)
    return AuditedLevel(layout._replace(level=replace(layout.level, times_s=times_s)), departures, traps=traps)


def _with_one_more_precaution(latest: AuditedLevel, build: Build) -> AuditedLevel | None:
    for short_cut in (each for failure in latest.failures for each in failure.short_cuts):
        for plan in precautions(latest.layout.plan, latest.level, short_cut):
            try:
                layout = layout_of(plan, build.metrics, build.kit, build.kit_sizes)
            except GymgenError:  # Moving one link has crowded out another.
                continue
            return _audited_once(layout)
    return None


def audited(layout: Layout, build: Build) -> AuditedLevel:
    """Returns the level with the fewest goals that are not as its links say, and of those, the fewest precautions."""
    tries = [_audited_once(layout)]
    while len(tries) <= MOST_PRECAUTIONS:
        latest = _with_one_more_precaution(tries[-1], build)
        if not latest or latest.why_not:
            break
        tries.append(latest)
    return min(tries, key=lambda each: len(each.failures))
