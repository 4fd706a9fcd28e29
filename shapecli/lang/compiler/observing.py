"""Tells an observer what each simple statement of a program assigned."""

from __future__ import annotations

from typing import Any

from shapecli.lang.compiler.scopes import Scope, bound_names
from shapecli.lang.frames import Evaluate, Frame


def observed(run: Evaluate, node: Any, scope: Scope) -> Evaluate:
    if hasattr(node, "body") or hasattr(node, "cases"):
        return run
    names = bound_names(node)

    def run_and_tell(frame: Frame) -> Any:
        signal = run(frame)
        values, observer = frame.function.globals, frame.interpreter.observer
        if observer is not None:
            observer(scope.unit.span(node), {name: values[name] for name in names if name in values})
        return signal

    return run_and_tell
