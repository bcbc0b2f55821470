"""A user's mistake: where it is, what it is, and what to try. A bug raises anything else."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

LONGEST_QUOTE = 60  # Characters of a user's text that a message repeats.


class Option(NamedTuple):
    """An argument of the job in hand, by the library's name for it. Only the command line knows it as a flag."""

    name: str
    value: str = ""

    def __str__(self) -> str:
        return self.name


class Problem(NamedTuple):
    where: str | Option
    what: str
    fix: str
    options: tuple[Option, ...] = ()  # Those with which the fix is made.

    def __str__(self) -> str:
        return f"{self.where}: {self.what}\n  fix: {self.fix}"


class Caution(NamedTuple):
    """A warning that an option can answer."""

    text: str
    option: Option

    def __str__(self) -> str:
        return self.text


class GymgenError(Exception):
    """Bad input. The message lists every problem found, each with a way to fix it."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class BadValue(ValueError):
    """A mistake in one value, raised by code that does not know where the value came from."""

    def __init__(self, what: str, fix: str) -> None:
        super().__init__(what)
        self.what = what
        self.fix = fix

    def at(self, where: str | Option) -> GymgenError:
        return GymgenError(Problem(where, self.what, self.fix))


def refusal(where: object, what: str, fix: str, *options: Option) -> GymgenError:
    return GymgenError(Problem(where if isinstance(where, Option) else str(where), what, fix, options))


def quoted(value: object) -> str:
    """A user's value, short and free of control characters."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return repr(text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "...")


def suggestion(word: str, known: Iterable[str], otherwise: str = "") -> str:
    import difflib  # Only a mistake needs it.

    names = list(known)
    nearest = difflib.get_close_matches(word[:LONGEST_QUOTE].lower(), names, n=1)
    return f"did you mean '{nearest[0]}'?" if nearest else otherwise or f"use one of: {', '.join(names)}"


def listing(names: Sequence[str], *, most: int = 3) -> str:
    more = f" and {len(names) - most} more" if names[most:] else ""
    return ", ".join(names[:most]) + more
