"""The statements at the top of a module or of its classes, where one failure need not stop the rest."""

from __future__ import annotations

import ast

from shapecli.findings import Failure, Finding
from shapecli.lang.compiler.dispatch import statement
from shapecli.lang.compiler.scopes import Scope
from shapecli.lang.compiler.spoiling import spoil
from shapecli.lang.errors import Abandon
from shapecli.lang.frames import Evaluate, Frame
from shapecli.lang.values import UNKNOWN, Opaque, Value


def tolerant(node: ast.stmt, scope: Scope) -> Evaluate:
    """A statement of an imported file. If it cannot be interpreted, what it sets becomes opaque."""
    run = statement(node, scope)

    def attempt(frame: Frame) -> None:
        it = frame.interpreter
        frame.at = node
        it.handlers += 1
        try:
            run(frame)
        except Abandon:
            spoil(frame, node, scope, lambda name: UNKNOWN)
        except Failure as failure:
            if not failure.finding.code.undecided and (
                scope.unit.role != "dependency" or failure.finding.code.aborts
            ):
                raise
            cause = it.locate(failure)
            it.doubts.note_skipped(failure, cause, frame.depth)
            _list_lost_effect(frame, node, scope, cause)

            def stand_in(name: str) -> Value:
                # An attribute comes with its owner, and only a module's own variable can have a stub.
                is_global = scope.kind == "module" and "." not in name
                origin = (
                    f"{it.describe(frame.function.globals.get('__name__'))}.{name}" if is_global else name
                )
                if origin in it.stubs:
                    return it.modules.stub(origin)
                return Opaque(origin, span=cause.span, derived=not is_global, cause=cause)

            spoil(frame, node, scope, stand_in)
        finally:
            it.handlers -= 1

    return attempt


def _list_lost_effect(frame: Frame, node: ast.stmt, scope: Scope, cause: Finding) -> None:
    from shapecli.lang.compiler.effects import lost_effect

    if (culprit := lost_effect(frame, node, scope)) is not None:
        frame.at, through = node, scope.unit.text(culprit)
        message = f"this statement is skipped, with what it may do through `{through}`: {cause.message}"
        frame.interpreter.unchecked("skipped-statement", message)
