"""How a state and a module differ, told as one finding with its likely fix."""

import _reporting

_MOST_LISTED = 4


def pattern_of(key):
    """The same for all the layers of a stack."""
    return ".".join(["*" if part.isdigit() else part for part in key.split(".")])


def _by_pattern(keys):
    groups = {}
    for key in keys:
        groups.setdefault(pattern_of(key), []).append(key)
    return list(groups.values())


def _alike(group):
    return f" (and {len(group) - 1} alike)" if len(group) > 1 else ""


def listed(keys):
    groups = _by_pattern(keys)
    rest = sum(map(len, groups[_MOST_LISTED:]))
    shown = ", ".join([f"`{group[0]}`{_alike(group)}" for group in groups[:_MOST_LISTED]])
    return f"{shown} and {rest} more" if rest else shown


def _counted(keys):
    return "1 key" if len(keys) == 1 else f"{len(keys)} keys"


def _renaming(missing, unexpected, fewest_layers):
    """The change of prefix that turns most unexpected keys into missing ones, and those that it turns."""
    wanted, best = set(missing), ("", "", [])
    for key in dict.fromkeys([*unexpected[:1], *unexpected[-1:]]):
        parts = key.split(".")
        for cut in range(len(parts)):
            tail = ".".join(parts[cut:])
            old = key.removesuffix(tail)
            for name in [name for name in missing if name == tail or name.endswith(f".{tail}")][:2]:
                new = name.removesuffix(tail)
                turned = [k for k in unexpected if k.startswith(old) and new + k.removeprefix(old) in wanted]
                best = (old, new, turned) if len(turned) > len(best[2]) else best
    is_most = 2 * len(best[2]) > min(len(missing), len(unexpected))
    return best if is_most and len(_layers_of(best[2])) >= fewest_layers else ("", "", [])


def _layers_of(keys):
    return sorted({key.rpartition(".")[0] for key in keys})


def about_keys(missing, unexpected, nested, origin, fewest_layers=1):
    """The message, the notes, and the state that would fit as an expression of `state`, or None.

    `nested` are the keys under which the state holds a further one. A prefix must explain `fewest_layers`.
    """
    if nested and missing:
        message = f"the weights are under the key `{nested[0]}`, not at the top of {origin}"
        return message, [f"{origin} has {listed(unexpected)}"], f"state[{nested[0]!r}]"
    old, new, turned = _renaming(missing, unexpected, fewest_layers)
    explained = {*turned, *[new + key.removeprefix(old) for key in turned]}
    lacking, surplus = ([key for key in keys if key not in explained] for keys in (missing, unexpected))
    notes = [f"missing from {origin}: {listed(lacking)}"] if lacking else []
    if surplus:
        notes.append(f"not in the module: {listed(surplus)}")
    if not turned:
        parts = [f"lacks {_counted(missing)} that the module has"] if missing else []
        if unexpected:
            parts.append(f"has {_counted(unexpected)} that the module lacks")
        return f"{origin} {', and '.join(parts)}", notes, None
    if old and new:
        message = f"{origin} has `{old}` where the module has `{new}`, in {_counted(turned)}"
        rename = f"key.replace({old!r}, {new!r}, 1)"
    else:
        has, verb = ("has", "lacks") if old else ("lacks", "has")
        message = f"{origin} {has} the prefix `{old or new}` in {_counted(turned)}, which the module {verb}"
        rename = f"key.removeprefix({old!r})" if old else f"{new!r} + key"
    example = f"`{turned[0]}` would be `{new + turned[0].removeprefix(old)}`"
    return message, [example, *notes], f"{{{rename}: value for key, value in state.items()}}"


def _shown(shape):
    return f"[{', '.join(map(str, shape))}]"


def refuse_sizes(misfits, total, origin, notes, fix_for_a_layer, raises="RuntimeError"):
    """`misfits` maps a key to the module's shape and the stored one. `total` counts the module's keys."""
    groups = _by_pattern(misfits)
    message, *others = [
        f"`{key}` is {_shown(misfits[key][0])}, but {origin} has {_shown(misfits[key][1])}"
        for key, *_ in groups[:_MOST_LISTED]
    ]
    others = [line + _alike(group) for line, group in zip(others, groups[1:])]
    if len(misfits) > len(others) + 1:
        others.append(f"{len(misfits)} of {total} weights do not fit")
    owners = _layers_of(misfits)
    is_one_layer = len(owners) == 1 and len(misfits) < total
    fix = (
        fix_for_a_layer(owners[0])
        if is_one_layer
        else "build the model with the sizes that it was saved with"
    )
    _reporting.fail("shape-mismatch", message, [*others, *notes], fix, raises)
