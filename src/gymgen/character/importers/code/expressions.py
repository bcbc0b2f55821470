"""Turns a tree-sitter node of C#, C++ or GDScript into an `Expression`.

The three grammars have different names for the same things, so each set below lists one thing's names in all three.
Brackets and casts are dropped. Whatever is not arithmetic, a name or a call becomes an expression of kind "other".
"""

import re

from tree_sitter import Node

from gymgen.character.importers.code.statements import HAS_FLOAT_CAST, NOTHING, Expression
from gymgen.core.text import number

# How many levels of nested syntax are read. Fewer would lose the end of a long chain of `else if`, and many more
# would overflow Python's stack.
DEEPEST_SYNTAX = 120
# How many parts of an "other" expression are kept. Fewer could hide an ability's name; more makes big tables slow.
MOST_OTHER_PARTS = 8

CALL_NODES = {
    "call",
    "call_expression",
    "implicit_object_creation_expression",
    "invocation_expression",
    "object_creation_expression",
}
_NUMBER_NODES = {"real_literal", "integer_literal", "number_literal", "float", "integer"}
_NAME_NODES = {
    "false",
    "field_identifier",
    "generic_name",
    "get_node",
    "identifier",
    "name",
    "namespace_identifier",
    "template_function",
    "template_method",
    "this",
    "true",
}
# Nodes that are worth the same as their last part.
_WRAPPER_NODES = {
    "argument",
    "arrow_expression_clause",
    "cast_expression",
    "equals_value_clause",
    "parenthesized_expression",
}
_MEMBER_NODES = {"member_access_expression", "field_expression", "qualified_identifier"}
_UNARY_NODES = {"prefix_unary_expression", "unary_expression", "unary_operator"}
_FLOAT_TYPE = re.compile(r"\b(float|double)\b")
_SEPARATOR_OR_SUFFIX = re.compile(r"[_']|[fFdDmMuUlL]+$")  # As in 1_000, 1'000 and 2.5f.


def text_of(node: Node | None) -> str:
    """Returns a node's source text, which is empty for no node."""
    return (node.text or b"").decode(errors="replace") if node else ""


def parts_of(node: Node | None) -> list[Node]:
    """Returns a node's children, without punctuation, keywords or comments."""
    if node is None:
        return []
    return [child for child in node.named_children if child.type not in ("comment", "line_continuation")]


def child_of(node: Node, *roles: str) -> Node | None:
    """Returns the child that has the first of these roles, such as "name" or "body", that the node's grammar gives."""
    return next(filter(None, map(node.child_by_field_name, roles)), None)


def operator_of(node: Node) -> str:
    """Returns a node's first operator or keyword, such as "+=" or "if"."""
    return next((child.type for child in node.children if not child.is_named), "")


def _number(node: Node) -> Expression:
    """Returns a literal as digits that Python can read, or NOTHING if it is not a decimal number."""
    digits = _SEPARATOR_OR_SUFFIX.sub("", text_of(node))
    if number(digits) is None:
        return NOTHING
    if node.type == "real_literal" and digits.isdigit():
        digits += ".0"  # Without its suffix, 2f would pass for an integer.
    return Expression("number", digits)


def _member(receiver: Node, member: Node, depth: int) -> Expression:
    """Returns `receiver.member`, with an axis in lower case."""
    name = text_of(member)
    if name in ("X", "Y", "Z"):  # Godot's C# has velocity.Y.
        name = name.lower()
    return Expression("member", name, (expression_of(receiver, depth),))


def _call(callee: Expression, argument_list: Node | None, depth: int) -> Expression:
    """Returns a call, with the object that it is made on as its first operand."""
    operands = [callee.receiver if callee.kind == "member" else NOTHING]
    for argument in parts_of(argument_list):
        operands.append(expression_of(argument, depth))
    return Expression("call", callee.text, tuple(operands))


