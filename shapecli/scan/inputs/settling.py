"""From inputs whose sizes are all symbols to those that say what the model needs."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import permutations

from shapecli.program import Analysis
from shapecli.program.loader.call_text import CallText
from shapecli.program.report.values import children_of
from shapecli.static.examples import TensorText
from shapecli.symbolic import Size, SymBool, eq, free_symbols, holds, symbol
from shapecli.symbolic.algebra.division import as_congruence
from shapecli.symbolic.algebra.kinds import EQ
from shapecli.symbolic.terms.conditions import comparisons
from shapecli.symbolic.terms.evaluation import substitute
from shapecli.tensor import FakeTensor

USUAL_SIDES = (224, 32, 256, 28, 64, 128, 512)
_LONGEST_SIDE = 1024
_MOST_PAIRS = 4
# Imports, the lines of a class, and strings.
_WITHOUT_SYMBOLS = r"""^(?:from |import |class | ).*|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""


def with_sizes(tensors: Mapping[str, TensorText], sizes: Mapping[str, str]) -> dict[str, TensorText]:
    def replaced(size: str) -> str:
        if size in sizes:
            return sizes[size]
        return re.sub(r"\w+", lambda name: f"({sizes[name[0]]})" if name[0] in sizes else name[0], size)

    return {
        name: tensor._replace(sizes=tuple(map(replaced, tensor.sizes))) for name, tensor in tensors.items()
    }


def with_apt_names(tensors: Mapping[str, TensorText]) -> dict[str, TensorText]:
    """Where the `length` of a signal turns out to be fixed and its `channels` free, it is a sequence."""
    free = [t.sizes[1] for t in tensors.values() if len(t.sizes) == 3 and t.sizes[2].isdigit()]
    taken = {size for tensor in tensors.values() for size in tensor.sizes}
    names = {name: re.sub(r"(?<![^_])channels$", "seq", name) for name in free if name.isidentifier()}
    return with_sizes(tensors, {old: new for old, new in names.items() if new not in taken})


def with_symbols(call: CallText, sizes: Mapping[str, str]) -> CallText:
    """A symbol that the model is built with becomes a constant, or gives way to what it must equal."""
    symbols, lines = dict(call.symbols), [*call.imports, call.expression]
    for name in symbols.keys() & sizes.keys():
        if sizes[name].isdigit():
            symbols[name] = sizes[name]
        else:
            del symbols[name]
            value = sizes[name] if sizes[name].isidentifier() else f"({sizes[name]})"
            lines = [_replaced(line, name, value) for line in lines]
    return call._replace(symbols=symbols, imports=lines[:-1], expression=lines[-1])


def _replaced(code: str, name: str, value: str) -> str:
    use = rf"({_WITHOUT_SYMBOLS})|(?<![\w.]){name}\b(?![.(]| ?=[^=])"
    return re.sub(use, lambda found: found[1] or value, code)


def paired_sizes(analysis: Analysis, of_model: Collection[str]) -> dict[str, str]:
    """`n + m == state_dim + action_dim` is met by giving the inputs the model's own symbols, in order."""
    env = analysis.required
    for tangle in (leaf for guard in env.guards() for leaf in comparisons(guard.condition)):
        theirs = [name for name in env.symbols if name in tangle.symbols and name in of_model]
        ours = [name for name in env.symbols if name in tangle.symbols and name not in of_model]
        if tangle.kind == EQ and env.is_backed(tangle) and 1 < len(ours) <= len(theirs) <= _MOST_PAIRS:
            for order in permutations(theirs, len(ours)):
                if substitute(tangle, dict(zip(ours, map(symbol, order)))) is True:
                    return dict(zip(ours, order))
    return {}


def narrowed_sizes(analysis: Analysis) -> dict[str, str]:
    """What the guards make of the symbols that they fix or tie to others."""
    env = analysis.required
    values = {narrowing.symbol: env.simplify(symbol(narrowing.symbol)) for narrowing in env.narrowings()}
    solved = {
        name: str(value)
        for name, value in values.items()
        if free_symbols(value).isdisjoint(values) and not env.has_unbacked(value)
    }
    # One that has no formula, as in `n == (length + 1) // 2`, is fixed. The others then get a range.
    return solved or {name: str(analysis.env.hinted(symbol(name))) for name in list(values)[:1]}


def untangled_sizes(analysis: Analysis, batch: str, examples: Mapping[str, int]) -> dict[str, str]:
    """Numbers for sizes that only work together, as in `(h // 16) * (w // 16) == 196`.

    A `view(-1, n)` needs no such guard, but it mixes them into the batch unless they are the intended ones.
    """
    env = analysis.required
    guards = [guard.condition for guard in env.guards() if env.is_backed(guard.condition)]
    tangles = [leaf for guard in guards for leaf in comparisons(guard) if _is_tangle(leaf)]
    leading = analysis.env.simplify(next(iter(leading_shape(list(analysis.outputs.values()))), 0))
    if batch in free_symbols(leading) and not env.has_unbacked(leading):
        keeps_batch = eq(leading, symbol(batch))
        tangles += [keeps_batch] if isinstance(keeps_batch, SymBool) else []
    names = {name for tangle in tangles for name in tangle.symbols} - {batch}
    hints = {name: env.hinted(symbol(name)) or 1 for name in env.symbols if not env.is_unbacked(name)}
    needs = [need for need in (*tangles, *guards) if need.symbols & names]
    for sizes in _candidates(sorted(names), examples):
        if all(holds(need, hints | {batch: 7 * 11 * 13} | sizes) for need in needs):
            return {name: str(size) for name, size in sizes.items()}
    return {}


def _is_tangle(comparison: SymBool) -> bool:
    return comparison.kind == EQ and len(comparison.symbols) > 1 and as_congruence(comparison.size) is None


def leading_shape(value: object) -> Sequence[Size]:
    """That of the first tensor in a result."""
    for _ in range(4):
        children = children_of(value) or [value]
        value = next(iter(children.values() if isinstance(children, dict) else children))
    return value.shape if type(value) is FakeTensor else ()


def _candidates(names: Sequence[str], examples: Mapping[str, int]) -> Iterator[dict[str, int]]:
    if names and all(name in examples for name in names):
        yield {name: examples[name] for name in names}
    for side in (*USUAL_SIDES, *range(2, _LONGEST_SIDE + 1)) if names else ():
        yield dict.fromkeys(names, side)
