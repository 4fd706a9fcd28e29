"""Helpers for parameters."""

import torch
from torch._switch import nothing
from torch.nn.utils._norm_hooks import remove_spectral_norm, remove_weight_norm, spectral_norm, weight_norm

__all__ = [
    "clip_grad_norm_", "clip_grad_value_", "parameters_to_vector", "remove_spectral_norm",
    "remove_weight_norm", "rnn", "skip_init", "spectral_norm", "vector_to_parameters", "weight_norm",
]  # fmt: skip

clip_grad_value_ = nothing


def clip_grad_norm_(parameters, *args, **kwargs):
    return torch.empty(())


clip_grad_norm = get_total_norm = clip_grad_norm_


def parameters_to_vector(parameters):
    return torch.cat([parameter.view(-1) for parameter in parameters])


def vector_to_parameters(vec, parameters):
    start = 0
    for parameter in parameters:
        parameter.data = vec[start : start + parameter.numel()].view_as(parameter)
        start += parameter.numel()


def skip_init(module_cls, *args, **kwargs):
    return module_cls(*args, **kwargs)


def __getattr__(name):
    is_own_part = name in ("clip_grad", "convert_parameters")
    return torch.nn.utils if is_own_part else torch._unmodelled.member(__name__, name)
