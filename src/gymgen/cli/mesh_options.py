"""The options that say how to read a user's level, which `audit` and `play` share."""

import contextlib
import functools
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from gymgen.cli.options import Command, with_options
from gymgen.core.errors import Option, refusal

if TYPE_CHECKING:
    from gymgen.core.units import Units
    from gymgen.files.meshes.scene import TypedPlaces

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


class MeshChoice(NamedTuple):
    start: str | None = None
    goals: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    box: str | None = None
    unit: str = "m"
    up: str = "y"

    def request(self, units: "Units") -> "TypedPlaces":
        from gymgen.cli.audit_text import point, two_points, unit_m
        from gymgen.files.meshes.scene import TypedPlaces
        from gymgen.world.scene import Axes

        return TypedPlaces(
            axes=Axes(unit_m(self.unit, units), self.up),
            start=point(self.start, "--from") if self.start else None,
            goals={text: point(text, "--to") for text in self.goals},
            connectors={text: two_points(text, "--link", "2,0,5:2,9,6") for text in self.links},
            box=two_points(self.box, "--box", "-50,-10,0,50,30,80") if self.box else None,
        )


def mesh_choice(command: Command) -> Command:
    """Adds the options, and passes them on as one `MeshChoice`, called `mesh`."""

    @functools.wraps(command)
    def run(*arguments: Any, **rest: Any) -> None:
        mesh = MeshChoice(*(rest.pop(name) for name in MeshChoice._fields))
        command(*arguments, mesh=mesh, **rest)

    return with_options(run, _OPTIONS)


@contextlib.contextmanager
def within_memory(level: Path) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        fix = "leave out what does not matter, or take a part at a time"
        helps = (Option("ignore"), Option("box"))
        raise refusal(level, "this machine has too little memory to audit it", fix, *helps) from None
