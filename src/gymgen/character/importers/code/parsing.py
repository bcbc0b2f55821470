"""Parses the source of a C#, C++ or GDScript file into a `Script`.

tree-sitter gives a syntax tree, even of code with errors in it. One walk down that tree keeps track of the class, the
function and the conditions that it is inside, and records each declaration, assignment, return and call.
"""

import importlib
import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import tree_sitter
from tree_sitter import Node

from gymgen.character.importers.code.expressions import (
    CALL_NODES,
    DEEPEST_SYNTAX,
    child_of,
    expression_of,
    operator_of,
    parts_of,
    text_of,
)
from gymgen.character.importers.code.statements import ELSE, NOTHING, Expression, Script, Statement
from gymgen.character.importers.project import cut_short_error
from gymgen.core.platforms import needing
from gymgen.core.text import number

_GRAMMARS = {".cs": "c_sharp", ".gd": "gdscript", ".cpp": "cpp", ".h": "cpp"}
_COMMENT_OR_STRING = re.compile(r"""//.*|/\*[\s\S]*?(?:\*/|\Z)|@"[^"]*"|"(?:[^"\\\n]|\\.)*+"|'\\?.'|\\.""")
# Matches a GDScript string as its first group, or else a comment.
_GDSCRIPT_STRING_OR_COMMENT = re.compile(
    r"""("{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')|#[^\r\n]*"""
)
_INTEGER_TYPE = re.compile(r"u?(int\d*(_t)?|long|short)")

# Each set has the names that the three grammars give to one thing.
_ASSIGNMENT_NODES = {"assignment_expression", "assignment", "augmented_assignment"}
_CASE_NODES = {"switch_section", "case_statement", "pattern_section"}
_CLASS_NODES = {"class_declaration", "struct_declaration", "class_specifier", "struct_specifier"}
_FUNCTION_NODES = {"method_declaration", "constructor_declaration", "function_definition", "constructor_definition"}
_DECLARATION_NODES = {
    "const_statement",
    "export_variable_statement",
    "init_declarator",
    "onready_variable_statement",
    "property_declaration",
    "variable_declarator",
    "variable_statement",
}


@dataclass(frozen=True)
class _Scope:
    """Where the walk has got to in a script. The last three fields are those of a `Statement`."""

    script: Script  # The walk fills it in.
    class_name: str = ""
    function: str = ""
    conditions: tuple[str, ...] = ()

    def record(self, node: Node, kind: str, target: Expression, value: Expression) -> None:
        """Adds a statement to the script, at the line where `node` starts."""
        line = node.start_point[0] + 1
        self.script.statements.append(
            Statement(kind, target, value, self.class_name, self.function, self.conditions, self.script.file, line)
        )

    def under(self, *conditions: str) -> "_Scope":
        """Returns the scope of a branch that needs these further conditions."""
        return replace(self, conditions=(*self.conditions, *conditions))

    def inside(self, function: str, class_name: str = "") -> "_Scope":
        """Returns the scope at the top of a function, in this class unless another is named."""
        return _Scope(self.script, class_name or self.class_name, function)


def _declares_an_integer(declaration: Node, value: Node | None) -> bool:
    """Returns whether a variable is an integer, by its stated type or else by the number that it starts as."""
    type_name = text_of(child_of(declaration, "type") or (declaration.parent and child_of(declaration.parent, "type")))
    if type_name in ("", ":=", "var", "auto"):
        return text_of(value).lstrip("-").isdigit()
    return bool(_INTEGER_TYPE.fullmatch(type_name))


def _record_declaration(node: Node, scope: _Scope) -> None:
    """Records a variable, a constant or a property, with the value that it starts as."""
    parts = parts_of(node)
    name = re.split(r"\W+", text_of(child_of(node, "name", "declarator")))[-1]
    value = child_of(node, "value", "default_value")
    if not value and node.type == "variable_declarator" and len(parts) > 1:
        value = parts[-1]
    is_integer = scope.script.is_integer
    is_integer[name] = _declares_an_integer(node, value) and is_integer.get(name, True)

    target = Expression("name", name)
    if node.type == "property_declaration" and value and value.type == "arrow_expression_clause":
        scope.inside(name).record(node, "return", target, expression_of(value))  # `Speed => 6` is a function.
    elif value:
        scope.record(node, "declare", target, expression_of(value))
    else:
        # A field starts at zero, and a local variable has no value yet.
        scope.record(node, "declare", target, NOTHING if scope.function else Expression("number", "0"))


