"""Axes that are computed, such as `2*d` or `{self.width}`. They are interpreted like any other Python."""

from __future__ import annotations

import re
from collections.abc import Mapping

from shapecli.findings import Failure
from shapecli.lang import Interpreter, Value
from shapecli.lang.values import vaguest
from shapecli.ops.annotations.claims import Unevaluable
from shapecli.source import Snippet, Span
from shapecli.symbolic import Cond, Size, SymBool


class FormulaReader:
    """Braces see the call's `arguments`, and the rest sees the names of axes."""

    def __init__(self, it: Interpreter, arguments: Mapping[str, Value], span: Span) -> None:
        self._it = it
        self._arguments = arguments
        self._span = span

    def __call__(self, text: str, sizes: Mapping[str, Size], actual: Size) -> tuple[str, Cond]:
        names: dict[str, Value] = dict(sizes)

        def filled(braces: re.Match[str]) -> str:
            value = self._evaluate(braces[1], dict(self._arguments))
            if isinstance(value, str):
                return value
            names[name := f"_braces_{braces.start()}"] = value
            return name

        value = self._evaluate(re.sub(r"\{([^{}]*)\}", filled, text), names)
        is_equal = self._it.compare("==", value, actual)
        if not isinstance(is_equal, bool | SymBool):
            raise Unevaluable("it is not a number", is_wrong=False)
        return self._it.describe(value), is_equal

    def _evaluate(self, text: str, names: dict[str, Value]) -> Value:
        self._it.tick(2000)
        try:
            value = self._it.evaluate(Snippet(self._span.source, text, anchor=self._span), names)
        except Failure as failure:
            if failure.finding.code.aborts:
                raise
            raise Unevaluable(failure.finding.message, is_wrong=not failure.finding.code.undecided) from None
        if vaguest(value):
            raise Unevaluable("it depends on what could not be computed", is_wrong=False)
        return value
