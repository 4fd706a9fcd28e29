"""Comprehensions and generator expressions.

Most borrow the frame around them, with their variables renamed. One whose variables may outlive a
turn of its loop, or could see a class body, gets a frame of its own.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable
from collections.abc import Iterator as PythonIterator
from itertools import islice
from typing import Any, TypeVar, cast

from shapecli.lang.compiler.dispatch import expression
from shapecli.lang.compiler.expressions.conditions import condition
from shapecli.lang.compiler.extents import Open, extent_of, loop_source
from shapecli.lang.compiler.long_loops import LongLoop
from shapecli.lang.compiler.scopes import Scope, target_names
from shapecli.lang.compiler.targets import target
from shapecli.lang.errors import Abandon, too_long, unsupported
from shapecli.lang.frames import Evaluate, Frame, new_frame
from shapecli.lang.parsing import too_deep
from shapecli.lang.runtime.protocols import as_key, iterate, truth
from shapecli.lang.values import UNKNOWN, VAGUE, Iterator, Value
from shapecli.limits import EXPRESSION_DEPTH, SEQUENCE_LENGTH

_T = TypeVar("_T")
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Loop = Callable[[Frame, Iterable[Value]], PythonIterator[Value]]


def compile_comprehension(node: Comprehension, scope: Scope) -> Evaluate:
    if len(node.generators) > EXPRESSION_DEPTH:
        raise too_deep(scope.unit.span(node))
    source = node.generators[0].iter
    is_one_for_one = type(node) is ast.ListComp and len(node.generators) == 1 and not node.generators[0].ifs
    first = loop_source(source, scope) if is_one_for_one else expression(source, scope)
    finish = _FINISHERS[type(node)]
    loops = _own_frame(node, scope) if _needs_frame(node, scope) else _borrowed_frame(node, scope)
    scope.cost += 10

    def gather(frame: Frame, items: Open) -> Value:
        def element(item: Value) -> Value:
            try:
                return next(loops(frame, [item]))
            finally:
                frame.at = source

        assert frame.interpreter.explorer is not None
        return frame.interpreter.explorer.gather(
            frame, items.series, element, extent_of("value", node, scope)
        )

    def run(frame: Frame) -> Value:
        values = first(frame)
        if type(values) in VAGUE:
            return values
        frame.at = source
        try:
            if type(values) is Open:
                return gather(frame, values)
            return finish(frame, loops(frame, iterate(frame.interpreter, values)))
        except Abandon:
            return UNKNOWN

    return run


def _needs_frame(node: Comprehension, scope: Scope) -> bool:
    if scope.kind == "class" or (type(node) is ast.GeneratorExp and len(node.generators) > 1):
        return True
    pending = [part for part in ast.iter_child_nodes(node) if part is not node.generators[0]]
    pending += node.generators[0].ifs
    while pending:
        part = pending.pop()
        if type(part) is ast.Lambda or type(part) is ast.GeneratorExp:
            return True
        if type(part) is not ast.Name:
            pending += ast.iter_child_nodes(part)
    return False


def _variables(node: Comprehension) -> list[str]:
    return target_names([clause.target for clause in node.generators])


def _borrowed_frame(node: Comprehension, scope: Scope) -> Loop:
    renames, cost = scope.renames, scope.cost
    scope.renames = renames | {name: f"{name}@{node.lineno}.{node.col_offset}" for name in _variables(node)}
    try:
        return _loop(node, 0, scope)
    finally:
        scope.renames, scope.cost = renames, cost


def _own_frame(node: Comprehension, scope: Scope) -> Loop:
    inner = scope.inner("comprehension")
    inner.locals.update(_variables(node))
    inner.depth = scope.depth
    loop = _loop(node, 0, inner)

    def run(frame: Frame, values: Iterable[Value]) -> PythonIterator[Value]:
        own = new_frame(frame.interpreter, frame.function.code, frame.function.globals, frame, node)
        own.depth = frame.depth
        return _in_frame(own, loop(own, values))

    return run


def _in_frame(frame: Frame, values: PythonIterator[Value]) -> PythonIterator[Value]:
    it = frame.interpreter
    while True:
        try:
            value = it.resume(frame, values.__next__)
        except StopIteration:
            return
        yield value


def _loop(node: Comprehension, position: int, scope: Scope) -> Loop:
    clause = node.generators[position]
    before = scope.cost
    store = target(clause.target, scope)
    tests = [(test, condition(test, scope)) for test in clause.ifs]
    inner: Loop | None = None
    if position + 1 < len(node.generators):
        source = node.generators[position + 1].iter
        element, inner = expression(source, scope), _loop(node, position + 1, scope)
    elif isinstance(node, ast.DictComp):
        key, value = expression(node.key, scope), expression(node.value, scope)
        element = lambda frame: (key(frame), value(frame))  # noqa: E731
    else:
        element = expression(node.elt, scope)
    cost, scope.cost = scope.cost - before + 4, before

    def run(frame: Frame, values: Iterable[Value]) -> PythonIterator[Value]:
        if clause.is_async:
            raise unsupported("`async for`")
        it = frame.interpreter
        for item in values:
            it.steps_left = left = it.steps_left - cost
            if left < 0:
                it.tick(0)
            store(frame, item)
            for test, evaluate in tests:
                keep = evaluate(frame)
                if keep is not True:
                    frame.at = test
                    if keep is False or not truth(it, keep):
                        break
            else:
                if inner is None:
                    yield element(frame)
                else:
                    more = element(frame)
                    frame.at = source
                    yield from inner(frame, iterate(it, more))

    # Between two elements of a generator, any code may run.
    if inner or scope.unit.internal or not isinstance(node, (ast.ListComp, ast.SetComp)) or clause.is_async:
        return run
    long_loop = LongLoop(clause, scope, node.elt)

    def run_long(frame: Frame, values: Iterable[Value]) -> PythonIterator[Value]:
        is_long = type(values) is range and long_loop.is_long(frame, values)
        return long_loop.elements(frame, cast(range, values), run) if is_long else run(frame, values)

    return run_long


def _as_list(frame: Frame, values: PythonIterator[_T]) -> list[_T]:
    result = list(islice(values, SEQUENCE_LENGTH + 1))
    if len(result) > SEQUENCE_LENGTH:
        raise too_long()
    return result


def _as_set(frame: Frame, values: PythonIterator[Value]) -> set[Value]:
    return {as_key(frame.interpreter, value) for value in _as_list(frame, values)}


def _as_dict(frame: Frame, pairs: PythonIterator[tuple[Value, Value]]) -> dict[Value, Value]:
    return {as_key(frame.interpreter, key): value for key, value in _as_list(frame, pairs)}


# The loop of a dict comprehension yields pairs.
_FINISHERS: dict[type, Callable[[Frame, PythonIterator[Any]], Value]] = {
    ast.ListComp: _as_list,
    ast.SetComp: _as_set,
    ast.DictComp: _as_dict,
    ast.GeneratorExp: lambda frame, values: Iterator(values, "generator"),
}
