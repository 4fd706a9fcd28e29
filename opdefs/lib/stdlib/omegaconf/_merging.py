"""Merging one config into another, and setting a dotted key."""

from _interpreter import is_opaque

from omegaconf import errors
from omegaconf._hints import is_structured
from omegaconf._interpolation import ABSENT, key_parts, own_key
from omegaconf._nodes import DictConfig, ListConfig, is_config, is_interpolation, is_missing, wrapped


def merge_into(target, source):
    if isinstance(target, DictConfig) != isinstance(source, DictConfig):
        raise errors.ConfigTypeError(f"a list and a dict cannot be merged at `{target._name}`")
    if isinstance(target, ListConfig):
        target._content[:] = [_merged(target, key, None, item) for key, item in enumerate(source._content)]
    else:
        for key, value in source._content.items():
            if key in target._content:
                target._content[key] = _merged(target, key, target._content[key], value)
            elif target._is_closed() and source._type is None:
                raise target._absent(key, errors.ConfigKeyError)
            else:
                target._content[key] = _merged(target, key, value if is_missing(value) else None, value)
        if source._type is not None:
            vars(target).update(_type=source._type, _hints=source._hints)
    target._flags.update({name: flag for name, flag in source._flags.items() if flag is not None})


def _merged(parent, key, old, new):
    hint = parent._hint(key)
    if not is_config(new):
        return old if is_missing(new) else wrapped(new, parent, key, hint)
    if is_opaque(old):
        return old
    if is_interpolation(old):
        try:
            old = parent._resolved(key)
        except errors.InterpolationResolutionError:
            old = None
        old = old._copied(parent, key) if is_config(old) else None
    if not is_config(old) and (is_structured(hint.kind) or hint.element is not None):
        old = wrapped([] if hint.kind is list else {}, parent, key, hint)
    if not is_config(old):
        return wrapped(new, parent, key, hint)
    merge_into(old, new)
    return old


def update(node, key, value, merge, force_add):
    *steps, last = key_parts(key)
    for part in steps:
        own = own_key(node, part)
        inner = None if own is ABSENT or is_missing(node._content[own]) else node._resolved(own)
        if is_opaque(inner):
            return inner
        if not is_config(inner):
            _set(node, part, {}, force_add)
            inner = node._content[own_key(node, part)]
        node = inner
    own = own_key(node, last)
    old, new = None if own is ABSENT else node._content[own], wrapped(value, None, None)
    if not (merge and is_config(old) and is_config(new)):
        return _set(node, last, value, force_add)
    node._before_change()
    with_flag(old, "struct", False if force_add else old._flags.get("struct"), lambda: merge_into(old, new))


def _set(node, part, value, force_add):
    if isinstance(node, ListConfig):
        node[int(part)] = value
    else:
        flag = False if force_add else node._flags.get("struct")
        with_flag(node, "struct", flag, lambda: setattr(node, part, value))


def with_flag(node, name, flag, work):
    before, node._flags[name] = node._flags.get(name), flag
    try:
        work()
    finally:
        node._flags[name] = before
