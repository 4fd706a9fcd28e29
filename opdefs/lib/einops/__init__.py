"""einops: each call is a reshape, a permutation, perhaps a reduction or an expansion, and a reshape."""

import math

import torch
from _interpreter import is_opaque, is_unknown, opaque, require, unsupported

import einops
from einops._patterns import EinopsError, flat, measure, parse, rest_of, spelt_out

__all__ = ["EinopsError", "einsum", "pack", "parse_shape", "rearrange", "reduce", "repeat", "unpack"]
__version__ = "0.8.2"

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
    if reduction in ("prod", "any", "all"):
        for dim in reversed(dims):
            tensor = getattr(tensor, reduction)(dim)
        return tensor
    return getattr(tensor, _REDUCTIONS[reduction])(dims)


def reduce(tensor, pattern, reduction, **axes_lengths):
    if isinstance(tensor, tuple):
        raise TypeError("einops takes a tensor or a list of tensors, not a tuple")
    if isinstance(tensor, list):
        tensor = torch.stack(tensor)
    if is_unknown(tensor) or is_opaque(tensor):
        return tensor
    if not torch.is_tensor(tensor):
        unsupported("einops on anything but a tensor")
    if not callable(reduction) and reduction not in (*_REDUCTIONS, "rearrange", "repeat"):
        raise EinopsError(f"the reduction must be one of {list(_REDUCTIONS)}, not {reduction!r}")
    if pattern.count("->") != 1:
        raise EinopsError(f"{pattern!r} must have one `->`")
    lengths = {axis: n.item() if torch.is_tensor(n) else n for axis, n in axes_lengths.items()}
    left, right = [parse(side, lengths) for side in pattern.split("->")]
    if reduction in ("rearrange", "repeat") and "..." in left and "..." not in flat(right):
        raise EinopsError(f"in {pattern!r}, `...` stands on one side only")
    if "..." in flat(right) + flat(left) and "..." not in left:
        raise EinopsError(f"in {pattern!r}, `...` must stand on the left, outside brackets")
    rest = rest_of(tensor, left, pattern)
    left, right = spelt_out(left, rest), spelt_out(right, rest)
    before, after = flat(left), flat(right)
    if "_" in before + after:
        raise EinopsError(f"in {pattern!r}, `_` is not the name of an axis")
    gone, new = [axis for axis in before if axis not in after], [axis for axis in after if axis not in before]
    if (gone and reduction in ("rearrange", "repeat")) or (new and reduction != "repeat"):
        raise EinopsError(f"in {pattern!r}, the axes {gone + new} stand on one side only")
    unmatched = [axis for axis in new if axis not in lengths]
    unmatched += [axis for axis in axes_lengths if axis not in before + after]
    if unmatched:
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
    lengths = {}
    groups = parse(pattern, lengths)
    groups = spelt_out(groups, rest_of(x, groups, pattern))
    if any(len(group) > 1 for group in groups):
        raise EinopsError(f"parse_shape takes no composite axes, as in {pattern!r}")
    measure(x, [[f"_{n}"] if group == ["_"] else group for n, group in enumerate(groups)], lengths, pattern)
    return {axis: size for axis, size in lengths.items() if axis[0].isalpha()}


def asnumpy(tensor):
    return tensor.detach().cpu().numpy()


def einsum(*tensors_and_pattern):
    *tensors, pattern = tensors_and_pattern
    if not isinstance(pattern, str) or "->" not in pattern:
        raise ValueError("the last argument of einops.einsum is the pattern, with its `->`")
    if "(" in pattern:
        raise NotImplementedError(f"einsum takes no composite axes, as in {pattern!r}")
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


def __getattr__(name):
    if name in ("einops", "packing"):
        return einops
    if name.startswith("__"):
        raise AttributeError(f"module 'einops' has no attribute '{name}'")
    return opaque(f"einops.{name}")
