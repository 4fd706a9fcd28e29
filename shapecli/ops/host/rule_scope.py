"""Rules and helpers as interpreted functions, each defined on first use."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from keyword import iskeyword
from typing import TYPE_CHECKING, Any

from shapecli.lang import python_error
from shapecli.lang.values import Builtin
from shapecli.ops.definitions.builtin import builtin_layer, is_builtin
from shapecli.ops.definitions.entries import Op
from shapecli.ops.definitions.registry import Registry
from shapecli.ops.definitions.schema import parse_schema
from shapecli.ops.host.primitives import PRIMITIVES
from shapecli.source import Snippet
from shapecli.symbolic import ShapeEnv
from shapecli.tensor import FakeMode

if TYPE_CHECKING:
    from shapecli.ops.runtime import Runtime


def _primitive(name: str, function: Callable[..., Any]) -> Builtin:
    """It works on the run that calls it, whichever run looked it up."""

    def call(interpreter: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            return function(interpreter.host.runtime, *args, **kwargs)
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next:
                raise
            raise python_error("TypeError", f"{name}() does not take these arguments") from None

    return Builtin(call, name, pure=False)


class Definitions:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._rules: dict[object, tuple[Any, tuple[str, ...]]] = {}
        self._helpers: dict[Snippet, Any] = {}
        # The interpreter keeps one table of globals for each of these, by whether the code is built in.
        self._lookups = {builtin: partial(self.lookup, builtin=builtin) for builtin in (True, False)}

    def lookup(self, name: str, builtin: bool = True) -> Any:
        """A global of rules and helpers. A user's helpers never shadow those of built-in rules."""
        runtime = self._runtime
        snippet = (builtin_layer() if builtin else runtime.registry).helper(name)
        if snippet is None:
            return (
                _primitive(name, PRIMITIVES[name])
                if name in PRIMITIVES
                else runtime.namespaces.predefined(name)
            )
        if snippet not in self._helpers:
            self._helpers[snippet] = runtime.interpreter.define_helper(
                snippet, self._lookups[is_builtin(snippet)]
            )
        return self._helpers[snippet]

    def rule(self, op: Op) -> tuple[Any, tuple[str, ...]]:
        """The function and its parameters. Overloads share them; one that an overload lacks is None."""
        key = schemas, meta = op.entry.schemas, op.entry.meta
        if key not in self._rules:
            names = tuple(
                dict.fromkeys(p.name for schema in schemas for p in parse_schema(schema).parameters)
            )
            variables = [f"{name}_" if iskeyword(name) else name for name in names]
            define = self._runtime.interpreter.define_rule
            self._rules[key] = define(str(op), variables, meta, self._lookups[is_builtin(meta)]), names
        return self._rules[key]


@cache
def builtin_definitions() -> Definitions:
    """One set serves all runs of a process. A user's code gets its own copies, and cannot alter these."""
    from shapecli.ops.runtime import Runtime

    return Runtime(FakeMode(ShapeEnv()), Registry()).rules.definitions