def _record_serialised_names(field: Node, script: Script) -> None:
    """Records which saved names Unity loads a C# field from.

    A prefab keeps a field's old number after the field is renamed, or made private or constant.
    """
    markings = " ".join(text_of(part) for part in parts_of(field) if part.type in ("attribute_list", "modifier"))
    former_names = re.findall(r'FormerlySerializedAs\s*\(\s*"(\w+)"', markings)
    keywords = set(re.findall(r"\w+", re.sub(r'"[^"]*"', "", markings)))
    is_exposed = bool(keywords & {"public", "SerializeField"})
    is_saved = is_exposed and not keywords & {"const", "static", "readonly", "NonSerialized"}
    for part in parts_of(field):
        for declarator in parts_of(part):
            if declarator.type == "variable_declarator":
                name = text_of(child_of(declarator, "name"))
                script.loaded_from[name] = (name, *former_names) if is_saved else ()


def _record_macro(node: Node, scope: _Scope) -> None:
    """Records `#define SPEED 600` as a constant. A macro that is not a plain number is ignored."""
    digits = text_of(child_of(node, "value")).strip("() f")
    if number(digits) is not None:
        name = text_of(child_of(node, "name"))
        scope.record(node, "declare", Expression("name", name), Expression("number", digits))


def _taken_out(target: Expression, value: Expression, operator: str, inverse: str) -> Expression | None:
    """Returns a sum with `target` replaced by 0, or a product with it replaced by 1.

    Returns None if `target` is not in it, or is subtracted or divided by.
    """
    if value == target:
        return Expression("number", "0.0" if operator == "+" else "1.0")
    if value.kind not in (operator, inverse):
        return None
    left, right = value.operands
    if rest := _taken_out(target, left, operator, inverse):
        return Expression(value.kind, "", (rest, right))
    if value.kind == operator and (rest := _taken_out(target, right, operator, inverse)):
        return Expression(value.kind, "", (left, rest))
    return None


def _record_assignment(node: Node, scope: _Scope) -> None:
    """Records an assignment. `a = a + b` becomes `a += b`, and `a = a * b` becomes `a *= b`."""
    parts = parts_of(node)
    kind = operator_of(node)
    target = expression_of(parts[0])
    value = expression_of(parts[-1])
    for operator, inverse in (("+", "-"), ("*", "/")):
        is_of_this_form = kind == "=" and value.kind in (operator, inverse)
        if is_of_this_form and (rest := _taken_out(target, value, operator, inverse)):
            scope.record(node, f"{operator}=", target, rest)
            return
    scope.record(node, kind, target, value)


def _parameter_name(parameter: Node) -> str:
    parts = parts_of(parameter) or [parameter]
    return text_of(child_of(parameter, "name") or parts[0])


def _enter_function(node: Node, scope: _Scope) -> _Scope:
    """Records a function's parameters, and returns the scope of its body."""
    declarator = child_of(node, "declarator") or node
    while declarator.type.startswith(("pointer", "reference")) and parts_of(declarator):
        declarator = parts_of(declarator)[-1]
    # GDScript's grammar gives its constructor no name. C++ puts the class before the name, as in `AHero::Jump`.
    full_name = text_of(child_of(declarator, "name", "declarator")) or "_init"
    *qualifiers, name = full_name.split("::")
    inner = scope.inside(name, qualifiers[-1] if qualifiers else "")
    scope.script.parameters[name] = [_parameter_name(each) for each in parts_of(child_of(declarator, "parameters"))]
    body = child_of(node, "body")
    if body and body.type == "arrow_expression_clause":
        inner.record(body, "return", Expression("name", name), expression_of(body))
    return inner


def _enter_class(node: Node, scope: _Scope) -> _Scope:
    """Records a class's bases, and returns the scope of its body."""
    inner = scope.inside("", text_of(child_of(node, "name")))
    base_list = next((part for part in parts_of(node) if part.type in ("base_list", "base_class_clause")), None)
    bases = [text_of(base) for base in parts_of(base_list) if base.type != "access_specifier"]
    scope.script.bases[inner.class_name] = bases
    return inner


