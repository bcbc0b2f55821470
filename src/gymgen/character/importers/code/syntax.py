"""C#, C++ and GDScript, parsed by tree-sitter into one small form: fields, assignments and calls."""

import importlib
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import tree_sitter
from tree_sitter import Node

from gymgen.character.importers.code.forms import NOTHING, Expr, Script, Statement
from gymgen.character.importers.project import cut_short
from gymgen.character.importers.values import number
from gymgen.core.platforms import needing

DEEPEST = 120  # Code nested any deeper is passed over.
_GRAMMARS = {".cs": "c_sharp", ".gd": "gdscript", ".cpp": "cpp", ".h": "cpp"}
_NOT_CODE = re.compile(r"""//.*|/\*[\s\S]*?(?:\*/|\Z)|@"[^"]*"|"(?:[^"\\\n]|\\.)*+"|'\\?.'|\\.""")
_REAL_CAST = re.compile(r"\b(float|double)\b")
_INTEGER_TYPE = re.compile(r"u?(int\d*(_t)?|long|short)")
_NUMBERS = {"real_literal", "integer_literal", "number_literal", "float", "integer"}
_WRAPPERS = {
    "parenthesized_expression",
    "argument",
    "cast_expression",
    "arrow_expression_clause",
    "equals_value_clause",
}
_CALLS = {
    "invocation_expression",
    "call_expression",
    "object_creation_expression",
    "implicit_object_creation_expression",
}
_FUNCTIONS = {"method_declaration", "constructor_declaration", "function_definition", "constructor_definition"}
_DECLARATIONS = {"variable_declarator", "init_declarator", "variable_statement", "const_statement"}
_DECLARATIONS |= {"export_variable_statement", "onready_variable_statement"}
_CLASSES = {"class_declaration", "struct_declaration", "class_specifier", "struct_specifier"}
_BRANCHES = {"switch_section", "case_statement", "pattern_section"}


@cache
def _parser(suffix: str) -> tree_sitter.Parser:
    with needing(
        f"a parser for {suffix} files",
        job="reading a script",
        lacking="Intel Macs, or for Windows or Linux on ARM",
        otherwise="import on another machine and copy the profile here, or write one with 'gymgen init NAME'",
    ):
        grammar = importlib.import_module(f"tree_sitter_{_GRAMMARS[suffix]}")
    return tree_sitter.Parser(tree_sitter.Language(grammar.language()))


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def _parts(node: Node | None) -> list[Node]:
    return (
        [child for child in node.named_children if child.type not in ("comment", "line_continuation")] if node else []
    )


def _field(node: Node, *names: str) -> Node | None:
    return next(filter(None, map(node.child_by_field_name, names)), None)


def _sign(node: Node) -> str:
    return next((child.type for child in node.children if not child.is_named), "")


def _call(callee: Expr, arguments: Node | None, depth: int) -> Expr:
    owner = callee.args[0] if callee.op == "member" else NOTHING
    return Expr("call", callee.text, (owner, *(_expr(each, depth) for each in _parts(arguments))))


