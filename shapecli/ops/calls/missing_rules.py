"""The finding for a call of something that has no rule, with a rule to start from."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from shapecli import codes
from shapecli.findings import Failure, did_you_mean
from shapecli.lang import Interpreter
from shapecli.ops.calls.skeletons import skeleton
from shapecli.ops.definitions.overloads import OpFunction
from shapecli.ops.definitions.registry import Registry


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
    fix = "add a rule to the program, or to a file under `opdefs:`\n"
    fix += skeleton(interpreter, function, args, kwargs)
    return Failure(codes.UNKNOWN_OP, f"there is no rule for {function}", notes=notes, fix=fix)


def _no_layer(interpreter: Interpreter, name: str, notes: list[str]) -> Failure:
    """A rule cannot stand for a class, so there is no skeleton."""
    layers = interpreter.attribute(interpreter.library_module("torch.nn"), "__all__")
    fix = did_you_mean(name, [f"torch.nn.{layer}" for layer in interpreter.iterate(layers)])
    return Failure(codes.UNKNOWN_OP, f"there is no layer {name}", notes=notes, fix=fix)


def _peers(registry: Registry, name: str) -> list[str]:
    prefix = re.sub(r"\w+$", "", name)
    return sorted(other for other in registry.names() if other.startswith(prefix))
