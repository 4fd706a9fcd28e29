"""What an exported program says about its call: the nesting of inputs and outputs, and its guards."""

from __future__ import annotations

import ast
import json
from collections.abc import Iterator, Sequence
from typing import Any

from shapecli.importers.graph.model import Model, Output, ScalarType, TensorType, Value, Variable
from shapecli.importers.graph.sizes import parse_size, read_size
from shapecli.importers.graph.syntax import Unreadable, excerpt, parse_expression

Path = tuple[str | int, ...]


def leaf_paths(tree_spec: str) -> list[Path]:
    """The keys and positions that lead to each leaf of a serialised pytree."""

    def walk(node: Any, path: Path) -> Iterator[Path]:
        if node["type"] is None:
            yield path
            return
        children = node["children_spec"]
        for key, child in zip(_keys(node["context"], len(children)), children):
            yield from walk(child, (*path, key))

    return list(walk(json.loads(tree_spec)[1], ()))


def _keys(context: object, count: int) -> Sequence[str | int]:
    try:
        keys = json.loads(context) if isinstance(context, str) else context
    except ValueError:
        keys = None
    if isinstance(keys, list) and keys and isinstance(keys[0], list):
        keys = keys[0]  # a dataclass lists the fields that are set, then those that are None
    if isinstance(keys, list) and len(keys) == count and all(isinstance(key, str | int) for key in keys):
        return keys
    return range(count)


def name_outputs(values: Sequence[Value], paths: Sequence[Path] = ()) -> list[Output]:
    """Each output under its key, or else its position. One that is None is left out."""
    if len(paths) != len(values):
        paths = [(position,) for position in range(len(values))]
    outputs = []
    for path, value in zip(paths, values):
        if not path or isinstance(path[0], int):
            path = ("output", *path) if len(values) > 1 else ("output",)
        if value is not None:
            outputs.append(Output("_".join(map(str, path)), value))
    return outputs


def argument_names(in_spec: str, parameters: Sequence[str]) -> list[str]:
    """For each input, the parameter of `forward` and the keys within it, joined by underscores."""
    names = []
    for group, first, *rest in leaf_paths(in_spec):
        if group == 0 and isinstance(first, int) and first < len(parameters):
            first = parameters[first]
        names.append("_".join(map(str, (first, *rest))))
    return names


def add_guards(model: Model, guards: Sequence[str], arguments: dict[str, Variable]) -> None:
    """Read conditions such as `L['x'].size()[0] % 2 == 0` into conditions on the model's symbols."""
    arguments = {entry.variable.name: entry.variable for entry in model.inputs} | arguments

    def recorded(node: ast.expr) -> TensorType | ScalarType | None:
        variable = arguments.get(_argument_name(node))
        return variable.recorded if variable else None

    def read_leaf(node: ast.expr) -> Value:
        match node:
            case ast.Subscript(ast.Call(ast.Attribute(owner, "size" | "stride" as kind)), ast.Constant(dim)):
                tensor = recorded(owner)
                if isinstance(tensor, TensorType):
                    sizes = tensor.shape if kind == "size" else tensor.stride or ()
                    if isinstance(dim, int) and dim < len(sizes):
                        return parse_size(sizes[dim])
            case ast.Call(ast.Attribute(owner, "storage_offset")):
                if isinstance(tensor := recorded(owner), TensorType):
                    return parse_size(tensor.offset)
            case ast.Subscript() | ast.Attribute():
                if isinstance(scalar := recorded(node), ScalarType):
                    return parse_size(scalar.expression)
        return None

    for guard in guards:
        try:
            model.guards.append(read_size(parse_expression(guard), read_leaf))
        except Unreadable:
            model.leave_out_guard(excerpt(guard, 200))


def _argument_name(node: ast.expr) -> str:
    match node:
        case ast.Subscript(ast.Name("L"), ast.Constant(key)):
            return str(key)
        case ast.Subscript(owner, ast.Constant(key)) | ast.Attribute(owner, key):
            return f"{_argument_name(owner)}_{key!s}"
    return "?"
