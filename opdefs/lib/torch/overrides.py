"""No tensor here overrides PyTorch's functions."""

from _interpreter import unsupported

from torch._switch import never, unmodelled

has_torch_function = has_torch_function_unary = has_torch_function_variadic = never


class TorchFunctionMode:
    def __enter__(self):
        unsupported(f"a mode that overrides PyTorch's functions, as {type(self).__name__} does,")

    def __exit__(self, kind, error, trace):
        return None


__getattr__ = unmodelled(__name__)
