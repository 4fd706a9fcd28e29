"""`backward` and `grad`: their arguments, brought into one form."""

from _interpreter import is_opaque, unchecked
from _shapecli import autograd, inherit_gradient, need_gradients, see_break

import torch


def _tensors(given, what):
    tensors = [given] if torch.is_tensor(given) or is_opaque(given) else list(given)
    for tensor in tensors:
        if not (torch.is_tensor(tensor) or is_opaque(tensor)):
            raise TypeError(f"{what} must be tensors, not {type(tensor).__name__}")
    return tensors


def _inputs(given):
    inputs = _tensors(given.values() if isinstance(given, dict) else given, "the inputs")
    if not inputs:
        raise RuntimeError("the inputs of a backward pass must not be empty")
    return inputs


def _starts(given, outputs):
    if given is None:
        return [None] * len(outputs)
    starts = [given] if torch.is_tensor(given) or is_opaque(given) else list(given)
    _tensors([start for start in starts if start is not None], "the gradients to start from")
    if len(starts) != len(outputs):
        raise RuntimeError(f"there are {len(outputs)} outputs, but {len(starts)} gradients to start from")
    return starts


def _unreadable(tensors):
    for tensor in tensors:
        if is_opaque(tensor):
            unchecked(
                "gradient", "this backward pass is not checked, since one of its tensors cannot be read"
            )
            return [tensor]
    return []


def backward(
    tensors, grad_tensors=None, retain_graph=None, create_graph=False, grad_variables=None, inputs=None
):
    see_break("backward")
    need_gradients()
    outputs, inputs = _tensors(tensors, "the outputs"), None if inputs is None else _inputs(inputs)
    starts = _starts(grad_variables if grad_tensors is None else grad_tensors, outputs)
    retains = create_graph if retain_graph is None else retain_graph
    if _unreadable(outputs + (inputs or [])):
        autograd().skip_backward()
    else:
        autograd().backward(outputs, starts, inputs, bool(retains), bool(create_graph))


def grad(
    outputs,
    inputs,
    grad_outputs=None,
    retain_graph=None,
    create_graph=False,
    only_inputs=True,
    allow_unused=None,
    is_grads_batched=False,
    materialize_grads=False,
):
    see_break("autograd.grad")
    if materialize_grads and allow_unused is False:
        raise ValueError("materialize_grads needs allow_unused to be True or left out")
    outputs, wanted = _tensors(outputs, "the outputs"), _inputs(inputs)
    if _unreadable(outputs + wanted):
        return tuple([torch.empty_like(tensor).requires_grad_(bool(create_graph)) for tensor in wanted])
    if not all(tensor.requires_grad for tensor in outputs + wanted):
        need_gradients()  # within `enable_grad`, the rest of the program may stay without
    starts = _starts(grad_outputs, outputs)
    if is_grads_batched:
        batch, starts = starts[0].shape[0], [start[0] for start in starts]
    retains = create_graph if retain_graph is None else retain_graph
    may_lack = bool(allow_unused or materialize_grads)
    found = autograd().grad(outputs, starts, wanted, bool(retains), bool(create_graph), may_lack)
    if is_grads_batched:
        found = [
            one if one is None else inherit_gradient(one.new_empty(batch, *one.shape), one) for one in found
        ]
    if materialize_grads:
        zeros = [torch.zeros_like(tensor, requires_grad=bool(create_graph)) for tensor in wanted]
        found = [zero if one is None else one for one, zero in zip(found, zeros)]
    return dict(zip(inputs, found)) if isinstance(inputs, dict) else tuple(found)
