"""The modes of gradients. What a backward pass needs loads when it is first asked for."""

from _interpreter import is_generator_function
from _shapecli import grad_mode, set_grad_mode

import torch
from torch._switch import Switch

_ELSEWHERE = {"Function": "function", "backward": "_passes", "grad": "_passes", "detach_": "_methods"}
__all__ = ["Function", "Variable", "backward", "enable_grad", "grad", "inference_mode", "no_grad"]
__all__ += ["set_grad_enabled"]


def is_grad_enabled():
    return grad_mode()[0]


def is_inference_mode_enabled():
    return grad_mode()[1]


class _GradMode(Switch):
    """Programs run as under `no_grad`, unless they say otherwise."""

    enabled = False
    inferring = None
    _before = ()

    def __new__(cls, function=None, *args, **kwargs):
        return cls()(function) if callable(function) else object.__new__(cls)

    def __enter__(self):
        before = grad_mode()
        self._before = (before, self._before)
        set_grad_mode(self.enabled, before[1] if self.inferring is None else self.inferring)

    def __exit__(self, kind, error, trace):
        before, self._before = self._before
        set_grad_mode(*before)

    def __call__(self, function):
        if not is_generator_function(function):
            return super().__call__(function)

        def resumed(*args, **kwargs):
            """The mode holds only while the generator runs."""
            advance, items = super(_GradMode, self).__call__(next), function(*args, **kwargs)
            while (item := advance(items, resumed)) is not resumed:
                yield item

        return resumed


class no_grad(_GradMode):
    pass


class inference_mode(_GradMode):
    def __init__(self, mode=True):
        self.enabled, self.inferring = not mode, bool(mode)


class enable_grad(_GradMode):
    enabled = True


class set_grad_enabled(_GradMode):
    """Takes effect at once, and is undone only if it is then used in a `with` or as a decorator."""

    def __init__(self, mode):
        self.enabled, self._found = mode, grad_mode()
        set_grad_mode(mode, self._found[1])

    def _undo(self):
        if self._found is not None:
            set_grad_mode(*self._found)
            self._found = None

    def __enter__(self):
        self._undo()
        super().__enter__()

    def __call__(self, function):
        self._undo()
        return super().__call__(function)


class _VariableType(type):
    def __instancecheck__(cls, value):
        return isinstance(value, torch.Tensor)


class Variable(metaclass=_VariableType):
    def __new__(cls, data, requires_grad=False, volatile=False):
        torch.compiler._break_graph("`Variable`", "use the tensor itself")
        return data.detach().requires_grad_(requires_grad)


def __getattr__(name):
    if name in _ELSEWHERE:
        return getattr(getattr(torch.autograd, _ELSEWHERE[name]), name)
    is_own_part = name in ("grad_mode", "variable")
    return torch.autograd if is_own_part else torch._unmodelled.member(__name__, name)


detect_anomaly = set_detect_anomaly = Switch
