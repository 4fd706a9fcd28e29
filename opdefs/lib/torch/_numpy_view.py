"""`Tensor.numpy` and `torch.from_numpy`: an array and a tensor over the same memory."""

from _interpreter import is_foreign
from _shapecli import (
    known,
    known_values,
    make_tensor,
    make_view,
    mark_written,
    typical,
    with_values,
    write_count,
)
from numpy._array import Memory, is_small, view_of
from numpy._dtypes import dtype

import torch


class _Link:
    """Keeps what numpy and PyTorch know of the values in step. `start` is a tensor at the memory's start."""

    def __init__(self, start, is_whole):
        self.start, self._is_whole = start, is_whole
        self._writes = write_count(start)

    def refresh(self, memory):
        if write_count(self.start) != self._writes:
            self._writes, memory.values = write_count(self.start), _values(self.start, memory.count)

    def written(self, memory):
        mark_written(self.start)
        if self._is_whole:
            with_values(self.start, memory.values)
        self._writes = write_count(self.start)


def _values(start, count):
    values = known_values(make_view(start, [count], [1])) if is_small([count]) else None
    return None if values is None or None in values else list(values)


def to_array(tensor):
    tensor = tensor.cpu()
    shape, strides = tuple(tensor.shape), tensor.stride()
    is_empty = any(known(size == 0) for size in shape)
    count = 0 if is_empty else 1 + sum([(size - 1) * stride for size, stride in zip(shape, strides)])
    memory = Memory(count, _values(tensor, count))
    memory.link = _Link(make_view(tensor, [0], [1]), is_whole=False)
    return view_of(memory, shape, strides, 0, dtype(str(tensor.dtype).removeprefix("torch.")))


def to_tensor(array):
    memory = array._memory
    if any(exceeds(0, stride) for stride in array._strides):
        raise ValueError(f"{array} has a negative stride, which no tensor can have; pass a `.copy()` of it")
    if memory.link is None:
        whole = make_tensor([memory.count], getattr(torch, array.dtype.name), torch.device("cpu"))
        memory.link = _Link(with_values(whole, memory.values), is_whole=True)
    start = memory.link.start
    return make_view(start, array.shape, array._strides, start.storage_offset() + array._offset)


def exceeds(a, b):
    """Whether `a` is the greater wherever the two differ. Failing that, the hints decide, with no guard."""
    if not (is_foreign(a) or is_foreign(b)):
        return a > b
    return not known(a <= b) and (known(a >= b) or typical(a > b) is True)
