"""`torch.compile` and its switches leave eager behaviour as it is."""

import torch
from torch._switch import Switch, never, nothing, unchanged, unmodelled


def compile(*args, **kwargs):
    model = unchanged(*args, **kwargs)
    if type(model) is not type(unchanged) and issubclass(type(model), torch.nn.Module):
        vars(model)["_was_compiled"] = True  # its keys have a prefix in PyTorch
    return model


disable = allow_in_graph = assume_constant_result = unchanged
is_compiling = is_dynamo_compiling = is_exporting = never
reset = cudagraph_mark_step_begin = nothing
nested_compile_region = unchanged
set_stance = Switch
__getattr__ = unmodelled(__name__)
