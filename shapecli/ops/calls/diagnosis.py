"""Turning a failed call into a finding that says what went wrong, with what, and why."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from shapecli import codes
from shapecli.findings import Failure, Finding, Label, did_you_mean
from shapecli.ops.calls.dispatcher import leaves
from shapecli.ops.calls.results import tensors_in
from shapecli.ops.definitions.entries import Op
from shapecli.ops.definitions.overloads import Mismatch, type_name
from shapecli.ops.definitions.registry import OpFunction
from shapecli.ops.unbacked.spellings import check_call, name_of_tensor
from shapecli.source import Span
from shapecli.symbolic import DataDependent, Size, SymBool, free_symbols, negate
from shapecli.tensor import FakeTensor
from shapecli.tensor.needs import Unmet

if TYPE_CHECKING:
    from shapecli.ops.runtime import Runtime

_MOST_OPERANDS = 6


def explain_step(
    runtime: Runtime,
    error: Failure | DataDependent,
    function: OpFunction,
    args: Sequence[Any],
    kwargs: dict[str, Any],
) -> Failure:
    called = (
        str(function).removeprefix("Tensor.").strip("_") if str(function).endswith("__") else str(function)
    )
    if not isinstance(error, Failure):
        return data_dependent(runtime, error, called)
    found = error.finding
    if found.code == codes.INVALID_OPDEF:
        caller = runtime.interpreter.where()
        notes, labels = [f"it was called at {caller}"], [Label(caller, "called here")]
        error.finding = found._replace(notes=(*found.notes, *notes), labels=(*found.labels, *labels))
    if found.code.catchable:
        tensors = list(dict.fromkeys(tensors_in(leaves([*args, *kwargs.values()]))))
        operands = [_operand(runtime, tensor, found.code) for tensor in tensors[:_MOST_OPERANDS]]
        notes = [f"{called} got {', '.join(operands)}{', ...' * (len(tensors) > _MOST_OPERANDS)}"] * bool(
            tensors
        )
        labels = _origins(runtime, found, tensors[:_MOST_OPERANDS])
        error.finding = found._replace(notes=(*notes, *found.notes), labels=(*found.labels, *labels))
    return explain_need(runtime, error) if isinstance(error, Unmet) else error


def _operand(runtime: Runtime, tensor: FakeTensor, code: codes.FindingCode) -> str:
    name = name_of_tensor(runtime, tensor)
    place = f" on {tensor.device}" if code == codes.DEVICE_MISMATCH else ""
    return f"{name}: {tensor}{place}" if name else f"{tensor}{place}"


def _origins(runtime: Runtime, found: Finding, tensors: Sequence[FakeTensor]) -> list[Label]:
    """Where each size, dtype or layout that the message names first appeared."""
    here = runtime.interpreter.where()
    labels: dict[Span, dict[str, None]] = {}
    for tensor, what, has_it in _traits(found, tensors):
        while tensor.origin and (parent := next(filter(has_it, tensor.origin[1]), None)):
            tensor = parent
        span = runtime.place_of(tensor)
        if span and (span.source, span.line) != (here.source, here.line):
            labels.setdefault(span, {})[what] = None
    return [Label(span, _comes_from_here(list(whats))) for span, whats in labels.items()]


def _comes_from_here(whats: list[str]) -> str:
    if len(whats) == 1:
        return f"{whats[0]} comes from here"
    if all(what.startswith("size ") for what in whats):
        *others, last = [what.removeprefix("size ") for what in whats]
        return f"sizes {', '.join(others)} and {last} come from here"
    return f"{' and '.join(whats)} come from here"


def _traits(found: Finding, tensors: Sequence[FakeTensor]) -> list[tuple[FakeTensor, str, Any]]:
    """What the finding holds against each operand, with a test for an earlier tensor that had it too."""
    if found.code == codes.DTYPE_MISMATCH:
        return [(t, str(t.dtype), lambda other, t=t: other.dtype is t.dtype) for t in tensors]
    if found.code == codes.DEVICE_MISMATCH:
        return [(t, f"device {t.device}", lambda other, t=t: other.device is t.device) for t in tensors]
    whole = [(t, str(t), lambda other: False) for t in tensors]
    if found.code in (codes.INVALID_VIEW, codes.OVERLAPPING_WRITE):
        return whole
    prose = re.sub(r"\w*\[[^\]]*\]|dimension -?\d+|\d+(-d| dimensions)", "", found.message)
    named = [(t, n) for t in tensors for n in dict.fromkeys(t.shape) if n != 1 and _mentions(prose, n)]
    sizes = [(t, f"size {n}", lambda other, n=n: n in other.shape) for t, n in named]
    return sizes or (whole if found.code == codes.SHAPE_MISMATCH else [])


def _mentions(text: str, size: Size) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(str(size))}(?!\w)", text))


def explain_need(runtime: Runtime, error: Unmet) -> Failure:
    """Add the hints that make the need false, the guards that it contradicts, and sizes that would work."""
    if isinstance(error.condition, bool):
        return error
    why, found = runtime.env.explain(error.condition), error.finding
    notes, shown = list(found.notes), runtime.env.show(error.condition)
    if why.hints:
        at = ", ".join(f"{name} = {value}" for name, value in why.hints.items())
        notes.append(f"this needs `{shown}`, which is false at the hints ({at})")
    elif why.conflicts:
        earlier = " and ".join(f"`{guard.text}`" for guard in why.conflicts)
        notes.append(f"this needs `{shown}`, which contradicts {earlier}")
    else:
        notes.append(f"this needs `{shown}`, which no sizes in range satisfy")
    if why.works and not runtime.env.has_unbacked(error.condition):
        notes.append(f"it would work with {why.works}")
    labels = [
        Label(g.origin.span, f"`{g.text}` was established here") for g in why.conflicts if g.origin.span
    ]
    error.finding = found._replace(notes=tuple(notes), labels=(*found.labels, *labels))
    return error


def data_dependent(runtime: Runtime, error: DataDependent, asker: str) -> Failure:
    condition = error.condition
    makers = [
        runtime.fates.symbols[n] for n in sorted(free_symbols(condition) & runtime.fates.symbols.keys())
    ]
    notes = [f"{made.name} is {made.role}, made by {made.maker} at line {made.span.line}" for made in makers]
    here = runtime.interpreter.where()
    labels = [Label(made.span, f"{made.name} is made here") for made in makers if made.span != here]
    if not isinstance(condition, SymBool) or asker == "a count":
        message = f"{asker} needs a fixed number, but it depends on the data"
        fix = "use tensor operations that take a symbolic size, or pin it with `torch._check(n == ...)`"
    elif any(made.value is condition or made.value is negate(condition) for made in makers):
        message = f"{asker} depends on the data: it needs the value of a boolean"
        fix = "keep both outcomes with `torch.cond` or `torch.where`, or state one with `torch._check`"
    else:
        message = f"{asker} depends on the data: cannot tell whether `{runtime.env.show(condition)}`"
        fix = (
            f"if it always holds, add {check_call(runtime, condition)} before this line; if it never does, "
            f"{check_call(runtime, negate(condition))}; otherwise use `torch.cond` or `torch.where`"
        )
    return Failure(codes.DATA_DEPENDENT, message, notes=notes, fix=fix, labels=labels)


def no_overload(function: OpFunction, mismatches: Sequence[tuple[Op, Mismatch]]) -> Failure:
    nearest = max((mismatch for _, mismatch in mismatches), key=lambda mismatch: mismatch.progress)
    forms = dict.fromkeys(f"({op.schema.arguments_text})" for op, _ in mismatches if op.form != "out")
    notes = [f"it takes {form}" for form in forms]
    return Failure(codes.INVALID_ARGUMENT, f"bad arguments for {function}: {nearest}", notes=notes)


def no_rule(runtime: Runtime, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any]) -> Failure:
    describe = runtime.interpreter.describe
    shown = [describe(value) for value in args] + [
        f"{name}={describe(value)}" for name, value in kwargs.items()
    ]
    notes = [f"the call is {function}({', '.join(shown)[:400]})"]
    if re.fullmatch(r"torch\.nn\.[A-Z]\w*", function.name):
        return _no_layer(runtime, function.name, notes)
    family = function.name.partition(".")[0] if not function.from_python else ""
    if siblings := [op.schema.overload or "default" for op in runtime.registry.overloads(family)]:
        notes.append(f"its overloads with rules are {', '.join(siblings)}")
    elif guess := did_you_mean(function.name, _peers(runtime, function.name)):
        notes.append(guess.replace("::", "."))
    fix = "add a rule to the program, or to a file under `opdefs:`\n" + _skeleton(function, args, kwargs)
    return Failure(codes.UNKNOWN_OP, f"there is no rule for {function}", notes=notes, fix=fix)


def _no_layer(runtime: Runtime, name: str, notes: list[str]) -> Failure:
    """A rule cannot stand for a class, so there is no skeleton."""
    interpreter = runtime.interpreter
    layers = interpreter.attribute(interpreter.library_module("torch.nn"), "__all__")
    fix = did_you_mean(name, [f"torch.nn.{layer}" for layer in layers])
    return Failure(codes.UNKNOWN_OP, f"there is no layer {name}", notes=notes, fix=fix)


def _peers(runtime: Runtime, name: str) -> list[str]:
    prefix = re.sub(r"\w+$", "", name)
    return sorted(other for other in runtime.registry.names() if other.startswith(prefix))


def _skeleton(function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any]) -> str:
    def declared(value: Any, name: str) -> str:
        kind = re.sub(r"^int\b", "SymInt", type_name(value))
        known = kind.removesuffix("[]") in (
            "Tensor",
            "SymInt",
            "float",
            "bool",
            "str",
            "ScalarType",
            "Device",
        )
        return f"{'Tensor?' if value is None else kind if known else 'Any'} {name}"

    named = {f"arg{n}" if n or "x" in kwargs else "x": value for n, value in enumerate(args)} | kwargs
    parameters = [declared(value, name) for name, value in named.items()]
    first = next((name for name, value in named.items() if type(value) is FakeTensor), None)
    name = f"mylib::{function.name.rpartition('.')[2]}" if function.from_python else function.name
    lines = ["ops:", f"  - schema: {name.removesuffix('.default')}({', '.join(parameters)}) -> Tensor"]
    if function.from_python:
        lines.append(f"    python: [{function.name}]")
    body = f"{first}.new_empty({first}.shape)" if first else "torch.empty([])"
    return "\n".join([*lines, "    meta: |", f"      return {body}  # put the real shape here"])
