"""`ast.literal_eval`, with which configurations read numbers, lists and the like from text."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang.builtin.entries import functions
from shapecli.lang.doubts import require_real_text
from shapecli.lang.errors import python_error
from shapecli.lang.parsing import parse
from shapecli.lang.values import Value, vaguest
from shapecli.source import Snippet, Source

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


def _literal(it: Interpreter, text: Value, /) -> Value:
    if type(text) is not str:
        if (vague := vaguest(text)) is not None:
            return vague
        raise python_error("ValueError", "literal_eval takes text")
    require_real_text(text)
    it.tick(200 + 20 * len(text))
    try:
        nodes = parse(Snippet(Source("<literal>", text), text.lstrip(" \t")))
    except Failure as failure:
        if failure.finding.code == codes.LIMIT:
            raise Failure(codes.LIMIT, failure.finding.message) from None
        nodes = []
    if len(nodes) != 1 or not isinstance(nodes[0], ast.Expr):
        raise python_error("SyntaxError", f"{text[:80]!r} is not one expression")
    try:
        return ast.literal_eval(nodes[0].value)
    except (ValueError, TypeError) as error:
        raise python_error(type(error).__name__, f"{text[:80]!r} is not a literal") from None


MEMBERS: dict[str, Value] = {**functions({"literal_eval": _literal})}
