"""Finding a game's controls: from a project to a player who stands on a stage, and what each of its buttons does."""

import contextlib
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gymgen.core.errors import GymgenError, Option
from gymgen.proof.playtest.game import ground_moves
from gymgen.proof.playtest.game.air_moves import MOST_AIR_JUMPS, Jumps, RunningJump
from gymgen.proof.playtest.game.buttons import Button, Buttons
from gymgen.proof.playtest.game.controls import GameControls
from gymgen.proof.playtest.game.godot import GodotGame
from gymgen.proof.playtest.game.ground_moves import RUN_S, Standing, feet_of, held, last_speed_mps, speeds_mps
from gymgen.proof.playtest.game.player_scene import PlayerPlace
from gymgen.proof.playtest.game.stage import Frame, GameStage, Pose
from gymgen.proof.playtest.limits import Ability
from gymgen.proof.playtest.tactic import TimedPress

FARTHEST_STRAY_RADII = 1.0  # A player who strays farther from its line in a run cannot be aimed at a door.
SHORTEST_RUN_UP_S = 0.4  # Before a jump. It leaves room to press a button before the take-off.
UP_TO_SPEED_SHARE = 0.998  # Of the top speed, at the end of a run-up. With less, gaps are measured a little short.
NEAR_TOP_SPEED_SHARE = 0.95  # From this share of it on, the margin of a sure gap covers the rest.
BURST_RATIO = 1.25  # A button that makes the body this many times as fast is a dash.
GLIDE_RATIO = 0.75  # One that makes its fastest fall this share of the usual is a glide.
KICKED_BACK_M = 0.1  # A body that is sent back this far has jumped off a wall, and not grabbed its top.
_LOOKS_ABOUT = re.compile(r"cam|look|zoom|turn|rotate", re.IGNORECASE)
_NOT_IN_A_NAME = re.compile(r"[^a-z0-9]+")


class PlayerBody(NamedTuple):
    shape: str
    height_m: float
    radius_m: float
    skin_m: float
    crouch_height_m: float | None


@dataclass(frozen=True)
class FoundPlayer:
    place: PlayerPlace
    frame: Frame
    body: PlayerBody
    controls: GameControls
    presses: Mapping[str, TimedPress]  # By each ability, the press that showed it. That names a button.


