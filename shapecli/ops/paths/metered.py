"""The explorer of a metered run, in which a tensor must die when the program drops it."""

from __future__ import annotations

import ast
from functools import cache

from shapecli.lang import Value
from shapecli.lang.frames import Code, Evaluate, Frame
from shapecli.lang.journal import Journal
from shapecli.lang.regions import Extent
from shapecli.ops.paths.explorer import Explorer, place_of

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef, ast.GeneratorExp)


class MeteredExplorer(Explorer):
    """A region keeps what it needs to wind back, so some tensors die late.

    The meter is told which. If they matter, the run is made again, and only the places that were joined
    are regions then.
    """

    def run(self, frame: Frame, body: Evaluate, extent: Extent) -> Value:
        if self.ledger.is_sparing and place_of(frame, extent) not in self.ledger.places:
            result = body(frame)
        else:
            result = self._run_region(frame, body, extent)
        if extent.kind == "call" and (scope := frame.function.code.scope) and scope.has_closures:
            # An inner function refers to the whole frame, where Python's keeps only the variables it names.
            for name in frame.keys() - _captured(frame.function.code):
                del frame[name]
        return result

    def _run_region(self, frame: Frame, body: Evaluate, extent: Extent) -> Value:
        it, meter = self._it, self.context.mode.meter
        assert meter is not None
        kept: list[object] = [extent.variables(frame).copy()]  # it outlasts the region's own copy
        is_outermost = it.journal is None
        if is_outermost:
            it.journal = Journal(it)
            kept.append(it.journal)
        try:
            return super().run(frame, body, extent)
        finally:
            if is_outermost:
                it.journal = self._heap = None
            meter.release(kept)


@cache
def _captured(code: Code) -> set[str]:
    assert code.scope is not None
    nodes = (node for statement in code.scope.statements or () for node in ast.walk(statement))
    inner = (within for node in nodes if isinstance(node, _SCOPES) for within in ast.walk(node))
    names = {node.id for node in inner if type(node) is ast.Name}
    if "super" in names:  # it reads the first parameter
        names.update(code.positional[:1])
    return names | {code.scope.mangle(name) for name in names}
