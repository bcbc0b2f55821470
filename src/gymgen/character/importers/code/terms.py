"""The arithmetic of values that are only partly known.

An expression is worth a list of terms. Each term is a known number, times a power of the timestep, and perhaps times
something unknown: `input * speed * delta` is the one term "6, times the timestep, times an unknown". The list has a
term for each alternative that the code can take, and for each part of a sum that cannot be added up. The functions
here take such lists and give another.
"""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from gymgen.character.importers.code.statements import ELSE, Statement
from gymgen.character.importers.values import FoundValue

# How many terms one expression keeps. With too few a gait is lost; with too many, products of them grow slow.
MOST_TERMS = 48

Axis = Literal["vertical", "horizontal", ""]


@dataclass(frozen=True)
class Term:
    """One product that an expression can be worth, or can have as a part of a sum."""

    value: float = 1.0  # The product of its known numbers.
    timestep_power: int = 0  # 1 if it is multiplied by the timestep, and -1 if it is divided by it.
    has_unknown: bool = False  # It has a factor that is known only in play, such as the stick's direction.
    axis: Axis = ""  # Which part of a vector it is. Empty for a plain number, or where that is not known.
    sources: tuple[FoundValue, ...] = ()  # The named numbers in it. A literal is not a source.
    conditions: tuple[str, ...] = ()  # Those under which the expression has this term, as in a `Statement`.
    accumulates: bool = False  # Its unknown factor is a total that grows on each tick, as a fall's speed does.

    def __hash__(self) -> int:
        # The sources are left out, since they are slow to hash and seldom the only difference.
        return hash((self.value, self.timestep_power, self.has_unknown, self.conditions))

    @property
    def is_constant(self) -> bool:
        """Whether `value` is the whole of it, with no unknown factor and no timestep."""
        return not (self.has_unknown or self.timestep_power)

    @property
    def is_vertical(self) -> bool:
        return self.axis == "vertical"

    @property
    def names(self) -> list[str]:
        """What the project calls each of the named numbers in it."""
        return [source.remark for source in self.sources]

    def times(self, other: "Term", power: int = 1) -> "Term":
        """Returns the product of the two terms, or their quotient if `power` is -1."""
        return Term(
            value=self.value * other.value if power > 0 else self.value / other.value,
            timestep_power=self.timestep_power + power * other.timestep_power,
            has_unknown=self.has_unknown or other.has_unknown,
            axis=self.axis or other.axis,
            sources=tuple(dict.fromkeys(self.sources + other.sources)),
            conditions=tuple(dict.fromkeys(self.conditions + other.conditions)),
            accumulates=self.accumulates or other.accumulates,
        )

    def adjusted(self, value: float, why: str, *, remark: str = "") -> "Term":
        """Returns this term with another value, and with one more source that makes it a guess for this reason."""
        reason = FoundValue(1, remark=remark).as_guess(why)
        return replace(self, value=value, sources=(*self.sources, reason))

    def as_guess(self, why: str) -> "Term":
        """Returns this term with each of its named numbers marked as a guess."""
        return replace(self, sources=tuple(source.as_guess(why) for source in self.sources))

    def found(self, statement: Statement, *, keep_sign: bool = False) -> FoundValue:
        """Returns the term's size as a value with an origin.

        It is credited to the first named number in it, the project's before the engine's. If it has none, it is
        credited to `statement`, which uses it.
        """
        sources = sorted(self.sources, key=lambda source: source.file is None)
        first, *others = sources or [FoundValue(abs(self.value), statement.file, statement.line)]
        value = self.value if keep_sign else abs(self.value)
        return first.derive(value, *others, remark=" x ".join(filter(None, self.names)))


UNKNOWN = [Term(has_unknown=True)]  # What an expression is worth when nothing is known of it.


def named_term(source: FoundValue, axis: Axis = "") -> Term:
    """Returns the term that is one named number and nothing else."""
    return Term(source.value, axis=axis, sources=(source,))


def only_known(terms: Sequence[Term]) -> Term | None:
    """Returns the term if there is just one and it has no unknown factor, and otherwise None."""
    return terms[0] if len(terms) == 1 and not terms[0].has_unknown else None


def negated(terms: Iterable[Term]) -> list[Term]:
    return [replace(term, value=-term.value) for term in terms]


def sums(left: Sequence[Term], right: Sequence[Term]) -> list[Term]:
    """Returns the terms of `left + right`.

    Known terms with one axis and one power of the timestep are added in pairs. Any other sum stays as its parts.
    """
    kinds = {(term.has_unknown, term.timestep_power, term.axis) for term in (*left, *right)}
    if len(kinds) > 1 or left[0].has_unknown:
        return [term for term in (*left, *right) if term.value] or [*left]
    # `times` serves only to join the sources and the conditions of the pair.
    return [
        replace(first.times(second), value=first.value + second.value, timestep_power=first.timestep_power)
        for first, second in itertools.product(left, right)
    ]


def _is_impossible(term: Term) -> bool:
    """Returns whether a term needs one condition to be both true and false."""
    return any(ELSE + condition in term.conditions for condition in term.conditions)


def products(left: Iterable[Term], right: Sequence[Term], power: int) -> list[Term]:
    """Returns the terms of `left * right`, or of `left / right` if `power` is -1: one for each pair that can occur."""
    pairs = (first.times(second, power) for first in left for second in right if second.value or power > 0)
    return [term for term in pairs if not _is_impossible(term)] or UNKNOWN


def _result(function: Callable[..., float], arguments: Sequence[Term]) -> Term:
    """Returns what a function gives for one term of each argument. It is unknown unless all are constants."""
    if not all(term.is_constant for term in arguments):
        return UNKNOWN[0]
    joined = arguments[0].times(arguments[-1]) if len(arguments) > 1 else arguments[0]
    try:
        return replace(joined, value=function(*(term.value for term in arguments)))
    except (ValueError, TypeError):  # Such as the root of a negative number, or the wrong count of arguments.
        return UNKNOWN[0]


def applied(function: Callable[..., float], arguments: Sequence[list[Term]]) -> list[Term]:
    """Returns the terms of a function's result: one for each way to pick a term from each argument."""
    picks = itertools.islice(itertools.product(*arguments), MOST_TERMS)
    return [_result(function, pick) for pick in picks]
