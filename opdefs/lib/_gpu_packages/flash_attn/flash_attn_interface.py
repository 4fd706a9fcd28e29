"""The attention functions. Callers inspect their signatures, so each spells out the package's own."""

import torch
import torch.nn.functional as F
from _interpreter import require

from _gpu_packages import assume_gpu

__all__ = [
    *["flash_attn_func", "flash_attn_kvpacked_func", "flash_attn_qkvpacked_func", "flash_attn_with_kvcache"],
    *["flash_attn_varlen_func", "flash_attn_varlen_kvpacked_func", "flash_attn_varlen_qkvpacked_func"],
]
_flash_attn_forward = _wrapped_flash_attn_forward = torch.ops.flash_attn._flash_attn_forward
_flash_attn_varlen_forward = torch.ops.flash_attn._flash_attn_varlen_forward
_wrapped_flash_attn_varlen_forward = _flash_attn_varlen_forward


def _attend(kernel, operands, lengths, options, **more):
    """`options` are the arguments that all forms share, in their order."""
    dropout_p, scale, causal, (left, right), softcap, alibi_slopes, _, return_attn_probs = options
    assume_gpu("flash_attn", operands[0])
    width = operands[0].size(-1)
    if padding := -width % 8:
        operands = [F.pad(tensor, [0, padding]) for tensor in operands]
    settings = dropout_p, 1.0 if scale is None else scale, causal, left, right, softcap, alibi_slopes
    out, sums, weights, _ = kernel(
        *operands, *lengths, *settings, return_attn_probs and dropout_p > 0, **more
    )
    return (out[..., :width], sums, weights) if return_attn_probs else out[..., :width]


def _unpacked(packed, name, rank):
    """A `qkv` or a `kv` holds one tensor for each letter of its name, in the dimension before the heads."""
    require(packed.ndim == rank, f"{name} must be {rank}-d, not {packed}")
    require(packed.shape[-3] == len(name), f"dimension {rank - 3} of {name} {packed} must be {len(name)}")
    return [packed.select(-3, position) for position in range(len(name))]


# fmt: off
def flash_attn_func(
    q, k, v, dropout_p=0.0, softmax_scale=None, causal=False, window_size=(-1, -1), softcap=0.0,
    alibi_slopes=None, deterministic=False, return_attn_probs=False,
):
    options = dropout_p, softmax_scale, causal, window_size, softcap, alibi_slopes, deterministic
    return _attend(_flash_attn_forward, [q, k, v], [], [*options, return_attn_probs])


def flash_attn_kvpacked_func(
    q, kv, dropout_p=0.0, softmax_scale=None, causal=False, window_size=(-1, -1), softcap=0.0,
    alibi_slopes=None, deterministic=False, return_attn_probs=False,
):
    options = dropout_p, softmax_scale, causal, window_size, softcap, alibi_slopes, deterministic
    return flash_attn_func(q, *_unpacked(kv, "kv", 5), *options, return_attn_probs)


def flash_attn_qkvpacked_func(
    qkv, dropout_p=0.0, softmax_scale=None, causal=False, window_size=(-1, -1), softcap=0.0,
    alibi_slopes=None, deterministic=False, return_attn_probs=False,
):
    options = dropout_p, softmax_scale, causal, window_size, softcap, alibi_slopes, deterministic
    return flash_attn_func(*_unpacked(qkv, "qkv", 5), *options, return_attn_probs)


def flash_attn_varlen_func(
    q, k, v, cu_seqlens_q, cu_seqlens_k, max_seqlen_q, max_seqlen_k, dropout_p=0.0, softmax_scale=None,
    causal=False, window_size=(-1, -1), softcap=0.0, alibi_slopes=None, deterministic=False,
    return_attn_probs=False, block_table=None,
):
    lengths = cu_seqlens_q, cu_seqlens_k, max_seqlen_q, max_seqlen_k
    options = dropout_p, softmax_scale, causal, window_size, softcap, alibi_slopes, deterministic
    options += (return_attn_probs,)
    return _attend(_flash_attn_varlen_forward, [q, k, v], lengths, options, block_table=block_table)


def flash_attn_varlen_kvpacked_func(
    q, kv, cu_seqlens_q, cu_seqlens_k, max_seqlen_q, max_seqlen_k, dropout_p=0.0, softmax_scale=None,
    causal=False, window_size=(-1, -1), softcap=0.0, alibi_slopes=None, deterministic=False,
    return_attn_probs=False,
):
    lengths = cu_seqlens_q, cu_seqlens_k, max_seqlen_q, max_seqlen_k
    options = dropout_p, softmax_scale, causal, window_size, softcap, alibi_slopes, deterministic
    return flash_attn_varlen_func(q, *_unpacked(kv, "kv", 4), *lengths, *options, return_attn_probs)


def flash_attn_varlen_qkvpacked_func(
    qkv, cu_seqlens, max_seqlen, dropout_p=0.0, softmax_scale=None, causal=False, window_size=(-1, -1),
    softcap=0.0, alibi_slopes=None, deterministic=False, return_attn_probs=False,
):
    lengths = cu_seqlens, cu_seqlens, max_seqlen, max_seqlen
    options = dropout_p, softmax_scale, causal, window_size, softcap, alibi_slopes, deterministic
    return flash_attn_varlen_func(*_unpacked(qkv, "qkv", 4), *lengths, *options, return_attn_probs)


def flash_attn_with_kvcache(
    q, k_cache, v_cache, k=None, v=None, rotary_cos=None, rotary_sin=None, cache_seqlens=None,
    cache_batch_idx=None, cache_leftpad=None, block_table=None, softmax_scale=None, causal=False,
    window_size=(-1, -1), softcap=0.0, rotary_interleaved=True, alibi_slopes=None, num_splits=0,
    return_softmax_lse=False,
):
    assume_gpu("flash_attn", q)
    if isinstance(cache_seqlens, (int, torch.SymInt)):
        cache_seqlens = q.new_full(q.shape[:1], cache_seqlens, dtype=torch.int32)
    caches, kernels = (k_cache, v_cache), torch.ops.flash_attn
    places = cache_seqlens, cache_batch_idx, cache_leftpad, block_table
    results = kernels.attend_to_cache(q, *caches, *places, alibi_slopes)
    if k is not None:
        kernels.append_to_cache(q, *caches, k, v, cache_seqlens, block_table, rotary_cos, rotary_sin)
    else:
        require(rotary_cos is None, "rotary_cos needs a k and a v to append", "invalid-argument")
    return results if return_softmax_lse else results[0]
