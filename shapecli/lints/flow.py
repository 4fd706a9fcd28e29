"""The calls of a run as a graph, and a warning at one of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from shapecli.codes import FindingCode
from shapecli.findings import Finding, Label, Repair
from shapecli.lints.suspects import name_of
from shapecli.ops import Runtime
from shapecli.ops.record import Call, Snapshot
from shapecli.source import Span

_COPIES = frozenset(("to", "_to_copy", "contiguous", "detach", "type", "type_as", "cpu", "cuda", "dropout"))
_CASTS = frozenset(("float", "double", "half", "bfloat16", "long", "int", "bool"))
_MOST_WARNINGS = 20


def is_the_users(call: Call) -> bool:
    return call.position[0].role != "dependency"


def is_elementwise(call: Call) -> bool:
    return "pointwise" in call.op.entry.tags or name_of(call) in _COPIES or name_of(call) in _CASTS


def span_of(call: Call) -> Span:
    unit, node = call.position
    return unit.span(node)


def origin_of(tensor: Snapshot, call: Call, text: str) -> list[Label]:
    """A label at what made the tensor, unless that is on the line of `call`."""
    span = span_of(tensor.made_by) if tensor.made_by else tensor.declared_at
    return [Label(span, text)] if span and span[:2] != span_of(call)[:2] else []


def warning(
    code: FindingCode,
    call: Call,
    message: str,
    note: str,
    labels: Iterable[Label],
    repairs: Callable[[], Iterable[Repair]],
) -> Finding:
    module = call.module.path if call.module else ""
    return Finding(
        code,
        message,
        span_of(call),
        (note,),
        labels=tuple(labels),
        severity="warning",
        module=module or None,
        repairs=repairs,
    )


class Flow:
    def __init__(self, runtime: Runtime) -> None:
        asides = runtime.dispatcher.asides
        self.calls = [*runtime.record, *(call for aside in asides for call in aside.calls)]

    @cached_property
    def _users(self) -> dict[Snapshot, list[Call]]:
        users: dict[Snapshot, list[Call]] = {}
        for call in self.calls:
            for operand in call.operands:
                users.setdefault(operand, []).append(call)
        return users

    def downstream(self, call: Call) -> Iterator[Call]:
        """The calls that get its result, as it is or through elementwise ops."""
        seen, pending = {call}, [call]
        while pending:
            for result in pending.pop().results:
                for user in self._users.get(result, ()):
                    if user not in seen:
                        seen.add(user)
                        pending += [user] if is_elementwise(user) else []
                        yield user

    def warnings(self, judge: Callable[[Call], Finding | None]) -> list[Finding]:
        """The first at each place of the user's code."""
        found: dict[object, Finding] = {}
        for call in filter(is_the_users, self.calls):
            if call.position not in found and (finding := judge(call)):
                found[call.position] = finding
                if len(found) == _MOST_WARNINGS:
                    break
        return list(found.values())
