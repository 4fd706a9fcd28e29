"""The fused ops. Most have the sizes of a few plain ops, and are written as those."""

import _shapecli
import torch
import torch.nn.functional as F
from _interpreter import require
from torch import nn

from _gpu_packages import assume_gpu

from .fmha import *  # noqa: F403

unbind = torch.unbind


def swiglu(x, w1, b1, w2, b2, w3, b3, *, op=None):
    require(w1.ndim == 2 and w1.shape == w2.shape, f"w1 {w1} and w2 {w2} must be matrices of one shape")
    return F.linear(F.linear(x, w1, b1) * F.linear(x, w2, b2), w3, b3)


class SwiGLU(nn.Module):
    def __init__(self, in_features, hidden_features, out_features=None, bias=True, *, _pack_weights=True):
        super().__init__()
        self.in_features, self.op = in_features, None
        self.hidden_features = hidden = hidden_features or in_features
        self.out_features = out_features or in_features
        self.w12 = nn.Linear(in_features, 2 * hidden, bias) if _pack_weights else None
        if not _pack_weights:
            self.w1, self.w2 = [nn.Linear(in_features, hidden, bias) for _ in range(2)]
        self.w3 = nn.Linear(hidden, self.out_features, bias)

    def forward(self, x):
        gate, signal = (self.w1(x), self.w2(x)) if self.w12 is None else self.w12(x).chunk(2, -1)
        return self.w3(gate * signal)


class RMSNorm(nn.Module):
    def __init__(self, dim, include_weight=True, eps=1e-6):
        super().__init__()
        self.eps, self.weight = eps, nn.Parameter(torch.empty(dim)) if include_weight else None

    def forward(self, x):
        assume_gpu("xformers.ops.RMSNorm", x)
        require(x.is_contiguous(), f"the input {x} must be contiguous", "invalid-argument")
        return F.rms_norm(x, x.shape[-1:], None if self.weight is None else self.weight.to(x.dtype))

    def increment_and_forward_(self, x, y):
        require(x.shape == y.shape, f"{x} and {y} must have the same shape")
        return self.forward(x.add_(y))


def index_select_cat(sources, indices):
    assume_gpu("xformers.ops.index_select_cat", sources[0])
    for source in sources:
        require(source.ndim == 2, f"each source must be 2-d, not {source}")
    picked = [source.index_select(0, index).flatten() for source, index in zip(sources, indices, strict=True)]
    return torch.cat(picked).to(sources[0].dtype)


def scaled_index_add(input, index, source, scaling=None, alpha=1.0):
    assume_gpu("xformers.ops.scaled_index_add", input)
    require(input.ndim == 3, f"the input must be 3-d, not {input}")
    require(source.shape[0] <= input.shape[0], f"the source {source} has more rows than the input {input}")
    if scaling is not None:
        require(
            scaling.shape == input.shape[2:], f"the scaling {scaling} must be as wide as the input {input}"
        )
        source = source * scaling
    return input.index_add_(0, index, source.to(input.dtype))


def rope_padded(xq, xk, xv, cache_k, cache_v, attn_bias, *, out_q=None, **options):
    assume_gpu("xformers.ops.rope_padded", xq)
    require(xq.ndim in (4, 5), f"xq must be 4-d or 5-d, not {xq}")
    queries, places = attn_bias.q_seqinfo.seqstart_py[-1], attn_bias.k_seqinfo.seqstart_py[-1]
    out = xq.new_empty(xq.shape) if out_q is None else out_q
    for name, tensor, length, heads in [
        *[
            ("xq", xq, queries, xq),
            ("out_q", out, queries, xq),
            ("xk", xk, queries, xk),
            ("xv", xv, queries, xk),
        ],
        *[("cache_k", cache_k, places, cache_k), ("cache_v", cache_v, places, cache_k)],
    ]:
        shape = (1, length, *xq.shape[2:-2], heads.shape[-2], xq.shape[-1])
        require(tensor.shape == shape, f"{name} must have the shape {list(shape)}, not {tensor}")
    for written in (cache_k, cache_v, out):
        _shapecli.mark_written(written)
    return out
