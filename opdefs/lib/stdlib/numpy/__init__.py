"""numpy for scalars and small tables. What is not here is opaque."""

import math

from _interpreter import import_module

pi, e, inf, nan, newaxis = math.pi, math.e, math.inf, math.nan, None
Inf = inf


def __getattr__(name):
    # Most files import numpy and never use it, so the rest is read on first use.
    public = import_module("numpy._functions").PUBLIC
    for module in ("_functions", "_tables", "_linear"):
        import_module(f"numpy.{module}")
        if name in public:
            return globals().setdefault(name, public[name])
    if name == "__all__":
        return [*public, "pi", "e", "inf", "nan", "newaxis", "random", "linalg"]
    raise AttributeError(name)
