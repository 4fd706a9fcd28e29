"""The example that is exported: its sizes, and the others that the same graph serves."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping

from shapecli import codes
from shapecli.findings import Failure, did_you_mean
from shapecli.program.analysis import Analysis
from shapecli.program.loader.sections import check_range
from shapecli.program.model import Program
from shapecli.symbolic import SymInt, evaluate, symbol
from shapecli.symbolic.algebra.kinds import MAX, MIN
from shapecli.symbolic.terms.evaluation import nested_atoms

_LARGEST = 2**20


def with_hints(program: Program, hints: Mapping[str, int]) -> Program:
    symbols = dict(program.symbols)
    for name, size in hints.items():
        if name not in symbols or symbols[name].value is not None:
            message = f"cannot give `{name}` a hint: the program has no such symbol"
            raise Failure(codes.INVALID_PROGRAM, message, fix=did_you_mean(name, symbols))
        symbols[name] = check_range(name, symbols[name]._replace(hint=size))
    return program._replace(symbols=symbols)


def traced_range(analysis: Analysis, name: str, low: int, high: int | None) -> tuple[int, int | None]:
    """The tracer asks of every size whether it is 1, so a graph ends where one such as `h // 4` becomes 2.

    It is the stretch around a written hint, and otherwise the last.
    """
    env, values = analysis.env, range(max(low, 2), (high or _LARGEST) + 1)
    ends = set()
    for size in _sizes_made(analysis):
        if size.symbols == {name}:
            position = bisect_left(values, True, key=lambda value: _is_long(size, {name: value}))
            ends |= {values[position]} if 0 < position < len(values) else set()
    example = env.hinted(symbol(name)) if env.has_written_hints(symbol(name)) else None
    above = [end - 1 for end in ends if example is not None and end > example]
    return max([low, *(end for end in ends if end - 1 not in above)]), min(above, default=high)


def clamps(analysis: Analysis) -> list[SymInt]:
    """Each `min` and `max` within a size. The tracer keeps the side of the example, as for `x[:16]`."""
    atoms: dict[SymInt, None] = {}
    for size in _sizes_made(analysis):
        nested_atoms(size, atoms)
    return [atom for atom in atoms if atom.kind in (MIN, MAX)]


def _sizes_made(analysis: Analysis) -> set[SymInt]:
    shapes = (result.meta.shape for call in analysis.runtime.record for result in call.results)
    return {size for shape in shapes for size in shape if isinstance(size, SymInt)}


def _is_long(size: SymInt, at: Mapping[str, int]) -> bool:
    try:
        return evaluate(size, at) > 1
    except ZeroDivisionError:
        return False
