"""Inputs that were given by position take the names of the model's parameters."""

from __future__ import annotations

import ast
from typing import TypeGuard

from shapecli.files import Files
from shapecli.lang import UNKNOWN
from shapecli.program import Options, load_program_text
from shapecli.program.api import without_collecting
from shapecli.program.loader.call_text import COMMAND_LINE, CallText, unused
from shapecli.program.loader.model_call import PREDEFINED
from shapecli.program.run import run_paths
from shapecli.scan.inputs.parameters import parameters_of
from shapecli.source import Snippet, Source
from shapecli.static.classes import method_of
from shapecli.static.names import Definition, Meaning, Names, PythonFile


def with_parameter_names(call: CallText, options: Options, files: Files) -> CallText:
    """Raises `Failure`."""
    positional = [argument for argument in call.arguments or () if argument in call.inputs]
    if not positional:
        return call
    wanted = _as_written(call, files) or _as_built(call, options, files)
    taken = (call.taken - set(positional)) | (PREDEFINED - {"input"})
    new = {old: unused(name, taken) for old, name in zip(positional, wanted + ["x"] * len(positional))}
    return call._replace(
        inputs={new.get(name, name): tensor for name, tensor in call.inputs.items()},
        arguments=[new.get(argument, argument) for argument in call.arguments or ()],
    )


def _as_written(call: CallText, files: Files) -> list[str]:
    """For a plain class or function of the project's, which then need not be built twice."""
    text = "\n".join([*call.imports, call.expression])
    file, names = PythonFile(Snippet(Source(COMMAND_LINE, text), text)), Names(files, call.folders)
    match file.statements[-1]:
        case ast.Expr(ast.Call(callee)) if _is_plain(found := names.meaning(file, callee), ast.ClassDef):
            is_special = any(method_of(names, found, name)[1] for name in ("__new__", "__call__"))
            function, bound = None if is_special else method_of(names, found, "forward")[1], 1
        case ast.Expr(callee) if _is_plain(found := names.meaning(file, callee), ast.FunctionDef):
            function, bound = found.node if isinstance(found.node, ast.FunctionDef) else None, 0
        case _:
            return []
    if function is None or function.decorator_list:
        return []
    return [parameter.arg for parameter in (*function.args.posonlyargs, *function.args.args)[bound:]]


def _is_plain(found: Meaning, kind: type[ast.ClassDef | ast.FunctionDef]) -> TypeGuard[Definition]:
    return isinstance(found, Definition) and isinstance(found.node, kind) and not found.node.decorator_list


def _as_built(call: CallText, options: Options, files: Files) -> list[str]:
    """The model knows them through its factory, bases and wrappers."""
    program = load_program_text(call._replace(arguments=None).source(), files, options)
    with without_collecting():
        scope = run_paths(program, options._replace(trace=False)).runtime.interpreter.program_scope
    parameters = parameters_of(scope.get(call.model, UNKNOWN), Names(files, program.paths))
    return [parameter.name for parameter in parameters if not parameter.is_keyword_only]
