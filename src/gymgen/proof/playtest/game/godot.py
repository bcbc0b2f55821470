"""A Godot game whose player can be played."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gymgen.core.errors import Option, refusal
from gymgen.files.godot_program import Godot, is_imported, project_of
from gymgen.proof.playtest.game import connection
from gymgen.proof.playtest.game.connection import Connection, connected
from gymgen.proof.playtest.game.player_scene import GameFiles, PlayerPlace

_ADAPTER = Path(__file__).with_name("godot_adapter.gd")
_HOMES_OF_SAVES = ("APPDATA", "XDG_DATA_HOME")  # On Windows and on Linux.


@dataclass(frozen=True)
class GodotGame:
    godot: Godot
    project: Path
    runs_in: Path  # The project, or an imported copy of it.
    tick_rate: int
    places: list[PlayerPlace]  # Where its player is, the best first.

    @classmethod
    def at(cls, folder: Path, *, player: str | None, godot: str | None) -> "GodotGame":
        if not folder.exists():
            raise refusal(Option("game"), f"there is no folder at {folder}", "give the folder that has project.godot")
        project = project_of(folder)
        files = GameFiles(project)
        places = files.places_of_player(player)
        program = Godot.found(godot)
        runs_in = project if is_imported(project) else program.imported_copy(project)
        return cls(program, project, runs_in, files.tick_rate, places)

    @contextlib.contextmanager
    def running(self, place: PlayerPlace) -> Iterator[Connection]:
        """Runs the game, as fast as it will go, with its player loaded. Whatever it saves is thrown away."""

        def command_for(port: int, word: str) -> list[str | Path]:
            return self.godot.script_command(self.runs_in, _ADAPTER, [str(port), word], fixed_rate=self.tick_rate)

        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as saves:
            environment = os.environ | dict.fromkeys(_HOMES_OF_SAVES, saves)
            with connected(self.project, command_for, environment) as game:
                game.ask("load", scene=place.scene, player=place.player, body=place.body)
                game.wait_up_to(connection.ANSWER_S)
                yield game
