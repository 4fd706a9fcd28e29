"""Rules and helpers as interpreted functions, each defined on first use, and the names that they see."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from keyword import iskeyword
from typing import Any, cast

from shapecli.files import Files
from shapecli.lang import Host, Interpreter, python_error
from shapecli.lang.values import Builtin, Opaque, vaguest
from shapecli.ops.calls.memo import Memo
from shapecli.ops.definitions.builtin import builtin_layer, is_builtin
from shapecli.ops.definitions.entries import Op
from shapecli.ops.definitions.registry import Registry
from shapecli.ops.definitions.schema import parse_schema
from shapecli.ops.host.namespaces import predefined
from shapecli.ops.host.primitives import PRIMITIVES, STATEFUL_PRIMITIVES
from shapecli.source import Snippet
from shapecli.tensor.dtypes import TORCH_DTYPES


def _primitive(name: str) -> Builtin:
    """It works on the run that calls it, whichever run looked it up."""
    is_stateful = name in STATEFUL_PRIMITIVES
    function = (STATEFUL_PRIMITIVES if is_stateful else PRIMITIVES)[name]

    def call(interpreter: Any, *args: Any, **kwargs: Any) -> Any:
        context = interpreter.host.rule_context
        if is_stateful:
            context.dispatcher.memo.note_state()
        try:
            return function(context, *args, **kwargs)
        except (TypeError, AttributeError) as error:
            # The interpreted library hands on what it is given.
            if (vague := vaguest(*args)) is not None:
                return vague.result() if type(vague) is Opaque else vague
            if error.__traceback__ and error.__traceback__.tb_next:
                raise
            raise python_error("TypeError", f"{name}() does not take these arguments") from None

    return Builtin(call, name, pure=False)


class _Definitions:
    def __init__(self, interpreter: Interpreter, helper: Callable[[str], Snippet | None]) -> None:
        self._interpreter = interpreter
        self._rules: dict[object, tuple[Any, tuple[str, ...]]] = {}
        self._helpers: dict[Snippet, Any] = {}
        # The interpreter keeps one table of globals for each. A user's helpers never shadow built-in ones
        # for built-in code.
        self.lookup = partial(self._lookup, helper)
        self.builtin_lookup = partial(self._lookup, builtin_layer().helper)

    def _lookup(self, helper: Callable[[str], Snippet | None], name: str) -> Any:
        snippet = helper(name)
        if snippet is None:
            is_primitive = name in PRIMITIVES or name in STATEFUL_PRIMITIVES
            return _primitive(name) if is_primitive else predefined(self._interpreter, name)
        if snippet not in self._helpers:
            lookup = self.builtin_lookup if is_builtin(snippet) else self.lookup
            self._helpers[snippet] = self._interpreter.define_helper(snippet, lookup)
        return self._helpers[snippet]

    def function(self, op: Op, code: Snippet, further: tuple[str, ...] = ()) -> tuple[Any, tuple[str, ...]]:
        key = op.entry.schemas, code, further
        if key not in self._rules:
            declared = (p.name for schema in op.entry.schemas for p in parse_schema(schema).parameters)
            names = tuple(dict.fromkeys([*declared, *further]))
            variables = [f"{name}_" if iskeyword(name) else name for name in names]
            self._rules[key] = self._interpreter.define_rule(str(op), variables, code, self.lookup), names
        return self._rules[key]


class _DtypeHost:
    """All that it takes to define the built-in helpers, whose constants name nothing of torch but dtypes."""

    def attribute(self, value: Any, name: str) -> Any:
        return TORCH_DTYPES[name]

    def is_condition(self, value: Any) -> bool:
        return False

    def is_instance(self, value: Any, kind: Any) -> bool:
        return kind is object

    def module(self, name: str) -> None:
        return None


@cache
def _shared_definitions() -> _Definitions:
    """The built-in ones, for all runs of a process. Defining them anew would be a fifth of a small run."""
    return _Definitions(Interpreter(cast(Host, _DtypeHost()), files=Files()), builtin_layer().helper)


class RuleScope:
    """Implements `RuleFunctions`. A user's code gets its own copies of the built-in helpers."""

    def __init__(self, interpreter: Interpreter, registry: Registry, memo: Memo) -> None:
        self._memo = memo
        self._own = _Definitions(interpreter, registry.helper)
        self._shared = _shared_definitions()

    def rule(self, op: Op) -> tuple[Any, tuple[str, ...]]:
        if is_builtin(op.entry.meta):
            return self._shared.function(op, op.entry.meta)
        self._memo.note_state()  # it may read anything: autocast, `requires_grad`, a helper's list
        return self._own.function(op, op.entry.meta)

    def function(self, op: Op, code: Snippet, further: tuple[str, ...]) -> tuple[Any, tuple[str, ...]]:
        """Other code of the op's entry, with `further` variables beside those of the rule."""
        return (self._shared if is_builtin(op.entry.meta) else self._own).function(op, code, further)

    def helper(self, name: str) -> Any:
        return self._shared.lookup(name)

    def lookup(self, name: str) -> Any:
        """A built-in helper or a primitive, for the interpreted library. Raises KeyError for other names."""
        return self._own.builtin_lookup(name)
