"""numpy for scalars and small tables. Scalars are Python's own numbers; what is not here is opaque."""

import math

from _interpreter import import_module

pi, e, inf, nan, newaxis = math.pi, math.e, math.inf, math.nan, None
Inf = inf


def __getattr__(name):
    # Most files import numpy and never use it, so the rest is read on first use.
    functions = vars(import_module("numpy._functions"))
    if name.startswith("_") or name not in functions["PUBLIC"]:
        raise AttributeError(name)
    return globals().setdefault(name, functions["PUBLIC"][name])
