"""Gradient modes and custom functions. No gradient is ever computed."""

import torch
from torch._switch import Switch, nothing
from torch.autograd.function import Function

__all__ = ["Function", "Variable", "enable_grad", "grad", "inference_mode", "no_grad", "set_grad_enabled"]

# Programs run as under `no_grad`, unless they say otherwise.
_enabled = [False]


def is_grad_enabled():
    return _enabled[-1]


def is_inference_mode_enabled():
    return False


class _GradMode(Switch):
    enabled = False

    def __new__(cls, function=None, *args, **kwargs):
        mode = object.__new__(cls)
        return mode(function) if callable(function) else mode

    def __enter__(self):
        _enabled.append(self.enabled)

    def __exit__(self, kind, error, trace):
        _enabled.pop()


class no_grad(_GradMode):
    pass


class inference_mode(_GradMode):
    pass


class enable_grad(_GradMode):
    enabled = True


class set_grad_enabled(_GradMode):
    """Takes effect at once, and is undone only if it is then used in a `with` or as a decorator."""

    def __init__(self, mode):
        self.enabled, self._before = mode, _enabled[-1]
        _enabled[-1] = mode

    def __enter__(self):
        _enabled[-1] = self._before
        super().__enter__()

    def __call__(self, function):
        _enabled[-1] = self._before
        return super().__call__(function)


class _VariableType(type):
    def __instancecheck__(cls, value):
        return isinstance(value, torch.Tensor)


class Variable(metaclass=_VariableType):
    def __new__(cls, data, requires_grad=False, volatile=False):
        return data.detach().requires_grad_(requires_grad)


def grad(outputs, inputs, *args, **kwargs):
    return tuple(torch.empty_like(tensor) for tensor in ([inputs] if torch.is_tensor(inputs) else inputs))


backward = nothing
detect_anomaly = set_detect_anomaly = Switch
