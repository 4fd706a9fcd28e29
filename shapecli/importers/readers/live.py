"""Importing `MODULE:NAME` through `torch.export`. This alone among the importers runs the user's code."""

from __future__ import annotations

import ast
import contextlib
import importlib
import importlib.util
import os
import re
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from shapecli import codes
from shapecli.findings import Failure
from shapecli.importers.graph.model import Model, Symbol, TensorType, Value
from shapecli.importers.graph.sizes import evaluate, parse_size, symbols_in
from shapecli.importers.graph.syntax import Unreadable, excerpt, parse_expression
from shapecli.importers.readers.printed import read_printed
from shapecli.importers.readers.signature import add_guards, leaf_paths
from shapecli.source import Source
from shapecli.tensor import dtype_named

_INPUT = re.compile(r"(?:(\w+)\s*=\s*)?([\w.]+)\[(.*)\]")


class _Example(NamedTuple):
    keyword: str | None
    dtype: str
    shape: list[Value]


def export_live(
    module: str, name: str, inputs: Sequence[str], hints: Mapping[str, int]
) -> tuple[Model, dict[str, Value]]:
    """The exported model, and each of PyTorch's symbols as a size over the user's."""
    examples = sorted(map(_read_example, inputs), key=lambda example: example.keyword is not None)
    sizes = _example_sizes(examples, hints)
    if importlib.util.find_spec("torch") is None:
        raise Failure(
            codes.INVALID_PROGRAM,
            f"importing `{module}:{name}` runs `torch.export`, and PyTorch is not installed",
            fix="run `pip install torch`, or import a .pt2 archive or a printed graph, which need no PyTorch",
        )
    with _running(f"loading `{module}:{name}`"):
        target = _load(module, name)
    with _running(f"exporting `{module}:{name}`"):
        exported = _export(target, examples, sizes)
    model = _read(exported, f"{module}:{name}")
    model.hints = {Symbol(symbol): size for symbol, size in sizes.items()}
    # Export orders keyword arguments as they were given.
    variables = [entry.variable for entry in model.inputs if not entry.is_weight]
    meanings: dict[str, Value] = {}
    for variable, example in zip(variables, examples):
        recorded = variable.recorded.shape if isinstance(variable.recorded, TensorType) else ()
        for theirs, ours in zip(map(parse_size, recorded), example.shape):
            if isinstance(theirs, Symbol):
                meanings.setdefault(theirs.name, ours)
    return model, meanings


def _read_example(text: str) -> _Example:
    match = _INPUT.fullmatch(text.strip())
    dtype = dtype_named(match[2]) if match else None
    try:
        if not match or not dtype:
            raise Unreadable("it is not a dtype and a shape")
        shape = parse_expression(f"[{match[3]}]")
        if not isinstance(shape, ast.List):
            raise Unreadable("its shape is not a list of sizes")
        return _Example(match[1], dtype.name, [parse_size(ast.unparse(size)) for size in shape.elts])
    except Unreadable as error:
        message = f"cannot read --input {text}: {error}"
        raise Failure(
            codes.INVALID_PROGRAM, message, fix="write it as `f32[batch, 4]` or `x=f32[batch, 4]`"
        ) from None


def _example_sizes(examples: list[_Example], given: Mapping[str, int]) -> dict[str, int]:
    """Distinct sizes, so that export finds no equality that is not the model's."""
    if not examples:
        message = "a live module needs an --input for each argument"
        raise Failure(codes.INVALID_PROGRAM, message, fix="add `--input 'f32[batch, 4]'`")
    names = symbols_in([example.shape for example in examples])
    for name in given:
        if name not in names:
            raise Failure(codes.INVALID_PROGRAM, f"--hint names `{name}`, which no --input uses")
    return {name: given.get(name, 16 + 8 * position) for position, name in enumerate(names)}


@contextlib.contextmanager
def _running(what: str) -> Iterator[None]:
    """The user's code may raise anything, and may print where the program is about to be printed."""
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    except Failure:
        raise
    except (Exception, SystemExit) as error:
        first, *rest = [line for line in str(error).splitlines() if line.strip()] or [""]
        own = [
            f"raised from {frame.filename}:{frame.lineno}"
            for frame in traceback.extract_tb(error.__traceback__)
            if not re.search(r"[/\\](torch|shapecli|importlib)[/\\]|contextlib|^<", frame.filename)
        ]
        raise Failure(
            codes.INVALID_PROGRAM,
            f"{what} failed: {type(error).__name__}: {excerpt(first, 300)}",
            notes=[*own[-1:], *(excerpt(line, 300) for line in rest[:5])],
        ) from None


def _load(module: str, name: str) -> Any:
    """`name` is a module, a function, or a class or factory; a call of it may have literal arguments."""
    import torch

    expression = parse_expression(name)
    path = ast.unparse(expression.func if isinstance(expression, ast.Call) else expression)
    target = _import(module)
    for attribute in path.split("."):
        target = getattr(target, attribute)
    if isinstance(expression, ast.Call):
        kwargs = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in expression.keywords}
        target = target(*map(ast.literal_eval, expression.args), **kwargs).eval()
    elif isinstance(target, type):
        target = target().eval()
    if isinstance(target, torch.nn.Module):
        return target
    if not callable(target):
        raise Failure(
            codes.INVALID_PROGRAM, f"`{name}` is a {type(target).__name__}, not a module or a function"
        )
    wrapper = torch.nn.Module()
    wrapper.forward = target
    return wrapper


def _import(module: str) -> Any:
    is_path = module.endswith(".py")
    sys.path.insert(0, os.path.dirname(os.path.abspath(module)) if is_path else os.getcwd())
    if not is_path:
        return importlib.import_module(module)
    spec = importlib.util.spec_from_file_location(os.path.basename(module)[:-3], module)
    assert spec and spec.loader
    loaded = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(spec.name, loaded)
    spec.loader.exec_module(loaded)
    return loaded


def _export(target: Any, examples: list[_Example], sizes: dict[str, int]) -> Any:
    import torch

    args, kwargs = [], {}
    dynamic = torch.export.ShapesCollection()
    for keyword, dtype, shape in examples:
        tensor = torch.zeros([evaluate(size, sizes) for size in shape], dtype=getattr(torch, dtype))
        dynamic[tensor] = {
            dim: torch.export.Dim.DYNAMIC for dim, size in enumerate(shape) if symbols_in(size)
        }
        if keyword:
            kwargs[keyword] = tensor
        else:
            args.append(tensor)
    return torch.export.export(target, tuple(args), kwargs, dynamic_shapes=dynamic)


def _read(exported: Any, title: str) -> Model:
    """Read its printed form, since saving it would copy the weights and refuses ops such as `math.ceil`."""
    from torch.utils._pytree import treespec_dumps

    graph = exported.graph_module.print_readable(print_output=False, include_stride=True, include_device=True)
    text = f"{graph}\nGraph signature: {exported.graph_signature}\n"
    text += f"Range constraints: {exported.range_constraints}"
    paths = None
    with contextlib.suppress(NotImplementedError):  # an output class that has no serialised name
        paths = leaf_paths(treespec_dumps(exported.call_spec.out_spec))
    model = read_printed(Source(title, text), output_paths=paths)
    add_guards(model, getattr(exported, "_guards_code", ()), {})
    return model
