"""What jaxtyping's names are at run time. The checks of annotations read the source, not these objects."""

from contextlib import nullcontext
from typing import Union

import torch
from _interpreter import fits_annotation, unsupported

_DTYPES = """Shaped Num Real Inexact Float Complex Integer Int UInt Bool Key BFloat16 Float16 Float32 Float64
    Complex64 Complex128 Int2 Int4 Int8 Int16 Int32 Int64 UInt2 UInt4 UInt8 UInt16 UInt32 UInt64 Float4e2m1fn
    Float8e4m3b11fnuz Float8e4m3fn Float8e4m3fnuz Float8e5m2 Float8e5m2fnuz"""


class AnnotationError(Exception):
    pass


class TypeCheckError(TypeError):
    pass


class AbstractArray:
    def __init__(self, dtype, array_type, dim_str):
        self.dtype, self.array_type, self.dim_str = dtype, array_type, dim_str

    def __or__(self, other):
        return Union.__getitem__((self, other))

    __ror__ = __or__

    def __instancecheck__(self, value):
        kind, inner, axes = self.dtype.__name__, self.array_type, self.dim_str
        while isinstance(inner, AbstractArray):
            kind = inner.dtype.__name__ if kind == "Shaped" else kind
            inner, axes = inner.array_type, f"{axes} {inner.dim_str}"
        if inner is not torch.Tensor:
            unsupported("`isinstance` with an annotation of anything but `torch.Tensor`")
        return fits_annotation(value, kind, axes)


class AbstractDtype:
    def __class_getitem__(cls, parts):
        return AbstractArray(cls, *parts)


class PyTree:
    def __class_getitem__(cls, parts):
        return cls


def jaxtyped(fn=None, *, typechecker=None):
    if isinstance(fn, str):
        return nullcontext()
    return jaxtyped if fn is None else fn


def install_import_hook(modules, typechecker):
    return nullcontext()


def print_bindings():
    pass


for _name in _DTYPES.split():
    globals()[_name] = type(_name, (AbstractDtype,), {})
