"""`scan`: a loop along a dimension, which carries a state and stacks a result."""

import _shapecli
from _interpreter import require

import torch
from torch._cost import repeated
from torch.utils._pytree import tree_leaves, tree_map

from ._turns import at_any_turn, length_of, require_carried, stacked, take_turn


def scan(combine_fn, init, xs, *, dim=0, reverse=False):
    if not tree_leaves(xs):
        return init, []
    for leaf in tree_leaves(init) or [init]:
        require(torch.is_tensor(leaf), f"scan carries tensors, not {leaf!r}", "invalid-argument")
    dim = _shapecli.wrap_dim(dim, tree_leaves(xs)[0].ndim)
    length = length_of("scan", xs, dim)
    slices = tree_map(lambda x: at_any_turn(x.select(dim, 0).clone()), xs)
    carry, ys = repeated(length, lambda: take_turn("scan", combine_fn, tree_map(at_any_turn, init), slices))
    require_carried("scan", init, carry)
    ys = tree_map(lambda y: stacked("scan", y, length, [init, xs]), ys)
    return tree_map(at_any_turn, carry), tree_map(lambda y: y.movedim(0, dim) if dim < y.ndim else y, ys)
