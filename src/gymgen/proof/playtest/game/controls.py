"""What a game's buttons were found to do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gymgen.proof.playtest.game.buttons import Button
from gymgen.proof.playtest.limits import Ability, Way


@dataclass(frozen=True)
class GameControls:
    roles: Mapping[str, Button]  # By "forward", "jump", "sprint", "walk", "crouch", or the name of an ability.
    speeds_mps: Mapping[str, float]  # By "run", and by each of "sprint", "walk" and "crouch" that it has.
    run_up_m: float  # From standing until it is at its top speed.
    near_top_speed_m: float  # The same until it is nearly there.
    hovers: bool = False  # The engine does not say when it is on the ground.
    jump_lag_ticks: int = 0  # From a press until the body rises.
    rising_s: float = 0  # From a press until the top of the jump.
    late_s: float = 0  # How long after an edge a jump still works, with no air jump spent on it.
    air_jumps: int = 0
    abilities: Sequence[Ability] = ()
    uncounted: Sequence[str] = ()  # The names of what it can do that no limit can be found for, such as flying.
    unused: Sequence[Button] = ()  # Those that were pressed, and took the player no farther.
    avoided: Sequence[str] = ()  # The actions that were never pressed.

    def button_of(self, role: str) -> str | None:
        return self.roles[role].name if role in self.roles else None

    @property
    def forward(self) -> str | None:
        return self.button_of("forward")

    @property
    def jump(self) -> str | None:
        return self.button_of("jump")

    @property
    def sprint(self) -> str | None:
        return self.button_of("sprint")

    @property
    def crouch(self) -> str | None:
        return self.button_of("crouch")

    @property
    def best_way(self) -> Way:
        """All that it has, at its top speed."""
        return Way("sprint" if self.sprint else "run", bool(self.air_jumps), tuple(self.abilities))
