"""Results go to stdout; notes and warnings to stderr. All of gymgen's own text is ASCII."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import click


def note(text: str) -> None:
    click.echo(f"note: {text}", err=True)


def warn(texts: Iterable[str]) -> None:
    for text in texts:
        click.echo(f"warning: {text}", err=True)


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
