"""What a function does with a parameter says what it is, where that is not one tensor."""

from __future__ import annotations

import ast
import math

_MOST_ITEMS = 8


def keys_read(function: ast.FunctionDef, name: str) -> tuple[str, ...]:
    """Those of `batch["image"]`, unless the function has set them, or given the name another value."""
    uses, end = [], _replaced_at(function, name)
    for node in ast.walk(function):
        match node:
            case ast.Subscript(ast.Name(owner), ast.Constant(str(key)), context) if owner == name:
                uses.append((node.lineno, isinstance(context, ast.Store), node.col_offset, key))
    is_set: dict[str, bool] = {}
    for line, stores, _, key in sorted(uses):
        is_set.setdefault(key, stores or line > end)
    return tuple(key for key in is_set if not is_set[key])


def items_unpacked(function: ast.FunctionDef, name: str) -> tuple[str, ...]:
    """The names in `h, c = state`."""
    end = _replaced_at(function, name)
    for node in ast.walk(function):
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Name(whole)) if whole == name and node.lineno <= end:
                if all(isinstance(target, ast.Name) for target in targets):
                    return tuple(ast.unparse(target).strip("_") or name for target in targets)
    return ()


def items_indexed(function: ast.FunctionDef, name: str) -> tuple[str, ...]:
    """For `*inputs`: a name for each up to the last that is read, as `source` in `source = inputs[0]`."""
    names: dict[int, str] = {}
    for node in ast.walk(function):
        match node:
            case ast.Assign([ast.Name(item)], ast.Subscript(ast.Name(owner), ast.Constant(int(position)))):
                names |= {position: item} if owner == name else {}
            case ast.Subscript(ast.Name(owner), ast.Constant(int(position))) if owner == name:
                names.setdefault(position, "x")
    return tuple(names.get(position, "x") for position in range(min(max(names, default=-1) + 1, _MOST_ITEMS)))


def settings_tested(function: ast.FunctionDef, name: str) -> tuple[str, ...]:
    """The values of a switch: a parameter that is only tested, or compared with words."""
    tests, words = 0, []
    for node in ast.walk(function):
        match node:
            case ast.If(test) | ast.IfExp(test) | ast.UnaryOp(ast.Not(), test):
                operands = test.values if isinstance(test, ast.BoolOp) else [test]
                tests += sum(getattr(operand, "id", None) == name for operand in operands)
            case ast.Compare(ast.Name(tested), [_], [ast.Constant(str() | bool() as word)]) if tested == name:
                tests += 1
                words += [repr(word)] * isinstance(word, str)
    uses = sum(isinstance(node, ast.Name) and node.id == name for node in ast.walk(function))
    return (tuple(dict.fromkeys(words)) or ("False", "True")) if 0 < tests == uses else ()


def _replaced_at(function: ast.FunctionDef, name: str) -> float:
    names = (node for node in ast.walk(function) if isinstance(node, ast.Name) and node.id == name)
    return min((node.lineno for node in names if isinstance(node.ctx, ast.Store)), default=math.inf)
