"""Starting a game with an adapter in it, and exchanging messages with that. docs/adapter.md has the protocol."""

import contextlib
import json
import re
import secrets
import socket
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO

from gymgen.core.errors import GymgenError, Problem
from gymgen.core.json_text import JsonObject
from gymgen.core.text import printable

# How long a game may take to start or to load its player, and to answer anything else. With less, a large game is
# refused on a slow machine. With more, a user waits longer to hear that it has hung.
START_S = 120.0
ANSWER_S = 30.0
POLL_S = 0.1
LOG_LINES = 8  # Of the end of the game's log, in a refusal.
LOG_BYTES = 16_000
# The lines under an error that say where in the engine, or in the adapter, it was raised.
_NOT_OF_THE_GAME = re.compile(r"\s+(?!.*res://)")
_LENGTH = struct.Struct("<I")


class GameEnded(GymgenError):
    """The game quit, crashed or hung."""


class Connection:
    def __init__(self, where: Path, process: subprocess.Popen[bytes], log: IO[bytes]) -> None:
        self._where = where
        self._process = process
        self._log = log
        self._socket: socket.socket | None = None

    def problem(self, what: str, fix: str) -> Problem:
        """Returns a problem with the game, followed by the end of its log."""
        self._log.seek(max(0, self._log.seek(0, 2) - LOG_BYTES))
        logged = self._log.read().decode(errors="replace").splitlines()
        lines = [printable(line).rstrip() for line in logged if not _NOT_OF_THE_GAME.match(line)]
        end = "".join(f"\n    {line}" for line in list(dict.fromkeys(filter(None, lines)))[-LOG_LINES:])
        return Problem(str(self._where), f"{what}. Its log ends:{end}" if end else what, fix)

    def _ended(self) -> GameEnded:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        how = f"crashed, with exit code {self._process.returncode}" if self._process.returncode else "quit"
        return GameEnded(self.problem(f"the game {how}", "check that its player runs in a scene with only a floor"))

    def _hung(self, waited_s: float) -> GameEnded:
        what = f"the game did not answer for {waited_s:g} s"
        return GameEnded(self.problem(what, "look for a loop that never ends, in its player or in an autoload"))

    def accept(self, server: socket.socket, word: str) -> None:
        """Waits for the adapter to call, and to greet with the word that it was started with."""
        server.settimeout(POLL_S)
        deadline = time.monotonic() + START_S
        while not self._socket:
            if self._process.poll() is not None:
                raise self._ended()
            if time.monotonic() > deadline:
                raise self._hung(START_S)
            with contextlib.suppress(TimeoutError):
                self._socket, _ = server.accept()
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._answers = self._socket.makefile("rb")
        self.wait_up_to(START_S)
        if self._answer().get("hello") != word:
            raise GymgenError(self.problem("another program answered in the game's place", "try again"))

    def wait_up_to(self, seconds: float) -> None:
        assert self._socket
        self._socket.settimeout(seconds)
        self._waited_s = seconds

    def _answer(self) -> JsonObject:
        try:
            (length,) = _LENGTH.unpack(self._answers.read(_LENGTH.size))
            answer = json.loads(self._answers.read(length), strict=False)  # Godot leaves some letters unescaped.
        except TimeoutError:
            raise self._hung(self._waited_s) from None
        except (OSError, struct.error, ValueError):
            raise self._ended() from None
        if answer is None or "error" in answer:
            what = f"the player cannot be played, since {answer['error'] if answer else 'a script failed'}"
            raise GameEnded(self.problem(what, "check that it runs in the editor, with no error"))
        return dict(answer)

    def ask(self, do: str, **order: object) -> JsonObject:
        assert self._socket
        text = json.dumps({"do": do, **order}).encode()
        try:
            self._socket.sendall(_LENGTH.pack(len(text)) + text)
        except OSError:
            raise self._ended() from None
        return self._answer()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        if self._socket:
            # This ends a game that has outlived its launcher, and any thread that waits for an answer.
            with contextlib.suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)
            self._answers.close()
            self._socket.close()


@contextlib.contextmanager
def connected(
    where: Path, command_for: Callable[[int, str], Sequence[str | Path]], environment: Mapping[str, str]
) -> Iterator[Connection]:
    """Runs a game for as long as the block lasts. `command_for` takes the port to call, and the word to greet with."""
    word = secrets.token_hex(8)
    with socket.create_server(("127.0.0.1", 0)) as server, tempfile.TemporaryFile("a+b") as log:
        command = command_for(server.getsockname()[1], word)
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment)
        with contextlib.closing(Connection(where, process, log)) as connection:
            connection.accept(server, word)
            yield connection
