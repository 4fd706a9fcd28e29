"""`Tensor.numpy`, and the memory that it and `torch.from_numpy` share."""

from _shapecli import known_values, make_tensor, mark_written, with_values_of
from numpy._array import build, dtype


def to_array(tensor):
    array = build(tensor.shape, dtype(str(tensor.dtype).removeprefix("torch.")), lambda: _listed(tensor))
    strides = tensor.cpu().stride()
    array._laid_out = lambda new: with_values_of(make_tensor(new.shape, new.dtype, new.device, strides), new)
    share(array, tensor)
    return array


def share(array, tensor):
    array.watch(lambda: mark_written(tensor))
    return tensor


def _listed(tensor):
    values = known_values(tensor)
    return None if values is None or None in values else list(values)
