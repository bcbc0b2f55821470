"""The small form that every language is parsed into: fields, assignments and calls."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from gymgen.character.importers.values import Found


class Expr(NamedTuple):
    """`op` is number, name, member, call, negate, choice, an arithmetic sign, or other.

    A member or a call has its receiver as its first argument. A choice has its test as `text`, and a division with a
    cast in it has "real".
    """

    op: str
    text: str = ""
    args: tuple["Expr", ...] = ()

    @property
    def path(self) -> str:
        """As in `body.velocity.y`."""
        owner = self.args[0].path if self.op in ("member", "call") else ""
        text = self.text if self.op in ("name", "member", "call") else ""
        return f"{owner}.{text}" if owner and owner not in ("this", "self") else text

    @property
    def variable(self) -> "Expr":
        """`body.velocity`, for that or for `body.velocity.y`."""
        return self.args[0] if self.op == "member" and self.text in ("x", "y", "z") else self

    @property
    def is_own(self) -> bool:
        """`speed` is the script's own, and `animator.speed` is not."""
        return self.variable.op != "member" or self.variable.args[0].text in ("this", "self")

    def walk(self) -> Iterator["Expr"]:
        yield self
        for arg in self.args:
            yield from arg.walk()


NOTHING = Expr("other")


class Statement(NamedTuple):
    """`op` is an assignment's sign, `let` for a declaration, `return` or `call`."""

    op: str
    target: Expr
    value: Expr
    owner: str  # The class.
    function: str  # Empty for a field's declaration.
    when: tuple[str, ...]  # The tests that lead here. One that must fail starts with "else:".
    file: Path
    line: int


@dataclass
class Script:
    file: Path
    text: str
    bases: dict[str, list[str]] = field(default_factory=dict)  # By class. A GDScript file's own class is "".
    parameters: dict[str, list[str]] = field(default_factory=dict)  # By function.
    statements: list[Statement] = field(default_factory=list)
    # By C# field: the names that Unity loads it from, which are none where it is not serialised.
    loaded_from: dict[str, tuple[str, ...]] = field(default_factory=dict)
    is_integer: dict[str, bool] = field(default_factory=dict)  # By variable.
    saved: Mapping[str, Found] | None = None  # What the editor saved for this script, where that is known.


def holding(tests: Iterable[str]) -> list[str]:
    """Those that must be true, without those that must fail."""
    return [test for test in tests if not test.startswith("else:")]
