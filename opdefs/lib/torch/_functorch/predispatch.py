"""The calls that an export leaves of `vmap`. Between them, a tensor stands for one sample."""

from torch._switch import nothing, unmodelled
from torch.func import _batch_of, _sample_of

lazy_load_decompositions = _vmap_increment_nesting = _vmap_decrement_nesting = nothing
__getattr__ = unmodelled(__name__)


def _add_batch_dim(self, batch_dim, level):
    return _sample_of(self, batch_dim)


def _remove_batch_dim(self, level, batch_size, out_dim):
    return _batch_of(self, batch_size, out_dim)
