"""What a loop runs over, where the number of items is symbolic."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from shapecli.lang import Value
from shapecli.ops.definitions.overloads import INTEGERS
from shapecli.ops.paths.loops.joining import expect_series
from shapecli.ops.paths.loops.series import (
    Counted,
    as_counted,
    is_series,
    new_series,
    parts_of,
    reversed_parts,
)
from shapecli.symbolic import ShapeEnv, Size, SymInt, ceil_div, size_max, size_min
from shapecli.symbolic.env import MOST_SIDES
from shapecli.tensor import FakeTensor

if TYPE_CHECKING:
    from shapecli.ops.host.primitives import RuleContext


def is_open(env: ShapeEnv, count: Size) -> bool:
    """Whether it is no plain number, and may be followed as it is."""
    count = env.simplify(count)
    return isinstance(count, SymInt) and env.may_follow(count)


def tuple_on_demand(
    context: RuleContext, base: FakeTensor, count: Size, item: Value, is_uniform: bool
) -> Value:
    """None where the count has so few values that each is better followed as a path."""
    low, high = context.env.bounds(count)
    if not is_open(context.env, count) or (low is not None and high is not None and high - low < MOST_SIDES):
        return None
    _note_plain(context, count, "a tuple of so many tensors")
    expect_series(context)
    views = _views(base, str(context.step.ops[0]), lambda n: context.interpreter.call(item, [n]))

    def view(position: Size) -> Value:
        if type(made := views(position)) is FakeTensor:
            made.has_double = True  # each look at the item makes another
        return made

    return new_series(context, tuple, [Counted(context.env.simplify(count), view, is_uniform)])


def _note_plain(context: RuleContext, size: Size, cause: str) -> None:
    if context.dispatcher.tracer:
        context.dispatcher.tracer.see_plain(size, cause)


def _views(base: FakeTensor, op: str, make: Callable[[Size], Value]) -> Callable[[Size], Value]:
    return make if base.mode.history is None else base.mode.history.deferred_views(base, op, make)


def counted_from(context: RuleContext, maker: str, args: Sequence[Value]) -> Counted | None:
    if maker == "range":
        return _range(context, args)
    sources = [_source(context, arg) for arg in (args[:1] if maker == "enumerate" else args)]
    if not sources or None in sources or (maker != "zip" and len(args) > 1 + (maker == "enumerate")):
        return None
    counted = [source for source in sources if source is not None]
    first = counted[0]
    if maker == "enumerate":
        start = args[1] if len(args) > 1 else 0
        return Counted(first.length, lambda n: (start + n, first.item(n))) if isinstance(start, int) else None
    if maker == "zip":
        length = context.env.simplify(size_min(*[source.length for source in counted]))
        return Counted(length, lambda n: tuple(source.item(n) for source in counted))
    return reversed_parts([first])[0] if maker == "reversed" else first


def _source(context: RuleContext, value: Value) -> Counted | None:
    if type(value) is Counted:
        return value
    if is_series(value):
        return as_counted(context.env, parts_of(value))
    if type(value) is FakeTensor and value.shape and is_open(context.env, value.shape[0]):
        _note_plain(context, value.shape[0], "a loop over a tensor")
        rows = _views(value, "unbind", lambda n: context.dispatcher.call_named("Tensor.select", value, 0, n))
        return Counted(value.shape[0], rows)
    return None


def _range(context: RuleContext, args: Sequence[Value]) -> Counted | None:
    env = context.env
    args = [
        context.dispatcher.call_named("Tensor.item", arg) if _is_integer_tensor(arg) else arg for arg in args
    ]
    bounds = [arg for arg in args if isinstance(arg, (int, SymInt)) and type(arg) in INTEGERS]
    if len(bounds) != len(args) or not 1 <= len(args) <= 3:
        return None
    for bound in bounds:
        _note_plain(context, bound, "`range`")
    start, stop, step = (0, bounds[0], 1) if len(bounds) == 1 else (*bounds, 1)[:3]
    sign = 1 if env.decide(step > 0) else -1 if env.decide(step < 0) else 0
    if not sign:
        return None
    count = env.simplify(size_max(ceil_div(sign * (stop - start), sign * step), 0))
    if type(count) is not int and not is_open(env, count):
        return None
    return Counted(count, lambda n: env.simplify(start + n * step))


def _is_integer_tensor(value: Value) -> bool:
    return type(value) is FakeTensor and value.dtype.is_integer
