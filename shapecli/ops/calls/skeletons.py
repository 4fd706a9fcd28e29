"""A rule to start from, for a call that has none."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from shapecli.lang import MISSING, Interpreter
from shapecli.ops.definitions.overloads import OpFunction, type_name
from shapecli.tensor import FakeTensor

_SCHEMA_TYPES = ("Tensor", "SymInt", "float", "bool", "str", "ScalarType", "Device")
# The comment that `import` writes above such a call: `# returned float16[2 * x.shape[0], 8]; int64[]`.
_RETURNED = re.compile(r"\s*# returned (nothing|\w+\[[\w .,*/%+()\[\];-]{0,1000}\])")
_VARIABLE = re.compile(r"(?<![\w.])[A-Za-z_]\w*(?![\w(])")


def skeleton(it: Interpreter, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any]) -> str:
    named = {f"arg{n}" if n or "x" in kwargs else "x": value for n, value in enumerate(args)} | kwargs
    first = next((name for name, value in _places(named) if type(value) is FakeTensor), None)
    results = _recorded_results(it, named, first)
    remark = "put the real shape here" if results is None else "as recorded for this call"
    if results is None:
        results = [f"{first}.new_empty({first}.shape)" if first else "torch.empty([])"]
    name = f"mylib::{function.name.rpartition('.')[2]}" if function.from_python else function.name
    parameters = ", ".join(f"{_schema_type(value)} {name}" for name, value in named.items())
    returns = "Tensor" if len(results) == 1 else f"({', '.join(['Tensor'] * len(results))})"
    lines = ["ops:", f"  - schema: {name.removesuffix('.default')}({parameters}) -> {returns}"]
    if function.from_python:
        lines.append(f"    python: [{function.name}]")
    return "\n".join([*lines, "    meta: |", f"      return {', '.join(results) or None}  # {remark}"])


def _schema_type(value: Any) -> str:
    kind = re.sub(r"^int\b", "SymInt", type_name(value))
    return "Tensor?" if value is None else kind if kind.removesuffix("[]") in _SCHEMA_TYPES else "Any"


def _places(named: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """The arguments, and the items of those that are lists, as a rule would spell them."""
    for name, value in named.items():
        if isinstance(value, (list, tuple)):
            yield from ((f"{name}[{position}]", item) for position, item in enumerate(value))
        else:
            yield name, value


def _recorded_results(it: Interpreter, named: dict[str, Any], first: str | None) -> list[str] | None:
    """None if nothing is recorded, or if the record names something that is no argument."""
    here = it.where()
    recorded = _RETURNED.fullmatch(here.source.line(here.line - 1))
    if recorded is None:
        return None
    places, spellings = dict(_places(named)), {"math": "math"}
    results = []
    for result in [] if recorded[1] == "nothing" else recorded[1].split("; "):
        dtype, _, sizes = result.removesuffix("]").partition("[")
        for variable in set(_VARIABLE.findall(sizes)) - spellings.keys():
            value = it.variable(variable)
            place = next((place for place, given in places.items() if given is value), None)
            if place is None or value is MISSING:
                return None
            spellings[variable] = place
        shape = _VARIABLE.sub(lambda found: spellings[found[0]], sizes)
        keeps_dtype = first is not None and places[first].dtype.name == dtype
        maker = f"{first}.new_empty" if first else "torch.empty"
        results.append(f"{maker}([{shape}]{'' if keeps_dtype else f', dtype=torch.{dtype}'})")
    return results
