"""The older reparametrisations: a hook makes the weight again before each call."""

from _shapecli import inherit_gradient

import torch
from torch.nn.parameter import Parameter


def computed_from(*parts):
    """A weight like the last of the tensors that it is computed from. Autograd saves them all."""
    weight = torch.empty_like(parts[-1])
    if torch.is_grad_enabled():
        inherit_gradient(weight, torch.ops.shapecli.keeping(weight, list(parts)))
    return weight


class _Hook:
    """The weight has the shape and dtype of the last of the parameters whose names end in `sources`."""

    def __init__(self, name, dim):
        self.name, self.dim = name, dim

    def __call__(self, module, inputs):
        setattr(
            module, self.name, computed_from(*[getattr(module, f"{self.name}_{end}") for end in self.sources])
        )

    def install(self, module, **parameters):
        if not isinstance(getattr(module, self.name), Parameter):
            raise RuntimeError(f"`{self.name}` of {type(module).__name__} is not a parameter")
        delattr(module, self.name)
        for suffix, tensor in parameters.items():
            module.register_parameter(f"{self.name}_{suffix}", Parameter(tensor))
        self(module, None)
        module.register_forward_pre_hook(self)
        return module

    def remove(self, module):
        setattr(module, self.name, Parameter(getattr(module, self.name)))
        for suffix in self.suffixes:
            delattr(module, f"{self.name}_{suffix}")

    @classmethod
    def uninstall(cls, module, name="weight"):
        for key, hook in list(module._forward_pre_hooks.items()):
            if isinstance(hook, cls) and hook.name == name:
                del module._forward_pre_hooks[key]
                hook.remove(module)
                return module
        raise ValueError(f"`{name}` of {type(module).__name__} has no {cls.__name__}")


class WeightNorm(_Hook):
    sources, suffixes = ("g", "v"), ("g", "v")


class SpectralNorm(_Hook):
    sources, suffixes = ("orig",), ("orig", "u", "v")


def norm_of(weight, dim):
    return torch.norm_except_dim(weight, 2, -1 if dim is None else dim)


def singular_vectors(module, weight, dim):
    rows = weight.shape[int(getattr(module, "transposed", False)) if dim is None else dim]
    return weight.new_empty(rows), weight.new_empty(weight.numel() // rows)


def weight_norm(module, name="weight", dim=0):
    weight = getattr(module, name)
    return WeightNorm(name, dim).install(module, g=norm_of(weight, dim), v=weight)


def spectral_norm(module, name="weight", n_power_iterations=1, eps=1e-12, dim=None):
    weight = getattr(module, name)
    for suffix, vector in zip("uv", singular_vectors(module, weight, dim)):
        module.register_buffer(f"{name}_{suffix}", vector)
    with torch.no_grad():
        return SpectralNorm(name, dim).install(module, orig=weight)


remove_weight_norm, remove_spectral_norm = WeightNorm.uninstall, SpectralNorm.uninstall

# In PyTorch each function hides a module of the same name, which code imports from.
weight_norm.weight_norm, weight_norm.remove_weight_norm = weight_norm, remove_weight_norm
spectral_norm.spectral_norm, spectral_norm.remove_spectral_norm = spectral_norm, remove_spectral_norm
weight_norm.WeightNorm, spectral_norm.SpectralNorm = WeightNorm, SpectralNorm
