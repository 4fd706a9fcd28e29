"""`try` and `with`.

Each is written once, as a generator over its blocks, so that it also serves functions that yield.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang.compiler.dispatch import block, expression
from shapecli.lang.compiler.scopes import Scope, own_statements
from shapecli.lang.compiler.targets import target
from shapecli.lang.compiler.variables import holder
from shapecli.lang.errors import Abandon, python_error
from shapecli.lang.frames import Evaluate, Frame, Store
from shapecli.lang.harmless import ends_by_raising
from shapecli.lang.runtime.attributes import attribute
from shapecli.lang.runtime.exceptions import exception_of, is_caught
from shapecli.lang.runtime.generators import Suspended
from shapecli.lang.runtime.protocols import truth, type_name, unknown_base
from shapecli.lang.values import (
    MISSING,
    VAGUE,
    Function,
    Instance,
    Iterator,
    Method,
    Object,
    Value,
    is_foreign,
)

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

Steps = Generator[Value, Value, Value]
Resumable = Callable[[Frame], Steps]
BlockCompiler = Callable[[list[ast.stmt], Scope], Resumable]

_ANY_CLASS = frozenset({"BaseException"})
_CATCH_IMPORT_ERROR = frozenset({"ImportError", "ModuleNotFoundError", "Exception", "BaseException"})


def resumable(run: Evaluate) -> Resumable:
    def steps(frame: Frame) -> Steps:
        return run(frame)
        yield

    return steps


def _plain_block(nodes: list[ast.stmt], scope: Scope) -> Resumable:
    return resumable(block(nodes, scope))


def compile_try_or_with(node: ast.Try | ast.With, scope: Scope) -> Evaluate:
    if isinstance(node, ast.Try):
        steps = try_steps(node, scope, _plain_block)
    else:
        steps = with_steps(node, scope, _plain_block)

    def run(frame: Frame) -> Value:
        try:
            next(steps(frame))
        except StopIteration as stop:
            return stop.value
        raise AssertionError("a block without `yield` was suspended")

    return run


def _is_fatal(failure: Exception) -> bool:
    return isinstance(failure, Failure) and failure.finding.code == codes.LIMIT


def try_steps(node: ast.Try, scope: Scope, compile_block: BlockCompiler) -> Resumable:
    scope.cost += 25
    guarded = _guarded(node, scope, compile_block) if node.handlers else compile_block(node.body, scope)
    if not node.finalbody:
        return guarded
    clean_up = compile_block(node.finalbody, scope)

    def steps(frame: Frame) -> Steps:
        try:
            signal = yield from guarded(frame)
        except (Failure, Abandon) as failure:
            if _is_fatal(failure):
                raise
            if isinstance(failure, Failure):
                frame.interpreter.mark(failure)
            override = yield from clean_up(frame)
            if override is None or exception_of(failure) is None:
                raise
            return override
        override = yield from clean_up(frame)
        return signal if override is None else override

    return steps


def _catches_import_error(handler: ast.ExceptHandler) -> bool:
    """A handler that only complains says that the package is needed, and so is there for the user."""
    if ends_by_raising(handler.body):
        return False
    if handler.type is None:
        return True
    return any(type(part) is ast.Name and part.id in _CATCH_IMPORT_ERROR for part in ast.walk(handler.type))


def _names_caught(node: ast.Try) -> frozenset[str]:
    """The classes after which the code goes on, as far as the text shows them."""
    kinds = [h.type or ast.Name("BaseException") for h in node.handlers if not ends_by_raising(h.body)]
    parts = (part for kind in kinds for part in ast.walk(kind))
    return frozenset(getattr(part, "id", None) or getattr(part, "attr", "") for part in parts)


def _stop_catching(it: Interpreter, handlers: int, rescued: list[frozenset[str]]) -> None:
    it.handlers -= handlers
    del it.rescuing[len(it.rescuing) - len(rescued) :]


def _guarded(node: ast.Try, scope: Scope, compile_block: BlockCompiler) -> Resumable:
    before = scope.import_may_fail
    scope.import_may_fail = before or any(map(_catches_import_error, node.handlers))
    try:
        body = compile_block(node.body, scope)
    finally:
        scope.import_may_fail = before
    handlers = [
        (h, h.type and expression(h.type, scope), compile_block(h.body, scope)) for h in node.handlers
    ]
    otherwise = compile_block(node.orelse, scope)
    counts = int(not scope.unit.internal)
    recovers = counts and not all(ends_by_raising(handler.body) for handler in node.handlers)
    rescued = [_names_caught(node)] if recovers else []

    def steps(frame: Frame) -> Steps:
        it = frame.interpreter
        it.handlers += counts
        it.rescuing += rescued
        unread = it.last_unread
        try:
            signal = yield from body(frame)
        except (Failure, Abandon) as failure:
            _stop_catching(it, counts, rescued)
            exception = exception_of(failure)
            if exception is None or not isinstance(failure, Failure):
                raise
            it.mark(failure)
            it.tick(150)
            for handler, kind_of, handle in handlers:
                if not kind_of or is_caught(it, failure, exception, kind_of(frame)):
                    return (yield from _handle(frame, handler.name, handle, failure, exception, scope))
            raise
        _stop_catching(it, counts, rescued)
        if recovers and it.last_unread is not unread:
            frame.at = node
            it.trust.handlers()
        return (yield from otherwise(frame)) if signal is None else signal

    return steps


def _handle(
    frame: Frame, name: str | None, handle: Resumable, failure: Failure, exception: Instance, scope: Scope
) -> Steps:
    it = frame.interpreter
    if name:
        holder(frame, name, scope)[name] = exception
    # Not a `finally`: that would also run whenever Python discards a suspended generator.
    outer, it.handling = it.handling, (*it.handling, (failure, exception))
    try:
        signal = yield from handle(frame)
    except (Failure, Abandon):
        it.handling = outer
        raise
    it.handling = outer
    if name:
        holder(frame, name, scope).pop(name, None)
    return signal


def with_steps(node: ast.With, scope: Scope, compile_block: BlockCompiler) -> Resumable:
    managers = [
        (
            item.context_expr,
            expression(item.context_expr, scope),
            target(item.optional_vars, scope) if item.optional_vars else None,
        )
        for item in node.items
    ]
    scope.cost += 30 * len(managers)
    body = compile_block(node.body, scope)
    for source, evaluate, store in reversed(managers):
        body = _managed(source, evaluate, store, body)
    return body


def _protocol(frame: Frame, manager: Value) -> tuple[Value, Value]:
    it = frame.interpreter
    if is_foreign(manager):
        return attribute(it, manager, "__enter__"), attribute(it, manager, "__exit__")
    if isinstance(manager, Object):
        enter, leave = manager.cls.lookup("__enter__"), manager.cls.lookup("__exit__")
        if enter is not MISSING and leave is not MISSING:
            return it.bind(enter, manager, manager.cls), it.bind(leave, manager, manager.cls)
    raise python_error("TypeError", f"'{type_name(manager)}' object is not a context manager")


def _managed(source: ast.expr, evaluate: Evaluate, store: Store | None, body: Resumable) -> Resumable:
    def steps(frame: Frame) -> Steps:
        it, manager = frame.interpreter, evaluate(frame)
        frame.at = source
        if type(manager) is Instance and manager.cls.lookup("__enter__") is MISSING:
            manager = unknown_base(manager) or manager
        if type(manager) in VAGUE:
            it.trust.block(manager)
            if store:
                store(frame, manager)
            return (yield from body(frame))
        enter, leave = _protocol(frame, manager)
        entered = it.call(enter, ())
        rescued, unread = _suppressed_by(leave), it.last_unread
        it.handlers += len(rescued)
        it.rescuing += rescued
        try:
            if store:
                store(frame, entered)
            signal = yield from body(frame)
        except (Failure, Abandon) as failure:
            _stop_catching(it, len(rescued), rescued)
            if _is_fatal(failure):
                raise
            if isinstance(failure, Failure):
                it.mark(failure)
            frame.at = source
            if _suppresses(frame, leave, failure):
                return None
            raise
        _stop_catching(it, len(rescued), rescued)
        frame.at = source
        if rescued and it.last_unread is not unread:
            it.trust.handlers()
        it.call(leave, [None, None, None])
        return signal

    return steps


def _suppressed_by(leave: Value) -> list[frozenset[str]]:
    """The classes for which this `__exit__` may give a true result. An op's error must then reach it."""
    function = leave.function if type(leave) is Method else leave
    if type(function) is not Function or not isinstance(node := function.code.node, ast.FunctionDef):
        return []
    if not function.code.internal:
        body = function.code.unit.body_of(node)
        results = (inner.value for inner in own_statements(body) if type(inner) is ast.Return)
        may_suppress = any(r and not (type(r) is ast.Constant and not r.value) for r in results)
        return [_ANY_CLASS] if may_suppress else []
    if type(leave) is not Method or not isinstance(leave.receiver, Object):
        return []
    # `contextmanager` throws the error into its generator.
    generator = leave.receiver.attrs.get("_steps")
    if type(generator) is Iterator and type(generator.source) is Suspended:
        return generator.source.rescuing
    return [_ANY_CLASS] if "suppresses" in function.attrs else []


def await_errors(it: Interpreter, leave: Value, depth: int) -> int:
    """For an `__exit__` that joins a block which is under way. Gives the count of handlers that it adds."""
    rescued = _suppressed_by(leave)
    it.handlers += len(rescued)
    it.rescuing[depth:depth] = rescued
    return len(rescued)


def _suppresses(frame: Frame, leave: Value, failure: Exception) -> bool:
    it, exception = frame.interpreter, exception_of(failure)
    if exception is None or not isinstance(failure, Failure):
        # The rest of the program is still checked, so whatever the block switched on must end.
        it.call(leave, [None, None, None])
        return False
    outer, it.handling = it.handling, (*it.handling, (failure, exception))
    try:
        suppresses = truth(it, it.call(leave, [exception.cls, exception, None]))
    finally:
        it.handling = outer
    if suppresses and failure.finding.exceptions[1:]:
        it.unchecked("exception-class", f"what this block suppresses is taken to be a {exception.cls.name}")
    return suppresses
