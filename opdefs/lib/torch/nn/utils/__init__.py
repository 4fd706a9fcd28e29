"""Helpers for parameters."""

import torch
from torch.nn.utils._norm_hooks import remove_spectral_norm, remove_weight_norm, spectral_norm, weight_norm

__all__ = [
    "clip_grad_norm_", "clip_grad_value_", "parameters_to_vector", "remove_spectral_norm",
    "remove_weight_norm", "rnn", "skip_init", "spectral_norm", "vector_to_parameters", "weight_norm",
]  # fmt: skip


def _listed(tensors):
    return [tensors] if torch.is_tensor(tensors) else list(tensors)


def _gradients(parameters):
    return [parameter.grad for parameter in _listed(parameters) if parameter.grad is not None]


def _dense(gradients):
    torch.autograd._methods.refuse_sparse(gradients, "clipping")
    return gradients


def get_total_norm(tensors, norm_type=2.0, error_if_nonfinite=False, foreach=None):
    tensors = _dense(_listed(tensors))
    if not tensors:
        return torch.tensor(0.0)
    dtype = tensors[0].dtype
    for other in {tensor.dtype for tensor in tensors}:
        dtype = torch.promote_types(dtype, other)
    return torch.empty((), dtype=dtype.to_real(), device=tensors[0].device)


def clip_grad_value_(parameters, clip_value, foreach=None):
    torch.autograd._methods.rewrite(_dense(_gradients(parameters)))


def clip_grads_with_norm_(parameters, max_norm, total_norm, foreach=None):
    torch.autograd._methods.rewrite(_gradients(parameters))


def clip_grad_norm_(parameters, max_norm, norm_type=2.0, error_if_nonfinite=False, foreach=None):
    gradients = _gradients(parameters)
    torch.autograd._methods.rewrite(gradients)
    return get_total_norm(gradients)


clip_grad_norm = clip_grad_norm_


def parameters_to_vector(parameters):
    return torch.cat([parameter.view(-1) for parameter in parameters])


def vector_to_parameters(vec, parameters):
    start = 0
    for parameter in parameters:
        parameter.data = vec[start : start + parameter.numel()].view_as(parameter)
        start += parameter.numel()


def _weights_in_format(rank):
    def convert(module, memory_format):
        kinds = getattr(torch.nn, f"Conv{rank}d"), getattr(torch.nn, f"ConvTranspose{rank}d")
        for inner in module.modules():
            if isinstance(inner, kinds):
                inner.weight.data = inner.weight.data.clone(memory_format=memory_format)
        return module

    return convert


convert_conv2d_weight_memory_format, convert_conv3d_weight_memory_format = map(_weights_in_format, (2, 3))


def skip_init(module_cls, *args, **kwargs):
    return module_cls(*args, **kwargs)


def __getattr__(name):
    is_own_part = name in ("clip_grad", "convert_parameters")
    return torch.nn.utils if is_own_part else torch._unmodelled.member(__name__, name)
