"""The records that every importer gives: a value with its origin, a clue to an ability, and a possible player.

A value carries its file, its line and its basis, which says how sure it is. Arithmetic goes through
`FoundValue.derive`, so that a result is never stated more surely than the numbers that it came from.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from pathlib import Path
from typing import Literal, NamedTuple

Basis = Literal["read", "derived", "default", "guessed"]
_SUREST_FIRST: tuple[Basis, ...] = ("read", "derived", "default", "guessed")


@dataclass(frozen=True)
class FoundValue:
    """A number or a word from a game project, with where it was found and how sure it is."""

    value: float  # It is in the engine's units in `Fields`, and in metres, seconds and degrees in `Values`.
    file: Path | None = None  # None for a default of the engine.
    line: int | None = None  # Counted from 1. None in a binary file.
    basis: Basis = "read"  # How sure it is.
    remark: str = ""  # What the project calls it, and why it is a guess if it is one.
    word: str = ""  # Stands in place of `value`, for a setting that is not a number.

    @property
    def is_guess(self) -> bool:
        return self.basis == "guessed"

    def derive(self, value: float, *others: "FoundValue", remark: str = "") -> "FoundValue":
        """Returns a value that was worked out from this one and `others`, credited to this one's line.

        It is as unsure as its least sure input. Where one of `others` makes it a guess, it takes that one's reason, in
        place of `remark`. A plain copy, or a change of sign, is no derivation, so a value that was read stays so.
        """
        is_same_size = not others and math.isclose(abs(value), abs(self.value))
        bases: list[Basis] = [self.basis, "read" if is_same_size else "derived", *(other.basis for other in others)]
        reason = "" if self.is_guess else next((other.remark for other in others if other.is_guess), "")
        basis = max(bases, key=_SUREST_FIRST.index)
        return replace(self, value=value, basis=basis, remark=reason or remark or self.remark)

    def scaled(self, factor: float) -> "FoundValue":
        """Returns this value times a plain factor, such as that between two units."""
        return self.derive(self.value * factor)

    def as_guess(self, why: str) -> "FoundValue":
        """Returns the same value marked as a guess, with the reason added to its remark once."""
        if why in self.remark:
            return replace(self, basis="guessed")
        return replace(self, basis="guessed", remark=f"{self.remark}: {why}" if self.remark else why)


Values = dict[str, FoundValue]  # By a profile's key, such as `run_speed`.
Fields = dict[str, FoundValue]  # By the name that the project or its engine uses, such as `moveSpeed`.


def engine_default(value: float | str, remark: str) -> FoundValue:
    """Returns a number or a word that the engine uses when a project does not change it."""
    if isinstance(value, str):
        return FoundValue(0, basis="default", remark=remark, word=value)
    return FoundValue(value, basis="default", remark=remark)


def mark_guesses(values: Values, keys: Iterable[str], why: str) -> Values:
    """Returns a copy of `values` in which each of `keys` that it has is a guess."""
    return values | {key: values[key].as_guess(why) for key in keys if key in values}


def shared_by_two(first: Mapping[str, FoundValue], second: Mapping[str, FoundValue]) -> Fields:
    """Returns the numbers of two objects of one class, with a guess for each field on which they do not agree."""
    agreed = {name for name in first.keys() & second.keys() if first[name].value == second[name].value}
    both = {**second, **first}
    return mark_guesses(both, both.keys() - agreed, "another object of its class has another value")


def without(values: Values, keys: Iterable[str]) -> Values:
    """Returns a copy of `values` that has none of `keys`."""
    unwanted = set(keys)
    return {key: found for key, found in values.items() if key not in unwanted}


class Clue(NamedTuple):
    """A place in a project that suggests an ability, such as a variable called `dash_speed`."""

    file: Path
    line: int | None  # Counted from 1. None in a binary file.
    text: str  # The name that suggests the ability.


Clues = dict[str, Clue]  # By the ability's name, such as `dash`.


@dataclass(frozen=True)
class CharacterReading:
    """What an engine's reader found out about one character, before it is checked against the profile's schema."""

    values: Values = field(default_factory=dict)
    abilities: Clues = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # Sentences for the user, about what could not be read.


class Prominence(IntEnum):
    """How near one copy of a character is to being played. The importer reads the copy that is nearest."""

    DEFINITION = 0  # It is the prefab, scene or class itself.
    IN_A_LEVEL = 1
    IN_THE_BUILD = 2  # It is in a level that the game ships.
    IN_FIRST_LEVEL = 3


@dataclass(frozen=True)
class PlayerCandidate:
    """One copy of a character, in one file, that may be the player."""

    name: str  # Of its object, node or class.
    file: Path
    identity: Hashable  # Equal for every instance of one prefab or scene.
    read: Callable[[], CharacterReading]  # Parses its scripts, which is slow, so it is called for few candidates.
    is_marked: bool = False  # It has a Player tag or group, or is the game's default pawn.
    takes_input: bool = False  # Its code reads keys or buttons.
    prominence: Prominence = Prominence.DEFINITION
