"""A power-up that multiplies the speed."""

from collections.abc import Iterator

from gymgen.character.motion.technique import Technique
from gymgen.character.profile.schema import Profile


def launches(profile: Profile) -> Iterator[Technique]:
    if profile.speed_boost and profile.speed_boost > 1:
        boosted = Technique.running(profile, profile.sprint_speed or profile.run_speed, boost=profile.speed_boost)
        yield boosted._replace(needs=("speed_boost",))
