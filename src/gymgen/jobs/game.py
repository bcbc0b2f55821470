"""Playing the user's own game: to measure a profile, or to hold a build's labels to it."""

import os
from pathlib import Path
from typing import NamedTuple

from gymgen.character import loading
from gymgen.character.profile.played import NamedControls
from gymgen.core.errors import GymgenError, Option, refusal
from gymgen.core.progress import Progress, part_of
from gymgen.files.output.disk import write_whole
from gymgen.jobs.measure import as_parent
from gymgen.jobs.verify import PlayedTrial, Verification, levels_to_play
from gymgen.measure.driving.measurement import GameMeasurement, measured_game
from gymgen.measure.driving.profile_text import game_profile_text
from gymgen.measure.fitting.settings import GivenProfile
from gymgen.proof.playtest.game.discovery import found_player
from gymgen.proof.playtest.game.godot import GodotGame
from gymgen.proof.playtest.game.pool import game_pool
from gymgen.proof.playtest.game.trials import GameReferee

CONTROLS_SHARE = 0.1  # Of the progress bar of a verification.


class GameRequest(NamedTuple):
    folder: Path
    player: str | None  # Its scene.
    godot: str | None

    def game(self, controls: NamedControls) -> GodotGame:
        return GodotGame.at(self.folder, player=self.player or controls.player, godot=self.godot)


def _to_extend(source: str | None, out: Path | None) -> GivenProfile | None:
    """Returns the user's profile, unless it rests on the one being replaced, or holds too little to stand by itself."""
    if not source or (out and out.exists() and any(map(out.samefile, loading.files_of(source)))):
        return None
    try:
        return GivenProfile(as_parent(source, out), loading.load(source).profile)
    except GymgenError as error:
        if all(problem.what.endswith("is missing") for problem in error.problems):
            return None
        raise


def measured_game_profile(
    asked: GameRequest, source: str | None, *, out: Path | None, force: bool, progress: Progress
) -> tuple[GameMeasurement, str]:
    """Returns what was measured, and that as TOML. `source` is a profile to extend, whose `[controls]` are followed."""
    if out and os.path.lexists(out) and not force:
        raise refusal(out, "is there already", "write it to another file, or replace this one", Option("force"))
    controls = loading.controls_in(source) if source else NamedControls()
    given = _to_extend(source, out)
    measurement = measured_game(asked.game(controls), controls, progress)
    text = game_profile_text(measurement, given)
    if out:
        write_whole(out, text.encode())
    return measurement, text


def verified_in_game(place: Path, asked: GameRequest, progress: Progress) -> Verification:
    """`place` is an output folder, or its manifest. Only its main character's labels are played."""
    levels = levels_to_play(place)
    mover = levels[0].cast.lead
    game = asked.game(mover.profile.controls)
    named = {} if asked.player and asked.player != mover.profile.controls.player else mover.profile.controls.buttons
    with found_player(game, named, part_of(progress, 0, CONTROLS_SHARE)) as (_, player):
        referee = GameReferee(mover, player.controls)
    trials = [(level, trial) for level in levels for trial in level.trials]
    body = mover.profile.model_copy(update={"height": player.body.height_m, "radius": player.body.radius_m})
    with game_pool(game, player, body) as pool:
        results = pool.map(
            lambda finder, job: referee.result(finder, *job), trials, part_of(progress, CONTROLS_SHARE, 1)
        )
    played = [PlayedTrial.of(level, trial, [result]) for (level, trial), result in zip(trials, results, strict=True)]
    where = f"with {player.place.own_scene}, in Godot {game.godot.version}"
    return Verification(levels[0].cast, played, where, sum(level.unknown_trials for level in levels))
