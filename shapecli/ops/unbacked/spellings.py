"""Speaking of values as the user's own code does, so that a fix can be pasted."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from itertools import count
from typing import Any

from shapecli.lang import MISSING, Interpreter
from shapecli.ops.record import snapshot_of
from shapecli.ops.unbacked.fates import Fates, UnbackedSymbol
from shapecli.ops.unbacked.rewrites import syntax_at, term, text_at
from shapecli.source import Span
from shapecli.symbolic import Cond, ShapeEnv, eq, free_symbols, symbol
from shapecli.tensor import FakeTensor

_LONGEST_STATEMENT = 20


def _is_an_iteration(made: UnbackedSymbol, node: ast.AST | None) -> bool:
    call = made.item_of and snapshot_of(made.item_of).made_by
    if not call or call.op.schema.name.partition("::")[2] not in ("select", "unbind"):
        return False
    is_spelt = (
        isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "select"
    )
    return not (is_spelt or isinstance(node, ast.Subscript))


class Spellings:
    def __init__(self, interpreter: Interpreter, env: ShapeEnv, fates: Fates) -> None:
        self.interpreter = interpreter
        self.env = env
        self.fates = fates
        self.symbols = fates.symbols

    def _variables(self, spans: list[Span]) -> dict[str, Any]:
        """The variables that the lines of these spans mention, with their present values."""
        lines = [
            span.source.line(number)
            for span in spans
            for number in range(span.line, min(span.end_line, span.line + _LONGEST_STATEMENT) + 1)
        ]
        names = dict.fromkeys(re.findall(r"(?<![\w.])[^\W\d]\w*", "\n".join(lines)))
        return {name: value for name in names if (value := self.interpreter.variable(name)) is not MISSING}

    def of_tensor(self, tensor: object) -> str | None:
        variables = self._variables([self.interpreter.where()])
        return next((name for name, value in variables.items() if value is tensor), None)

    def of_symbol(self, name: str) -> str | None:
        """What gives a symbol at the running line: `pos`, `rows.shape[0]`, `i.item()`."""
        made, wanted = self.symbols.get(name), symbol(name)
        variables = self._variables([self.interpreter.where(), *([made.span] if made else [])])
        for variable, value in variables.items():
            if value is wanted:
                return variable
        for variable, value in variables.items():
            if type(value) is FakeTensor:
                if wanted in value.shape:
                    return f"{variable}.shape[{value.shape.index(wanted)}]"
                if made and made.item_of is value and made.value is wanted:
                    return f"{variable}.item()"
            elif isinstance(value, list | tuple) and any(item is wanted for item in value):
                return f"{variable}[{[item is wanted for item in value].index(True)}]"
        return None

    def check_call(self, condition: Cond) -> str:
        """`torch._check(condition)`, for a text that has given the `advice` on its symbols already."""
        return f"`{Advice(self).check(condition).lines[-1]}`"

    def pins(self, names: Iterable[str]) -> str:
        """The greatest value of each symbol stands as an example."""
        pins = [eq(symbol(name), self.env.bounds(symbol(name))[1] or 2) for name in names]
        return f"if the number never varies, say what it is: for example, {self.advice(pins)}"

    def advice(self, conditions: Iterable[Cond]) -> Advice:
        advice = Advice(self)
        for condition in conditions:
            advice.check(condition)
        return advice


class Advice:
    """Lines to add, and expressions to replace. Computing a value again would make another symbol, so one
    that the code does not name gets a variable, which takes the place of its expression.
    """

    def __init__(self, spellings: Spellings) -> None:
        self._spellings = spellings
        self._it = spellings.interpreter
        self._place = self._it.where()
        self._names: dict[str, str] = {}
        self._meanings: list[str] = []
        self.lines: list[str] = []
        self.swaps: dict[str, str] = {}  # the new text of each expression

    def variable(self, stem: str, code: str) -> str:
        """A new one that holds the value of `code`."""
        names = (f"{stem}{n if n > 1 else ''}" for n in count(1))
        used = "\n".join(self.lines)
        name = next(n for n in names if self._it.variable(n) is MISSING and f"{n} = " not in used)
        self.lines.append(f"{name} = {code}")
        return name

    def check(self, condition: Cond) -> Advice:
        for name in sorted(free_symbols(condition) - self._names.keys()):
            made = self._spellings.symbols.get(name)
            self._names[name] = self._spellings.of_symbol(name) or (self._named(made) if made else name)
        self.add_check(condition, re.sub(r"\w+", self._spelt, self._spellings.env.show(condition)))
        return self

    def add_check(self, condition: Cond, text: str) -> None:
        """It goes before the first line that needed it, if that line names the value in the same way."""
        first, place = self._spellings.fates.first_doubt(condition), self._place
        is_earlier = first and first.span.source is place.source and first.span.line < place.line
        if first and is_earlier and all(line.startswith("torch._check") for line in self.lines):
            words = set(re.findall(r"\w+", text_at(first.span)))
            if words.issuperset(re.findall(r"(?<![\w.])[^\W\d]\w*", text)):
                self._place = first.span
        self.lines.append(f"torch._check({text})")

    def _spelt(self, word: re.Match[str]) -> str:
        return self._names.get(word[0], word[0])

    def _named(self, made: UnbackedSymbol) -> str:
        span, is_read = made.span, made.within is None
        if is_read:
            call = made.item_of and snapshot_of(made.item_of).made_by
            span = self._it.span_of(call.position) if call else span
        node = syntax_at(span)
        code = text_at(span) if node else ""
        # A loop or a builtin takes many elements at one place, so no expression stands for one.
        is_shared = is_read and (code in self.swaps or _is_an_iteration(made, node))
        if node is None or (is_read and span is made.span) or is_shared:
            self._meanings.append(f"{made.name} is {made.role} from `{made.span.text}`")
            return made.name
        if code not in self.swaps:
            stem = "part" if made.within else "n"
            self.swaps[code] = self.variable(stem, f"{term(node)}.item()" if is_read else code)
        self._place = span
        return self.swaps[code] + (made.within or "")

    def __str__(self) -> str:
        place, here = self._place, self._it.where()
        line = f"line {place.line}" if place.source is here.source else f"{place.source.path}:{place.line}"
        before = "this line" if place[:2] == here[:2] else line
        lines = " and ".join(f"`{text}`" for text in dict.fromkeys(self.lines))
        meanings = f" (where {' and '.join(self._meanings)})" if self._meanings else ""
        parts = [f"add {lines}{meanings} before {before}"] if lines else []
        return ", and ".join(parts + [f"write `{new}` for `{old}`" for old, new in self.swaps.items()])
