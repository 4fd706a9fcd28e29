"""Helpers for the layers' attributes."""


def _ntuple(n, name="parse"):
    return lambda x: (
        tuple(x) if isinstance(x, (list, tuple, range, str)) or hasattr(x, "__iter__") else (x,) * n
    )


_single, _pair, _triple, _quadruple = map(_ntuple, (1, 2, 3, 4))


def _reverse_repeat_tuple(t, n):
    return tuple(item for item in reversed(t) for _ in range(n))


class derived:
    """An attribute that is worked out when it is read, unless it has been assigned."""

    def __init__(self, compute):
        self.compute = compute

    def __get__(self, module, kind=None):
        return self if module is None else self.compute(module)
