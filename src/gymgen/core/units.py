"""Reading quantities such as `500 cm/s` exactly, and printing them in the user's own unit."""

import math
import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal

from gymgen.core.errors import BadValue, quoted, suggestion

Kind = Literal["length", "time", "speed", "acceleration", "angle", "ratio", "rate"]

INCH = Fraction(254, 10_000)
CLASSIC = ("ut", "hu")
LENGTHS = {
    "m": Fraction(1),
    "cm": Fraction(1, 100),
    "mm": Fraction(1, 1000),
    "in": INCH,
    "ft": 12 * INCH,
    "ut": INCH * 3 / 4,
    "hu": INCH * 3 / 4,
    "smash": Fraction(1, 10),
    "smash64": Fraction(1, 300),
    "ut-across": Fraction(1, 70),
    "ut-up": Fraction(1, 60),
}
ANGLES = {"deg": Fraction(1), "rad": Fraction(180 / math.pi), "uru": Fraction(360, 65536)}
SI: dict[Kind, str] = {
    "length": "m",
    "time": "s",
    "speed": "m/s",
    "acceleration": "m/s^2",
    "angle": "deg",
    "ratio": "",
    "rate": "Hz",
}
_SPELLINGS = {
    spelling: unit
    for unit, spellings in {
        "m": "meter meters metre metres",
        "cm": "centimeter centimeters centimetre centimetres",
        "mm": "millimeter millimeters millimetre millimetres",
        "in": 'inch inches "',
        "ft": "foot feet '",
        "s": "sec secs second seconds",
        "frame": "frames",
        "deg": "degree degrees \N{DEGREE SIGN}",
        "rad": "radian radians",
        "hz": "fps",
    }.items()
    for spelling in spellings.split()
}
# The digit counts keep a hostile exponent from becoming a number with a billion digits.
_QUANTITY = re.compile(
    r"(?P<number>[+-]?(?:\d{1,30}[.,]?\d{0,30}|[.,]\d{1,30})(?:e[+-]?\d{1,2})?)"
    r"(?:/(?P<over>[1-9]\d{0,9}))?\s*(?P<suffix>[^\d\s.,].{0,60})?"
)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def plain(text: str) -> str:
    """Text as a keyboard would give it: no superscripts, odd spaces or typographic minus."""
    return unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-").strip().lower()


def split(value: object) -> tuple[Fraction, str]:
    """The exact number in `value`, and the unit after it, if any."""
    is_text = isinstance(value, str | int | float) and not isinstance(value, bool)
    match = _QUANTITY.fullmatch(plain(str(value))) if is_text else None
    if not match:
        raise BadValue(f"{quoted(value)} is not a number", 'write a number, such as 1.8, or "180 cm" in quotes')
    number = match["number"]
    if _THOUSANDS.fullmatch(number):
        raise BadValue(
            f"{quoted(value)} can be read in two ways",
            f"write {number.replace(',', '')} or {number.replace(',', '.')}",
        )
    return Fraction(number.replace(",", ".")) / int(match["over"] or 1), match["suffix"] or ""


def number_text(value: float, digits: int = 4) -> str:
    """At most `digits` decimals, and no trailing zeros."""
    return f"{value:z.{digits}f}".rstrip("0").removesuffix(".") if digits else f"{value:.0f}"


@dataclass(frozen=True)
class Units:
    """What bare numbers, `uu` and `frame` mean in one profile."""

    length: str = "m"
    own: tuple[tuple[str, Fraction], ...] = ()
    tick_rate: Fraction = Fraction(60)

    @cached_property
    def lengths(self) -> dict[str, Fraction]:
        return LENGTHS | {"uu": LENGTHS[self.length if self.length in CLASSIC else "cm"]} | dict(self.own)

    def length_name(self, text: str) -> str:
        name = plain(text)
        name = name if name in self.lengths else _SPELLINGS.get(name, name)
        if name not in self.lengths:
            raise BadValue(f"there is no length unit called {quoted(text)}", suggestion(name, self.lengths))
        return name

    def measure(self, suffix: str) -> tuple[Kind, Fraction]:
        """What a unit measures, and its size in metres, seconds and degrees."""
        times = {"s": Fraction(1), "ms": Fraction(1, 1000), "frame": 1 / self.tick_rate}
        text = re.sub(r"/([a-z]+)(\^2|\*\*2|2)$", r"/\1/\1", plain(suffix).replace(" ", ""))
        top, *under = (word if word in self.lengths else _SPELLINGS.get(word, word) for word in text.split("/"))
        tables: dict[Kind, dict[str, Fraction]] = {
            "length": self.lengths,
            "time": times,
            "angle": ANGLES,
            "ratio": {"%": Fraction(1, 100), "x": Fraction(1)},
            "rate": {"hz": Fraction(1)},
        }
        for kind, table in tables.items():
            if top in table and not under:
                return kind, table[top]
        if top in self.lengths and len(under) <= 2 and all(word in times for word in under):
            return "speed" if len(under) == 1 else "acceleration", self.lengths[top] / math.prod(
                map(times.__getitem__, under)
            )
        known = [*self.lengths, *times, *ANGLES, "m/s", "m/s^2"]
        raise BadValue(f"there is no unit called {quoted(suffix)}", suggestion(text, known))

    def bare(self, kind: Kind) -> str:
        """The unit of a number that states none."""
        return self.length + SI[kind][1:] if kind in ("length", "speed", "acceleration") else SI[kind]

    def bare_size(self, kind: Kind) -> Fraction:
        return self.lengths[self.length] if kind in ("length", "speed", "acceleration") else Fraction(1)

    def parse(self, value: object, kind: Kind) -> Fraction:
        number, suffix = split(value)
        if not suffix:
            return number * self.bare_size(kind)
        found, size = self.measure(suffix)
        if found != kind:
            example = f"{number_text(float(number))} {self.bare(kind)}".strip()
            raise BadValue(f"{quoted(value)} measures {found}, not {kind}", f'write it like "{example}"')
        return number * size

    def number(self, value: float, kind: Kind = "length") -> str:
        """`value` in the user's unit, to about a tenth of a millimetre."""
        size = float(self.bare_size(kind))
        digits = 1 if kind == "angle" else max(0, 4 + round(math.log10(size)))
        return number_text(value / size, digits)

    def show(self, value: float, kind: Kind = "length") -> str:
        return f"{self.number(value, kind)} {self.bare(kind)}".strip()

    def exactly(self, value: float, kind: Kind = "length") -> str:
        """As a bare number that reads back as the same size."""
        return f"{value / float(self.bare_size(kind)):.10g}"

    def roughly(self, length_m: float) -> str:
        """To three figures, in the user's unit."""
        return number_text(float(f"{length_m / float(self.bare_size('length')):.3g}"))

    def about(self, value: float, kind: Kind = "length") -> str:
        """To three figures or to whole units, whichever is finer, with the unit. It is rounded once converted."""
        number = value / float(self.bare_size(kind))
        digits = 2 - math.floor(math.log10(abs(number))) if abs(number) >= 1 else 3
        return f"{number_text(number, max(0, digits))} {self.bare(kind)}".strip()