class _Explorer:
    """Experiments with a player who is standing on a stage."""

    def __init__(self, stage: GameStage, at_rest: Pose, named: Mapping[str, str]) -> None:
        self.stage = stage
        self.at_rest = at_rest
        self.description = stage.description()
        self.buttons = Buttons(self.description["actions"])
        self.roles = {role: self.buttons.called(text, where=f"controls.{role}") for role, text in named.items()}
        self.tried = list(dict.fromkeys([*self.roles.values(), *self.buttons.safe]))
        self.standing = Standing.of(stage, self.tried)
        if not self.standing.moving:
            stage.adjust(settling_ticks=stage.ticks(ground_moves.LANDING_S))
            self.standing = Standing.of(stage, self.tried)
        self.abilities: list[Ability] = []
        self.presses: dict[str, TimedPress] = {}
        self.uncounted: list[str] = []

    def _give(self, role: str, button: Button | None) -> None:
        if button:
            self.roles.setdefault(role, button)

    @property
    def _others(self) -> list[Button]:
        """The buttons that neither steer nor jump."""
        return [each for each in self.tried if each not in self.steering and each != self.roles.get("jump")]

    @property
    def steering(self) -> list[Button]:
        forward = self.roles["forward"]
        return [each for each in self.standing.steering(forward) if each == forward or each not in self.roles.values()]

    def find_forward(self) -> str | None:
        """Aims the stage. Returns what is wrong, if the player cannot be made to run straight, or to jump as named."""
        self._give("forward", self.standing.forward)
        if self.roles.get("forward") not in self.standing.moving:
            tried = [self.roles["forward"]] if "forward" in self.roles else self.tried
            return f"none of these buttons moves the player: {', '.join(map(str, tried))}"
        if "jump" in self.roles and self.roles["jump"] not in self.standing.rising:
            return f"{self.roles['jump']} does not make the player jump"
        stray_m = ground_moves.face_forward(self.stage, self.roles["forward"])
        if stray_m > FARTHEST_STRAY_RADII * self.description["radius"]:
            return f"the player does not run straight when {self.roles['forward']} is held"
        return None

    def find_gaits(self) -> dict[str, float]:
        stage = self.stage
        forward = self.roles["forward"]
        self._give("jump", self.standing.jump)
        self._give("crouch", self.standing.crouch)
        run_mps = last_speed_mps(stage, held(stage, [forward], RUN_S))
        upright = [
            each for each in self._others if each != self.roles.get("crouch") and each not in self.standing.rising
        ]
        upright = [each for each in upright if not _LOOKS_ABOUT.search(each.action)]  # A tilted view may slow a run.
        gaits = ground_moves.gaits_among(stage, forward, upright, run_mps)
        by_speed = sorted(gaits, key=gaits.__getitem__)
        self._give("sprint", next((each for each in reversed(by_speed) if gaits[each] > run_mps), None))
        self._give("walk", next((each for each in by_speed if gaits[each] < run_mps), None))
        speeds = {role: gaits[self.roles[role]] for role in ("sprint", "walk") if self.roles.get(role) in gaits}
        if "crouch" in self.roles:
            speeds["crouch"] = last_speed_mps(stage, held(stage, [forward, self.roles["crouch"]], RUN_S))
        return {"run": run_mps} | {role: speed for role, speed in speeds.items() if speed > ground_moves.SLOWEST_MPS}

    def _name_for(self, button: Button, press: TimedPress, leap: RunningJump, usual: RunningJump) -> str:
        """Returns the profile's name for what a button did to a jump, or else the game's own."""
        named = (role for role in ("dash", "glide") if self.roles.get(role) == button)
        fastest_mps, usual_mps = (speeds_mps(self.stage, each.poses[each.take_off :]).max() for each in (leap, usual))
        fall_m, usual_fall_m = (-np.diff(each.heights_m).min() for each in (leap, usual))
        if button == self.roles.get("crouch"):
            likely = "crouch_jump" if leap.top_m > usual.top_m else "slide"
        elif fastest_mps > BURST_RATIO * usual_mps:
            likely = "dash"
        else:
            likely = "glide" if not press.every_s and fall_m < GLIDE_RATIO * usual_fall_m else ""
        return next(named, None) or (likely if likely and likely not in self.roles else self._own_name(button))

    def _own_name(self, button: Button) -> str:
        name = _NOT_IN_A_NAME.sub("_", (button.action or f"key {button.name}").lower()).strip("_")
        is_free = name[:1].isalpha() and name not in (*self.roles, "air_jump", "mantle", "speed_boost", "plain")
        return name if is_free else f"move_by_{name or len(self.roles)}"

    def _add(self, name: str, button: Button, press: TimedPress, leap: RunningJump) -> None:
        self.roles[name] = button
        if leap.has_landed:
            self.abilities.append(Ability(name, press.every_s))
            self.presses[name] = press
        else:
            self.uncounted.append(name)

    def _try_at_a_wall(self, jumps: Jumps, button: Button) -> None:
        if found := jumps.help_at_a_wall(button.name):
            press, leap = found
            along_m = feet_of(leap.poses[leap.take_off :])[:, 2]
            if (np.maximum.accumulate(along_m) - along_m).max() > KICKED_BACK_M:
                self.roles["wall_jump"] = button
                self.uncounted.append("wall_jump")
            else:
                self._add(
                    "ledge_grab" if "ledge_grab" not in self.roles else self._own_name(button), button, press, leap
                )

    def find_abilities(self, jumps: Jumps, progress: Callable[[float], None]) -> None:
        jump = self.roles["jump"]
        if jumps.air_jumps > MOST_AIR_JUMPS:
            self.uncounted.append("endless_air_jumps")
        else:
            if found := jumps.glide_by_jump():
                self._add("glide", jump, *found)
            self._try_at_a_wall(jumps, jump)
            if jumps.has_more_jumps_when_tapped:
                self.uncounted.append("extra_air_jumps")
        others = [each for each in self._others if each != self.roles.get("sprint")]
        for done, button in enumerate(others):
            progress(done / len(others))
            if found := jumps.helping_press(button.name):
                self._add(self._name_for(button, *found, jumps.plain), button, *found)
            else:
                self._try_at_a_wall(jumps, button)
        for role in ("dash", "glide"):  # The user may have named a button that did nothing.
            if role not in (*self.presses, *self.uncounted):
                self.roles.pop(role, None)

    def body(self) -> PlayerBody:
        crouch = self.roles.get("crouch")
        return PlayerBody(
            self.description["shape"],
            self.at_rest.height_m,
            self.description["radius"],
            self.description["skin"],
            self.standing.crouching.get(crouch) if crouch else None,
        )


