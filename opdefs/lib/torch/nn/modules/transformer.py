"""The transformer, its stacks and their layers."""

import copy

from _interpreter import require

import torch
import torch.nn.functional as F
from torch.nn.modules.attention import MultiheadAttention
from torch.nn.modules.container import ModuleList
from torch.nn.modules.dropout import Dropout
from torch.nn.modules.linear import Linear
from torch.nn.modules.module import Module
from torch.nn.modules.normalization import LayerNorm
from torch.nn.modules.utils import derived


def _get_activation_fn(activation):
    if activation not in ("relu", "gelu"):
        raise RuntimeError(f"the activation must be 'relu' or 'gelu', not {activation!r}")
    return getattr(F, activation)


def _get_clones(module, N):
    return ModuleList([copy.deepcopy(module) for _ in range(N)])


class _Block(Module):
    """Some attentions, then a feed-forward network, each with a residual path, a norm and dropout."""

    def __init__(
        self, d_model, nhead, dim_feedforward=2048, dropout=0.1, activation="relu", layer_norm_eps=1e-5,
        batch_first=False, norm_first=False, bias=True, device=None, dtype=None,
    ):  # fmt: skip
        super().__init__()
        shared = {"bias": bias, "device": device, "dtype": dtype}
        for name in self._attentions:
            self.add_module(
                name, MultiheadAttention(d_model, nhead, dropout, batch_first=batch_first, **shared)
            )
        self.linear1 = Linear(d_model, dim_feedforward, **shared)
        self.dropout = Dropout(dropout)
        self.linear2 = Linear(dim_feedforward, d_model, **shared)
        numbers = range(1, len(self._attentions) + 2)
        for number in numbers:
            self.add_module(f"norm{number}", LayerNorm(d_model, layer_norm_eps, **shared))
        for number in numbers:
            self.add_module(f"dropout{number}", Dropout(dropout))
        self.norm_first = norm_first
        self.activation = _get_activation_fn(activation) if isinstance(activation, str) else activation

    def _residual(self, x, norm, branch):
        return x + branch(norm(x)) if self.norm_first else norm(x + branch(x))

    def _attend(self, attention, x, memory, mask, padding, is_causal):
        options = {"key_padding_mask": padding, "attn_mask": mask, "is_causal": is_causal}
        return attention(x, memory, memory, need_weights=False, **options)[0]

    def _sa_block(self, x, attn_mask, key_padding_mask, is_causal=False):
        return self.dropout1(self._attend(self.self_attn, x, x, attn_mask, key_padding_mask, is_causal))

    def _ff_block(self, x):
        dropout = getattr(self, f"dropout{len(self._attentions) + 1}")
        return dropout(self.linear2(self.dropout(self.activation(self.linear1(x)))))


class TransformerEncoderLayer(_Block):
    _attentions = ("self_attn",)

    @derived
    def activation_relu_or_gelu(self):
        kind = getattr(self.activation, "__name__", type(self.activation).__name__)
        return {"relu": 1, "gelu": 2}.get(kind.lower(), 0)

    def _is_fused(self, src):
        """Whether eager runs its one kernel for inference, which ignores `is_causal`."""
        attention = self.self_attn
        return (
            src.ndim == 3
            and isinstance(attention, MultiheadAttention)
            and attention.batch_first
            and self.activation_relu_or_gelu
            and attention._is_fused(src, src, src, ())
            and not any(inner._forward_hooks or inner._forward_pre_hooks for inner in self.modules())
        )

    def forward(self, src, src_mask=None, src_key_padding_mask=None, is_causal=False):
        is_fused = self._is_fused(src)
        masks = src_mask, src_key_padding_mask, is_causal and not is_fused
        x = self._residual(src, self.norm1, lambda x: self._sa_block(x, *masks))
        x = self._residual(x, self.norm2, self._ff_block)
        if is_fused and torch.is_autocast_enabled("cpu") and x.is_cpu and x.dtype != torch.float64:
            x = x.to(torch.get_autocast_dtype("cpu"))  # the kernel adds to its products in place
        return x.contiguous() if is_fused else x


class TransformerDecoderLayer(_Block):
    _attentions = ("self_attn", "multihead_attn")

    def _mha_block(self, x, mem, attn_mask, key_padding_mask, is_causal=False):
        return self.dropout2(
            self._attend(self.multihead_attn, x, mem, attn_mask, key_padding_mask, is_causal)
        )

    def forward(
        self, tgt, memory, tgt_mask=None, memory_mask=None, tgt_key_padding_mask=None,
        memory_key_padding_mask=None, tgt_is_causal=False, memory_is_causal=False,
    ):  # fmt: skip
        own, across = (tgt_mask, tgt_key_padding_mask, tgt_is_causal), (memory_mask, memory_key_padding_mask)
        x = self._residual(tgt, self.norm1, lambda x: self._sa_block(x, *own))
        x = self._residual(x, self.norm2, lambda x: self._mha_block(x, memory, *across, memory_is_causal))
        return self._residual(x, self.norm3, self._ff_block)