def _enter(node: Node, scope: _Scope) -> _Scope:
    """Records what a node itself declares or does, and returns the scope that its parts are in."""
    parts = parts_of(node)
    if node.type in _CASE_NODES and parts:
        return scope.under(text_of(parts[0]))
    if node.type in _CLASS_NODES and child_of(node, "body"):
        return _enter_class(node, scope)
    if node.type in _FUNCTION_NODES:
        return _enter_function(node, scope)
    if node.type in _DECLARATION_NODES or (node.type == "field_declaration" and child_of(node, "default_value")):
        _record_declaration(node, scope)
        # A property's getter and setter count as a function with the property's name.
        return scope if scope.function else scope.inside(text_of(child_of(node, "name")))

    if node.type == "extends_statement" and parts:
        scope.script.bases[""] = [text_of(parts[0]).strip("\"'")]
    elif node.type == "field_declaration":
        _record_serialised_names(node, scope.script)
    elif node.type == "preproc_def":
        _record_macro(node, scope)
    elif node.type == "field_initializer" and len(parts) == 2:
        scope.record(node, "=", expression_of(parts[0]), expression_of(parts[1]))
    elif node.type in _ASSIGNMENT_NODES and len(parts) >= 2:
        _record_assignment(node, scope)
    elif node.type == "return_statement" and parts:
        scope.record(node, "return", Expression("name", scope.function), expression_of(parts[0]))
    elif node.type == "return_statement":
        scope.record(node, "return", NOTHING, NOTHING)
    elif node.type in CALL_NODES or node.type == "attribute":
        call = expression_of(node)
        if call.kind == "call":
            scope.record(node, "call", NOTHING, call)
    return scope


def _visit_if(node: Node, scope: _Scope, depth: int) -> None:
    """Visits the first branch under its condition, and each later one under the failure of all those before it."""
    condition = child_of(node, "condition")
    later_branches = node.children_by_field_name("alternative")
    failed = [ELSE + text_of(condition)]
    for part in parts_of(node):
        if part != condition:
            branch = scope.under(*failed) if part in later_branches else scope.under(text_of(condition))
            _visit(part, branch, depth + 1)
        if part.type == "elif_clause":
            failed.append(ELSE + text_of(child_of(part, "condition")))


def _visit(node: Node, scope: _Scope, depth: int = 0) -> None:
    """Records every statement in a node. GDScript's inner classes are skipped, since they are other objects."""
    if depth > DEEPEST_SYNTAX or node.type == "class_definition":
        return
    if node.type in ("if_statement", "elif_clause"):
        _visit_if(node, scope, depth)
        return
    inner = _enter(node, scope)
    for part in parts_of(node):
        _visit(part, inner, depth + 1)


def _leaves_a_brace_open(text: str) -> bool:
    """Returns whether C# or C++ stops inside a block. With an `#else` it is unknown, as both sides may open one."""
    code = _COMMENT_OR_STRING.sub("", text)
    return code.count("{") > code.count("}") and not re.search(r"#\s*el", code)


@cache
def _parser(suffix: str) -> tree_sitter.Parser:
    """Returns the parser for files with this suffix. A machine that has no build of it is told so."""
    with needing(
        f"a parser for {suffix} files",
        job="reading a script",
        lacking="Intel Macs, or for Windows or Linux on ARM",
        otherwise="import on another machine and copy the profile here, or write one with 'gymgen init NAME'",
    ):
        grammar = importlib.import_module(f"tree_sitter_{_GRAMMARS[suffix]}")
    return tree_sitter.Parser(tree_sitter.Language(grammar.language()))


def parse(path: Path, text: str) -> Script:
    """Returns the script that `text` spells, in the language of `path`'s suffix. A file cut short is refused."""
    suffix = path.suffix.lower()
    if suffix == ".gd":  # Its grammar ends a block at a comment that is indented less, and Godot does not.
        text = _GDSCRIPT_STRING_OR_COMMENT.sub(r"\1", text)
    root = _parser(suffix).parse(text.encode(errors="replace")).root_node
    if root.has_error and suffix != ".gd" and _leaves_a_brace_open(text):
        raise cut_short_error(path)
    script = Script(path, text, has_syntax_error=root.has_error)
    _visit(root, _Scope(script))
    return script
