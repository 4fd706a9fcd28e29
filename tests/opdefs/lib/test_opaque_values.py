"""The library cannot drop an opaque value in silence.

Each question that it asks of one is listed by `lang/trust.py`, but for `is_opaque`. So that may only be the
test of a statement that hands the value on, lists it, or does nothing but raise.
"""

import ast

from tests.support import ROOT

ACCOUNTING = {"take_on_trust", "take_to_fit", "unchecked", "unsupported"}


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def questions_in(node):
    return [inner for inner in ast.walk(node) if name_of(inner) == "is_opaque"]


def accounts_for(question, test, arm):
    calls = [node for node in ast.walk(test) if isinstance(node, ast.Call) and node.func is question]
    if not calls:
        return False
    asked = ast.dump(calls[0].args[0])
    used = [node for statement in arm for node in ast.walk(statement) if isinstance(node, ast.expr)]
    negated = [node.operand for node in ast.walk(test) if isinstance(getattr(node, "op", None), ast.Not)]
    if any(question in ast.walk(operand) for operand in negated):
        return all(isinstance(statement, ast.Raise) for statement in arm)
    return any(ast.dump(node) == asked or name_of(node) in ACCOUNTING for node in used)


def unaccounted(text):
    """The lines on which `is_opaque` is used in another way."""
    tree = ast.parse(text)
    left = set(questions_in(tree))
    for node in ast.walk(tree):
        if isinstance(node, (ast.If, ast.IfExp)):
            arm = node.body if isinstance(node, ast.If) else [node.body]
            left -= {found for found in questions_in(node.test) if accounts_for(found, node.test, arm)}
    return sorted(node.lineno for node in left)


def test_the_rule_tells_the_forms_apart():
    text = """if is_opaque(a): return a
if not (is_opaque(a) or a > 0): raise ValueError
if is_opaque(a): take_on_trust(a, "to fit")
if is_opaque(a): return None
if not is_opaque(a): table.append(a)
kept = list(filter(is_opaque, values))
"""
    assert unaccounted(text) == [4, 5, 6]


def test_no_module_of_the_library_drops_one():
    paths = sorted((ROOT / "opdefs" / "lib").rglob("*.py"))
    assert [
        f"{path.relative_to(ROOT)}:{line}" for path in paths for line in unaccounted(path.read_text())
    ] == []
