"""The program that `model.py:EXPR --input ...` stands for."""

from __future__ import annotations

import ast
import builtins
import json
import keyword
import os
import re
from collections.abc import Iterable, Sequence

from shapecli import codes
from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.lang import parse
from shapecli.program.model import DEFAULTS, Options
from shapecli.source import Snippet, Source

COMMAND_LINE = "<command line>"
_PREDEFINED = frozenset(("torch", "nn", "F", "aten", "math", "inf", "nan", *vars(builtins)))


class ModelCall:
    """A model in a Python file, called on some inputs. Raises `Failure` if it cannot be a program."""

    def __init__(self, argument: str, inputs: Sequence[str], folders: Sequence[str], files: Files) -> None:
        stem, _, expression = argument.partition(".py:") if ".py:" in argument else (argument[:-3], "", "")
        file = files.read_source(stem + ".py")
        self._expression = expression.strip()
        if not self._expression:
            raise _nothing_named(file)
        tree = _parse_expression(self._expression)
        root, self._module = _locate(file, files)
        self._folders = _search_path(root, file.path, folders)
        self._keywords, tensors = _read_inputs(inputs)
        symbols = {name for text in tensors for name in re.findall(r"(?<=[^\w{])[^\W\d]\w*", text)}
        self._imported = sorted(_free_names(tree) - _PREDEFINED - symbols)
        taken = {*self._imported, *symbols, *filter(None, self._keywords)}
        self._inputs = {
            name if name and name not in self._imported else _unused(name or "x", taken): tensor
            for name, tensor in zip(self._keywords, tensors)
        }
        self._model, self._output = _unused("model", taken), _unused("out", taken)
        if isinstance(tree, ast.Name) and _builds_a_model(file, tree.id, bool(inputs)):
            self._expression += "()"

    def source(self, path: str = COMMAND_LINE, options: Options = DEFAULTS) -> Source:
        """The program as the file `path` must say it, with `options` written into it."""

        def listed(paths: Iterable[str]) -> str:
            start = os.path.realpath(os.path.dirname(path))
            shown = (
                os.path.relpath(os.path.realpath(p), start) if path != COMMAND_LINE else p for p in paths
            )
            return f"[{', '.join(json.dumps(p.replace(os.sep, '/'), ensure_ascii=False) for p in shown)}]"

        lines = [f"path: {listed(self._folders)}"]
        lines += [f"opdefs: {listed(options.opdefs)}"] if options.opdefs else []
        lines += [f"target: {options.target}"] if options.target else []
        lines += ["grad: true"] if options.grad else []
        stubs = {name: json.dumps(text, ensure_ascii=False) for name, text in (options.stubs or {}).items()}
        for title, entries in (("stubs", stubs), ("symbols", options.sizes), ("inputs", self._inputs)):
            lines += [f"{title}:", *(f"  {key}: {text}" for key, text in entries.items())] if entries else []
        lines += [
            "body: |",
            *(f"  {line}" for line in self._body().split("\n")),
            f"outputs: [{self._output}]",
        ]
        return Source(path, "\n".join(lines) + "\n")

    def _body(self) -> str:
        if all(map(_is_name, self._module.split("."))):
            lines = [f"from {self._module} import {', '.join(self._imported)}"] if self._imported else []
        else:
            lines = ["import importlib"]
            lines += [f"{name} = importlib.import_module({self._module!r}).{name}" for name in self._imported]
        pairs = list(zip(self._keywords, self._inputs))
        arguments = [name for key, name in pairs if not key] + [f"{key}={name}" for key, name in pairs if key]
        lines += [f"{self._model} = {self._expression}"]
        return "\n".join([*lines, f"{self._output} = {self._model}({', '.join(arguments)})"])


def _is_name(text: str) -> bool:
    return text.isidentifier() and not keyword.iskeyword(text)


def _unused(stem: str, taken: set[str]) -> str:
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}{number}"
    taken.add(name)
    return name


