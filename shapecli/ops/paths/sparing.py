"""The explorer of a metered run, in which a tensor must die when the program drops it."""

from __future__ import annotations

import ast
from functools import cache

from shapecli.lang import Value
from shapecli.lang.frames import Code, Evaluate, Frame
from shapecli.lang.regions import Extent
from shapecli.ops.paths.explorer import Explorer, place_of

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef, ast.GeneratorExp)


class SparingExplorer(Explorer):
    """A region keeps what it needs to wind back, so only those that an earlier run joined are regions."""

    def run(self, frame: Frame, body: Evaluate, extent: Extent) -> Value:
        is_region = place_of(frame, extent) in self.ledger.places
        result = super().run(frame, body, extent) if is_region else body(frame)
        if extent.kind == "call" and (scope := frame.function.code.scope) and scope.has_closures:
            # An inner function refers to the whole frame, where Python's keeps only the variables it names.
            for name in frame.keys() - _captured(frame.function.code):
                del frame[name]
        return result


@cache
def _captured(code: Code) -> set[str]:
    assert code.scope is not None
    nodes = (node for statement in code.scope.statements or () for node in ast.walk(statement))
    inner = (within for node in nodes if isinstance(node, _SCOPES) for within in ast.walk(node))
    names = {node.id for node in inner if type(node) is ast.Name}
    return names | {code.scope.mangle(name) for name in names} | set(code.positional[:1] * ("super" in names))