def _callee(first_part: Node, depth: int) -> Expression:
    """Returns what a call names. C#'s `new(0, 1, 0)` names no type, and is taken for a vector."""
    if first_part.type == "argument_list":
        return Expression("name", "Vector3")
    return expression_of(first_part, depth)


def _attribute_chain(parts: list[Node], depth: int) -> Expression:
    """Returns GDScript's `a.b.c(d)`, which its grammar gives as a flat list, as nested members and calls."""
    chain = expression_of(parts[0], depth)
    for part in parts[1:DEEPEST_SYNTAX]:
        inner = parts_of(part)
        chain = Expression("member", text_of(inner[0] if inner else part), (chain,))
        if part.type == "attribute_call":
            chain = _call(chain, inner[-1], depth)
    return chain


def _binary(node: Node, left: Node, right: Node, depth: int) -> Expression:
    """Returns `left` and `right` joined by an operator. Any but an arithmetic one gives the kind "other"."""
    operator = operator_of(node)
    if operator == "as":  # A cast.
        return expression_of(left, depth)
    kind = operator if operator in ("+", "-", "*", "/", "**") else "other"
    text = HAS_FLOAT_CAST if kind == "/" and _FLOAT_TYPE.search(text_of(node)) else ""
    return Expression(kind, text, (expression_of(left, depth), expression_of(right, depth)))


def _conditional(node: Node, depth: int) -> Expression:
    """Returns `condition ? a : b`, or GDScript's `a if condition else b`, as a choice."""
    condition, if_true, if_false = parts_of(node)
    if operator_of(node) == "if":
        condition, if_true = if_true, condition
    return Expression("choice", text_of(condition), (expression_of(if_true, depth), expression_of(if_false, depth)))


def _switch(arms: list[Node], depth: int) -> Expression:
    """Returns the arms of C#'s `switch` expression as nested choices, which give zero when no arm matches."""
    choices = Expression("number", "0")
    for arm in reversed(arms):
        if parts := parts_of(arm):
            choices = Expression("choice", text_of(parts[0]), (expression_of(parts[-1], depth), choices))
    return choices


def expression_of(node: Node | None, depth: int = 0) -> Expression:
    """Returns the expression that a node spells. `depth` counts the expressions that it is inside."""
    if node is None or depth > DEEPEST_SYNTAX or node.is_error:
        return NOTHING
    depth += 1
    parts = parts_of(node)
    if node.type in _NUMBER_NODES:
        return _number(node)
    if node.type in _NAME_NODES:
        return Expression("name", text_of(node))
    if node.type in ("string", "string_literal"):
        return Expression("other", text_of(node).strip("\"'"))
    if node.type == "declaration_expression":  # As in `out float speed`.
        return Expression("name", text_of(child_of(node, "name")))
    if node.type in _WRAPPER_NODES and parts:
        return expression_of(parts[-1], depth)
    if node.type in _MEMBER_NODES and len(parts) == 2:
        return _member(parts[0], parts[1], depth)
    if node.type == "attribute":
        return _attribute_chain(parts, depth)
    if node.type in CALL_NODES:
        argument_list = next((part for part in parts if part.type in ("argument_list", "arguments")), None)
        return _call(_callee(parts[0], depth), argument_list, depth)
    if node.type in ("binary_expression", "binary_operator") and len(parts) == 2:
        return _binary(node, parts[0], parts[1], depth)
    if node.type in _UNARY_NODES and operator_of(node) in ("-", "+") and parts:
        operand = expression_of(parts[0], depth)
        return Expression("negate", "", (operand,)) if operator_of(node) == "-" else operand
    if node.type == "conditional_expression" and len(parts) == 3:
        return _conditional(node, depth)
    if node.type == "switch_expression":
        return _switch(parts[1:DEEPEST_SYNTAX], depth)
    if node.type in ("initializer_list", "argument_list") and len(parts) == 1:  # As in C++'s `speed{600}`.
        return expression_of(parts[0], depth)
    return Expression("other", "", tuple(expression_of(part, depth) for part in parts[:MOST_OTHER_PARTS]))
