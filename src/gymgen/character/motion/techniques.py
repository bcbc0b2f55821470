"""The table of abilities, and every technique that a character can make of them."""

import itertools
from collections.abc import Iterator

from gymgen.character.motion.abilities import air_jump, crouch_jump, dash, glide, mantle, moves, speed_boost, wall_jump
from gymgen.character.motion.technique import Technique
from gymgen.character.profile.schema import Profile

LAUNCHES = (speed_boost, moves)  # Each has `launches(profile)`.
# Each has `is_in(profile)` and `added_to(technique, profile)`. A glide shapes the falls that a dash has split.
IN_THE_AIR = (crouch_jump, air_jump, mantle, dash, glide, wall_jump)


def _launches(profile: Profile) -> Iterator[Technique]:
    yield Technique.running(profile, profile.run_speed)
    if profile.sprint_speed and profile.sprint_speed > profile.run_speed:
        yield Technique.running(profile, profile.sprint_speed)
    for ability in LAUNCHES:
        yield from ability.launches(profile)


def techniques(profile: Profile) -> tuple[Technique, ...]:
    """Each launch with each set of mid-air abilities, simplest first. The first is a plain jump at a run."""
    owned = [ability for ability in IN_THE_AIR if ability.is_in(profile)]
    sets = (used for count in range(len(owned) + 1) for used in itertools.combinations(owned, count))
    found = []
    for used, technique in itertools.product(sets, _launches(profile)):
        for ability in used:
            technique = ability.added_to(technique, profile)
        found.append(technique)
    # What no setting explains has no arcs of its own. It adds only its name, by which its measured limits are found.
    counted = tuple(name for name in profile.limits.counted if name in profile.unmodelled)
    alone = [found[0]._replace(needs=(name,)) for name in counted]
    together = [each._replace(needs=(*each.needs, *counted)) for each in found] if counted else []
    found = list(dict.fromkeys([*found, *alone, *together]))
    return tuple(sorted(found, key=lambda technique: len(technique.needs)))
