"""One number for every dimension, or one for each."""


def _ntuple(n, name="parse"):
    return lambda x: (
        tuple(x) if isinstance(x, (list, tuple, range, str)) or hasattr(x, "__iter__") else (x,) * n
    )


_single, _pair, _triple, _quadruple = map(_ntuple, (1, 2, 3, 4))


def _reverse_repeat_tuple(t, n):
    return tuple(item for item in reversed(t) for _ in range(n))
