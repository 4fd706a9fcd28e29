"""Views that `torch.compile` makes a second time, after a write to their storage.

A view at a position of unknown sign makes a symbol, and so does its replay, with no result that could bind
it. Autograd replays a view to renew its history, when it is next used. Functionalisation replays one that
is returned, unless an op has used it since the last write.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from shapecli import codes
from shapecli.findings import Finding, Label
from shapecli.ops.operands import tensors_in
from shapecli.ops.record import Snapshot, snapshot_of
from shapecli.ops.unbacked.fates import UnbackedSymbol
from shapecli.ops.unbacked.spellings import Spellings
from shapecli.source import Span
from shapecli.tensor import FakeTensor, Metadata

if TYPE_CHECKING:
    from shapecli.lang.positions import Position
    from shapecli.ops.host.primitives import RuleContext


class _View(NamedTuple):
    finding: Finding  # all but the cause, at the step that made the symbol
    history: int  # the storage's count of writes when autograd last looked at the view
    used: int | None  # that count when an op last used the view


class Replays:
    def __init__(self, run: RuleContext, target: str, is_tracing: Callable[[], bool]) -> None:
        self._run = run
        self._it = run.interpreter
        self._target = target
        self._is_tracing = is_tracing
        self._views: dict[Snapshot, _View] = {}
        # The last traced write to each storage, by its id: holding the storage would keep it alive.
        self._writes: dict[int, tuple[Metadata, int, Position]] = {}

    def follow(self, operands: Sequence[FakeTensor], writes: Sequence[int], result: Any, made: int) -> None:
        """After a step, which found these counts of writes and made so many symbols."""
        written = [tensor for tensor, before in zip(operands, writes) if tensor.storage.writes != before]
        if not (written or made or self._views) or not self._is_tracing():
            return
        for storage in (tensor.storage for tensor in written):
            self._writes[id(storage)] = storage.allocated, storage.writes, self._it.position()
        for tensor, before in zip(operands, writes):
            is_handed_back = result is tensor and not written
            if tensor.origin in self._views and not is_handed_back:
                self._use(tensor, before, result, any(operand.requires_grad for operand in operands))
        symbols = [m for m in islice(reversed(self._run.fates.symbols.values()), made) if m.avoided_by]
        for view in tensors_in(result):
            base = next((t for t in operands if t.storage is view.storage), None)
            if base is not None and view not in operands and (symbols or base.origin in self._views):
                finding = (
                    self._views[base.origin].finding
                    if base.origin in self._views
                    else self._finding(symbols[::-1])
                )
                self._views[snapshot_of(view)] = _View(finding, view.storage.writes, None)

    def _use(self, tensor: FakeTensor, before: int, result: Any, has_gradient: bool) -> None:
        view, now = self._views[tensor.origin], tensor.storage.writes
        is_assignment = result is None  # the tracer discards the symbols of `t[key] = value`
        seen = before if is_assignment else now
        needs_history = self._run.mode.records and (tensor.requires_grad or (has_gradient and now != before))
        if needs_history and seen != view.history and not is_assignment:
            self._report(view, tensor, "autograd makes the view again after the write, to renew its history")
        self._views[tensor.origin] = view._replace(history=seen, used=seen)

    def _finding(self, symbols: Sequence[UnbackedSymbol]) -> Finding:
        spellings = Spellings(self._it, self._run.env, self._run.fates)
        fix = spellings.advice(dict.fromkeys(c for made in symbols for c in made.avoided_by))
        message = "an unbacked symbol leaks when the tracer makes this view again"
        notes = tuple(f"{made.name} is {made.role}" for made in symbols)
        return self._it.locate(Finding(codes.UNBACKED_LEAK, message, self._it.where(), notes, str(fix)))

    def _last_write(self, tensor: FakeTensor) -> Span | None:
        storage = tensor.storage
        allocated, writes, position = self._writes.get(id(storage), (None, 0, None))
        is_this = allocated is storage.allocated and writes == storage.writes
        return self._it.span_of(position) if position and is_this else None

    def _report(self, view: _View, tensor: FakeTensor, cause: str) -> None:
        finding, write, leaking = view.finding, self._last_write(tensor), self._run.fates.leaking_steps
        if finding.span is None or finding.span in leaking:
            return
        leaking.add(finding.span)
        notes = (
            *finding.notes,
            f"{cause}, and nothing binds the new symbol",
            f"torch.compile stops with PendingUnbackedSymbolNotFound on {self._target}",
        )
        labels = (Label(write, "its storage is written here"),) if write and write != finding.span else ()
        self._it.report(finding._replace(notes=notes, labels=labels))

    def finish(self, outputs: Sequence[FakeTensor]) -> None:
        for tensor in outputs:
            view = self._views.get(tensor.origin)
            if view and view.used != tensor.storage.writes and self._last_write(tensor):
                self._report(
                    view, tensor, "functionalisation makes a returned view of a written tensor again"
                )
