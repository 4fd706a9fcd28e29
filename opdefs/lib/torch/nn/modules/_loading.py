"""`Module.load_state_dict`. Weights that cannot be read are taken to fit."""

from collections import namedtuple
from collections.abc import Mapping

import _reporting
from _interpreter import has_unknown_base, is_opaque, opaque, require, unchecked, was_handed_on

import torch
from torch.nn.modules import _misfits
from torch.nn.modules.module import Module
from torch.nn.parameter import is_lazy

_IncompatibleKeys = namedtuple("_IncompatibleKeys", ["missing_keys", "unexpected_keys"])
_UNKNOWN_KEYS = _IncompatibleKeys(opaque("missing_keys"), opaque("unexpected_keys"))
_OLD_NORMS = {"_g": "original0", "_v": "original1"}
_COMPILED = "_orig_mod."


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
        _reporting.take_to_fit(state)
        return _UNKNOWN_KEYS
    if not isinstance(state, Mapping):
        raise TypeError(f"a state must be a mapping of names to tensors, not {type(state).__name__}")
    if _rewrites_state(module):
        unchecked("state-hooks", "the module rewrites its state as it loads, so this state is taken to fit")
        return _UNKNOWN_KEYS
    state = _as_the_module_names_it(module, state, own)
    rewriters = [
        name for name, inner in module.named_modules(remove_duplicate=False) if _rewrites_state(inner)
    ]
    if rewriters:
        parts = _misfits.listed(rewriters)
        unchecked("state-hooks", f"the state of {parts} is rewritten as it loads, so it is taken to fit")
        own, state = _outside(rewriters, own), _outside(rewriters, state)
    misfits = _sizes_that_differ(own, state, assign)
    missing = [name for name in own if name not in state and not name.endswith("num_batches_tracked")]
    unexpected = [name for name in state if name not in own]
    if (missing or unexpected) and not _are_all_members_known(module, unexpected):
        unchecked("state-keys", "code that cannot be read may have given the module the keys of this state")
        missing, unexpected, strict = *_UNKNOWN_KEYS, None
    differ = strict is not None and bool(missing or unexpected)
    if differ and (strict or not any(name in state for name in own)):
        nested = [name for name in unexpected if _holds_weights(state[name])]
        nested.sort(key=lambda name: not any(key in own for key in state[name]))
        message, notes, fitting = _misfits.about_keys(
            missing, list(map(str, unexpected)), nested, "the state"
        )
        fix = fitting and f"load `{fitting}`"
        if strict and not misfits:
            fix = fix or _about_weight_norm(missing, unexpected) or "if that is meant, pass `strict=False`"
            _reporting.fail("invalid-argument", message, notes, fix, "RuntimeError")
        elif missing and unexpected and not strict:
            _reporting.fail("invalid-argument", f"nothing is loaded: {message}", notes, fix, "warning")
    if misfits:
        also = [f"also, {message}", *notes] if differ and strict else []
        _misfits.refuse_sizes(misfits, len(own), "the state", also, _without)
    return _UNKNOWN_KEYS if rewriters else _IncompatibleKeys(missing, unexpected)


def _outside(layers, state):
    """A layer is handed only its own keys, so it cannot rewrite these."""
    prefixes = tuple([f"{name}." for name in layers])
    return {key: value for key, value in state.items() if not str(key).startswith(prefixes)}


def _about_weight_norm(missing, unexpected):
    """With `strict=False` these weights would be left as they were made."""
    if any(f"{name}_g" in unexpected for name in missing):
        return "the state was saved with `weight_norm`: load it while the module has that too"
    if any(f"{name}_g" in missing for name in unexpected):
        return "the state was saved without `weight_norm`: remove that from the module first"
    return None


def _without(layer):
    return f"build `{layer}` with the saved sizes, or leave its keys out of the state and pass `strict=False`"


def _holds_weights(value):
    return type(value) is not str and isinstance(value, dict) and any(map(torch.is_tensor, value.values()))


def _as_the_module_names_it(module, state, own):
    """PyTorch still takes the old names of a normalised weight, and a compiled module has a prefix."""
    renamed = {}
    for key, value in state.items():
        if type(key) is str and key not in own:
            if _COMPILED in key and any("_was_compiled" in vars(inner) for inner in module.modules()):
                key = key.replace(_COMPILED, "")
            owner, dot, name = key.rpartition(".")
            newer = f"{owner}{dot}parametrizations.{name[:-2]}.{_OLD_NORMS.get(name[-2:])}"
            key = newer if newer in own else key
        renamed[key] = value
    return renamed


def _sizes_that_differ(own, state, assign):
    misfits = {}
    for name, tensor in own.items():
        given = state.get(name, tensor)
        if is_opaque(given):
            _reporting.take_to_fit(given)
        elif not torch.is_tensor(given):
            raise RuntimeError(f"`{name}` of the state is a {type(given).__name__}, not a tensor")
        elif given is not tensor and is_lazy(tensor):
            unchecked("state-hooks", "a lazy layer is taken to get from its input the sizes that it loads")
        elif given is not tensor:
            fits = (tensor.ndim == 0 and given.shape == (1,)) or given.shape == tensor.shape
            if fits is False:
                misfits[name] = (tensor.shape, given.shape)
            elif fits is not True:
                require(fits, f"`{name}` is {tensor}, but the state has {given}")
            if assign and fits is not False:
                tensor.data = given
    return misfits


def _are_all_members_known(root, unexpected):
    """False if a layer is opaque or has an unread base, or unread code may have added or renamed one."""
    names = {part for key in unexpected for part in str(key).split(".")}
    for module in root.modules():
        members = vars(module) | module._modules | module._parameters | module._buffers
        if has_unknown_base(type(module)) or was_handed_on(module):
            return False
        for name in names.intersection(members):
            if is_opaque(members[name]):
                _reporting.take_to_fit(members[name])
                return False
    return True
