"""A loop's function is run once, for any turn, and held to what the tracer asks of it."""

import _shapecli
from _interpreter import is_opaque, is_unknown, require, take_on_trust, unsupported

import torch
from torch.utils._pytree import tree_leaves


def at_any_turn(value):
    """Like the value, but with nothing known of what it holds."""
    if torch.is_tensor(value):
        return _shapecli.inherit_gradient(_shapecli.same_place_in_new_storage(value), value)
    return _shapecli.new_dynamic_number(torch.int64)


def length_of(op, xs, dim):
    leaves = tree_leaves(xs)
    for leaf in leaves:
        require(torch.is_tensor(leaf), f"{op} goes through tensors, not {leaf!r}", "invalid-argument")
        require(
            leaf.size(dim) == leaves[0].size(dim),
            f"{op} needs {leaves[0]} and {leaf} to be equally long",
            raises="RuntimeError IndexError ValueError",
        )
        has_turns = leaf.size(dim) > 0
        if _shapecli.is_unbacked(leaf.size(dim)) and _shapecli.traced_by() and has_turns:
            continue  # a tracer has asked, where eager PyTorch only needs it
        require(has_turns, f"{op} cannot go through the empty {leaf}")
    return leaves[0].size(dim)


def take_turn(op, function, *args, may_write=False, may_alias=False):
    return _shapecli.call_traced(f"the function of {op}", function, args, may_write, may_alias)


def _cannot_be_compared(op, carried):
    if is_opaque(carried):
        take_on_trust(carried, f"to be like what {op} carried before")
        return True
    return is_unknown(carried)


def require_carried(op, before, after):
    if _cannot_be_compared(op, after):
        return
    old, new = tree_leaves(before), tree_leaves(after)
    message = f"{op} carries {len(old)} values, but its function returns {len(new)}"
    require(len(old) == len(new), message, "invalid-argument")
    for a, b in zip(old, new):
        if _cannot_be_compared(op, b):
            continue
        change = f"a turn of {op} must keep what it carries as it is, but {a} becomes {b}"
        require(torch.is_tensor(a) == torch.is_tensor(b), change, "invalid-argument")
        if torch.is_tensor(a):
            require(a.shape == b.shape, change)
            require(a.dtype == b.dtype, change, "dtype-mismatch")
            require(a.device == b.device, f"{change} on {b.device}", "device-mismatch")
            alike = all((size == 1) | (x == y) for size, x, y in zip(a.shape, a.stride(), b.stride()))
            message = f"a turn of {op} must keep the strides of {a}, but {a.stride()} become {b.stride()}"
            _shapecli.require_of_layout(alike, message, "invalid-argument", "use `.contiguous()` on both")


def stacked(op, result, length, inputs):
    """The results of all turns, given that of one."""
    if is_unknown(result) or is_opaque(result):
        return result
    require(torch.is_tensor(result), f"{op} stacks tensors, not {result!r}", "invalid-argument")
    given = [size for leaf in tree_leaves(inputs) if torch.is_tensor(leaf) for size in leaf.shape]
    if any(map(_shapecli.is_unbacked, result.shape)) and not any(map(_shapecli.is_unbacked, given)):
        unsupported(f"stacking {result}, whose size may differ from one turn of {op} to the next,")
    return result.expand(length, *result.shape).clone(memory_format=torch.contiguous_format)
