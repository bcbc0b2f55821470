"""The one small form that C#, C++ and GDScript are parsed into: a flat list of declarations, assignments and calls.

There is no tree of control flow. Each statement carries the source text of the conditions that lead to it, which is
enough to tell a jump from a fall, and loops are read as if they ran once.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from gymgen.character.importers.values import FoundValue

ELSE = "else:"  # Starts a condition that must be false for a statement to run.
HAS_FLOAT_CAST = "real"  # The text of a division that keeps its remainder, even between integers.
IDENTIFIER = re.compile(r"[A-Za-z_]\w*")


class Expression(NamedTuple):
    """A node of an expression's tree. Its kind decides what the other two fields hold.

    kind           text                       operands
    number         its digits                 none
    name           the name                   none
    member         the name after the dot     the object before the dot
    call           the function's name        the object that it is called on, then the arguments
    choice         the condition              the result if that is true, and the result if it is false
    negate         nothing                    what is negated
    + - * / **     HAS_FLOAT_CAST or nothing  the two sides
    other          a string's contents        its parts, which are only searched for names
    """

    kind: str
    text: str = ""
    operands: tuple["Expression", ...] = ()

    @property
    def receiver(self) -> "Expression":
        """The object before the dot of a member or a call. It is NOTHING for a call with no dot."""
        return self.operands[0]

    @property
    def arguments(self) -> tuple["Expression", ...]:
        """What a call has between its brackets."""
        return self.operands[1:]

    @property
    def path(self) -> str:
        """The names along a chain of dots, such as `body.velocity.y`, with no `this` or `self` before them."""
        if self.kind not in ("name", "member", "call"):
            return ""
        before = "" if self.kind == "name" else self.receiver.path
        return self.text if before in ("", "this", "self") else f"{before}.{self.text}"

    @property
    def variable(self) -> "Expression":
        """The whole variable that this is or is a component of: `body.velocity` for `body.velocity.y`."""
        is_component = self.kind == "member" and self.text in ("x", "y", "z")
        return self.receiver if is_component else self

    @property
    def is_own(self) -> bool:
        """Whether this is a variable of the script's own object, as `speed` is and `animator.speed` is not."""
        return self.variable.kind != "member" or self.variable.receiver.text in ("this", "self")

    def walk(self) -> Iterator["Expression"]:
        """Yields this expression and every one inside it."""
        yield self
        for operand in self.operands:
            yield from operand.walk()


NOTHING = Expression("other")  # Stands for a part that is absent, or that could not be parsed.


class Statement(NamedTuple):
    """One declaration, assignment, return or call, with where it stands."""

    kind: str  # An assignment's operator, such as "=" or "+=", or else "declare", "return" or "call".
    target: Expression  # What is written. It is the function's name for a returned value, and else NOTHING.
    value: Expression  # What is assigned, returned or called.
    class_name: str  # Empty in GDScript, where the file is the class.
    function: str  # Empty for a field's declaration.
    conditions: tuple[str, ...]  # The source text of each condition that leads here, outermost first. See ELSE.
    file: Path
    line: int  # Counted from 1.

    @property
    def function_key(self) -> tuple[Path, str]:
        """A key that is equal for all statements of one function."""
        return self.file, self.function

    @property
    def class_key(self) -> tuple[Path, str]:
        """A key that is equal for all statements of one class."""
        return self.file, self.class_name

    def is_within_block_of(self, outer: "Statement") -> bool:
        """Returns whether this statement's conditions start with all of `outer`'s."""
        return self.conditions[: len(outer.conditions)] == outer.conditions


@dataclass
class Script:
    """One parsed source file."""

    file: Path
    text: str  # Its whole source.
    has_syntax_error: bool = False  # Then some of its statements may be lost, or be under the wrong conditions.
    bases: dict[str, list[str]] = field(default_factory=dict)  # Each class's base classes. GDScript's class is "".
    parameters: dict[str, list[str]] = field(default_factory=dict)  # Each function's parameters, in order.
    statements: list[Statement] = field(default_factory=list)  # In the order of the source.
    # For each C# field, the names that Unity loads it from, newest first. One that is not serialised has none.
    loaded_from: dict[str, tuple[str, ...]] = field(default_factory=dict)
    is_integer: dict[str, bool] = field(default_factory=dict)  # By variable: whether each declaration is of an integer.
    saved: Mapping[str, FoundValue] | None = None  # What the editor saved over its fields, where that is known.


def true_conditions(conditions: Iterable[str]) -> list[str]:
    """Returns the conditions that must be true, and leaves out those that must be false."""
    return [condition for condition in conditions if not condition.startswith(ELSE)]
