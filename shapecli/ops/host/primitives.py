"""The functions that rules and helpers are built from. docs/ops.md describes each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from shapecli import codes, limits
from shapecli.findings import Failure
from shapecli.lang import Interpreter, python_error
from shapecli.lang.values import Opaque
from shapecli.ops.calls.dispatcher import Dispatcher
from shapecli.ops.calls.interceptors import InterpretedInterceptor
from shapecli.ops.definitions.overloads import INTEGERS
from shapecli.ops.definitions.targets import EAGER
from shapecli.ops.host import tracing
from shapecli.ops.host.gradient_attributes import history_of, need_gradients, set_grad_mode
from shapecli.ops.host.tensor_attributes import wrap_dim
from shapecli.ops.modules import ModuleCalls
from shapecli.ops.step import Step
from shapecli.ops.unbacked.fates import Fates
from shapecli.symbolic import Cond, ShapeEnv, Size, SymFloat, ge, total, unknown_float
from shapecli.tensor import (
    Device,
    DType,
    FakeMode,
    FakeTensor,
    JaggedTensor,
    Storage,
    contents,
    doubts,
    dtypes,
    layout,
    needs,
    views,
)
from shapecli.tensor import elementwise as pointwise
from shapecli.tensor.broadcast import broadcast_shapes, expanded_strides
from shapecli.tensor.devices import CONTIGUOUS
from shapecli.tensor.fake import show_shape
from shapecli.tensor.propagation import keeps_order, preserved_strides
from shapecli.tensor.subscripts import plan_subscript, subscript_items
from shapecli.tuples import NamedTuple

if TYPE_CHECKING:
    from shapecli.ops.host.rule_scope import RuleScope

_STEPS_PER_VALUE = 5


class RuleContext(NamedTuple):
    """All of a run that primitives, and so rules, can reach."""

    interpreter: Interpreter
    env: ShapeEnv
    mode: FakeMode
    step: Step
    fates: Fates
    dispatcher: Dispatcher
    modules: ModuleCalls
    rules: RuleScope


def _sizes(run: RuleContext, values: Sequence[Size]) -> tuple[Size, ...]:
    if not INTEGERS.issuperset(map(type, values)):
        raise python_error(
            "TypeError", f"sizes must be integers, not {run.interpreter.describe(list(values))}"
        )
    simplify = run.env.simplify
    return tuple([value if type(value) is int else simplify(value) for value in values])


def _shape(run: RuleContext, values: Sequence[Size]) -> tuple[Size, ...]:
    shape = _sizes(run, values)
    for size in shape:
        if not run.env.require(condition := size >= 0):
            raise needs.Unmet(
                codes.INVALID_ARGUMENT, f"the shape {show_shape(shape)} has a negative size", condition
            )
    return shape


def _strides(run: RuleContext, values: Sequence[Size], shape: Sequence[Size]) -> tuple[Size, ...]:
    if len(values) != len(shape):
        message = f"the shape {show_shape(shape)} and the strides {show_shape(values)} differ in length"
        raise Failure(codes.INVALID_ARGUMENT, message)
    return _sizes(run, values)


def make_tensor(
    run: RuleContext,
    shape: Sequence[Size],
    dtype: DType,
    device: Device,
    stride: Sequence[Size] | None = None,
) -> FakeTensor:
    if not isinstance(dtype, DType) or not isinstance(device, Device):
        raise python_error("TypeError", "make_tensor takes a shape, a dtype and a device")
    return run.mode.new_tensor(_shape(run, shape), dtype, device, stride and _strides(run, stride, shape))


def make_view(
    run: RuleContext,
    base: FakeTensor,
    shape: Sequence[Size],
    stride: Sequence[Size],
    offset: Size | None = None,
    dtype: DType | None = None,
) -> FakeTensor:
    (start,) = (base.offset,) if offset is None else _sizes(run, [offset])
    layout = _strides(run, stride, shape), start, base.storage
    view = run.mode.new_tensor(_sizes(run, shape), dtype or base.dtype, base.device, *layout)
    if run.dispatcher.follower:
        run.dispatcher.follower.view(view, base)
    return view


def same_place_in_new_storage(run: RuleContext, tensor: FakeTensor) -> FakeTensor:
    return FakeTensor(run.mode, tensor.meta, Storage(tensor.storage.allocated))


def become(run: RuleContext, tensor: FakeTensor, other: FakeTensor) -> FakeTensor:
    """Give `tensor` the metadata and storage of `other`, as `squeeze_` and `set_` do."""
    run.env.held.mark_read(doubts.about_sharing(tensor.meta))  # it may be another tensor itself
    tensor.meta, tensor.remembered = other.meta, None
    tensor.move_to(other.storage)
    return tensor


def resize(run: RuleContext, tensor: FakeTensor, shape: Sequence[Size], stride: Sequence[Size]) -> FakeTensor:
    become(run, tensor, make_view(run, tensor, _shape(run, shape), stride))
    if not run.env.decide(layout.fits_in_storage(tensor)):
        tensor.storage.allocated = tensor.meta
    return tensor


def new_dynamic_size(
    run: RuleContext,
    min: Size | None = 0,
    max: Size | None = None,
    role: str = "a data-dependent size",
    avoided_by: Sequence[Cond] = (),
) -> Any:
    low, high = (None if bound is None else _sizes(run, [bound])[0] for bound in (min, max))
    if low is not None and high is not None and run.env.decide(ge(high, low)) is False:
        raise Failure(codes.INVALID_ARGUMENT, f"a dynamic size cannot lie between {low} and {high}")
    unknown = [c for c in avoided_by if run.fates.first_doubt(c) or not run.env.decide(c)]
    return run.fates.make(low, high, role, unknown).value


def known_values(run: RuleContext, tensor: FakeTensor, most: int = contents.MOST_CONSTANTS) -> Any:
    values = contents.known_values(tensor, min(most, limits.SEQUENCE_LENGTH))
    run.interpreter.tick(_STEPS_PER_VALUE * len(values or ()))
    return values


def with_values(run: RuleContext, tensor: FakeTensor, values: Sequence[Any] | None) -> FakeTensor:
    run.interpreter.tick(2 * _STEPS_PER_VALUE * len(values or ()))
    return contents.set_values(tensor, values)


def telling_numbers(run: RuleContext, data: Any, shape: Sequence[int]) -> Any:
    from shapecli.lang.native import nested_numbers

    return nested_numbers.telling_numbers(run.interpreter, data, shape)


def unknown_floats(run: RuleContext, count: int) -> list[SymFloat]:
    run.interpreter.tick(4 * _STEPS_PER_VALUE * count)
    return [unknown_float() for _ in range(count)]


def unsupported(run: RuleContext, message: str) -> None:
    raise Failure(codes.UNSUPPORTED, message)


def set_defaults(run: RuleContext, dtype: DType | None = None, device: Device | None = None) -> None:
    for given in (dtype, device):
        if isinstance(given, Opaque):
            raise given.failure("the default for new tensors")
    run.mode.default_dtype = dtype or run.mode.default_dtype
    run.mode.default_device = device or run.mode.default_device


def push_interceptor(run: RuleContext, function: Any) -> InterpretedInterceptor:
    interceptor = InterpretedInterceptor(run.interpreter, function)
    run.dispatcher.interceptors.push(interceptor)
    return interceptor


def switch_grad_mode(run: RuleContext, enabled: Any, inferring: bool) -> None:
    if inferring:
        run.dispatcher.expect_inference()
    set_grad_mode(run.mode, run.interpreter.truth(enabled), inferring)


def without_gradients(run: RuleContext, function: Any, *args: Any) -> Any:
    """The call under `no_grad`, at less cost than a `with`."""
    enabled, run.mode.grad_enabled = run.mode.grad_enabled, False
    try:
        return run.interpreter.call(function, args)
    finally:
        run.mode.grad_enabled = enabled


def inherit_gradient(run: RuleContext, result: Any, *sources: Any) -> Any:
    if run.mode.history is not None:
        run.mode.history.inherit(result, sources)
    return result


def make_jagged(
    run: RuleContext, values: FakeTensor, offsets: FakeTensor, ragged_dim: int = 1
) -> JaggedTensor:
    run.dispatcher.expect_jagged()
    return run.mode.jagged_from(values, offsets, ragged_dim)


def cond(run: RuleContext, pred: Any, true_fn: Any, false_fn: Any, operands: Any = ()) -> Any:
    from shapecli.ops.host.control_flow import Branches

    return Branches(run).run(pred, true_fn, false_fn, operands)


def on_demand(run: RuleContext, base: FakeTensor, count: Size, item: Any, is_uniform: bool = False) -> Any:
    """A tuple of symbolic length whose views `item(n)` makes, for the user's own call; otherwise None."""
    explorer = run.interpreter.explorer
    if type(count) is int or explorer is None or len(run.step.ops) > 1 or run.dispatcher.follower:
        return None
    return explorer.on_demand(base, count, item, is_uniform)


