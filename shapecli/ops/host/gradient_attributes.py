"""A tensor's `requires_grad`, `grad` and their kin, and the modes. They work with or without `autograd/`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang import UNKNOWN, Interpreter, Opaque, python_error
from shapecli.ops.operands import TENSORS
from shapecli.symbolic import eq, negate
from shapecli.tensor import FakeMode, FakeTensor
from shapecli.tensor.needs import require
from shapecli.tensor.variable import History, HistoryWanted


def history_of(mode: FakeMode) -> History:
    if mode.history is None:
        raise HistoryWanted(gradients_on=False)
    return mode.history


def need_gradients(mode: FakeMode) -> None:
    """A program that reaches a backward pass runs as in plain PyTorch, from its start."""
    if not mode.starts_with_gradients:
        raise HistoryWanted(gradients_on=True)


def set_grad_mode(mode: FakeMode, enabled: bool, inferring: bool) -> None:
    if enabled:
        history_of(mode)
    mode.grad_enabled, mode.inferring = enabled, inferring


def _grad_fn(tensor: FakeTensor) -> Any:
    return tensor.mode.history and tensor.mode.history.grad_fn(tensor)


def _grad(tensor: FakeTensor) -> Any:
    history = tensor.mode.history
    return history.grad_of(tensor) if history else tensor.variable and tensor.variable.grad


def _set_requires_grad(it: Interpreter, tensor: FakeTensor, flag: Any) -> None:
    if tensor.variable and _grad_fn(tensor):
        message = f"{tensor} is no leaf, so whether it requires a gradient cannot be changed"
        raise Failure(codes.AUTOGRAD, message, notes=["`.detach()` gives a leaf with the same data"])
    if type(flag) is Opaque:
        it.trust.value(flag, "to be true")
    tensor.want_gradient(type(flag) is Opaque or flag is UNKNOWN or it.truth(flag))


def requires_grad_(it: Interpreter, tensor: FakeTensor, requires_grad: Any = True) -> FakeTensor:
    if requires_grad is not True or not (tensor.variable and _grad_fn(tensor)):
        _set_requires_grad(it, tensor, requires_grad)
    return tensor


def _set_grad(it: Interpreter, tensor: FakeTensor, grad: Any) -> None:
    if type(grad) in TENSORS:
        fits = grad.ndim == tensor.ndim and grad.dtype is tensor.dtype
        for condition in (
            fits and grad.device.type == tensor.device.type,
            *map(eq, grad.shape, tensor.shape),
        ):
            require(
                tensor.mode.env,
                condition,
                lambda: f"{grad} cannot be the gradient of {tensor}",
                codes.AUTOGRAD,
            )
    elif grad is not None and grad is not UNKNOWN and type(grad) is not Opaque:
        raise python_error("TypeError", f"a gradient must be a tensor or None, not {it.describe(grad)}")
    variable = tensor.own_variable()
    tensor.mode.before_change(tensor)
    variable.grad, variable.grad_when = grad, True


def _set_data(it: Interpreter, tensor: FakeTensor, data: Any) -> None:
    if type(data) is FakeTensor:
        if tensor.requires_grad and not data.dtype.is_differentiable:
            raise Failure(codes.AUTOGRAD, f"{tensor} requires a gradient, so its data cannot become {data}")
        tensor.mode.before_change(tensor)
        tensor.meta, tensor.remembered = data.meta, None
        tensor.move_to(data.storage)
    elif type(data) is Opaque:
        it.trust.value(data, "to have the shape and dtype of the data that it replaces")
    elif data is not UNKNOWN:
        raise python_error("TypeError", f"a tensor's data must be a tensor, not {it.describe(data)}")


GETTERS: dict[str, Callable[[Any], Any]] = {
    "requires_grad": lambda tensor: tensor.requires_grad,
    "grad": _grad,
    "grad_fn": _grad_fn,
    "is_sparse": lambda tensor: negate(tensor.variable.dense_when) if tensor.variable else False,
    "is_leaf": lambda tensor: _grad_fn(tensor) is None,
    "_version": lambda tensor: history_of(tensor.mode).version(tensor),
    "retains_grad": lambda tensor: bool(tensor.variable and tensor.variable.retains_grad),
}
SETTERS: dict[str, Callable[[Interpreter, Any, Any], None]] = {
    "requires_grad": _set_requires_grad,
    "grad": _set_grad,
    "data": _set_data,
}
# These run the user's code, or need a tensor's history, so `torch.autograd` has them and they are no ops.
METHODS_OF_THE_LIBRARY = frozenset(
    ("backward", "retain_grad", "register_hook", "register_post_accumulate_grad_hook", "detach_", "_is_view")
)
