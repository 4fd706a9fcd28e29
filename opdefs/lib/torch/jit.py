"""TorchScript's decorators leave eager behaviour as it is."""

import torch
from torch._switch import never, unchanged

script = script_method = script_if_tracing = _script_if_tracing = freeze = unchanged
ignore = unused = export = interface = _overload = _overload_method = unchanged
is_scripting = is_tracing = never


def annotate(the_type, the_value):
    return the_value


def Attribute(value, type):
    return value


def fork(func, *args, **kwargs):
    return [func(*args, **kwargs)]


def wait(future):
    return future[0]


def __getattr__(name):
    if name == "trace":
        return torch._tracing.trace
    if name == "ScriptModule":
        return torch.nn.Module
    return torch._unmodelled.member(__name__, name)
