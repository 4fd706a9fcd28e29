"""Code whose function bodies are parsed by their first call. Most are never called."""

from __future__ import annotations

import ast
import re

from shapecli.lang.frames import Unit
from shapecli.lang.parsing import parse
from shapecli.source import Snippet

# A function or method as our formatter lays it out: its header with a short docstring, and then a body that
# is long enough to be worth leaving out.
_FORMATTED_FUNCTION = re.compile(
    r'\n((?:    )?)def \w++\((?:(?:\n\1 .*+)++\n\1\):|.*+(?<=:))\n(?:\1    """.*"""\n)?+'
    r'((?!\1    """)\1    .*+(?:\n++\1    .*+)++)'
)


class PartlyParsed(Unit):
    __slots__ = ("_omitted",)

    def __init__(self, snippet: Snippet, role: str) -> None:
        super().__init__(snippet, role)
        self._omitted: dict[int, tuple[int, int]] = {}  # the lines of a body, by that of its `def`

    def statements_without(self, lines: list[str], bodies: list[tuple[int, int, int]]) -> list[ast.stmt]:
        """Parses the lines. Each body is given by the line of its `def`, and its own first and last."""
        for line, first, last in bodies:
            self._omitted[line] = (first, last)
            indent = lines[first - 1][: -len(lines[first - 1].lstrip())]
            lines[first - 1 : last] = [f"{indent}pass", *[""] * (last - first)]
        return parse(self.snippet._replace(text="\n".join(lines)))

    def body_of(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.stmt]:
        if node.lineno in self._omitted:
            first, last = self._omitted[node.lineno]
            text = "if 1:" + "\n" * (first - 1) + "\n".join(self.lines[first - 1 : last])
            wrapper = parse(self.snippet._replace(text=text))[0]
            assert isinstance(wrapper, ast.If)
            node.body[-1:] = wrapper.body
            del self._omitted[node.lineno]
        return node.body


def library_statements(unit: PartlyParsed) -> list[ast.stmt]:
    """Those of one of our own modules. A test holds each of them to what parsing it whole gives."""
    text, bodies = unit.snippet.text, []
    line, counted = 1, 0
    for found in _FORMATTED_FUNCTION.finditer(text):
        if found[1] and text.rfind("\ndef ", 0, found.start()) > text.rfind("\nclass ", 0, found.start()):
            continue  # the function around it must see which of its variables this one names
        line += text.count("\n", counted, found.start(1))
        counted = found.start(1)
        first = line + text.count("\n", counted, found.start(2))
        bodies.append((line, first, first + found[2].count("\n")))
    return unit.statements_without(unit.lines.copy(), bodies)
