"""`torch.compile` and its switches. They leave eager behaviour as it is, and count only under a target."""

from _shapecli import traced_by, untraceable

import torch
from torch._switch import Switch, nothing, unchanged, unmodelled

allow_in_graph = assume_constant_result = unchanged
reset = cudagraph_mark_step_begin = nothing
nested_compile_region = unchanged
set_stance = Switch
__getattr__ = unmodelled(__name__)


def compile(*args, **kwargs):
    model = unchanged(*args, **kwargs)
    if type(model) is not type(unchanged) and issubclass(type(model), torch.nn.Module):
        vars(model)["_was_compiled"] = True  # its keys have a prefix in PyTorch
    return model


def is_compiling():
    return traced_by() is not None


def is_dynamo_compiling():
    return (traced_by() or "").startswith("torch")


def is_exporting():
    return (traced_by() or "").startswith("export")


def _break_graph(subject, fix):
    if is_dynamo_compiling():
        untraceable(subject, "it breaks the graph, and the target stands for `fullgraph=True`", fix)


def disable(fn=None, *args, **kwargs):
    if fn is None:
        return disable
    if type(fn) is not type(disable) or traced_by(ever=True) is None:
        return unchanged(fn)

    def outside_the_graph(*args, **kwargs):
        _break_graph(f"the call of `{fn.__name__}`", "remove `disable` from it, or make it a custom op")
        return fn(*args, **kwargs)

    outside_the_graph.__name__, outside_the_graph.__wrapped__ = fn.__name__, fn
    return outside_the_graph
