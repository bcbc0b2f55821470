"""The room that a third-person camera needs."""

import math
from typing import NamedTuple

from gymgen.character.profile.schema import Profile

# In body heights.
EYE = 0.9
PROBE = 0.1  # The ball that keeps a camera off walls: Unreal's is 12 cm, and Cinemachine's 20.


class Boom(NamedTuple):
    length_m: float
    pivot_m: float
    pitch_deg: float
    probe_m: float

    @classmethod
    def of(cls, profile: Profile) -> "Boom | None":
        camera = profile.camera
        if camera.distance is None:
            return None
        pivot_m = EYE * profile.height if camera.height is None else camera.height
        return cls(camera.distance, pivot_m, camera.pitch, PROBE * profile.height)

    def ceiling_m(self, pitch_deg: float) -> float:
        """The lowest ceiling under which it can look down that far."""
        return self.pivot_m + self.length_m * math.sin(math.radians(pitch_deg)) + self.probe_m

    def clear_deg(self, ceiling_m: float) -> float:
        """How far it can look down under a ceiling. Negative where it is not clear even when level."""
        share = (ceiling_m - self.probe_m - self.pivot_m) / self.length_m
        return math.degrees(math.asin(max(-1, min(1, share))))
