"""`Tensor.numpy`."""

from _shapecli import known_values
from numpy._array import build, dtype


def to_array(tensor):
    return build(tensor.shape, dtype(str(tensor.dtype).removeprefix("torch.")), lambda: _listed(tensor))


def _listed(tensor):
    values = known_values(tensor)
    return None if values is None or None in values else list(values)
