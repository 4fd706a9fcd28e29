"""`Module.load_state_dict`. It checks what it can see; weights from a file are taken to fit."""

from collections import namedtuple

from _interpreter import is_opaque, opaque, require, take_on_trust, unchecked

import torch
from torch.nn.modules.module import Module

_IncompatibleKeys = namedtuple("_IncompatibleKeys", ["missing_keys", "unexpected_keys"])
_UNKNOWN_KEYS = _IncompatibleKeys(opaque("missing_keys"), opaque("unexpected_keys"))


def _rewrites_state(module):
    overrides = type(module)._load_from_state_dict is not Module._load_from_state_dict
    return (
        overrides
        or hasattr(module, "_has_state_hooks")
        or type(module).get_extra_state is not Module.get_extra_state
    )


def load(module, state, strict, assign):
    own = {
        name: tensor for name, tensor in module.state_dict(keep_vars=True).items() if torch.is_tensor(tensor)
    }
    torch.autograd._methods.rewrite(list(own.values()), "load_state_dict")
    if is_opaque(state):
        take_on_trust(state, "to fit the module that it is loaded into")
        return _UNKNOWN_KEYS
    if any(map(_rewrites_state, module.modules())):
        unchecked("state-hooks", "the module rewrites its state as it loads, so this state is taken to fit")
        return _UNKNOWN_KEYS
    for name, tensor in own.items():
        if torch.is_tensor(given := state.get(name)):
            is_old_scalar = tensor.ndim == 0 and given.shape == (1,)
            require(
                is_old_scalar or given.shape == tensor.shape,
                f"`{name}` is {tensor}, but the state has {given}",
            )
            if assign:
                tensor.data = given
    missing = [name for name in own if name not in state and not name.endswith("num_batches_tracked")]
    unexpected = [name for name in state if name not in own]
    if strict and (missing or unexpected):
        raise RuntimeError(f"the state lacks {missing}, and the module lacks {unexpected}")
    return _IncompatibleKeys(missing, unexpected)
