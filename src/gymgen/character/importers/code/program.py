"""Following a name back through a controller's scripts, to the numbers that it can hold."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from gymgen.character.importers.code.forms import Expr, Script, Statement
from gymgen.character.importers.code.scopes import SETUP, Scopes
from gymgen.character.importers.code.terms import MOST_TERMS, UNKNOWN, Term, applied, negated, products, sums
from gymgen.character.importers.values import Found, mentions

MOST_STEPS = 200_000  # Past this, whatever is left is unknown.
# Past this for one expression, each variable is followed once, and not by every path. States that all read and
# write the velocity have more paths than can be followed.
EXACT_STEPS = 300
DEEPEST = 14
_EACH_FRAME = re.compile(r"(fixed)?update|_(physics_?)?process", re.IGNORECASE)
_TIMESTEP = re.compile(
    r"(.*\.)?_?((fixed|smooth)?_?delta_?(time)?|dt|get_(physics_)?process_delta_time)", re.IGNORECASE
)
_DIRECTIONS = re.compile(
    r"normalized|normalize|get_vector|get_axis|getaxis(raw)?|direction_to|signf?|forward|right|basis"
)
# Functions whose result ends up as one of their arguments, counted from the last where the receiver may be the first.
_TARGETS = dict.fromkeys(("lerp", "lerpf", "slerp", "lerpunclamped", "move_toward", "movetoward", "movetowards"), -2)
_TARGETS["smoothdamp"] = 2
_SAME_AS_ARGUMENT = {"float", "round", "static_cast<float>", "transformdirection", "transformvector", "projectonplane"}
_SAME_AS_RECEIVER = {"rotated", "slide", "assingle", "asdouble"}
_MATHS: dict[str, Callable[..., float]] = {
    "sqrt": math.sqrt,
    "pow": math.pow,
    "abs": abs,
    "absf": abs,
    "square": lambda x: x * x,
    "cos": math.cos,
    "deg_to_rad": math.radians,
    "degtorad": math.radians,
    "degreestoradians": math.radians,
}
_BOXED = ("value", "runtimevalue", "initialvalue")  # Of an asset that holds one number.
_CAPS = ("limit_length", "limitlength", "clampmagnitude")
_CONSTANTS = {"pi": math.pi, "tau": math.tau, "deg2rad": math.pi / 180, "true": 1.0, "false": 0.0}


def _axis_of(write: Statement) -> str:
    if write.target.variable == write.target:
        return ""
    return "y" if write.target.text == "y" else "level"


def _capped(terms: list[Term], caps: list[Term]) -> list[Term]:
    """A vector's speeds once its length is limited. One that only grows ends at the limit."""
    caps = [replace(each, is_free=True) for each in caps if each.sources and not (each.is_free or each.dt)]
    if not caps:
        return UNKNOWN
    most = max(abs(each.value) for each in caps)
    slower = [each for each in terms if each.sources and each.is_free and not each.dt and abs(each.value) <= most]
    return slower or caps


