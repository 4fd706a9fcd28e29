"""Batches of sequences of unequal length. Packed sizes are unbacked unless the lengths are known."""

from collections import namedtuple

from _interpreter import require, unsupported
from _shapecli import known_values, packed_batch

import torch

_FIELDS = "data batch_sizes sorted_indices unsorted_indices"


class PackedSequence(namedtuple("PackedSequence", _FIELDS, defaults=[None] * 3)):
    def to(self, *args, **kwargs):
        return self._replace(data=self.data.to(*args, **kwargs))

    def float(self):
        return self.to(torch.float32)

    def double(self):
        return self.to(torch.float64)

    def half(self):
        return self.to(torch.float16)

    def cpu(self):
        return self.to("cpu")

    def cuda(self):
        return self.to("cuda")


def batch_size_of(sequence):
    return packed_batch(
        sequence.batch_sizes, lambda: unsupported("a PackedSequence that packing did not make")
    )


def pack_padded_sequence(input, lengths, batch_first=False, enforce_sorted=True):
    torch.compiler._break_graph("`pack_padded_sequence`", "keep the batch padded, and use a mask")
    lengths, orders = torch.as_tensor(lengths, dtype=torch.int64), []
    if not enforce_sorted:
        known = known_values(lengths) if lengths.ndim == 1 else None
        lengths = lengths.new_tensor(sorted(known, reverse=True)) if known else torch.empty_like(lengths)
        orders = [torch.empty_like(lengths, device=input.device) for _ in range(2)]
    return PackedSequence(*torch._pack_padded_sequence(input, lengths, batch_first), *orders)


def pad_packed_sequence(sequence, batch_first=False, padding_value=0.0, total_length=None):
    if total_length is not None:
        require(total_length > 0, f"total_length must be positive, not {total_length}", raises="ValueError")
    data, batch_sizes, _, order = sequence
    padded, lengths = torch._pad_packed_sequence(
        data, batch_sizes, batch_first, padding_value, total_length or 0
    )
    return padded if order is None else padded.contiguous(), lengths


def pad_sequence(sequences, batch_first=False, padding_value=0.0, padding_side="right"):
    return torch.ops.aten.pad_sequence(list(sequences), batch_first, padding_value, padding_side)


def pack_sequence(sequences, enforce_sorted=True):
    lengths = [sequence.shape[0] for sequence in sequences]
    return pack_padded_sequence(pad_sequence(sequences), lengths, enforce_sorted=enforce_sorted)


def unpad_sequence(padded_sequences, lengths, batch_first=False):
    if not batch_first:
        padded_sequences.transpose_(0, 1)
    positions = torch.arange(padded_sequences.shape[1], device=lengths.device)
    return [sequence[positions < length] for sequence, length in zip(padded_sequences, lengths)]


def unpack_sequence(packed_sequences):
    return unpad_sequence(*pad_packed_sequence(packed_sequences, batch_first=True), batch_first=True)


def invert_permutation(permutation):
    return None if permutation is None else torch.empty_like(permutation)
