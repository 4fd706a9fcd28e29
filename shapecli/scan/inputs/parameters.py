"""What a model that has been built says of its inputs: its parameters, and its layers."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from shapecli.lang import Function, Instance, Method, Value
from shapecli.ops.modules import is_module, named_modules
from shapecli.scan.following import parameter_for, usage_of
from shapecli.scan.inputs.containers import Container, container_for, items_of
from shapecli.static.annotations import Annotation, arrays_in, read_annotation
from shapecli.static.classes import is_static
from shapecli.static.names import Names, PythonFile
from shapecli.tensor import FakeTensor

_MOST_WRAPPERS = 20
_STATE_MAKER = re.compile(r"(?i)_?(get_)?(init|initial|initialize|zero|begin)_?(hidden|state|cell)\w*")


class Parameter(NamedTuple):
    name: str
    annotation: Annotation = ""
    is_required: bool = True
    is_keyword_only: bool = False
    may_be_none: bool = False  # by default
    container: Container | None = None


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
        routine = _Built(code.node, _receiver(model))
        found = [_as_used(parameter, routine) for parameter in found]
        if (star := code.node.args.vararg) and len(code.positional) == bound:
            items = items_of("x", usage_of(routine, star.arg))
            found[:0] = [Parameter(item.leaves[0][0], container=item) for item in items if item.leaves]
    if code.internal and len(found) == 1:
        return [found[0]._replace(name="x")]  # a container's `input`
    return found or [Parameter("x", is_required=False)] * (code.star is not None)


def _as_used(parameter: Parameter, routine: _Built) -> Parameter:
    if parameter.annotation == "torch.Tensor" or any(arrays_in(parameter.annotation)):
        return parameter
    return parameter._replace(container=container_for(parameter.name, usage_of(routine, parameter.name)))


class _Built(NamedTuple):
    """A function of a model that has been built, which knows its own parts."""

    node: ast.FunctionDef
    owner: Instance | None

    def siblings(self) -> Iterator[_Built]:
        return iter(())

    def looks_up(self, call: ast.Call) -> bool:
        part = self._part(call)
        return part is not None and any(cls.name == "Embedding" for cls in part.cls.mro)

    def _part(self, call: ast.Call) -> Instance | None:
        parts = self.owner.attrs.get("_modules") if self.owner else None
        part = parts.get(_own_name(call)) if type(parts) is dict else None
        return part if type(part) is Instance else None

    def receivers(self, call: ast.Call, argument: ast.expr) -> Iterator[tuple[_Built, str]]:
        owner, callee = self.owner, ast.unparse(call.func)
        if owner is None or callee.startswith(("torch.", "F.")):
            return
        part, method = self._part(call), owner.cls.lookup(_own_name(call))
        if part or type(method) is Function:
            node = _node_of(_function_of(part)[0] if part else method)
            if node and (parameter := parameter_for(node, call, argument, int(not is_static(node)))):
                yield _Built(node, part or owner), parameter
        elif isinstance(argument, ast.Name) and not re.match(r"(?!self\.)\w+\.", callee):
            # Such as a layer in a loop. What is handed on tends to keep its name.
            for cls, module in {cls: m for m in _depth_first(owner) for cls in m.cls.mro}.items():
                node = _node_of(cls.attrs.get("forward"))
                if node and node is not self.node and parameter_for(node, call, argument, 1) == argument.id:
                    yield _Built(node, module), argument.id


def _own_name(call: ast.Call) -> str:
    """The `name` of `self.name(...)`."""
    match call.func:
        case ast.Attribute(ast.Name("self"), name):
            return name
    return ""


def _node_of(function: Value) -> ast.FunctionDef | None:
    code = function.code if type(function) is Function else None
    return code.node if code and not code.internal and type(code.node) is ast.FunctionDef else None


def _receiver(model: Value) -> Instance | None:
    root = model.receiver if type(model) is Method else model
    return root if type(root) is Instance else None


def state_makers(model: Value) -> list[str]:
    """The methods that make the first state of a recurrence, from the size of the batch."""
    root = _receiver(model)
    return [
        name
        for cls in (root.cls.mro if root is model and root else ())
        for name, method in cls.attrs.items()
        if type(method) is Function and _STATE_MAKER.fullmatch(name)
    ]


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
    root = _receiver(model)
    places: dict[str, tuple[int, ...]] = {}
    found = []
    for number, (path, module) in enumerate(named_modules(root) if root and is_module(root) else ()):
        places[path] = (*places.get(path.rpartition(".")[0], ()), number)
        found.append((places[path], module))
    return (module for _, module in sorted(found, key=lambda entry: entry[0]))
