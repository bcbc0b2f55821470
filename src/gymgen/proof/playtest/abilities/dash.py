"""A burst of level speed."""

from gymgen.character.profile.schema import Profile
from gymgen.proof.playtest.behaviour import Behaviour
from gymgen.proof.playtest.state import Input, State, toward


class Dashing(Behaviour):
    @staticmethod
    def is_in(profile: Profile) -> bool:
        return bool(profile.dash)

    def _slow_down(self, state: State) -> None:
        ordinary_mps = max(self.profile.run_speed, self.profile.sprint_speed or 0)
        state.vx, state.vz = toward(0, 0, state.vx, state.vz, ordinary_mps)
        state.dash_ticks = 0
        state.dash_heading = (0, 0)

    def before_steering(self, state: State, wish: Input) -> None:
        if any(state.dash_heading) and not state.dash_ticks:
            self._slow_down(state)

    def when_launched(self, state: State, *, by: Behaviour) -> None:
        if state.dash_ticks:
            self._slow_down(state)

    def before_travel(self, state: State, wish: Input) -> None:
        dash = self.profile.dash
        assert dash
        has_charge = state.air_dashes_used < dash.air
        if wish.dash and wish.heading and not state.dash_ticks and (state.grounded or has_charge):
            state.dash_ticks = max(1, round(dash.time / self.tick_s))
            state.dash_heading = wish.heading
            state.is_dash_counted = False
        if not state.dash_ticks:
            return
        if not (state.grounded or state.is_dash_counted):
            if not has_charge:
                self._slow_down(state)
                return
            state.air_dashes_used += 1
            state.is_dash_counted = True
        x, z = state.dash_heading
        state.vx = x * dash.speed
        state.vz = z * dash.speed
        state.dash_ticks -= 1

    def rise_m(self, state: State, wish: Input) -> float | None:
        if not any(state.dash_heading) or (self.profile.dash and self.profile.dash.gravity):
            return None
        state.vy = 0
        return 0

    def on_the_ground(self, state: State) -> None:
        state.air_dashes_used = 0
