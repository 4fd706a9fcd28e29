"""Of the tracer's internals, only `symbolic_shapes` is modelled."""

from torch._switch import unmodelled

from . import symbolic_shapes as symbolic_shapes

__getattr__ = unmodelled(__name__)
