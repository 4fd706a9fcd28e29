"""Hints to the tracer, which leave eager behaviour as it is."""

from torch._switch import never, nothing, unchanged, unmodelled

disable = allow_in_graph = unchanged
mark_dynamic = maybe_mark_dynamic = mark_static = graph_break = reset = nothing
is_compiling = never
__getattr__ = unmodelled(__name__)
