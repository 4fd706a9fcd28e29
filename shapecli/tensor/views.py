"""Reading the same elements under another shape."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from shapecli import codes
from shapecli.findings import Failure
from shapecli.symbolic import Cond, ShapeEnv, Size, both, either, eq, exact_quotient, ne, product
from shapecli.symbolic.held import FORMAT, NO_DOUBTS, ORDER, SHARING, UNITS, Doubts, restated
from shapecli.tensor.devices import CONTIGUOUS
from shapecli.tensor.doubts import Questions, about_long_strides, inherit_strides
from shapecli.tensor.fake import FakeTensor, Metadata, Shape, show_shape
from shapecli.tensor.layout import CHANNELS_LAST_FORMAT, contiguity, strides_for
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


def _runs(meta: Metadata, holds: _Question) -> Iterator[tuple[Size | None, Size]]:
    """The (length, stride) of each run of evenly spaced elements, innermost first; the last has no length.

    A dimension is asked about only once the runs inside it are taken, so that no question is idle.
    """
    last = meta.stride[-1] if meta.stride else 1
    length: Size | None = None
    step = last
    for size, stride in zip(reversed(meta.shape), reversed(meta.stride)):
        if size == 1:
            continue
        if length is not None and holds(stride, length * step):
            length = length * size
        elif not holds(size, 1):
            # Eager starts from the last stride even where that size is 1, which sets those of trailing 1s.
            if length is not None or stride != last:
                yield 1 if length is None else length, step
            length, step = size, stride
    yield None, step


def _strides_over_runs(env: ShapeEnv, meta: Metadata, shape: Shape, holds: _Question) -> Shape | None:
    """Lay `shape` over the tensor's runs. No new dimension may straddle two of them."""
    if shape == meta.shape and 1 not in shape:
        return meta.stride
    strides: list[Size] = []
    rest = list(reversed(shape))
    for length, stride in _runs(meta, holds):
        counts: list[Size] = [1, *accumulate(rest, operator.mul)]
        if length is None:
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


def with_unit_strides(env: ShapeEnv, meta: Metadata, shape: Shape, strides: Shape) -> Shape:
    """A view's dimensions of 1 join the run inside them, so their strides turn on which sizes are 1."""
    if meta.stride == strides_for(meta.shape):
        return strides
    questions = Questions(env, shape)
    before, after = questions.with_units(meta.shape), questions.with_units(shape)
    env.held.add(questions.doubts(UNITS))
    return _certain_strides(env, meta._replace(shape=before), after) or strides


def _is_view_despite(env: ShapeEnv, meta: Metadata, shape: Shape, doubts: Doubts) -> bool:
    """Whether there is a view of this shape in every layout that the doubts leave possible."""
    if all(doubt.about == FORMAT for doubt in doubts):
        layouts = [strides_for(meta.shape, f) for f in (CONTIGUOUS, CHANNELS_LAST_FORMAT[len(meta.shape)])]
    else:
        layouts = [tuple(range(1, len(meta.shape) + 1))]  # no two of these make one run
    return all(_certain_strides(env, meta._replace(stride=stride), shape) is not None for stride in layouts)


def _doubts_of_viewing(env: ShapeEnv, meta: Metadata, shape: Shape) -> Doubts:
    """Those of the tensor's doubts on which it turns whether there is a view."""
    doubts = about_long_strides(meta)
    return NO_DOUBTS if not doubts or _is_view_despite(env, meta, shape, doubts) else doubts


def view_strides(env: ShapeEnv, meta: Metadata, shape: Shape) -> Shape | None:
    """The strides of `view(shape)`, requiring what makes it possible; None if nothing does."""
    env.held.mark_read(_doubts_of_viewing(env, meta, shape))
    inherit_strides(env, meta.doubts)
    strides = _certain_strides(env, meta, shape)
    if strides is None:
        strides = _required_strides(env, meta, shape)
    return strides and with_unit_strides(env, meta, shape, strides)


def _required_strides(env: ShapeEnv, meta: Metadata, shape: Shape) -> Shape | None:
    if is_hinted(env, empty := eq(product(meta.shape), 0)) and env.require(empty):
        return strides_for(shape)

    def typical(condition: Cond) -> bool:
        return bool(env.decide(condition) or (env.hinted(condition) and env.require(condition)))

    def possible(condition: Cond) -> bool:
        is_mistake = env.decide_layout(condition) is False and not env.choices.asker().rescued
        return not is_mistake and env.require(condition)

    for holds in (typical, possible):
        mark = env.checkpoint()
        strides = _strides_over_runs(env, meta, shape, _asking(holds))
        if strides is not None:
            return strides
        env.end_trial(mark)
    return None


def reshape_strides(env: ShapeEnv, meta: Metadata, shape: Shape) -> Shape | None:
    """The strides of `reshape(shape)` where it gives a view; None where it copies."""
    questions, about = Questions(env, meta.shape), UNITS
    strides = _certain_strides(env, meta, shape)
    if strides is None:
        strides = _strides_over_runs(env, meta, shape, _asking(lambda equal: questions.prefer(equal, False)))
    # If only a contiguous tensor could be viewed, a copy has the right strides at all sizes.
    if questions.assumed and (strides or not env.decide(either(both(*questions.assumed), contiguity(meta)))):
        questions, about = Questions(env, meta.shape), ORDER
        strides = _strides_over_runs(env, meta, shape, _asking(questions.ask))
    choices = questions.doubts(about) | _doubts_of_viewing(env, meta, shape)
    if strides is not None or choices:
        inherit_strides(env, meta.doubts)
        env.held.add(questions.doubts(about) | restated(choices, SHARING))
    return strides and with_unit_strides(env, meta, shape, strides)
