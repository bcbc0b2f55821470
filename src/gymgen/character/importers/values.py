"""A value found in a project, and a character that values can be read from."""

import math
import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

Basis = Literal["read", "derived", "default", "guessed"]
_CERTAINTY: tuple[Basis, ...] = ("read", "derived", "default", "guessed")


@dataclass(frozen=True)
class Found:
    """A number in SI units, or a word. An engine's default has no file."""

    value: float
    file: Path | None = None
    line: int | None = None
    basis: Basis = "read"
    remark: str = ""  # What the project calls it, or why it is a guess.
    word: str = ""  # In place of `value`, for a setting that is not a number.

    def giving(self, value: float, *others: "Found", remark: str = "") -> "Found":
        """A value worked out from this one. It is no more certain than any of its inputs."""
        is_same = not others and math.isclose(abs(value), abs(self.value))
        basis = max(
            (self.basis, "read" if is_same else "derived", *(each.basis for each in others)), key=_CERTAINTY.index
        )
        doubt = next((each.remark for each in others if each.basis == "guessed" != self.basis), "")
        return replace(self, value=value, basis=basis, remark=doubt or remark or self.remark)

    def doubted(self, why: str) -> "Found":
        if why in self.remark:
            return replace(self, basis="guessed")
        return replace(self, basis="guessed", remark=f"{self.remark}: {why}" if self.remark else why)


def all_doubted(values: "Values", keys: Iterable[str], why: str) -> "Values":
    return values | {key: values[key].doubted(why) for key in keys if key in values}


def default(value: float | str, remark: str) -> Found:
    if isinstance(value, str):
        return Found(0, basis="default", remark=remark, word=value)
    return Found(value, basis="default", remark=remark)


Values = dict[str, Found]


class Sign(NamedTuple):
    """Where a project shows a way of moving."""

    file: Path
    line: int | None
    text: str  # The name that shows it.


Signs = dict[str, Sign]  # By ability.


@dataclass
class Reading:
    values: Values = field(default_factory=dict)
    abilities: Signs = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


class Rank(IntEnum):
    """How near a copy of a character is to being played."""

    DEFINITION = 0
    IN_A_LEVEL = 1
    IN_THE_BUILD = 2
    IN_FIRST_LEVEL = 3


@dataclass(frozen=True)
class Candidate:
    """One character in one file. Instances of one prefab or scene share an `identity`."""

    name: str
    file: Path
    identity: Hashable
    read: Callable[[], Reading]
    is_marked: bool = False  # By a Player tag or group, or as the game's default pawn.
    takes_input: bool = False
    rank: Rank = Rank.DEFINITION
    parent: str = ""  # The C++ class under a Blueprint.


@lru_cache(maxsize=1 << 16)
def words(name: str) -> frozenset[str]:
    """`m_JumpForce`, `JUMP_FORCE` and `<JumpForce>k__BackingField` have the same words."""
    return frozenset(phrase(name).split())


def phrase(name: str) -> str:
    """Its words in order, in lower case, with a space between."""
    name = re.sub(r"^<(.*)>k__BackingField$|^m_(?=.)", lambda match: match[1] or "", name)
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)).lower()


def mentions(texts: Iterable[str], stems: str) -> bool:
    """Whether any word starts with one of `stems`, which are a regular expression."""
    return any(re.match(stems, word) for text in texts for word in words(text))


def number(text: str) -> float | None:
    try:
        value = float(text)
    except ValueError:
        return None
    return value if math.isfinite(value) else None
