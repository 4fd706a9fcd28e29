"""Holding the rules against what an example expects."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from typing import Any, NamedTuple

from shapecli import codes
from shapecli.findings import Failure, Finding, Label
from shapecli.lang import Native, plain
from shapecli.ops import Registry
from shapecli.optools.examples import MAKE_TENSOR, Example, Expression, read_example
from shapecli.optools.prediction import Prediction
from shapecli.source import Snippet
from shapecli.symbolic import (
    Cond,
    SymBool,
    SymFloat,
    SymInt,
    both,
    eq,
    holds,
    negate,
    parse_condition,
    symbol,
)
from shapecli.symbolic.solver.search import find_sizes
from shapecli.tensor import DType, FakeTensor, JaggedTensor, show_shape

_SAMPLES = 400


class _Wildcard:
    def __repr__(self) -> str:
        return "_"


_ANY = _Wildcard()


class _TensorPattern(NamedTuple):
    dtype: DType
    shape: Sequence[Any]

    def __repr__(self) -> str:
        return self.dtype.short + show_shape(self.shape)


def check_example(snippet: Snippet, registry: Registry) -> Finding | None:
    """None if the example holds."""
    try:
        example = read_example(snippet)
        prediction = Prediction(example, registry)
        if example.result is None:
            _check_code(example, prediction)
        else:
            _check_result(example, example.result, prediction)
    except Failure as failure:
        return failure.finding
    return None


def _failure(
    example: Example, message: str, notes: Sequence[str] = (), cause: Finding | None = None
) -> Failure:
    elsewhere = cause and cause.span != example.span and cause.span
    labels = [Label(elsewhere, "it stops here")] if elsewhere else []
    notes = [*notes, *(cause.notes if cause else ())]
    return Failure(codes.INVALID_OPDEF, message, example.span, notes=notes, labels=labels)


def _check_code(example: Example, prediction: Prediction) -> None:
    error = prediction.error
    if error is not None and error.code != example.code:
        message = f"expected {example.code}, but the call gives {error.code}: {error.message}"
        raise _failure(example, message, cause=error)
    if all(finding.code != example.code for finding in prediction.findings):
        guards = " and ".join(guard.text for guard in prediction.guards)
        outcome = _shown(prediction.value, prediction) + (f" if {guards}" if guards else "")
        raise _failure(example, f"expected {example.code}, but the call gives {outcome}")


def _check_result(example: Example, result: Expression, prediction: Prediction) -> None:
    if error := prediction.error:
        raise _failure(example, f"the call gives {error.code}: {error.message}", cause=error)
    _check_guards(example, prediction)
    names: dict[str, Any] = {name: symbol(name) for name in prediction.env.symbols}
    pattern = Native(lambda number, shape: _TensorPattern(result.dtypes[number], shape), MAKE_TENSOR)
    expected = prediction.evaluate(result, names | {"_": _ANY, MAKE_TENSOR: pattern})
    if error := prediction.error:
        raise _failure(example, f"cannot work out the expected result: {error.message}")
    if not _matches(prediction.value, expected, prediction):
        wanted, got = _shown(expected, prediction), _shown(prediction.value, prediction)
        raise _failure(example, f"expected {wanted}, but the call gives {got}")


def _check_guards(example: Example, prediction: Prediction) -> None:
    guards = [guard for guard in prediction.guards if guard.kind != "runtime"]
    try:
        expected = parse_condition(example.guards, prediction.symbols) if example.guards else True
    except Failure as failure:
        raise _failure(example, f"cannot read the guards: {failure.finding.message}") from None
    actual = both(*[guard.condition for guard in guards])
    for given, claim, who in ((actual, expected, "the rule"), (expected, actual, "the example")):
        if (sizes := _counterexample([given], claim, prediction)) is not None:
            wanted = f"the guards `{example.guards}`" if example.guards else "no guards"
            got = f"`{' and '.join(guard.text for guard in guards)}`" if guards else "none"
            at = ", ".join(f"{name} = {size}" for name, size in sizes.items())
            notes = [f"only {who} admits {at}"] if at else []
            raise _failure(example, f"expected {wanted}, but the call adds {got}", notes)


def _counterexample(given: Sequence[Cond], claim: Cond, prediction: Prediction) -> dict[str, int] | None:
    """Sizes that meet `given` and not `claim`. What the prover cannot settle is tried on many sizes."""
    given = [*given, *prediction.domain]
    if claim is True or prediction.env.implies(given, claim):
        return None
    found = find_sizes(prediction.env.declared, [*given, negate(claim)])
    if found is not None:
        return {name: size for name, size in found.items() if name in prediction.symbols}
    generator, admitted = random.Random(0), False
    for limit in (4, 12, 40, 300) * (_SAMPLES // 4):
        sizes = {name: generator.randint(1, limit) for name in prediction.symbols}
        if all(holds(condition, sizes) for condition in given):
            admitted = True
            if not holds(claim, sizes):
                return sizes
    return None if admitted else {}


def _is_always(claim: Cond, prediction: Prediction) -> bool:
    decided = prediction.env.decide(claim)
    if decided is not None or prediction.env.has_unbacked(claim):
        return bool(decided)
    backed = [guard.condition for guard in prediction.guards if guard.kind != "runtime"]
    return _counterexample(backed, claim, prediction) is None


def _matches(actual: Any, expected: Any, prediction: Prediction) -> bool:
    actual = plain(actual)
    if expected is _ANY:
        return True
    if isinstance(expected, _TensorPattern):
        is_alike = isinstance(actual, FakeTensor | JaggedTensor) and actual.dtype is expected.dtype
        return is_alike and _matches(actual.shape, tuple(expected.shape), prediction)
    if isinstance(expected, list | tuple):
        is_alike = isinstance(actual, list | tuple) and len(actual) == len(expected)
        return is_alike and all(_matches(*pair, prediction) for pair in zip(actual, expected))
    if isinstance(expected, bool | SymBool):
        is_alike = isinstance(actual, bool | SymBool)
        return is_alike and all(
            _is_always(negate(both(one, negate(other))), prediction)
            for one, other in ((actual, expected), (expected, actual))
        )
    if isinstance(expected, int | SymInt):
        return type(actual) in (int, SymInt) and _is_always(eq(actual, expected), prediction)
    if isinstance(expected, float) and isinstance(actual, float):
        return math.isclose(actual, expected, rel_tol=1e-6) or (math.isnan(actual) and math.isnan(expected))
    if isinstance(expected, SymFloat):
        return str(actual) == str(expected)
    return type(actual) is type(expected) and bool(actual == expected)


def _shown(value: Any, prediction: Prediction) -> str:
    if isinstance(value, _TensorPattern | _Wildcard):
        return repr(value)
    if isinstance(value, list | tuple):
        return f"({', '.join(_shown(item, prediction) for item in value)}{',' * (len(value) == 1)})"
    return prediction.describe(value)
