"""What an expression can be worth: a list of products of known numbers, the timestep and unknowns."""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from gymgen.importers.code.syntax import Expr, Script, Statement
from gymgen.importers.values import Found

MOST_TERMS = 48
MOST_STEPS = 200_000  # Past this, whatever is left is unknown.
DEEPEST = 14
SETUP = {"awake", "start", "onenable", "onnetworkspawn", "_ready", "_init", "_enter_tree", "beginplay"}
_TIMESTEP = re.compile(
    r"(.*\.)?_?((fixed|smooth)?_?delta_?(time)?|dt|get_(physics_)?process_delta_time)", re.IGNORECASE
)
_DIRECTIONS = re.compile(
    r"normalized|normalize|get_vector|get_axis|getaxis(raw)?|direction_to|signf?|forward|right|basis"
)
# Functions whose result ends up as one of their arguments, counted from the last where the receiver may be the first.
_TARGETS = {
    "lerp": -2,
    "lerpf": -2,
    "slerp": -2,
    "lerpunclamped": -2,
    "move_toward": -2,
    "movetowards": -2,
    "smoothdamp": 2,
}
_UNCHANGED = {
    "float",
    "transformdirection",
    "transformvector",
    "projectonplane",
    "rotated",
    "slide",
    "round",
    "static_cast<float>",
}
_MATHS: dict[str, Callable[..., float]] = {
    "sqrt": math.sqrt,
    "pow": math.pow,
    "abs": abs,
    "absf": abs,
    "square": lambda x: x * x,
    "cos": math.cos,
    "deg_to_rad": math.radians,
    "degreestoradians": math.radians,
}
_CONSTANTS = {"pi": math.pi, "tau": math.tau, "deg2rad": math.pi / 180, "true": 1.0, "false": 0.0}


@dataclass(frozen=True)
class Term:
    value: float = 1.0
    dt: int = 0  # The power of the timestep.
    is_free: bool = False  # It has an unknown factor, such as the stick.
    axis: str = ""  # "y", "level", or not known.
    sources: tuple[Found, ...] = ()  # The named numbers in it.
    when: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return [source.remark for source in self.sources]

    def times(self, other: "Term", power: int = 1) -> "Term":
        return Term(
            self.value * other.value**power,
            self.dt + power * other.dt,
            self.is_free or other.is_free,
            self.axis or other.axis,
            tuple(dict.fromkeys(self.sources + other.sources)),
            self.when + other.when,
        )

    def found(self, statement: Statement, value: float | None = None) -> Found:
        """Credited to the first number of the project's own in it, or else to the line that uses it."""
        own = sorted(self.sources, key=lambda source: source.file is None)
        first, *rest = own or [Found(abs(self.value), statement.file, statement.line)]
        return first.giving(
            abs(self.value) if value is None else value, *rest, remark=" x ".join(filter(None, self.names))
        )


UNKNOWN = [Term(is_free=True)]


