"""What the recorded examples have in scope."""

import torch
from torch import nn


def T(*shape, dtype=torch.float32):
    return torch.full(shape, 0.5 if dtype.is_floating_point else 0, dtype=dtype)


def L(*shape):
    return T(*shape, dtype=torch.int64)


def B(*shape):
    return T(*shape, dtype=torch.bool)


def autocast(function, *args, **kwargs):
    with torch.autocast("cpu"):
        return function(*args, **kwargs)


def show(value):
    if isinstance(value, torch.Tensor):
        strides = [stride for stride, size in zip(value.stride(), value.shape) if size > 1]
        layout = "" if value.is_contiguous() else f" strides {strides}"
        return f"{str(value.dtype).removeprefix('torch.')}{list(value.shape)}{layout}"
    if isinstance(value, nn.Module):
        return type(value).__name__ + show(dict(value.state_dict()))
    if isinstance(value, dict):
        return "{" + ", ".join([f"{key}: {show(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, (list, tuple)):
        return ("[{}]" if isinstance(value, list) else "({})").format(", ".join(map(show, value)))
    return "a function" if callable(value) else str(value)
