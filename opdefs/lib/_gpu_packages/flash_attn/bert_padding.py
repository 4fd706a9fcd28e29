"""Taking the padding out of a batch of sequences, and putting it back."""

import torch
import torch.nn.functional as F
from _interpreter import require


def index_first_axis(input, indices):
    require(input.ndim >= 2 and indices.ndim == 1, f"cannot take the rows {indices} of {input}")
    return input.index_select(0, indices)


def index_first_axis_residual(input, indices):
    return index_first_axis(input, indices), input.detach()


def index_put_first_axis(values, indices, first_axis_dim):
    require(values.ndim >= 2 and indices.ndim == 1, f"cannot put {values} in the rows {indices}")
    return values.new_zeros(first_axis_dim, *values.shape[1:]).index_put_([indices], values)


def _packed(hidden_states, is_token, lengths):
    """The tokens, their places in the flattened batch, where each sequence starts, and the longest."""
    batch = hidden_states.shape[:2]
    require(is_token.shape == batch, f"the mask of {hidden_states} must be {list(batch)}, not {is_token}")
    (indices,) = is_token.flatten().nonzero(as_tuple=True)
    starts = F.pad(lengths.cumsum(0, dtype=torch.int32), [1, 0])
    return index_first_axis(hidden_states.flatten(0, 1), indices), indices, starts, lengths.max().item()


def unpad_input(hidden_states, attention_mask, unused_mask=None):
    kept = attention_mask if unused_mask is None else attention_mask + unused_mask
    return *_packed(hidden_states, kept, kept.sum(-1)), attention_mask.sum(-1, dtype=torch.int32)


def unpad_input_for_concatenated_sequences(hidden_states, attention_mask_in_length):
    lengths = attention_mask_in_length
    is_token = torch.arange(lengths.shape[-1], device=lengths.device) < lengths.sum(-1, keepdim=True)
    return _packed(hidden_states, is_token, lengths[lengths != 0])


def pad_input(hidden_states, indices, batch, seqlen):
    return index_put_first_axis(hidden_states, indices, batch * seqlen).unflatten(0, (batch, seqlen))
