"""The kinds of value that a profile holds, and how each is read from what the user typed."""

import inspect
import re
from dataclasses import dataclass
from types import UnionType
from typing import Any, NamedTuple, get_args

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler
from pydantic.fields import FieldInfo
from pydantic_core import core_schema

from gymgen.core.errors import BadValue, quoted, suggestion
from gymgen.core.text import printable
from gymgen.core.units import Kind, Units, plain, split

LONGEST_NAME = 100
LONGEST_TEXT = 2000


class Table(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True, serialize_by_alias=True
    )


class Entry(NamedTuple):
    """One value as it was written, with its file and the units in force there."""

    value: object
    where: str
    units: Units


def key_of(text: str) -> str:
    """`stepHeight`, `step_height` and `Step-Height` are one key."""
    return re.sub(r"[\s_-]", "", plain(text))


def unit_hint(value: float, kind: Kind, units: Units, *, low: float, high: float) -> str | None:
    """Advice for a value that would be in range had it been given in the unit next door."""
    number = units.number(value, kind)
    if kind == "time" and low <= value / 1000 <= high:
        return f'if that is milliseconds, write "{number} ms"'
    if kind == "ratio" and high == 1 and low <= value / 100 <= high:
        return f'if that is a percentage, write "{number}%"'
    if kind in ("length", "speed", "acceleration"):
        for name in ("cm", "m"):
            if name != units.length and low <= value * units.lengths[name] / units.lengths[units.length] <= high:
                suffix = Units(name).bare(kind)
                return f'if that is in {suffix}, write "{number} {suffix}", or put unit = "{name}" at the top'
    return None


class Reader:
    """Pydantic metadata that turns an `Entry`, or a plain SI value from a manifest, into the field's value."""

    def read(self, value: object, units: Units) -> object:
        raise NotImplementedError

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        def validate(given: object) -> object:
            if isinstance(given, Entry):
                return self.read(given.value, given.units)
            return None if given is None else self.read(given, Units())

        return core_schema.no_info_before_validator_function(validate, handler(source))


@dataclass(frozen=True)
class Quantity(Reader):
    kind: Kind
    low: float
    high: float
    either_sign: bool = False  # Engines write downward values as negative.
    # Past these, a number found in a game is far more likely to be in another unit, or to mean something else.
    usual: tuple[float, float] | None = None

    def is_usual(self, value: float) -> bool:
        low, high = self.usual or (self.low, self.high)
        return low <= value <= high

    def read(self, value: object, units: Units) -> float:
        number = float(units.parse(value, self.kind))
        number = abs(number) if self.either_sign else number
        if self.low <= number <= self.high:
            return number
        limits = f"{units.number(self.low, self.kind)} to {units.show(self.high, self.kind)}"
        hint = not split(value)[1] and unit_hint(number, self.kind, units, low=self.low, high=self.high)
        raise BadValue(f"{quoted(value)} is outside the range {limits}", hint or f"give a value from {limits}")


@dataclass(frozen=True)
class Quantities(Quantity):
    """A list of them."""

    def read(self, value: object, units: Units) -> Any:
        if not isinstance(value, list | tuple):
            raise BadValue(f"{quoted(value)} is not a list of numbers", "write it like [1.5, 0, -2]")
        return tuple(Quantity.read(self, each, units) for each in value)


def keys_of(table: type[BaseModel]) -> dict[str, FieldInfo]:
    """Its settings, by their keys in a file."""
    return {field.alias or name: field for name, field in table.model_fields.items()}


def table_in(table: type[BaseModel], key: str) -> type[BaseModel] | None:
    """The table that a key holds, if it holds one."""
    field = keys_of(table).get(key)
    annotation = field.annotation if field else None
    choices = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
    return next((each for each in choices if inspect.isclass(each) and issubclass(each, BaseModel)), None)


def quantity_of(table: type[BaseModel], key: str) -> Quantity | None:
    """What a setting measures, and its range. `key` may be dotted."""
    name, dot, rest = key.partition(".")
    if dot:
        inner = table_in(table, name)
        return quantity_of(inner, rest) if inner else None
    field = keys_of(table).get(name)
    return next((each for each in field.metadata if isinstance(each, Quantity)), None) if field else None


