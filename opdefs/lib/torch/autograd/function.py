"""`autograd.Function`. Its `backward` is interpreted when a backward pass reaches it."""

from _interpreter import is_unknown
from _shapecli import autograd, follows_gradients, grad_mode

import torch
from torch._switch import nothing


class FunctionCtx:
    to_save = dirty_tensors = non_differentiable = ()
    materialize_grads = True
    save_for_forward = nothing
    _unpack = None  # set while `backward` runs

    def save_for_backward(self, *tensors):
        self.to_save = tensors

    def mark_dirty(self, *tensors):
        self.dirty_tensors = tensors

    def mark_non_differentiable(self, *tensors):
        self.non_differentiable = tensors

    def set_materialize_grads(self, value):
        self.materialize_grads = value

    @property
    def saved_tensors(self):
        return self.to_save if self._unpack is None else self._unpack()

    saved_variables = saved_tensors

    def _run_backward(self, gradients, unpack, is_partial):
        if self._backward is None:
            return NotImplemented
        self._unpack, self._is_partial = unpack, is_partial
        try:
            given = self._backward(self, *gradients)
        finally:
            self._unpack = None
        return given if isinstance(given, tuple) else (given,)


def apply(name, forward, setup_context, backward, args, kwargs):
    """With `setup_context`, `forward` does not take the context."""
    context = FunctionCtx()
    context._backward = backward
    context.needs_input_grad = tuple([torch.is_tensor(value) and value.requires_grad for value in args])
    is_recorded = any(context.needs_input_grad) and grad_mode() == (True, False)
    with torch.no_grad():
        output = forward(*([context] if setup_context is None else []), *args, **kwargs)
        if setup_context is not None:
            setup_context(context, args, output)
    if not follows_gradients() or is_unknown(output):
        return output
    for value in context.to_save if is_recorded else ():
        if isinstance(value, (int, float, str, list, tuple, dict)):
            raise TypeError(f"save_for_backward takes only tensors and None, not {type(value).__name__}")
    outputs = autograd().apply_function(
        name, context, args, output if isinstance(output, tuple) else [output]
    )
    context.to_save = context.dirty_tensors = context.non_differentiable = ()  # the node has them now
    return tuple(outputs) if isinstance(output, tuple) else outputs[0]


def by_position(function, args, kwargs):
    """All arguments that can go by position, with defaults filled in."""
    import inspect

    args, kwargs = list(args), dict(kwargs)
    for parameter in list(inspect.signature(function).parameters.values())[len(args) :]:
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        if parameter.kind != parameter.KEYWORD_ONLY and parameter.name in kwargs:
            args.append(kwargs.pop(parameter.name))
        elif parameter.kind != parameter.KEYWORD_ONLY and parameter.default is not parameter.empty:
            args.append(parameter.default)
        elif parameter.default is not parameter.empty:
            kwargs.setdefault(parameter.name, parameter.default)
        elif parameter.name not in kwargs:
            raise TypeError(f"the argument `{parameter.name}` is missing")
    return tuple(args), kwargs


class Function(FunctionCtx):
    setup_context = backward = vjp = None

    @classmethod
    def apply(cls, *args, **kwargs):
        if cls.setup_context is not None:
            args, kwargs = by_position(cls.forward, args, kwargs)
        return apply(cls.__name__, cls.forward, cls.setup_context, cls.backward or cls.vjp, args, kwargs)

    def __call__(self, *args, **kwargs):
        raise RuntimeError(f"an autograd.Function is not called; use {type(self).__name__}.apply")


InplaceFunction = Function


def once_differentiable(fn):
    def once(context, *gradients):
        with torch.no_grad():
            given = fn(context, *gradients)
        sources = [gradient for gradient in gradients if torch.is_tensor(gradient) and gradient.requires_grad]
        if not (sources and torch.is_grad_enabled()):
            return given
        return apply("a once_differentiable backward", lambda *_: given, None, None, sources, {})

    return once
