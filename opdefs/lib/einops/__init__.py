"""einops: each call is a reshape, a permutation, perhaps a reduction or an expansion, and a reshape."""

import math

import torch
from _interpreter import is_opaque, is_unknown, require, unsupported
from einops._patterns import EinopsError, flat, measure, parse, rest_of, spelt_out

__all__ = ["EinopsError", "einsum", "pack", "parse_shape", "rearrange", "reduce", "repeat", "unpack"]
__version__ = "0.8.1"

_REDUCTIONS = {
    "min": "amin",
    "max": "amax",
    "sum": "sum",
    "mean": "mean",
    "prod": "prod",
    "any": "any",
    "all": "all",
}


def _reduced(tensor, reduction, count):
    """Reduce the last `count` dimensions."""
    dims = tuple(range(tensor.ndim - count, tensor.ndim))
    if callable(reduction):
        return reduction(tensor, dims)
    if reduction not in _REDUCTIONS:
        raise EinopsError(f"the reduction must be one of {list(_REDUCTIONS)}, not {reduction!r}")
    if reduction in ("prod", "any", "all"):
        for dim in reversed(dims):
            tensor = getattr(tensor, reduction)(dim)
        return tensor
    return getattr(tensor, _REDUCTIONS[reduction])(dims)


def reduce(tensor, pattern, reduction, **axes_lengths):
    if isinstance(tensor, (list, tuple)):
        tensor = torch.stack(tensor)
    if is_unknown(tensor) or is_opaque(tensor):
        return tensor
    if not torch.is_tensor(tensor):
        unsupported("einops on anything but a tensor")
    if pattern.count("->") != 1:
        raise EinopsError(f"{pattern!r} must have one `->`")
    lengths = dict(axes_lengths)
    left, right = [parse(side, lengths) for side in pattern.split("->")]
    if "..." in flat(right) + flat(left) and "..." not in left:
        raise EinopsError(f"in {pattern!r}, `...` must stand on the left, outside brackets")
    rest = rest_of(tensor, left, pattern)
    left, right = spelt_out(left, rest), spelt_out(right, rest)
    before, after = flat(left), flat(right)
    gone, new = [axis for axis in before if axis not in after], [axis for axis in after if axis not in before]
    if (gone and reduction in ("rearrange", "repeat")) or (new and reduction != "repeat"):
        raise EinopsError(f"in {pattern!r}, the axes {gone + new} stand on one side only")
    if unmatched := [axis for axis in new if axis not in lengths] + [
        a for a in axes_lengths if a not in before + after
    ]:
        raise EinopsError(f"in {pattern!r}, the axes {unmatched} need both a place and a length")
    measure(tensor, left, lengths, pattern)
    tensor = tensor.reshape([lengths[axis] for axis in before])
    tensor = tensor.permute([before.index(axis) for axis in after + gone if axis in before])
    if gone:
        tensor = _reduced(tensor, reduction, len(gone))
    if new:
        tensor = tensor[tuple([None if axis in new else slice(None) for axis in after])]
        tensor = tensor.expand([lengths[axis] for axis in after])
    return tensor.reshape([math.prod([lengths[axis] for axis in group]) for group in right])


def rearrange(tensor, pattern, **axes_lengths):
    return reduce(tensor, pattern, "rearrange", **axes_lengths)


def repeat(tensor, pattern, **axes_lengths):
    return reduce(tensor, pattern, "repeat", **axes_lengths)


def parse_shape(x, pattern):
    groups = parse(pattern, {})
    groups = spelt_out(groups, rest_of(x, groups, pattern))
    return {
        group[0]: size for group, size in zip(groups, x.shape) if group and group[0][0] not in "_.0123456789"
    }


def einsum(*tensors_and_pattern):
    *tensors, pattern = tensors_and_pattern
    letters = {"...": "..."}

    def lettered(side):
        names = side.replace("...", " ... ").split()
        return "".join([letters.setdefault(name, chr(ord("a") + len(letters) - 1)) for name in names])

    inputs, output = pattern.split("->")
    return torch.einsum(",".join(map(lettered, inputs.split(","))) + "->" + lettered(output), *tensors)


def _around_star(pattern):
    names = pattern.split()
    if names.count("*") != 1:
        raise EinopsError(f"{pattern!r} must have one `*`")
    return names.index("*"), len(names) - names.index("*") - 1


def pack(tensors, pattern):
    before, after = _around_star(pattern)
    parts, shapes = [], []
    for tensor in tensors:
        require(tensor.ndim >= before + after, f"{pattern!r} does not fit the {tensor.ndim}-d {tensor}")
        end = tensor.ndim - after
        shapes.append(tensor.shape[before:end])
        parts.append(tensor.reshape(*tensor.shape[:before], math.prod(shapes[-1]), *tensor.shape[end:]))
    return torch.cat(parts, before), shapes


def unpack(tensor, packed_shapes, pattern):
    before, after = _around_star(pattern)
    require(tensor.ndim == before + 1 + after, f"{pattern!r} does not fit the {tensor.ndim}-d {tensor}")
    counts = [None if -1 in shape else math.prod(shape) for shape in packed_shapes]
    rest = tensor.shape[before] - sum([count for count in counts if count is not None])
    parts = tensor.split([rest if count is None else count for count in counts], before)
    return [
        part.reshape(*part.shape[:before], *shape, *part.shape[before + 1 :])
        for part, shape in zip(parts, packed_shapes)
    ]
