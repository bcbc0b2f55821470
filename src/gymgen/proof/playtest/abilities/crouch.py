"""Crouching, which in mid-air may draw the feet up."""

from gymgen.character.profile.schema import Profile
from gymgen.proof.playtest.behaviour import Behaviour
from gymgen.proof.playtest.state import Input, State


class Crouch(Behaviour):
    @staticmethod
    def is_in(profile: Profile) -> bool:
        return bool(profile.crouch_height or profile.crouch_lift)

    def _duck(self, state: State) -> None:
        lift_m = self.profile.crouch_lift
        if lift_m and not state.grounded:
            state.feet = self.bodies.crouching.sweep(state.feet, (0, lift_m, 0)).feet
            state.crouched = state.lifted = True
        elif self.profile.crouch_height:
            state.crouched = True

    def _stand(self, state: State) -> None:
        feet = state.feet
        if state.lifted:
            feet = self.bodies.crouching.sweep(feet, (0, -(self.profile.crouch_lift or 0), 0)).feet
        if self.bodies.standing.fits(feet):
            state.feet = feet
            state.crouched = state.lifted = False

    def before_steering(self, state: State, wish: Input) -> None:
        if wish.crouch and not state.crouched:
            self._duck(state)
        elif state.crouched and not wish.crouch:
            self._stand(state)

    def on_the_ground(self, state: State) -> None:
        state.lifted = False