class _Stack(Module):
    def __init__(self, layer, num_layers, norm):
        super().__init__()
        self.layers, self.num_layers, self.norm = _get_clones(layer, num_layers), num_layers, norm

    def _run(self, x, *args, **kwargs):
        for layer in self.layers:
            x = layer(x, *args, **kwargs)
        return x if self.norm is None else self.norm(x)


class TransformerEncoder(_Stack):
    def __init__(self, encoder_layer, num_layers, norm=None, enable_nested_tensor=True, mask_check=True):
        super().__init__(encoder_layer, num_layers, norm)
        self.enable_nested_tensor, self.mask_check = enable_nested_tensor, mask_check

    def _nests_under_autocast(self, src):
        first = self.layers[0] if torch.is_autocast_enabled("cpu") and self.enable_nested_tensor else None
        return isinstance(first, TransformerEncoderLayer) and not first.norm_first and first._is_fused(src)

    def forward(self, src, mask=None, src_key_padding_mask=None, is_causal=None):
        if src_key_padding_mask is not None and mask is None and self._nests_under_autocast(src):
            raise RuntimeError(
                "under CPU autocast, the encoder fails on a padding mask when it is not training"
            )
        return self._run(
            src, src_mask=mask, src_key_padding_mask=src_key_padding_mask, is_causal=bool(is_causal)
        )


class TransformerDecoder(_Stack):
    def __init__(self, decoder_layer, num_layers, norm=None):
        super().__init__(decoder_layer, num_layers, norm)

    def forward(
        self, tgt, memory, tgt_mask=None, memory_mask=None, tgt_key_padding_mask=None,
        memory_key_padding_mask=None, tgt_is_causal=None, memory_is_causal=False,
    ):  # fmt: skip
        return self._run(
            tgt,
            memory,
            tgt_mask=tgt_mask,
            memory_mask=memory_mask,
            tgt_key_padding_mask=tgt_key_padding_mask,
            memory_key_padding_mask=memory_key_padding_mask,
            tgt_is_causal=bool(tgt_is_causal),
            memory_is_causal=memory_is_causal,
        )


class Transformer(Module):
    def __init__(
        self, d_model=512, nhead=8, num_encoder_layers=6, num_decoder_layers=6, dim_feedforward=2048,
        dropout=0.1, activation="relu", custom_encoder=None, custom_decoder=None, layer_norm_eps=1e-5,
        batch_first=False, norm_first=False, bias=True, device=None, dtype=None,
    ):  # fmt: skip
        super().__init__()
        self.d_model, self.nhead, self.batch_first = d_model, nhead, batch_first
        options = dim_feedforward, dropout, activation, layer_norm_eps, batch_first, norm_first
        shared = {"bias": bias, "device": device, "dtype": dtype}

        def stack(kind, layer, count):
            norm = LayerNorm(d_model, layer_norm_eps, **shared)
            return kind(layer(d_model, nhead, *options, **shared), count, norm)

        if custom_encoder is None:
            custom_encoder = stack(TransformerEncoder, TransformerEncoderLayer, num_encoder_layers)
        if custom_decoder is None:
            custom_decoder = stack(TransformerDecoder, TransformerDecoderLayer, num_decoder_layers)
        self.encoder, self.decoder = custom_encoder, custom_decoder

    def _reset_parameters(self):
        pass

    def forward(
        self, src, tgt, src_mask=None, tgt_mask=None, memory_mask=None, src_key_padding_mask=None,
        tgt_key_padding_mask=None, memory_key_padding_mask=None, src_is_causal=None, tgt_is_causal=None,
        memory_is_causal=False,
    ):  # fmt: skip
        if src.ndim == 3:
            batch = 0 if self.batch_first else 1
            require(src.shape[batch] == tgt.shape[batch], f"the batch sizes of {src} and {tgt} differ")
        memory = self.encoder(
            src, mask=src_mask, src_key_padding_mask=src_key_padding_mask, is_causal=src_is_causal
        )
        return self.decoder(
            tgt, memory, tgt_mask=tgt_mask, memory_mask=memory_mask,
            tgt_key_padding_mask=tgt_key_padding_mask, memory_key_padding_mask=memory_key_padding_mask,
            tgt_is_causal=tgt_is_causal, memory_is_causal=memory_is_causal,
        )  # fmt: skip

    @staticmethod
    def generate_square_subsequent_mask(sz, device=None, dtype=None):
        return torch.empty(sz, sz, device=device, dtype=dtype)
