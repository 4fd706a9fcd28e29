"""Triton. The body of a kernel is not read: a launch may write any tensor that it is given."""

import _shapecli
import torch
from _interpreter import opaque, unchecked

__version__ = "3.7.0"


def cdiv(x, y):
    return (x + y - 1) // y


def next_power_of_2(n):
    """It has no formula, so each doubling is a branch."""
    power = 0 if n <= 0 else 1
    while power < n:
        power *= 2
    return power


class Config:
    def __init__(self, kwargs, num_warps=4, num_stages=3, num_ctas=1, *more, **options):
        self.kwargs, self.num_warps, self.num_stages, self.num_ctas = kwargs, num_warps, num_stages, num_ctas


class JITFunction:
    def __init__(self, fn):
        self.fn, self.__name__ = fn, fn.__name__

    def __getitem__(self, grid):
        return self.run

    def run(self, *args, **kwargs):
        message = f"the Triton kernel `{self.__name__}` is not read, and may write the tensors that it gets"
        unchecked("triton-kernel", message)
        for value in torch.utils._pytree.tree_leaves([args, kwargs]):
            if torch.is_tensor(value):
                _shapecli.mark_written(value)
        return opaque("triton.compiler.CompiledKernel")

    def __call__(self, *args, **kwargs):
        raise RuntimeError(f"a Triton kernel is launched on a grid: {self.__name__}[grid](...)")


def jit(fn=None, **options):
    return JITFunction if fn is None else JITFunction(fn)


def autotune(*args, **options):
    return lambda kernel: kernel


heuristics = autotune
