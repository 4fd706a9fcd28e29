"""What a model does with a parameter says what it is, where that is not one tensor."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from shapecli.scan.usage import Usage, span_of

OBJECT_IMPORT = "from types import SimpleNamespace"
_MOST_ITEMS, _DEEPEST = 12, 4
_OF_TENSORS = frozenset({
    "H", "T", "data", "device", "dtype", "grad", "grad_fn", "imag", "is_cpu", "is_cuda", "is_leaf",
    "is_meta", "is_mkldnn", "is_mps", "is_nested", "is_quantized", "is_sparse", "is_sparse_csr",
    "itemsize", "layout", "mH", "mT", "names", "nbytes", "ndim", "real", "requires_grad", "shape",
})  # fmt: skip


class Container(NamedTuple):
    form: str  # as Python, for `str.format` with the leaves
    leaves: tuple[tuple[str, Usage], ...]  # each with a name

    @property
    def has_objects(self) -> bool:
        return "SimpleNamespace(" in self.form


def container_for(name: str, usage: Usage, depth: int = 0) -> Container:
    """A dict for `batch["image"]`, an object for `graph.nodes`, a tuple for `h, c = state`, and so on within.

    What may be a tensor is the one leaf.
    """
    leaf = Container("{}", ((name, usage),))
    if depth >= _DEEPEST or name.endswith("edge_index"):
        return leaf
    members = {key: container_for(key, member, depth + 1) for key, member in usage.needed.items()}
    if usage.has_keys and (
        keys := [key for key in members if key not in _OF_TENSORS or not usage.has_attributes]
    ):
        shown = {key: repr(key).replace("{", "{{").replace("}", "}}") for key in keys}
        return _joined("{{", ((f"{shown[key]}: ", members[key]) for key in keys), "}}")
    if members.keys() - _OF_TENSORS:
        return _joined("SimpleNamespace(", ((f"{key}=", part) for key, part in members.items()), ")")
    if usage.any_item and (item := container_for(name, usage.any_item, depth + 1)).form != "{}":
        return _joined("[", [("", item)], "]")
    parts = items_of(name, usage, depth)
    if usage.is_list and not parts:
        return _joined("[", [("", container_for(name, usage.any_item or Usage(), depth + 1))], "]")
    is_whole = usage.is_used_whole or usage.methods or usage.members or usage.any_item
    if parts and (usage.is_unpacked or not is_whole or any(part.form != "{}" for part in parts)):
        return _joined("(", (("", part) for part in parts), ",)" if len(parts) == 1 else ")")
    return leaf


def items_of(name: str, usage: Usage, depth: int = 0) -> list[Container]:
    """Up to the last that is read, each named as `source` is in `source = inputs[0]`."""
    count = min(span_of(usage.items), _MOST_ITEMS)
    items = (usage.items.get(n) or usage.items.get(n - count) or Usage() for n in range(count))
    return [container_for(item.name.strip("_") or name, item, depth + 1) for item in items]


def _joined(start: str, parts: Iterable[tuple[str, Container]], end: str) -> Container:
    labelled = list(parts)
    form = start + ", ".join(label + part.form for label, part in labelled) + end
    return Container(form, tuple(leaf for _, part in labelled for leaf in part.leaves))
