"""Masks that are not tensors. Whether one is causal or local has no bearing on sizes."""

from itertools import accumulate, pairwise

import torch
from _interpreter import require


class AttentionBias:
    def to(self, *args, **kwargs):
        return self

    def materialize(self, shape, dtype=torch.float32, device="cpu"):
        return torch.empty(shape, dtype=dtype, device=device)

    def _as_tensor_for(self, query, key):
        """Checks the mask against these, and gives the tensor that it adds, if any."""
        return None


class LowerTriangularMask(AttentionBias):
    def __init__(self, device=None):
        pass

    def add_bias(self, bias):
        return LowerTriangularMaskWithTensorBias(bias)


class LowerTriangularMaskWithTensorBias(LowerTriangularMask):
    def __init__(self, bias):
        self._bias = bias

    def to(self, device):
        return LowerTriangularMaskWithTensorBias(self._bias.to(device))

    def materialize(self, shape, dtype=torch.float32, device="cpu"):
        return super().materialize(shape, dtype, device) + self._bias

    def _as_tensor_for(self, query, key):
        return self._bias


class LowerTriangularFromBottomRightMask(AttentionBias):
    def make_local_attention(self, window_size):
        return LowerTriangularFromBottomRightLocalAttentionMask(window_size)


class LowerTriangularFromBottomRightLocalAttentionMask(LowerTriangularFromBottomRightMask):
    def __init__(self, _window_size):
        self._window_size = _window_size


class LocalAttentionFromBottomRightMask(AttentionBias):
    def __init__(self, window_left, window_right):
        self.window_left, self.window_right = window_left, window_right


class _SeqLenInfo:
    """Sequences that lie end to end, each in `padding` places if that is given."""

    def __init__(self, seqlens, device=None, padding=None):
        self.seqlen_py, self.padding = list(seqlens), padding
        places = self.seqlen_py if padding is None else [padding] * len(self.seqlen_py)
        self.seqstart_py = list(accumulate(places, initial=0))
        self.min_seqlen, self.max_seqlen = min(self.seqlen_py), max(self.seqlen_py)
        self.seqstart = torch.empty(len(places) + 1, dtype=torch.int32, device=device)
        self.seqlen = torch.empty(len(places), dtype=torch.int32, device=device)

    def intervals(self):
        return [(start, start + length) for start, length in zip(self.seqstart_py, self.seqlen_py)]

    def split(self, x, batch_sizes=None):
        total = self.seqstart_py[-1]
        require(x.shape[:2] == (1, total), f"the sequences fill [1, {total}, ...], not {x}")
        batches = batch_sizes or [1] * len(self.seqlen_py)
        ends = [self.seqstart_py[count] for count in accumulate(batches, initial=0)]
        parts = x.split([end - start for start, end in pairwise(ends)], 1)
        return [part.reshape(batch, -1, *x.shape[2:]) for part, batch in zip(parts, batches)]


class _Blocks(AttentionBias):
    def __init__(self, q_seqinfo, k_seqinfo, _batch_sizes=None, _window_size=0):
        counts = len(q_seqinfo.seqlen_py), len(k_seqinfo.seqlen_py)
        require(
            counts[0] == counts[1], f"{counts[0]} sequences of queries cannot pair with {counts[1]} of keys"
        )
        self.q_seqinfo, self.k_seqinfo, self._batch_sizes = q_seqinfo, k_seqinfo, _batch_sizes

    def materialize(self, shape, dtype=torch.float32, device="cpu"):
        sizes = self.q_seqinfo.seqstart_py[-1], self.k_seqinfo.seqstart_py[-1]
        require(tuple(shape[-2:]) == sizes, f"the mask is {list(sizes)}, not {list(shape[-2:])}")
        return super().materialize(sizes, dtype, device).expand(shape)

    def _as_tensor_for(self, query, key):
        require(query.ndim >= 4, f"with a block-diagonal mask, the query {query} needs a dimension of heads")
        for tensor, sequences in ((query, self.q_seqinfo), (key, self.k_seqinfo)):
            total = sequences.seqstart_py[-1]
            require(tensor.shape[0] == 1, f"with a block-diagonal mask, the batch of {tensor} must be 1")
            require(total <= tensor.shape[1], f"the mask's sequences have {total} tokens, more than {tensor}")


def _joined(tensors):
    return torch.cat([x.reshape(1, -1, *x.shape[2:]) for x in tensors], 1)


def _lengths(tensors):
    return [x.shape[1] for x in tensors for _ in range(x.shape[0])]


class BlockDiagonalMask(_Blocks):
    @classmethod
    def from_seqlens(cls, q_seqlen, kv_seqlen=None, *, device=None):
        queries = _SeqLenInfo(q_seqlen, device)
        return cls(queries, queries if kv_seqlen is None else _SeqLenInfo(kv_seqlen, device))

    @classmethod
    def from_tensor_list(cls, tensors):
        return cls.from_tensor_lists_qkv(tensors, tensors)[:2]

    @classmethod
    def from_tensor_lists_qkv(cls, tensors_q, tensors_k, tensors_v=None):
        mask = cls.from_seqlens(_lengths(tensors_q), _lengths(tensors_k))
        mask._batch_sizes = [x.shape[0] for x in tensors_q]
        return mask, _joined(tensors_q), _joined(tensors_k), tensors_v and _joined(tensors_v)

    def split_queries(self, tensor):
        return self.q_seqinfo.split(tensor, self._batch_sizes)

    def split_kv(self, tensor):
        return self.k_seqinfo.split(tensor, self._batch_sizes)

    split = split_queries

    def _as(self, kind):
        return kind(self.q_seqinfo, self.k_seqinfo, self._batch_sizes)

    def make_causal(self):
        return self._as(BlockDiagonalCausalMask)

    def make_causal_from_bottomright(self):
        return self._as(BlockDiagonalCausalFromBottomRightMask)

    def make_local_attention(self, window_size):
        return self._as(BlockDiagonalCausalLocalAttentionMask)

    def make_local_attention_from_bottomright(self, window_size):
        return self._as(BlockDiagonalCausalLocalAttentionFromBottomRightMask)


class BlockDiagonalCausalMask(BlockDiagonalMask):
    pass


class BlockDiagonalCausalFromBottomRightMask(BlockDiagonalMask):
    pass


class BlockDiagonalCausalLocalAttentionMask(BlockDiagonalCausalMask):
    pass


class BlockDiagonalCausalLocalAttentionFromBottomRightMask(BlockDiagonalCausalFromBottomRightMask):
    pass


class BlockDiagonalPaddedKeysMask(_Blocks):
    @classmethod
    def from_seqlens(cls, q_seqlen, kv_padding, kv_seqlen, causal_diagonal=None, *, device=None):
        for length in kv_seqlen:
            require(length <= kv_padding, f"a sequence of {length} keys does not fit in {kv_padding} places")
        return cls(_SeqLenInfo(q_seqlen, device), _SeqLenInfo(kv_seqlen, device, kv_padding))


class BlockDiagonalCausalWithOffsetPaddedKeysMask(BlockDiagonalPaddedKeysMask):
    pass