def kind_of(table: type[BaseModel], key: str) -> Kind | None:
    quantity = quantity_of(table, key)
    return quantity.kind if quantity else None


class TurnRate(Quantity):
    """Degrees per second; the `/s` may be written or left out."""

    def read(self, value: object, units: Units) -> float:
        return super().read(re.sub(r"/\s*s(ec)?\s*$", "", value) if isinstance(value, str) else value, units)


class Count(Reader):
    def __init__(self, high: int, low: int = 0) -> None:
        self.high = high
        self.low = low

    def read(self, value: object, units: Units) -> int:
        number, suffix = split(value)
        if suffix or number.denominator != 1 or not self.low <= number <= self.high:
            raise BadValue(f"{quoted(value)} is not a count", f"give a whole number from {self.low} to {self.high}")
        return int(number)


class Switch(Reader):
    def read(self, value: object, units: Units) -> bool:
        word = plain(str(value))
        if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            raise BadValue(f"{quoted(value)} is neither true nor false", "write true or false")
        return word in ("true", "yes", "on", "1")


class Choice(Reader):
    def __init__(self, names: tuple[str, ...]) -> None:
        self.names = names

    def read(self, value: object, units: Units) -> str:
        for name in self.names:
            if key_of(name) == key_of(str(value)):
                return name
        raise BadValue(f"{quoted(value)} is not one of the choices", suggestion(str(value), self.names))


class Name(Reader):
    def read(self, value: object, units: Units) -> str:
        text = printable(str(value)).strip()
        if not isinstance(value, str | int | float) or not 0 < len(text) <= LONGEST_NAME:
            raise BadValue(f"{quoted(value)} is not a name", f"give 1 to {LONGEST_NAME} characters in quotes")
        return text


class Names(Reader):
    """A list of words, or one text with commas between them."""

    def __init__(self, most: int) -> None:
        self.most = most

    def read(self, value: object, units: Units) -> tuple[str, ...]:
        words = re.findall(r"[^,\[\]\"']+", value) if isinstance(value, str) else value
        if not isinstance(words, list | tuple) or len(words) > self.most or not all(isinstance(w, str) for w in words):
            raise BadValue(
                f"{quoted(value)} is not a list of up to {self.most} names", 'write it like ["first", "second"]'
            )
        return tuple(
            re.sub(r"[\s-]+", "_", printable(plain(word)).strip())[:LONGEST_NAME] for word in words if word.strip()
        )


class Text(Reader):
    def read(self, value: object, units: Units) -> str:
        if not isinstance(value, str) or not 0 < len(value.strip()) <= LONGEST_TEXT:
            raise BadValue(f"{quoted(value)} is not a text", f"give 1 to {LONGEST_TEXT:,} characters in quotes")
        return printable(value).strip()


class Tables(Reader):
    """A table that is repeated. Each of its values is read in the units of the file that it is in."""

    def __init__(self, most: int) -> None:
        self.most = most

    def read(self, value: object, units: Units) -> object:
        is_a_list = isinstance(value, list | tuple) and all(isinstance(each, dict | Table) for each in value)
        if not (isinstance(value, list | tuple) and is_a_list and len(value) <= self.most):
            raise BadValue(f"this is not a list of up to {self.most} tables", "start each with its name in [[ and ]]")
        return [{key: Entry(inner, "", units) for key, inner in dict(each).items()} for each in value]


class Colour(Reader):
    def read(self, value: object, units: Units) -> str:
        match = re.fullmatch(r"#?([0-9a-f]{6}|[0-9a-f]{3})", plain(value)) if isinstance(value, str) else None
        if not match:
            raise BadValue(f"{quoted(value)} is not a colour", 'write red, green and blue in quotes, like "#33aa55"')
        digits = match[1]
        return "#" + (digits if len(digits) == 6 else "".join(2 * digit for digit in digits))
