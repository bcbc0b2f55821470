"""What one declaration or assignment does to the terms that a variable can hold.

Each function takes the terms from before the statement and the terms of its right-hand side, and gives the terms
after it. A statement may not run, and a field may be read before it does, so most statements add alternatives to the
old terms. Only one that surely runs replaces them.

A *term* is one product that an expression can be worth, such as `speed * delta` times an unknown direction.
"""

from collections.abc import Mapping
from dataclasses import replace

from gymgen.character.importers.code.statements import Statement
from gymgen.character.importers.code.terms import UNKNOWN, Axis, Term, named_term, negated, only_known, products, sums
from gymgen.character.importers.values import FoundValue
from gymgen.character.importers.words import mentions

# The endings under which an editor saves a number or a vector's components, with the axis of each.
_SAVED_PARTS: dict[str, Axis] = {"": "", ".x": "horizontal", ".y": "vertical", ".z": "horizontal"}


def saved_terms(name: str, saved: Mapping[str, FoundValue]) -> list[Term]:
    """Returns what the editor saved for a field: one term for a number, one for each axis of a vector, or none."""
    return [named_term(saved[name + ending], axis) for ending, axis in _SAVED_PARTS.items() if name + ending in saved]


def after_declaration(name: str, declaration: Statement, assigned: list[Term]) -> list[Term]:
    """Returns what a field starts as. If that is one known number, the field itself becomes its named source."""
    term = only_known(assigned)
    if term is None:
        return assigned
    source = replace(term.found(declaration, keep_sign=True), remark=name)
    is_all_in_this_file = all(each.file == declaration.file for each in term.sources)
    if is_all_in_this_file and source.basis != "default":
        source = replace(source, file=declaration.file, line=declaration.line)
    return [replace(term, sources=(source,))]


def axis_written(write: Statement) -> Axis:
    """Returns the axis of the component that a statement writes, which is empty if it writes a whole variable."""
    if write.target.variable == write.target:
        return ""
    return "vertical" if write.target.text == "y" else "horizontal"


def _after_scaling(held: list[Term], write: Statement, factors: list[Term]) -> list[Term]:
    """Returns the terms after `*=` or `/=`. Under a condition, the unscaled terms remain possible too."""
    axis = axis_written(write)
    affected = [term for term in held if term.value and (not axis or term.is_vertical == (axis == "vertical"))]
    kept = [term for term in held if write.conditions or term not in affected]
    return kept + products(affected, factors, 1 if write.kind == "*=" else -1)


def _after_adding(held: list[Term], write: Statement, added: list[Term], *, runs_once: bool) -> list[Term]:
    """Returns the terms after `+=`. Constants that are added once give their sum, and any other total is unknown."""
    if held and runs_once and all(term.is_constant for term in held + added):
        kept = held if write.conditions else []
        return kept + sums(held, added)
    rates = [term for term in added if term.timestep_power and not term.has_unknown]
    return held + UNKNOWN + [Term(has_unknown=True, axis=rate.axis, accumulates=True) for rate in rates]


def _with_literal_speed_named(write: Statement, assigned: list[Term]) -> list[Term]:
    """Returns the terms of `speed = 6` with the variable as their source, since only a named number can be a gait."""
    name = write.target.text
    is_literal = len(assigned) == 1 and assigned[0].is_constant and not assigned[0].sources
    if not (is_literal and mentions(name, "speed")):
        return assigned
    source = FoundValue(assigned[0].value, write.file, write.line, remark=name)
    return [replace(assigned[0], sources=(source,))]


def after_write(
    held: list[Term], write: Statement, assigned: list[Term], *, is_local: bool, at_startup: bool
) -> list[Term]:
    """Returns what a variable can hold once `write` may have run.

    `held` is what it could hold before, and `assigned` is what the right-hand side is worth.
    """
    if write.kind in ("*=", "/="):
        return _after_scaling(held, write, assigned)
    axis = axis_written(write)
    if axis:
        assigned = [replace(term, axis=axis) for term in assigned]
    if write.kind in ("+=", "-="):
        added = negated(assigned) if write.kind == "-=" else assigned
        return _after_adding(held, write, added, runs_once=is_local or at_startup)
    assigned = _with_literal_speed_named(write, assigned)
    if axis or is_local or not at_startup:
        return held + assigned
    if all(term.has_unknown and not term.sources for term in assigned):
        # Nothing is known of the new value, so the old one is still the best guess.
        return assigned + [term.as_guess("a script sets it when the game starts") for term in held]
    return assigned
