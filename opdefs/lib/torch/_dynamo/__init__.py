"""Hints to the tracer. They leave eager behaviour as it is, and count only under a target."""

from torch._dynamo import decorators
from torch._switch import nothing, unchanged, unmodelled
from torch.compiler import _break_graph, disable, is_compiling

__all__ = ["decorators", "disable", "is_compiling"]

mark_dynamic, mark_unbacked = decorators.mark_dynamic, decorators.mark_unbacked
allow_in_graph = unchanged
maybe_mark_dynamic = decorators.maybe_mark_dynamic
mark_static = reset = nothing
__getattr__ = unmodelled(__name__)


def graph_break(msg=""):
    _break_graph("`graph_break`", "remove this call")
