"""The functions of `torch.cond`, loops and FlexAttention, which PyTorch traces even in eager mode."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang import Interpreter
from shapecli.lang.values import SCALARS, Function, Instance, Method
from shapecli.ops.definitions.targets import TARGETS
from shapecli.ops.operands import leaves, tensors_in
from shapecli.ops.tracers.tracer import Tracer
from shapecli.tensor import FakeTensor

if TYPE_CHECKING:
    from shapecli.ops.host.primitives import RuleContext

_CLONE = "work on a `.clone()` of it"


def _variables_of(function: Function) -> dict[str, Any]:
    """The outer variables that it names."""
    code, found = function.code, {}
    if isinstance(code.node, ast.FunctionDef):
        code.unit.body_of(code.node)  # parses it, if it was left out
    names = {node.id for node in ast.walk(code.node) if type(node) is ast.Name} if code.node else set()
    for name in sorted(names - set(code.positional)):
        frame = function.outer
        while frame is not None and name not in frame:
            frame = frame.function.outer
        if frame is not None:
            found[name] = frame[name]
        elif code.unit.role in ("program", "module") and name in function.globals:  # others load lazily
            found[name] = function.globals[name]
    return found


def _parts(value: Any) -> dict[Any, Any]:
    kind = type(value)
    if kind is Function:
        return _variables_of(value)
    if kind is Method:
        return {"self": value.receiver, 0: value.function}
    if kind is Instance:
        return {**value.attrs, 0: value.payload}
    if isinstance(value, dict):
        return {key if type(key) is str else n: item for n, (key, item) in enumerate(dict.items(value))}
    return dict(enumerate(value)) if isinstance(value, list | tuple | set) else {}


def _name_of(holder: Any, name: str, key: Any) -> str:
    if type(key) is not str or key in ("_modules", "_parameters", "_buffers"):
        return name
    return key if type(holder) in (Function, Method) else f"{name}.{key}"


class _Outside:
    """All that a function can reach, as it is before the call."""

    def __init__(self, it: Interpreter, function: Any, args: Sequence[Any]) -> None:
        self.tensors: list[tuple[FakeTensor, int]] = []  # with how often each has been written
        self._holders: list[tuple[Any, str, dict[Any, Any]]] = []
        pending, seen = [(function, "self"), *((arg, "") for arg in args)], set()
        for value, name in pending:
            if type(value) in SCALARS or id(value) in seen:
                continue
            seen.add(id(value))
            if type(value) is FakeTensor:
                self.tensors.append((value, value.storage.writes))
                continue
            parts = _parts(value)
            it.tick(1 + len(parts))
            if name:  # the containers of the arguments are the function's own
                self._holders.append((value, name, parts))
            pending += [(part, name and _name_of(value, name, key)) for key, part in parts.items()]

    def changes(self) -> Iterator[str]:
        for holder, name, before in self._holders:
            after = _parts(holder)
            for key in before | after:
                if key not in before or key not in after or before[key] is not after[key]:
                    yield _name_of(holder, name, key)


@contextmanager
def _under_dynamo(run: RuleContext, subject: str) -> Iterator[None]:
    """Whatever the target, the function is traced as `torch.compile` would."""
    dispatcher, outer = run.dispatcher, run.dispatcher.tracer
    if outer and outer.target in TARGETS:
        yield
        return
    dispatcher.tracer = tracer = Tracer(run, TARGETS[-1], only=subject)
    dispatcher.interceptors.push_under(tracer)
    try:
        yield
        tracer.truths.finish()
    finally:
        dispatcher.interceptors.remove(tracer)
        dispatcher.tracer = outer


def call_traced(
    run: RuleContext, subject: str, function: Any, args: Sequence[Any], may_write: bool, may_alias: bool
) -> Any:
    """It may not branch on data, or change an outer object. `may_alias` lets it return what it was given."""
    it, choices = run.interpreter, run.env.choices
    outside, asker = _Outside(it, function, args), choices.asker
    choices.asker = lambda: asker()._replace(follows_data=False)
    try:
        with _under_dynamo(run, subject):
            result = it.call(function, args)
    finally:
        choices.asker = asker
    for name in outside.changes():
        message = f"{subject} changes `{name}`, which is outside it"
        raise Failure(codes.INVALID_ARGUMENT, message, fix="return the new value instead")
    returned = [] if may_alias else [tensor.storage for tensor in tensors_in(_results(result))]
    for tensor, writes in outside.tensors:
        if tensor.storage in returned:
            message = f"{subject} returns {tensor}, or a view of it, which it was given"
            raise Failure(codes.INVALID_ARGUMENT, message, fix=_CLONE)
        if tensor.storage.writes != writes and not may_write:
            message = f"{subject} writes to {tensor}, which it was given"
            raise Failure(codes.INVALID_ARGUMENT, message, fix=_CLONE)
    if len(set(returned)) < len(returned):
        raise Failure(codes.INVALID_ARGUMENT, f"{subject} returns the same memory twice", fix=_CLONE)
    return result


def _results(result: Any) -> list[Any]:
    found = []
    for leaf in leaves([result]):
        found += _results(list(leaf.values())) if isinstance(leaf, dict) else [leaf]
    return found
