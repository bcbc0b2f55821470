"""Which statements write which variable, and which of them run only as the game starts."""

from collections import defaultdict
from collections.abc import Sequence

from gymgen.character.importers.code.forms import Expr, Script, Statement

SETUP = {"awake", "start", "onenable", "onnetworkspawn", "_ready", "_init", "_enter_tree", "_entertree"}


class Scopes:
    def __init__(self, scripts: Sequence[Script]) -> None:
        self.statements = [statement for script in scripts for statement in script.statements]
        self._writes: dict[str, list[Statement]] = defaultdict(list)
        self._returns: dict[str, list[Statement]] = defaultdict(list)
        self._calls: dict[str, list[Statement]] = defaultdict(list)
        self._parameters = {(script.file, name): each for script in scripts for name, each in script.parameters.items()}
        self._integers = [script.is_integer for script in scripts]
        for statement in self.statements:
            if statement.op == "call":
                self._calls[statement.value.text].append(statement)
            else:
                (self._returns if statement.op == "return" else self._writes)[statement.target.variable.text].append(
                    statement
                )

    def is_integer(self, expr: Expr) -> bool:
        """All three languages drop the remainder when they divide one of these by another."""
        if expr.op in ("negate", "+", "-", "*", "/"):
            return expr.text != "real" and all(map(self.is_integer, expr.args))
        if expr.op in ("name", "member"):
            return all([each[expr.text] for each in self._integers if expr.text in each] or [False])
        return expr.op == "number" and expr.text.isdigit()

    def is_parameter(self, name: str, at: Statement) -> bool:
        return name in self._parameters.get((at.file, at.function), ())

    def callers(self, function: str) -> list[Statement]:
        return self._calls.get(function, [])

    def changes(self, name: str) -> list[Statement]:
        """Where a field is written while the game runs."""
        return [each for each in self._writes.get(name, ()) if each.function and not self.is_setup(each)]

    def is_setup(self, statement: Statement) -> bool:
        def runs_once(each: Statement) -> bool:
            return not each.when and (each.function.lower() in SETUP or (each.function == each.owner != ""))

        return runs_once(statement) or (not statement.when and any(map(runs_once, self.callers(statement.function))))

    def _handed_back(self, name: str, at: Statement) -> list[Statement]:
        """What a function writes to a local variable that it is given, as in `Read(out speed)`."""
        return [
            write
            for call in (each for calls in self._calls.values() for each in calls if each.function == at.function)
            for arg, parameter in zip(
                call.value.args[1:], self._parameters.get((at.file, call.value.text), ()), strict=False
            )
            if arg == Expr("name", name)
            for write in self._writes.get(parameter, ())
            if (write.file, write.function, write.op) == (at.file, call.value.text, "=")
        ]

    def _field(self, name: str, at: Statement, *, is_own: bool) -> tuple[Statement | None, list[Statement]]:
        """A field's declaration and its writes. Another script, or another object, may have a field of that name."""
        writes = self._writes.get(name, [])
        fields = [each for each in writes if not each.function]
        mine = [each for each in fields if (each.file, each.owner) == (at.file, at.owner)]
        others = [each for each in fields if each not in mine]
        declaration = next(iter([*mine, *others] if is_own else [*others, *mine]), None)
        local = {(each.file, each.function) for each in writes if each.op == "let" and each.function}
        local |= {place for place, names in self._parameters.items() if name in names}
        declaring = {(each.file, each.owner) for each in fields}

        def reaches(write: Statement) -> bool:
            is_home = declaration is not None and (write.file, write.owner) == (declaration.file, declaration.owner)
            if not write.target.is_own:
                return not is_home and (declaration is not None or not is_own)
            is_shadowed = write.target.variable.op == "name" and (write.file, write.function) in local
            return not is_shadowed and (is_home or (write.file, write.owner) not in declaring)

        return declaration, [each for each in writes if each.function and reaches(each)]