def random_integer(run: RuleContext, low: Size, high: Size) -> Any:
    low, high = _sizes(run, [low, high])
    run.interpreter.host.require(
        low <= high, lambda: "ValueError: the range is empty", codes.INVALID_ARGUMENT
    )
    made = run.fates.make(low, high, "a random number")
    made.maker = "random"
    run.env.choices.random.add(made.name)
    return made.value


def _call(run: RuleContext, function: Any) -> Callable[[], Any]:
    return lambda: run.interpreter.call(function, [])


def remembered(run: RuleContext, tensor: FakeTensor, question: str, answer: Any) -> Any:
    if run.fates.target != EAGER:
        return run.fates.recall(tensor, question, _call(run, answer))
    from shapecli.ops.unbacked import readings

    return readings.read(run.fates, tensor, question, _call(run, answer))


def with_derived(
    run: RuleContext, result: FakeTensor, source: FakeTensor, operation: str, number: Size | None = None
) -> FakeTensor:
    from shapecli.ops.unbacked import readings

    return readings.set_derived(result, source, operation, number)


# These depend only on what the key of a remembered call holds, and change nothing but guards and writes.
PRIMITIVES: dict[str, Callable[..., Any]] = {
    # Questions about sizes
    "known": lambda run, condition: run.env.decide(condition) is True,
    "hinted": lambda run, condition: needs.is_hinted(run.env, condition),
    "typical": lambda run, value: run.env.hinted(value),
    "is_unbacked": lambda run, value: run.env.has_unbacked(value),
    "concrete": lambda run, size: run.env.specialize(size),
    "assume": lambda run, condition: run.env.assume(condition),
    "layout_choice": lambda run, condition, shape=(), default=False: doubts.choose_layout(
        run.env, condition, shape, default
    ),
    "require_of_layout": lambda run, condition, message, code, fix=None: needs.require_of_layout(
        run.env, condition, message, codes.named(code), fix
    ),
    "tracer_assumes": tracing.tracer_assumes,
    "tracer_doubts": tracing.tracer_doubts,
    "unsupported": unsupported,
    "on_demand": on_demand,
    # Shapes and dtypes
    "wrap_dim": lambda run, dim, rank: wrap_dim(run.interpreter, dim, rank),
    "total": lambda run, sizes: total(_sizes(run, sizes)),
    "broadcast_shapes": lambda run, *shapes: broadcast_shapes(run.env, shapes),
    "complete_shape": lambda run, tensor, shape: views.complete_shape(run.env, tensor, shape),
    "result_type": lambda run, *operands: pointwise.result_type(operands, run.mode.default_dtype),
    "promote_types": lambda run, a, b: dtypes.promote_types(a, b),
    "can_cast": lambda run, source, target: dtypes.can_cast(source, target),
    "default_dtype": lambda run: run.mode.default_dtype,
    "default_device": lambda run: run.mode.default_device,
    "common_device": lambda run, *tensors: pointwise.common_device(
        [t for t in tensors if type(t) is FakeTensor]
    ),
    # Results
    "make_tensor": make_tensor,
    "make_view": make_view,
    "elementwise": lambda run, operands, dtype, compute=None: pointwise.elementwise(
        run.mode, operands, dtype, compute
    ),
    "is_followed": lambda run: run.dispatcher.follower is not None,  # never so in a call that is remembered
    "mark_written": lambda run, tensor: tensor.storage.mark_written(),
    # Layout
    "strides_for": lambda run, shape, format=None: layout.strides_for(
        _sizes(run, shape), format or CONTIGUOUS
    ),
    "strides_in_order": lambda run, shape, order: layout.strides_in_order(_sizes(run, shape), order),
    "preserved_strides": lambda run, tensor: preserved_strides(run.env, tensor.meta),
    "expanded_strides": lambda run, t, shape: expanded_strides(run.env, t.meta, _sizes(run, shape)),
    "view_strides": lambda run, tensor, shape: views.view_strides(run.env, tensor.meta, _sizes(run, shape)),
    "reshape_strides": lambda run, tensor, shape: views.reshape_strides(
        run.env, tensor.meta, _sizes(run, shape)
    ),
    "with_unit_strides": lambda run, tensor, shape, strides: views.with_unit_strides(
        run.env, tensor.meta, _sizes(run, shape), _sizes(run, strides)
    ),
    "keeps_order": lambda run, t, format, condition: keeps_order(run.env, t.meta, format, condition),
    "contiguity": lambda run, tensor, format=CONTIGUOUS: layout.contiguity(doubts.consulted(tensor), format),
    "density": lambda run, tensor: layout.density(run.env, doubts.consulted(tensor)),
    "has_format": lambda run, tensor, format=CONTIGUOUS: layout.has_format(run.env, tensor.meta, format),
    "suggested_format": lambda run, tensor: layout.suggested_format(run.env, tensor.meta),
    "kept_in_format": lambda run, tensor, format: layout.kept_in_format(tensor, format),
    "view_or_copy": lambda run, result, source: doubts.view_or_copy(result, source),
    "read_layout": lambda run, tensor, with_units=True: doubts.read_layout(tensor, with_units),
    "self_overlap": lambda run, tensor: layout.self_overlap(tensor.meta),
    "overlap": lambda run, a, b, identical=False: layout.overlap(run.env, a, b, identical=identical),
    # Subscripts
    "subscript_items": lambda run, key: subscript_items(key),
    "plan_subscript": lambda run, tensor, items: plan_subscript(tensor, items),
    # Known values
    "known_values": known_values,
    "sole_value": lambda run, tensor: contents.sole_value(tensor),
    "is_eager": lambda run: run.fates.target == EAGER,
    "tracer_sees": tracing.tracer_sees,
    "telling_numbers": telling_numbers,
    "value_range": lambda run, tensor: contents.value_range(run.env, tensor),
    "with_values": with_values,
    "with_progression": lambda run, tensor, start, step=0: contents.set_progression(tensor, start, step),
    "with_range": lambda run, tensor, bounds: contents.set_range(tensor, bounds and _sizes(run, bounds)),
    "with_drawn": lambda run, tensor, *bounds: contents.set_drawn(tensor, *_sizes(run, bounds)),
    "keep_range": lambda run, target, result: contents.keep_range(run.env, target, result),
    "with_linear": lambda run, tensor, *terms: contents.set_linear(run.env, tensor, terms),
    "with_values_of": lambda run, tensor, source: contents.copy_values(run.env, tensor, source),
}
# These read or change more, so no call that uses one is remembered. In doubt, a primitive belongs here.
STATEFUL_PRIMITIVES: dict[str, Callable[..., Any]] = {
    # Storage
    "same_place_in_new_storage": same_place_in_new_storage,
    "become": become,
    "resize": resize,
    "fits_in_storage": lambda run, tensor: layout.fits_in_storage(tensor),
    "write_count": lambda run, tensor: tensor.storage.writes,
    # Data-dependent values
    "new_dynamic_size": new_dynamic_size,
    "new_dynamic_number": lambda run, dtype, item_of=None: run.fates.make_number(
        dtype, "the value of an element", item_of
    ),
    "unknown_floats": unknown_floats,
    "remembered": remembered,
    "with_derived": with_derived,
    "random_integer": random_integer,
    "read_in_own_step": lambda run, tensor: run.dispatcher.read_number(tensor, own_step=True),
    # Jagged tensors
    "make_jagged": make_jagged,
    "share_ragged_size": lambda run, offsets, copy: run.mode.share_ragged_size(offsets, copy),
    "jagged_parts": lambda run, tensor: (tensor.values, tensor.offsets, tensor.ragged_dim),
    # For the interpreted library
    "call_module": lambda run, module, forward, args, kwargs: run.modules.call(module, forward, args, kwargs),
    "set_defaults": set_defaults,
    "push_interceptor": push_interceptor,
    "remove_interceptor": lambda run, interceptor: run.dispatcher.interceptors.remove(interceptor),
    "rename_running_op": lambda run, name: run.step.rename_op(str(name)),
    "cond": cond,
    "traced_by": tracing.traced_by,
    "untraceable": tracing.untraceable,
    "see_message": tracing.see_message,
    "see_break": tracing.see_break,
    "see_conversion": tracing.see_conversion,
    "mark_size": tracing.mark_size,
    "call_traced": tracing.call_traced,
    "grad_mode": lambda run: (run.mode.grad_enabled, run.mode.inferring),
    "set_grad_mode": switch_grad_mode,
    "without_gradients": without_gradients,
    "meter": lambda run: run.mode.meter and run.mode.meter.functions,
    "autograd": lambda run: history_of(run.mode).functions,
    "need_gradients": lambda run: need_gradients(run.mode),
    "follows_gradients": lambda run: run.mode.history is not None,
    "inherit_gradient": inherit_gradient,
}
