"""PyTorch's own parametrizations. Each keeps the weight's shape."""

from torch.nn.modules.module import Module
from torch.nn.utils._norm_hooks import computed_from, norm_of, singular_vectors
from torch.nn.utils.parametrize import register_parametrization


class _SameShape(Module):
    def forward(self, *parts):
        return computed_from(*parts)


class _WeightNorm(_SameShape):
    def __init__(self, dim):
        super().__init__()
        self.dim = dim

    def right_inverse(self, weight):
        return norm_of(weight, self.dim), weight


class _SpectralNorm(_SameShape):
    pass


class _Orthogonal(_SameShape):
    pass


def weight_norm(module, name="weight", dim=0):
    return register_parametrization(module, name, _WeightNorm(dim))


def spectral_norm(module, name="weight", n_power_iterations=1, eps=1e-12, dim=None):
    weight, step = getattr(module, name), _SpectralNorm()
    for key, vector in zip(("_u", "_v"), singular_vectors(module, weight, dim) if weight.ndim > 1 else ()):
        step.register_buffer(key, vector)
    return register_parametrization(module, name, step)


def orthogonal(module, name="weight", orthogonal_map=None, *, use_trivialization=True):
    weight, step = getattr(module, name), _Orthogonal()
    if weight.ndim < 2:
        raise ValueError(f"`{name}` must be a matrix or a batch of them")
    if use_trivialization:
        side = max(weight.shape[-2:])
        step.register_buffer("base", weight.new_empty(*weight.shape[:-2], side, side).mT)
    return register_parametrization(module, name, step)
