"""Ways to vary the tensors of an example: other dtypes, and other strides."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from shapecli.optools.examples import Expression
from shapecli.symbolic import Size
from shapecli.tensor import DTYPE_NAMES
from shapecli.tensor.layout import strides_in_order

_DTYPES = ("f32", "f64", "f16", "bf16", "i64", "i32", "i16", "i8", "u8", "bool", "c64", "c128")
_ODD_ONES_OUT = ("f64", "f16", "i64", "i32", "bool", "c64")
_RANKS = {
    "transposed": range(2, 65),
    "channels-last": (4, 5),
    "gapped": range(1, 65),
    "expanded": range(1, 65),
}


class Variant(NamedTuple):
    """What differs from the example as it is written, by the numbers of its tensors."""

    dtypes: Mapping[int, str] = {}
    layouts: Mapping[int, str] = {}

    def __str__(self) -> str:
        changes = {**self.dtypes, **self.layouts}
        numbers = ", ".join(str(number + 1) for number in changes)
        return f"{min(changes.values())} for tensor{'s' * (len(changes) > 1)} {numbers}" if changes else ""


AS_WRITTEN = Variant()


def strides_of(shape: Sequence[Size], layout: str | None) -> tuple[Size, ...]:
    order = list(reversed(range(len(shape))))
    if layout == "transposed":
        order.reverse()
    if layout == "channels-last" and len(shape) > 2:
        order = [1, *order[:-2], 0]
    strides = tuple(strides_in_order(shape, order))
    if layout == "expanded" and shape:
        return (0, *strides[1:])
    return tuple(2 * stride for stride in strides) if layout == "gapped" else strides


def variants_of(call: Expression) -> list[Variant]:
    """Tensors of one dtype change together and alone; layouts change for all, the first and the last."""
    variants = [AS_WRITTEN]
    for dtype in dict.fromkeys(call.dtypes):
        group = [number for number, own in enumerate(call.dtypes) if own is dtype]
        variants += [
            Variant(dict.fromkeys(group, name)) for name in _DTYPES if DTYPE_NAMES[name] is not dtype
        ]
        if len(group) > 1:
            others = [name for name in _ODD_ONES_OUT if DTYPE_NAMES[name] is not dtype]
            variants += [Variant({number: name}) for number in group for name in others]
    for layout, ranks in _RANKS.items():
        fitting = tuple(number for number, rank in enumerate(call.ranks) if rank in ranks)
        for group_of_layout in dict.fromkeys((fitting, fitting[:1], fitting[-1:])) if fitting else ():
            variants.append(Variant(layouts=dict.fromkeys(group_of_layout, layout)))
    return variants
