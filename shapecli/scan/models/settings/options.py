"""The options that a script declares, with argparse, optparse, click or absl."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from shapecli.scan.models.project import last_name
from shapecli.static.names import PythonFile

_ACTIONS = {"store_true": False, "store_false": True}
_DECLARING = re.compile(r"add_argument|add_option|\.option\(|set_defaults|DEFINE_|parser\.add\(")


class Option(NamedTuple):
    name: str
    flag: str
    default: ast.expr | None  # None only if it is required
    choice: ast.expr | None = None  # the first of its `choices`
    takes_a_word: bool = True  # and keeps it as a number or as text
    is_number: bool = False

    def fits(self, text: str) -> bool:
        """Prose and lines of usage look like commands, as in `--width WIDTH`."""
        return text[0].isdigit() if self.is_number else text != repr(self.name.upper())


def options_in(file: PythonFile) -> Iterator[Option]:
    statements = file.statements if _DECLARING.search(file.snippet.text) else ()
    calls = [node for statement in statements for node in ast.walk(statement) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: call.lineno):
        callee, flag = last_name(call.func), max(map(_text, call.args), key=len, default="")
        if callee == "set_defaults":
            yield from (Option(k.arg, f"--{k.arg}", k.value) for k in call.keywords if k.arg)
        elif callee.startswith("DEFINE_") and len(call.args) > 1:
            yield Option(_text(call.args[0]), f"--{_text(call.args[0])}", call.args[1])
        elif callee == "add_argument" or (callee in ("add_option", "option", "add") and flag[:1] == "-"):
            yield _declared(call, flag)


def _declared(call: ast.Call, flag: str) -> Option:
    given = {keyword.arg: keyword.value for keyword in call.keywords}
    naming = next((text for text in map(_text, call.args) if text.startswith("--")), flag)
    name = _text(given.get("dest")) or naming.lstrip("-").replace("-", "_")
    kind = last_name(given["type"]) if "type" in given else "str"
    is_required = getattr(given.get("required", ast.Constant(False)), "value", True)
    implied = None if is_required else ast.Constant(_ACTIONS.get(_text(given.get("action"))))
    default = given.get("default", implied)
    if _text(default) and kind in ("int", "float", "eval"):
        with suppress(SyntaxError, ValueError):  # the parser converts a default that is text
            default = ast.parse(_text(default).strip(), mode="eval").body
    choice = next(iter(getattr(given.get("choices"), "elts", [])), None)
    is_plain = kind in ("int", "float", "str") and _text(given.get("action")) in ("", "store")
    return Option(name, flag, default, choice, is_plain and "nargs" not in given, kind in ("int", "float"))


def _text(node: ast.expr | None) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