class Program:
    """Scripts, with the values that the editor saved over their fields, and the engine's own constants."""

    def __init__(self, scripts: Sequence[Script], saved: Mapping[str, Found], engine: Mapping[str, Term]) -> None:
        self.scripts, self.saved, self._engine, self._steps = scripts, saved, engine, 0
        self.statements = [statement for script in scripts for statement in script.statements]
        self._writes: dict[str, list[Statement]] = defaultdict(list)
        self._returns: dict[str, list[Statement]] = defaultdict(list)
        self._calls: dict[str, list[Statement]] = defaultdict(list)
        self._parameters = {(script.file, name): each for script in scripts for name, each in script.parameters.items()}
        for statement in self.statements:
            if statement.op == "call":
                self._calls[statement.value.text].append(statement)
            else:
                target = statement.target
                name = target.args[0].text if target.op == "member" and target.text in "xyz" else target.text
                (self._returns if statement.op == "return" else self._writes)[name].append(statement)

    def callers(self, function: str) -> list[Statement]:
        return self._calls.get(function, [])

    def is_setup(self, statement: Statement) -> bool:
        def runs_once(each: Statement) -> bool:
            return not each.when and (each.function.lower() in SETUP or (each.function == each.owner != ""))

        return runs_once(statement) or (not statement.when and any(map(runs_once, self.callers(statement.function))))

    def _initial(self, name: str, declaration: Statement | None, trail: tuple[str, ...]) -> list[Term]:
        if name in self.saved:
            return [Term(self.saved[name].value, sources=(self.saved[name],))]
        terms = self.terms(declaration.value, declaration, trail) if declaration else []
        if declaration and len(terms) == 1 and not terms[0].is_free:
            own = replace(terms[0].found(declaration, terms[0].value), remark=name)
            is_local = own.basis != "default" and all(each.file == declaration.file for each in terms[0].sources)
            return [
                replace(
                    terms[0], sources=(replace(own, file=declaration.file, line=declaration.line) if is_local else own,)
                )
            ]
        return terms

    def _variable(self, name: str, at: Statement, trail: tuple[str, ...], *, is_own: bool) -> list[Term]:
        writes = self._writes.get(name, [])
        here = [each for each in writes if (each.file, each.function) == (at.file, at.function) and each.function]
        parameters = self._parameters.get((at.file, at.function), [])
        if is_own and name in parameters:
            index = parameters.index(name) + 1
            calls = [call for call in self.callers(at.function) if len(call.value.args) > index]
            return [each for call in calls for each in self._under(call, call.value.args[index], trail)] or UNKNOWN
        if is_own and any(each.op == "let" for each in here):
            writes, terms = here, []
        else:
            local = {(each.file, each.function) for each in writes if each.op == "let" and each.function}
            writes = [each for each in writes if (each.file, each.function) not in local]
            fields = sorted(
                (each for each in writes if not each.function), key=lambda each: (each.file == at.file) != is_own
            )
            writes = [each for each in writes if each.function]
            terms = self._initial(name, fields[0] if fields else None, trail)
        for write in writes:
            if write.op in ("=", "let") and write.value.op != "other":
                new = self._under(write, write.value, trail)
                if write.target.text != name:
                    new = [replace(each, axis="y" if write.target.text == "y" else "level") for each in new]
                is_known = all(not each.is_free for each in new)
                terms = new if self.is_setup(write) and (is_known or name not in self.saved) else [*terms, *new]
            elif write.op in ("*=", "/="):
                factors = self._under(write, write.value, trail)
                scaled = _products([each for each in terms if each.value], factors, 1 if write.op == "*=" else -1)
                terms = [*terms, *scaled] if write.when else scaled
            elif write.op in ("+=", "-=") and not self.is_setup(write):
                terms = [*terms, *UNKNOWN]
        return [each for each in terms if each.value] or terms or self._returned(name, trail)

    def _under(self, statement: Statement, value: Expr, trail: tuple[str, ...]) -> list[Term]:
        return [replace(each, when=(*each.when, *statement.when)) for each in self.terms(value, statement, trail)]

    def _returned(self, name: str, trail: tuple[str, ...]) -> list[Term]:
        return [
            term for each in self._returns.get(name, ()) for term in self._under(each, each.value, trail)
        ] or UNKNOWN

    def _named(self, expr: Expr, at: Statement, trail: tuple[str, ...]) -> list[Term]:
        name, path = expr.text, expr.path.lower()
        if _TIMESTEP.fullmatch(path):
            return [Term(dt=1)]
        if engine := next((term for key, term in self._engine.items() if f".{path}".endswith(f".{key}")), None):
            return [engine]
        if name.lower() in _CONSTANTS:
            return [Term(_CONSTANTS[name.lower()])]
        if expr.op == "member" and name.lower() in ("up", "down", "zero"):
            return [Term({"up": 1, "down": -1, "zero": 0}[name.lower()], axis="y")]
        if expr.op == "member" and name in ("x", "y", "z", "magnitude"):
            whole = self.terms(expr.args[0], at, trail)
            if name == "magnitude":
                return (
                    [replace(whole[0], value=abs(whole[0].value), axis="")]
                    if len(whole) == 1 and not whole[0].is_free
                    else UNKNOWN
                )
            return [
                replace(each, axis="") for each in whole if (each.axis == "y") == (name == "y") or not each.axis
            ] or UNKNOWN
        if name in trail or _DIRECTIONS.fullmatch(name.lower()):
            return UNKNOWN
        return self._variable(name, at, (*trail, name), is_own=expr.path == name)

    def _called(self, call: Expr, at: Statement, trail: tuple[str, ...]) -> list[Term]:
        name, (owner, *args) = call.text.lower(), call.args
        if call.text in self._returns and call.text not in trail:
            return self._returned(call.text, (*trail, call.text))
        key = args[0].text if name in ("get_setting", "get") and args else name
        if key in self._engine or _TIMESTEP.fullmatch(name):
            return [self._engine.get(key, Term(dt=1))]
        if name in ("vector3", "vector2") and len(args) in (2, 3):
            axes = ("level", "y", "level") if len(args) == 3 else ("level", "level")
            return [
                replace(each, axis=axis)
                for arg, axis in zip(args, axes, strict=True)
                for each in self.terms(arg, at, trail)
            ]
        if name in _TARGETS and len(args) >= 2:
            return self.terms(call.args[_TARGETS[name]], at, trail)
        if name in _UNCHANGED and args:
            return self.terms(owner if name in ("rotated", "slide") else args[0], at, trail)
        if name in ("max", "min", "maxf", "minf", "clamp", "clampf"):
            return self.terms(max(args, key=lambda arg: len(list(arg.walk())), default=owner), at, trail)
        if name in _MATHS and args:
            return _applied(_MATHS[name], [self.terms(arg, at, trail) for arg in args])
        return UNKNOWN

    def terms(self, expr: Expr, at: Statement, trail: tuple[str, ...] = ()) -> list[Term]:
        """Each alternative that `expr` can take, and each part of a sum that is not all constants."""
        self._steps += 1
        if self._steps > MOST_STEPS or len(trail) > DEEPEST:
            return UNKNOWN
        try:
            return list(dict.fromkeys(self._terms(expr, at, trail)))[:MOST_TERMS]
        except (ArithmeticError, RecursionError):
            return UNKNOWN

    def _terms(self, expr: Expr, at: Statement, trail: tuple[str, ...]) -> list[Term]:
        if expr.op == "number":
            return [Term(float(expr.text))]
        if expr.op in ("name", "member"):
            return self._named(expr, at, trail)
        if expr.op == "call":
            return self._called(expr, at, trail)
        sides = [self.terms(arg, at, trail) for arg in expr.args] if expr.op != "other" else []
        if expr.op in ("negate", "-"):
            sides[-1] = [replace(each, value=-each.value) for each in sides[-1]]
        match expr.op:
            case "negate":
                return sides[0]
            case "choice":
                tests = (expr.text, f"else:{expr.text}")
                return [
                    replace(each, when=(*each.when, test))
                    for side, test in zip(sides, tests, strict=True)
                    for each in side
                ]
            case "*" | "/":
                return _products(sides[0], sides[1], 1 if expr.op == "*" else -1)
            case "**":
                return _applied(math.pow, sides)
            case "+" | "-":
                kinds = {(each.is_free, each.dt, each.axis) for side in sides for each in side}
                if len(kinds) > 1 or sides[0][0].is_free:
                    return [*sides[0], *sides[1]]
                return [replace(a.times(b), value=a.value + b.value, dt=a.dt) for a, b in itertools.product(*sides)]
        return UNKNOWN


def _products(left: Iterable[Term], right: Sequence[Term], power: int) -> list[Term]:
    return [a.times(b, power) for a in left for b in right if b.value or power > 0] or UNKNOWN


def _applied(function: Callable[..., float], arguments: Sequence[list[Term]]) -> list[Term]:
    results = []
    for terms in itertools.islice(itertools.product(*arguments), MOST_TERMS):
        try:
            merged = terms[0].times(terms[-1]) if terms[1:] else terms[0]
            is_known = not any(each.is_free or each.dt for each in terms)
            results.append(replace(merged, value=function(*(each.value for each in terms))) if is_known else UNKNOWN[0])
        except (ValueError, TypeError):
            results.append(UNKNOWN[0])
    return results
