"""One value of a profile as it was measured, with the evidence for it. Every fitter gives these."""

from typing import Literal, NamedTuple

# How far a value can be trusted:
# - "measured": separate samples agree on it.
# - "read": the recorder read it from the character's body.
# - "at least": this much was used, and the game may allow more.
# - "fitted": it is the nearest that a profile can say to what happened.
MeasuredBasis = Literal["measured", "read", "at least", "fitted"]


class MeasuredValue(NamedTuple):
    key: str  # The profile's key. One in a table is written as `dash.speed`.
    value: float | str | bool  # A quantity is in metres, seconds and degrees.
    samples: int  # How many separate times it was seen.
    counted: str  # What those samples were, in the plural, such as "jumps".
    basis: MeasuredBasis = "measured"
