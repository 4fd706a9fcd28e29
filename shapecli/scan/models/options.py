"""The options that a script declares with `add_argument`."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from shapecli.scan.models.project import last_name
from shapecli.static.names import PythonFile

_ACTIONS = {"store_true": False, "store_false": True}


class Option(NamedTuple):
    name: str
    flag: str
    default: ast.expr | None  # None only if it is required
    choice: ast.expr | None  # the first of its `choices`


def options_in(file: PythonFile) -> Iterator[Option]:
    for call in (node for statement in file.statements for node in ast.walk(statement)):
        if isinstance(call, ast.Call) and last_name(call.func) == "add_argument":
            given = {keyword.arg: keyword.value for keyword in call.keywords}
            flag = max(map(_text, call.args), key=len, default="")
            name = _text(given.get("dest")) or flag.lstrip("-").replace("-", "_")
            is_required = getattr(given.get("required", ast.Constant(False)), "value", True)
            implied = None if is_required else ast.Constant(_ACTIONS.get(_text(given.get("action"))))
            choices = getattr(given.get("choices"), "elts", [])
            yield Option(name, flag, given.get("default", implied), next(iter(choices), None))


def _text(node: ast.expr | None) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
