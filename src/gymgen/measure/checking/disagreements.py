"""Comparing measured values with the profile that the user gave.

It takes the values and that profile, and gives each value that differs by more than measuring can explain.
"""

from collections.abc import Mapping
from typing import NamedTuple

from gymgen.character.profile.schema import Profile
from gymgen.measure.fitting.settings import stated_value
from gymgen.measure.fitting.value import MeasuredValue

# A time agrees to within this many ticks, and any other number to within this share. Lower values report the errors of
# measuring, and higher ones hide a retune.
AGREEING_TICKS = 1.5
AGREEING_SHARE = 0.03
# Positions cannot show the integrator, and limits found in a gym add to a profile without contradicting it.
_NOT_COMPARED = ("integrator", "measured.", "rules.")


class Disagreement(NamedTuple):
    key: str
    stated: object  # The given profile's value, in metres, seconds and degrees. None if it has none.
    measured: object  # The value that play showed, in the same units.


def _agrees(measured: MeasuredValue, stated: object, tick_rate: float) -> bool:
    if isinstance(stated, bool) or not isinstance(stated, int | float):
        return stated == measured.value
    allowed = AGREEING_TICKS / tick_rate if measured.key.endswith("time") else AGREEING_SHARE * stated
    return abs(float(measured.value) - stated) <= allowed


def disagreements(values: Mapping[str, MeasuredValue], profile: Profile) -> list[Disagreement]:
    """Returns each measured value that the profile lacks, or states differently."""
    found = []
    for key, measured in values.items():
        stated = stated_value(profile, key)
        if not key.startswith(_NOT_COMPARED) and not _agrees(measured, stated, profile.tick_rate):
            found.append(Disagreement(key, stated, measured.value))
    return found
