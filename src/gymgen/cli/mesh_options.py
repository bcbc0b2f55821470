"""The options that say how to read a user's level, which `audit` and `play` share."""

import functools
from typing import Any

import click

from gymgen.cli.options import Command, with_options

_OPTIONS = (
    click.option(
        "--from", "start", metavar="X,Y,Z", help="The start, in the file's units. Default: a node called spawn."
    ),
    click.option(
        "--to", "goals", multiple=True, metavar="X,Y,Z", help="A goal. Repeatable. Default: nodes called goal."
    ),
    click.option(
        "--link",
        "links",
        multiple=True,
        metavar="X,Y,Z:X,Y,Z",
        help="A lift, ladder, pad or teleporter, one way. Repeatable.",
    ),
    click.option("--ignore", multiple=True, metavar="GLOB", help="Leave out nodes and materials by name. Repeatable."),
    click.option("--box", metavar="X0,Y0,Z0,X1,Y1,Z1", help="Keep only what is between these two corners."),
    click.option(
        "--unit", default="m", show_default=True, help="The file's unit, such as cm, or a length such as 2.5cm."
    ),
    click.option("--up", type=click.Choice(["y", "z"], case_sensitive=False), default="y", show_default=True),
)


def mesh_options(command: Command) -> Command:
    """Adds the options, and passes them on as one `MeshRequest`, called `mesh`."""

    @functools.wraps(command)
    def run(*arguments: Any, **rest: Any) -> None:
        from gymgen.jobs.mesh import MeshRequest

        mesh = MeshRequest(*(rest.pop(name) for name in MeshRequest._fields))
        command(*arguments, mesh=mesh, **rest)

    return with_options(run, _OPTIONS)
