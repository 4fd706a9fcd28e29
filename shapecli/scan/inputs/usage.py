"""What a model does with a parameter says what it is, where that is not one tensor."""

from __future__ import annotations

import ast
import math
from collections.abc import Sequence
from typing import NamedTuple

_MOST_ITEMS = 8


class Container(NamedTuple):
    form: str  # as Python, for `str.format` with the items
    names: tuple[str, ...]  # of the items


def container_for(name: str, functions: Sequence[ast.FunctionDef]) -> Container | None:
    """A dict for `batch["image"]`, and a tuple for `h, c = state`."""
    keys = tuple(dict.fromkeys(key for function in functions for key in _keys_read(function, name)))
    if keys:
        shown = (repr(key).replace("{", "{{").replace("}", "}}") for key in keys)
        return Container("{{" + ", ".join(f"{key}: {{}}" for key in shown) + "}}", keys)
    return _unpacked(functions[0], name)


def starred_items(function: ast.FunctionDef, name: str) -> tuple[str, ...]:
    """For `*inputs`: a name for each up to the last that is read, as `source` in `source = inputs[0]`."""
    if unpacked := _unpacked(function, name):
        return unpacked.names if unpacked.form.count("(") == 1 else ()
    names: dict[int, str] = {}
    for node in ast.walk(function):
        match node:
            case ast.Assign([ast.Name(item)], ast.Subscript(ast.Name(owner), ast.Constant(int(position)))):
                names |= {position: item} if owner == name else {}
            case ast.Subscript(ast.Name(owner), ast.Constant(int(position))) if owner == name:
                names.setdefault(position, "x")
    count = min(max(names, default=-1) + 1, _MOST_ITEMS)
    return tuple(names.get(position, "x") for position in range(count))


def settings_for(name: str, functions: Sequence[ast.FunctionDef]) -> tuple[str, ...]:
    """The values of a switch: a parameter that is only tested, compared with words, or handed on."""
    tests, words = 0, []
    for node in (node for function in functions for node in ast.walk(function)):
        match node:
            case ast.If(test) | ast.IfExp(test) | ast.UnaryOp(ast.Not(), test):
                operands = test.values if isinstance(test, ast.BoolOp) else [test]
                tests += sum(getattr(operand, "id", None) == name for operand in operands)
            case ast.Compare(ast.Name(tested), [_], [ast.Constant(str() | bool() as word)]) if tested == name:
                tests += 1
                words += [repr(word)] * isinstance(word, str)
    others = sum(_uses(function, name) - times_handed_on(function, name) for function in functions) - tests
    return (tuple(dict.fromkeys(words)) or ("False", "True")) if tests and not others else ()


def times_handed_on(function: ast.FunctionDef, name: str) -> int:
    """To a method or a part of the model."""
    return sum(
        getattr(argument, "id", None) == name
        for node in ast.walk(function)
        if isinstance(node, ast.Call) and ast.unparse(node.func).startswith("self.")
        for argument in (*node.args, *(keyword.value for keyword in node.keywords))
    )


def _uses(function: ast.FunctionDef, name: str) -> int:
    return sum(isinstance(node, ast.Name) and node.id == name for node in ast.walk(function))


def _keys_read(function: ast.FunctionDef, name: str) -> list[str]:
    """Unless the function has set them, or given the name another value."""
    uses, end = [], _replaced_at(function, name)
    for node in ast.walk(function):
        match node:
            case ast.Subscript(ast.Name(owner), ast.Constant(str(key)), context) if owner == name:
                uses.append((node.lineno, isinstance(context, ast.Store), node.col_offset, key))
    is_set: dict[str, bool] = {}
    for line, stores, _, key in sorted(uses):
        is_set.setdefault(key, stores or line > end)
    return [key for key in is_set if not is_set[key]]


def _unpacked(function: ast.FunctionDef, name: str) -> Container | None:
    def tuple_like(target: ast.expr) -> Container:
        if not isinstance(target, ast.Tuple | ast.List):
            return Container("{}", (getattr(target, "id", "").strip("_") or name,))
        forms, names = zip(*map(tuple_like, target.elts)) if target.elts else ((), ())
        return Container(f"({', '.join(forms)}{',' * (len(forms) == 1)})", sum(names, ()))

    end = _replaced_at(function, name)
    for node in ast.walk(function):
        match node:
            case ast.Assign([ast.Tuple([_, *_]) as target], ast.Name(whole)) if whole == name:
                if node.lineno <= end:
                    return tuple_like(target)
    return None


def _replaced_at(function: ast.FunctionDef, name: str) -> float:
    names = (node for node in ast.walk(function) if isinstance(node, ast.Name) and node.id == name)
    return min((node.lineno for node in names if isinstance(node.ctx, ast.Store)), default=math.inf)
