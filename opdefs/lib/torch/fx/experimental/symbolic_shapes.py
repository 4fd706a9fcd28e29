"""Questions about sizes that have an answer even where the data decides."""

from _shapecli import is_unbacked, known

import torch
from torch._switch import unmodelled


def _answer(condition, default):
    """Eager PyTorch gives the true answer, so the default holds only under a guard."""
    if is_unbacked(condition) and not known(torch.sym_not(condition) if default else condition):
        torch._check(condition if default else torch.sym_not(condition))
        return default
    return bool(condition)


def guard_or_false(a):
    return _answer(a, False)


def guard_or_true(a):
    return _answer(a, True)


def statically_known_true(x):
    return _answer(x, False)


def statically_known_false(x):
    return not _answer(x, True)


def sym_and(x, *others):
    return all([x, *others])


def sym_or(x, *others):
    return any([x, *others])


def sym_eq(x, y):
    return tuple(x) == tuple(y) if isinstance(x, (list, tuple)) else x == y


__getattr__ = unmodelled(__name__)
