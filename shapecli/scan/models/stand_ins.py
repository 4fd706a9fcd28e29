"""What a class does with a parameter says whether a number can stand in for it."""

from __future__ import annotations

import ast
import re

from shapecli.scan.models.project import last_name
from shapecli.scan.models.values import Values

FRACTION = "0.1"
_FRACTIONS = re.compile(r"(?i).*(drop|(?<![a-z])eps|momentum|slope|alpha).*")
_SIZED_LAYERS = re.compile(r"Linear|Embedding|Conv\w+|\w+Norm\w*|LSTM|GRU|RNN")


def stand_in_for(values: Values, user: ast.AST, name: str) -> str | None:
    if name == "device":
        return "'cpu'"
    if _FRACTIONS.fullmatch(name):
        return FRACTION
    if _is_used_as_object(user, name):
        return None
    return values.stand_in(name, is_int=_is_used_as_number(user, name) or _is_kept_as_number(user, name))


def _is_kept_as_number(tree: ast.AST, name: str) -> bool:
    """Under another name, as after `self.width = data.columns`."""
    copies = (
        node for node in ast.walk(tree) if isinstance(node, ast.Assign) and last_name(node.value) == name
    )
    return any(_is_used_as_number(tree, last_name(copy.targets[0]) or name) for copy in copies)


def _is_used_as_object(tree: ast.AST, name: str) -> bool:
    """The variable, or an attribute that is called the same."""
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(used) | ast.Subscript(used) | ast.Call(used) | ast.For(iter=used):
                if last_name(used) == name:
                    return True
    return False


def _is_used_as_number(tree: ast.AST, name: str) -> bool:
    """In arithmetic, or as the size of a layer."""
    for node in ast.walk(tree):
        match node:
            case ast.BinOp(left, _, right) if name in (last_name(left), last_name(right)):
                return True
            case ast.Call(layer, sizes) if _SIZED_LAYERS.fullmatch(last_name(layer)):
                if name in map(last_name, sizes[:2]):
                    return True
    return False
