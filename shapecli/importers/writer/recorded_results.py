"""What a call without a rule gave when it was traced, in terms of its arguments.

It is written as a comment above the call, and the rule that `unknown-op` suggests starts from it.
"""

from __future__ import annotations

from collections.abc import Iterator

from shapecli.importers.graph.model import (
    Assign,
    Call,
    Function,
    Global,
    Item,
    Member,
    ScalarType,
    Statement,
    Symbol,
    TensorType,
    Value,
    Variable,
    With,
    call,
    parts,
    rewrite,
)
from shapecli.importers.graph.sizes import parse_size
from shapecli.importers.graph.syntax import Unreadable
from shapecli.ops import Registry
from shapecli.tensor import DTYPE_NAMES

_MOST_RESULTS = 1000


def note_results(statements: list[Statement]) -> None:
    """Sets `Assign.returned`."""
    assignments, registry = list(_assignments(statements)), Registry()
    # A printed graph records the results of a call only where they are taken apart.
    items: dict[Value, dict[int, Value]] = {}
    for each in assignments:
        match each.value:
            case Item(Variable() as owner, int(position)):
                items.setdefault(owner, {})[position] = each.target
    for each in assignments:
        if isinstance(each.value, Call) and _lacks_a_rule(_op_of(each.value), registry):
            results = list(each.target) if isinstance(each.target, tuple) else [each.target]
            if isinstance(each.target, Variable) and each.target.recorded is None:
                taken = items.get(each.target, {})
                results = [taken.get(n) for n in range(min(max(taken, default=-1) + 1, _MOST_RESULTS))]
            results = _without_copies(results, each.value.kwargs.get("_all_bases"))
            each.returned = () if results == [None] else _in_terms_of(each.value, results)


def _op_of(node: Call) -> str:
    match node.path.rpartition(".")[2], node.args:
        case "auto_functionalized_v2", (Global(path),):
            return path
    return node.path


def _without_copies(results: list[Value], bases: Value) -> list[Value]:
    """After an op's own results come the copies that it wrote. A printed graph leaves out unused ones."""
    for base in reversed(bases if isinstance(bases, list) else []):
        match results, base:
            case [_, *_, None], _:
                results = results[:-1]
            case [_, *_, Variable(recorded=TensorType() as last)], Variable(recorded=TensorType() as tensor):
                results = (
                    results[:-1] if (last.dtype, last.shape) == (tensor.dtype, tensor.shape) else results
                )
    return results


def _assignments(statements: list[Statement]) -> Iterator[Assign]:
    for statement in statements:
        if isinstance(statement, With):
            yield from _assignments(statement.body)
            continue
        yield statement
        for part in parts(statement.value):
            if isinstance(part, Function):
                yield from _assignments(part.body)


def _lacks_a_rule(path: str, registry: Registry) -> bool:
    namespace, _, name = path.removeprefix("torch.ops.").partition(".")
    is_op = path.startswith(("aten.", "torch.ops.")) and namespace != "higher_order"
    return is_op and not registry.function(f"{namespace}::{name}").binders


def _in_terms_of(made_by: Call, results: list[Value]) -> tuple[Call, ...] | None:
    """Each result as `dtype(size, ...)`. None unless all are tensors whose sizes can be read."""
    types = [result.recorded for result in results if isinstance(result, Variable)]
    tensors = [each for each in types if isinstance(each, TensorType) and each.dtype in DTYPE_NAMES]
    if not results or len(tensors) < len(results):
        return None
    try:
        sources = _Sources(made_by)
        return tuple(
            call(tensor.dtype, *(sources.size(text, dim) for dim, text in enumerate(tensor.shape)))
            for tensor in tensors
        )
    except Unreadable:
        return None


class _Sources:
    """Where in the arguments of a call each recorded size can be read."""

    def __init__(self, made_by: Call) -> None:
        self._by_size: dict[Value, Value] = {}
        self._first: tuple[Variable, TensorType] | None = None
        for part in parts(made_by):
            match part:
                case Variable(recorded=TensorType() as tensor):
                    self._first = self._first or (part, tensor)
                    for dim, text in enumerate(tensor.shape):
                        self._by_size.setdefault(parse_size(text), Item(Member(part, "shape"), dim))
                case Variable(recorded=ScalarType(text)):
                    self._by_size.setdefault(parse_size(text), part)
                case Symbol():
                    self._by_size.setdefault(part, part)

    def size(self, text: str, dim: int) -> Value:
        """A fixed size may equal an argument's by chance, so it counts only in the first, at its place."""
        if self._first and self._first[1].shape[dim : dim + 1] == (text,):
            return Item(Member(self._first[0], "shape"), dim)
        size = parse_size(text)
        if size in self._by_size and not isinstance(size, int):
            return self._by_size[size]
        return rewrite(size, self._symbol)

    def _symbol(self, part: Value) -> Value:
        if not isinstance(part, Symbol):
            return part
        if part not in self._by_size and not part.name.startswith("u"):
            raise Unreadable(f"no argument has the size {part.name}")
        return self._by_size.get(part) or call("new_dynamic_size")
