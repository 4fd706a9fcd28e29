"""The built-in op files and the library are written like the rest of the project."""

import ast
import tomllib
from pathlib import Path

from shapecli.ops.definitions.builtin import builtin_paths

PYPROJECT = Path(__file__).parents[2] / "pyproject.toml"


def test_lines_keep_to_the_projects_length():
    longest = tomllib.loads(PYPROJECT.read_text())["tool"]["ruff"]["line-length"]
    too_long = [
        f"{path}:{number}"
        for path in builtin_paths()
        for number, line in enumerate(Path(path).read_text(encoding="utf-8").split("\n"), 1)
        if len(line) > longest
    ]
    assert too_long == []


def counts_with_a_truth(node):
    """As `[item] * bool(wanted)` and `position += text == ","` do."""
    if not isinstance(getattr(node, "op", None), (ast.Add, ast.Mult)):
        return False
    operand = node.right if isinstance(node, ast.BinOp) else node.value
    return isinstance(operand, ast.Compare) or getattr(getattr(operand, "func", None), "id", "") == "bool"


def test_the_library_does_not_use_truths_as_counts():
    assert counts_with_a_truth(ast.parse("[item] * bool(wanted)", mode="eval").body)
    assert [
        f"{path.name}:{node.lineno}"
        for path in (PYPROJECT.parent / "opdefs" / "lib").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if counts_with_a_truth(node)
    ] == []
