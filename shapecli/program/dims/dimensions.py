"""Which sizes of a program's inputs can vary, and how: what `torch.export` wants as `dynamic_shapes`."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

from shapecli.program.analysis import Analysis
from shapecli.program.dims.example import clamps, traced_range
from shapecli.symbolic import Cond, ShapeEnv, Size, SymFloat, SymInt, eq, evaluate, free_symbols, symbol
from shapecli.symbolic.algebra.kinds import DIV
from shapecli.symbolic.choices import Plain
from shapecli.symbolic.terms.conditions import SymBool, comparisons
from shapecli.symbolic.terms.parser import parse_size
from shapecli.tuples import NamedTuple

Line = tuple[str, int, int]  # a variable, a factor and an addend


class Dimension(NamedTuple):
    """A size that can vary."""

    size: str
    low: int
    high: int | None
    multiple: int
    line: Line | None  # if a named `Dim` can state it


class Dimensions(NamedTuple):
    inputs: dict[str, dict[int, Dimension]]
    variables: dict[str, Dimension]  # those that the lines name, with the range that one export covers
    fixed: dict[str, int]  # the symbols that have only one value on this path
    plain: list[Plain]
    guards: list[str]
    turns: list[str]  # the guards that only say which path this is
    least: dict[str, int]  # of each symbol that varies, in the example


def dimensions_of(analysis: Analysis) -> Dimensions:
    """Of the path of the hints, since an exported program is one path."""
    env, sizes, plain = analysis.env.as_traced(), analysis.named_sizes(), _plain_sizes(analysis.env)
    held = {name for each in plain for name in free_symbols(each.size)}
    counts = {choice.origin for choice in analysis.env.choices.made if choice.kind == "count"}
    guards = [guard for guard in env.guards() if guard.kind != "runtime" and guard.origin not in counts]
    divisors = {divisor for guard in guards for divisor in _divisors(guard.condition)}
    inputs: dict[str, dict[int, Dimension]] = {}
    variables: dict[str, Dimension] = {}
    fixed: dict[str, int] = {}
    stated: list[Cond] = []
    for name, value in analysis.declared_inputs.items():
        inputs[name] = {}
        for dim, written in enumerate(value.shape):
            size = written if isinstance(written, int) else parse_size(written, sizes)
            if _in_terms_of(env, size, [each.size for each in plain if _as_line(each.size)]) is not None:
                continue
            if held & free_symbols(size):  # what is known of it may rest on the hints
                inputs[name][dim] = Dimension(str(size), 0, None, 1, None)
                continue
            low, high = env.bounds(env.simplify(size))
            if low is not None and low == high:
                fixed |= {str(written): low} if isinstance(written, str) else {}
                stated.append(eq(size, low))
                continue
            same = _in_terms_of(env, size, [sizes[known] for known in variables])
            same = size if same is None else same
            stated.append(eq(size, same))
            inputs[name][dim] = found = _dimension(env, same, divisors)
            if found.line:
                variables[found.line[0]] = _dimension(env, sizes[found.line[0]], divisors)
    stated += [cond for name, variable in variables.items() for cond in _limits(sizes[name], variable)]
    # Export refuses a named `Dim` if it needs a guard that the `Dim`s do not imply.
    bare = env.with_guards([])
    loose = {name for g in guards if not bare.implies(stated, g.condition) for name in g.condition.symbols}
    ranges = {name: traced_range(analysis, name, v.low, v.high) for name, v in variables.items()}
    stated += [sizes[name] >= low for name, (low, _) in ranges.items()]
    for clamp in clamps(analysis):
        a, b = clamp.args[:2]
        if not (bare.implies(stated, a <= b) or bare.implies(stated, a >= b)):
            loose |= clamp.symbols
    for found_sizes in inputs.values():
        for dim, found in found_sizes.items():
            if found.line and found.line[0] in loose:
                found_sizes[dim] = found._replace(line=None)
    return Dimensions(
        inputs,
        {n: v._replace(low=ranges[n][0], high=ranges[n][1]) for n, v in variables.items() if n not in loose},
        fixed,
        plain,
        [guard.text for guard in guards if guard.kind != "branch"],
        [guard.text for guard in guards if guard.kind == "branch"],
        {name: max(low, 2) for name, (low, _) in ranges.items()},
    )


def _divisors(condition: SymBool) -> Iterator[int]:
    """A remainder is held as a floor division."""
    for comparison in comparisons(condition):
        for atom in comparison.size.atoms:
            if atom.kind == DIV and isinstance(atom.args[1], int):
                yield atom.args[1]


def _plain_sizes(env: ShapeEnv) -> list[Plain]:
    """Also those that this run itself had to make plain, at the hints."""
    counts = [(c.key[1], c.origin) for c in env.choices.made if c.kind == "count" and not c.on_data]
    found: dict[SymInt | SymFloat, Plain] = {
        size: Plain(size, origin, "a count") for size, origin in counts if isinstance(size, SymInt)
    }
    needed = env.with_guards(r for r in env.records if r.kind == "requires")
    return [
        each
        for each in (found | env.choices.plain).values()
        if any(_varies(needed, symbol(name)) for name in free_symbols(each.size))
    ]


def _in_terms_of(env: ShapeEnv, size: Size, others: Iterable[object]) -> Size | None:
    """As a multiple of one of the others, plus a number."""
    for other in others:
        if isinstance(size, SymInt) and isinstance(other, SymInt):
            mine, theirs = env.hinted(size) or 0, env.hinted(other) or 1
            for factor in dict.fromkeys([1, mine // theirs, -(-mine // theirs)]):
                line = factor * other + (mine - factor * theirs)
                if factor > 0 and env.decide(eq(size, line)) and (_varies(env, size) or size == line):
                    return line
    return None


def _varies(env: ShapeEnv, size: Size) -> bool:
    low, high = env.bounds(env.simplify(size))
    return low is None or low != high


def _dimension(env: ShapeEnv, size: Size, divisors: set[int]) -> Dimension:
    multiple = math.lcm(*(n for n in divisors if env.decide(eq(size % n, 0))))
    low, high = env.bounds(env.simplify(size))
    return Dimension(str(size), max(low or 0, 0), high, multiple, _as_line(size))


def _limits(size: Size, found: Dimension) -> Iterator[Cond]:
    yield from (size >= found.low, eq(size % found.multiple, 0))
    if found.high is not None:
        yield size <= found.high


def _as_line(size: object) -> Line | None:
    names = free_symbols(size)
    if len(names) != 1 or not isinstance(size, SymInt) or size.depth:
        return None
    (name,) = names
    addend = evaluate(size, {name: 0})
    factor = evaluate(size, {name: 1}) - addend
    return (name, factor, addend) if factor > 0 and size == factor * symbol(name) + addend else None