def jumps_of(stage: GameStage, controls: GameControls, *, gait: str = "run") -> Jumps:
    """Returns what makes running jumps, for a player who has a jump."""
    buttons = [controls.forward, controls.sprint if gait == "sprint" else None]
    seconds = 2 * controls.run_up_m / max(controls.speeds_mps.values())  # It starts from rest.
    ticks = stage.ticks(min(RUN_S, max(SHORTEST_RUN_UP_S, seconds)))
    return Jumps(stage, frozenset(filter(None, buttons)), controls.jump or "", ticks)


def _controls(explorer: _Explorer, progress: Callable[[float], None]) -> GameControls:
    stage = explorer.stage
    speeds = explorer.find_gaits()
    roles = explorer.roles
    if "sprint" not in speeds:
        roles.pop("sprint", None)
    running = [roles[role] for role in ("forward", "sprint") if role in roles]
    run_up_m = max(ground_moves.run_up_m(stage, each, UP_TO_SPEED_SHARE) for each in (running[:1], running))
    near_top_speed_m = ground_moves.run_up_m(stage, running, NEAR_TOP_SPEED_SHARE)
    controls = GameControls(
        roles,
        speeds,
        run_up_m,
        near_top_speed_m,
        hovers=not explorer.at_rest.is_grounded,
        avoided=explorer.buttons.avoided,
    )
    if ground_moves.keeps_gaining(stage, running, max(speeds.values())):
        explorer.uncounted.append("speed_build_up")
    jumps = jumps_of(stage, controls, gait="sprint")
    if controls.jump and jumps.loses_its_player:
        fix = "check that its player runs in a scene with only a floor"
        raise GymgenError(stage.game.problem("the game took its player away in the middle of a jump", fix))
    if controls.jump and jumps.flies:
        explorer.uncounted.append("flight")
        roles["flight"] = roles.pop("jump")
    elif controls.jump:
        explorer.find_abilities(jumps, progress)
        controls = replace(
            controls,
            jump_lag_ticks=jumps.lag_ticks,
            rising_s=jumps.rising_ticks * stage.tick_s,
            late_s=jumps.late_s() if jumps.air_jumps <= MOST_AIR_JUMPS else 0,
            air_jumps=jumps.air_jumps if jumps.air_jumps <= MOST_AIR_JUMPS else 0,
        )
    unused = [each for each in explorer.tried if each not in (*roles.values(), *explorer.steering)]
    return replace(controls, abilities=explorer.abilities, uncounted=explorer.uncounted, unused=unused)


@contextlib.contextmanager
def found_player(
    game: GodotGame, named: Mapping[str, str], progress: Callable[[float], None]
) -> Iterator[tuple[GameStage, FoundPlayer]]:
    """Runs a game for as long as the block lasts. `named` has the buttons that the user gave, by their roles."""
    problems = []
    for place in game.places:
        with game.running(place) as connection:
            stage = GameStage(connection, game.tick_rate, Frame())
            at_rest = ground_moves.stand_on_floor(stage)
            explorer = _Explorer(stage, at_rest, named) if at_rest else None
            trouble = explorer.find_forward() if explorer else "the player does not come to rest on a floor"
            if explorer and not trouble:
                controls = _controls(explorer, progress)
                yield stage, FoundPlayer(place, stage.frame, explorer.body(), controls, explorer.presses)
                return
            fix = "name the scene of another player, or its buttons in a profile's [controls]"
            problem = connection.problem(f"in {place.scene}, {trouble}", fix)
            problems.append(problem._replace(options=(Option("player", "SCENE"),)))
    raise GymgenError(*problems[-1:])
