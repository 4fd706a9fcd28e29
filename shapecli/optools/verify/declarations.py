"""Holding a rule's schemas and Python names against those that PyTorch has."""

from __future__ import annotations

from collections.abc import Iterator
from keyword import iskeyword

from shapecli import codes
from shapecli.findings import Failure, Finding
from shapecli.ops.definitions.builtin import is_builtin
from shapecli.ops.definitions.schema import NO_DEFAULT, Parameter, Schema, parse_schema
from shapecli.optools.catalog import Rule
from shapecli.optools.verify.observations import PyTorch

_OUR_NAMESPACES = ("python", "functional", "jagged", "library", "shapecli")
# The built-in rules of these are tried only where `--import` has registered their ops.
_OTHER_PACKAGES = ("torchvision", "flash_attn", "xformers")


def _signature(parameter: Parameter) -> tuple[object, ...]:
    """What a caller can tell apart. PyTorch prints `int[2] stride=[1, 1]` as `stride=1`, or the reverse."""
    default = parameter.default
    if parameter.type.length and default not in (NO_DEFAULT, None) and not isinstance(default, list):
        default = [default] * parameter.type.length
    if parameter.type.base in ("ScalarType", "MemoryFormat", "Layout") and default not in (NO_DEFAULT, None):
        default = "a constant"  # which PyTorch prints as a number
    name = parameter.name + "_" * iskeyword(parameter.name)  # a rule cannot have a variable `from`
    return name, default, parameter.keyword_only, parameter.type.written


def _schema_fault(ours: Schema, text: str) -> str | None:
    try:
        real = parse_schema(text)
    except Failure:
        return None  # it has a type that rules spell as `Any`
    for own, other in zip(ours.parameters, real.parameters):
        if _signature(own) != _signature(other):
            first, second = (f"{'*, ' * p.keyword_only}{p}" for p in (own, other))
            return f"has `{first}` where PyTorch has `{second}`"
    for what, own_list, other_list in (
        ("arguments", ours.parameters, real.parameters),
        ("results", ours.results, real.results),
    ):
        if len(own_list) != len(other_list):
            return f"has {len(own_list)} {what} where PyTorch has {len(other_list)}"
    return None


def declaration_faults(rule: Rule, pytorch: PyTorch) -> Iterator[Finding]:
    span = rule.entry.span
    schemas = [op.schema for op in rule.overloads if op.schema.name.partition("::")[0] not in _OUR_NAMESPACES]
    for schema, real in zip(schemas, pytorch.declarations([schema.full_name for schema in schemas])):
        if real is None:
            if is_builtin(span) and schema.name.partition("::")[0] in _OTHER_PACKAGES:
                continue
            fix = None if is_builtin(span) else "name the module that registers it with `--import`"
            yield Finding(codes.INVALID_OPDEF, f"PyTorch has no {schema.full_name}", span, fix=fix)
        elif fault := _schema_fault(schema, real):
            yield Finding(codes.INVALID_OPDEF, f"{schema.full_name} {fault}", span, (f"PyTorch's is {real}",))
    for name, real in zip(rule.python_names, pytorch.declarations(rule.python_names)):
        if real is None:
            yield Finding(codes.INVALID_OPDEF, f"PyTorch has no {name}", span)
