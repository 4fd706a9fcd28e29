"""Making the fake tensors that a program's `inputs` describe."""

from __future__ import annotations

import math
from typing import Any

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang import UNKNOWN
from shapecli.program.loader.shapes import LARGEST_SIZE, invalid
from shapecli.program.model import Extent, Failures, Formula, LinkSpec, TensorSpec
from shapecli.symbolic import Origin, Size, ge, parse_size
from shapecli.tensor import CPU, FakeMode, FakeTensor, Metadata, Storage


def evaluate_size(formula: Formula, sizes: dict[str, Size]) -> Size:
    if formula.text in sizes:
        return sizes[formula.text]
    try:
        return parse_size(formula.text, sizes)
    except Failure as failure:
        raise invalid(failure, formula.span) from None


def make_inputs(
    specs: dict[str, TensorSpec | LinkSpec], linked: dict[str, Any], sizes: dict[str, Size], mode: FakeMode
) -> dict[str, Any]:
    """Every input, in the file's order; `linked` has those of other programs. Ragged sizes join `sizes`."""
    made, faults = dict(linked), []
    alike: dict[tuple[Any, ...], Metadata] = {}  # the weights of a model are many inputs with few shapes
    waiting = list(reversed(specs))
    while waiting:
        name = waiting.pop()
        spec = specs[name]
        if name in made or isinstance(spec, LinkSpec):
            continue
        if spec.storage is not None and spec.storage not in made:
            waiting += [name, spec.storage]
            continue
        if meta := alike.get(form := spec[1:]):
            made[name] = FakeTensor(mode, meta, Storage(meta))
            continue
        try:
            made[name] = (
                _make_jagged(spec, sizes, mode) if spec.jagged else _make_dense(spec, made, sizes, mode)
            )
            if not spec.jagged and spec.storage is None:
                alike[form] = made[name].meta
        except Failure as failure:
            made[name] = UNKNOWN
            faults.append(failure.finding)
    if faults:
        raise Failures(faults)
    return {name: made[name] for name in specs}


def _make_dense(spec: TensorSpec, made: dict[str, Any], sizes: dict[str, Size], mode: FakeMode) -> Any:
    shape = tuple([_extent(size, sizes, mode) for size in spec.shape])
    if math.prod([size for size in shape if isinstance(size, int)]) > LARGEST_SIZE:
        raise Failure(codes.INVALID_PROGRAM, "the number of elements does not fit in 64 bits", spec.span)
    stride = None if spec.stride is None else [_extent(step, sizes, mode) for step in spec.stride]
    offset = _extent(spec.offset or 0, sizes, mode)
    if spec.storage is None:
        return mode.new_tensor(shape, spec.dtype, spec.device or CPU, stride, offset)
    owner = made[spec.storage]
    if owner is UNKNOWN:
        return UNKNOWN
    if not isinstance(owner, FakeTensor):
        raise Failure(
            codes.INVALID_PROGRAM, f"`storage` must name a dense tensor, not `{spec.storage}`", spec.span
        )
    if spec.device is not None and spec.device != owner.device:
        message = f"a tensor on {spec.device} cannot share the storage of `{spec.storage}`, on {owner.device}"
        raise Failure(codes.INVALID_PROGRAM, message, spec.span)
    return mode.new_tensor(shape, spec.dtype, owner.device, stride, offset, owner.storage)


def _make_jagged(spec: TensorSpec, sizes: dict[str, Size], mode: FakeMode) -> Any:
    ragged = spec.shape[1]
    assert isinstance(ragged, Formula)
    shape = tuple(None if size is ragged else _extent(size, sizes, mode) for size in spec.shape)
    try:
        tensor = mode.new_jagged(shape, spec.dtype, spec.device or CPU, ragged.names[0])
    except Failure as failure:
        raise invalid(failure, spec.span) from None
    sizes[ragged.names[0]] = tensor.shape[1]
    return tensor


def _extent(extent: Extent, sizes: dict[str, Size], mode: FakeMode) -> Size:
    if isinstance(extent, int):
        return extent
    size = evaluate_size(extent, sizes)
    if isinstance(size, int) and size > LARGEST_SIZE:
        raise Failure(codes.INVALID_PROGRAM, f"`{extent.text[:80]}` does not fit in 64 bits", extent.span)
    mode.env.origin = lambda: Origin(extent.span, None)
    if not mode.env.require(ge(size, 0)):
        raise Failure(codes.INVALID_PROGRAM, f"`{extent.text}` is negative", extent.span)
    return size