def _statements(source: Source) -> list[ast.stmt]:
    return list(parse(Snippet(source, source.text)))


def _parse_expression(text: str) -> ast.expr:
    match _statements(Source(COMMAND_LINE, text)):
        case [ast.Expr(expression)]:
            return expression
    raise Failure(codes.INVALID_PROGRAM, f"`{text}` is not one expression, such as `Net(width=64)`")


def _nothing_named(file: Source) -> Failure:
    classes = re.findall(r"(?m)^class (\w+)", file.text)
    return Failure(
        codes.INVALID_PROGRAM,
        f"say which model of {file.path} to check",
        notes=[f"its classes are {', '.join(classes)}"] if classes else [],
        fix=f"shapecli infer {file.path}:'{classes[-1] if classes else 'Net'}()' --input 'f32[batch, 8]'",
    )


def _free_names(tree: ast.expr) -> set[str]:
    nodes = list(ast.walk(tree))
    bound = {node.arg for node in nodes if isinstance(node, ast.arg)}
    bound |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return {node.id for node in nodes if isinstance(node, ast.Name)} - bound


def _builds_a_model(file: Source, name: str, has_inputs: bool) -> bool:
    """Whether a bare name is a class or a factory, rather than something to hand the inputs to."""
    for node in reversed(_statements(file)):
        match node:
            case ast.FunctionDef(name=defined, args=signature) if defined == name:
                needed = len(signature.posonlyargs) + len(signature.args) - len(signature.defaults)
                return has_inputs and not needed and signature.vararg is None
            case ast.ClassDef(name=defined) if defined == name:
                return True
            case ast.Assign([ast.Name(defined)], ast.Call()) if defined == name:
                return False
    return name[0].isupper()


def _locate(file: Source, files: Files) -> tuple[str, str]:
    """The folder above the file's outermost package, and the file's module name from there."""
    folder, name = os.path.split(os.path.normpath(file.path.removesuffix(".py")))
    parts = [] if name == "__init__" else [name]
    # A package needs no __init__.py: the dots of relative imports also tell how deep the file lies.
    depth = max(map(len, re.findall(r"(?m)^\s*from\s+(\.+)", file.text)), default=0)
    while depth > 0 or files.is_file(os.path.join(folder, "__init__.py")):
        package = os.path.basename(os.path.abspath(folder))
        if not _is_name(package):
            break
        folder, depth = os.path.normpath(os.path.join(folder, os.pardir)), depth - 1
        parts.insert(0, package)
    if not parts or not re.fullmatch(r"[\w-]+", parts[-1]):
        raise Failure(
            codes.INVALID_PROGRAM, f"Python cannot import a file named {file.path}", fix="rename it"
        )
    return folder, ".".join(parts)


def _search_path(root: str, path: str, extra: Sequence[str]) -> list[str]:
    """Where imports look: as under `python -m` in the package's root or here, and as for a script."""
    is_below_here = os.path.abspath(path).startswith(os.path.join(os.getcwd(), ""))
    folders = [root, *extra, *["."] * is_below_here, os.path.dirname(path)]
    return list(dict.fromkeys(map(os.path.normpath, folders)))


def _read_inputs(texts: Sequence[str]) -> tuple[list[str | None], list[str]]:
    """Each input's keyword, if it has one, and its tensor as YAML."""
    keywords: list[str | None] = []
    tensors = []
    for text in texts:
        name, equals, rest = (part.strip() for part in text.partition("="))
        if equals and (not _is_name(name) or name in keywords):
            cause = "is given twice" if name in keywords else "cannot name an argument"
            raise Failure(codes.INVALID_PROGRAM, f"in --input {text!r}, `{name}` {cause}")
        tensor = " ".join((rest if equals else name).split())
        is_yaml = re.fullmatch(r"\w[\w.]*\[[\w ,+*/%()-]*\]|\{.*\}", tensor)
        keywords.append(name if equals else None)
        tensors.append(tensor if is_yaml else json.dumps(tensor))
    return keywords, tensors
