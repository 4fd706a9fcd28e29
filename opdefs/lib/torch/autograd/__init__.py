"""Gradient modes and custom functions. No gradient is ever computed."""

from _interpreter import unsupported

import torch
from torch._switch import Switch
from torch.autograd.function import Function

__all__ = ["Function", "Variable", "enable_grad", "grad", "inference_mode", "no_grad", "set_grad_enabled"]

# Programs run as under `no_grad`, unless they say otherwise.
_enabled = [False]
_inferring = [False]
_modes_used = {False}


def is_grad_enabled():
    return _enabled[-1]


def _was_grad_ever_enabled():
    return True in _modes_used


def is_inference_mode_enabled():
    return _inferring[-1]


class _GradMode(Switch):
    enabled = False

    def __new__(cls, function=None, *args, **kwargs):
        return cls()(function) if callable(function) else object.__new__(cls)

    def __enter__(self):
        _enabled.append(self.enabled)
        _modes_used.add(self.enabled)

    def __exit__(self, kind, error, trace):
        _enabled.pop()


class no_grad(_GradMode):
    pass


class inference_mode(_GradMode):
    def __init__(self, mode=True):
        self.enabled = not mode

    def __enter__(self):
        _inferring.append(not self.enabled)
        super().__enter__()

    def __exit__(self, kind, error, trace):
        _inferring.pop()
        super().__exit__(kind, error, trace)


class enable_grad(_GradMode):
    enabled = True


class set_grad_enabled(_GradMode):
    """Takes effect at once, and is undone only if it is then used in a `with` or as a decorator."""

    def __init__(self, mode):
        self.enabled, self._before = mode, _enabled[-1]
        _enabled[-1] = mode
        _modes_used.add(mode)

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


def grad(outputs, inputs, *args, allow_unused=None, is_grads_batched=False, **kwargs):
    if allow_unused or is_grads_batched:
        unsupported("autograd.grad with allow_unused or is_grads_batched")
    return tuple(torch.empty_like(tensor) for tensor in ([inputs] if torch.is_tensor(inputs) else inputs))


def backward(*args, **kwargs):
    unsupported("a backward pass")


def __getattr__(name):
    is_own_part = name in ("grad_mode", "variable")
    return torch.autograd if is_own_part else torch._unmodelled.member(__name__, name)


detect_anomaly = set_detect_anomaly = Switch
