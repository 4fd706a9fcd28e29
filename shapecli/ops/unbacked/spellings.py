"""Speaking of values as the user's own code does."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from shapecli.lang import MISSING
from shapecli.symbolic import Cond, free_symbols, symbol
from shapecli.tensor import FakeTensor

if TYPE_CHECKING:
    from shapecli.ops.runtime import Runtime
    from shapecli.ops.unbacked.fates import UnbackedSymbol
    from shapecli.source import Span

_LONGEST_STATEMENT = 20


def _variables(runtime: Runtime, spans: list[Span]) -> dict[str, Any]:
    """The variables that the lines of these spans mention, with their present values."""
    lines = [
        span.source.line(number)
        for span in spans
        for number in range(span.line, min(span.end_line, span.line + _LONGEST_STATEMENT) + 1)
    ]
    names = dict.fromkeys(re.findall(r"(?<![\w.])[^\W\d]\w*", "\n".join(lines)))
    return {name: value for name in names if (value := runtime.interpreter.variable(name)) is not MISSING}


def name_of_tensor(runtime: Runtime, tensor: object) -> str | None:
    variables = _variables(runtime, [runtime.interpreter.where()])
    return next((name for name, value in variables.items() if value is tensor), None)


def spelling_of_symbol(runtime: Runtime, name: str) -> str | None:
    """An expression that gives an unbacked symbol at the running line: `pos`, `rows.shape[0]`, `i.item()`."""
    made, wanted = runtime.fates.symbols[name], symbol(name)
    variables = _variables(runtime, [runtime.interpreter.where(), made.span])
    for variable, value in variables.items():
        if value is wanted:
            return variable
    for variable, value in variables.items():
        if type(value) is FakeTensor:
            if wanted in value.shape:
                return f"{variable}.shape[{value.shape.index(wanted)}]"
            if value.remembered and any(kept.value is wanted for kept in value.remembered.values()):
                return f"{variable}.item()" if made.maker.endswith(("item", "_local_scalar_dense")) else None
    return None


def check_call(runtime: Runtime, condition: Cond) -> str:
    """`torch._check(condition)` in the user's variables, saying what any symbol without one stands for."""
    text, unnamed = runtime.env.show(condition), []
    spellings = {}
    for name in sorted(free_symbols(condition) & runtime.fates.symbols.keys()):
        spelling = spelling_of_symbol(runtime, name)
        spellings[name] = spelling or name
        if spelling is None:
            unnamed.append(_meaning(runtime.fates.symbols[name]))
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
