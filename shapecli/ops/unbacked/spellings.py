"""Speaking of values as the user's own code does."""

from __future__ import annotations

import re
from typing import Any

from shapecli.lang import MISSING, Interpreter
from shapecli.ops.unbacked.fates import UnbackedSymbol
from shapecli.source import Span
from shapecli.symbolic import Cond, ShapeEnv, free_symbols, symbol
from shapecli.tensor import FakeTensor

_LONGEST_STATEMENT = 20


class Spellings:
    def __init__(self, interpreter: Interpreter, env: ShapeEnv, symbols: dict[str, UnbackedSymbol]) -> None:
        self._interpreter = interpreter
        self._env = env
        self._symbols = symbols

    def _variables(self, spans: list[Span]) -> dict[str, Any]:
        """The variables that the lines of these spans mention, with their present values."""
        lines = [
            span.source.line(number)
            for span in spans
            for number in range(span.line, min(span.end_line, span.line + _LONGEST_STATEMENT) + 1)
        ]
        names = dict.fromkeys(re.findall(r"(?<![\w.])[^\W\d]\w*", "\n".join(lines)))
        return {name: value for name in names if (value := self._interpreter.variable(name)) is not MISSING}

    def of_tensor(self, tensor: object) -> str | None:
        variables = self._variables([self._interpreter.where()])
        return next((name for name, value in variables.items() if value is tensor), None)

    def _of_symbol(self, name: str) -> str | None:
        """What gives an unbacked symbol at the running line: `pos`, `rows.shape[0]`, `i.item()`."""
        made, wanted = self._symbols[name], symbol(name)
        variables = self._variables([self._interpreter.where(), made.span])
        for variable, value in variables.items():
            if value is wanted:
                return variable
        for variable, value in variables.items():
            if type(value) is FakeTensor:
                if wanted in value.shape:
                    return f"{variable}.shape[{value.shape.index(wanted)}]"
                if value.remembered and any(kept.value is wanted for kept in value.remembered.values()):
                    return (
                        f"{variable}.item()" if made.maker.endswith(("item", "_local_scalar_dense")) else None
                    )
        return None

    def check_call(self, condition: Cond) -> str:
        """`torch._check(condition)` in the user's variables, with the meaning of any symbol without one."""
        text, unnamed = self._env.show(condition), []
        spellings = {}
        for name in sorted(free_symbols(condition) & self._symbols.keys()):
            spelling = self._of_symbol(name)
            spellings[name] = spelling or name
            if spelling is None:
                unnamed.append(_meaning(self._symbols[name]))
        text = re.sub(r"\w+", lambda word: spellings.get(word[0], word[0]), text)
        return f"`torch._check({text})`" + (f" (where {' and '.join(unnamed)})" if unnamed else "")


def _meaning(made: UnbackedSymbol) -> str:
    """Computing the value a second time would make another symbol, so the code must use the variable."""
    name, code = made.name, made.span.text
    if made.item_of is None:
        return f"{name} is {made.role} from `{code}`"
    if code.endswith(".item()"):
        return f"{name} is a new variable that takes the place of `{code}`"
    return f"{name} is the `.item()` of the 0-d tensor in `{code}`, and takes its place"
