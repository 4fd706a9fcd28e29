"""Multi-head attention."""

from _interpreter import require

import torch
import torch.nn.functional as F
from torch.nn.modules.linear import NonDynamicallyQuantizableLinear
from torch.nn.modules.module import Layer, Module


class MultiheadAttention(Module):
    _optional = Layer._optional

    def __init__(
        self, embed_dim, num_heads, dropout=0.0, bias=True, add_bias_kv=False, add_zero_attn=False, kdim=None,
        vdim=None, batch_first=False, device=None, dtype=None,
    ):  # fmt: skip
        super().__init__()
        require(
            embed_dim > 0 and num_heads > 0,
            "embed_dim and num_heads must be positive",
            "invalid-argument",
            raises="ValueError",
        )
        require(
            embed_dim % num_heads == 0,
            f"embed_dim {embed_dim} does not divide into {num_heads} heads",
            raises="AssertionError",
        )
        self.embed_dim, self.num_heads, self.head_dim = embed_dim, num_heads, embed_dim // num_heads
        self.kdim, self.vdim = [embed_dim if width is None else width for width in (kdim, vdim)]
        self.dropout, self.batch_first, self.add_zero_attn = dropout, batch_first, add_zero_attn
        self._qkv_same_embed_dim = packed = bool(self.kdim == embed_dim and self.vdim == embed_dim)
        placement = {"device": device, "dtype": dtype}
        self._optional("in_proj_weight", packed, 3 * embed_dim, embed_dim, **placement)
        for name, width in (("q", embed_dim), ("k", self.kdim), ("v", self.vdim)):
            self._optional(f"{name}_proj_weight", not packed, embed_dim, width, **placement)
        self._optional("in_proj_bias", bias, 3 * embed_dim, **placement)
        for name in ("bias_k", "bias_v"):
            self._optional(name, add_bias_kv, 1, 1, embed_dim, **placement)
        self.out_proj = NonDynamicallyQuantizableLinear(embed_dim, embed_dim, bias, **placement)

    def _reset_parameters(self):
        pass

    def _is_fused(self, query, key, value, masks):
        """Whether eager runs its one kernel for inference, which ignores `is_causal`."""
        plain = self.in_proj_bias is not None and self.bias_k is None and not self.add_zero_attn
        inferring = not (self.training or torch.is_grad_enabled() or torch.is_autocast_enabled())
        return (
            query is key is value
            and plain
            and inferring
            and self._qkv_same_embed_dim
            and self.num_heads % 2 == 0
            and not any(mask is not None and mask.is_floating_point() for mask in masks)
            and torch.backends.mha.get_fastpath_enabled()
        )

    def forward(
        self, query, key, value, key_padding_mask=None, need_weights=True, attn_mask=None,
        average_attn_weights=True, is_causal=False,
    ):  # fmt: skip
        swaps = self.batch_first and query.ndim == 3
        is_fused = swaps and self._is_fused(query, key, value, (attn_mask, key_padding_mask))
        inputs = [query, key, value]
        if swaps:  # operands that are one tensor stay so, since they then share a projection
            swapped = {id(tensor): tensor.transpose(0, 1) for tensor in inputs}
            inputs = [swapped[id(tensor)] for tensor in inputs]
        inward = self.in_proj_weight, self.in_proj_bias, self.bias_k, self.bias_v, self.add_zero_attn
        outward = self.dropout, self.out_proj.weight, self.out_proj.bias, self.training
        output, weights = F.multi_head_attention_forward(
            *[*inputs, self.embed_dim, self.num_heads, *inward, *outward],
            key_padding_mask=key_padding_mask,
            need_weights=need_weights,
            attn_mask=attn_mask,
            use_separate_proj_weight=not self._qkv_same_embed_dim,
            q_proj_weight=self.q_proj_weight,
            k_proj_weight=self.k_proj_weight,
            v_proj_weight=self.v_proj_weight,
            average_attn_weights=average_attn_weights,
            is_causal=is_causal and not is_fused,
        )
        output = output.transpose(0, 1) if swaps else output
        return output.contiguous() if is_fused else output, weights
