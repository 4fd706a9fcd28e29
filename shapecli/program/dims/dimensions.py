"""Which sizes of a program's inputs can vary, and how: what `torch.export` wants as `dynamic_shapes`."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from shapecli.program.analysis import Analysis
from shapecli.symbolic import ShapeEnv, Size, SymInt, eq, evaluate, free_symbols, symbol
from shapecli.symbolic.terms.parser import parse_size


class Dimension(NamedTuple):
    """A size that can vary. Sizes that must be equal have one `size`."""

    size: str
    low: int
    high: int | None
    multiple: int
    line: tuple[str, int, int] | None  # as (name, factor, addend), if it is that of one variable


class Dimensions(NamedTuple):
    inputs: dict[str, dict[int, Dimension]]
    variables: dict[str, Dimension]  # those that the lines name
    fixed: dict[str, int]  # the symbols that have only one value on this path
    guards: list[str]


def dimensions_of(analysis: Analysis) -> Dimensions:
    """Of the path of the hints, since an exported program is one path."""
    env, sizes = analysis.env.as_traced(), analysis.named_sizes()
    guards = [guard.text for guard in env.guards() if guard.kind != "runtime"]
    divisors = {int(number) for text in guards for number in re.findall(r"% (\d+)", text)}
    inputs: dict[str, dict[int, Dimension]] = {}
    variables: dict[str, Dimension] = {}
    fixed: dict[str, int] = {}
    for name, value in analysis.declared_inputs.items():
        inputs[name] = {}
        for dim, written in enumerate(value.shape):
            size = written if isinstance(written, int) else parse_size(written, sizes)
            low, high = env.bounds(env.simplify(size))
            if low is not None and low == high:
                fixed |= {str(written): low} if isinstance(written, str) else {}
                continue
            size = _representative(env, size, [sizes[known] for known in variables])
            inputs[name][dim] = found = _dimension(env, size, divisors)
            if found.line:
                variables[found.line[0]] = _dimension(env, sizes[found.line[0]], divisors)
    return Dimensions(inputs, variables, fixed, guards)


def _representative(env: ShapeEnv, size: Size, known: list[Size]) -> Size:
    return next((other for other in known if env.decide(eq(size, other))), size)


def _dimension(env: ShapeEnv, size: Size, divisors: set[int]) -> Dimension:
    multiple = math.lcm(*(n for n in divisors if env.decide(eq(size % n, 0))))
    low, high = env.bounds(env.simplify(size))
    return Dimension(str(size), max(low or 0, 0), high, multiple, _as_line(size))


def _as_line(size: Size) -> tuple[str, int, int] | None:
    names = free_symbols(size)
    if len(names) != 1 or not isinstance(size, SymInt):
        return None
    (name,) = names
    addend = evaluate(size, {name: 0})
    factor = evaluate(size, {name: 1}) - addend
    return (name, factor, addend) if factor > 0 and size == factor * symbol(name) + addend else None
