"""Holding a rule's result against its schema."""

from __future__ import annotations

from functools import cache
from typing import Any

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang import MISSING, Instance, Opaque
from shapecli.ops.definitions.entries import Op
from shapecli.ops.definitions.overloads import ACCEPTED, type_name
from shapecli.ops.definitions.schema import Type
from shapecli.ops.operands import TENSORS, tensors_in


class NamedResult(tuple[Any, ...]):
    """Several results that can also be read by name, as in `x.max(0).values`."""

    __slots__ = ()
    fields: tuple[str, ...] = ()


@cache
def named_result(fields: tuple[str, ...]) -> type[NamedResult]:
    return type("NamedResult", (NamedResult,), {"fields": fields, "__slots__": ()})


class BadResult(Failure):
    def __init__(self, op: Op, problem: str, fix: str | None = None) -> None:
        message = f"the rule of {op.schema.full_name} {problem}"
        super().__init__(
            codes.INVALID_OPDEF, message, op.entry.span, notes=[f"its schema is {op.schema}"], fix=fix
        )


def checked_result(op: Op, values: dict[str, Any], result: Any) -> Any:
    """The result in the form that its schema promises."""
    results = op.schema.results
    if type(result) is Opaque or (type(result) is Instance and _is_series(result)):
        return result
    if len(results) == 1:
        return _checked(op, values, results[0].type, result)
    if not results:
        if result is not None:
            raise BadResult(op, f"returns {type_name(result)}, but should return nothing")
        return None
    if not isinstance(result, list | tuple) or len(result) != len(results):
        raise BadResult(op, f"returns {type_name(result)}, but should return {len(results)} results")
    items = [_checked(op, values, declared.type, item) for declared, item in zip(results, result)]
    fields = tuple(declared.name for declared in results)
    return named_result(fields)(items) if all(fields) else tuple(items)


def _is_series(result: Instance) -> bool:
    return result.payload is MISSING and result.cls.payload_type is tuple


def _checked(op: Op, values: dict[str, Any], kind: Type, result: Any) -> Any:
    accepted = ACCEPTED.get(kind.base)
    # Backward ops leave out the gradients that nobody asked for, whatever their schemas say.
    if accepted is None or (result is None and (kind.optional or len(op.schema.results) > 1)):
        return result
    if kind.is_list != isinstance(result, list | tuple):
        raise BadResult(op, f"returns {type_name(result)}, but should return {kind}")
    for item in result if kind.is_list else (result,):
        if type(item) not in accepted and not (item is None and kind.optional_items):
            raise BadResult(op, f"returns {type_name(result)}, but should return {kind}")
        if type(item) in TENSORS and not op.entry.may_alias:
            _check_aliasing(op, values, kind, item)
    return list(result) if kind.is_list else result


def _check_aliasing(op: Op, values: dict[str, Any], kind: Type, result: Any) -> None:
    shared = [
        parameter
        for parameter in op.schema.parameters
        if parameter.type.base == "Tensor"
        and any(tensor.storage is result.storage for tensor in tensors_in(values[parameter.name]))
    ]
    if kind.alias is None and shared:
        raise BadResult(
            op,
            f"returns `{shared[0].name}` or a view of it, but the schema promises a new tensor",
            f"return a new one, such as `torch.empty_like({shared[0].name})`, or mark both as `Tensor(a)`",
        )
    if kind.alias is not None and not any(parameter.type.alias == kind.alias for parameter in shared):
        raise BadResult(
            op,
            f"does not return a view of the argument marked `({kind.alias})`, as the schema promises",
            "return a view, remove the mark, or add `may_alias: true` if it depends on the arguments",
        )
