"""The newer spellings of the reparametrisations."""

from torch.nn.utils import spectral_norm, weight_norm

__all__ = ["orthogonal", "spectral_norm", "weight_norm"]


def orthogonal(module, name="weight", orthogonal_map=None, *, use_trivialization=True):
    if getattr(module, name).ndim < 2:
        raise ValueError(f"`{name}` must be a matrix or a batch of them")
    return module
