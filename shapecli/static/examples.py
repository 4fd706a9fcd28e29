"""Arguments that stand for all that an annotation admits."""

from __future__ import annotations

import keyword
import re
from collections.abc import Mapping
from typing import NamedTuple

from shapecli.static.annotations import Annotation, Array, Container, Either
from shapecli.static.axes import Axis
from shapecli.tensor.dtypes import DTYPES

_USUAL_DTYPES = ("f32", "i64", "c64", "u8")
_RESERVED = ("min", "max", "math", "torch")
_FORMULA = re.compile(r"(?:[\w+*%(),-]|//)+")


class TensorText(NamedTuple):
    dtype: str
    sizes: tuple[str, ...]
    device: str = "cpu"

    def __str__(self) -> str:
        """As a program's input."""
        if self.device == "cpu":
            return f"{self.dtype}[{', '.join(self.sizes)}]"
        return f"{{dtype: {self.dtype}, shape: [{', '.join(self.sizes)}], device: {self.device}}}"


class Argument(NamedTuple):
    text: str  # Python, which may name the tensors
    tensors: Mapping[str, TensorText] = {}


def symbol_for(name: str) -> str:
    return f"{name}_" if name in _RESERVED or keyword.iskeyword(name) else name


def examples_of(name: str, annotation: Annotation, rank: int) -> list[Argument]:
    """The most general comes first. A variadic axis gets `rank` dimensions, and tensors get `name`."""
    match annotation:
        case Array(is_tensor=True) if annotation.dtypes:
            return [Argument(name, {name: tensor}) for tensor in _tensors(name, annotation, rank)]
        case Either(options):
            found = [example for option in options for example in examples_of(name, option, rank)]
            return sorted(found, key=lambda example: not example.tensors)
        case Container("tuple", items):
            parts = [examples_of(f"{name}{n}", item, rank) for n, item in enumerate(items)]
            return [_joined("({},)", [part[0] for part in parts])] if all(parts) else []
        case Container("list" | "repeated" as kind, (item,)):
            parts = [examples_of(f"{name}{n}", item, rank) for n in range(2)]
            form = "[{}]" if kind == "list" else "({})"
            return [_joined(form, [part[0] for part in parts])] if all(parts) else []
        case "None":
            return [Argument("None")]
    return []


def _joined(form: str, parts: list[Argument]) -> Argument:
    tensors = {name: tensor for part in parts for name, tensor in part.tensors.items()}
    return Argument(form.format(", ".join(part.text for part in parts)), tensors)


def _tensors(name: str, array: Array, rank: int) -> list[TensorText]:
    admitted = [dtype.short for dtype in DTYPES if dtype in array.dtypes]
    dtype = next((usual for usual in _USUAL_DTYPES if usual in admitted), admitted[0])
    is_batched = len(array.axes) > 1 and array.axes[0].is_variadic
    labels = ["batch" if is_batched and not position else position for position in range(len(array.axes))]
    sizes = [_sizes(f"{name}_{label}", axis, rank) for label, axis in zip(labels, array.axes)]
    shapes = [sizes]
    for position, axis in enumerate(array.axes):
        if axis.broadcasts:
            others = [["1"] * len(sizes[position])] + [sizes[position][1:]] * axis.is_variadic
            shapes += [[*sizes[:position], other, *sizes[position + 1 :]] for other in others]
    flat = (tuple(size for axis in shape for size in axis) for shape in shapes)
    return [TensorText(dtype, shape) for shape in dict.fromkeys(flat)]


def _sizes(anonymous: str, axis: Axis, rank: int) -> list[str]:
    if axis.is_variadic:
        stem = symbol_for(axis.text or anonymous)
        return [stem] if rank == 1 else [f"{stem}_{n}" for n in range(rank)]
    if axis.kind == "name":
        return [symbol_for(axis.text or anonymous)]
    # A formula that reads an attribute gets a symbol, which the annotation then ties to its value.
    text = re.sub(r"\{(\w+)\}", r"\1", axis.text)
    return [text if _FORMULA.fullmatch(text) else anonymous]
