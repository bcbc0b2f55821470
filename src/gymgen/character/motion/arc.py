"""The path of a point through the air, with no ticks and no body."""

import math
from typing import NamedTuple

from gymgen.character.profile.schema import EARTH_GRAVITY_MPS2, Profile


class Arc(NamedTuple):
    launch_mps: float
    gravity_mps2: float
    fall_gravity_mps2: float
    terminal_mps: float
    hold_s: float = 0  # How long the launch speed is kept before gravity acts.

    @classmethod
    def of(cls, profile: Profile, launch_mps: float | None = None) -> "Arc":
        """The profile's jump, or another launch under its gravity. With no jump, it is a step off an edge."""
        gravity = profile.gravity or EARTH_GRAVITY_MPS2
        return cls(
            launch_mps=(profile.jump_velocity or 0) if launch_mps is None else launch_mps,
            gravity_mps2=gravity,
            fall_gravity_mps2=gravity * profile.fall_gravity_multiplier,
            terminal_mps=profile.terminal_fall_speed or math.inf,
            hold_s=profile.jump_hold_time if launch_mps is None else 0,
        )

    @property
    def height_m(self) -> float:
        return self.launch_mps * self.hold_s + self.launch_mps**2 / (2 * self.gravity_mps2)

    @property
    def apex_s(self) -> float:
        return self.hold_s + self.launch_mps / self.gravity_mps2

    def rise_s(self, height_m: float) -> float:
        """When the feet first reach `height_m`."""
        if height_m < self.launch_mps * self.hold_s:
            return height_m / self.launch_mps
        return self.apex_s - math.sqrt(2 * max(0, self.height_m - height_m) / self.gravity_mps2)

    def fall_s(self, drop_m: float) -> float:
        """The time to fall `drop_m` from rest."""
        free_m = min(drop_m, self.terminal_mps**2 / (2 * self.fall_gravity_mps2))
        return math.sqrt(2 * free_m / self.fall_gravity_mps2) + (drop_m - free_m) / self.terminal_mps

    def drop_m(self, time_s: float) -> float:
        """How far a fall from rest goes in `time_s`."""
        free_s = min(time_s, self.terminal_mps / self.fall_gravity_mps2)
        return self.fall_gravity_mps2 * free_s * (time_s - free_s / 2)

    def air_time_s(self, *, landing_m: float = 0) -> float:
        return self.apex_s + self.fall_s(self.height_m - landing_m)

    def height_at_m(self, time_s: float) -> float:
        if time_s < self.hold_s:
            return self.launch_mps * time_s
        past_apex_s = time_s - self.apex_s
        return self.height_m - (self.drop_m(past_apex_s) if past_apex_s > 0 else self.gravity_mps2 * past_apex_s**2 / 2)

    def ticked_height_m(self, *, tick_s: float, lead: float) -> float:
        """The highest tick of a controller that moves by its velocity `lead` of a tick late (0 to 1)."""
        loss_mps = self.gravity_mps2 * tick_s
        ticks = max(0, math.ceil(self.launch_mps / loss_mps - lead))
        held_m = self.launch_mps * self.hold_s
        return held_m + ticks * tick_s * (self.launch_mps - loss_mps * (lead + (ticks - 1) / 2))
