"""An entry of an op file as plain data, and the overloads that it defines."""

from __future__ import annotations

import re

from shapecli import codes
from shapecli.findings import Failure
from shapecli.ops.definitions.schema import Parameter, Schema, Type, parse_schema
from shapecli.source import Snippet, Span
from shapecli.tuples import NamedTuple


class Entry(NamedTuple):
    """One rule, with the schemas that share it. docs/ops.md explains each field under its key."""

    span: Span
    meta: Snippet
    schemas: tuple[str, ...]
    python: tuple[str, ...] = ()
    property: tuple[str, ...] = ()
    inplace: tuple[str, ...] | None = None  # further Python names of the in-place form
    out: tuple[tuple[str, str], ...] | None = None  # (overload, its out form) where that is not the usual
    copy: bool = False
    out_casts: bool = False
    writes_apart: bool = False
    scalars: bool = False
    may_alias: bool = False
    mixed_devices: bool = False
    keeps_tensors: tuple[str, ...] = ()
    consumes_unbacked: tuple[str, ...] = ()  # the targets on which it does
    untraceable: tuple[tuple[str, str], ...] = ()  # (the tracers that it is about, code)
    tags: tuple[str, ...] = ()
    raises: tuple[str, ...] = ()
    backward: tuple[tuple[str, str, str], ...] = ()  # (key, the operand that it is about or "", code)
    cost: tuple[tuple[str, str], ...] = ()  # (key, code)
    examples: tuple[Snippet, ...] = ()


class Op(NamedTuple):
    """One overload. A derived form (`inplace`, `inplace_view`, `out`, `copy`) runs the rule of `base`."""

    schema: Schema
    entry: Entry
    python: tuple[str, ...]
    form: str = ""
    base: str = ""

    @property
    def tags(self) -> tuple[str, ...]:
        """Those of its entry. A derived form of a view op gives a copy or its operand, and so no view."""
        tags = self.entry.tags
        return tuple(tag for tag in tags if tag != "view") if self.form else tags

    def __str__(self) -> str:
        """The name in messages; an op that exists only in Python goes by its name there."""
        if self.python and self.schema.name.startswith(("python::", "functional::")):
            return self.python[0].removeprefix("Tensor.__").removesuffix("__")
        return self.schema.name.replace("::", ".")


def _inplace_name(name: str) -> str:
    namespace, _, short = name.partition("::")
    return f"{namespace}::__i{short[2:]}" if short.startswith("__") else f"{name}_"


def _plain(python: tuple[str, ...], prefix: str) -> list[str]:
    return [name for name in python if name.startswith(prefix) and not name.endswith("__")]


def _inplace_python(entry: Entry) -> tuple[str, ...]:
    return (*(f"{name}_" for name in _plain(entry.python, "Tensor.")), *(entry.inplace or ()))


def names_of(entry: Entry) -> set[str]:
    """Every name under which one of the entry's overloads is looked up, found without parsing its schemas."""
    plain = {re.split(r"[.(\s]", schema, maxsplit=1)[0] for schema in entry.schemas}
    names = {*plain, *entry.python, *entry.property}
    if entry.inplace is not None:
        names |= {*map(_inplace_name, plain), *_inplace_python(entry)}
    if entry.copy:
        names |= {f"{name}_copy" for name in plain} | {
            f"torch.{name.partition('::')[2]}_copy" for name in plain
        }
    return names


def _unaliased(parameters: tuple[Parameter, ...]) -> tuple[Parameter, ...]:
    return tuple(p._replace(type=p.type._replace(alias=None)) for p in parameters)


def _inplace_schema(schema: Schema) -> Schema:
    written = Type("Tensor", "a", True)
    first, *rest = schema.parameters
    parameters = (first._replace(type=written), *rest)
    return Schema(_inplace_name(schema.name), schema.overload, parameters, (Parameter("", written),))


def _out_schema(schema: Schema, spelling: str | None) -> Schema:
    """`spelling` is the overload's name, and perhaps its arguments': `dim_max(max, max_values)`."""
    overload, *names = re.findall(r"\w+", spelling or "") or [f"{schema.overload}_out".lstrip("_")]
    several = len(schema.results) > 1
    names = names or [(r.name or f"out{n}") if several else "out" for n, r in enumerate(schema.results)]
    if len(names) != len(schema.results) or any(
        r.type.base != "Tensor" or r.type.is_list for r in schema.results
    ):
        raise Failure(
            codes.INVALID_OPDEF, f"the out form of {schema.full_name} needs one tensor for each result"
        )
    results = tuple(r._replace(type=Type("Tensor", f"out{n}", True)) for n, r in enumerate(schema.results))
    outs = tuple(Parameter(name, result.type, keyword_only=True) for name, result in zip(names, results))
    return Schema(schema.name, overload, _unaliased(schema.parameters) + outs, results)


def overloads_of(entry: Entry) -> list[Op]:
    ops = []
    for schema in map(parse_schema, entry.schemas):
        base = schema.full_name
        ops.append(Op(schema, entry, entry.python + entry.property))
        takes_tensor = any(p.type.base == "Tensor" and not p.type.is_list for p in schema.parameters[:1])
        if entry.inplace is not None and takes_tensor:
            form = "inplace_view" if schema.parameters[0].type.alias else "inplace"
            ops.append(Op(_inplace_schema(schema), entry, _inplace_python(entry), form, base))
        spelling = dict(entry.out or ()).get(schema.overload or "default")
        if entry.out is not None and spelling != "none":
            functions = (*_plain(entry.python, "torch."), *_plain(entry.python, "F."))
            ops.append(Op(_out_schema(schema, spelling), entry, functions, "out", base))
        if entry.copy:
            name = f"{schema.name}_copy"
            copying = Schema(name, schema.overload, _unaliased(schema.parameters), _unaliased(schema.results))
            ops.append(Op(copying, entry, (f"torch.{name.partition('::')[2]}",), "copy", base))
    return ops
