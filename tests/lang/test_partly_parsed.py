"""Parsing bodies later changes nothing but the time."""

import ast
from pathlib import Path

from shapecli.lang.compiler.partly_parsed import PartlyParsed, library_statements
from shapecli.ops.definitions.builtin import LIBRARY
from shapecli.source import Snippet, Source


def outline(nodes):
    """A definition that was cut short ends on another line, so only starts are compared."""
    walked = (inner for node in nodes for inner in ast.walk(node))
    return [(type(n), getattr(n, "lineno", 0), getattr(n, "col_offset", 0), text_of(n)) for n in walked]


def text_of(node):
    return node.value if isinstance(node, ast.Constant) else None


def test_each_module_of_the_library_comes_out_as_if_parsed_whole():
    left_out = 0
    for path in Path(LIBRARY).rglob("*.py"):
        text = path.read_text(encoding="utf-8")
        unit = PartlyParsed(Snippet(Source(str(path), text), text), "library")
        nodes = library_statements(unit)
        for function in [n for node in nodes for n in ast.walk(node) if isinstance(n, ast.FunctionDef)]:
            documentation, last = ast.get_docstring(function), function.body[-1]
            left_out += unit.body_of(function)[-1] is not last
            assert ast.get_docstring(function) == documentation, (path, function.name)
        assert outline(nodes) == outline(ast.parse(text).body), path
    assert left_out > 500


def test_a_function_within_a_function_is_parsed_with_it():
    inner = "    def inner():\n        y = x\n        return y\n"
    text = f'import a\ndef outer(x):\n    """Words."""\n\n{inner}\n    return inner\n'
    outer = library_statements(unit := PartlyParsed(Snippet(Source("a.py", text), text), "library"))[1]
    unit.body_of(outer)
    assert ast.dump(outer) == ast.dump(ast.parse(text).body[1])
