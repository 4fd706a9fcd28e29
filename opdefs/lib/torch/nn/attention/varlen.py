"""Attention over sequences that lie end to end, as [tokens, heads, features]."""

from collections import namedtuple

from _interpreter import require

import torch
from torch._switch import unmodelled

AuxRequest = namedtuple("AuxRequest", "lse", defaults=(False,))


def varlen_attn(
    query, key, value, cu_seq_q, cu_seq_k, max_q, max_k, *, return_aux=None, scale=None, window_size=(-1, -1),
    enable_gqa=False, seqused_k=None, block_table=None, num_splits=None,
):  # fmt: skip
    if not enable_gqa:
        require(
            query.size(-2) == key.size(-2), f"{query} and {key} differ in heads, which needs enable_gqa=True"
        )
    operands = query, key, value, cu_seq_q, cu_seq_k, max_q, max_k, 0.0, False, False
    results = torch.ops.aten._flash_attention_forward(*operands, seqused_k=seqused_k, block_table=block_table)
    return results[:2] if return_aux is not None and return_aux.lse else results[0]


__getattr__ = unmodelled(__name__)
