"""The finding for unbacked symbols that a step makes and nothing binds."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapecli import codes
from shapecli.findings import Failure, Finding, Label
from shapecli.lang import Interpreter
from shapecli.ops.definitions.builtin import is_builtin
from shapecli.ops.definitions.targets import TARGETS, TRACERS, tracer_of
from shapecli.ops.record import is_input
from shapecli.ops.unbacked.fates import Fates, UnbackedSymbol, mentioned_in, quantities
from shapecli.ops.unbacked.rewrites import formulas_returned
from shapecli.ops.unbacked.spellings import Spellings
from shapecli.symbolic import Cond, DataDependent, ShapeEnv, SymFloat, SymInt, free_symbols
from shapecli.tensor import FakeTensor
from shapecli.tensor.dtypes import FLOAT64, INT64


class Leak:
    """The symbols that leak out of the running step. `rerun` runs that step again, to try a fix."""

    def __init__(
        self,
        interpreter: Interpreter,
        env: ShapeEnv,
        fates: Fates,
        leaked: list[UnbackedSymbol],
        result: Any,
        rerun: Callable[[], Any],
    ) -> None:
        self._interpreter = interpreter
        self._env = env
        self._fates = fates
        self._leaked = leaked
        self._result = result
        self._rerun = rerun
        self._spellings = Spellings(interpreter, env, fates)

    def report(self) -> None:
        fates, leaked, span = self._fates, self._leaked, self._interpreter.where()
        if span in fates.leaking_steps:  # a loop leaks each time round, for one reason
            return
        fates.leaking_steps.add(span)
        versions = [target for target in TRACERS if any(target in fates.leaks_on(made) for made in leaked)]
        is_error = (fates.target or TARGETS[-1]) in versions
        names = ", ".join(made.name for made in leaked)
        subject = f"unbacked symbols {names} leak" if len(leaked) > 1 else f"unbacked symbol {names} leaks"
        step = leaked[0].ops[0] if leaked[0].ops else "this call"
        notes = [note for made in leaked for note in _story(made, self._result)]
        tracer, listed = tracer_of(versions[0]), " and ".join(versions)
        notes.append(f"{tracer} stops here with PendingUnbackedSymbolNotFound on {listed}")
        if not is_error:
            notes[-1] += f"; {TARGETS[-1]} consumes the symbol"
        conditions = [condition for made in leaked for condition in made.avoided_by]
        causes = sorted(
            {name for condition in conditions for name in free_symbols(condition)} & fates.symbols.keys()
        )
        sources = [*leaked, *(fates.symbols[name] for name in causes)]
        if any(_is_cpu_scalar_input(made.item_of) for made in sources):
            notes.append(
                "the tracer gives a 0-d int64 or float64 input on the CPU a backed symbol, "
                "which hides this leak until the tensor is computed or on a GPU"
            )
        self._interpreter.report(
            Finding(
                codes.UNBACKED_LEAK,
                f"{subject} out of {step}" + ("" if is_error else f" on {' and '.join(versions)}"),
                span,
                tuple(notes),
                self._verified_fix(list(dict.fromkeys(conditions))),
                tuple(
                    Label(m.span, f"{m.name} is made here") for m in sources[len(leaked) :] if m.span != span
                ),
                "error" if is_error else "warning",
            )
        )

    def _verified_fix(self, conditions: list[Cond]) -> str | None:
        """A change after which the step, run again, leaks nothing."""
        leaked = self._leaked
        read = [made.item_of for made in leaked if made.passed_as_number]
        if not read and not conditions:
            # Declaring this consumes exactly the symbols that the result does not mention.
            dropped = not mentioned_in(self._result) & {made.name for made in leaked}
            if not _is_of_user_rule(leaked[0]):
                return None
            if not dropped:
                return self._size_as_symbol()
            return f"if the tracer does discard it, declare `consumes_unbacked: true` on {leaked[0].ops[0]}"
        # The tensors that were read remember their symbols, just as after an `item()` of the user's.
        names = [self._spellings.of_tensor(tensor) for tensor in read]
        steps = [
            f"pass `{name}.item()` in place of `{name}`" if name else "call `.item()` on the 0-d tensor"
            for name in dict.fromkeys(names)
        ]
        for needed in ([], conditions):
            if (read or needed) and self._runs_clean(needed):
                return ", and ".join(steps + [str(self._spellings.advice(needed))] * bool(needed))
        return None

    def _size_as_symbol(self) -> str | None:
        """For a rule whose `return` computes one size from all the new symbols that leak."""
        op, names = self._leaked[0].ops[0], {made.name for made in self._leaked}
        found = formulas_returned(op.entry.meta.text, "new_dynamic_size")
        sizes = [q for q in quantities(self._result) if type(q) is SymInt and names <= free_symbols(q)]
        if len(found) != 1 or found[0].count("new_dynamic_size(") != len(names) or not sizes:
            return None
        low, high = self._env.bounds(sizes[0])
        if low is None or low < 0:
            return None
        limits = ", ".join([f"min={low}"] * (low > 0) + [f"max={high}"] * (high is not None))
        return (
            f"in the rule of {op} and in its fake kernel, write `new_dynamic_size({limits})` for `{found[0]}`"
        )

    def _runs_clean(self, conditions: list[Cond]) -> bool:
        env, fates = self._env, self._fates
        mark = env.checkpoint()
        doubts, fates.doubts = fates.doubts, {}  # the advice puts its checks before the first doubt
        try:
            if not all(map(env.require, conditions)):
                return False
            return not any(map(fates.leaks_on, fates.unbound(self._rerun())))
        except (Failure, DataDependent):
            return False
        finally:
            fates.doubts = doubts
            fates.abandon_step(mark)


def _is_cpu_scalar_input(tensor: FakeTensor | None) -> bool:
    if tensor is None or not is_input(tensor):
        return False
    return not tensor.shape and tensor.dtype in (INT64, FLOAT64) and tensor.device.type == "cpu"


def _story(made: UnbackedSymbol, result: Any) -> list[str]:
    name, path = made.name, " -> ".join(dict.fromkeys(map(str, made.ops))) or made.maker
    holders = [q for q in quantities(result) if type(q) is not SymFloat and name in free_symbols(q)]
    if not holders:
        why = "no size, stride, offset or number of the result mentions it"
    else:
        why = f"the result has it only within `{holders[0]}`, and only {name} itself or a multiple binds it"
    notes = [f"{name} is {made.role}, made by {path}", f"nothing binds {name}: {why}"]
    if holders and _is_of_user_rule(made):
        notes.append("a rule can make the size itself the symbol, with `new_dynamic_size(min=..., max=...)`")
    return notes


def _is_of_user_rule(made: UnbackedSymbol) -> bool:
    return bool(made.ops) and not is_builtin(made.ops[0].entry.meta)
