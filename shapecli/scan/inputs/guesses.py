"""What to try for one parameter, the likeliest first. Uses, names and layers only set the order."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from shapecli.scan.usage import Usage
from shapecli.static.annotations import Annotation, Container, Either, arrays_in
from shapecli.static.examples import Argument, TensorText, examples_of


class Kind(NamedTuple):
    dtype: str
    rank: int


class Wanted(NamedTuple):
    name: str
    annotation: Annotation
    usage: Usage
    known: Sequence[Kind]  # that the project is seen to pass


class Clues(NamedTuple):
    """Of the model."""

    layers: Sequence[str]
    state_makers: Sequence[str]  # as Python
    is_index_known: bool  # an input is seen to reach an embedding, which then says nothing of the others


def _kinds(text: str) -> list[Kind]:
    dtypes = {"f": "f32", "i": "i64", "b": "bool"}
    return [Kind(dtypes[word[0]], int(word[1])) for word in text.split()]


_ALL = _kinds("f2 f3 f4 i2 f5 i1 f1 i3 b2 b3 b4 i4 f0 i0 b1")
_BY_NAME = {
    r".*mask.*": _kinds("b2 b3 b4"),
    r"(.*_)?(ids|idx|tokens?|texts?|words?)": _kinds("i2"),
    r"(.*_)?(lens?|lengths?)": _kinds("i1"),
    r"t|times?|(.*_|time)?steps?": _kinds("i1 f1"),
    r"y|labels?|targets?|class(es)?|class_labels": _kinds("i1 i2"),
    r"speakers?|.*_id": _kinds("i1"),
    r"sigmas?|noise_level": _kinds("f1"),
    r"(.*_)?(im|imgs?|images?|pixel_values)\d?": _kinds("f4"),
    r"(.*_)?videos?": _kinds("f5"),
    r"z|latents?|noise|adj": _kinds("f2 f4"),
}
_BY_LAYER = {
    r"Embedding(Bag)?": _kinds("i2"),
    r"Conv(Transpose)?1d": _kinds("f3"),
    r"Conv(Transpose)?2d": _kinds("f4"),
    r"Conv(Transpose)?3d": _kinds("f5"),
    # These take an input without a batch too, which is not what anyone means.
    r"RNNBase|LSTM|GRU|RNN|MultiheadAttention": _kinds("f3"),
}
_STATES = re.compile(r"(.*_)?(h[0x]?|c[0x]|cell|hid|hiddens?|states?)\d?")
_NUMBERS = re.compile(r"(max|n|num)_.*|.*_size|bsz?")
_DTYPES = {"torch.LongTensor": "i64", "torch.IntTensor": "i64", "torch.BoolTensor": "bool"}
_DTYPES |= {"torch.FloatTensor": "f32"}
_CONSTANTS = {"int": ["1", "0"], "float": ["0.5"], "bool": ["False", "True"], "None": ["None"]}
_AXES = ("", "batch", "batch features", "batch seq width", "batch channels h w", "batch channels depth h w")


def guesses_for(wanted: Wanted, clues: Clues, earlier: Sequence[str]) -> list[Argument]:
    """`earlier` names the tensors before this one."""
    (name, annotation, usage, known), layers, first = wanted, clues.layers, next(iter(earlier), "")
    prefix = f"{name}_" * bool(first)
    if usage.settings:
        return [Argument(text) for text in usage.settings]
    if any(arrays_in(annotation)):
        examples = [found[0] for rank in (1, 2, 3, 0) if (found := examples_of(name, annotation, rank))]
        if examples:
            return examples
    by_name = [kind for words, kinds in _BY_NAME.items() if re.fullmatch(words, name) for kind in kinds]
    by_layer = [
        k
        for layer in layers
        for words, kinds in _BY_LAYER.items()
        if re.fullmatch(words, layer)
        for k in kinds
    ]
    by_layer = [
        kind for kind in by_layer if kind.dtype == "f32" or usage.is_index or not clues.is_index_known
    ]
    if layers[:1] == ["Linear"] and not any(kind.rank == 3 for kind in by_layer[:1]):
        by_layer.insert(0, Kind("f32", 2))
    # The layers speak of the first input. `y` or `t` there may well be an image.
    likely = by_name + by_layer if prefix or len(name) > 1 else by_layer + by_name
    likely += _kinds("f2 f1 i1") * bool(prefix)
    is_signal = any(re.fullmatch(r"Conv(Transpose)?1d", layer) for layer in layers[:1])
    kinds = sorted([*likely, *_ALL], key=lambda kind: _misfit(kind, usage, by_name))
    tensors = [_tensor(kind, prefix, is_signal) for kind in dict.fromkeys([*known, *kinds])]
    if name.endswith("edge_index"):
        tensors.insert(0, TensorText("i64", ("2", f"{name.removesuffix('_index')}s")))
    found = _fitting(name, annotation, tensors, first)
    if first and _STATES.fullmatch(name):
        found[:0] = [
            Argument(f"{maker}({first}.shape[{dim}])") for maker in clues.state_makers for dim in (0, 1)
        ]
    if first and not annotation and usage.is_count and not usage.is_object:
        found[:0] = [Argument("2"), Argument("1")]
    if not annotation and _NUMBERS.fullmatch(name) and not usage.is_object:
        found[:0] = [Argument(f"{tensor}.shape[{dim}]") for dim in (1, 0, 2) for tensor in earlier[:3]]
    return found


def _misfit(kind: Kind, usage: Usage, by_name: Sequence[Kind]) -> tuple[bool, bool]:
    """How far it is from what the code does with the tensor."""
    if usage.is_index or "long" in usage.methods:
        has_other_dtype = kind.dtype != "i64"
    else:
        has_other_dtype = "float" in usage.methods and kind.dtype != "f32" and kind not in by_name
    return not usage.allows_rank(kind.rank), has_other_dtype


def _tensor(kind: Kind, prefix: str, is_signal: bool) -> TensorText:
    axes = _AXES[kind.rank].split() if kind.rank < len(_AXES) else [f"d{n}" for n in range(kind.rank)]
    if kind.rank == 2 and kind.dtype != "f32":
        axes = ["batch", "seq"]
    elif kind.rank == 3 and is_signal:
        axes = ["batch", "channels", "length"]
    return TensorText(kind.dtype, tuple(prefix.removesuffix(f"{axis}_") + axis for axis in axes))


def _fitting(name: str, annotation: Annotation, tensors: list[TensorText], first: str) -> list[Argument]:
    if isinstance(annotation, Either):
        found = [guess for option in annotation.options for guess in _fitting(name, option, tensors, first)]
        return sorted(found, key=lambda guess: not guess.tensors)
    if isinstance(annotation, Container) and annotation.kind in ("list", "repeated"):
        items = _fitting(name, annotation.items[0], tensors, first)
        return [item._replace(text=f"[{item.text}]") for item in items]
    written = annotation if isinstance(annotation, str) else ""
    if written in _CONSTANTS:
        sizes = [f"{first}.shape[{dim}]" for dim in (0, 1) if first and written == "int"]
        return [Argument(text) for text in (*_CONSTANTS[written], *sizes)]
    tensors = sorted(tensors, key=lambda tensor: tensor.dtype != _DTYPES.get(written, tensor.dtype))
    found = [Argument(name, {name: tensor}) for tensor in tensors]
    return found if written.startswith("torch.") else [*found, Argument("1"), Argument("None")]
