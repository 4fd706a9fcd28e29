"""What a class does with a parameter says whether a number can stand in for it."""

from __future__ import annotations

import ast
import re

from shapecli.scan.models.project import last_name

FRACTION = "0.1"
_FRACTIONS = re.compile(r"(?i).*(drop|eps|momentum|slope).*")
_SIZED_LAYERS = re.compile(r"Linear|Embedding|Conv\w+|\w+Norm\w*|LSTM|GRU|RNN")


def is_fraction(name: str) -> bool:
    return _FRACTIONS.fullmatch(name) is not None


def is_used_as_object(tree: ast.AST, name: str) -> bool:
    """The variable, or an attribute that is called the same."""
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(used) | ast.Subscript(used) | ast.Call(used) | ast.For(iter=used):
                if last_name(used) == name:
                    return True
    return False


def is_used_as_number(tree: ast.AST, name: str) -> bool:
    """In arithmetic, or as the size of a layer."""
    for node in ast.walk(tree):
        match node:
            case ast.BinOp(left, _, right) if name in (last_name(left), last_name(right)):
                return True
            case ast.Call(layer, sizes) if _SIZED_LAYERS.fullmatch(last_name(layer)):
                if name in map(last_name, sizes[:2]):
                    return True
    return False
