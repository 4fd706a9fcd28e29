"""Reading the same elements under another shape."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from itertools import accumulate

from shapecli import codes
from shapecli.findings import Failure
from shapecli.symbolic import Cond, ShapeEnv, Size, both, eq, exact_quotient, ne, product
from shapecli.tensor.fake import FakeTensor, Metadata, Shape, show_shape
from shapecli.tensor.layout import choose_layout, strides_for
from shapecli.tensor.needs import is_hinted, require

_Question = Callable[[Size, Size], bool]  # whether to take two sizes as equal


def complete_shape(env: ShapeEnv, tensor: FakeTensor, wanted: Sequence[Size]) -> Shape:
    """`wanted` with its -1 worked out. Requires that it holds as many elements as the tensor."""
    shape = list(wanted)
    free = [dim for dim, size in enumerate(shape) if env.simplify(size) == -1]
    if len(free) > 1:
        raise Failure(
            codes.INVALID_ARGUMENT, f"only one size can be -1, but the shape is {show_shape(wanted)}"
        )
    given = [size for dim, size in enumerate(shape) if dim not in free]
    require(
        env,
        both(*[size >= 0 for size in given]),
        lambda: f"the shape {show_shape(wanted)} has a negative size",
        codes.INVALID_ARGUMENT,
    )
    count, known = tensor.numel(), product(given)

    def message(reason: str) -> Callable[[], str]:
        return lambda: f"cannot give {tensor} the shape {show_shape(wanted)}: " + reason.format(count, known)

    if not free:
        require(env, eq(count, known), message("it has {} elements, and that shape holds {}"))
        return tuple(map(env.simplify, shape))
    require(env, both(*(ne(size, 0) for size in given)), message("beside a size of 0, -1 could be anything"))
    rest = exact_quotient(count, known)
    if rest is None:
        # Sizes that stand on both sides cancel, which keeps the guard and the result simple.
        above, below = list(tensor.shape), []
        for size in given:
            if size in above:
                above.remove(size)
            else:
                below.append(size)
        left, divisor = product(above), product(below)
        require(env, eq(left % divisor, 0), message("it has {} elements, which is not a multiple of {}"))
        rest = left // divisor
    shape[free[0]] = rest
    return tuple(map(env.simplify, shape))


def _asking(answer: Callable[[Cond], bool]) -> _Question:
    return lambda a, b: a == b or answer(eq(a, b))


def _provably_equal(env: ShapeEnv) -> _Question:
    return _asking(lambda condition: env.decide(condition) is True)


def _runs(meta: Metadata, holds: _Question) -> list[tuple[Size, Size]]:
    """The (length, stride) of each run of evenly spaced elements, innermost first."""
    runs: list[tuple[Size, Size]] = []
    for size, stride in zip(reversed(meta.shape), reversed(meta.stride)):
        if size == 1:
            continue
        if runs and holds(stride, runs[-1][0] * runs[-1][1]):
            runs[-1] = (runs[-1][0] * size, runs[-1][1])
        elif not holds(size, 1):
            runs.append((size, stride))
    last = meta.stride[-1] if meta.stride else 1
    # Eager starts from the last stride even where that size is 1, which sets the strides of trailing 1s.
    return runs if runs and runs[0][1] == last else [(1, last), *runs]


def _strides_over_runs(env: ShapeEnv, meta: Metadata, shape: Shape, holds: _Question) -> Shape | None:
    """Lay `shape` over the tensor's runs. No new dimension may straddle two of them."""
    if shape == meta.shape and 1 not in shape:
        return meta.stride
    strides: list[Size] = []
    rest = list(reversed(shape))
    runs = _runs(meta, holds)
    for number, (length, stride) in enumerate(runs, 1):
        counts: list[Size] = [1, *accumulate(rest, operator.mul)]
        if number == len(runs):
            taken = len(rest)
        else:
            ends = list(enumerate(counts))[length != 1 :]
            tests = (operator.eq, _provably_equal(env), holds)  # from the cheapest to one that may guard
            taken = next((n for equal in tests for n, count in ends if equal(count, length)), -1)
            if taken < 0:
                return None
            while taken < len(rest) and rest[taken] == 1:
                taken += 1
        strides += [count * stride for count in counts[:taken]]
        del rest[:taken]
    return tuple(reversed(strides))


def _certain_strides(env: ShapeEnv, meta: Metadata, shape: Shape) -> Shape | None:
    if 0 in meta.shape or 0 in shape:
        return meta.stride if shape == meta.shape else strides_for(shape)
    strides = _strides_over_runs(env, meta, shape, operator.eq)
    return _strides_over_runs(env, meta, shape, _provably_equal(env)) if strides is None else strides


def view_strides(env: ShapeEnv, meta: Metadata, shape: Shape) -> Shape | None:
    """The strides of `view(shape)`, requiring what makes it possible; None if nothing does."""
    strides = _certain_strides(env, meta, shape)
    if strides is not None:
        return strides
    if is_hinted(env, empty := eq(product(meta.shape), 0)) and env.require(empty):
        return strides_for(shape)

    def typical(condition: Cond) -> bool:
        return bool(env.decide(condition) or (env.hinted(condition) and env.require(condition)))

    def possible(condition: Cond) -> bool:
        return env.decide_layout(condition) is not False and env.require(condition)

    for holds in (typical, possible):
        mark = env.checkpoint()
        strides = _strides_over_runs(env, meta, shape, _asking(holds))
        if strides is not None:
            return strides
        env.end_trial(mark)
    return None


def reshape_strides(env: ShapeEnv, meta: Metadata, shape: Shape) -> Shape | None:
    """The strides of `reshape(shape)` where it gives a view; None where it copies."""
    strides = _certain_strides(env, meta, shape)
    if strides is not None:
        return strides
    return _strides_over_runs(env, meta, shape, _asking(lambda c: choose_layout(env, c, meta.shape)))
