"""Reading einops patterns, and working out the length of each axis."""

import math

from _interpreter import require


class EinopsError(RuntimeError):
    pass


def parse(side, lengths):
    """One list of axes for each dimension; a bare `...` stays as it is. Numbers become axes of their own."""
    groups, group = [], None
    for token in (
        side.replace("(", " ( ").replace(")", " ) ").replace("…", "...").replace("...", " ... ").split()
    ):
        if token in "()":
            if (token == "(") != (group is None):
                raise EinopsError(f"the brackets of {side!r} must be balanced, and cannot nest")
            groups += [] if group is None else [group]
            group = [] if group is None else None
            continue
        if token.isdecimal():
            axes = [] if token == "1" else [f"{token}#{len(lengths)}"]
            lengths.update({axis: int(token) for axis in axes})
        elif token in ("...", "_") or (token.isidentifier() and "_" not in (token[0], token[-1])):
            axes = [token]
        else:
            raise EinopsError(f"{token!r} is not the name of an axis")
        if group is None:
            groups.append(token if token == "..." else axes)
        else:
            group += axes
    names = [axis for axis in flat(groups) if axis != "_"]
    if group is not None or len(set(names)) < len(names):
        raise EinopsError(f"{side!r} has an open bracket or a repeated axis")
    return groups


def flat(groups):
    return [axis for group in groups for axis in ([group] if group == "..." else group)]


def spelt_out(groups, rest):
    """The groups with the axes `rest` in place of `...`."""
    result = []
    for group in groups:
        if group == "...":
            result += [[axis] for axis in rest]
        else:
            result.append([name for axis in group for name in (rest if axis == "..." else [axis])])
    return result


def rest_of(tensor, groups, pattern):
    """Names for the dimensions that `...` covers."""
    extra = tensor.ndim - len(groups) + (1 if "..." in groups else 0)
    require(
        extra >= 0 if "..." in groups else extra == 0,
        f"{pattern!r} does not fit the {tensor.ndim}-d {tensor}",
    )
    return [f"...{number}" for number in range(extra)]


def measure(tensor, groups, lengths, pattern):
    """Add the length of every axis of `groups` to `lengths`."""
    for size, group in zip(tensor.shape, groups):
        missing = [axis for axis in group if axis not in lengths]
        if len(missing) > 1:
            raise EinopsError(f"in {pattern!r}, give the length of all but one of {missing}")
        given = math.prod([lengths[axis] for axis in group if axis in lengths])
        if missing:
            require(
                size % given == 0,
                f"in {pattern!r}, ({' '.join(group)}) of {tensor} is {size}, not a multiple of {given}",
            )
            lengths[missing[0]] = size // given
        else:
            require(
                size == given,
                f"in {pattern!r}, ({' '.join(group)}) is {given}, but {tensor} has {size} there",
            )
