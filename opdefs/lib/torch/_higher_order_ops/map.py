"""`map`: a function of each slice along the first dimension."""

from torch._cost import repeated
from torch.utils._pytree import tree_map

from ._turns import at_any_turn, length_of, stacked, take_turn


def map(f, xs, *args):
    length = length_of("map", xs, 0)
    results = repeated(length, lambda: take_turn("map", f, tree_map(lambda x: at_any_turn(x[0]), xs), *args))
    return tree_map(lambda result: stacked("map", result, length, [xs, args]), results)
