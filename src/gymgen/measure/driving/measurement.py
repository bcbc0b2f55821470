"""Running the stages in order: from a game to a `GameMeasurement`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from gymgen.character.loading import load_settings
from gymgen.character.motion.mover import Mover
from gymgen.character.profile.abilities import abilities_of
from gymgen.character.profile.played import Limits, NamedControls
from gymgen.character.profile.schema import Profile
from gymgen.character.profile.staleness import measured_with
from gymgen.core.progress import Progress, part_of
from gymgen.measure.driving.experiments import values_of
from gymgen.measure.driving.limits import WalkingLimits, jump_limits, walking_limits
from gymgen.measure.fitting.settings import settings_of
from gymgen.measure.fitting.value import MeasuredValue
from gymgen.proof.playtest.game.discovery import FoundPlayer, found_player
from gymgen.proof.playtest.game.godot import GodotGame
from gymgen.proof.playtest.game.pool import game_pool

# A step that is this much higher than a round foot rides over by itself is a step-up of the game's own.
OWN_STEP_UP_M = 0.04
STEEPEST_DEG = 89
# Rough shares of the time at which the controls and what is walked are done. They only pace the progress bar.
CONTROLS_SHARE = 0.15
WALKING_SHARE = 0.25


@dataclass(frozen=True)
class GameMeasurement:
    player: FoundPlayer
    values: dict[str, MeasuredValue]  # By their keys in a profile.
    profile: Profile  # Those values, with its controls, its limits and what is unmodelled.


def _profile_of(values: Mapping[str, MeasuredValue], name: str) -> Profile:
    return load_settings(settings_of(values, None), where=f"what the player of {name} does", name=name, parent=None)


def _walking_values(walking: WalkingLimits, profile: Profile) -> dict[str, MeasuredValue]:
    slope_deg = min(round(walking.slope_deg, 1), STEEPEST_DEG)
    rides_over_m = profile.radius * (1 - math.cos(math.radians(slope_deg))) if profile.shape == "capsule" else 0
    has_a_step_up = rides_over_m + OWN_STEP_UP_M < walking.step_m < profile.height
    values = {"max_slope": slope_deg, "step_height": round(walking.step_m, 3) if has_a_step_up else 0.0}
    return {key: MeasuredValue(key, value, 1, "experiments") for key, value in values.items()}


def _controls_table(player: FoundPlayer) -> NamedControls:
    roles = player.controls.roles
    buttons = {role: roles[role].action or roles[role].name for role in NamedControls.model_fields if role in roles}
    return NamedControls(player=player.place.own_scene, **buttons)


def measured_game(game: GodotGame, named: NamedControls, progress: Progress) -> GameMeasurement:
    """`named` has the buttons that the user gave."""
    name = game.project.name
    with found_player(game, named.buttons, part_of(progress, 0, CONTROLS_SHARE)) as (stage, player):
        values = values_of(stage, player)
    controls = player.controls
    profile = _profile_of(values, name)
    with game_pool(game, player, profile) as pool:
        walking = walking_limits(pool, controls, profile, part_of(progress, CONTROLS_SHARE, WALKING_SHARE))
        values |= _walking_values(walking, profile)
        profile = _profile_of(values, name)
        rows, climbs_walls = (
            jump_limits(pool, controls, Mover(profile), part_of(progress, WALKING_SHARE, 1))
            if controls.jump
            else ([], False)
        )

    counted = tuple(each.name for each in controls.abilities if each.name not in abilities_of(profile))
    limits = Limits(
        measured_with=measured_with(profile),
        counted=counted,
        climbs_walls=climbs_walls,
        run_up=round(controls.near_top_speed_m, 2),
        jumps=tuple(rows),
        **walking.sizes,
    )
    unmodelled = (*counted, *controls.uncounted)
    tables = {"controls": _controls_table(player), "limits": limits, "unmodelled": unmodelled}
    return GameMeasurement(player, values, profile.model_copy(update=tables))
