"""The module `_reporting`: findings and gaps about what a library loads, told at the user's own line."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shapecli import codes
from shapecli.findings import Failure, Finding
from shapecli.lang.builtin.arguments import checked
from shapecli.lang.builtin.entries import Implementations, functions
from shapecli.lang.values import Opaque, Value
from shapecli.source import InstalledSource, Span

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


def _users_line(it: Interpreter) -> Span:
    """Above any package that is running."""
    spans = [*(caller.span for caller in it.stack()), it.where()]
    return next((span for span in reversed(spans) if type(span.source) is not InstalledSource), spans[-1])


def _fail(
    it: Interpreter, code: Value, message: Value, notes: Value = (), fix: Value = None, kind: Value = ""
) -> None:
    """With the `kind` "warning" the run goes on. Any other names the exception."""
    found = Finding(codes.named(it.describe(code)), it.describe(message))
    found = found._replace(notes=tuple(map(it.describe, it.collect(notes))))
    found = found._replace(fix=None if fix is None else it.describe(fix))
    if kind == "warning":
        found = found._replace(severity="warning", span=_users_line(it))
        return None if found in it.findings else it.reinstate([found])
    raise Failure(found.code, found.message, notes=found.notes, fix=found.fix, raises=it.describe(kind))


def _take_to_fit(it: Interpreter, state: Value) -> None:
    opaque = checked(state, Opaque)
    if opaque.stand_in is None and opaque.derived and opaque.cause is None:
        message = f"the weights are taken to fit: they come from `{opaque.origin}`, which {opaque.reason}"
        it.unchecked("unread-file", message, _users_line(it))
    else:
        it.trust.value(opaque, "to fit the module that it is loaded into")


def _needed(it: Interpreter, value: Value, need: Value) -> Value:
    if type(value) is Opaque:
        raise value.failure(it.describe(need))
    return value


_FUNCTIONS: Implementations = {
    "fail": _fail,
    "needed": _needed,
    "take_to_fit": _take_to_fit,
    "unchecked": lambda it, reason, text: it.unchecked(
        it.describe(reason), it.describe(text), _users_line(it)
    ),
}
MEMBERS: dict[str, Value] = dict(functions({}, with_effects=_FUNCTIONS))
