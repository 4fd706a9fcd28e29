"""TorchScript's decorators leave eager behaviour as it is."""

import builtins

import torch
from torch._switch import never, unchanged

script = script_method = script_if_tracing = _script_if_tracing = freeze = unchanged
ignore = unused = export = interface = _overload = _overload_method = unchanged
is_scripting = is_tracing = never


def annotate(the_type, the_value):
    return the_value


def isinstance(obj, target_type):
    """Unlike Python's, it also looks at the items of a `List[Tensor]` and the like."""
    import typing

    origin, args = typing.get_origin(target_type), typing.get_args(target_type)
    if builtins.isinstance(target_type, tuple) or origin is typing.Union:
        return any(isinstance(obj, choice) for choice in args or target_type)
    if origin not in (list, tuple, dict):
        return builtins.isinstance(obj, target_type)
    if not builtins.isinstance(obj, origin):
        return False
    if origin is tuple:
        return len(obj) == len(args) and all(map(isinstance, obj, args))
    if origin is dict:
        return all(isinstance(key, args[0]) and isinstance(value, args[1]) for key, value in obj.items())
    return all(isinstance(item, args[0]) for item in obj)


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
