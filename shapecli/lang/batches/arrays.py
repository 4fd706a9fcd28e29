"""Arrays in a batch. Their elements are not followed, so one call stands for the like calls of all turns."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from functools import cached_property, partial

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang.batches.columns import Column, Columns, Irregular, Specimen, box_of, kinds_of
from shapecli.lang.frames import Frame
from shapecli.lang.host import Bounds, Likeness
from shapecli.lang.runtime.subscripts import set_subscript
from shapecli.lang.values import MISSING, UNKNOWN, Function, Instance, Method, Value, is_foreign

_SYMBOLS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}


def is_array(value: Value) -> bool:
    """Or anything else of the host's."""
    return type(value) is not Column and is_foreign(value)


def _raw(value: Value) -> Value:
    return value.array if type(value) is Specimen else value


class Arrays:
    def __init__(self, frame: Frame, columns: Columns) -> None:
        self._frame = frame
        self._it = frame.interpreter
        self._columns = columns
        self._stores: list[tuple[ast.Subscript, Value, Value, Value]] = []

    @cached_property
    def _likeness(self) -> Likeness:
        return self._it.host.likeness()

    def _tried(self, node: ast.expr, call: Callable[[], Value]) -> Value:
        """A call that fails, or requires something new of sizes, is left to the turn that really makes it."""
        it, before = self._it, self._likeness.state()
        self._frame.at = node
        it.handlers += 1
        try:
            result = call()
        except Failure as failure:
            if failure.finding.code == codes.LIMIT:
                raise
            raise Irregular from None
        finally:
            it.handlers -= 1
        if self._likeness.state() != before:
            self._likeness.restore(before)
            raise Irregular
        return result

    def _sample(self, value: Value) -> Value:
        """The same number on each row, so that the host's memory of calls has it."""
        if type(value) is not Column and type(value) not in (int, float):
            return _raw(value)
        if len(kinds := kinds_of(value)) > 1:
            raise Irregular
        (kind,) = kinds
        return self._columns.values(Column([kind(1)], kinds, box_of(value)), 1)[0]

    def _holds(self, array: Value, value: Value) -> bool:
        if type(value) is not Column and type(value) not in (int, float):
            return True
        return self._likeness.holds(array, self._columns.limits(value), float in kinds_of(value))

    def _spans(self, key: Sequence[Value]) -> list[Bounds | slice]:
        return [part if type(part) is slice else self._columns.index_bounds(part) for part in key]

    def attribute(self, node: ast.expr, owner: Value, name: str) -> Value:
        if not self._likeness.is_passive(_raw(owner), name):
            raise Irregular
        found = self._tried(node, lambda: self._it.attribute(_raw(owner), name))
        return Specimen(found, False) if type(found) is Method else found

    def item(self, node: ast.expr, owner: Value, key: Sequence[Value]) -> Specimen:
        if not self._likeness.is_inside(_raw(owner), self._spans(key)):
            raise Irregular
        return Specimen(self._tried(node, lambda: self._it.subscript(_raw(owner), _first(key))), False)

    def binary(self, node: ast.BinOp, left: Value, right: Value) -> Specimen:
        if type(node.op) not in _SYMBOLS or Instance in (type(left), type(right)):
            raise Irregular
        samples = self._sample(left), self._sample(right)
        result = self._tried(node, lambda: self._it.binary(_SYMBOLS[type(node.op)], *samples))
        if not (
            self._likeness.forget_elements(result, samples)
            and self._holds(result, left)
            and self._holds(result, right)
        ):
            raise Irregular
        return Specimen(result, True)

    def call(self, node: ast.expr, callee: Value, args: list[Value], named: dict[str, Value]) -> Specimen:
        callee = _raw(callee)
        if not named.keys() <= {"dtype", "device"} or {Column, Specimen} & set(map(type, named.values())):
            raise Irregular
        wraps = self._likeness.wraps_number(callee) and len(args) == 1 and bool(kinds_of(args[0]))
        if not wraps and not (self._likeness.maps_elements(callee) and Column not in map(type, args)):
            raise Irregular
        samples = list(map(self._sample if wraps else _raw, args))
        result = self._tried(node, lambda: self._it.call(callee, samples, named))
        operands = [callee.receiver, *samples] if type(callee) is Method else samples
        is_like_all = self._likeness.forget_elements(result, operands)
        if not (self._holds(result, args[0]) if wraps else is_like_all):
            raise Irregular
        return Specimen(result, is_like_all)

    def store(self, node: ast.Subscript, owner: Value, key: Sequence[Value], value: Value) -> None:
        spans = self._spans(key)
        if not is_array(value):
            kinds_of(value)
        if owner is UNKNOWN:
            return
        if not self._takes(owner, spans, value):
            if self._has_failed(node):
                return
            raise Irregular
        sample = self._sample(value) if type(value) is Column else _raw(value)
        self._stores.append((node, owner, _first(key), sample))

    def _takes(self, owner: Value, spans: list[Bounds | slice], value: Value) -> bool:
        if is_array(owner):
            if not self._likeness.is_inside(owner, spans):
                return False
            if is_array(value):
                return not self._likeness.overlap(owner, _raw(value))
            return type(value) is not Column or self._holds(owner, value)
        # An array of the library answers for itself.
        ask = owner.cls.attrs.get("_stores_alike", MISSING) if type(owner) is Instance else MISSING
        if type(ask) is not Function or not ask.code.internal or is_array(value):
            return False
        bounds = self._columns.limits(value) if type(value) is Column else None
        return self._it.call(ask, [owner, spans, bounds, float in kinds_of(value)]) is True

    def _has_failed(self, node: ast.Subscript) -> bool:
        """One error tells of a store that fails on many turns."""
        findings = self._it.findings
        if not findings or self._it.catching:
            return False
        self._it.tick(len(findings))
        span = self._frame.function.code.unit.span(node)
        return any(finding.severity == "error" and finding.span == span for finding in findings)

    def commit(self) -> None:
        for node, owner, key, value in self._stores:
            self._tried(node, partial(set_subscript, self._it, owner, key, value))


def _first(key: Sequence[Value]) -> tuple[Value, ...]:
    return tuple(part if type(part) is slice else 0 for part in key)
