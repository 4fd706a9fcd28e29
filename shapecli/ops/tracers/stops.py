"""What the tracer has no value for, and the finding for a line at which it stops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from shapecli import codes
from shapecli.findings import Finding, Label
from shapecli.ops.definitions.targets import tracer_of
from shapecli.symbolic import SymBool, SymInt, free_symbols
from shapecli.tensor import FakeTensor, contents

if TYPE_CHECKING:
    from shapecli.ops.host.primitives import RuleContext


def is_data(run: RuleContext, value: Any) -> bool:
    """Of a number, a condition, or a tensor that stands for its one value."""
    if type(value) is FakeTensor:
        tracer = run.dispatcher.tracer
        return not (tracer and contents.known_values(value, 1) and tracer.sees_values(value))
    return run.fates.is_data(run.env.simplify(value) if type(value) is SymInt else value)


def unbacked_in(run: RuleContext, values: Sequence[Any]) -> list[str]:
    names = {name for value in values if type(value) in (SymInt, SymBool) for name in free_symbols(value)}
    return sorted(names & run.fates.symbols.keys())


def stop(run: RuleContext, subject: str, reason: str, fix: str | None, causes: Sequence[Any] = ()) -> Finding:
    """At the running line. It says where the symbols of `causes` come from."""
    tracer, here = run.dispatcher.tracer, run.interpreter.where()
    assert tracer is not None
    makers = [run.fates.symbols[name] for name in unbacked_in(run, causes)]
    notes = [made.story for made in makers]
    if tracer.only:
        notes.append(f"PyTorch traces {tracer.only} with torch.compile, even in eager mode")
    else:
        notes.append(f"{tracer_of(tracer.target)} stops here on {tracer.target}; eager PyTorch runs the line")
    labels = [Label(made.span, f"{made.name} is made here") for made in makers if made.span != here]
    message = f"{subject} cannot be traced: {reason}"
    return Finding(codes.UNTRACEABLE, message, here, tuple(notes), fix, tuple(labels))
