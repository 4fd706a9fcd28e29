"""`torch.jit.trace`, whose result does on every call what the function did on the example."""

from _interpreter import unchecked, unsupported
from _shapecli import push_interceptor, remove_interceptor

import torch


def _with_its_ops(function, args, kwargs):
    names = []

    def note(op, args, kwargs, proceed):
        names.append(op.name)
        return proceed(args, kwargs)

    interceptor = push_interceptor(note)
    try:
        return function(*args, **kwargs), names
    finally:
        remove_interceptor(interceptor)


def _replay(function, traced_ops, args, kwargs):
    result, ops = _with_its_ops(function, args, kwargs)
    if ops != traced_ops:
        unsupported("calling a traced function on inputs for which its Python code takes another course")
    unchecked("traced", "a traced function is taken to have kept no size of its example as a constant")
    return result


class _Traced(torch.nn.Module):
    """It shares the members of the module."""

    def __init__(self, module, ops):
        vars(self).update(vars(module), _forward_hooks={}, _forward_pre_hooks={}, _traced=(module, ops))

    def forward(self, *args, **kwargs):
        return _replay(*self._traced, args, kwargs)


def trace(func, example_inputs=None, *args, example_kwarg_inputs=None, **options):
    is_one = not isinstance(example_inputs, (tuple, list)) and example_inputs is not None
    _, ops = _with_its_ops(
        func, [example_inputs] if is_one else example_inputs or (), example_kwarg_inputs or {}
    )
    if isinstance(func, torch.nn.Module):
        return _Traced(func, ops)
    return lambda *args, **kwargs: _replay(func, ops, args, kwargs)
