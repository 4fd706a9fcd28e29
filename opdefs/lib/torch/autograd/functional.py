"""Jacobians and their products, in terms of `torch.func`. Results have a history only with `create_graph`."""

import torch
from torch import _derivatives


def _numbers(inputs):
    """The arguments, and `argnums` for all of them."""
    return (inputs, tuple(range(len(inputs)))) if isinstance(inputs, tuple) else ((inputs,), 0)


def jacobian(func, inputs, create_graph=False, strict=False, vectorize=False, strategy="reverse-mode"):
    args, argnums = _numbers(inputs)
    with torch.set_grad_enabled(create_graph):
        return _derivatives.jacrev(func, argnums)(*args)


def hessian(
    func, inputs, create_graph=False, strict=False, vectorize=False, outer_jacobian_strategy="reverse-mode"
):
    args, argnums = _numbers(inputs)
    with torch.set_grad_enabled(create_graph):
        return _derivatives.hessian(lambda *args: func(*args).reshape(()), argnums)(*args)


def vjp(func, inputs, v=None, create_graph=False, strict=False):
    with torch.set_grad_enabled(create_graph):
        output, pull = _derivatives.vjp(func, *_numbers(inputs)[0])
        found = pull(v)
    return output, found if isinstance(inputs, tuple) else found[0]


def jvp(func, inputs, v=None, create_graph=False, strict=False):
    args = _numbers(inputs)[0]
    with torch.set_grad_enabled(create_graph):
        return _derivatives.jvp(func, args, args if v is None else _numbers(v)[0])


def hvp(func, inputs, v=None, create_graph=False, strict=False):
    args, argnums = _numbers(inputs)
    gradient = _derivatives.grad(lambda *args: func(*args).reshape(()), argnums)
    _, product = jvp(gradient, inputs, v, create_graph)
    with torch.set_grad_enabled(create_graph):
        return func(*args), product


vhp = hvp
