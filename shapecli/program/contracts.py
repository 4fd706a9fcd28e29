"""Holding a run against what its file promises in `outputs` and `guards`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from shapecli import codes
from shapecli.findings import Failure, Finding, Label, did_you_mean
from shapecli.lang import UNKNOWN, Opaque, plain
from shapecli.program.analysis import Analysis, as_one
from shapecli.program.inputs import evaluate_size
from shapecli.program.loader.shapes import invalid
from shapecli.program.model import Contract, DictSpec, Extent, Formula, ListSpec, OutputSpec, TensorSpec
from shapecli.program.report.values import children_of
from shapecli.source import Span
from shapecli.symbolic import Cond, Size, SymInt, eq, free_symbols, parse_condition, symbol
from shapecli.symbolic.terms.conditions import conjuncts
from shapecli.tensor import FakeTensor, JaggedTensor

_UPDATE = "if the change is intended, run `shapecli check --update`"


class _Claim(NamedTuple):
    """One written size, and the size that it must be."""

    output: str
    what: str
    written: Extent
    actual: Size
    span: Span


def breaches(analysis: Analysis) -> list[Finding]:
    return [*output_breaches(analysis).values(), *guard_breaches(analysis)]


def output_breaches(analysis: Analysis) -> dict[str, Finding]:
    """The first breach of each output that has one, on any path."""
    found: dict[str, Finding] = {}
    for path in analysis.paths:
        for name, finding in _breaches_on(path, analysis.program.outputs).items():
            turns = [guard for guard in path.env.guards() if guard.kind == "branch"]
            if turns and len(analysis.paths) > 1:
                finding = finding._replace(
                    notes=(*finding.notes, f"that is on the path where {as_one(turns)}")
                )
            found.setdefault(name, finding)
    return {name: found[name] for name in analysis.program.outputs if name in found}


def _breaches_on(analysis: Analysis, outputs: dict[str, OutputSpec]) -> dict[str, Finding]:
    found: dict[str, Finding] = {}
    claims: list[_Claim] = []
    for name, spec in outputs.items():
        try:
            claims += list(_claims(name, name, spec.contract, analysis.outputs[name]))
        except Failure as failure:
            found[name] = failure.finding
    sizes = analysis.named_sizes()
    # A name that stands alone is bound first, so that expressions can use it.
    claims.sort(key=lambda claim: isinstance(claim.written, int) or not claim.written.text.isidentifier())
    for claim in claims:
        try:
            _check_claim(claim, sizes, analysis)
        except Failure as failure:
            found.setdefault(claim.output, failure.finding)
    for name, finding in found.items():
        for value in analysis.describer.reportable({name: analysis.outputs[name]}).values():
            if finding.code == codes.CONTRACT:
                found[name] = finding._replace(notes=(f"`{name}` is {value}", *finding.notes))
    return found


def _breach(message: str, span: Span) -> Failure:
    return Failure(codes.CONTRACT, message, span, fix=_UPDATE)


def _claims(output: str, name: str, contract: Contract, value: Any) -> Iterator[_Claim]:
    """The sizes to compare. Raises where the kind, length, dtype or device already differs."""
    if contract is None or value is UNKNOWN or isinstance(value, Opaque):
        return
    if isinstance(contract, Formula):
        if contract.text == "_":
            return
        size = plain(value)
        if type(size) is not int and type(size) is not SymInt:
            raise _breach(f"`{name}` is not an int, as its contract says", contract.span)
        yield _Claim(output, f"`{name}`", contract, size, contract.span)
    elif isinstance(contract, TensorSpec):
        yield from _tensor_claims(output, name, contract, value)
    elif isinstance(contract, ListSpec):
        items = children_of(value)
        if not isinstance(items, list) or len(items) != len(contract.items):
            raise _breach(
                f"`{name}` is not a list of {len(contract.items)}, as its contract says", contract.span
            )
        for index, (inner, item) in enumerate(zip(contract.items, items)):
            yield from _claims(output, f"{name}[{index}]", inner, item)
    elif isinstance(contract, DictSpec):
        fields = children_of(value)
        if not isinstance(fields, dict) or fields.keys() != contract.items.keys():
            raise _breach(f"`{name}` does not have the keys of its contract", contract.span)
        for key, inner in contract.items.items():
            yield from _claims(output, f"{name}.{key}", inner, fields[key])


def _tensor_claims(output: str, name: str, spec: TensorSpec, value: Any) -> Iterator[_Claim]:
    if not isinstance(value, (FakeTensor, JaggedTensor)):
        raise _breach(f"`{name}` is not a tensor, as its contract says", spec.span)
    facts = [
        ("the dtype {}", value.dtype.short, spec.dtype.short),
        ("{} dimensions", len(value.shape), len(spec.shape)),
        ("the device {}", str(value.device), str(spec.device or value.device)),
    ]
    if spec.jagged:
        facts.append(("the layout {}", "jagged" if isinstance(value, JaggedTensor) else "strided", "jagged"))
    if spec.requires_grad is not None:
        facts.append(("requires_grad: {}", str(value.requires_grad).lower(), str(spec.requires_grad).lower()))
    if spec.storage is not None:
        dense = value.values if isinstance(value, JaggedTensor) else value
        facts.append(("the storage of {}", dense.storage.name or "a new tensor", spec.storage))
    for phrase, actual, written in facts:
        if actual != written:
            raise _breach(f"`{name}` has {phrase.format(actual)}, but its contract says {written}", spec.span)
    rows = [(f"dimension {n}", *pair) for n, pair in enumerate(zip(spec.shape, value.shape))]
    if spec.stride is not None:
        rows += [(f"stride {n}", *pair) for n, pair in enumerate(zip(spec.stride, value.stride))]
    if spec.offset is not None:
        rows.append(
            ("the offset", spec.offset, (value.values if isinstance(value, JaggedTensor) else value).offset)
        )
    for what, extent, size in rows:
        span = spec.span if isinstance(extent, int) else extent.span
        yield _Claim(output, f"{what} of `{name}`", extent, size, span)


def _check_claim(claim: _Claim, sizes: dict[str, Size], analysis: Analysis) -> None:
    env, written = analysis.env, claim.written
    actual = env.simplify(claim.actual)
    if isinstance(written, int):
        expected: Size = written
    elif written.text == "_":
        return
    else:
        _bind_new_names(written, claim, sizes, analysis)
        expected = evaluate_size(written, sizes)
    verdict = True if expected == actual else env.decide(eq(expected, actual))
    if not verdict:
        text = written if isinstance(written, int) else written.text
        failure = _breach(f"{claim.what} is {actual}, but its contract says {text}", claim.span)
        if verdict is None:
            failure.finding = failure.finding._replace(
                notes=("the two are not provably equal for all sizes",)
            )
        raise failure


def _bind_new_names(written: Formula, claim: _Claim, sizes: dict[str, Size], analysis: Analysis) -> None:
    """A name that is not a symbol stands for the data-dependent size that it first meets."""
    new = [name for name in written.names if name not in sizes]
    if not new:
        return
    env = analysis.env
    actual = env.simplify(claim.actual)
    hidden = sorted(name for name in free_symbols(actual) if env.is_unbacked(name))
    if not hidden:
        raise Failure(
            codes.CONTRACT,
            f"{claim.what} is {actual}, but its contract says {written.text}",
            written.span,
            notes=[f"`{new[0]}` is not a symbol, so it stands for a size that depends on data"],
            fix=did_you_mean(new[0], analysis.sizes) or _UPDATE,
        )
    if written.text.isidentifier():
        sizes[new[0]] = actual
        return
    from itertools import islice, permutations

    for choice in islice(permutations(hidden, len(new)), 120):
        trial: dict[str, Size] = dict(zip(new, map(symbol, choice)))
        if env.decide(eq(evaluate_size(written, sizes | trial), actual)):
            sizes |= trial
            return
    raise _breach(f"{claim.what} is {actual}, but its contract says {written.text}", written.span)


def written_guards(analysis: Analysis) -> list[Cond]:
    conditions, sizes = [], analysis.named_sizes()
    for formula in analysis.program.guards or ():
        for name in formula.names:
            if name not in sizes:
                message, fix = (
                    f"the guard names `{name}`, which is not a symbol",
                    did_you_mean(name, sizes),
                )
                raise Failure(codes.INVALID_PROGRAM, message, formula.span, fix=fix)
        try:
            conditions.append(parse_condition(formula.text, sizes))
        except Failure as failure:
            raise invalid(failure, formula.span) from None
    return conditions


def allowed_by_contract(analysis: Analysis) -> list[Cond]:
    """Nothing, if the guards are malformed. `guard_breaches` reports that."""
    try:
        return written_guards(analysis)
    except Failure:
        return []


def guard_breaches(analysis: Analysis) -> list[Finding]:
    if analysis.program.guards is None:
        return []
    try:
        allowed = written_guards(analysis)
    except Failure as failure:
        return [failure.finding]
    allowed += [eq(symbol(name), size) for name, size in analysis.pinned.items()]
    listed = analysis.program.tree.keys["guards"].span
    as_written = {part for cond in allowed for part in conjuncts(cond)}  # these need no proof
    return [
        Finding(
            codes.CONTRACT,
            f"this needs the guard `{guard.text}`, which `guards` does not allow",
            guard.origin.span or listed,
            fix=_UPDATE,
            labels=(Label(listed, "the allowed guards"),),
        )
        for guard in analysis.required.guards()
        if guard.kind != "runtime" and not as_written.issuperset(conjuncts(guard.condition))
        if not analysis.env.implies(allowed, guard.condition) and not analysis.is_due_to_error(guard)
    ]
