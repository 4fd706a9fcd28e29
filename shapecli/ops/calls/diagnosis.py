"""Turning a failed call into a finding that says what went wrong, with what, and why."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from shapecli import codes
from shapecli.findings import Failure, Finding, Label, Sizes
from shapecli.lang import Interpreter
from shapecli.ops.definitions.overloads import OpFunction
from shapecli.ops.operands import leaves, tensors_in
from shapecli.ops.record import snapshot_of
from shapecli.ops.unbacked.fates import Fates
from shapecli.ops.unbacked.rewrites import rewritten
from shapecli.ops.unbacked.spellings import Spellings
from shapecli.source import Span
from shapecli.symbolic import DataDependent, ShapeEnv, Size, SymBool, eq, free_symbols, negate, symbol
from shapecli.tensor import FakeTensor
from shapecli.tensor.needs import Unmet

_MOST_OPERANDS = 6


class Diagnosis:
    def __init__(self, interpreter: Interpreter, env: ShapeEnv, fates: Fates) -> None:
        self._interpreter = interpreter
        self._env = env
        self._fates = fates
        self._spellings = Spellings(interpreter, env, fates)

    def of_step(
        self,
        error: Failure | DataDependent,
        function: OpFunction,
        args: Sequence[Any],
        kwargs: dict[str, Any],
    ) -> Failure:
        called = (
            str(function).removeprefix("Tensor.").strip("_")
            if str(function).endswith("__")
            else str(function)
        )
        if not isinstance(error, Failure):
            failure = self.of_question(error, called)
            if error.instead and not self._interpreter.frame.function.code.internal:
                fix = rewritten(self._interpreter.where(), function, function.binders[0].op, error.instead)
                failure.finding = failure.finding._replace(fix=fix or failure.finding.fix)
            return failure
        found = error.finding
        if found.code == codes.INVALID_OPDEF:
            caller = self._interpreter.where()
            notes, labels = [f"it was called at {caller}"], [Label(caller, "called here")]
            error.finding = found._replace(notes=(*found.notes, *notes), labels=(*found.labels, *labels))
        if found.code.catchable:
            tensors = list(dict.fromkeys(tensors_in(leaves([*args, *kwargs.values()]))))
            operands = [self._operand(tensor, found.code) for tensor in tensors[:_MOST_OPERANDS]]
            notes = [f"{called} got {', '.join(operands)}{', ...' * (len(tensors) > _MOST_OPERANDS)}"] * bool(
                tensors
            )
            labels = self._origins(found, tensors[:_MOST_OPERANDS])
            if found.code == codes.SHAPE_MISMATCH:
                labels += self._likely_causes([size for _, size in _named_sizes(found, tensors)]).values()
            error.finding = found._replace(notes=(*notes, *found.notes), labels=(*found.labels, *labels))
        return self.of_need(error) if isinstance(error, Unmet) else error

    def _operand(self, tensor: FakeTensor, code: codes.FindingCode) -> str:
        name = self._spellings.of_tensor(tensor)
        place = f" on {tensor.device}" if code == codes.DEVICE_MISMATCH else ""
        return f"{name}: {tensor}{place}" if name else f"{tensor}{place}"

    def _origins(self, found: Finding, tensors: Sequence[FakeTensor]) -> list[Label]:
        """Where each size, dtype or layout that the message names first appeared."""
        here = self._interpreter.where()
        labels: dict[Span, dict[str, None]] = {}
        for tensor, what, has_it in _traits(found, tensors):
            earliest = snapshot_of(tensor)
            while earliest.made_by and (parents := [s for s in earliest.made_by.operands if has_it(s.meta)]):
                earliest = parents[0]
            call = earliest.made_by
            span = earliest.declared_at or (self._interpreter.span_of(call.position) if call else None)
            if span and (span.source, span.line) != (here.source, here.line):
                labels.setdefault(span, {})[what] = None
        return [Label(span, _comes_from_here(list(whats))) for span, whats in labels.items()]

    def _likely_causes(self, sizes: Sequence[Size]) -> dict[str, Label]:
        """By their guards, the ops that made a symbol of these sizes equal to another, as by broadcasting."""
        if self._interpreter.catching:
            return {}
        env, labels = self._env, {}
        values = set(map(env.simplify, sizes))
        names = {name for value in values for name in free_symbols(value)}
        for guard in env.guards():
            span, op = guard.origin
            if span is None or op is None or guard.kind != "requires" or len(guard.condition.symbols) != 2:
                continue
            first, second = map(symbol, sorted(guard.condition.symbols))
            if guard.condition is not eq(first, second) or op.startswith("torch._check"):
                continue
            both = env.simplify(first)
            if both in values or not names.isdisjoint(free_symbols(both)):
                labels[guard.text] = Label(
                    span, f"the likely cause: this made `{first}` and `{second}` equal"
                )
        return labels

    def of_need(self, error: Unmet) -> Failure:
        """Add the hints that make the need false, the guards that it contradicts, and sizes that work."""
        if isinstance(error.condition, bool):
            return error
        why, found = self._env.explain(error.condition), error.finding
        notes, shown = list(found.notes), self._env.show(error.condition)
        if why.hints:
            at = Sizes(why.hints)
            found = found._replace(witness=at)
            notes.append(f"this needs `{shown}`, which is false at the hints ({at})")
        elif why.conflicts:
            earlier = " and ".join(f"`{guard.text}`" for guard in why.conflicts)
            notes.append(f"this needs `{shown}`, which contradicts {earlier}")
        else:
            notes.append(f"this needs `{shown}`, which no sizes in range satisfy")
        if why.works and not self._env.has_unbacked(error.condition):
            notes.append(f"it would work with {why.works}")
        causes = self._likely_causes([*map(symbol, error.condition.symbols)])
        labels = [*found.labels, *causes.values()]
        for guard in why.conflicts:
            if guard.origin.span and guard.text not in causes:
                labels.append(Label(guard.origin.span, f"`{guard.text}` was established here"))
        error.finding = found._replace(notes=tuple(notes), labels=tuple(dict.fromkeys(labels)))
        return error

    def of_question(self, error: DataDependent, asker: str) -> Failure:
        condition = error.condition
        makers = [
            self._fates.symbols[n] for n in sorted(free_symbols(condition) & self._fates.symbols.keys())
        ]
        notes = [made.story for made in makers]
        here = self._interpreter.where()
        labels = [Label(made.span, f"{made.name} is made here") for made in makers if made.span != here]
        if not isinstance(condition, SymBool) or asker == "a count":
            message = f"{asker} needs a fixed number, but it depends on the data"
            pins = self._spellings.pins([made.name for made in makers])
            fix = f"use tensor operations that take a symbolic size; or, {pins}"
        elif any(made.value is condition or made.value is negate(condition) for made in makers):
            message = f"{asker} depends on the data: it needs the value of a boolean"
            fix = "keep both outcomes with `torch.cond` or `torch.where`, or state one with `torch._check`"
        else:
            message = f"{asker} depends on the data: cannot tell whether `{self._env.show(condition)}`"
            holds, fails = self._spellings.advice([condition]), self._spellings.check_call(negate(condition))
            fix = (
                f"if it always holds, {holds}; if it never does, {fails}; "
                "otherwise use `torch.cond` or `torch.where`"
            )
        if self._fates.target is None:
            notes.append("if no tracer runs this code, say `target: eager`, and every way is checked")
        return Failure(codes.DATA_DEPENDENT, message, notes=notes, fix=fix, labels=labels)


def _comes_from_here(whats: list[str]) -> str:
    if len(whats) == 1:
        return f"{whats[0]} comes from here"
    if all(what.startswith("size ") for what in whats):
        *others, last = [what.removeprefix("size ") for what in whats]
        return f"sizes {', '.join(others)} and {last} come from here"
    return f"{' and '.join(whats)} come from here"


def _traits(found: Finding, tensors: Sequence[FakeTensor]) -> list[tuple[FakeTensor, str, Any]]:
    """What the finding holds against each operand, with a test for earlier metadata that had it too."""
    if found.code == codes.DTYPE_MISMATCH:
        return [(t, str(t.dtype), lambda other, t=t: other.dtype is t.dtype) for t in tensors]
    if found.code == codes.DEVICE_MISMATCH:
        return [(t, f"device {t.device}", lambda other, t=t: other.device is t.device) for t in tensors]
    whole = [(t, str(t), lambda other: False) for t in tensors]
    if found.code in (codes.INVALID_VIEW, codes.OVERLAPPING_WRITE):
        return whole
    sizes = [(t, f"size {n}", lambda other, n=n: n in other.shape) for t, n in _named_sizes(found, tensors)]
    return sizes or (whole if found.code == codes.SHAPE_MISMATCH else [])


def _named_sizes(found: Finding, tensors: Sequence[FakeTensor]) -> list[tuple[FakeTensor, Size]]:
    prose = re.sub(r"\w*\[[^\]]*\]|dimension -?\d+|\d+(-d| dimensions)", "", found.message)
    return [(t, n) for t in tensors for n in dict.fromkeys(t.shape) if n != 1 and _mentions(prose, n)]


def _mentions(text: str, size: Size) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(str(size))}(?!\w)", text))
