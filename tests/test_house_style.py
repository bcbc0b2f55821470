"""Rules of the source that no linter knows."""

import ast
import re
from collections import Counter

from support import ROOT

SOURCE = ROOT / "src" / "gymgen"
# Scripts that run inside an engine are programs of their own.
TREES = {
    path: ast.parse(path.read_text("utf-8")) for path in SOURCE.rglob("*.py") if not path.name.startswith("gymgen_")
}


def test_no_two_classes_share_a_name():
    names = Counter(node.name for tree in TREES.values() for node in tree.body if isinstance(node, ast.ClassDef))

    assert names["Level"] == 1
    assert [name for name, count in names.items() if count > 1 and not name.startswith("_")] == []


def test_only_the_command_line_knows_its_flags():
    naming_a_flag = {
        path.relative_to(SOURCE).parts[0]
        for path, tree in TREES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant)
        and path.name != "godot_program.py"  # Those are Godot's.
        and isinstance(node.value, str)
        and re.search(r"(^|\s)--[a-z-]+\b(?!:)", node.value)
    }

    assert naming_a_flag == {"cli"}


def names_in(node):
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def is_packed(node):
    """`a, b = x, y` is, unless the values read the names, as in a swap."""
    if not (isinstance(node, ast.Assign) and all(isinstance(each, ast.Tuple) for each in (*node.targets, node.value))):
        return False
    has_star = any(isinstance(each, ast.Starred) for each in (*node.targets[0].elts, *node.value.elts))
    return not has_star and not names_in(node.targets[0]) & names_in(node.value)


def test_a_line_makes_one_assignment():
    assert [is_packed(ast.parse(line).body[0]) for line in ("a, b = x, y", "a, b = b, a")] == [True, False]
    assert [
        f"{path.name}:{node.lineno}" for path, tree in TREES.items() for node in ast.walk(tree) if is_packed(node)
    ] == []
