"""The command line. Each command imports what it needs when it runs, so that `--help` loads click alone."""

import atexit
import gc
import importlib
import io
import os
import sys
from typing import Any

import click

from gymgen.cli.exits import boundary

# The module of each command, in the order of the help.
COMMANDS = (
    "build",
    "metrics",
    "profiles",
    "init",
    "convert",
    "grids",
    "piece",
    "verify",
    "diff",
    "import",
    "measure",
    "play",
    "audit",
    "panel",
)
# New objects between two runs of the garbage collector. Most of a run is making objects that live to its end, so at
# Python's own 700 a build takes an eighth longer. With many more, a long watch would hoard its garbage.
OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"gymgen.cli.{cmd_name}_command").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with boundary():  # The help is printed from here.
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with boundary():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="gymgen")
def main() -> None:
    """Build a labelled test level and a graybox kit from the way your character moves.

    \b
    Start with:  gymgen build --profile hero --grid 0.25m
    """


def _set_up_process() -> None:
    """Changes settings of the whole process, which a script or a test that calls `main` must not find changed."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A name may have letters that the console lacks.
    # Nothing here multiplies large matrices, and starting the threads takes longer than a build's sums.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # pydantic would read every installed package's metadata, to look for plugins that have no business here.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Spares the last collection, of memory that the system is about to free.


def program() -> None:
    """Runs the command line as the installed `gymgen` and `python -m gymgen` do, which own their process."""
    _set_up_process()
    main(prog_name="gymgen")