def _expr(node: Node | None, depth: int = 0) -> Expr:
    if node is None or depth > DEEPEST or node.is_error:
        return NOTHING
    kind = node.type
    parts = _parts(node)
    depth = depth + 1
    if kind in _NUMBERS:
        digits = re.sub(r"[_']|[fFdDmMuUlL]+$", "", _text(node))
        is_real = kind == "real_literal" and digits.isdigit()  # As in 2f.
        return NOTHING if number(digits) is None else Expr("number", digits + ".0" * is_real)
    if kind in (
        "identifier",
        "name",
        "this",
        "field_identifier",
        "generic_name",
        "template_function",
        "template_method",
        "true",
        "false",
    ):
        return Expr("name", _text(node))
    if kind in ("string", "string_literal"):
        return Expr("other", _text(node).strip("\"'"))
    if kind == "declaration_expression":
        return Expr("name", _text(_field(node, "name")))
    if kind in _WRAPPERS and parts:
        return _expr(parts[-1], depth)
    if kind in ("member_access_expression", "field_expression", "qualified_identifier") and len(parts) == 2:
        name = _text(parts[1])  # Godot's C# has velocity.Y.
        return Expr("member", name.lower() if name in ("X", "Y", "Z") else name, (_expr(parts[0], depth),))
    if kind in ("namespace_identifier", "get_node"):
        return Expr("name", _text(node))
    if kind == "attribute":
        result = _expr(parts[0], depth)
        for part in parts[1:DEEPEST]:
            result = Expr("member", _text(_parts(part)[0] if _parts(part) else part), (result,))
            result = _call(result, _parts(part)[-1], depth) if part.type == "attribute_call" else result
        return result
    if kind in _CALLS or kind == "call":
        callee = _expr(parts[0], depth) if parts[0].type != "argument_list" else Expr("name", "Vector3")
        return _call(callee, next((each for each in parts if each.type in ("argument_list", "arguments")), None), depth)
    if kind in ("binary_expression", "binary_operator") and len(parts) == 2:
        if _sign(node) == "as":
            return _expr(parts[0], depth)
        sign = _sign(node) if _sign(node) in ("+", "-", "*", "/", "**") else "other"
        is_cast = sign == "/" and _REAL_CAST.search(_text(node))
        return Expr(sign, "real" if is_cast else "", (_expr(parts[0], depth), _expr(parts[1], depth)))
    if (
        kind in ("prefix_unary_expression", "unary_expression", "unary_operator")
        and _sign(node) in ("-", "+")
        and parts
    ):
        return Expr("negate", "", (_expr(parts[0], depth),)) if _sign(node) == "-" else _expr(parts[0], depth)
    if kind == "conditional_expression" and len(parts) == 3:
        test, first = (parts[1], parts[0]) if _sign(node) == "if" else (parts[0], parts[1])
        return Expr("choice", _text(test), (_expr(first, depth), _expr(parts[2], depth)))
    if kind == "switch_expression":
        result = Expr("number", "0")
        for arm in reversed([_parts(each) for each in parts[1:DEEPEST]]):
            result = Expr("choice", _text(arm[0]), (_expr(arm[-1], depth), result)) if arm else result
        return result
    if kind in ("initializer_list", "argument_list") and len(parts) == 1:
        return _expr(parts[0], depth)
    return Expr("other", "", tuple(_expr(each, depth) for each in parts[:8]))


@dataclass(frozen=True)
class _Place:
    script: Script
    owner: str = ""
    function: str = ""
    when: tuple[str, ...] = ()

    def add(self, node: Node, op: str, target: Expr, value: Expr) -> None:
        line = node.start_point[0] + 1
        self.script.statements.append(
            Statement(op, target, value, self.owner, self.function, self.when, self.script.file, line)
        )

    def under(self, *tests: str) -> "_Place":
        return _Place(self.script, self.owner, self.function, (*self.when, *tests))

    def inside(self, function: str, owner: str = "") -> "_Place":
        return _Place(self.script, owner or self.owner, function)


def _declared(node: Node, place: _Place) -> None:
    name = _field(node, "name", "declarator")
    parts = _parts(node)
    value = _field(node, "value", "default_value") or (
        parts[-1] if node.type == "variable_declarator" and parts[1:] else None
    )
    target = Expr("name", re.split(r"\W+", _text(name))[-1])
    declared = _text(_field(node, "type") or (node.parent and _field(node.parent, "type")))
    is_inferred = declared in ("", ":=", "var", "auto")
    is_integer = _text(value).lstrip("-").isdigit() if is_inferred else bool(_INTEGER_TYPE.fullmatch(declared))
    place.script.is_integer[target.text] = is_integer and place.script.is_integer.get(target.text, True)
    if node.type == "property_declaration" and value and value.type == "arrow_expression_clause":
        place.inside(target.text).add(node, "return", target, _expr(value))
    else:
        unset = NOTHING if place.function else Expr("number", "0")  # A field starts at zero, and a local at nothing.
        place.add(node, "let", target, _expr(value) if value else unset)


def _serialised(node: Node, script: Script) -> None:
    """A prefab keeps a field's old number after the field is renamed, or made private or constant."""
    marks = " ".join(_text(each) for each in _parts(node) if each.type in ("attribute_list", "modifier"))
    former = re.findall(r'FormerlySerializedAs\s*\(\s*"(\w+)"', marks)
    said = set(re.findall(r"\w+", re.sub(r'"[^"]*"', "", marks)))
    is_saved = said & {"public", "SerializeField"} and not said & {"const", "static", "readonly", "NonSerialized"}
    for each in (each for part in _parts(node) for each in _parts(part) if each.type == "variable_declarator"):
        name = _text(_field(each, "name"))
        script.loaded_from[name] = (name, *former) if is_saved else ()


