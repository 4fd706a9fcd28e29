"""Batches of sequences of unequal length. A packed batch's sizes are unbacked unless its lengths are known."""

from collections import namedtuple

import torch
from _interpreter import require
from _shapecli import known_values, new_dynamic_size, unsupported


class PackedSequence(
    namedtuple("PackedSequence", "data batch_sizes sorted_indices unsorted_indices", defaults=[None] * 2)
):
    def to(self, *args, **kwargs):
        return self._replace(data=self.data.to(*args, **kwargs))


def batch_size_of(sequence):
    """`batch_sizes[0]`, which packing notes on that tensor."""
    if not hasattr(sequence.batch_sizes, "_sequences"):
        unsupported("a PackedSequence is supported only with the batch_sizes that packing gave")
    return sequence.batch_sizes._sequences


def pack_padded_sequence(input, lengths, batch_first=False, enforce_sorted=True):
    lengths = torch.as_tensor(lengths, dtype=torch.int64)
    require(lengths.is_cpu, f"the lengths must be on the CPU, not {lengths.device}", "device-mismatch")
    require(input.ndim >= 2 and input.numel() > 0, f"cannot pack {input}")
    steps, batch = input.shape[1::-1] if batch_first else input.shape[:2]
    require(lengths.shape == (batch,), f"{input} has {batch} sequences, but the lengths are {lengths}")
    known = known_values(lengths)
    if known is None:
        longest = new_dynamic_size(1, steps, "the length of the longest sequence")
        total = new_dynamic_size(batch, steps * batch, "the sum of the lengths")
    else:
        longest, total = max(known), sum(known)
        require(min(known) > 0 and longest <= steps, f"the lengths {known} must be from 1 to {steps}")
        if enforce_sorted:
            require(all(a >= b for a, b in zip(known, known[1:])), f"the lengths {known} must not rise")  # noqa: RUF007
    batch_sizes = torch.empty(longest, dtype=torch.int64, device="cpu")
    batch_sizes._sequences = batch
    orders = [None if enforce_sorted else input.new_empty(batch, dtype=torch.int64) for _ in range(2)]
    return PackedSequence(input.new_empty(total, *input.shape[2:]), batch_sizes, *orders)


def pad_packed_sequence(sequence, batch_first=False, padding_value=0.0, total_length=None):
    steps, batch = sequence.batch_sizes.shape[0], batch_size_of(sequence)
    if total_length is not None:
        require(total_length >= steps, f"total_length {total_length} is below the longest length, {steps}")
        steps = total_length
    padded = sequence.data.new_empty(steps, batch, *sequence.data.shape[1:])
    if batch_first:
        padded = padded.transpose(0, 1)
        padded = padded if sequence.unsorted_indices is None else padded.contiguous()
    return padded, torch.empty(batch, dtype=torch.int64, device="cpu")


def pad_sequence(sequences, batch_first=False, padding_value=0.0, padding_side="right"):
    return torch.ops.aten.pad_sequence(list(sequences), batch_first, padding_value, padding_side)


def pack_sequence(sequences, enforce_sorted=True):
    lengths = [sequence.shape[0] for sequence in sequences]
    return pack_padded_sequence(pad_sequence(sequences), lengths, enforce_sorted=enforce_sorted)
