"""What the entry of an op says about gradients, worked out for one call."""

from __future__ import annotations

from typing import Any

from shapecli.lang import Interpreter
from shapecli.ops.definitions.entries import Op
from shapecli.ops.host.rule_scope import RuleScope
from shapecli.ops.operands import leaves
from shapecli.source import Snippet

_FURTHER = ("result", "in_place")


def has_key(op: Op, key: str) -> bool:
    return any(own == key for own, _, _ in op.entry.backward)


class Entries:
    def __init__(self, interpreter: Interpreter, rules: RuleScope) -> None:
        self._interpreter = interpreter
        self._rules = rules

    def parts(self, op: Op, values: dict[str, Any]) -> Any:
        """Runs the parts of a composite op: the code of its key, or else its rule."""
        ((_, _, text),) = op.entry.backward
        return self._run(op, _snippet(op, text) if text else op.entry.meta, values)

    def listed(self, op: Op, text: str, values: dict[str, Any]) -> list[Any]:
        """The values that the expressions of a key give, less those that are None."""
        found = leaves(self._run(op, _snippet(op, f"return [{text}]"), values))
        return [value for value in found if value is not None]

    def under(self, op: Op, key: str, values: dict[str, Any]) -> list[Any]:
        return next((self.listed(op, text, values) for own, _, text in op.entry.backward if own == key), [])

    def _run(self, op: Op, code: Snippet, values: dict[str, Any]) -> Any:
        function, names = self._rules.function(op, code, _FURTHER)
        return self._interpreter.call(function, [values.get(name) for name in names])


def _snippet(op: Op, text: str) -> Snippet:
    return Snippet(op.entry.span.source, text, anchor=op.entry.span)
