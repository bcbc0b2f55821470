"""Looks up the statements of a character's scripts: what writes a variable, what calls a function, and when.

It takes parsed scripts, and files their statements by name. Types are not known, so a name that two classes share is
settled by nearness: `speed` means this class's field first, and `other.speed` means another class's first.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gymgen.character.importers.code.statements import HAS_FLOAT_CAST, Expression, Script, Statement

# The functions that Unity and Godot call once as the game starts, in lower case.
STARTUP_FUNCTIONS = {"awake", "start", "onenable", "onnetworkspawn", "_ready", "_init", "_enter_tree", "_entertree"}


class FieldWrites(NamedTuple):
    """The statements that give one field of a class its values."""

    declaration: Statement | None  # None if the field is the engine's, or is in a script that was not read.
    writes: list[Statement]  # Its assignments inside functions, in the order of the source.
    is_certain: bool  # False for `other.name` if only the reader's own class declares it, or several others do.


def _is_unconditional_at_startup(statement: Statement) -> bool:
    """Returns whether a statement stands under no condition in a start-up function or a constructor."""
    is_in_constructor = statement.function != "" and statement.function == statement.class_name
    return not statement.conditions and (statement.function.lower() in STARTUP_FUNCTIONS or is_in_constructor)


class ScriptIndex:
    """The statements of several scripts, filed by the names that they write, return from and call."""

    def __init__(self, scripts: Sequence[Script]) -> None:
        self.statements = [statement for script in scripts for statement in script.statements]
        self._scripts = list(scripts)
        self._parameters = {
            (script.file, function): names for script in scripts for function, names in script.parameters.items()
        }
        self._writes: dict[str, list[Statement]] = defaultdict(list)
        self._returns: dict[str, list[Statement]] = defaultdict(list)
        self._calls: dict[str, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            if statement.kind == "call":
                self._calls[statement.value.text].append(statement)
            elif statement.kind == "return":
                self._returns[statement.target.variable.text].append(statement)
            else:
                self._writes[statement.target.variable.text].append(statement)

    def calls_to(self, function: str) -> list[Statement]:
        return self._calls.get(function, [])

    def returns_from(self, function: str) -> list[Statement]:
        return self._returns.get(function, [])

    def parameters_at(self, statement: Statement) -> list[str]:
        """Returns the parameters of the function that a statement is in."""
        return self._parameters.get(statement.function_key, [])

    def writes_beside(self, name: str, statement: Statement) -> list[Statement]:
        """Returns each declaration of and assignment to `name` in the function that a statement is in."""
        return [write for write in self._writes.get(name, ()) if write.function_key == statement.function_key]

    def writes_in_play(self, name: str) -> list[Statement]:
        """Returns the statements that write a variable after the game has started. A setting has none."""
        return [write for write in self._writes.get(name, ()) if write.function and not self.runs_at_startup(write)]

    def runs_at_startup(self, statement: Statement) -> bool:
        """Returns whether a statement surely runs as the game starts: in a start-up function, or one call away."""
        if _is_unconditional_at_startup(statement):
            return True
        return not statement.conditions and any(map(_is_unconditional_at_startup, self.calls_to(statement.function)))

    def is_integer(self, expression: Expression) -> bool:
        """Returns whether an expression is made of integers alone, so that a division in it drops its remainder."""
        if expression.kind in ("negate", "+", "-", "*", "/"):
            return expression.text != HAS_FLOAT_CAST and all(map(self.is_integer, expression.operands))
        if expression.kind in ("name", "member"):
            name = expression.text
            verdicts = [script.is_integer[name] for script in self._scripts if name in script.is_integer]
            return bool(verdicts) and all(verdicts)
        return expression.kind == "number" and expression.text.isdigit()

    def writes_by_callees(self, name: str, statement: Statement) -> Iterator[Statement]:
        """Yields what other functions of the file assign to a local variable of a statement, as in `Read(out name)`."""
        calls = (call for calls in self._calls.values() for call in calls if call.function == statement.function)
        for call in calls:
            callee = (statement.file, call.value.text)
            for argument, parameter in zip(call.value.arguments, self._parameters.get(callee, ()), strict=False):
                if argument == Expression("name", name):
                    writes = self._writes.get(parameter, ())
                    yield from (write for write in writes if write.function_key == callee and write.kind == "=")

    def field(self, name: str, reader: Statement, *, is_own: bool) -> FieldWrites:
        """Returns the declaration and the writes of the field that `reader` means by `name`.

        `is_own` is true where it reads `name` or `this.name`, and false where it reads `other.name`.
        """
        writes = self._writes.get(name, [])
        declarations = [write for write in writes if not write.function]
        in_this_class = [each for each in declarations if each.class_key == reader.class_key]
        elsewhere = [each for each in declarations if each.class_key != reader.class_key]
        declaration = next(iter(in_this_class + elsewhere if is_own else elsewhere + in_this_class), None)

        declaring_classes = {each.class_key for each in declarations}
        shadowing_functions = {write.function_key for write in writes if write.kind == "declare" and write.function}
        shadowing_functions |= {function for function, names in self._parameters.items() if name in names}

        def is_to_this_field(write: Statement) -> bool:
            """Returns whether a write of the same name reaches this field, and not a local or another's field."""
            is_in_its_class = declaration is not None and write.class_key == declaration.class_key
            if not write.target.is_own:  # It writes `other.name`.
                return not is_in_its_class and (declaration is not None or not is_own)
            is_to_a_local = write.target.variable.kind == "name" and write.function_key in shadowing_functions
            # A class that does not declare the name may inherit it.
            return not is_to_a_local and (is_in_its_class or write.class_key not in declaring_classes)

        own_writes = [write for write in writes if write.function and is_to_this_field(write)]
        return FieldWrites(declaration, own_writes, is_certain=is_own or not declarations or len(elsewhere) == 1)
