"""Watching the calls of one op within an example, in PyTorch's process, to see what kind of op it is."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from shapecli.optools.verify import eager
from shapecli.optools.verify.observations import Conduct, Probe
from shapecli.tensor import show_shape

_Run = Callable[[Callable[[Any], Any]], list[Any]]


def conduct(probe: Probe) -> list[Conduct]:
    """What each call of the op does, as far as the example gets."""
    import torch

    seen = []

    def watch(mode: Any, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        call = args, kwargs or {}
        if _name_of(function) not in probe.names:
            return function(*call[0], **call[1])

        def run(change: Callable[[Any], Any]) -> list[Any]:
            changed, keywords = _mapped(call, change)
            keywords.pop("out", None)
            return tensors_within(function(*changed, **keywords))

        breach = _pointwise_breach(run, tensors_within((args, {**call[1], "out": None})))
        result, operands = function(*call[0], **call[1]), tensors_within(call)
        seen.append(Conduct(any(_is_view(tensor, operands) for tensor in tensors_within(result)), breach))
        return result

    eager.observe(
        probe.trial, type("Watcher", (torch.overrides.TorchFunctionMode,), {"__torch_function__": watch})
    )
    return seen


def _name_of(function: Any) -> str:
    """`add` for `torch.add` and `aten.add.Tensor`; `T` for reading that property."""
    named = function.__self__ if function.__name__ == "__get__" else function
    return str(named.__name__).partition(".")[0]


def _mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    import torch

    if isinstance(value, dict):
        return {key: _mapped(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [_mapped(item, change) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return change(value) if isinstance(value, torch.Tensor) else value


def tensors_within(value: Any) -> list[Any]:
    found: list[Any] = []
    _mapped(value, found.append)
    return found


def _is_view(result: Any, operands: list[Any]) -> bool:
    is_new = all(result is not operand for operand in operands)
    return is_new and any(result.untyped_storage() is operand.untyped_storage() for operand in operands)


def _pointwise_breach(run: _Run, operands: list[Any]) -> str | None:
    try:
        return next(_breaches(run, operands), None)
    except Exception:
        return "it refuses operands that are cut alike, or takes some that do not broadcast"


def _breaches(run: _Run, operands: list[Any]) -> Iterator[str]:
    """A pointwise op gives the broadcast shape, and for a part of its operands that part of its result."""
    import torch

    shape, state = torch.broadcast_shapes(*(operand.shape for operand in operands)), torch.get_rng_state()
    whole = run(torch.clone)
    if not whole or not operands:
        yield "it does not map tensors to tensors"
    for result in whole:
        if result.shape != shape:
            yield f"it gives {show_shape(result.shape)} where its operands broadcast to {show_shape(shape)}"
    is_random = not torch.equal(state, torch.get_rng_state())
    for dim in range(-len(shape), 0):
        for result, part in zip(whole, run(lambda operand: _without_first(operand, dim).clone())):  # noqa: B023
            wanted = _without_first(result, dim)
            if part.shape != wanted.shape or not (is_random or _is_close(part, wanted)):
                yield f"its elements depend on their neighbours or their place in dimension {dim}"


def _without_first(tensor: Any, dim: int) -> Any:
    is_long = tensor.ndim >= -dim and tensor.shape[dim] > 1
    return tensor.narrow(dim, 1, tensor.shape[dim] - 1) if is_long else tensor


def _is_close(one: Any, other: Any) -> bool:
    """Vector and scalar code round differently, by a place of a half-precision number at most."""
    import torch

    tolerance = 1e-2 if one.dtype in (torch.float16, torch.bfloat16) else 1e-5
    return bool(torch.allclose(one, other, rtol=tolerance, atol=1e-12, equal_nan=True))
