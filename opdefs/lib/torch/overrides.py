"""No tensor here overrides PyTorch's functions."""

from torch._switch import never, unmodelled

has_torch_function = has_torch_function_unary = has_torch_function_variadic = never
__getattr__ = unmodelled(__name__)
