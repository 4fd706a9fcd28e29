"""numpy 2: exact shapes, dtypes and strides, and the values of small arrays. What is not here is opaque."""

import math

from _interpreter import import_module, opaque

pi, e, inf, nan, newaxis = math.pi, math.e, math.inf, math.nan, None
_PARTS = ("_ufuncs", "_creation", "_reductions", "_shaping", "_tables", "_linear", "_limits")


def __getattr__(name):
    # Most files import numpy and never use it, so the rest is read on first use.
    if import_module("numpy._unmodelled").is_listed(name):
        return opaque(f"numpy.{name}")
    public = import_module("numpy._public").PUBLIC
    for part in _PARTS:
        if name not in public:
            import_module(f"numpy.{part}")
    if name == "__all__":
        return [*public, "pi", "e", "inf", "nan", "newaxis", "random", "linalg"]
    if name not in public:
        raise AttributeError(f"module 'numpy' has no attribute '{name}'")
    return globals().setdefault(name, public[name])
