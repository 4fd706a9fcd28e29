"""Embedding tables."""

from _interpreter import require

import torch
import torch.nn.functional as F
from torch.nn.modules.module import Layer
from torch.nn.parameter import Parameter


class _Table(Layer):
    def __init__(self, rows, width, padding_idx, weight, freeze, device, dtype):
        super().__init__()
        if padding_idx is not None:
            require(
                -rows <= padding_idx < rows,
                f"padding_idx {padding_idx} is outside {rows} rows",
                "invalid-argument",
                raises="AssertionError",
            )
            padding_idx %= rows
        self.num_embeddings, self.embedding_dim, self.padding_idx = rows, width, padding_idx
        if weight is None:
            weight = torch.empty(rows, width, device=device, dtype=dtype)
        require(
            weight.shape == (rows, width),
            f"the table {weight} must have the shape {[rows, width]}",
            raises="AssertionError",
        )
        self.weight = Parameter(weight, requires_grad=not freeze)

    @classmethod
    def from_pretrained(cls, embeddings, freeze=True, *args, **kwargs):
        require(embeddings.ndim == 2, f"the table must be 2-d, not {embeddings}", raises="AssertionError")
        return cls(*embeddings.shape, *args, _weight=embeddings, **kwargs).requires_grad_(not freeze)


class Embedding(_Table):
    def __init__(
        self, num_embeddings, embedding_dim, padding_idx=None, max_norm=None, norm_type=2.0,
        scale_grad_by_freq=False, sparse=False, _weight=None, _freeze=False, device=None, dtype=None,
    ):  # fmt: skip
        super().__init__(num_embeddings, embedding_dim, padding_idx, _weight, _freeze, device, dtype)
        self.max_norm, self.norm_type = max_norm, norm_type
        self.scale_grad_by_freq, self.sparse = scale_grad_by_freq, sparse

    def forward(self, input):
        norms = self.max_norm, self.norm_type, self.scale_grad_by_freq
        return F.embedding(input, self.weight, self.padding_idx, *norms, self.sparse)


class EmbeddingBag(_Table):
    def __init__(
        self, num_embeddings, embedding_dim, max_norm=None, norm_type=2.0, scale_grad_by_freq=False,
        mode="mean", sparse=False, _weight=None, include_last_offset=False, padding_idx=None, device=None,
        dtype=None,
    ):  # fmt: skip
        super().__init__(num_embeddings, embedding_dim, padding_idx, _weight, False, device, dtype)
        self.max_norm, self.norm_type, self.scale_grad_by_freq = max_norm, norm_type, scale_grad_by_freq
        self.mode, self.sparse, self.include_last_offset = mode, sparse, include_last_offset

    def forward(self, input, offsets=None, per_sample_weights=None):
        norms = self.max_norm, self.norm_type, self.scale_grad_by_freq
        options = self.mode, self.sparse, per_sample_weights, self.include_last_offset, self.padding_idx
        return F.embedding_bag(input, self.weight, offsets, *norms, *options)