def _without(value: Expr, target: Expr, signs: tuple[str, str]) -> Expr | None:
    """A sum or a product with `target` taken out, if it is in it."""
    if value == target:
        return Expr("number", "0.0" if "+" in signs else "1.0")
    if value.op in signs:
        left, right = value.args
        if rest := _without(left, target, signs):
            return Expr(value.op, "", (rest, right))
        if value.op == signs[0] and (rest := _without(right, target, signs)):
            return Expr(value.op, "", (left, rest))
    return None


def _assignment(sign: str, target: Expr, value: Expr) -> tuple[str, Expr, Expr]:
    """`a = a * b` is `a *= b`."""
    for signs in (("+", "-"), ("*", "/")):
        if sign == "=" and value.op in signs and (rest := _without(value, target, signs)):
            return f"{signs[0]}=", target, rest
    return sign, target, value


def _function(node: Node, place: _Place) -> _Place:
    declarator = _field(node, "declarator") or node
    while declarator.type.startswith(("pointer", "reference")) and _parts(declarator):
        declarator = _parts(declarator)[-1]
    *owner, name = (_text(_field(declarator, "name", "declarator")) or "_init").split("::")
    inner = place.inside(name, "".join(owner[-1:]))
    parameters = _parts(_field(declarator, "parameters"))
    place.script.parameters[name] = [_text(_field(each, "name") or (_parts(each) or [each])[0]) for each in parameters]
    if (body := _field(node, "body")) and body.type == "arrow_expression_clause":
        inner.add(body, "return", Expr("name", name), _expr(body))
    return inner


def _visit(node: Node, place: _Place, depth: int = 0) -> None:
    kind = node.type
    parts = _parts(node)
    if depth > DEEPEST or kind == "class_definition":
        return
    if kind in ("if_statement", "elif_clause"):
        test = _field(node, "condition")
        failed = f"else:{_text(test)}"
        otherwise = node.children_by_field_name("alternative")
        earlier = [failed]
        for part in parts:
            if part != test:
                _visit(part, place.under(*earlier) if part in otherwise else place.under(_text(test)), depth + 1)
            earlier += [f"else:{_text(_field(part, 'condition'))}"] if part.type == "elif_clause" else []
        return
    if kind in _BRANCHES and parts:
        place = place.under(_text(parts[0]))
    elif kind in _CLASSES and _field(node, "body"):
        place = place.inside("", _text(_field(node, "name")))
        bases = next((each for each in parts if each.type in ("base_list", "base_class_clause")), None)
        place.script.bases[place.owner] = [_text(each) for each in _parts(bases) if each.type != "access_specifier"]
    elif kind == "extends_statement" and parts:
        place.script.bases[""] = [_text(parts[0]).strip("\"'")]
    elif kind in _FUNCTIONS:
        place = _function(node, place)
    elif kind in (*_DECLARATIONS, "property_declaration") or (
        kind == "field_declaration" and _field(node, "default_value")
    ):
        _declared(node, place)
        place = place if place.function else place.inside(_text(_field(node, "name")))
    elif kind == "field_declaration":
        _serialised(node, place.script)
    elif kind == "preproc_def" and number(digits := _text(_field(node, "value")).strip("() f")) is not None:
        place.add(node, "let", Expr("name", _text(_field(node, "name"))), Expr("number", digits))
    elif kind == "field_initializer" and len(parts) == 2:
        place.add(node, "=", _expr(parts[0]), _expr(parts[1]))
    elif kind in ("assignment_expression", "assignment", "augmented_assignment") and len(parts) >= 2:
        place.add(node, *_assignment(_sign(node), _expr(parts[0]), _expr(parts[-1])))
    elif kind == "return_statement" and parts:
        place.add(node, "return", Expr("name", place.function), _expr(parts[0]))
    elif (kind in _CALLS or kind in ("call", "attribute")) and (call := _expr(node)).op == "call":
        place.add(node, "call", NOTHING, call)
    for part in parts:
        _visit(part, place, depth + 1)


def _is_cut_short(text: str) -> bool:
    """Whether a brace is left open. The branches of an `#if` may each open the same one."""
    code = _NOT_CODE.sub("", text)
    return code.count("{") > code.count("}") and not re.search(r"#\s*el", code)


def parse(path: Path, text: str) -> Script:
    script = Script(path, text)
    root = _parser(path.suffix.lower()).parse(text.encode(errors="replace")).root_node
    if root.has_error and path.suffix.lower() != ".gd" and _is_cut_short(text):
        raise cut_short(path)
    _visit(root, _Place(script))
    return script
