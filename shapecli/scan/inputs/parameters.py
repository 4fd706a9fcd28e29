"""What a model that has been built says of its inputs: its parameters, and its layers."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from shapecli.lang import Function, Instance, Method, Value
from shapecli.ops.modules import is_module, named_modules
from shapecli.scan.inputs.usage import items_indexed, items_unpacked, keys_read, settings_tested
from shapecli.static.annotations import Annotation, arrays_in, read_annotation
from shapecli.static.names import Names, PythonFile
from shapecli.tensor import FakeTensor

_MOST_WRAPPERS = 20


class Parameter(NamedTuple):
    name: str
    annotation: Annotation = ""
    is_required: bool = True
    is_keyword_only: bool = False
    keys: tuple[str, ...] = ()  # that are read of it, which make it a dict
    items: tuple[str, ...] = ()  # that it is unpacked into, which make it a tuple
    settings: tuple[str, ...] = ()  # of a switch, as Python


def parameters_of(model: Value, names: Names) -> list[Parameter]:
    """`*args` counts as the items that are read of it, or else as one that is optional."""
    function, bound = _function_of(model)
    if function is None:
        return [Parameter("x", is_required=False)]
    code, annotations = function.code, {}
    if isinstance(code.node, ast.FunctionDef) and not code.internal:
        written = (*code.node.args.posonlyargs, *code.node.args.args, *code.node.args.kwonlyargs)
        if any(argument.annotation for argument in written):
            is_own = code.unit.role != "dependency"
            file = PythonFile(code.unit.snippet) if is_own else None
            annotations = {a.arg: read_annotation(names, file, a.annotation) for a in written if file}
    found = [
        Parameter(name, annotations.get(name, ""), name not in function.defaults, name in code.keyword_only)
        for name in (*code.positional[bound:], *code.keyword_only)
    ]
    if isinstance(code.node, ast.FunctionDef) and not code.internal:
        found = [_as_used(parameter, code.node) for parameter in found]
        if (star := code.node.args.vararg) and len(code.positional) == bound:
            items = items_unpacked(code.node, star.arg) or items_indexed(code.node, star.arg)
            found[:0] = map(Parameter, items)
    if code.internal and len(found) == 1:
        return [found[0]._replace(name="x")]  # a container's `input`
    return found or [Parameter("x", is_required=False)] * (code.star is not None)


def _as_used(parameter: Parameter, function: ast.FunctionDef) -> Parameter:
    name = parameter.name
    if parameter.annotation == "torch.Tensor" or any(arrays_in(parameter.annotation)):
        return parameter
    return parameter._replace(
        keys=keys_read(function, name),
        items=items_unpacked(function, name),
        settings=settings_tested(function, name),
    )


def _function_of(model: Value) -> tuple[Function | None, int]:
    """What a call runs, and how many of its parameters are bound already."""
    bound = 0
    for _ in range(_MOST_WRAPPERS):
        if type(model) is Method:
            model, bound = model.function, 1
        elif type(model) is Instance:
            model, bound = model.cls.lookup("forward" if is_module(model) else "__call__"), 1
        elif type(model) is Function and "__wrapped__" in model.attrs:
            model = model.attrs["__wrapped__"]
    return model if type(model) is Function else None, bound


def layers_of(model: Value) -> list[str]:
    """The names of the classes of the modules that hold weights, and of their bases, in order of creation."""
    return [cls.name for module in _depth_first(model) if _weights(module) for cls in module.cls.mro]


def first_weight(model: Value) -> FakeTensor | None:
    weights = (weight for module in _depth_first(model) for weight in _weights(module))
    return next((weight for weight in weights if weight.dtype.is_floating_point), None)


def _weights(module: Instance) -> list[FakeTensor]:
    table = module.attrs.get("_parameters")
    return [value for value in table.values() if type(value) is FakeTensor] if type(table) is dict else []


def _depth_first(model: Value) -> Iterator[Instance]:
    root = model.receiver if type(model) is Method else model
    places: dict[str, tuple[int, ...]] = {}
    found = []
    for number, (path, module) in enumerate(named_modules(root) if is_module(root) else ()):
        places[path] = (*places.get(path.rpartition(".")[0], ()), number)
        found.append((places[path], module))
    return (module for _, module in sorted(found, key=lambda entry: entry[0]))
