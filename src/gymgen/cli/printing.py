"""Results go to stdout; notes and warnings to stderr. All of gymgen's own text is ASCII."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import click

from gymgen.core.errors import Caution, GymgenError, Option, Problem
from gymgen.core.text import printable

# Options whose flag is not their name.
FLAGS = {
    "folder": "--out",
    "formats": "--format",
    "cast": "--with",
    "overrides": "--set",
    "start": "--from",
    "goals": "--to",
    "links": "--link",
}
_INDENTED_LINE = "\n  "


def flag(option: Option) -> str:
    name = FLAGS.get(option.name, f"--{option.name.replace('_', '-')}")
    joint = "=" if option.value.startswith("-") else " "  # A negative number would look like another flag.
    return f"{name}{joint}{option.value}".rstrip()


def _problem_text(problem: Problem) -> str:
    where = flag(problem.where) if isinstance(problem.where, Option) else problem.where
    flags = f" ({', '.join(map(flag, problem.options))})" if problem.options else ""
    return f"{Problem(where, problem.what, problem.fix)}{flags}"


def error_text(error: GymgenError) -> str:
    return "\n".join(map(_problem_text, error.problems))


def note(text: str) -> None:
    click.echo(f"note: {text}", err=True)


def warning_text(warning: str | Caution) -> str:
    return f"{warning.text.removesuffix('.')} ({flag(warning.option)})." if isinstance(warning, Caution) else warning


def warn(warnings: Iterable[str | Caution]) -> None:
    """Prints each warning with no control characters. It may go on to further lines only if those are indented."""
    for each in warnings:
        lines = map(printable, warning_text(each).split(_INDENTED_LINE))
        click.echo(f"warning: {_INDENTED_LINE.join(lines)}", err=True)


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the share of the work that is done. The bar appears when that is first called."""
    with contextlib.ExitStack() as stack:
        bar = click.progressbar(length=100, label=label, file=sys.stderr)

        def advance(share: float) -> None:
            if not bar.entered:
                stack.enter_context(bar)
            bar.update(max(0, int(100 * share) - bar.pos))

        yield advance
        advance(1)


def heading(text: str) -> None:
    click.secho(f"\n{text}", bold=True)


def table(rows: Sequence[Sequence[str]], *, right: Sequence[int] = ()) -> None:
    """`right` lists the columns of numbers."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell.rjust(width) if i in right else cell.ljust(width)
            for i, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        click.echo(f"  {'  '.join(cells)}".rstrip())


def argument(value: str | Path) -> str:
    """A path as it would be typed in a command."""
    text = os.fspath(value)
    return f'"{text}"' if any(letter in text for letter in " &()';") else text
