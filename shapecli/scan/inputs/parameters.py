"""What a model that has been built says of its inputs: its parameters, and its layers."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from shapecli.lang import Function, Instance, Method, Value
from shapecli.ops.modules import is_module, named_modules
from shapecli.scan.inputs.usage import Container, container_for, settings_for, starred_items, times_handed_on
from shapecli.static.annotations import Annotation, arrays_in, read_annotation
from shapecli.static.names import Names, PythonFile
from shapecli.tensor import FakeTensor

_MOST_WRAPPERS = 20


class Parameter(NamedTuple):
    name: str
    annotation: Annotation = ""
    is_required: bool = True
    is_keyword_only: bool = False
    may_be_none: bool = False  # by default
    container: Container | None = None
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
        Parameter(
            name,
            annotations.get(name, ""),
            is_required=name not in function.defaults,
            is_keyword_only=name in code.keyword_only,
            may_be_none=function.defaults.get(name, "") is None,
        )
        for name in (*code.positional[bound:], *code.keyword_only)
    ]
    if isinstance(code.node, ast.FunctionDef) and not code.internal:
        found = [_as_used(parameter, code.node, model) for parameter in found]
        if (star := code.node.args.vararg) and len(code.positional) == bound:
            found[:0] = map(Parameter, starred_items(code.node, star.arg))
    if code.internal and len(found) == 1:
        return [found[0]._replace(name="x")]  # a container's `input`
    return found or [Parameter("x", is_required=False)] * (code.star is not None)


def _as_used(parameter: Parameter, function: ast.FunctionDef, model: Value) -> Parameter:
    name = parameter.name
    if parameter.annotation == "torch.Tensor" or any(arrays_in(parameter.annotation)):
        return parameter
    functions = [function]
    if times_handed_on(function, name):
        functions += [method for method in _methods_taking(model, name) if method is not function]
    return parameter._replace(
        container=container_for(name, functions), settings=settings_for(name, functions)
    )


def _methods_taking(model: Value, name: str) -> Iterator[ast.FunctionDef]:
    """Those of the model and its parts. What is handed on tends to keep its name."""
    for cls in dict.fromkeys(cls for module in _depth_first(model) for cls in module.cls.mro):
        for key, method in cls.attrs.items():
            code = method.code if type(method) is Function and key != "__init__" else None
            if code and not code.internal and name in code.positional and type(code.node) is ast.FunctionDef:
                yield code.node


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
