"""The options that say how to read a user's level, which `audit` and `play` share."""

import functools
from typing import Any

import click

from gymgen.cli.options import Command, godot, with_options

_OPTIONS = (
    click.option(
        "--from", "start", metavar="PLACE", help="The start: X,Y,Z, or a node's name. Default: nodes called spawn."
    ),
    click.option(
        "--to",
        "goals",
        multiple=True,
        metavar="PLACE",
        help="A goal, or with * several. Repeatable. Default: nodes called goal.",
    ),
    click.option(
        "--link",
        "links",
        multiple=True,
        metavar="PLACE:PLACE",
        help="A lift, ladder, pad or teleporter, one way. Repeatable.",
    ),
    click.option("--forbid", multiple=True, metavar="PLACE", help="A place that must be impossible. Repeatable."),
    click.option("--gives", multiple=True, metavar="ABILITY=PLACE", help="Where an ability is won. Repeatable."),
    click.option("--deadly", multiple=True, metavar="GLOB", help="Nodes and materials that kill. Repeatable."),
    click.option("--ignore", multiple=True, metavar="GLOB", help="Leave out nodes and materials by name. Repeatable."),
    click.option("--box", metavar="X0,Y0,Z0,X1,Y1,Z1", help="Keep only what is between these two corners."),
    click.option("--unit", help="The file's unit, such as cm, or a length such as 2.5cm. Default: its format's."),
    click.option("--up", type=click.Choice(["y", "z"], case_sensitive=False), help="Default: its format's."),
    click.option("--run-scripts", is_flag=True, help="Let a Godot level's own scripts build it."),
    godot,
)


def mesh_options(command: Command) -> Command:
    """Adds the options, and passes them on as one `MeshRequest`, called `mesh`."""

    @functools.wraps(command)
    def run(*arguments: Any, **rest: Any) -> None:
        from gymgen.jobs.mesh import MeshRequest

        mesh = MeshRequest(**{name: rest.pop(name) for name in MeshRequest._fields if name in rest})
        command(*arguments, mesh=mesh, **rest)

    return with_options(run, _OPTIONS)