class Program(Scopes):
    """Scripts, with the values that the editor saved over their fields, and the engine's own constants."""

    def __init__(self, scripts: Sequence[Script], saved: Mapping[str, Found], engine: Mapping[str, Term]) -> None:
        super().__init__(scripts)
        self.saved = saved
        self._engine = engine
        self._steps = 0
        self._depth = 0
        self._began = 0
        self._followed = dict[object, list[Term]]()
        self._saved_for = {script.file: script.saved for script in scripts if script.saved is not None}

    def _initial(self, name: str, declaration: Statement | None, trail: tuple[str, ...]) -> list[Term]:
        saved = self._saved_for.get(declaration.file, self.saved) if declaration else self.saved
        parts = ((name, ""), (f"{name}.x", "level"), (f"{name}.y", "y"), (f"{name}.z", "level"))
        if terms := [Term(saved[key].value, axis=axis, sources=(saved[key],)) for key, axis in parts if key in saved]:
            return terms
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

    def _written(self, terms: list[Term], write: Statement, trail: tuple[str, ...], *, is_local: bool) -> list[Term]:
        """What a variable can hold once `write` may have run."""
        new = self._under(write, write.value, trail)
        axis = _axis_of(write)
        name = write.target.text
        if write.op in ("*=", "/="):
            touched = [each for each in terms if each.value and (not axis or (each.axis == "y") == (axis == "y"))]
            scaled = products(touched, new, 1 if write.op == "*=" else -1)
            return [*(each for each in terms if write.when or each not in touched), *scaled]
        new = [replace(each, axis=axis or each.axis) for each in (negated(new) if write.op == "-=" else new)]
        if write.op in ("+=", "-="):
            if (
                terms
                and (is_local or self.is_setup(write))
                and not any(each.is_free or each.dt for each in terms + new)
            ):
                return [*(terms if write.when else ()), *sums(terms, new)]
            running = (
                Term(is_free=True, axis=each.axis, is_running=True) for each in new if each.dt and not each.is_free
            )
            return [*terms, *UNKNOWN, *running]
        if len(new) == 1 and not (new[0].sources or new[0].is_free or new[0].dt) and mentions([name], "speed"):
            new = [replace(new[0], sources=(Found(new[0].value, write.file, write.line, remark=name),))]
        if axis or is_local or not self.is_setup(write):
            return [*terms, *new]
        if all(each.is_free and not each.sources for each in new):
            why = "a script sets it when the game starts"
            new += (replace(each, sources=tuple(source.doubted(why) for source in each.sources)) for each in terms)
        return new

    def _replaces_start(self, write: Statement, trail: tuple[str, ...]) -> bool:
        """Whether a field is set on every frame, so that what it starts as never counts."""
        callers = [each.function for each in self.callers(write.function) if not each.when]
        return (
            write.op == "="
            and not _axis_of(write)
            and all(test.startswith("else:") for test in write.when)
            and any(map(_EACH_FRAME.fullmatch, (write.function, *callers)))
            and all(each.value and not each.is_free for each in self.terms(write.value, write, trail))
        )

    def _variable(self, name: str, at: Statement, trail: tuple[str, ...], *, is_own: bool) -> list[Term]:
        here = [each for each in self._writes.get(name, ()) if (each.file, each.function) == (at.file, at.function)]
        parameters = self._parameters.get((at.file, at.function), [])
        is_local = is_own and bool(at.function) and (name in parameters or any(each.op == "let" for each in here))
        terms: list[Term] = []
        if is_local:
            writes = [each for each in here if each.target.is_own and each.line <= at.line]
            if name in parameters:
                index = parameters.index(name) + 1
                calls = [call for call in self.callers(at.function) if len(call.value.args) > index]
                terms = [each for call in calls for each in self._under(call, call.value.args[index], trail)] or UNKNOWN
            elif all(each.value.op == "other" for each in writes):
                writes = self._handed_back(name, at)
        else:
            declaration, writes = self._field(name, at, is_own=is_own)
            terms = self._initial(name, declaration, trail)
            if not is_own and declaration and (declaration.file, declaration.owner) == (at.file, at.owner):
                why = "this may be another object's field"
                terms = [replace(each, sources=tuple(one.doubted(why) for one in each.sources)) for each in terms]
            if at.function.lower() in SETUP:  # Nothing has been played yet.
                later = here[here.index(at) :] if at in here else [each for each in here if each.line > at.line]
                writes = [each for each in writes if self.is_setup(each) and each not in later]
            for write in filter(self.is_setup, writes):
                terms = self._written(terms, write, trail, is_local=False)
            writes = [each for each in writes if not self.is_setup(each)]
            terms = [] if any(self._replaces_start(each, trail) for each in writes) else terms
        for write in (each for each in writes if each.value.op != "other"):
            terms = list(dict.fromkeys(self._written(terms, write, trail, is_local=is_local)))[:MOST_TERMS]
        return [each for each in terms if each.value] or terms or self._returned(name, trail)

    def _under(self, statement: Statement, value: Expr, trail: tuple[str, ...]) -> list[Term]:
        return [
            replace(each, when=tuple(dict.fromkeys((*each.when, *statement.when))))
            for each in self.terms(value, statement, trail)
        ]

    def _returned(self, name: str, trail: tuple[str, ...]) -> list[Term]:
        return [
            term for each in self._returns.get(name, ()) for term in self._under(each, each.value, trail)
        ] or UNKNOWN

    def _named(self, expr: Expr, at: Statement, trail: tuple[str, ...]) -> list[Term]:
        name = expr.text
        path = expr.path.lower()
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
        key = name if expr.is_own else f".{name}"
        is_circular = key in trail and (at.function.lower() not in SETUP or trail.count(key) > 1)
        if is_circular or _DIRECTIONS.fullmatch(name.lower()):
            return UNKNOWN
        if expr.op == "member" and name.lower() in _BOXED and expr.args[0].text in self.saved:
            return self._initial(expr.args[0].text, None, trail)
        if self._steps - self._began <= EXACT_STEPS:
            return self._variable(name, at, (*trail, key), is_own=key == name)
        place = (key, at.file, at.function, at.line if key == name else 0)
        if place not in self._followed:
            self._followed[place] = self._variable(name, at, (*trail, key), is_own=key == name)
        return self._followed[place]

    def _called(self, call: Expr, at: Statement, trail: tuple[str, ...]) -> list[Term]:
        name = call.text.lower()
        owner, *args = call.args
        if call.text in self._returns and call.text not in trail:
            return self._returned(call.text, (*trail, call.text))
        key = args[0].text if name in ("get_setting", "getsetting", "get") and args else name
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
        if name in _CAPS and args:
            return _capped(self.terms(call.args[-2], at, trail), self.terms(args[-1], at, trail))
        if name in _SAME_AS_RECEIVER:
            return self.terms(owner, at, trail)
        if (name in _SAME_AS_ARGUMENT or name in ("clamp", "clampf")) and args:
            return self.terms(args[0], at, trail)
        if name in ("max", "min", "maxf", "minf") and args:
            sides = [self.terms(arg, at, trail) for arg in args]
            # One side is a limit, and the other is what is being limited.
            varying = [side for side in sides if any(each.is_free or each.dt for each in side)]
            if varying:
                return varying[0]
            return applied(max if "max" in name else min, sides)
        if name in _MATHS and args:
            return applied(_MATHS[name], [self.terms(arg, at, trail) for arg in args])
        return UNKNOWN

    def terms(self, expr: Expr, at: Statement, trail: tuple[str, ...] = ()) -> list[Term]:
        """Each alternative that `expr` can take, and each part of a sum that is not all constants."""
        if not self._depth:
            self._began = self._steps
            self._followed = {}
        self._steps += 1
        if self._steps > MOST_STEPS or len(trail) > DEEPEST:
            return UNKNOWN
        self._depth += 1
        try:
            terms = self._terms(expr, at, trail)
            return list(dict.fromkeys(terms))[:MOST_TERMS] if terms[1:] else list(terms)
        except (ArithmeticError, RecursionError):
            return UNKNOWN
        finally:
            self._depth -= 1

    def _terms(self, expr: Expr, at: Statement, trail: tuple[str, ...]) -> list[Term]:
        if expr.op == "number":
            return [Term(float(expr.text))]
        if expr.op in ("name", "member"):
            return self._named(expr, at, trail)
        if expr.op == "call":
            return self._called(expr, at, trail)
        sides = [self.terms(arg, at, trail) for arg in expr.args] if expr.op != "other" else []
        if expr.op in ("negate", "-"):
            sides[-1] = negated(sides[-1])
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
            case "/" if self.is_integer(expr):
                return applied(math.trunc, [products(sides[0], sides[1], -1)])
            case "*" | "/":
                return products(sides[0], sides[1], 1 if expr.op == "*" else -1)
            case "**":
                return applied(math.pow, sides)
            case "+" | "-":
                return sums(*sides)
        return UNKNOWN
