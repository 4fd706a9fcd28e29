"""Numbers for what a project computes or never gives. A name and its use say whether one will do."""

from __future__ import annotations

import ast
import re

from shapecli.scan.models.project import last_name
from shapecli.static.examples import symbol_for

FRACTION = "0.1"
_FRACTIONS = re.compile(r"(?i).*(drop|(?<![a-z])eps|momentum|slope|alpha).*")
# A count cannot be a free symbol, since each of its values is another model.
_COUNTS = re.compile(r"(?i).*(layers?|blocks?|depth|heads?|experts?|stages?|groups?)")
_SIZES = re.compile(
    r"(?i)[cdkn]|n[a-z]{1,8}|(n|num|d|in|out)_.*"
    r"|.*(_n_|_nc|_num|chan|class|ctx|dim|feat|hid|idx|len|nodes|size|state|vocab|width).*"
)
_SIZED_LAYERS = re.compile(r"Linear|Embedding|Conv\w+|\w+Norm\w*|LSTM|GRU|RNN")


class StandIns:
    """Those of one program."""

    def __init__(self) -> None:
        self.symbols: dict[str, str] = {}  # their entries as YAML

    def by_name(self, name: str, *, is_int: bool = False) -> str | None:
        """None unless the name suggests a size."""
        name = symbol_for(name)
        if not (is_int or _SIZES.fullmatch(name) or _COUNTS.fullmatch(name)):
            return None
        self.symbols[name] = "2" if _COUNTS.fullmatch(name) else "{}"
        return name

    def by_use(self, user: ast.AST, name: str) -> str | None:
        """Also by what the class or function `user` does with it."""
        if name == "device":
            return "'cpu'"
        if _FRACTIONS.fullmatch(name):
            return FRACTION
        if _is_used_as_object(user, name):
            return None
        return self.by_name(name, is_int=_is_used_as_number(user, name) or _is_kept_as_number(user, name))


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
