"""`associative_scan`: the running combination of the slices along a dimension."""

import _shapecli
from _interpreter import require

import torch
from torch._cost import repeated
from torch.utils._pytree import tree_leaves, tree_map

from ._turns import at_any_turn, length_of, take_turn


def associative_scan(combine_fn, xs, dim, reverse=False, combine_mode="pointwise"):
    if combine_mode not in ("pointwise", "generic"):
        raise ValueError(f"combine_mode must be 'pointwise' or 'generic', not {combine_mode!r}")
    first = tree_leaves(xs)[0]
    dim = _shapecli.wrap_dim(dim, first.ndim)
    length = length_of("associative_scan", xs, dim)
    message = f"on the CPU, where {first} is, associative_scan needs combine_mode='generic'"
    require(combine_mode == "generic" or not first.is_cpu, message, "device-mismatch", raises="ValueError")
    left, right = [tree_map(lambda x: at_any_turn(x.select(dim, 0)), xs) for _ in range(2)]

    def scanned(x, part, combined):
        require(
            combined.shape == part.shape, f"two slices {part} must combine to their shape, not {combined}"
        )
        return torch.cat([x.movedim(dim, 0)[1:].contiguous(), combined[None]]).movedim(0, dim)

    def turn():
        is_lax = combine_mode == "generic"  # that runs under `vmap`, which lets it write and alias
        return take_turn("associative_scan", combine_fn, left, right, may_write=is_lax, may_alias=is_lax)

    return tree_map(scanned, xs, left, repeated(length - 1, turn))
