"""`autograd.Function`: only `forward` runs."""

import torch
from torch._switch import nothing, unchanged

once_differentiable = unchanged


class FunctionCtx:
    saved_tensors = ()
    save_for_forward = mark_dirty = mark_non_differentiable = set_materialize_grads = nothing

    def save_for_backward(self, *tensors):
        self.saved_tensors = tensors


class Function(FunctionCtx):
    setup_context = None

    @classmethod
    def apply(cls, *args, **kwargs):
        context = FunctionCtx()
        context.needs_input_grad = (False,) * len(args)
        with torch.no_grad():
            output = cls.forward(*([context] if cls.setup_context is None else []), *args, **kwargs)
        if cls.setup_context is not None:
            cls.setup_context(context, args, output)
        return output

    def __call__(self, *args, **kwargs):
        raise RuntimeError(f"an autograd.Function is not called; use {type(self).__name__}.apply")


InplaceFunction = Function
