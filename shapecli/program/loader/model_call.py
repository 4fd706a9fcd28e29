"""The program that `model.py:EXPR --input ...` stands for."""

from __future__ import annotations

import ast
import builtins
import json
import os
import re
from collections.abc import Sequence

from shapecli import codes
from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.lang import parse
from shapecli.lang.compiler.scopes import bound_names, own_statements
from shapecli.ops.host.namespaces import PREDEFINED_NAMES
from shapecli.program.loader.call_text import COMMAND_LINE, CallText, import_lines, is_name, unused
from shapecli.source import Snippet, Source

PREDEFINED = frozenset((*PREDEFINED_NAMES, *vars(builtins)))
# A model's file seldom imports what its config is read with.
_CONFIG_READERS = {
    **{name: f"import {name}" for name in ("hydra", "json", "tomllib", "yaml")},
    "Namespace": "from argparse import Namespace",
    "OmegaConf": "from omegaconf import OmegaConf",
}


def model_call(argument: str, inputs: Sequence[str], folders: Sequence[str], files: Files) -> CallText:
    """A model in a Python file, called on some inputs. Raises `Failure` if it cannot be a program."""
    stem, _, expression = argument.partition(".py:") if ".py:" in argument else (argument[:-3], "", "")
    file = files.read_source(stem + ".py")
    expression = expression.strip()
    if not expression:
        raise _nothing_named(file)
    tree = _parse_expression(expression)
    root, module = locate(file, files)
    keywords, tensors = read_inputs(inputs)
    symbols = {name for text in tensors for name in re.findall(r"(?<=[^\w{])[^\W\d]\w*", text)}
    imported = sorted(_free_names(tree) - PREDEFINED - symbols)
    readers = [name for name in imported if name in _CONFIG_READERS and not _binds(file, name)]
    own = [name for name in imported if name not in readers]
    taken = {*imported, *symbols, *filter(None, keywords)}
    names = [key if key and key not in imported else unused(key or "x", taken) for key in keywords]
    pairs = list(zip(keywords, names))
    if isinstance(tree, ast.Name) and _builds_a_model(file, tree.id, bool(inputs)):
        expression += "()"
    return CallText(
        search_path(root, file.path, folders),
        [*map(_CONFIG_READERS.__getitem__, readers), *import_lines(module, own)],
        expression,
        frozenset({*imported, *symbols}),
        dict(zip(names, tensors)),
        [name for key, name in pairs if not key] + [f"{key}={name}" for key, name in pairs if key],
    )


def _statements(source: Source) -> list[ast.stmt]:
    return list(parse(Snippet(source, source.text)))


def _binds(file: Source, name: str) -> bool:
    return any(name in bound_names(node) for node in own_statements(_statements(file)))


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
        fix=f"shapecli infer {file.path}:{classes[-1] if classes else 'Net'}",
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


def locate(file: Source, files: Files) -> tuple[str, str]:
    """The folder above the file's outermost package, and the file's module name from there."""
    folder, name = os.path.split(os.path.normpath(file.path.removesuffix(".py")))
    parts = [] if name == "__init__" else [name]
    # A package needs no __init__.py: the dots of relative imports also tell how deep the file lies.
    depth = max(map(len, re.findall(r"(?m)^\s*from\s+(\.+)", file.text)), default=0)
    while depth > 0 or files.is_file(os.path.join(folder, "__init__.py")):
        package = os.path.basename(os.path.abspath(folder))
        if not is_name(package):
            break
        folder, depth = os.path.normpath(os.path.join(folder, os.pardir)), depth - 1
        parts.insert(0, package)
    if not parts or not re.fullmatch(r"[\w-]+", parts[-1]):
        raise Failure(
            codes.INVALID_PROGRAM, f"Python cannot import a file named {file.path}", fix="rename it"
        )
    return folder, ".".join(parts)


def search_path(root: str, path: str, extra: Sequence[str]) -> list[str]:
    """Where imports look: as under `python -m` in the package's root or here, and as for a script."""
    is_below_here = os.path.abspath(path).startswith(os.path.join(os.getcwd(), ""))
    folders = [root, *extra, *["."] * is_below_here, os.path.dirname(path)]
    return list(dict.fromkeys(map(os.path.normpath, folders)))


def read_inputs(texts: Sequence[str]) -> tuple[list[str | None], list[str]]:
    """Each input's keyword, if it has one, and its tensor as YAML."""
    keywords: list[str | None] = []
    tensors = []
    for text in texts:
        name, equals, rest = (part.strip() for part in text.partition("="))
        if equals and (not is_name(name) or name in keywords):
            cause = "is given twice" if name in keywords else "cannot name an argument"
            raise Failure(codes.INVALID_PROGRAM, f"in --input {text!r}, `{name}` {cause}")
        tensor = " ".join((rest if equals else name).split())
        is_yaml = re.fullmatch(r"\w[\w.]*\[[\w ,+*/%()-]*\]|\{.*\}", tensor)
        keywords.append(name if equals else None)
        tensors.append(tensor if is_yaml else json.dumps(tensor))
    return keywords, tensors
