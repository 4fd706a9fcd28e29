"""Parameters and buffers are ordinary tensors with a mark."""

import torch


class _Marked(type):
    def __instancecheck__(cls, value):
        return isinstance(value, torch.Tensor) and hasattr(value, cls.mark)


class Parameter(metaclass=_Marked):
    mark = "_is_parameter"

    def __new__(cls, data=None, requires_grad=True):
        tensor = torch.empty(0) if data is None else data.detach()
        if requires_grad and isinstance(tensor, torch.Tensor) and not can_have_gradient(tensor):
            raise RuntimeError(f"{tensor} cannot have a gradient; pass requires_grad=False")
        tensor._is_parameter = True
        tensor.requires_grad = requires_grad
        return tensor


class Buffer(metaclass=_Marked):
    mark = "_is_buffer"

    def __new__(cls, data=None, *, persistent=True):
        tensor = torch.empty(0) if data is None else data.detach()
        tensor._is_buffer = True
        tensor.persistent = persistent
        return tensor


class UninitializedParameter(metaclass=_Marked):
    """Lazy layers here make their parameters on the first call, so nothing is ever one of these."""

    mark = "_is_uninitialized"


def can_have_gradient(tensor):
    return tensor.dtype.is_floating_point or tensor.dtype.is_complex


def new_parameter(*shape, device=None, dtype=None):
    """A layer's parameter. Its values are never needed, so it is not initialised."""
    return Parameter(torch.empty(shape, device=device, dtype=dtype))
