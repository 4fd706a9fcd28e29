"""Asking shapecli's solver about a model's sizes."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping

from shapecli.findings import Failure
from shapecli.importers.graph.model import Symbol, Value
from shapecli.importers.writer.names import Names
from shapecli.importers.writer.python_text import CodeWriter
from shapecli.symbolic import Cond, ShapeEnv, parse_condition


class Prover:
    """A condition that the solver cannot read is never proved, and teaches it nothing."""

    def __init__(self, ranges: Mapping[str, tuple[int, int | None]]) -> None:
        self._env, self._code = ShapeEnv(), CodeWriter(Names(()))
        self._symbols = {}
        for number, (name, (low, high)) in enumerate(ranges.items()):
            own = self._code.names.give(Symbol(name), f"s{number}")
            self._symbols[own] = self._env.declare(own, low, None if high is None else max(low, high))

    def proves(self, condition: Value) -> bool:
        try:
            return self._env.decide(self._read(condition)) is True
        except Failure:
            return False

    def learn(self, condition: Value) -> None:
        with contextlib.suppress(Failure):
            self._env.require(self._read(condition))

    def _read(self, condition: Value) -> Cond:
        return parse_condition(self._code.expression(condition), self._symbols)
