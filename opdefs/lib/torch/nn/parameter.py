"""Parameters and buffers are ordinary tensors with a mark."""

from _interpreter import bound_method, unsupported

import torch


class _Marked(type):
    def __instancecheck__(cls, value):
        return isinstance(value, torch.Tensor) and getattr(value, cls._mark, False)

    def __call__(cls, *args, **kwargs):
        tensor = cls.__new__(cls, *args, **kwargs)
        if cls is not Parameter and cls is not Buffer:
            cls.__init__(tensor, *args, **kwargs)
        return tensor


class Parameter(metaclass=_Marked):
    _mark = "_is_parameter"

    def __init_subclass__(cls):
        cls._mark = f"_is_{cls.__name__}"

    def __new__(cls, data=None, requires_grad=True):
        tensor = torch.empty(0) if data is None else data.detach()
        if requires_grad and isinstance(tensor, torch.Tensor) and not can_have_gradient(tensor):
            raise RuntimeError(f"{tensor} cannot have a gradient; pass requires_grad=False")
        tensor._is_parameter = True
        tensor.requires_grad = requires_grad
        if cls is not Parameter:
            _lend_members(cls, tensor)
        return tensor

    def __init__(self, *args, **kwargs):
        pass


def _lend_members(subclass, tensor):
    """A tensor cannot change its class, so it gets the members of a subclass as attributes."""
    for kind in reversed(subclass.__mro__[: subclass.__mro__.index(Parameter)]):
        for name, member in vars(kind).items():
            if name == "__torch_function__" or isinstance(member, property):
                unsupported(f"a subclass of Parameter with `{name}`")
            if not name.startswith("__"):
                setattr(tensor, name, bound_method(member, tensor) if callable(member) else member)
        setattr(tensor, kind._mark, True)


class Buffer(metaclass=_Marked):
    _mark = "_is_buffer"

    def __new__(cls, data=None, *, persistent=True):
        tensor = torch.empty(0) if data is None else data.detach()
        tensor._is_buffer = True
        tensor.persistent = persistent
        return tensor


class UninitializedParameter(metaclass=_Marked):
    """Only PyTorch's own lazy layers make these."""

    _mark = "_is_uninitialized"

    def __new__(cls, *args, **kwargs):
        unsupported("an uninitialised tensor outside PyTorch's own lazy layers")


class UninitializedBuffer(UninitializedParameter):
    _mark = "_is_uninitialized_buffer"


def is_lazy(param):
    return isinstance(param, (UninitializedParameter, UninitializedBuffer))


def can_have_gradient(tensor):
    return tensor.dtype.is_floating_point or tensor.dtype.is_complex


def new_parameter(*shape, device=None, dtype=None):
    """A layer's parameter. Its values are never needed, so it is not initialised."""
    tensor = torch.empty(shape, device=device, dtype=dtype)
    if dtype is not None:
        return Parameter(tensor)
    tensor._is_parameter = tensor.requires_grad = True  # the usual case, without the checks
    return tensor
