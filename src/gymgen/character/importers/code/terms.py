"""What an expression can be worth: a list of products of known numbers, the timestep and unknowns."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from gymgen.character.importers.code.forms import Statement
from gymgen.character.importers.values import Found

MOST_TERMS = 48


@dataclass(frozen=True)
class Term:
    value: float = 1.0
    dt: int = 0  # The power of the timestep.
    is_free: bool = False  # It has an unknown factor, such as the stick.
    axis: str = ""  # "y", "level", or not known.
    sources: tuple[Found, ...] = ()  # The named numbers in it.
    when: tuple[str, ...] = ()
    is_running: bool = False  # Its unknown factor is a total that grows each step, as a fall speed does.

    def __hash__(self) -> int:
        return hash((self.value, self.dt, self.is_free, self.when))  # Its sources are slow to hash, and seldom differ.

    @property
    def names(self) -> list[str]:
        return [source.remark for source in self.sources]

    def times(self, other: "Term", power: int = 1) -> "Term":
        return Term(
            self.value * other.value if power > 0 else self.value / other.value,
            self.dt + power * other.dt,
            self.is_free or other.is_free,
            self.axis or other.axis,
            tuple(dict.fromkeys(self.sources + other.sources)),
            tuple(dict.fromkeys(self.when + other.when)),
            self.is_running or other.is_running,
        )

    def found(self, statement: Statement, value: float | None = None) -> Found:
        """Credited to the first number of the project's own in it, or else to the line that uses it."""
        own = sorted(self.sources, key=lambda source: source.file is None)
        first, *rest = own or [Found(abs(self.value), statement.file, statement.line)]
        return first.giving(
            abs(self.value) if value is None else value, *rest, remark=" x ".join(filter(None, self.names))
        )


UNKNOWN = [Term(is_free=True)]


def sums(left: Sequence[Term], right: Sequence[Term]) -> list[Term]:
    """Constants of one kind are added up. Anything else stays as its parts."""
    kinds = {(each.is_free, each.dt, each.axis) for each in (*left, *right)}
    if len(kinds) > 1 or left[0].is_free:
        return [each for each in (*left, *right) if each.value] or [*left]
    return [replace(a.times(b), value=a.value + b.value, dt=a.dt) for a, b in itertools.product(left, right)]


def negated(terms: Iterable[Term]) -> list[Term]:
    return [replace(each, value=-each.value) for each in terms]


def products(left: Iterable[Term], right: Sequence[Term], power: int) -> list[Term]:
    """Each pair, but for those from opposite branches of one test."""
    terms = (a.times(b, power) for a in left for b in right if b.value or power > 0)
    return [each for each in terms if not any(f"else:{test}" in each.when for test in each.when)] or UNKNOWN


def applied(function: Callable[..., float], arguments: Sequence[list[Term]]) -> list[Term]:
    results = []
    for terms in itertools.islice(itertools.product(*arguments), MOST_TERMS):
        try:
            merged = terms[0].times(terms[-1]) if terms[1:] else terms[0]
            is_known = not any(each.is_free or each.dt for each in terms)
            results.append(replace(merged, value=function(*(each.value for each in terms))) if is_known else UNKNOWN[0])
        except (ValueError, TypeError):
            results.append(UNKNOWN[0])
    return results
