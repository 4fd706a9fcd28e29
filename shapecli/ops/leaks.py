"""The finding for unbacked symbols that a step makes and nothing binds."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from shapecli.findings import Failure, Finding, Label
from shapecli.ops.fates import UnbackedSymbol, mentioned_in, quantities
from shapecli.ops.naming import check_call, name_of_tensor
from shapecli.ops.targets import TARGETS
from shapecli.symbolic import Cond, DataDependent, SymFloat, free_symbols

if TYPE_CHECKING:
    from shapecli.ops.runtime import Runtime


def report_leak(
    runtime: Runtime, leaked: list[UnbackedSymbol], result: Any, rerun: Callable[[], Any]
) -> None:
    fates, span = runtime.fates, runtime.interpreter.where()
    if span in fates.leaking_steps:  # a loop leaks each time round, for one reason
        return
    fates.leaking_steps.add(span)
    versions = [target for target in TARGETS if any(target in fates.leaks_on(made) for made in leaked)]
    is_error = (fates.target or TARGETS[-1]) in versions
    names = ", ".join(made.name for made in leaked)
    subject = f"unbacked symbols {names} leak" if len(leaked) > 1 else f"unbacked symbol {names} leaks"
    notes = [note for made in leaked for note in _story(made, result)]
    notes.append(f"torch.compile stops here with PendingUnbackedSymbolNotFound on {' and '.join(versions)}")
    if not is_error:
        notes[-1] += f"; {TARGETS[-1]} consumes the symbol"
    conditions = [condition for made in leaked for condition in made.avoided_by]
    causes = sorted(
        {name for condition in conditions for name in free_symbols(condition)} & fates.symbols.keys()
    )
    sources = [*leaked, *(fates.symbols[name] for name in causes)]
    if any(runtime.is_cpu_scalar_input(made.item_of) for made in sources):
        notes.append(
            "the tracer gives a 0-d int64 or float64 input on the CPU a backed symbol, "
            "which hides this leak until the tensor is computed or on a GPU"
        )
    runtime.interpreter.report(
        Finding(
            "unbacked-leak",
            f"{subject} out of {_step_name(leaked[0])}"
            + ("" if is_error else f" on {' and '.join(versions)}"),
            span,
            tuple(notes),
            _verified_fix(runtime, leaked, list(dict.fromkeys(conditions)), result, rerun),
            tuple(Label(m.span, f"{m.name} is made here") for m in sources[len(leaked) :] if m.span != span),
            "error" if is_error else "warning",
        )
    )


def _step_name(made: UnbackedSymbol) -> str:
    return made.ops[0].removeprefix("python.")


def _story(made: UnbackedSymbol, result: Any) -> list[str]:
    path = " -> ".join(dict.fromkeys(op.removeprefix("python.") for op in made.ops))
    holders = [str(q) for q in quantities(result) if type(q) is not SymFloat and made.name in free_symbols(q)]
    if holders:
        why = f"the result has it only within `{holders[0]}`, and only {made.name} itself or a multiple binds it"
    else:
        why = "no size, stride, offset or number of the result mentions it"
    return [f"{made.name} is {made.role}, made by {path}", f"nothing binds {made.name}: {why}"]


def _verified_fix(
    runtime: Runtime,
    leaked: list[UnbackedSymbol],
    conditions: list[Cond],
    result: Any,
    rerun: Callable[[], Any],
) -> str | None:
    """A change after which the step, run again, leaks nothing."""
    read = [made.item_of for made in leaked if made.passed_as_number]
    if not read and not conditions:
        # Declaring this consumes exactly the symbols that the result does not mention.
        dropped = not mentioned_in(result) & {made.name for made in leaked}
        own = leaked[0].ops[0].partition(".")[0] not in ("aten", "python", "functional")
        declare = f"if the tracer does discard it, declare `consumes_unbacked: true` on {leaked[0].ops[0]}"
        return declare if dropped and own else None
    # The tensors that were read remember their symbols, just as after an `item()` of the user's.
    steps = [
        f"pass `{name_of_tensor(runtime, tensor) or '<tensor>'}.item()` in place of the tensor"
        for tensor in read
    ]
    for needed in ([], conditions):
        if (read or needed) and _runs_clean(runtime, needed, rerun):
            checks = " and ".join(check_call(runtime, condition) for condition in needed)
            return ", and ".join(steps + [f"add {checks} before this line"] * bool(needed))
    return None


def _runs_clean(runtime: Runtime, conditions: list[Cond], rerun: Callable[[], Any]) -> bool:
    env, fates = runtime.env, runtime.fates
    mark = env.checkpoint()
    try:
        if not all(map(env.require, conditions)):
            return False
        return not any(map(fates.leaks_on, fates.unbound(rerun())))
    except (Failure, DataDependent):
        return False
    finally:
        fates.abandon_step(mark)
