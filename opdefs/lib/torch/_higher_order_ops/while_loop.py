"""`while_loop`. Every turn has the same shapes, so one stands for all."""

from _interpreter import require

import torch
from torch._cost import leave_out
from torch.utils._pytree import tree_leaves, tree_map

from ._turns import at_any_turn, require_carried, take_turn


def while_loop(cond_fn, body_fn, carried_inputs):
    for leaf in tree_leaves(carried_inputs):
        is_carried = isinstance(leaf, (torch.Tensor, int, torch.SymInt))
        require(is_carried, f"while_loop carries tensors and ints, not {leaf!r}", "invalid-argument")
    carried = tree_map(at_any_turn, carried_inputs)
    may_write = not torch.is_grad_enabled()
    goes_on = take_turn("while_loop", cond_fn, *carried, may_write=may_write, may_alias=True)
    if torch.is_tensor(goes_on):
        require(goes_on.ndim == 0, f"the condition of while_loop must be 0-d, not {goes_on}")
        message = f"the condition of while_loop must be a bool, not {goes_on}"
        require(goes_on.dtype == torch.bool, message, "dtype-mismatch")
    leave_out("all turns of this loop but one, since the data decides their number")
    result = take_turn("while_loop", body_fn, *carried, may_write=may_write)
    require_carried("while_loop", carried, result)
    return tree_map(at_any_turn, result)
