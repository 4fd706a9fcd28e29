"""Memory-efficient attention, on [batch, length, heads, features]."""

import torch
from _interpreter import opaque

from _gpu_packages import assume_gpu

from .attn_bias import AttentionBias, BlockDiagonalMask, LowerTriangularMask

__all__ = ["AttentionBias", "BlockDiagonalMask", "LowerTriangularMask", "memory_efficient_attention"]
__all__ += ["memory_efficient_attention_forward", "memory_efficient_attention_forward_requires_grad"]


def memory_efficient_attention(
    query, key, value, attn_bias=None, p=0.0, scale=None, *, op=None, output_dtype=None
):
    assume_gpu("xformers.ops.memory_efficient_attention", query)
    if isinstance(attn_bias, AttentionBias):
        attn_bias = attn_bias._as_tensor_for(query, key)
    out = torch.ops.xformers.memory_efficient_attention(query, key, value, attn_bias, p)
    return out if output_dtype is None else out.to(output_dtype)


memory_efficient_attention_forward = memory_efficient_attention


def memory_efficient_attention_forward_requires_grad(*args, **kwargs):
    """The padding of the second result depends on the kernel that the GPU gets."""
    return memory_efficient_attention(*args, **kwargs), opaque("xformers.ops.fmha.logsumexp")
