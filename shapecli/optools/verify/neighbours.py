"""Calls that are one edit away from an example's: another rank, number or flag, or another form of the op."""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterator
from itertools import islice
from typing import Any

from shapecli.ops import Registry
from shapecli.optools.examples import MAKE_TENSOR, Example, Expression, read_call, written_form
from shapecli.optools.prediction import Prediction
from shapecli.tensor import FakeTensor


def _is_tensor(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == MAKE_TENSOR


def _edited(call: Expression, node: ast.AST, field: str, value: Any) -> str:
    """The text of the call, with one field of one node replaced."""
    twin = copy.copy(node)
    setattr(twin, field, value)
    return written_form(call._replace(tree=copy.deepcopy(call.tree, {id(node): twin})))


def _other_arguments(call: Expression, node: ast.AST) -> Iterator[str]:
    if _is_tensor(node):
        shape: Any = node.args[1]  # type: ignore[attr-defined]
        for sizes in (
            [],
            shape.elts[1:],
            [ast.Constant(2), *shape.elts],
            [*shape.elts[:-1], ast.Constant(7)],
        ):
            yield _edited(call, shape, "elts", sizes)
    elif isinstance(node, ast.Constant) and type(node.value) is bool:
        yield _edited(call, node, "value", not node.value)
    elif isinstance(node, ast.Constant) and type(node.value) in (int, float):
        number: Any = node.value
        for other in (0, -1, number + 1):
            yield _edited(call, node, "value", type(number)(other))
    else:
        for child in ast.iter_child_nodes(node):
            yield from _other_arguments(call, child)


def _other_forms(example: Example, registry: Registry) -> Iterator[str]:
    call, tree = example.call, example.call.tree
    if not isinstance(tree, ast.Call) or not isinstance(tree.func, ast.Attribute):
        return
    name, owner = tree.func.attr, ast.unparse(tree.func.value)
    is_method = _is_tensor(tree.func.value)
    arguments = [tree.func.value, *tree.args] if is_method else tree.args

    def call_of(function: str, *more: str) -> str:
        parts = [written_form(call._replace(tree=part)) for part in (*arguments, *tree.keywords)]  # type: ignore[arg-type]
        return f"{function}({', '.join([*parts, *more])})"

    if (is_method or owner == "torch") and registry.overloads(f"Tensor.{name}_"):
        yield call_of(f"torch.Tensor.{name}_")
    function = f"torch.{name}" if is_method else f"{owner}.{name}"
    has_out = any(
        op.schema.parameters[-1].type.written for op in registry.overloads(function) if op.schema.parameters
    )
    if has_out and not name.endswith("_") and all(keyword.arg != "out" for keyword in tree.keywords):
        value = Prediction(example, registry).value
        results = value if isinstance(value, tuple) else (value,)
        if results and all(type(result) is FakeTensor for result in results):
            yield call_of(function, f"out=({', '.join(f'{result.dtype.short}[0]' for result in results)})")


def neighbours_of(example: Example, registry: Registry) -> list[Example]:
    texts = dict.fromkeys(
        [*_other_arguments(example.call, example.call.tree), *_other_forms(example, registry)]
    )
    texts.pop(written_form(example.call), None)
    return [read_call(text, example.span) for text in texts]


def inplace_form_of(example: Example, registry: Registry) -> list[Example]:
    """One, or none."""
    forms = _other_forms(example, registry)
    return [read_call(text, example.span) for text in islice(forms, 1) if text.startswith("torch.Tensor.")]
