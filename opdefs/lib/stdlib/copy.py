"""Shallow and deep copies."""

from _interpreter import (
    MethodType,
    blank_copy,
    bound_method,
    is_foreign,
    is_instance_object,
    is_unknown,
    payload,
)


def _restore(clone, original, convert):
    if hasattr(type(original), "__getstate__"):
        state = convert(original.__getstate__())
    else:
        state = convert(vars(original))
    if hasattr(type(original), "__setstate__"):
        clone.__setstate__(state)
    elif state:
        vars(clone).update(state)
    return clone


def copy(x):
    if is_foreign(x):
        return x.__copy__() if hasattr(x, "__copy__") else x
    if not is_instance_object(x):
        return x.copy() if not is_unknown(x) and isinstance(x, (list, dict, set)) else x
    if hasattr(type(x), "__copy__"):
        return x.__copy__()
    return _restore(blank_copy(x, None if payload(x) is x else copy(payload(x))), x, copy)


def deepcopy(x, memo=None):
    if is_foreign(x):
        if not hasattr(x, "__deepcopy__"):
            return x
    elif not is_instance_object(x) and (
        is_unknown(x) or not isinstance(x, (list, dict, tuple, set, MethodType))
    ):
        return x
    memo = {} if memo is None else memo
    if id(x) not in memo:
        memo[id(x)] = _deep(x, memo)
        # The original is kept so that its id stays its own.
        memo.setdefault(id(memo), []).append(x)
    return memo[id(x)]


def _fill(clone, original, memo):
    if type(clone) is dict:
        for key, value in original.items():
            clone[key if type(key) is str else deepcopy(key, memo)] = deepcopy(value, memo)
    else:
        (clone.extend if type(clone) is list else clone.update)([deepcopy(value, memo) for value in original])


def _deep(x, memo):
    if is_instance_object(x):
        return x.__deepcopy__(memo) if hasattr(type(x), "__deepcopy__") else _deep_instance(x, memo)
    if is_foreign(x):
        return x.__deepcopy__(memo)
    if isinstance(x, MethodType):
        return bound_method(x.__func__, deepcopy(x.__self__, memo))
    if isinstance(x, tuple):
        parts = [deepcopy(part, memo) for part in x]
        return x if all(id(new) == id(old) for new, old in zip(parts, x)) else tuple(parts)
    clone = memo[id(x)] = type(x)()
    _fill(clone, x, memo)
    return clone


def _deep_instance(x, memo):
    inner = payload(x)
    mutable = inner is not x and isinstance(inner, (list, dict, set))
    clone = memo[id(x)] = blank_copy(
        x, type(inner)() if mutable else None if inner is x else deepcopy(inner, memo)
    )
    if mutable:
        _fill(payload(clone), inner, memo)
    return _restore(clone, x, lambda state: deepcopy(state, memo))
