"""TorchScript's decorators leave eager behaviour as it is."""

import torch
from torch._switch import never, unchanged

script = script_method = script_if_tracing = _script_if_tracing = trace = unchanged
ignore = unused = export = interface = _overload = _overload_method = unchanged
is_scripting = is_tracing = never


def annotate(the_type, the_value):
    return the_value


def Attribute(value, type):
    return value


def __getattr__(name):
    if name == "ScriptModule":
        return torch.nn.Module
    raise AttributeError(f"module 'torch.jit' has no attribute '{name}'")
