"""Stand-ins for the parts of PyTorch that have no bearing on shapes."""

from _interpreter import is_opaque
from _shapecli import see_break

import torch


class Switch:
    """A context manager that also decorates functions. As it is, it switches nothing."""

    def __init__(self, *args, **kwargs):
        pass

    def __enter__(self):
        return self

    def __exit__(self, kind, error, trace):
        return None

    def __call__(self, function):
        def within(*args, **kwargs):
            with self:
                return function(*args, **kwargs)

        within.__name__, within.__wrapped__ = getattr(function, "__name__", "within"), function
        return within


class Profiler(Switch):
    def __getattr__(self, name):
        return torch._unmodelled.member("torch.profiler.profile", name)


def unchanged(*args, **kwargs):
    """A decorator, with or without arguments, that has no bearing on shapes."""
    given = [*args[:1], *[kwargs[name] for name in ("fn", "func", "model", "mod", "obj") if name in kwargs]]
    if given and is_opaque(given[0]):
        return given[0]
    return given[0] if given and callable(given[0]) else unchanged


def nothing(*args, **kwargs):
    return None


def breaking(name):
    """It does nothing to shapes, but `torch.compile` cannot trace it."""
    return lambda *args, **kwargs: see_break(name)


def never(*args, **kwargs):
    return False


def unmodelled(module):
    """A module's `__getattr__`, which makes opaque the rest of what PyTorch has there."""
    return lambda name: torch._unmodelled.member(module, name)
