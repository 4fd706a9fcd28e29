"""The finding for a call of something that has no rule, with a rule to start from."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from shapecli import codes
from shapecli.findings import Failure, did_you_mean
from shapecli.lang import Interpreter
from shapecli.ops.definitions.overloads import OpFunction, type_name
from shapecli.ops.definitions.registry import Registry
from shapecli.tensor import FakeTensor


def no_rule(
    interpreter: Interpreter,
    registry: Registry,
    function: OpFunction,
    args: Sequence[Any],
    kwargs: dict[str, Any],
) -> Failure:
    describe = interpreter.describe
    shown = [describe(value) for value in args] + [
        f"{name}={describe(value)}" for name, value in kwargs.items()
    ]
    notes = [f"the call is {function}({', '.join(shown)[:400]})"]
    if re.fullmatch(r"torch\.nn\.[A-Z]\w*", function.name):
        return _no_layer(interpreter, function.name, notes)
    family = function.name.partition(".")[0] if not function.from_python else ""
    if siblings := [op.schema.overload or "default" for op in registry.overloads(family)]:
        notes.append(f"its overloads with rules are {', '.join(siblings)}")
    elif guess := did_you_mean(function.name, _peers(registry, function.name)):
        notes.append(guess.replace("::", "."))
    fix = "add a rule to the program, or to a file under `opdefs:`\n" + _skeleton(function, args, kwargs)
    return Failure(codes.UNKNOWN_OP, f"there is no rule for {function}", notes=notes, fix=fix)


def _no_layer(interpreter: Interpreter, name: str, notes: list[str]) -> Failure:
    """A rule cannot stand for a class, so there is no skeleton."""
    layers = interpreter.attribute(interpreter.library_module("torch.nn"), "__all__")
    fix = did_you_mean(name, [f"torch.nn.{layer}" for layer in interpreter.iterate(layers)])
    return Failure(codes.UNKNOWN_OP, f"there is no layer {name}", notes=notes, fix=fix)


def _peers(registry: Registry, name: str) -> list[str]:
    prefix = re.sub(r"\w+$", "", name)
    return sorted(other for other in registry.names() if other.startswith(prefix))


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
